//! Why a study's numbers may mislead.

/// A reason to doubt a [`Scaling`](crate::Scaling).
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and fields are")]
pub enum Doubt {
    #[error("other programs took up to {:.0}% of the cores' time from the runs on {threads} thread(s)", 100.0 * .share)]
    CoresTaken { threads: usize, share: f64 },
    #[error("the spread is too wide to rank {} and {} threads: give more rounds, or a quieter machine", .threads[0], .threads[1])]
    WideSpread { threads: [usize; 2] },
    #[error(
        "the sample's pieces allow a speedup of only {most_speedup:.1} on {threads} threads: sample for longer, or scale weakly"
    )]
    CoarseSample { threads: usize, most_speedup: f64 },
}
