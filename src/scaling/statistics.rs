//! What timed runs say about scaling. Nothing here looks at a clock.

use std::collections::BTreeSet;

use crate::system::CoresTaken;

/// One thread and two more counts: a fit through fewer has nothing to disagree with.
const FEWEST_FITTED_ROWS: usize = 3;

/// One timed count.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct TimedRun {
    /// The round, from 1.
    pub round: u32,
    /// The threads that ran.
    pub threads: usize,
    /// The time that the run took, planning and starting the threads included.
    pub seconds: f64,
    /// The share of the run's time that the workers spent in tasks.
    #[cfg_attr(feature = "serde", serde(default))]
    pub busy: f64,
    /// The time that the whole process ran on any core meanwhile.
    #[cfg_attr(feature = "serde", serde(default))]
    pub processor_seconds: f64,
    /// The part of the run's time that was before any worker could start.
    #[cfg_attr(feature = "serde", serde(default))]
    pub planning_seconds: f64,
    /// How much the run did: 1 for a whole count, and for a sample its cells, or its subtrees if it backtracks.
    #[cfg_attr(feature = "serde", serde(default = "whole_count"))]
    pub work: f64,
    /// The tasks that the run was cut into.
    #[cfg_attr(feature = "serde", serde(default))]
    pub tasks: usize,
    /// The rows whose placements were the backtracking engine's tasks.
    pub split_rows: Option<u32>,
}

impl TimedRun {
    /// A whole count of which no more is known.
    pub(crate) fn new(round: u32, threads: usize, seconds: f64) -> Self {
        Self {
            round,
            threads,
            seconds,
            busy: 0.0,
            processor_seconds: 0.0,
            planning_seconds: 0.0,
            work: 1.0,
            tasks: 0,
            split_rows: None,
        }
    }
}

/// A run that states no work is a whole count.
#[cfg(feature = "serde")]
fn whole_count() -> f64 {
    1.0
}

/// The runs on one thread count.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct ScalingRow {
    /// The threads that ran.
    pub threads: usize,
    /// How many runs there were.
    pub runs: usize,
    /// The median time of the runs, in seconds.
    #[cfg_attr(feature = "serde", serde(rename = "median_seconds"))]
    pub median: f64,
    /// The shortest run, in seconds.
    #[cfg_attr(feature = "serde", serde(rename = "min_seconds"))]
    pub min: f64,
    /// The longest run, in seconds.
    #[cfg_attr(feature = "serde", serde(rename = "max_seconds"))]
    pub max: f64,
    /// The longest run less the shortest, as a share of the median. With only one run, the spread is 0 and means nothing.
    pub spread: f64,
    /// This row's throughput over the throughput of one thread.
    pub speedup: f64,
    /// The speedup for each thread.
    pub efficiency: f64,
    /// The Karp-Flatt serial fraction. There is none for one thread, or for weak scaling.
    #[cfg_attr(feature = "serde", serde(rename = "karp_flatt"))]
    pub serial_fraction: Option<f64>,
    /// The median of [`TimedRun::busy`].
    pub busy: f64,
    /// Whether the threads were more than the usable cores.
    pub oversubscribed: bool,
    /// The median of [`TimedRun::processor_seconds`].
    pub processor_seconds: f64,
    /// The [`TimedRun::work`] for each second of the median.
    pub throughput: f64,
}

impl ScalingRow {
    /// A row for each thread count among `runs`, in rising order, on a machine with this many usable `cores`. There
    /// are none without a run on one thread.
    pub(crate) fn of(runs: &[TimedRun], cores: usize) -> Vec<Self> {
        if runs.iter().any(|run| run.threads == 1) { rows(runs, cores) } else { Vec::new() }
    }

    pub(crate) fn known_spread(&self) -> Option<f64> {
        (self.runs > 1).then_some(self.spread)
    }

    /// The least and the most seconds for each unit of work.
    pub(super) fn paces(&self) -> [f64; 2] {
        [self.min, self.max].map(|seconds| seconds / self.median / self.throughput)
    }

