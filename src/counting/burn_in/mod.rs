//! Keeps every core on real work, and compares what they find.
//!
//! All cores go round the same few pieces of a large board. So each piece is checked by every other core, and its times compare
//! from core to core and from hour to hour.

mod paces;
mod report;
mod votes;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use paces::Paces;
pub(crate) use report::BurnIn;
use report::Fault;
use votes::{Found, Votes};

use super::job::fitting_workload;
use crate::checkerboard::{Plan, Purpose, Slices, Worker};
use crate::error::{Error, InputError, Result};
use crate::method::Kernel;
use crate::question::Question;
use crate::schedule::{Monitor, Progress, Stopped, Watch, Work, Workers};
use crate::settings::Settings;
use crate::simd::Backend;
use crate::system::Topology;

/// The smallest board that takes the routes of the largest.
const N: u32 = 25;

/// They take one core some seconds together.
const PIECES: usize = 16;

/// Sums a piece.
type Summer<'a> = Box<dyn FnMut(usize, &Monitor) -> Result<u128, Stopped> + 'a>;

/// Makes a worker's summer, for a kernel.
type NewSummer<'a> = dyn Fn(usize, Backend) -> Summer<'a> + Sync + 'a;

pub(crate) fn burn_in(settings: &Settings, length: Duration) -> Result<BurnIn> {
    let workload = fitting_workload(settings, Plan::of(&Question::total(N)), Purpose::Count, |_| true)?;
    // One worker would have nobody to disagree with.
    if let (_, Some(shortfall)) = workload.memory().fit(2) {
        return Err(InputError::from(shortfall).into());
    }
    let threads = settings.threads_that_fit(settings.threads_for(N)?.max(2), workload.memory())?;
    let slices = Slices::first(&workload, PIECES);
    let new_summer = |_, backend| -> Summer {
        let (mut join, workload, slices) = (workload.joins(backend)(), &workload, &slices);
        Box::new(move |piece, monitor| slices.sum(workload, piece, &mut Worker { join: &mut *join, monitor }))
    };
    let cores = Topology::detect().to_pin(threads);
    Bench { settings, threads, cores, new_summer: &new_summer }.run(length)
}

struct Bench<'a, 'b> {
    settings: &'a Settings,
    threads: usize,
    /// Those that the workers are bound to in turn, if they can be.
    cores: Option<Vec<usize>>,
    new_summer: &'a NewSummer<'b>,
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A flipped bit can break a bound as well as a sum.
fn find(sum: &mut Summer, piece: usize, monitor: &Monitor) -> Result<Found, Stopped> {
    catch_unwind(AssertUnwindSafe(|| sum(piece, monitor))).ok().transpose()
}

impl Bench<'_, '_> {
    fn core_of(&self, worker: usize) -> usize {
        self.cores.as_ref().map_or(worker, |cores| cores[worker % cores.len()])
    }

    fn run(&self, length: Duration) -> Result<BurnIn> {
        let (start, backend) = (Instant::now(), self.settings.backend()?);
        let workers = match &self.cores {
            Some(cores) => Workers::pinned(self.threads, cores)?,
            None => Workers::new(self.threads)?,
        };
        let (votes, paces) = (Mutex::new(Votes::new(PIECES)), Mutex::new(Paces::new(self.threads)));
        let is_over = AtomicBool::new(false);
        // However short the time, every worker finishes a piece, so that something is checked.
        let is_late = || {
            let is_late = start.elapsed() >= length && lock(&paces).has_all_workers();
            is_over.fetch_or(is_late, Ordering::Relaxed) || is_late
        };
        let report = |_: &Progress| self.settings.watch().report(&Progress::of_time(start.elapsed(), length));
        let watch = Watch { must_stop: Some(&is_late), on_progress: Some(&report), ..self.settings.watch() };
        let ended = workers.run_on_each(watch, Work::new(1.0), |worker, monitor| {
            let mut sum = (self.new_summer)(worker, backend);
            (0..PIECES).cycle().try_for_each(|piece| {
                monitor.check()?;
                let began = Instant::now();
                let found = find(&mut sum, piece, monitor)?;
                let agrees = lock(&votes).cast(piece, worker, found);
                lock(&paces).note(worker, piece, began.elapsed(), start.elapsed());
                if agrees { Ok(()) } else { Err(Error::Stopped) }
            })
        });
        ended.or_else(|error| if matches!(error, Error::Stopped) { Ok(()) } else { Err(error) })?;

        let (elapsed, disputed) = (start.elapsed(), lock(&votes).disputed());
        let fault = disputed.map(|piece| self.judge(&workers, &votes, piece));
        let paces = lock(&paces);
        Ok(BurnIn {
            kernel: backend.kernel(),
            cores: paces.reports(|worker| self.core_of(worker)),
            is_pinned: self.cores.is_some(),
            period: paces.period(),
            elapsed,
            checked: lock(&votes).checked(),
            was_stopped: !is_over.into_inner(),
            fault,
        })
    }

