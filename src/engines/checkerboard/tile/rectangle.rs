//! A rectangle of cells, the quarters that count them, and the cutting of a large one into tiles.

use std::ops::Range;

use bytemuck::cast_slice;

use crate::engines::checkerboard::board::{
    ColumnSet, Forbidden, Parity, ProbeRows, Quarter, Role, Set, Split,
};

/// How many column sets the costly colour's lanes stand on, and its probes. The cheap colour has them the
/// other way round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sides {
    pub(crate) lanes: usize,
    pub(crate) probes: usize,
}

impl Sides {
    pub(crate) fn cells(self) -> usize {
        self.lanes * self.probes
    }

    pub(crate) fn lane_sets(self, role: Role) -> usize {
        if role == Role::Costly { self.lanes } else { self.probes }
    }

    pub(crate) fn swapped(self) -> Self {
        Self { lanes: self.probes, probes: self.lanes }
    }

    /// Each side, but no longer than that of `most`.
    pub(crate) fn within(self, most: Self) -> Self {
        Self { lanes: self.lanes.min(most.lanes), probes: self.probes.min(most.probes) }
    }
}

/// Cells that agree in their even rows. The quarters on those rows become lanes, and each
/// [`ProbeRows`] brings odd ones.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tile<'a> {
    pub(crate) n: u32,
    /// The even colour's even rows.
    pub(crate) lane_rows: Set,
    /// The even columns' sets and the odd columns' sets. Neither is empty.
    pub(crate) columns: [&'a [ColumnSet]; 2],
    pub(crate) forbidden: &'a Forbidden,
    /// Whether only images are tallied. The column sets must then be whole [rings](Set::ring).
    pub(crate) is_folded: bool,
}

impl<'a> Tile<'a> {
    pub(crate) fn split(&self) -> Split {
        Split { n: self.n, even_rows: self.columns[0][0].set.len() }
    }

    /// Its cells where the lanes of a colour stand on these `sets`.
    pub(crate) fn with_columns(mut self, role: Role, sets: &'a [ColumnSet]) -> Self {
        self.columns[self.lane_quarter(role).column_parity as usize] = sets;
        self
    }

    pub(crate) fn sides(&self) -> Sides {
        Sides { lanes: self.lane_columns(Role::Costly).len(), probes: self.lane_columns(Role::Cheap).len() }
    }

    pub(crate) fn lane_quarter(&self, role: Role) -> Quarter {
        self.quarter(role, Parity::Even, self.lane_rows)
    }

    /// The column sets that a colour's lanes stand on, as the even colour names them.
    pub(crate) fn lane_columns(&self, role: Role) -> &'a [ColumnSet] {
        self.columns_of(self.lane_quarter(role))
    }

    pub(crate) fn probe_quarter(&self, role: Role, probe_rows: ProbeRows) -> Quarter {
        self.quarter(role, Parity::Odd, probe_rows.rows)
    }

    fn quarter(&self, role: Role, row_parity: Parity, rows: Set) -> Quarter {
        let colour = self.split().colour(role);
        let rows = rows.on_colour(colour, row_parity.lines(self.n));
        let column_parity = row_parity.plus(colour);
        Quarter {
            n: self.n,
            row_parity,
            column_parity,
            rows,
            forbidden: self.forbidden.of(row_parity, column_parity),
            is_transposed: false,
        }
    }

    pub(crate) fn columns_of(&self, quarter: Quarter) -> &'a [ColumnSet] {
        self.columns[quarter.column_parity as usize]
    }

    /// The column sets that `quarter` stands on.
    pub(crate) fn sets_of(&self, quarter: Quarter) -> impl Iterator<Item = Set> + use<'a> {
        let colour = quarter.row_parity.plus(quarter.column_parity);
        self.columns_of(quarter).iter().map(move |column| column.set.on_colour(colour, quarter.width()))
    }
}