    /// Whether the runs of the two rows lie apart, and their medians by more than either's runs do.
    pub(super) fn differs_clearly_from(&self, other: &Self) -> bool {
        let [own_least, own_most] = self.paces();
        let [least, most] = other.paces();
        let gap = (1.0 / self.throughput - 1.0 / other.throughput).abs();
        (own_most < least || most < own_least) && gap > (own_most - own_least).max(most - least)
    }
}

/// Amdahl's law, fitted by least squares to the rows that had a core for each thread.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Amdahl {
    /// The share of the work that acts as if it were serial, from 0 to 1.
    pub(crate) serial_fraction: f64,
    /// The rows that were fitted.
    pub(crate) points: usize,
}

impl Amdahl {
    pub(super) fn fit(rows: &[ScalingRow]) -> Option<Self> {
        // 1 / speedup − 1 / threads = fraction × (1 − 1 / threads), a line through the origin.
        let point =
            |row: &ScalingRow| (1.0 - 1.0 / row.threads as f64, 1.0 / row.speedup - 1.0 / row.threads as f64);
        let points = Vec::from_iter(
            rows.iter()
                .filter(|row| !row.oversubscribed && (row.threads == 1 || row.serial_fraction.is_some()))
                .map(point),
        );
        let slope =
            points.iter().map(|(x, y)| x * y).sum::<f64>() / points.iter().map(|(x, _)| x * x).sum::<f64>();
        (points.len() >= FEWEST_FITTED_ROWS)
            .then(|| Self { serial_fraction: slope.clamp(0.0, 1.0), points: points.len() })
    }
}

pub(super) fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2])
}

fn rows(runs: &[TimedRun], cores: usize) -> Vec<ScalingRow> {
    let on = |threads: usize| runs.iter().filter(move |run| run.threads == threads);
    let seconds = |threads| on(threads).map(|run| run.seconds);
    let work = |threads| median(on(threads).map(|run| run.work));
    let throughput = |threads| work(threads) / median(seconds(threads));
    let row = |threads: usize| {
        let median_seconds = median(seconds(threads));
        let speedup = work(threads) / work(1) * median(seconds(1)) / median_seconds;
        let share = 1.0 / threads as f64;
        let min = seconds(threads).fold(f64::INFINITY, f64::min);
        let max = seconds(threads).fold(0.0, f64::max);
        ScalingRow {
            threads,
            runs: on(threads).count(),
            median: median_seconds,
            min,
            max,
            spread: (max - min) / median_seconds,
            speedup,
            efficiency: speedup * share,
            serial_fraction: (threads > 1 && work(threads) == work(1))
                .then(|| (1.0 / speedup - share) / (1.0 - share)),
            busy: median(on(threads).map(|run| run.busy)),
            oversubscribed: threads > cores,
            processor_seconds: median(on(threads).map(|run| run.processor_seconds)),
            throughput: throughput(threads),
        }
    };
    BTreeSet::from_iter(runs.iter().map(|run| run.threads)).into_iter().map(row).collect()
}

/// How two studies differ on one thread count.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Ratio {
    /// The threads that both ran on.
    pub threads: usize,
    /// The second's median time over the first's, for the same work.
    pub time: f64,
    /// Whether the two ranges of times do not overlap, and the medians differ by more than either range. `None` with only one run.
    pub is_beyond_noise: Option<bool>,
}

impl Ratio {
    /// A ratio for each thread count that both studies have. For samples, take [`of_studies`](Self::of_studies).
    ///
    /// ```
    /// use queencount::{Counter, Ratio, Study};
    ///
    /// let study = Study::new().threads([2]).repeat(2);
    /// let [small, large] = [Counter::new().scale(8, &study)?, Counter::new().scale(9, &study)?];
    /// assert_eq!(Ratio::between(&small.rows, &large.rows)[1].threads, 2);
    /// # Ok::<(), queencount::Error>(())
    /// ```
    pub fn between(first: &[ScalingRow], second: &[ScalingRow]) -> Vec<Self> {
        let ratio = |first: &ScalingRow| {
            let second = second.iter().find(|second| second.threads == first.threads)?;
            Some(Self {
                threads: first.threads,
                time: first.throughput / second.throughput,
                is_beyond_noise: (first.runs.min(second.runs) > 1)
                    .then(|| first.differs_clearly_from(second)),
            })
        };
        first.iter().filter_map(ratio).collect()
    }
}

