//! A rectangle of cells, and how a large one is cut into tiles that are short and small.

use bytemuck::cast_slice;

use super::geometry::{Diagonals, Parity, Quarter, Set, factorial};
use super::spread;
use super::table::{MAX_CHEAP_ROWS, can_scale};

/// A column set of the even colour, and how many symmetries fail to move its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::NoUninit)]
#[repr(C)]
pub(crate) struct ColumnSet {
    pub(crate) set: Set,
    pub(crate) ties: u16,
}

/// The even colour's rows of the other parity, with the weight of their cells by the columns' ties.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Probing {
    pub(crate) rows: Set,
    pub(crate) weights: [u32; 3],
}

/// A square of the costly colour's probing quarter.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pin {
    pub(crate) row: u32,
    pub(crate) column: u32,
    pub(crate) diagonals: Diagonals,
}

/// The most that a tile's weights exceed their greatest common divisor by: 24, 12 and 8 are 6, 3 and 2.
const MAX_FACTOR: u32 = 6;

/// The placements that a tile holds as lanes. The more, the more they share; this many fit in 200 MB.
const MAX_LANES: f64 = 5e6;

/// The placements that probe a tile at once. More would share more, but they come from memory for each subtree.
const MAX_PROBES: f64 = 5e5;

/// The same where tiles are folded. Some are never listed, and a path makes its lanes anew for each tile.
const MAX_FOLDED_PROBES: f64 = 8e5;

/// Up to here a band is one tile, so that neighbours can be summed together. On larger boards, one band
/// has lanes enough.
pub(crate) const LAST_N_WITH_BUNDLES: u32 = 24;

/// On smaller boards, finding each cell's images costs more than folding saves.
const FIRST_N_WITH_FOLDS: u32 = 22;

/// Cells that agree in their rows of one parity. Those rows' quarters are held as lanes, and each
/// [`Probing`] brings the other rows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tile<'a> {
    pub(crate) n: u32,
    pub(crate) held_parity: Parity,
    /// The even colour's rows of `held_parity`.
    pub(crate) held_rows: Set,
    /// The even columns' sets and the odd columns' sets. Neither is empty.
    pub(crate) columns: [&'a [ColumnSet]; 2],
    /// Only the placements with a queen here count. The probing must have its row.
    pub(crate) pin: Option<Pin>,
    /// Whether only images are counted. The column sets must then be whole [rings](Set::ring), each in one piece.
    pub(crate) is_folded: bool,
}

impl<'a> Tile<'a> {
    pub(crate) fn cells(&self) -> u64 {
        self.columns[0].len() as u64 * self.columns[1].len() as u64
    }

    pub(crate) fn split(&self) -> Split {
        Split { n: self.n, even_rows: self.columns[0][0].set.len() }
    }

    /// The same cells, not folded, and with the held rows and the probing rows in each other's roles.
    pub(crate) fn swapped(&self, probing: Probing) -> (Self, Probing) {
        let tile = Self {
            held_parity: self.held_parity.other(),
            held_rows: probing.rows,
            is_folded: false,
            ..*self
        };
        (tile, Probing { rows: self.held_rows, ..probing })
    }

    pub(crate) fn pinned(&self, pin: Pin) -> Self {
        Self { pin: Some(pin), ..*self }
    }

    /// The held quarter of `colour`.
    pub(crate) fn held(&self, colour: Parity) -> Quarter {
        self.quarter(colour, self.held_parity, self.held_rows)
    }

    /// The column sets that the held quarter of `colour` stands on, as the even colour names them.
    pub(crate) fn held_columns(&self, colour: Parity) -> &'a [ColumnSet] {
        self.columns_of(self.held(colour))
    }

    /// The quarter of `colour` that probes the held one, less any pin's row.
    pub(crate) fn probing(&self, colour: Parity, probing: Probing) -> Quarter {
        let quarter = self.quarter(colour, self.held_parity.other(), probing.rows);
        self.pin_on(colour).map_or(quarter, |pin| Quarter { rows: quarter.rows.without(pin.row), ..quarter })
    }

    fn pin_on(&self, colour: Parity) -> Option<Pin> {
        self.pin.filter(|_| colour != self.split().cheap())
    }

    fn quarter(&self, colour: Parity, row_parity: Parity, rows: Set) -> Quarter {
        let rows = rows.on_colour(colour, row_parity.lines(self.n));
        let blocked = self.pin_on(colour).map_or(0, |pin| pin.diagonals);
        Quarter { n: self.n, row_parity, column_parity: row_parity.plus(colour), rows, blocked }
    }

    pub(crate) fn columns_of(&self, quarter: Quarter) -> &'a [ColumnSet] {
        self.columns[quarter.column_parity as usize]
    }

    /// The column sets that `quarter` stands on.
    pub(crate) fn sets_of(&self, quarter: Quarter) -> impl Iterator<Item = Set> + use<'a> {
        let colour = quarter.row_parity.plus(quarter.column_parity);
        self.columns_of(quarter).iter().map(move |column| column.set.on_colour(colour, quarter.width()))
    }

    /// Cuts this into tiles that the join can take. Those of one strip share the costly colour's lanes.
    pub(crate) fn strips(&self) -> Vec<Vec<Self>> {
        self.strips_of(self.split().tile_sides())
    }

    /// The same, with at most these many column sets for the costly colour's lanes and for its probes.
    pub(crate) fn strips_of(&self, [outer_side, inner_side]: [usize; 2]) -> Vec<Vec<Self>> {
        let split = self.split();
        let outer = self.held(split.cheap().other()).column_parity as usize;
        // Where weighted cells could overflow, each tile gets a single weight and is not scaled.
        let mix_ties = can_scale(split.rows(split.cheap()), MAX_FACTOR);
        let pieces = |columns: &'a [ColumnSet], side: usize| {
            let alike = columns.chunk_by(move |a, b| mix_ties || a.ties == b.ties);
            alike.flat_map(move |alike| self.pieces(alike, side))
        };
        let strip = |outer_piece| {
            let tile = |inner_piece| {
                let mut columns = [inner_piece; 2];
                columns[outer] = outer_piece;
                Self { columns, ..*self }
            };
            pieces(self.columns[1 - outer], inner_side).map(tile).collect()
        };
        pieces(self.columns[outer], outer_side).map(strip).collect()
    }

    /// Cuts `columns` into nearly equal pieces of at most `side` sets, which has room for a ring.
    fn pieces(&self, mut columns: &'a [ColumnSet], side: usize) -> Vec<&'a [ColumnSet]> {
        let mut pieces = Vec::new();
        while columns.len() > side {
            let ring = |place: usize| columns[place].set.ring(self.n / 2);
            let even = columns.len().div_ceil(columns.len().div_ceil(side));
            let mut ends = (even..=side).chain((1..even).rev());
            let end = ends.find(|&end| !self.is_folded || ring(end - 1) != ring(end));
            pieces.extend(columns.split_off(..end.unwrap_or(columns.len())));
        }
        pieces.extend(Some(columns).filter(|rest| !rest.is_empty()));
        pieces
    }
}