    /// Every worker votes again, on the portable kernel. So even of two cores, one with a faulty vector unit is outvoted.
    fn judge(&self, workers: &Workers, votes: &Mutex<Votes>, piece: usize) -> Fault {
        let portable = Kernel::Portable.detect().expect("every processor has it");
        // After a stop, the votes so far must do.
        let _ = workers.run_on_each(
            Watch { on_progress: None, ..self.settings.watch() },
            Work::UNMEASURED,
            |worker, monitor| {
                let found = find(&mut (self.new_summer)(worker, portable), piece, monitor)?;
                lock(votes).cast(piece, worker, found);
                Ok(())
            },
        );
        lock(votes)
            .fault(piece, if self.cores.is_some() { "core" } else { "thread" }, |worker| self.core_of(worker))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checkerboard::Workload;

    /// Real pieces of a small board, whose sums pass through `spoil` with the worker, its kernel and how many it has summed.
    fn planted(threads: usize, length: Duration, spoil: fn(usize, Kernel, usize, u128) -> u128) -> BurnIn {
        let workload = Workload::new(Plan::new(14), Purpose::Count, |_| true);
        let slices = Slices::first(&workload, PIECES);
        let new_summer = |worker, backend: Backend| -> Summer {
            let (mut join, mut summed, workload, slices) = (workload.joins(backend)(), 0, &workload, &slices);
            Box::new(move |piece, monitor| {
                summed += 1;
                let sum = slices.sum(workload, piece, &mut Worker { join: &mut *join, monitor })?;
                Ok(spoil(worker, backend.kernel(), summed, sum))
            })
        };
        Bench { settings: &Settings::default(), threads, cores: None, new_summer: &new_summer }
            .run(length)
            .unwrap()
    }

    fn outvoted(threads: usize, spoil: fn(usize, Kernel, usize, u128) -> u128) -> Vec<usize> {
        let report = planted(threads, Duration::MAX, spoil);
        assert!(matches!(report.outcome(), Err(Error::Selftest(_))));
        report.fault.unwrap().outvoted
    }

    #[test]
    fn sound_cores_pass_and_have_checked_each_other() {
        let report = planted(3, Duration::ZERO, |_, _, _, sum| sum);
        assert!(report.outcome().is_ok() && report.checked >= 2);
        assert!(report.cores.iter().all(|core| core.pieces > 0 && core.pace > Some(0.0)));
    }

    #[test]
    fn a_core_that_flips_a_bit_or_breaks_a_bound_is_outvoted() {
        assert_eq!(outvoted(3, |worker, _, _, sum| sum ^ u128::from(worker == 1)), [1]);
        assert_eq!(outvoted(2, |worker, _, summed, sum| sum ^ u128::from(worker == 0 && summed == 40)), [0]);
        assert_eq!(
            outvoted(3, |worker, _, summed, sum| if worker == 2 && summed == 5 {
                panic!("planted")
            } else {
                sum
            }),
            [2]
        );
    }

    #[test]
    fn of_two_cores_one_that_is_always_wrong_is_outvoted_only_if_its_vectors_are_at_fault() {
        assert_eq!(outvoted(2, |worker, _, _, sum| sum ^ u128::from(worker == 1)), [0; 0]);
        if Kernel::usable().len() > 1 {
            assert_eq!(
                outvoted(2, |worker, kernel, _, sum| sum
                    ^ u128::from(worker == 1 && kernel != Kernel::Portable)),
                [1]
            );
        }
    }
}