/// What gives a tile's column sets their meaning.
#[derive(Clone, Copy, PartialEq)]
struct Kind {
    n: u32,
    is_folded: bool,
}

/// The columns of the tile that something was last made for.
#[derive(Default)]
pub(crate) struct LastColumns {
    kind: Option<Kind>,
    sets: [Vec<ColumnSet>; 2],
}

impl LastColumns {
    /// Returns whether those of `tile` differ.
    pub(crate) fn change_to(&mut self, tile: &Tile) -> bool {
        let kind = Some(Kind { n: tile.n, is_folded: tile.is_folded });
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

/// What a route asks of its tiles.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tiling {
    pub(crate) most: Sides,
    /// If not, all the cells of a tile have one weight.
    pub(crate) mixes_ties: bool,
    pub(crate) is_folded: bool,
    /// Whether lanes that serve every tile are made once for a team.
    pub(crate) shares_lanes: bool,
}

/// The tiles of a rectangle. Those of one *strip* share the costly colour's lanes.
pub(crate) struct Grid<'a> {
    whole: Tile<'a>,
    /// The places of the column sets in each stretch of either side.
    for_lanes: Vec<Range<usize>>,
    for_probes: Vec<Range<usize>>,
}

impl Tiling {
    /// Whether [`Self::cut`] leaves every rectangle with these sides whole.
    pub(crate) fn is_one_tile(self, sides: Sides) -> bool {
        self.mixes_ties && sides.within(self.most) == sides
    }

    pub(crate) fn cut(self, whole: Tile) -> Grid {
        let cut_side = |role| {
            let mut stretches = Vec::new();
            for alike in whole.lane_columns(role).chunk_by(|a, b| self.mixes_ties || a.ties == b.ties) {
                self.add_stretches(whole.n, alike, self.most.lane_sets(role), &mut stretches);
            }
            stretches
        };
        let whole = Tile { is_folded: self.is_folded, ..whole };
        Grid { whole, for_lanes: cut_side(Role::Costly), for_probes: cut_side(Role::Cheap) }
    }

    /// Cuts `columns` nearly equally, and into at most `side` sets each unless a folded ring is longer.
    fn add_stretches(
        self,
        n: u32,
        mut columns: &[ColumnSet],
        side: usize,
        stretches: &mut Vec<Range<usize>>,
    ) {
        let mut add = |len: usize| {
            let start = stretches.last().map_or(0, |last| last.end);
            stretches.push(start..start + len);
        };
        while columns.len() > side {
            let ring = |place: usize| columns[place].set.ring(n / 2);
            let equal = columns.len().div_ceil(columns.len().div_ceil(side));
            let mut ends = (equal..=side).chain((1..equal).rev()).chain(side + 1..columns.len());
            let end = ends.find(|&end| !self.is_folded || ring(end - 1) != ring(end));
            let end = end.unwrap_or(columns.len());
            add(end);
            columns = &columns[end..];
        }
        if !columns.is_empty() {
            add(columns.len());
        }
    }
}

impl<'a> Grid<'a> {
    pub(crate) fn len(&self) -> usize {
        self.for_lanes.len() * self.for_probes.len()
    }

    /// The places of a tile's even and odd column sets among those of the whole. Tiles are numbered strip by strip.
    pub(crate) fn sets(&self, number: usize) -> [Range<usize>; 2] {
        let (strip, place) = (number / self.for_probes.len(), number % self.for_probes.len());
        let mut sets = [self.for_lanes[strip].clone(), self.for_probes[place].clone()];
        sets.rotate_left(self.whole.lane_quarter(Role::Costly).column_parity as usize);
        sets
    }

    pub(crate) fn tile(&self, number: usize) -> Tile<'a> {
        let [even, odd] = self.sets(number);
        Tile { columns: [&self.whole.columns[0][even], &self.whole.columns[1][odd]], ..self.whole }
    }
}
