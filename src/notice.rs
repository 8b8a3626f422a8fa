//! What a caller may want to pass on, though the work goes on.

use std::fmt;

use crate::error::MB;

/// Something worth telling the user, given to [`Counter::on_notice`](crate::Counter::on_notice).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice {
    /// The threads asked for would not fit in memory, so fewer run.
    #[non_exhaustive]
    FewerThreads {
        /// The threads asked for.
        asked: usize,
        /// The threads that run.
        used: usize,
        /// The bytes that each needs.
        each: u64,
        /// The bytes that are free.
        free: u64,
    },
    /// `RAYON_NUM_THREADS` holds this, which is no number, and so is ignored.
    BadThreadVariable(String),
}

impl fmt::Display for Notice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FewerThreads { asked, used, each, free } => {
                let (each, free) = (each / MB, free / MB);
                write!(
                    out,
                    "using {used} of {asked} threads: each needs {each} MB of memory, and {free} MB is free"
                )
            }
            Self::BadThreadVariable(text) => {
                write!(out, "ignoring RAYON_NUM_THREADS={text:?}, which is no number")
            }
        }
    }
}
