//! The threads of a computation, and the ways to hand them tasks.
//!
//! Each worker is one long rayon job, which claims tasks until none is left. So tasks begin in their given order, a worker
//! keeps its buffers from task to task, and the first failure stops all the workers.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};
use std::{io, thread};

use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use super::lock::lock;
use super::monitor::{Effort, Monitor, RunState, Watch};
use super::teams::{SharedQueue, SharedTasks};
use super::timeline::{Activity, Interval, WorkerLog};
use crate::error::{Error, Result};
use crate::system::pin_to;

/// The workers of a computation, one for each thread.
pub(crate) struct Pool {
    threads: usize,
    /// With `None`, the workers run on the calling thread, or in the rayon pool that the caller runs in.
    pools: Option<Pools>,
    /// The hardware threads that the workers are bound to in turn, if any.
    pinned_to: Vec<usize>,
}

/// What a run gave, and how its time was spent.
pub(crate) struct Finished<T> {
    pub(crate) results: Vec<T>,
    /// From the workers' start to the last one's end.
    pub(crate) span: Duration,
    /// The time in tasks, summed over the workers.
    pub(crate) busy: Duration,
    /// What each worker did and when, if the [`Watch`] asked for that.
    pub(crate) timeline: Vec<Interval>,
}

impl<T> Finished<T> {
    /// The most bytes that gathering the results of this many tasks takes, in lists that grow by doubling.
    pub(crate) fn bytes(tasks: usize) -> u64 {
        (4 * tasks * size_of::<(usize, T)>()) as u64
    }

    /// The same times, with the results converted.
    pub(crate) fn with<U>(self, results: impl FnOnce(Vec<T>) -> Vec<U>) -> Finished<U> {
        Finished { results: results(self.results), span: self.span, busy: self.busy, timeline: self.timeline }
    }
}

impl Pool {
    /// The size of the rayon pool that the caller runs in, if any. Asking never starts the global pool.
    pub(crate) fn ambient_threads() -> Option<usize> {
        rayon::current_thread_index().map(|_| rayon::current_num_threads())
    }

    /// A pool that makes threads of its own only if the caller's are too few.
    pub(crate) fn new(threads: usize) -> Result<Self> {
        let needs_pool = threads > Self::ambient_threads().unwrap_or(1);
        Ok(Self {
            threads,
            pools: needs_pool.then(|| Pools::new(threads)).transpose()?,
            pinned_to: Vec::new(),
        })
    }

    /// A pool whose workers are bound to `hardware_threads`. It always has threads of its own, so that the caller's stay unbound.
    pub(crate) fn pinned(threads: usize, hardware_threads: &[usize]) -> Result<Self> {
        Ok(Self { threads, pools: Some(Pools::new(threads)?), pinned_to: hardware_threads.to_vec() })
    }

    fn pin(&self, worker: usize) -> Result<()> {
        match self.pinned_to.iter().cycle().nth(worker) {
            Some(&id) if !pin_to(id) => Err(Error::Threads(format!("cannot bind a worker to core {id}"))),
            _ => Ok(()),
        }
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads
    }

    /// Does every task, each on one worker with its own `tools`. Tasks are claimed in order, and their results come in order.
    pub(crate) fn run<Task: Sync, Tools, T: Send>(
        &self,
        tasks: &[Task],
        watch: Watch,
        effort: Effort,
        tools: impl Fn() -> Tools + Sync,
        perform: impl Fn(&mut Tools, &Task, &Monitor) -> Result<T> + Sync,
    ) -> Result<Finished<T>> {
        let cursor = AtomicUsize::new(0);
        let finished = self.on_each_worker(watch, effort, |monitor, log| {
            let mut tools = tools();
            let mut done = Vec::new();
            loop {
                let index = cursor.fetch_add(1, Ordering::Relaxed);
                let Some(task) = tasks.get(index) else { return Ok(done) };
                monitor.check()?;
                log.begin(index, Activity::Whole);
                done.push((index, perform(&mut tools, task, monitor)?));
            }
        })?;
        Ok(finished.with(|by_worker| {
            let mut done = Vec::from_iter(by_worker.into_iter().flatten());
            done.sort_by_key(|&(index, _)| index);
            done.into_iter().map(|(_, result)| result).collect()
        }))
    }