/// Rows that are this steady and yet alike do rank: they are equal.
const NARROW_SPREAD: f64 = 0.1;

/// A warning names up to this many disturbed runs, and only counts the rest.
const MOST_NAMED: usize = 3;

impl TimedRun {
    /// The share of the time in which the process had work and was not running. Other programs had the cores, or the process
    /// was suspended.
    pub(crate) fn share_taken(&self, cores: usize) -> f64 {
        let in_tasks = self.seconds * (self.busy * self.threads as f64).min(cores as f64);
        1.0 - self.processor_seconds / (in_tasks + self.planning_seconds)
    }

    /// [`Self::share_taken`], if the run is long enough to tell and the share is too large.
    pub(super) fn cores_taken(&self, cores: usize) -> Option<CoresTaken> {
        CoresTaken::of_share(self.share_taken(cores)).filter(|_| CoresTaken::can_tell(self.seconds))
    }
}

/// A run whose time its processor time cannot explain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Disturbed {
    pub(super) run: TimedRun,
    pub(super) taken: CoresTaken,
    /// Whether the run stays in the study, since there was no time for another try, or the other try was disturbed too.
    pub(super) is_kept: bool,
}

/// Names the disturbed runs, and the first two neighbouring rows whose spread is too wide to tell which is faster.
pub(super) fn doubts(disturbed: &[Disturbed], rows: &[ScalingRow]) -> Vec<Doubt> {
    let named = |is_kept: bool| {
        let name = |Disturbed { run: TimedRun { round, threads, seconds, .. }, taken, .. }: &Disturbed| {
            format!(
                "round {round} on {threads} thread(s) ({seconds:.2} s, of which {:.0}% not running)",
                100.0 * taken.0
            )
        };
        let mut names = Vec::from_iter(disturbed.iter().filter(|run| run.is_kept == is_kept).map(name));
        let more = names.split_off(names.len().min(MOST_NAMED)).len();
        if more > 0 {
            names.push(format!("{more} more"));
        }
        (!names.is_empty()).then(|| names.join(", and "))
    };
    let unranked = |[fewer, more]: &[ScalingRow; 2]| {
        let overlap = fewer.paces()[0] <= more.paces()[1] && more.paces()[0] <= fewer.paces()[1];
        (overlap && !more.oversubscribed && fewer.spread.max(more.spread) > NARROW_SPREAD)
            .then_some(Doubt::WideSpread { threads: [fewer.threads, more.threads] })
    };
    let doubts = [
        named(false).map(Doubt::TimedAgain),
        named(true).map(Doubt::CoresTaken),
        rows.array_windows().find_map(unranked),
    ];
    doubts.into_iter().flatten().collect()
}

