//! The names of the engines, which a request chooses from and a result reports. The engines themselves are in `engines/`.

use std::fmt;

/// A method of counting. The two share no counting logic, so each checks the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum Engine {
    /// The fastest that can do the job.
    #[default]
    Auto,
    /// Bitmask backtracking under each placement of the first rows, or from the tightest rows and columns. It can do every job.
    Backtrack,
    /// The split by square colour. It is far faster, unless the board is small or heavily constrained, and only counts.
    Checkerboard,
}

impl Engine {
    /// Every real engine.
    pub const ALL: &[Self] = &[Self::Backtrack, Self::Checkerboard];

    /// The name that flags and reports use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Backtrack => "backtrack",
            Self::Checkerboard => "checkerboard",
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}
