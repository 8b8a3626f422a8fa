//! What timed runs say about scaling. Nothing here looks at a clock.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::schedule::{Replay, TaskTimes, Teams};

/// One thread and two more counts: a fit through fewer has nothing to disagree with.
const FEWEST_FITTED_ROWS: usize = 3;

/// One timed count.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TimedRun {
    /// The round, from 1.
    pub round: u32,
    /// The threads that ran.
    pub threads: usize,
    /// The time from the workers' start to the last one's end.
    pub seconds: f64,
    /// The share of that time that the workers spent in tasks.
    pub busy: f64,
}

/// The runs on one thread count.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScalingRow {
    /// The threads that ran.
    pub threads: usize,
    /// How many runs there were.
    pub runs: usize,
    /// Their median, in seconds.
    pub median: f64,
    /// The shortest, in seconds.
    pub min: f64,
    /// The longest, in seconds.
    pub max: f64,
    /// The median on one thread over this median.
    pub speedup: f64,
    /// The speedup for each thread.
    pub efficiency: f64,
    /// The Karp-Flatt serial fraction, which one thread has not.
    pub serial_fraction: Option<f64>,
    /// The median of [`TimedRun::busy`].
    pub busy: f64,
    /// Whether the threads were more than the usable cores.
    pub oversubscribed: bool,
}

impl ScalingRow {
    /// The longest run less the shortest, as a share of the median.
    pub fn spread(&self) -> f64 {
        (self.max - self.min) / self.median
    }
}

/// Amdahl's law, fitted by least squares to the rows that had a core for each thread.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Amdahl {
    /// The share of the work that acts as if it were serial, from 0 to 1.
    pub serial_fraction: f64,
    /// The rows that were fitted.
    pub points: usize,
}

impl Amdahl {
    /// The speedup that the fit gives these threads.
    pub fn speedup(&self, threads: f64) -> f64 {
        1.0 / (self.serial_fraction + (1.0 - self.serial_fraction) / threads)
    }

    pub(super) fn fit(rows: &[ScalingRow]) -> Option<Self> {
        // 1 / speedup − 1 / threads = fraction × (1 − 1 / threads), a line through the origin.
        let point =
            |row: &ScalingRow| (1.0 - 1.0 / row.threads as f64, 1.0 / row.speedup - 1.0 / row.threads as f64);
        let points = Vec::from_iter(rows.iter().filter(|row| !row.oversubscribed).map(point));
        let slope =
            points.iter().map(|(x, y)| x * y).sum::<f64>() / points.iter().map(|(x, _)| x * x).sum::<f64>();
        (points.len() >= FEWEST_FITTED_ROWS)
            .then(|| Self { serial_fraction: slope.clamp(0.0, 1.0), points: points.len() })
    }
}

/// The speedup that the serial steps and the workers' waits allow. It is no measurement: it knows nothing of
/// memory, caches or clock speeds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Projection {
    /// The workers that the tasks were dealt to.
    pub threads: usize,
    /// The time on one thread over [`Self::seconds`].
    pub speedup: f64,
    /// The speedup for each worker, which is also how busy they would be.
    pub efficiency: f64,
    /// The time that the count would take.
    pub seconds: f64,
    /// The first part of that, before all the workers are busy.
    pub start_seconds: f64,
}

/// What a run on one thread spent its time on.
pub(super) struct TimeSpent {
    /// Before any worker could start.
    pub(super) planning: Duration,
    pub(super) tasks: Vec<TaskTimes>,
}

impl TimeSpent {
    /// Each step's median time over `runs`, which all had the same steps.
    pub(super) fn typical(runs: &[Self]) -> Option<Self> {
        let typical = |time: &dyn Fn(&Self) -> Duration| {
            Duration::from_secs_f64(median(runs.iter().map(|run| time(run).as_secs_f64())))
        };
        let of_task = |(task, first): (usize, &TaskTimes)| TaskTimes {
            alone: typical(&|run| run.tasks[task].alone),
            preparations: (0..first.preparations.len())
                .map(|step| typical(&|run| run.tasks[task].preparations[step]))
                .collect(),
            parts: (0..first.parts.len()).map(|step| typical(&|run| run.tasks[task].parts[step])).collect(),
        };
        let tasks = runs.first()?.tasks.iter().enumerate().map(of_task).collect();
        Some(Self { planning: typical(&|run| run.planning), tasks })
    }

