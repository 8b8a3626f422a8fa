//! Numbers the cells of the costly colour's inner quarter, and cuts them into tiles.
//!
//! An inner cell is a set of inner rows and a set of inner columns. From N=25, one table of them all would miss the
//! cache on most lookups. Nor will just any cut help, since a pair's tile must be known before the pair is found.
//!
//! So each set is written as a [`Centred`] mask, in which the more central a line, the higher its bit. The top few bits
//! are the set's *head*, and the rest its *tail*. A tile is the cells with one head of rows and one of columns.
//! A pair's head is the union of those of its two placements, so sorted lists tell which pairs fall in a tile.
//!
//! Up to N=24 the heads have no bits, and there is one tile.

use crate::engines::checkerboard::board::{Centred, ColumnSet, Parity, ProbeRows, Quarter, Role, Set};
use crate::engines::checkerboard::tile::Tile;

/// The lines of some queens: a centred mask of their rows in the low [`AXIS_BITS`], and one of their columns above.
/// Two placements on different eighths fit exactly when these share no bit.
pub(super) type LineMasks = u32;

/// The bits of [`LineMasks`] for the rows, or for the columns. A quarter of the largest board has 16 of each.
pub(super) const AXIS_BITS: u32 = 16;

/// The places of the rows and of the columns, in arrays that have something for each axis.
pub(super) const ROWS: usize = 0;
pub(super) const COLUMNS: usize = 1;

/// The length of an array that any `u16` can index with no bounds check.
pub(super) const ANY_U16: usize = 1 << 16;

/// The sets of inner rows that are to be counted, or the sets of inner columns.
pub(super) struct Axis<T> {
    /// How many lines the quarter has on this axis.
    pub(super) lines: u32,
    pub(super) centred: Centred,
    /// The union of the sets.
    pub(super) usable: Set,
    pub(super) head_bits: u32,
    by_head: Vec<Vec<T>>,
    /// For each head, the highest mask of any of its sets.
    highest: Vec<u16>,
    /// By a set's [`halved`] mask, its place among the sets with its head. A set that is not to be counted has the
    /// place after the last, where the table holds zeros, so that a lookup needs no branch.
    pub(super) places: Box<[u16; ANY_U16]>,
}

/// A mask without its lowest bit. All sets of an axis have equally many members, so the other bits tell them apart,
/// and an array that is indexed by those takes half as much of the cache.
fn halved(mask: u16) -> usize {
    usize::from(mask / 2)
}

impl<T: Copy> Axis<T> {
    /// `set_of` gives the lines that the costly colour has in each of `sets`.
    fn new(n: u32, parity: Parity, head_bits: u32, sets: &[T], set_of: impl Fn(T) -> Set) -> Self {
        let lines = parity.lines(n);
        let centred = Centred::of(n, parity);
        let head_bits = head_bits.min(lines);
        let head_of = |mask: u16| usize::from(mask) >> (lines - head_bits);

        let mut by_head = vec![Vec::new(); 1 << head_bits];
        for &set in sets {
            by_head[head_of(centred.mask(set_of(set)))].push(set);
        }

        // Every set starts at the place after the last. The sets that are counted then get their own.
        let mut places = bytemuck::zeroed_box::<[u16; ANY_U16]>();
        for Set(mask) in Set::all(lines, set_of(sets[0]).len()) {
            places[halved(mask)] = by_head[head_of(mask)].len() as u16;
        }
        let mut highest = vec![0; by_head.len()];
        for (head, sets) in by_head.iter().enumerate() {
            for (place, &set) in (0..).zip(sets) {
                let mask = centred.mask(set_of(set));
                places[halved(mask)] = place;
                highest[head] = mask.max(highest[head]);
            }
        }

        let usable = Set(sets.iter().fold(0, |all, &set| all | set_of(set).0));
        Self { lines, centred, usable, head_bits, by_head, highest, places }
    }

    /// Each head that has any sets, with its sets.
    fn heads(&self) -> impl Iterator<Item = (usize, &[T])> {
        self.by_head.iter().map(Vec::as_slice).enumerate().filter(|(_, sets)| !sets.is_empty())
    }