    /// Has each worker `serve` once, with its number.
    pub(crate) fn run_on_each(
        &self,
        watch: Watch,
        effort: Effort,
        serve: impl Fn(usize, &Monitor) -> Result<()> + Sync,
    ) -> Result<()> {
        self.on_each_worker(watch, effort, |monitor, log| serve(log.worker, monitor)).map(drop)
    }

    /// Does every task, on as many workers as the queue gives it.
    pub(crate) fn run_in_teams(
        &self,
        tasks: &impl SharedTasks,
        watch: Watch,
        effort: Effort,
    ) -> Result<Finished<()>> {
        let shared_queue = SharedQueue::new(tasks, self.threads);
        self.on_each_worker(watch, effort, |monitor, log| shared_queue.serve(tasks, monitor, log))
    }

    /// Has each worker `serve` once, and gathers their results and times. The first failure stops all the workers.
    fn on_each_worker<T: Send>(
        &self,
        watch: Watch,
        effort: Effort,
        serve: impl Fn(&Monitor, &mut WorkerLog) -> Result<T> + Sync,
    ) -> Result<Finished<T>> {
        watch.supervise(effort, self.threads, |run_state| {
            let reports = Mutex::new(Vec::new());
            let began = Instant::now();
            let worker = |number| {
                let halt_others = HaltOnDrop(run_state);
                let mut log = WorkerLog::new(number, began, watch.keeps_timeline);
                let report = self.pin(number).and_then(|()| serve(&run_state.monitor(), &mut log));
                log.end();
                if report.is_ok() {
                    std::mem::forget(halt_others);
                }
                lock(&reports).push((report, log));
            };
            self.run_workers(&worker, run_state)?;
            let mut finished = Finished {
                results: Vec::new(),
                span: began.elapsed(),
                busy: Duration::ZERO,
                timeline: Vec::new(),
            };
            let mut reports = reports.into_inner().unwrap_or_else(PoisonError::into_inner);
            // A failure comes before the stops that it caused.
            reports.sort_by_key(|(report, _)| matches!(report, Err(Error::Stopped)));
            for (report, log) in reports {
                finished.results.push(report?);
                finished.busy += log.busy;
                finished.timeline.extend(log.kept.into_iter().flatten());
            }
            Ok(finished)
        })
    }

    /// Calls `worker` with each worker's number, all at once, and returns when every call has.
    fn run_workers(&self, worker: &(dyn Fn(usize) + Sync), run_state: &RunState) -> Result<()> {
        match &self.pools {
            Some(pools) => pools.run(0, worker, || run_state.halt())?,
            None if self.threads == 1 => worker(0),
            None => rayon::scope(|scope| {
                for number in 0..self.threads {
                    scope.spawn(move |_| worker(number));
                }
            }),
        }
        Ok(())
    }
}

/// Stops the other workers when one fails or panics, lest they run on for days.
struct HaltOnDrop<'a>(&'a RunState<'a>);

impl Drop for HaltOnDrop<'_> {
    fn drop(&mut self) {
        self.0.halt();
    }
}

/// An idle rayon thread looks for jobs in the queue of every other in its pool, which takes all of them a time that grows
/// with the square of their number. So no pool has more threads than this.
const THREADS_PER_POOL: usize = 16;

/// The rayon pools that together hold a computation's own threads.
struct Pools {
    pools: Vec<ThreadPool>,
    /// The threads that start only once the first jobs are queued, since an idle thread would spin, and then have to be woken.
    unstarted: Mutex<Vec<Unstarted>>,
}

/// A pool's thread, with its number among all.
type Unstarted = (usize, ThreadBuilder);