    pub(super) fn project(&self, teams: Option<Teams>, threads: usize) -> Projection {
        let (replay, work) =
            (Replay::of(&self.tasks, teams, threads), self.tasks.iter().map(TaskTimes::total));
        let [alone, seconds, start_seconds] =
            [work.sum(), replay.end, replay.all_busy].map(|time| (self.planning + time).as_secs_f64());
        let speedup = if seconds > 0.0 { alone / seconds } else { 1.0 };
        Projection { threads, speedup, efficiency: speedup / threads as f64, seconds, start_seconds }
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2])
}

/// A row for each thread count that has runs. One thread has some if any has.
pub(super) fn rows(runs: &[TimedRun], cores: usize) -> Vec<ScalingRow> {
    let on = |threads: usize| runs.iter().filter(move |run| run.threads == threads);
    let seconds = |threads| on(threads).map(|run| run.seconds);
    let row = |threads: usize| {
        let (speedup, share) = (median(seconds(1)) / median(seconds(threads)), 1.0 / threads as f64);
        ScalingRow {
            threads,
            runs: on(threads).count(),
            median: median(seconds(threads)),
            min: seconds(threads).fold(f64::INFINITY, f64::min),
            max: seconds(threads).fold(0.0, f64::max),
            speedup,
            efficiency: speedup * share,
            serial_fraction: (threads > 1).then(|| (1.0 / speedup - share) / (1.0 - share)),
            busy: median(on(threads).map(|run| run.busy)),
            oversubscribed: threads > cores,
        }
    };
    BTreeSet::from_iter(runs.iter().map(|run| run.threads)).into_iter().map(row).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows_of(times: &[(usize, f64)], cores: usize) -> Vec<ScalingRow> {
        let run = |&(threads, seconds): &_| TimedRun { round: 1, threads, seconds, busy: 1.0 / seconds };
        rows(&Vec::from_iter(times.iter().map(run)), cores)
    }

    #[test]
    fn a_row_sums_up_its_runs() {
        let rows = rows_of(&[(1, 9.0), (4, 4.0), (1, 7.0), (4, 3.0), (4, 11.0)], 2);
        assert_eq!((rows[0].median, rows[0].serial_fraction, rows[0].oversubscribed), (8.0, None, false));
        let ScalingRow { runs, median, min, max, speedup, efficiency, busy, .. } = rows[1];
        assert_eq!(
            (runs, [median, min, max, speedup, efficiency, busy]),
            (3, [4.0, 3.0, 11.0, 2.0, 0.5, 0.25])
        );
        assert_eq!(
            (rows[1].spread(), rows[1].serial_fraction, rows[1].oversubscribed),
            (2.0, Some(1.0 / 3.0), true)
        );
    }

    #[test]
    fn the_fit_finds_a_known_serial_fraction_and_ignores_oversubscribed_rows() {
        let times = [(1, 100.0), (2, 55.0), (4, 32.5), (8, 21.25), (16, 90.0)];
        let fit = Amdahl::fit(&rows_of(&times, 8)).unwrap();
        assert!((fit.serial_fraction - 0.1).abs() < 1e-12 && fit.points == 4, "{fit:?}");
        assert!((fit.speedup(9.0) - 5.0).abs() < 1e-9);
        assert_eq!(Amdahl::fit(&rows_of(&times, 2)), None);
    }

    #[test]
    fn more_than_linear_speedup_fits_as_no_serial_work() {
        assert_eq!(Amdahl::fit(&rows_of(&[(1, 9.0), (2, 4.0), (3, 2.0)], 3)).unwrap().serial_fraction, 0.0);
    }

    #[test]
    fn the_longest_task_bounds_a_projection_and_one_slow_run_does_not() {
        let run = |seconds: [u64; 5]| {
            let task = |seconds| TaskTimes { alone: Duration::from_secs(seconds), ..TaskTimes::default() };
            TimeSpent { planning: Duration::from_secs(4), tasks: seconds.map(task).to_vec() }
        };
        let typical =
            TimeSpent::typical(&[[4, 1, 1, 1, 1], [4, 1, 90, 1, 1], [4, 1, 1, 1, 1]].map(run)).unwrap();
        let speedups = [1, 2, 256].map(|threads| (10.0 * typical.project(None, threads).speedup).round());
        assert_eq!(speedups, [10.0, 15.0, 15.0]);
        assert!(TimeSpent::typical(&[]).is_none());
    }
}
