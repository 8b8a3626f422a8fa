//! Keeps every core on real work, and compares what they find.
//!
//! All cores go round the same few pieces of a large board. So each piece is checked by every other core, and its times compare
//! from core to core and from hour to hour. The first pieces are the standard work, so each core's pace is also known in the
//! points of a score, which compare from machine to machine.
//!
//! `votes` compares the results, `paces` keeps the times, and `report` holds the findings.

mod paces;
mod report;
mod votes;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant, SystemTime};

use paces::Paces;
pub(crate) use report::BurnIn;
#[cfg(feature = "cli")]
pub(crate) use report::CoreReport;
use report::Dispute;
use votes::{Found, Votes};

use super::standard::{self, STANDARD_N};
use crate::engines::checkerboard::{Plan, Purpose, Slices, Worker};
use crate::engines::{Settings, plan_tasks_that_fit};
use crate::error::{Error, Result};
use crate::puzzle::Question;
use crate::simd::{DetectedKernel, Kernel};
use crate::system::{Machine, Seat, Topology, date_of};
use crate::workers::{Effort, Monitor, Pool, Progress, Stopped, Watch, lock};

/// How many pieces follow the standard work. Together they take every route of the largest boards, and last one core
/// some seconds.
const OTHER_PIECES: usize = 16;

/// Sums a piece.
type Summer<'a> = Box<dyn FnMut(usize, &Monitor) -> Result<u128, Stopped> + 'a>;

/// Makes a worker's summer, for a kernel.
type NewSummer<'a> = dyn Fn(usize, DetectedKernel) -> Summer<'a> + Sync + 'a;

/// Runs the burn-in for this `length` of time, or until two workers disagree.
pub(crate) fn burn_in(settings: &Settings, length: Duration) -> Result<BurnIn> {
    let planned = plan_tasks_that_fit(
        settings,
        Plan::for_question(&Question::total(STANDARD_N)),
        Purpose::Count,
        |_| true,
    )?;
    // One worker would have nobody to disagree with.
    Settings::require_memory_for(2, planned.memory())?;
    let threads = settings.threads_that_fit(settings.threads_for(STANDARD_N)?.max(2), planned.memory())?;
    let standard_tasks = standard::planned(settings, Purpose::Count)?;
    let standard_pieces = Slices::all(&standard_tasks);
    let other_pieces = Slices::first(&planned, OTHER_PIECES);
    let new_summer = |_, kernel| -> Summer {
        let mut join = planned.joins(kernel)();
        let standard_pieces = &standard_pieces;
        let standard_tasks = &standard_tasks;
        let other_pieces = &other_pieces;
        let planned = &planned;
        Box::new(move |piece, monitor| {
            let worker = &mut Worker { join: &mut *join, monitor };
            match piece.checked_sub(standard_pieces.len()) {
                None => standard_pieces.sum(standard_tasks, piece, worker),
                Some(index) => other_pieces.sum(planned, index, worker),
            }
        })
    };
    let bench = Bench {
        settings,
        threads,
        seats: Topology::detect().seats(threads),
        standard_pieces: standard_pieces.len(),
        new_summer: &new_summer,
    };
    bench.run(length)
}

/// The workers of a burn-in, and how they sum a piece. Tests give it sums with planted faults.
struct Bench<'a, 'b> {
    settings: &'a Settings,
    threads: usize,
    /// Where each worker is bound, if they can be.
    seats: Option<Vec<Seat>>,
    standard_pieces: usize,
    new_summer: &'a NewSummer<'b>,
}

/// Sums a piece. A flipped bit can break a bound as well as a sum, so a panic is a result too.
fn sum_or_catch(sum: &mut Summer, piece: usize, monitor: &Monitor) -> Result<Found, Stopped> {
    catch_unwind(AssertUnwindSafe(|| sum(piece, monitor))).ok().transpose()
}

impl Bench<'_, '_> {
    /// A worker that is not bound stands for a core of its own.
    fn seat_of(&self, worker: usize) -> Seat {
        let unbound = Seat { thread: worker, kind: 0, workers_on_core: 1 };
        self.seats.as_ref().map_or(unbound, |seats| seats[worker])
    }

