//! Sets of rows or columns of one parity, the cells that they name, and how a split shares the queens between the colours.
//!
//! A *line* is a row or a column. A cell is the lines that hold the queens on even squares. One mask for its rows and one
//! for its columns would hide that a quarter depends on only half of each. So a cell is four sets: its even rows, odd rows,
//! even columns and odd columns.
//!
//! The sizes of the four go together. If k even rows have their queens on even squares, those stand in k even columns. The
//! other even rows fill odd columns, which leaves k of them to the odd rows, or k − 1 on an odd board. So k names a [`Split`].

/// Whether a row or column is even or odd; also the colour of a square, by row + column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Parity {
    Even = 0,
    Odd = 1,
}

impl Parity {
    pub(crate) fn other(self) -> Self {
        self.plus(Self::Odd)
    }

    /// The parity of a sum. A row's plus a column's is a square's colour.
    pub(crate) fn plus(self, other: Self) -> Self {
        if self == other { Self::Even } else { Self::Odd }
    }

    /// How many of a board's `n` rows or columns have this parity.
    pub(crate) fn lines(self, n: u32) -> u32 {
        (n + 1 - self as u32) / 2
    }

    /// The row or column that is number `index` among those of this parity.
    pub(crate) fn line(self, index: u32) -> u32 {
        2 * index + self as u32
    }
}

/// Some rows, or some columns, of one parity. Bit `i` is line `2 i` or `2 i + 1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, bytemuck::NoUninit)]
#[repr(transparent)]
pub(crate) struct Set(pub(crate) u16);

impl Set {
    pub(crate) fn full(lines: u32) -> Self {
        Self(((1u32 << lines) - 1) as u16)
    }

    /// Every set of `size` out of `lines`, in rising order.
    pub(crate) fn all(lines: u32, size: u32) -> impl Iterator<Item = Self> {
        (0..=Self::full(lines).0).map(Self).filter(move |set| set.len() == size)
    }

    /// How many sets [`Self::all`] gives.
    pub(crate) fn count(lines: u32, size: u32) -> u64 {
        factorial(lines) / factorial(size) / factorial(lines - size)
    }

    /// The lines of one parity in a mask that has a bit for every line.
    pub(crate) fn from_mask(mask: u32, parity: Parity) -> Self {
        // Every other bit is kept. Each step then closes the gaps between runs of bits, which doubles their length.
        let ones = mask >> parity as u32 & 0x5555_5555;
        let twos = (ones | ones >> 1) & 0x3333_3333;
        let fours = (twos | twos >> 2) & 0x0f0f_0f0f;
        let eights = (fours | fours >> 4) & 0x00ff_00ff;
        Self((eights | eights >> 8) as u16)
    }

    /// The set as a mask that has a bit for every line.
    pub(crate) fn to_mask(self, parity: Parity) -> u32 {
        self.members().map(|index| 1 << parity.line(index)).sum()
    }

    pub(crate) fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub(crate) fn members(self) -> impl Iterator<Item = u32> {
        crate::puzzle::bits::ones(self.0.into())
    }

    pub(crate) fn contains(self, index: u32) -> bool {
        self.0 >> index & 1 == 1
    }

    pub(crate) fn without(self, index: u32) -> Self {
        Self(self.0 & !(1 << index))
    }

    pub(crate) fn complement(self, lines: u32) -> Self {
        Self(self.0 ^ Self::full(lines).0)
    }

    /// The same lines, counted from the far edge.
    pub(crate) fn flip(self, lines: u32) -> Self {
        Self((u32::from(self.0.reverse_bits()) >> (16 - lines)) as u16)
    }

    /// Moves each line down `by` places, at most `lines`, with the first ones coming round to the end.
    pub(crate) fn rotate(self, lines: u32, by: u32) -> Self {
        let twice = u32::from(self.0) << lines | u32::from(self.0);
        Self((twice >> by) as u16) & Self::full(lines)
    }

    /// A set's *ring* is all the sets that rotating and flipping make of it. This returns the least, which names the ring.
    pub(crate) fn ring(self, lines: u32) -> Self {
        let flipped = self.flip(lines);
        (0..lines).flat_map(|by| [self, flipped].map(|set| set.rotate(lines, by))).min().unwrap_or(self)
    }

    /// Given the lines that hold queens on even squares, those that hold queens on `colour`.
    pub(crate) fn on_colour(self, colour: Parity, lines: u32) -> Self {
        if colour == Parity::Even { self } else { self.complement(lines) }
    }
}

