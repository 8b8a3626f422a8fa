//! The cells of the costly colour's inner quarter, cut into tiles by the most central lines that they use.

use crate::engines::checkerboard::board::{Centred, ColumnSet, Parity, ProbeRows, Quarter, Role, Set};
use crate::engines::checkerboard::tile::Tile;

/// The rows of some queens, and above them their columns, each as a centred mask of 16 bits.
pub(super) type LineMasks = u32;

/// The rows of the inner quarter, or its columns.
pub(super) struct Side<T> {
    pub(super) lines: u32,
    pub(super) centred: Centred,
    /// The lines that any of its sets has.
    pub(super) usable: Set,
    /// This many of the top bits of a set's mask are its *head*, which names its tiles.
    pub(super) head_bits: u32,
    by_head: Vec<Vec<T>>,
    /// The highest mask of each head.
    highest: Vec<u16>,
    /// Each set's place among those of its head, or their number if it is not among them. It is found by half its
    /// mask: all have equally many members, so the lowest bit says nothing.
    pub(super) places: Box<[u16; 1 << 16]>,
}

impl<T: Copy> Side<T> {
    /// Of sets that `set_of` names as the costly colour has them.
    fn new(n: u32, parity: Parity, head_bits: u32, sets: &[T], set_of: impl Fn(T) -> Set) -> Self {
        let (lines, centred) = (parity.lines(n), Centred::of(n, parity));
        let head_bits = head_bits.min(lines);
        let head = |mask: u16| usize::from(mask) >> (lines - head_bits);
        let (mut by_head, mut places) =
            (vec![Vec::new(); 1 << head_bits], bytemuck::zeroed_box::<[u16; 1 << 16]>());
        sets.iter().for_each(|&set| by_head[head(centred.mask(set_of(set)))].push(set));
        for Set(mask) in Set::all(lines, set_of(sets[0]).len()) {
            places[usize::from(mask / 2)] = by_head[head(mask)].len() as u16;
        }
        let mut highest = vec![0; by_head.len()];
        for (place, &set) in by_head.iter().flat_map(|sets| (0..).zip(sets)) {
            let mask = centred.mask(set_of(set));
            (places[usize::from(mask / 2)], highest[head(mask)]) = (place, mask.max(highest[head(mask)]));
        }
        let usable = Set(sets.iter().fold(0, |all, &set| all | set_of(set).0));
        Self { lines, centred, usable, head_bits, by_head, highest, places }
    }

    fn heads(&self) -> impl Iterator<Item = (usize, &[T])> {
        self.by_head.iter().map(Vec::as_slice).enumerate().filter(|(_, sets)| !sets.is_empty())
    }
}

/// No set may come twice.
pub(crate) struct Inner {
    /// On all the rows that it may use.
    pub(super) quarter: Quarter,
    pub(super) queens: usize,
    pub(super) rows: Side<ProbeRows>,
    pub(super) columns: Side<ColumnSet>,
}

/// The inner cells that use the same central lines.
#[derive(Clone, Copy)]
pub(crate) struct InnerTile<'a> {
    /// The head of its columns, and below that the head of its rows.
    pub(super) head: usize,
    /// The highest mask of its rows, and of its columns.
    pub(super) highest: [u16; 2],
    /// The tiles of one strip share their columns, and so the cheap colour's lanes.
    pub(crate) strip: usize,
    pub(crate) rows: &'a [ProbeRows],
    pub(crate) columns: &'a [ColumnSet],
}

impl InnerTile<'_> {
    pub(crate) fn cells(&self) -> usize {
        self.rows.len() * self.columns.len()
    }
}

impl Inner {
    /// The costly probes of `cells` on all these `rows`, with heads of this many rows and columns.
    pub(crate) fn new(cells: &Tile, rows: &[ProbeRows], [row_bits, column_bits]: [u32; 2]) -> Self {
        let (n, quarter) = (cells.n, cells.probe_quarter(Role::Costly, rows[0]));
        let own =
            |parity: Parity, set: Set| set.on_colour(cells.split().colour(Role::Costly), parity.lines(n));
        let Quarter { row_parity, column_parity, .. } = quarter;
        let rows = Side::new(n, row_parity, row_bits, rows, |rows| own(row_parity, rows.rows));
        let columns = cells.columns_of(quarter);
        Self {
            quarter: Quarter { rows: rows.usable, ..quarter },
            queens: quarter.rows.len() as usize,
            rows,
            columns: Side::new(n, column_parity, column_bits, columns, |column| {
                own(column_parity, column.set)
            }),
        }
    }

    pub(crate) fn tiles(&self) -> impl Iterator<Item = InnerTile<'_>> {
        self.columns.heads().flat_map(move |(strip, columns)| {
            self.rows.heads().map(move |(head, rows)| InnerTile {
                head: strip << self.rows.head_bits | head,
                highest: [self.rows.highest[head], self.columns.highest[strip]],
                strip,
                rows,
                columns,
            })
        })
    }

    pub(super) fn lines_of(&self, row: u32, column: u32) -> LineMasks {
        u32::from(self.rows.centred.mask(Set(1 << row)))
            | u32::from(self.columns.centred.mask(Set(1 << column))) << 16
    }

    /// The positions in [`LineMasks`] of a tile's head, from its highest bit down.
    pub(super) fn head_positions(&self) -> impl Iterator<Item = u32> + use<> {
        let top = |first: u32, lines: u32, bits: u32| (first + lines - bits..first + lines).rev();
        top(16, self.columns.lines, self.columns.head_bits).chain(top(
            0,
            self.rows.lines,
            self.rows.head_bits,
        ))
    }

    /// How many rows lie below the head, and how many columns.
    pub(super) fn tail_bits(&self) -> [u32; 2] {
        [self.rows.lines - self.rows.head_bits, self.columns.lines - self.columns.head_bits]
    }
}
