//! Workers that claim tasks, in order, from one atomic cursor.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use rayon::{Scope, ThreadPool, ThreadPoolBuilder};

use super::monitor::{Monitor, Shared, Watch, Work};
use crate::error::{Error, Result};

pub(crate) struct Crew {
    threads: usize,
    /// With no pool of its own, a crew is the calling thread, or part of the pool that this belongs to.
    pool: Option<ThreadPool>,
}

/// What each task gave and how long it took, in the order of the tasks.
pub(crate) struct Worked<T> {
    pub(crate) results: Vec<T>,
    pub(crate) times: Vec<Duration>,
    /// From the workers' start to the last one's end.
    pub(crate) span: Duration,
}

impl<T> Worked<T> {
    /// The most that gathering the results of these many tasks takes, in lists that grow by doubling.
    pub(crate) fn bytes(tasks: usize) -> u64 {
        (4 * tasks * size_of::<(usize, (T, Duration))>()) as u64
    }
}

impl Crew {
    /// The size of the rayon pool that the caller runs in, if any. Asking never starts the global pool.
    pub(crate) fn ambient_threads() -> Option<usize> {
        rayon::current_thread_index().map(|_| rayon::current_num_threads())
    }

    pub(crate) fn new(threads: usize) -> Result<Self> {
        if threads <= Self::ambient_threads().unwrap_or(1) {
            return Ok(Self { threads, pool: None });
        }
        let pool =
            ThreadPoolBuilder::new().num_threads(threads).thread_name(|index| format!("queencount-{index}"));
        Ok(Self { threads, pool: Some(pool.build().map_err(|cause| Error::Threads(cause.to_string()))?) })
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads
    }

    /// Does every task, each worker with its own `tools`. The first failure stops them all.
    pub(crate) fn run<Task: Sync, Tools, T: Send>(
        &self,
        tasks: &[Task],
        watch: Watch,
        work: Work,
        tools: impl Fn() -> Tools + Sync,
        perform: impl Fn(&mut Tools, &Task, &Monitor) -> Result<T> + Sync,
    ) -> Result<Worked<T>> {
        watch.over(work, self.threads, |shared| {
            let (cursor, reports, began) = (AtomicUsize::new(0), Mutex::new(Vec::new()), Instant::now());
            self.on_each_worker(&|| {
                let halt_others = HaltOnDrop(shared);
                let (monitor, mut tools, mut done) = (shared.monitor(), tools(), Vec::new());
                let report = loop {
                    let (index, start) = (cursor.fetch_add(1, Ordering::Relaxed), Instant::now());
                    let Some(task) = tasks.get(index) else {
                        std::mem::forget(halt_others);
                        break Ok(done);
                    };
                    match monitor
                        .check()
                        .map_err(Error::from)
                        .and_then(|()| perform(&mut tools, task, &monitor))
                    {
                        Ok(result) => done.push((index, (result, start.elapsed()))),
                        Err(error) => break Err(error),
                    }
                };
                reports.lock().unwrap_or_else(|poisoned| poisoned.into_inner()).push(report);
            });
            let span = began.elapsed();
            let mut reports = reports.into_inner().unwrap_or_else(|poisoned| poisoned.into_inner());
            // A failure comes before the stops that it caused.
            reports.sort_by_key(|report| matches!(report, Err(Error::Stopped)));
            let mut done: Vec<_> =
                reports.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
            done.sort_by_key(|&(index, _)| index);
            let (results, times) = done.into_iter().map(|(_, timed)| timed).unzip();
            Ok(Worked { results, times, span })
        })
    }

    fn on_each_worker<'a>(&self, worker: &'a (dyn Fn() + Sync)) {
        let spawn = |scope: &Scope<'a>| (0..self.threads).for_each(|_| scope.spawn(move |_| worker()));
        match &self.pool {
            Some(pool) => drop(pool.broadcast(|_| worker())),
            None if self.threads == 1 => worker(),
            None => rayon::scope(spawn),
        }
    }
}

/// Stops the other workers when one fails or panics, lest they run on for days.
struct HaltOnDrop<'a>(&'a Shared<'a>);

impl Drop for HaltOnDrop<'_> {
    fn drop(&mut self) {
        self.0.halt();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_come_in_the_order_of_the_tasks() {
        let tasks = Vec::from_iter(0..1000);
        let worked = Crew::new(5)
            .unwrap()
            .run(&tasks, Watch::default(), Work::UNMEASURED, || (), |(), &task, _| Ok(task))
            .unwrap();
        assert_eq!(worked.results, tasks);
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
        let outcome = Crew::new(3).unwrap().run(
            &[false, false, true],
            Watch::default(),
            Work::UNMEASURED,
            || (),
            wait_or_fail,
        );
        assert!(matches!(outcome, Err(Error::Threads(_))));
    }
}
