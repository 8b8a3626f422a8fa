//! Whether two series did work that can be compared, and in what measure.
//!
//! A sample's pieces differ in how long a cell takes. So a shorter sample is not measured by its own cells, but by the
//! share of its time that a longer one spent on the same pieces. On one thread, the ratio of two samples is then the
//! ratio of their times on just the pieces that they share.

use super::sample::Sample;
use super::series::Scaling;
use super::statistics::{Ratio, ScalingRow};

/// With fewer pieces for each thread, a sample's speedup is more its own than the machine's.
const FEWEST_PIECES_EACH: usize = 2;

/// Why two series cannot be compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub(crate) enum Unlike {
    #[error("one is the standard study of version {0}, and the other is not")]
    Standard(u32),
    #[error("a sample does not say which work it holds, so no other is known to hold the same")]
    UnstatedSample,
    #[error("their samples hold different work, as they are of other engines or versions")]
    Sequence,
    #[error("one scales weakly, and the other does not")]
    Scaling,
    #[error("one is a sample, and the other a whole count")]
    Sampling,
    #[error("one is of N={0}, and the other of N={1}")]
    Board(u32, u32),
}

impl Sample {
    /// The share of this sample's time that went to the pieces of `other`, if this sample has them all.
    fn share_of(&self, other: &Self) -> Option<f64> {
        let whole = other.starts.last()?;
        let same =
            self.starts.iter().find(|start| (start.pieces, start.identity) == (whole.pieces, whole.identity));
        same.map(|start| start.share).filter(|share| (f64::MIN_POSITIVE..=1.0).contains(share))
    }
}

impl Scaling {
    fn work_on_one_thread(&self) -> Option<f64> {
        self.runs.iter().find(|run| run.threads == 1).map(|run| run.work)
    }

    /// Why the two series cannot be compared, or `None` if they can.
    pub(crate) fn unlike(&self, other: &Self) -> Option<Unlike> {
        let standard = |scaling: &Self| scaling.sample.as_ref().and_then(|sample| sample.standard);
        match (&self.sample, &other.sample) {
            _ if standard(self) != standard(other) => {
                standard(self).or(standard(other)).map(Unlike::Standard)
            }
            _ if self.n != other.n => Some(Unlike::Board(self.n, other.n)),
            (None, None) => None,
            (None, _) | (_, None) => Some(Unlike::Sampling),
            (Some(own), Some(theirs)) if own.scaling != theirs.scaling => Some(Unlike::Scaling),
            (Some(own), Some(theirs))
                if own.standard.is_some() || own.share_of(theirs).or(theirs.share_of(own)).is_some() =>
            {
                None
            }
            (Some(own), Some(theirs)) if own.starts.is_empty() || theirs.starts.is_empty() => {
                let is_same = own == theirs && self.work_on_one_thread() == other.work_on_one_thread();
                (!is_same).then_some(Unlike::UnstatedSample)
            }
            _ => Some(Unlike::Sequence),
        }
    }

    /// The factor that puts this series' work in the measure of another: the longest of the `others` whose sample starts with
    /// this one's. Without such a series, the factor is 1.
    pub(crate) fn worth_beside<'a>(&self, others: impl IntoIterator<Item = &'a Self>) -> f64 {
        let in_measure_of = |other: &Self| {
            let own = self.sample.as_ref()?;
            let theirs = other.sample.as_ref().filter(|_| other.n == self.n)?;
            let factor = theirs.share_of(own)? * other.work_on_one_thread()? / self.work_on_one_thread()?;
            Some((theirs.starts.len(), factor))
        };
        let longest = others.into_iter().filter_map(in_measure_of).max_by_key(|&(length, _)| length);
        longest.map_or(1.0, |(_, factor)| factor)
    }

    /// The rows, with the throughput in the measure that [`Self::worth_beside`] finds.
    pub(crate) fn rows_beside<'a>(&self, others: impl IntoIterator<Item = &'a Self>) -> Vec<ScalingRow> {
        let worth = self.worth_beside(others);
        let rows = ScalingRow::of(&self.runs, self.machine.usable_cores).into_iter();
        rows.map(|row| ScalingRow { throughput: row.throughput * worth, ..row }).collect()
    }

    /// How far the logarithms of two series' times on these `threads` may differ, only because they are samples of two lengths.
    /// `None` if the shorter is too coarse to be compared at all.
    pub(crate) fn imbalance_beside(&self, other: &Self, threads: usize) -> Option<f64> {
        let pieces = |scaling: &Self| {
            Some(scaling.sample.as_ref().filter(|sample| !sample.is_weak())?.starts.last()?.pieces)
        };
        match pieces(self).zip(pieces(other)) {
            Some((own, theirs)) if own != theirs && threads > 1 => {
                // At the end, every thread but one may wait for about half a piece, and more in one sample than in the other.
                let fewer = own.min(theirs);
                (fewer >= FEWEST_PIECES_EACH * threads).then(|| (threads - 1) as f64 / 2.0 / fewer as f64)
            }
            _ => Some(0.0),
        }
    }
}

impl Ratio {
    /// As [`between`](Self::between), but allows for samples of two lengths, and leaves out the thread counts for which the
    /// shorter is too coarse. Returns `None` if the two did not do the same work.
    ///
    /// ```
    /// use queencount::{Counter, Ratio, Study};
    ///
    /// let study = |n| Counter::new().scale(n, &Study::new().threads([1]).repeat(1));
    /// assert!(Ratio::of_studies(&study(8)?, &study(8)?).is_some() && Ratio::of_studies(&study(8)?, &study(9)?).is_none());
    /// # Ok::<(), queencount::Error>(())
    /// ```
    pub fn of_studies(first: &Scaling, second: &Scaling) -> Option<Vec<Self>> {
        if first.unlike(second).is_some() {
            return None;
        }
        let allowing_for_imbalance = |ratio: Self| {
            let is_past_imbalance = ratio.time.ln().abs() >= first.imbalance_beside(second, ratio.threads)?;
            Some(Self {
                is_beyond_noise: ratio.is_beyond_noise.map(|is_beyond| is_beyond && is_past_imbalance),
                ..ratio
            })
        };
        let ratios = Self::between(&first.rows_beside([second]), &second.rows_beside([first]));
        Some(ratios.into_iter().filter_map(allowing_for_imbalance).collect())
    }
}