impl Pools {
    fn new(threads: usize) -> Result<Self> {
        let mut unstarted = Vec::new();
        let pool_from = |first: usize| {
            let start_first = |thread: ThreadBuilder| {
                // With one thread for certain, every job ends even if no other can be started.
                if thread.index() == 0 {
                    return named(first).spawn(|| thread.run()).map(drop);
                }
                unstarted.push((first + thread.index(), thread));
                Ok(())
            };
            let builder = ThreadPoolBuilder::new().num_threads(THREADS_PER_POOL.min(threads - first));
            builder.spawn_handler(start_first).build().map_err(|cause| Error::Threads(cause.to_string()))
        };
        let pools = (0..threads).step_by(THREADS_PER_POOL).map(pool_from).collect::<Result<_>>()?;
        Ok(Self { pools, unstarted: Mutex::new(unstarted) })
    }

    /// Runs a `worker` for each thread of the pools from `place` on. Each pool's scope is nested in the last, so all
    /// jobs are queued before the threads start. If a thread cannot start, this calls `halt`, and fails once the workers end.
    fn run(&self, place: usize, worker: &(dyn Fn(usize) + Sync), halt: impl FnOnce()) -> Result<()> {
        if let Some(pool) = self.pools.get(place) {
            return pool.in_place_scope(|scope| {
                for number in (place * THREADS_PER_POOL..).take(pool.current_num_threads()) {
                    scope.spawn(move |_| worker(number));
                }
                self.run(place + 1, worker, halt)
            });
        }
        let (failed, failures) = mpsc::channel();
        let unstarted = std::mem::take(&mut *lock(&self.unstarted));
        start_in_tree(unstarted, failed);
        // The channel closes when the last thread has been started.
        let Ok(cause) = failures.recv() else { return Ok(()) };
        halt();
        Err(Error::Threads(cause.to_string()))
    }
}

fn named(number: usize) -> thread::Builder {
    thread::Builder::new().name(format!("queencount-{number}"))
}

/// Starts the `threads`. Each new one first starts half of those that are left, so the time grows with their logarithm.
fn start_in_tree(mut threads: Vec<Unstarted>, failed: mpsc::Sender<io::Error>) {
    while let Some((number, first)) = threads.pop() {
        let half = threads.split_off(threads.len().div_ceil(2));
        let also_failed = failed.clone();
        let started = named(number).spawn(move || {
            start_in_tree(half, also_failed);
            first.run();
        });
        if let Err(cause) = started {
            // Nobody listens after the first failure.
            let _ = failed.send(cause);
        }
    }
}

/// How long starting one thread takes on this machine, as the median of a few tries.
pub(super) fn time_to_start_a_thread() -> Duration {
    let mut times = [(); 9].map(|()| {
        let start = Instant::now();
        let started = thread::Builder::new().spawn(move || start.elapsed());
        started.ok().and_then(|thread| thread.join().ok()).unwrap_or_default()
    });
    times.sort_unstable();
    times[times.len() / 2]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_come_in_the_order_of_the_tasks() {
        let tasks = Vec::from_iter(0..1000);
        let finished = Pool::new(5)
            .unwrap()
            .run(&tasks, Watch::default(), Effort::UNMEASURED, || (), |(), &task, _| Ok(task))
            .unwrap();
        assert_eq!(finished.results, tasks);
    }

    #[test]
    fn a_failure_stops_the_other_workers_and_is_the_one_reported() {
        let wait_or_fail = |(): &mut (), &fails: &bool, monitor: &Monitor| -> Result<()> {
            if fails {
                return Err(Error::Threads("failed".into()));
            }
            loop {
                monitor.check()?;
            }
        };
        let outcome = Pool::new(3).unwrap().run(
            &[false, false, true],
            Watch::default(),
            Effort::UNMEASURED,
            || (),
            wait_or_fail,
        );
        assert!(matches!(outcome, Err(Error::Threads(_))));
    }
}
