//! Workers that do as the queue says, and sleep when it has nothing for them.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::monitor::Monitor;
use super::queue::{Assignment, TaskQueue, TaskSize, Teams};
use super::timeline::{Activity, WorkerLog};
use crate::error::{Error, Result};

/// Tasks that several workers can share. No method may wait for another rayon job.
pub(crate) trait SharedTasks: Sync {
    /// What a worker keeps from task to task.
    type Tools;
    /// What a team has in common.
    type Open: Send + Sync;

    fn tasks(&self) -> usize;
    fn teams(&self) -> Teams;
    fn tools(&self) -> Self::Tools;
    fn open(&self, task: usize) -> (Self::Open, TaskSize);
    fn prepare(
        &self,
        open: &Self::Open,
        index: usize,
        tools: &mut Self::Tools,
        monitor: &Monitor,
    ) -> Result<()>;

    /// Does the parts that it `claimed`, which come in rising order. All preparations are done.
    fn do_parts(
        &self,
        open: &Self::Open,
        claimed: impl Iterator<Item = usize>,
        tools: &mut Self::Tools,
        monitor: &Monitor,
    ) -> Result<()>;
}

/// The queue of one run, shared by its workers.
///
/// A worker sleeps only while another is running an assignment, and no assignment waits. So any number of the
/// workers finish the run, whenever they start, and a pool that is small or busy cannot deadlock.
pub(super) struct SharedQueue<T> {
    /// It has none once a worker has failed.
    queue: Mutex<Option<TaskQueue<T>>>,
    changed: Condvar,
}

impl<T> SharedQueue<T> {
    pub(super) fn new(work: &impl SharedTasks<Open = T>, threads: usize) -> Self {
        let queue = TaskQueue::new(work.tasks(), work.teams().most_open(threads));
        Self { queue: Mutex::new(Some(queue)), changed: Condvar::new() }
    }

    fn lock(&self) -> MutexGuard<'_, Option<TaskQueue<T>>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// One worker's whole run.
    pub(super) fn serve(
        &self,
        work: &impl SharedTasks<Open = T>,
        monitor: &Monitor,
        log: &mut WorkerLog,
    ) -> Result<()> {
        let (dismiss_others, mut tools) = (DismissOnDrop(self), work.tools());
        let mut assignment = self.report(None, |_| false)?;
        loop {
            monitor.check()?;
            assignment = match assignment {
                Assignment::Open(task) => {
                    log.begin(task, Activity::Opening);
                    let (content, cut) = work.open(task);
                    log.end();
                    self.report(Some(task), |queue| {
                        queue.opened(task, content, cut);
                        true
                    })?
                }
                Assignment::Prepare(open, index) => {
                    log.begin(open.task, Activity::Preparation(index));
                    work.prepare(&open.content, index, &mut tools, monitor)?;
                    log.end();
                    let task = { open }.task;
                    self.report(Some(task), |queue| queue.prepared(task))?
                }
                Assignment::TakeParts(open) => {
                    let claimed = std::iter::from_fn(|| open.claim());
                    let logged = claimed.inspect(|&part| log.begin(open.task, Activity::Part(part)));
                    work.do_parts(&open.content, logged, &mut tools, monitor)?;
                    log.end();
                    // A sleeper must not keep a task's memory, and freeing that must not hold the lock.
                    let (task, mut _closed) = ({ open }.task, None);
                    self.report(None, |queue| {
                        _closed = queue.left(task);
                        // If that makes room for another task, this worker will open it.
                        false
                    })?
                }
                Assignment::Wait | Assignment::Leave => {
                    std::mem::forget(dismiss_others);
                    return Ok(());
                }
            };
        }
    }

    /// Makes a `change`, which says whether the sleepers should look again, and waits for the next assignment.
    fn report(
        &self,
        last: Option<usize>,
        change: impl FnOnce(&mut TaskQueue<T>) -> bool,
    ) -> Result<Assignment<T>> {
        let mut queue = self.lock();
        let mut has_news = change(queue.as_mut().ok_or(Error::Stopped)?);
        loop {
            match queue.as_mut().ok_or(Error::Stopped)?.assign(last) {
                Assignment::Wait => queue = self.changed.wait(queue).unwrap_or_else(PoisonError::into_inner),
                assignment => {
                    // Each sleeper that finds something wakes two more, so that thousands do not wake for nothing.
                    if has_news {
                        self.changed.notify_one();
                        self.changed.notify_one();
                    }
                    return Ok(assignment);
                }
            }
            has_news = true;
        }
    }
}

/// A worker that fails or panics never ends its assignment, so nobody may wait for that.
struct DismissOnDrop<'a, T>(&'a SharedQueue<T>);

impl<T> Drop for DismissOnDrop<'_, T> {
    fn drop(&mut self) {
        *self.0.lock() = None;
        self.0.changed.notify_all();
    }
}