/// The columns of the tile that something was last made for.
#[derive(Default)]
pub(crate) struct LastColumns {
    kind: Option<(u32, Parity, bool)>,
    sets: [Vec<ColumnSet>; 2],
}

impl LastColumns {
    /// Returns whether those of `tile` differ.
    pub(crate) fn change_to(&mut self, tile: &Tile) -> bool {
        let kind = Some((tile.n, tile.held_parity, tile.is_folded));
        let mut differs = std::mem::replace(&mut self.kind, kind) != kind;
        for (last, new) in self.sets.iter_mut().zip(tile.columns) {
            // As integers, the sets are compared in bulk.
            if cast_slice::<_, u16>(last) != cast_slice::<_, u16>(new) {
                new.clone_into(last);
                differs = true;
            }
        }
        differs
    }
}

/// How the queens are shared between the colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Split {
    pub(crate) n: u32,
    /// The even rows whose queens stand on even squares.
    pub(crate) even_rows: u32,
}

impl Split {
    /// The rows in each of a colour's two quarters, the larger first.
    pub(crate) fn rows(self, colour: Parity) -> [u32; 2] {
        match colour {
            Parity::Even => [self.even_rows, self.even_rows - self.n % 2],
            Parity::Odd => [self.n.div_ceil(2) - self.even_rows; 2],
        }
    }

    fn queens(self, colour: Parity) -> u32 {
        self.rows(colour).iter().sum()
    }

    /// The colour with fewer queens, and so with shorter lists.
    pub(crate) fn cheap(self) -> Parity {
        if self.queens(Parity::Even) <= self.queens(Parity::Odd) { Parity::Even } else { Parity::Odd }
    }

    /// False only when the split provably has no solution.
    pub(crate) fn is_possible(self) -> bool {
        spread::may_hold(self.n, self.queens(self.cheap().other()))
    }

    /// About how many placements a quarter of `rows` rows has on one column set: each two queens attack
    /// each other with a chance near 2.9 / N.
    pub(crate) fn typical_placements(self, rows: u32) -> f64 {
        let pairs = f64::from(rows * rows.saturating_sub(1) / 2);
        factorial(rows) as f64 * (-2.9 * pairs / f64::from(self.n.max(1))).exp()
    }

    /// Whether so many of a colour's pairs fit that they are best counted in bulk. With a lead of three or four
    /// queens, that wins only where bands pool their lanes or turns save tables.
    pub(crate) fn is_dense(self, colour: Parity) -> bool {
        let most_lead = if self.n <= LAST_N_WITH_BUNDLES { 3 } else { 2 };
        (self.queens(colour) <= self.queens(colour.other()) + most_lead || self.turns())
            && self.rows(colour)[0] <= MAX_CHEAP_ROWS
    }

    /// Whether tiles that are summed together pool their lanes of `colour`. Turned ones differ in their probes.
    pub(crate) fn pools(self, colour: Parity) -> bool {
        colour != self.cheap() && !self.turns()
    }

    /// Whether a count's and a term's tiles are folded.
    pub(crate) fn folds(self) -> bool {
        self.turns() && self.n >= FIRST_N_WITH_FOLDS
    }

    /// The most column sets that a tile gives the costly colour's lanes, and its probes. The limits on
    /// small boards keep the tables in the cache.
    pub(crate) fn tile_sides(self) -> [usize; 2] {
        let costly = self.cheap().other();
        let per_set = self.typical_placements(self.rows(costly)[0]);
        let [lanes, probes] = match self.n {
            ..=LAST_N_WITH_BUNDLES => [1024; 2],
            _ if self.folds() => [1800, 900],
            _ if self.is_dense(costly) => [1024, 512],
            _ => [3072, 256],
        };
        let most_probes = if self.folds() { MAX_FOLDED_PROBES } else { MAX_PROBES };
        [
            ((MAX_LANES / per_set) as usize).clamp(1, lanes),
            ((most_probes / per_set) as usize).clamp(1, probes),
        ]
    }
}
