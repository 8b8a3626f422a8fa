//! What a finished count holds.

use std::path::PathBuf;
use std::time::Duration;

use super::engine::Engine;
use super::published::Verdict;
#[cfg(feature = "serde")]
use super::serial::CountText;
use super::solution::Solution;
use super::square::Square;
use crate::simd::Kernel;

/// A count, however it was made: in one go, with a journal, or by merging journals.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Count {
    /// The size of the board.
    pub n: u32,
    /// The number of solutions, or of their classes if [`Counter::unique`](crate::Counter::unique) asked for those.
    #[cfg_attr(feature = "serde", serde(rename = "count", with = "super::serial::AsText"))]
    pub total: u128,
    /// How the total stands to the published one.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub verdict: Verdict,
    /// For a total that is summed from a journal, on an empty board past N=1: whether it equals the published number of
    /// half-turn-symmetric solutions modulo 8. This check is weak: most cells weigh a multiple of 8, so it cannot see
    /// an error in them.
    #[cfg_attr(feature = "serde", serde(rename = "agrees_modulo_8"))]
    pub agrees_modulo_eight: Option<bool>,
    /// The count for each non-attacking placement of the first rows, in lexicographic order, if
    /// [`Counter::branches`](crate::Counter::branches) asked for them.
    #[cfg_attr(feature = "serde", serde(default))]
    pub branches: Vec<Branch>,
    /// For each row and column, the solutions with a queen there, if [`Counter::squares`](crate::Counter::squares) asked
    /// for them.
    #[cfg_attr(feature = "serde", serde(default, with = "super::serial::RowsAsText"))]
    pub squares: Vec<Vec<u128>>,
    /// The classes by size, if [`Counter::unique`](crate::Counter::unique) asked for them.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub classes: Option<Classes>,
    /// The board's given queens.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Vec::is_empty"))]
    pub queens: Vec<Square>,
    /// The board's blocked squares.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Vec::is_empty"))]
    pub blocked: Vec<Square>,
    /// The engine that counted, never [`Engine::Auto`].
    pub engine: Engine,
    /// The kernel that ran. A [`Ledger`](crate::Ledger) runs none, and has [`Kernel::Auto`].
    pub kernel: Kernel,
    /// The threads that ran. A ledger's count has 0.
    pub threads: usize,
    /// The rows whose placements were the backtracking engine's tasks, unless it began with a board's tightest lines.
    pub split_rows: Option<u32>,
    /// The time that this run took.
    #[cfg_attr(feature = "serde", serde(rename = "seconds", with = "super::serial::Seconds"))]
    pub elapsed: Duration,
    /// Whether this run found part of the work done in a journal, so that its time is not that of a whole count.
    #[cfg_attr(feature = "serde", serde(default))]
    pub resumed: bool,
    /// The journal that the count kept unasked, for [`Count::put_journal_away`].
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) automatic_journal: Option<PathBuf>,
}

impl Count {
    /// A count that says nothing yet of how it was made, or of what it was checked against.
    pub(crate) fn new(n: u32, total: u128) -> Self {
        Self {
            n,
            total,
            verdict: Verdict::Unpublished,
            agrees_modulo_eight: None,
            branches: Vec::new(),
            squares: Vec::new(),
            classes: None,
            queens: Vec::new(),
            blocked: Vec::new(),
            engine: Engine::Checkerboard,
            kernel: Kernel::Auto,
            threads: 0,
            split_rows: None,
            elapsed: Duration::ZERO,
            resumed: false,
            automatic_journal: None,
        }
    }
}

/// The solutions that have the same queens on the first rows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Branch {
    /// The columns of the queens on the first rows.
    pub columns: Vec<u8>,
    /// How many solutions have those queens.
    #[cfg_attr(feature = "serde", serde(with = "super::serial::AsText"))]
    pub count: u128,
}

/// One step of a [listing by branch](crate::Counter::list_branches). Each branch has a `Begin`, any number of `Solutions`, and an `End`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BranchStep<'a> {
    /// The branch with queens in these columns comes next.
    Begin(&'a [u8]),
    /// The branch's next solutions, in lexicographic order.
    Solutions(&'a [Solution]),
    /// The branch has had all its solutions, and this has their count.
    End(&'a Branch),
}

/// The classes of solutions under rotation and reflection, by their sizes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "ClassesBySize", from = "ClassesBySize")
)]
#[non_exhaustive]
pub struct Classes {
    /// Classes of one solution, which only N=0 and N=1 have.
    pub of_one: u128,
    /// Classes of two, which a quarter turn keeps.
    pub of_two: u128,
    /// Classes of four, which only a half turn keeps.
    pub of_four: u128,
    /// Classes of eight, with no symmetry.
    pub of_eight: u128,
    /// All the solutions that were counted.
    pub solutions: u128,
}

/// [`Classes`] as they are serialised: by size, beside all the solutions.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
struct ClassesBySize {
    classes: std::collections::BTreeMap<String, CountText>,
    solutions: CountText,
}

#[cfg(feature = "serde")]
impl From<Classes> for ClassesBySize {
    fn from(Classes { of_one, of_two, of_four, of_eight, solutions }: Classes) -> Self {
        let sizes = [("1", of_one), ("2", of_two), ("4", of_four), ("8", of_eight)];
        let classes = sizes.map(|(size, classes)| (size.to_owned(), CountText(classes))).into();
        Self { classes, solutions: CountText(solutions) }
    }
}

#[cfg(feature = "serde")]
impl From<ClassesBySize> for Classes {
    fn from(ClassesBySize { classes, solutions }: ClassesBySize) -> Self {
        let of_size = |size| classes.get(size).map_or(0, |classes| classes.0);
        let [of_one, of_two, of_four, of_eight] = ["1", "2", "4", "8"].map(of_size);
        Self { of_one, of_two, of_four, of_eight, solutions: solutions.0 }
    }
}
