//! Finds the signs that a study was disturbed.

use super::statistics::{ScalingRow, TimedRun};

/// A worker that is in a task and not running has had its core taken. The system itself takes less than this share.
const TAKEN_SHARE: f64 = 0.1;

/// In a shorter run, one slice of another program's time would pass for more than that.
const SHORTEST_JUDGED_SECONDS: f64 = 0.05;

/// Rows that are this steady and yet alike do rank: they are equal.
const NARROW_SPREAD: f64 = 0.1;

pub(super) fn doubts(runs: &[TimedRun], rows: &[ScalingRow], cores: usize) -> Vec<Doubt> {
    let taken = |row: &ScalingRow| {
        let judged =
            runs.iter().filter(|run| run.threads == row.threads && run.seconds >= SHORTEST_JUDGED_SECONDS);
        let wanted = |run: &TimedRun| run.seconds * (run.busy * run.threads as f64).min(cores as f64);
        let share = judged.map(|run| 1.0 - run.processor_seconds / wanted(run)).fold(0.0, f64::max);
        (share > TAKEN_SHARE).then_some(Doubt::CoresTaken { threads: row.threads, share })
    };
    let unranked = |[fewer, more]: &[ScalingRow; 2]| {
        let overlap = fewer.paces()[0] <= more.paces()[1] && more.paces()[0] <= fewer.paces()[1];
        (overlap && !more.oversubscribed && fewer.spread.max(more.spread) > NARROW_SPREAD)
            .then_some(Doubt::WideSpread { threads: [fewer.threads, more.threads] })
    };
    // One of each kind says enough.
    rows.iter().rev().find_map(taken).into_iter().chain(rows.array_windows().find_map(unranked)).collect()
}

/// A reason to doubt a [`Scaling`](crate::Scaling).
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Doubt {
    #[error("other programs took up to {:.0}% of the cores' time from the runs on {threads} thread(s)", 100.0 * .share)]
    CoresTaken { threads: usize, share: f64 },
    #[error("the spread is too wide to rank {} and {} threads: give more rounds, or a quieter machine", .threads[0], .threads[1])]
    WideSpread { threads: [usize; 2] },
    #[error(
        "the sample's pieces allow a speedup of only {most_speedup:.1} on {threads} threads: sample for longer, or scale weakly"
    )]
    CoarseSample { threads: usize, most_speedup: f64 },
}

#[cfg(test)]
mod tests {
    use super::*;

    fn doubts_of(runs: &[(usize, f64, f64)]) -> Vec<Doubt> {
        let run = |&(threads, seconds, processor_seconds): &_| TimedRun {
            busy: 1.0,
            processor_seconds,
            ..TimedRun::new(1, threads, seconds)
        };
        let runs = Vec::from_iter(runs.iter().map(run));
        doubts(&runs, &ScalingRow::of(&runs, 2), 2)
    }

    #[test]
    fn steady_runs_raise_no_doubt_even_on_more_threads_than_cores() {
        assert_eq!(doubts_of(&[(1, 8.0, 7.9), (2, 4.0, 7.9), (2, 4.1, 8.1), (8, 4.05, 8.0)]), []);
    }

    #[test]
    fn a_taken_core_and_overlapping_runs_each_raise_one() {
        assert_eq!(
            doubts_of(&[(1, 8.0, 8.0), (2, 6.0, 9.0)]),
            [Doubt::CoresTaken { threads: 2, share: 0.25 }]
        );
        assert_eq!(
            doubts_of(&[(1, 8.0, 8.0), (1, 5.0, 5.0), (2, 6.0, 12.0)]),
            [Doubt::WideSpread { threads: [1, 2] }]
        );
    }
}
