//! The standard work, and the score that a machine gets for it.
//!
//! The standard work is two units of N=25 in journal format 2, one of each kind that such a count spends its time on. A
//! unit is defined by mathematics alone, so a later engine may do it faster but cannot do less of it.

use std::collections::BTreeSet;

use super::statistics::ScalingRow;
use crate::engines::checkerboard::{Format, Plan, PlannedTasks, Purpose, UnitId};
use crate::engines::{Settings, plan_tasks_that_fit};
use crate::error::Result;
use crate::puzzle::Question;
use crate::puzzle::limits::MAX_THREADS;
use crate::system::Machine;

/// The version of the standard work. Any change to the board, the units or the points needs a new version.
pub(super) const VERSION: u32 = 1;

pub(crate) const STANDARD_N: u32 = 25;

/// The units, each with its subtotal, which only checks a run. A test finds the subtotals again by an audit.
const UNITS: [(UnitId, u128); 2] = [(27_000, 60_646_468_740), (45_000, 328_825_947_480)];

/// What doing the standard work once is worth.
pub(super) const POINTS: f64 = 1000.0;

/// The standard study has at least this many rounds, however long they take.
pub(super) const FEWEST_ROUNDS: u32 = 3;

/// The standard study has at most this many rounds, however fast the machine.
const MOST_ROUNDS: u32 = 30;

/// About how long the timed runs take together.
const SECONDS: f64 = 52.0;

/// The points that a machine earns in a second, in its fastest round. Noise only slows a run, so the fastest is the
/// most repeatable.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Score {
    /// The version of the standard work. Only scores of one version compare.
    pub version: u32,
    /// The points in a second on one thread.
    pub one_thread: f64,
    /// The [spread](ScalingRow::spread) of the runs on one thread. A single round has none.
    pub one_thread_spread: Option<f64>,
    /// The usable cores.
    pub threads: usize,
    /// The points in a second on all the usable cores, if that many threads were timed.
    pub all_threads: Option<f64>,
    /// The spread of the runs on all the usable cores.
    pub all_threads_spread: Option<f64>,
}

impl Score {
    pub(super) fn of(rows: &[ScalingRow], machine: &Machine) -> Option<Self> {
        let threads = machine.usable_cores.min(MAX_THREADS);
        let one = rows.first()?;
        let all = rows.iter().find(|row| row.threads == threads);
        // A row's throughput is that of its median run, and is scaled here to its fastest.
        let best = |row: &ScalingRow| row.throughput * row.median / row.min;
        Some(Self {
            version: VERSION,
            one_thread: best(one),
            one_thread_spread: one.known_spread(),
            threads,
            all_threads: all.map(best),
            all_threads_spread: all.and_then(ScalingRow::known_spread),
        })
    }
}

/// The tasks of the standard work.
pub(super) fn planned(settings: &Settings, purpose: Purpose) -> Result<PlannedTasks> {
    let plan = Plan::in_format(&Question::total(STANDARD_N), Format::Two);
    plan_tasks_that_fit(settings, plan, purpose, |unit| UNITS.iter().any(|&(own, _)| own == unit))
}

/// What the standard work must add up to.
pub(super) fn sum() -> u128 {
    UNITS.iter().map(|(_, subtotal)| subtotal).sum()
}

/// The thread counts to time. They are at most five, so that a round takes about as long on any machine: one, all, the
/// physical cores, and two between.
pub(super) fn thread_counts(machine: &Machine) -> BTreeSet<usize> {
    let all = machine.usable_cores.clamp(1, MAX_THREADS);
    // The powers of two that lie about one third and two thirds of the way to `all`, on a logarithmic scale.
    let between = [1, 2].map(|thirds| 1 << ((all.ilog2() * thirds + 1) / 3));
    [1, all, machine.usable_physical_cores.clamp(1, all)].into_iter().chain(between).collect()
}

/// As many rounds as fill the time, if each takes these `seconds`.
pub(super) fn rounds(seconds: f64) -> u32 {
    ((SECONDS / seconds).round() as u32).clamp(FEWEST_ROUNDS, MOST_ROUNDS)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workers::{Pool, Watch};

    #[test]
    fn an_audit_finds_the_same_subtotals() {
        let settings = Settings::default();
        let check = |found: crate::engines::checkerboard::Subtotal| {
            assert!(UNITS.contains(&(found.unit, found.sums.total)));
            Ok(())
        };
        let audit = planned(&settings, Purpose::Audit).unwrap();
        let finished =
            audit.run(&Pool::new(2).unwrap(), settings.detect_kernel().unwrap(), Watch::default(), check);
        assert_eq!(finished.unwrap().results[0].total, sum());
    }

    #[test]
    fn any_machine_has_few_thread_counts() {
        let counts = |usable_cores, usable_physical_cores| {
            Vec::from_iter(thread_counts(&Machine {
                usable_cores,
                usable_physical_cores,
                ..Machine::detect()
            }))
        };
        assert_eq!([counts(1, 1), counts(2, 2)], [vec![1], vec![1, 2]]);
        assert_eq!([counts(16, 8), counts(768, 384)], [vec![1, 2, 8, 16], vec![1, 8, 64, 384, 768]]);
    }
}
