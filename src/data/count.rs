//! What a finished count holds.

use std::time::Duration;

use super::engine::Engine;
use super::published::Verdict;
use crate::kernel::Kernel;

/// A count, and how it was made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// The size of the board.
    pub n: u32,
    /// The number of solutions, or of their classes if [`Counter::unique`](crate::Counter::unique) asked for those.
    pub total: u128,
    /// How the total stands to the published one.
    pub verdict: Verdict,
    /// Each non-attacking start in lexicographic order, if [`Counter::branches`](crate::Counter::branches) asked for them.
    pub branches: Vec<Branch>,
    /// For each row and column, the solutions with a queen there, if [`Counter::squares`](crate::Counter::squares) asked
    /// for them.
    pub squares: Vec<Vec<u128>>,
    /// The classes by size, if [`Counter::unique`](crate::Counter::unique) asked for them.
    pub classes: Option<Classes>,
    /// The engine that ran, never [`Engine::Auto`].
    pub engine: Engine,
    /// The kernel that ran, never [`Kernel::Auto`].
    pub kernel: Kernel,
    /// The threads that ran.
    pub threads: usize,
    /// The rows whose placements were the backtracking engine's tasks.
    pub split_rows: Option<u32>,
    /// The time that it took.
    pub elapsed: Duration,
}

/// The solutions that start alike.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Branch {
    /// The columns of the queens on the first rows.
    pub columns: Vec<u8>,
    /// How many solutions start so.
    pub count: u128,
}

/// The classes of solutions under rotation and reflection, by their sizes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