    fn run(&self, length: Duration) -> Result<BurnIn> {
        let machine = Machine::detect();
        let date = date_of(SystemTime::now());
        let kernel = self.settings.detect_kernel()?;
        let start = Instant::now();
        let pool = match &self.seats {
            Some(seats) => Pool::pinned(self.threads, &Vec::from_iter(seats.iter().map(|seat| seat.thread)))?,
            None => Pool::new(self.threads)?,
        };
        let pieces = self.standard_pieces + OTHER_PIECES;
        let votes = Mutex::new(Votes::new(pieces));
        let paces = Mutex::new(Paces::new(self.threads));
        let is_over = AtomicBool::new(false);
        // However short the time, every worker does the standard work, so that it is checked and has its points.
        let is_late = || {
            let is_late = start.elapsed() >= length && lock(&paces).all_have_done(self.standard_pieces);
            is_over.fetch_or(is_late, Ordering::Relaxed) || is_late
        };
        let report = |_: &Progress| self.settings.watch().report(&Progress::of_time(start.elapsed(), length));
        let watch = Watch { must_stop: Some(&is_late), on_progress: Some(&report), ..self.settings.watch() };
        let ended = pool.run_on_each(watch, Effort::new(1.0), |worker, monitor| {
            let mut sum = (self.new_summer)(worker, kernel);
            for piece in (0..pieces).cycle() {
                monitor.check()?;
                let began = Instant::now();
                let found = sum_or_catch(&mut sum, piece, monitor)?;
                let agrees = lock(&votes).cast(piece, worker, found);
                lock(&paces).note(worker, piece, began.elapsed(), start.elapsed());
                if !agrees {
                    return Err(Error::Stopped);
                }
            }
            Ok(())
        });
        // The time limit, a disagreement and the user all end the work as a stop.
        match ended {
            Ok(_) | Err(Error::Stopped) => {}
            Err(error) => return Err(error),
        }

        let elapsed = start.elapsed();
        let disputed = lock(&votes).disputed();
        let dispute = disputed.map(|piece| self.judge(&pool, &votes, piece));
        let paces = lock(&paces);
        Ok(BurnIn {
            machine,
            date,
            kernel: kernel.into(),
            cores: paces.reports(
                &Vec::from_iter((0..self.threads).map(|worker| self.seat_of(worker))),
                self.standard_pieces,
            ),
            is_pinned: self.seats.is_some(),
            period: paces.period(),
            elapsed,
            checked: lock(&votes).checked(),
            was_stopped: !is_over.into_inner(),
            dispute,
        })
    }

    /// Every worker votes again, on the portable kernel. So even of two cores, one with a faulty vector unit is outvoted.
    fn judge(&self, pool: &Pool, votes: &Mutex<Votes>, piece: usize) -> Dispute {
        let portable = Kernel::Portable.detect().expect("every processor has it");
        // After a stop, the votes so far must do.
        let _ = pool.run_on_each(
            Watch { on_progress: None, ..self.settings.watch() },
            Effort::UNMEASURED,
            |worker, monitor| {
                let found = sum_or_catch(&mut (self.new_summer)(worker, portable), piece, monitor)?;
                lock(votes).cast(piece, worker, found);
                Ok(())
            },
        );
        let noun = if self.seats.is_some() { "core" } else { "thread" };
        lock(votes).dispute(piece, noun, |worker| self.seat_of(worker).thread)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::checkerboard::PlannedTasks;

    /// Real pieces of a small board, whose sums pass through `spoil` with the worker, its kernel and how many it has summed.
    fn planted(threads: usize, length: Duration, spoil: fn(usize, Kernel, usize, u128) -> u128) -> BurnIn {
        let planned = PlannedTasks::new(Plan::total_in_format_1(14), Purpose::Count, |_| true);
        let slices = Slices::first(&planned, 2 + OTHER_PIECES);
        let new_summer = |worker, kernel: DetectedKernel| -> Summer {
            let mut join = planned.joins(kernel)();
            let mut summed = 0;
            let planned = &planned;
            let slices = &slices;
            Box::new(move |piece, monitor| {
                summed += 1;
                let sum = slices.sum(planned, piece, &mut Worker { join: &mut *join, monitor })?;
                Ok(spoil(worker, kernel.into(), summed, sum))
            })
        };
        Bench {
            settings: &Settings::default(),
            threads,
            seats: None,
            standard_pieces: 2,
            new_summer: &new_summer,
        }
        .run(length)
        .unwrap()
    }

    fn outvoted(threads: usize, spoil: fn(usize, Kernel, usize, u128) -> u128) -> Vec<usize> {
        let report = planted(threads, Duration::MAX, spoil);
        assert!(matches!(report.outcome(), Err(Error::Selftest(_))));
        report.dispute.unwrap().outvoted
    }

    #[test]
    fn sound_cores_pass_and_have_checked_each_other() {
        let report = planted(3, Duration::ZERO, |_, _, _, sum| sum);
        assert!(report.outcome().is_ok() && report.checked >= 2);
        assert!(
            report
                .cores
                .iter()
                .all(|core| core.pieces >= 2 && core.pace > Some(0.0) && core.points > Some(0.0))
        );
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
