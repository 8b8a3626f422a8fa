//! How fast each worker has been, over time, in bounded memory.

use std::collections::BTreeMap;
use std::time::Duration;

use super::report::CoreReport;
use crate::scaling::standard::POINTS;
use crate::system::Seat;

/// The first length of a period. Doubling it comes to whole minutes.
const FIRST_PERIOD: Duration = Duration::from_millis(3750);

/// Past this many periods, each two become one.
const MOST_PERIODS: usize = 10;

/// How often a worker did one piece in one period, and how long that took in all.
#[derive(Clone, Copy, Default)]
struct Spent {
    pieces: u64,
    seconds: f64,
}

pub(super) struct Paces {
    period: Duration,
    /// What each worker spent, by period and piece.
    spent: Vec<BTreeMap<(usize, usize), Spent>>,
}

fn add(spent: &mut BTreeMap<(usize, usize), Spent>, period_and_piece: (usize, usize), more: Spent) {
    let own = spent.entry(period_and_piece).or_default();
    own.pieces += more.pieces;
    own.seconds += more.seconds;
}

impl Paces {
    pub(super) fn new(workers: usize) -> Self {
        Self { period: FIRST_PERIOD, spent: vec![BTreeMap::new(); workers] }
    }

    /// The length of a period, which doubles as the burn-in goes on.
    pub(super) fn period(&self) -> Duration {
        self.period
    }

    /// Whether every worker has finished so many `pieces`.
    pub(super) fn all_have_done(&self, pieces: usize) -> bool {
        self.spent.iter().all(|spent| spent.values().map(|own| own.pieces).sum::<u64>() >= pieces as u64)
    }

    /// Notes that a `worker` finished a `piece`, `at` this time from the start.
    pub(super) fn note(&mut self, worker: usize, piece: usize, took: Duration, at: Duration) {
        while at >= self.period * MOST_PERIODS as u32 {
            self.period *= 2;
            for spent in &mut self.spent {
                for ((period, piece), own) in std::mem::take(spent) {
                    add(spent, (period / 2, piece), own);
                }
            }
        }
        let period = at.div_duration_f64(self.period) as usize;
        add(&mut self.spent[worker], (period, piece), Spent { pieces: 1, seconds: took.as_secs_f64() });
    }

    /// A pace is the time that the pieces typically take in a seat like the worker's, over the time that they took.
    /// The first `standard_pieces` are the standard work.
    pub(super) fn reports(&self, seats: &[Seat], standard_pieces: usize) -> Vec<CoreReport> {
        let mut times = BTreeMap::<_, Vec<f64>>::new();
        for (seat, spent) in seats.iter().zip(&self.spent) {
            for (&(_, piece), own) in spent {
                times.entry((seat.class(), piece)).or_default().push(own.seconds / own.pieces as f64);
            }
        }
        for times in times.values_mut() {
            times.sort_by(f64::total_cmp);
        }
        let periods = self.spent.iter().flatten().map(|(&(period, _), _)| period + 1).max().unwrap_or(0);
        let report = |(&seat, spent): (&Seat, &BTreeMap<(usize, usize), Spent>)| {
            let typical = |piece: usize| {
                let times = &times[&(seat.class(), piece)];
                times[(times.len() - 1) / 2]
            };
            let pace = |first: usize, end: usize| {
                let within = || spent.range((first, 0)..(end, 0));
                let due: f64 = within().map(|(&(_, piece), own)| own.pieces as f64 * typical(piece)).sum();
                Some(due / within().map(|(_, own)| own.seconds).sum::<f64>()).filter(|pace| pace.is_finite())
            };
            let mean_seconds = |piece: usize| {
                let of_piece = || spent.iter().filter(|&(&(_, own), _)| own == piece).map(|(_, own)| own);
                of_piece().map(|own| own.seconds).sum::<f64>()
                    / of_piece().map(|own| own.pieces as f64).sum::<f64>()
            };
            let points = POINTS / (0..standard_pieces).map(mean_seconds).sum::<f64>();
            CoreReport {
                seat,
                pieces: spent.values().map(|own| own.pieces).sum(),
                points: points.is_finite().then_some(points),
                pace: pace(0, periods),
                pace_by_period: (0..periods).map(|period| pace(period, period + 1)).collect(),
            }
        };
        seats.iter().zip(&self.spent).map(report).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seats(kinds: &[usize]) -> Vec<Seat> {
        kinds.iter().enumerate().map(|(thread, &kind)| Seat { thread, kind, workers_on_core: 1 }).collect()
    }

    #[test]
    fn a_core_is_compared_with_its_kind_and_its_points_show_how_fast_that_is() {
        let mut paces = Paces::new(6);
        for (worker, seconds) in [1, 1, 1, 2, 2, 4].into_iter().enumerate() {
            for piece in 0..3 {
                paces.note(worker, piece, Duration::from_secs(seconds), Duration::ZERO);
            }
        }
        let reports = paces.reports(&seats(&[0, 0, 0, 1, 1, 1]), 2);
        assert_eq!(Vec::from_iter(reports.iter().flat_map(|core| core.pace)), [1.0, 1.0, 1.0, 1.0, 1.0, 0.5]);
        assert_eq!(
            Vec::from_iter(reports.iter().flat_map(|core| core.points)),
            [500.0, 500.0, 500.0, 250.0, 250.0, 125.0]
        );
    }

    #[test]
    fn a_slow_core_and_late_throttling_both_show_whatever_the_pieces() {
        let mut paces = Paces::new(4);
        for second in 0..3600 {
            for worker in 0..4 {
                let piece = second as usize % 7;
                let slowness = if worker == 3 || second >= 2880 { 2 } else { 1 };
                let took = Duration::from_millis(10 + 50 * piece as u64) * slowness;
                paces.note(worker, piece, took, Duration::from_secs(second));
            }
        }
        let percents = |report: &CoreReport| {
            Vec::from_iter(report.pace_by_period.iter().map(|pace| (100.0 * pace.unwrap()).round()))
        };
        let reports = paces.reports(&seats(&[0; 4]), 2);
        assert_eq!(paces.period(), Duration::from_secs(480));
        assert_eq!(percents(&reports[0]), [100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 50.0, 50.0]);
        assert_eq!((percents(&reports[3]), reports[3].pieces), (vec![50.0; 8], 3600));
    }
}
