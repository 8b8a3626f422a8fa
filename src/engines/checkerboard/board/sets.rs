//! Sets of rows or columns of one parity, the cells that they name, and how a split shares the queens between the colours.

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
        let ones = mask >> parity as u32 & 0x5555_5555;
        let twos = (ones | ones >> 1) & 0x3333_3333;
        let fours = (twos | twos >> 2) & 0x0f0f_0f0f;
        let eights = (fours | fours >> 4) & 0x00ff_00ff;
        Self((eights | eights >> 8) as u16)
    }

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
        Self(((u32::from(self.0) << lines | u32::from(self.0)) >> by) as u16) & Self::full(lines)
    }

    /// The least of its *ring*: the sets that rotating and flipping make of it.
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
        lines.sort_by_key(|&line| (2 * parity.line(line) + 1).abs_diff(n).wrapping_sub(1));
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

/// Columns of one parity, and how many symmetries fail to move their cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::NoUninit)]
#[repr(C)]
pub(crate) struct ColumnSet {
    pub(crate) set: Set,
    pub(crate) ties: u16,
}

/// Some odd rows, which probe, with the weight of their cells by the ties of their two column sets.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ProbeRows {
    pub(crate) rows: Set,
    pub(crate) weights: [u32; 3],
}

/// The part that a colour plays in a split.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// It has no more queens than the other, and so the shorter lists.
    Cheap = 0,
    Costly = 1,
}

impl Role {
    pub(crate) const BOTH: [Self; 2] = [Self::Costly, Self::Cheap];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Split {
    pub(crate) n: u32,
    /// The even rows whose queens stand on even squares.
    pub(crate) even_rows: u32,
}

impl Split {
    /// By rising `even_rows`.
    pub(crate) fn all(n: u32) -> impl Iterator<Item = Self> {
        (n % 2..=n.div_ceil(2)).map(move |even_rows| Self { n, even_rows })
    }

    /// The mirror of an even board swaps the colours.
    pub(crate) fn mirrored(self) -> Self {
        if self.n.is_multiple_of(2) { Self { even_rows: self.n / 2 - self.even_rows, ..self } } else { self }
    }

    pub(crate) fn colour(self, role: Role) -> Parity {
        let even_is_cheap = 2 * (2 * self.even_rows - self.n % 2) <= self.n;
        if even_is_cheap == (role == Role::Cheap) { Parity::Even } else { Parity::Odd }
    }

    /// The rows in each of a colour's two quarters, the larger first.
    pub(crate) fn rows(self, role: Role) -> [u32; 2] {
        match self.colour(role) {
            Parity::Even => [Parity::Even, Parity::Odd].map(|parity| self.set_size(parity)),
            Parity::Odd => [self.n.div_ceil(2) - self.even_rows; 2],
        }
    }

    /// The lines of a `parity` whose queens stand on even squares.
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

    /// About how many placements a quarter of `rows` rows has on one column set: each two queens attack
    /// each other with a chance near 2.9 / N.
    pub(crate) fn typical_placements(self, rows: u32) -> f64 {
        let pairs = f64::from(rows * rows.saturating_sub(1) / 2);
        factorial(rows) as f64 * (-2.9 * pairs / f64::from(self.n.max(1))).exp()
    }

    /// About how many placements a colour's larger quarter has on one column set.
    pub(crate) fn placements_per_set(self, role: Role) -> f64 {
        self.typical_placements(self.rows(role)[0])
    }
}