    fn tail_bits(&self) -> u32 {
        self.lines - self.head_bits
    }

    /// The positions of the head's bits from the highest down, in a mask whose lowest bit is at `lowest`.
    fn head_positions(&self, lowest: u32) -> impl Iterator<Item = u32> + use<T> {
        (lowest + self.tail_bits()..lowest + self.lines).rev()
    }
}

/// The inner cells that go with an outer cell: each of some sets of rows, with each of some sets of columns.
pub(crate) struct InnerCells {
    /// The inner quarter, on the union of the sets of rows.
    pub(super) quarter: Quarter,
    /// How many queens stand on the inner quarter.
    pub(super) queens: usize,
    pub(super) rows: Axis<ProbeRows>,
    pub(super) columns: Axis<ColumnSet>,
}

/// The inner cells that use the same central lines.
#[derive(Clone, Copy)]
pub(crate) struct InnerTile<'a> {
    /// The head of the tile's columns, and below that the head of its rows.
    pub(super) head: usize,
    /// The highest mask of any of the tile's sets, for each axis.
    pub(super) highest: [u16; 2],
    /// The head of the columns alone. The tiles of one strip share their columns, and so the cheap colour's lanes.
    pub(crate) strip: usize,
    pub(crate) rows: &'a [ProbeRows],
    pub(crate) columns: &'a [ColumnSet],
}

impl InnerTile<'_> {
    pub(crate) fn cells(&self) -> usize {
        self.rows.len() * self.columns.len()
    }
}

impl InnerCells {
    /// Crosses the `rows` with the column sets of the costly probes of `cells`. No set may come twice.
    /// `head_bits` has the length of a head for each axis.
    pub(crate) fn new(cells: &Tile, rows: &[ProbeRows], head_bits: [u32; 2]) -> Self {
        let n = cells.n;
        let quarter = cells.probe_quarter(Role::Costly, rows[0]);
        let Quarter { row_parity, column_parity, .. } = quarter;
        // A cell is named by the lines of the even colour, and the odd colour has all the others.
        let costly_lines =
            |parity: Parity, set: Set| set.on_colour(cells.split().colour(Role::Costly), parity.lines(n));
        let rows =
            Axis::new(n, row_parity, head_bits[ROWS], rows, |rows| costly_lines(row_parity, rows.rows));
        let columns = Axis::new(n, column_parity, head_bits[COLUMNS], cells.columns_of(quarter), |columns| {
            costly_lines(column_parity, columns.set)
        });
        Self {
            quarter: Quarter { rows: rows.usable, ..quarter },
            queens: quarter.rows.len() as usize,
            rows,
            columns,
        }
    }

    /// The tiles that have any cells, strip by strip.
    pub(crate) fn tiles(&self) -> impl Iterator<Item = InnerTile<'_>> {
        self.columns.heads().flat_map(move |(strip, columns)| {
            self.rows.heads().map(move |(row_head, rows)| InnerTile {
                head: strip << self.rows.head_bits | row_head,
                highest: [self.rows.highest[row_head], self.columns.highest[strip]],
                strip,
                rows,
                columns,
            })
        })
    }

    /// The row and the column of one square of the inner quarter.
    pub(super) fn lines_of(&self, row: u32, column: u32) -> LineMasks {
        let row_bit = u32::from(self.rows.centred.mask(Set(1 << row)));
        let column_bit = u32::from(self.columns.centred.mask(Set(1 << column)));
        row_bit | column_bit << AXIS_BITS
    }

    /// Where each bit of [`InnerTile::head`] lies in [`LineMasks`], from the highest down.
    pub(super) fn head_positions(&self) -> impl Iterator<Item = u32> + use<> {
        self.columns.head_positions(AXIS_BITS).chain(self.rows.head_positions(0))
    }

    /// How many lines lie below the head, for each axis.
    pub(super) fn tail_bits(&self) -> [u32; 2] {
        [self.rows.tail_bits(), self.columns.tail_bits()]
    }
}