/// A reason to doubt a [`Scaling`](crate::Scaling).
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Doubt {
    #[error(
        "the process was suspended, or other programs took its cores, so these runs were timed again: {0}"
    )]
    TimedAgain(String),
    #[error("other programs took the cores from these runs, so they are too slow: {0}")]
    CoresTaken(String),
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

    fn rows_of(times: &[(usize, f64)], cores: usize) -> Vec<ScalingRow> {
        let run =
            |&(threads, seconds): &_| TimedRun { busy: 1.0 / seconds, ..TimedRun::new(1, threads, seconds) };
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
            (rows[1].spread, rows[1].serial_fraction, rows[1].oversubscribed),
            (2.0, Some(1.0 / 3.0), true)
        );
    }

    #[test]
    fn the_fit_finds_a_known_serial_fraction_and_ignores_oversubscribed_rows() {
        let times = [(1, 100.0), (2, 55.0), (4, 32.5), (8, 21.25), (16, 90.0)];
        let fit = Amdahl::fit(&rows_of(&times, 8)).unwrap();
        assert!((fit.serial_fraction - 0.1).abs() < 1e-12 && fit.points == 4, "{fit:?}");
        assert_eq!(Amdahl::fit(&rows_of(&times, 2)), None);
    }

    #[test]
    fn a_sample_that_grows_is_judged_by_its_throughput() {
        let runs = [(1, 2.0), (2, 2.0), (4, 2.5)].map(|(threads, seconds)| TimedRun {
            work: 10.0 * threads as f64,
            ..TimedRun::new(1, threads, seconds)
        });
        let rows = rows(&runs, 4);
        assert_eq!((rows[2].throughput, rows[2].speedup, rows[2].efficiency), (16.0, 3.2, 0.8));
        assert_eq!((rows[2].serial_fraction, Amdahl::fit(&rows)), (None, None));
    }

    #[test]
    fn more_than_linear_speedup_fits_as_no_serial_work() {
        assert_eq!(Amdahl::fit(&rows_of(&[(1, 9.0), (2, 4.0), (3, 2.0)], 3)).unwrap().serial_fraction, 0.0);
    }

    #[test]
    fn only_a_difference_wider_than_the_spread_is_beyond_the_noise() {
        let rows = |seconds: &[f64]| {
            ScalingRow::of(&Vec::from_iter(seconds.iter().map(|&seconds| TimedRun::new(1, 1, seconds))), 1)
        };
        let verdict =
            |seconds: &[f64]| Ratio::between(&rows(&[9.0, 10.0, 11.0]), &rows(seconds))[0].is_beyond_noise;
        let verdicts = [&[13.0, 14.0][..], &[10.5, 30.0, 30.0], &[11.1, 11.2], &[30.0]].map(verdict);
        assert_eq!(verdicts, [Some(true), Some(false), Some(false), None]);
    }

    fn doubts_of(runs: &[(usize, f64, f64)]) -> Vec<String> {
        let run = |&(threads, seconds, processor_seconds): &_| TimedRun {
            busy: 1.0,
            processor_seconds,
            ..TimedRun::new(1, threads, seconds)
        };
        let runs = Vec::from_iter(runs.iter().map(run));
        let disturbed = |&run: &TimedRun| Some(Disturbed { run, taken: run.cores_taken(2)?, is_kept: true });
        let doubts = doubts(&Vec::from_iter(runs.iter().filter_map(disturbed)), &ScalingRow::of(&runs, 2));
        doubts.iter().map(Doubt::to_string).collect()
    }

    #[test]
    fn steady_runs_raise_no_doubt_even_on_more_threads_than_cores() {
        assert_eq!(doubts_of(&[(1, 8.0, 7.9), (2, 4.0, 7.9), (2, 4.1, 8.1), (8, 4.05, 8.0)]), [""; 0]);
    }

    #[test]
    fn each_disturbed_run_is_named_and_overlapping_rows_are_too() {
        let [taken] = &doubts_of(&[(1, 8.0, 2.0), (2, 6.0, 9.0)])[..] else { panic!() };
        assert!(
            taken.contains("1 thread(s) (8.00 s, of which 75%")
                && taken.contains("2 thread(s) (6.00 s, of which 25%")
        );
        assert!(doubts_of(&[(1, 8.0, 2.0); 5])[0].ends_with(", and 2 more"));
        assert!(doubts_of(&[(1, 8.0, 8.0), (1, 5.0, 5.0), (2, 6.0, 12.0)])[0].contains("rank 1 and 2"));
    }

    #[test]
    fn a_suspension_before_the_workers_start_is_seen_too() {
        let run = TimedRun {
            busy: 0.25,
            processor_seconds: 2.0,
            planning_seconds: 3.0,
            ..TimedRun::new(1, 2, 4.0)
        };
        assert_eq!(run.cores_taken(2), Some(CoresTaken(0.6)));
    }
}