impl std::ops::BitAnd for Set {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

/// The most placements that `rows` rows can have on one column set.
pub(crate) fn factorial(rows: u32) -> u64 {
    (1..=u64::from(rows)).product()
}

/// For each line of one parity, its bit in a *centred* mask. The nearer to the centre, the higher, and of two that are
/// equally near the first. An odd board's middle line is lowest, so that each two bits from the top are each other's flip.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Centred([u16; 16]);

impl Centred {
    pub(crate) fn of(n: u32, parity: Parity) -> Self {
        let mut lines = Vec::from_iter(0..parity.lines(n));
        let half_squares_from_centre = |line: u32| (2 * parity.line(line) + 1).abs_diff(n);
        // Only a middle line is at distance 0, which wraps round and so sorts last.
        lines.sort_by_key(|&line| half_squares_from_centre(line).wrapping_sub(1));
        let mut bits = [0; 16];
        for (bit, &line) in lines.iter().rev().enumerate() {
            bits[line as usize] = 1 << bit;
        }
        Self(bits)
    }

    pub(crate) fn mask(&self, set: Set) -> u16 {
        set.members().map(|line| self.0[line as usize]).sum()
    }
}

/// Columns of one parity, with their share in the weight of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::NoUninit)]
#[repr(C)]
pub(crate) struct ColumnSet {
    pub(crate) set: Set,
    /// How many of the comparisons by which the plan picks its cells come out equal for this set. Each such *tie* means that
    /// more of a cell's symmetric images are in the plan, so that each weighs less. `plan/cell_weight.rs` has the reasons.
    pub(crate) ties: u16,
}

/// A set of odd rows, whose placements are the probes, with the weights of its cells.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ProbeRows {
    pub(crate) rows: Set,
    /// A cell's weight in thirds, indexed by the sum of the [ties](ColumnSet::ties) of its two column sets.
    pub(crate) weights: [u32; 3],
}

/// The part that a colour plays in a split.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The colour with fewer queens, and so the shorter lists. With equal numbers, the even colour.
    Cheap = 0,
    /// The other colour.
    Costly = 1,
}

impl Role {
    pub(crate) const BOTH: [Self; 2] = [Self::Costly, Self::Cheap];
}

/// Two queens of one quarter share a diagonal with a chance near this number over N.
const ATTACK_CHANCE_TIMES_N: f64 = 2.9;

/// How the queens of a board are shared between the colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Split {
    pub(crate) n: u32,
    /// How many even rows have their queens on even squares.
    pub(crate) even_rows: u32,
}

impl Split {
    /// Every split of a board, by rising `even_rows`.
    pub(crate) fn all(n: u32) -> impl Iterator<Item = Self> {
        (n % 2..=n.div_ceil(2)).map(move |even_rows| Self { n, even_rows })
    }

    /// The split of the mirror image. The mirror of an even board swaps the colours.
    pub(crate) fn mirrored(self) -> Self {
        if self.n.is_multiple_of(2) { Self { even_rows: self.n / 2 - self.even_rows, ..self } } else { self }
    }

    pub(crate) fn colour(self, role: Role) -> Parity {
        let even_queens = 2 * self.even_rows - self.n % 2;
        let even_is_cheap = 2 * even_queens <= self.n;
        if even_is_cheap == (role == Role::Cheap) { Parity::Even } else { Parity::Odd }
    }

    /// How many rows each of a colour's two quarters has, the larger first.
    pub(crate) fn rows(self, role: Role) -> [u32; 2] {
        match self.colour(role) {
            Parity::Even => [Parity::Even, Parity::Odd].map(|parity| self.set_size(parity)),
            Parity::Odd => [self.n.div_ceil(2) - self.even_rows; 2],
        }
    }

    /// How many rows of a `parity`, or as many columns, have their queens on even squares.
    pub(crate) fn set_size(self, parity: Parity) -> u32 {
        self.even_rows - self.n % 2 * parity as u32
    }

    pub(super) fn queens(self, role: Role) -> u32 {
        self.rows(role).iter().sum()
    }

    /// How many more queens the costly colour has.
    pub(crate) fn lead(self) -> u32 {
        self.queens(Role::Costly) - self.queens(Role::Cheap)
    }

    /// About how many placements a quarter of `rows` rows has on one column set: all the ways to give
    /// each row a column, times the chance that no pair of queens shares a diagonal.
    pub(crate) fn typical_placements(self, rows: u32) -> f64 {
        let pairs = f64::from(rows * rows.saturating_sub(1) / 2);
        factorial(rows) as f64 * (-ATTACK_CHANCE_TIMES_N * pairs / f64::from(self.n.max(1))).exp()
    }

    /// About how many placements a colour's larger quarter has on one column set.
    pub(crate) fn placements_per_set(self, role: Role) -> f64 {
        self.typical_placements(self.rows(role)[0])
    }
}
