//! Workers that do as the queue says, and sleep when it has nothing for them.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::lock::lock;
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

    /// How many tasks there are.
    fn tasks(&self) -> usize;

    /// When workers should share a task.
    fn teams(&self) -> Teams;

    /// Makes one worker's tools.
    fn tools(&self) -> Self::Tools;

    /// Finds what a task holds. One worker does this, before any other can join it.
    fn open(&self, task: usize) -> (Self::Open, TaskSize);

    /// Does one of a task's preparations. Other workers may be doing the others.
    fn prepare(
        &self,
        open: &Self::Open,
        index: usize,
        tools: &mut Self::Tools,
        monitor: &Monitor,
    ) -> Result<()>;

    /// Does the parts that this worker has `claimed`, which come in rising order. All preparations are done.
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
    /// The queue becomes `None` once a worker has failed.
    queue: Mutex<Option<TaskQueue<T>>>,
    changed: Condvar,
}

impl<T> SharedQueue<T> {
    pub(super) fn new(shared_tasks: &impl SharedTasks<Open = T>, threads: usize) -> Self {
        let queue = TaskQueue::new(shared_tasks.tasks(), shared_tasks.teams().most_open(threads));
        Self { queue: Mutex::new(Some(queue)), changed: Condvar::new() }
    }

    fn lock(&self) -> MutexGuard<'_, Option<TaskQueue<T>>> {
        lock(&self.queue)
    }

    /// One worker's whole run.
    pub(super) fn serve(
        &self,
        shared_tasks: &impl SharedTasks<Open = T>,
        monitor: &Monitor,
        log: &mut WorkerLog,
    ) -> Result<()> {
        let dismiss_others = DismissOnDrop(self);
        let mut tools = shared_tasks.tools();
        let mut assignment = self.report(None, |_| false)?;
        loop {
            monitor.check()?;
            assignment = match assignment {
                Assignment::Open(task) => {
                    log.begin(task, Activity::Opening);
                    let (content, size) = shared_tasks.open(task);
                    log.end();
                    self.report(Some(task), |queue| {
                        queue.opened(task, content, size);
                        true
                    })?
                }
                Assignment::Prepare(open, index) => {
                    log.begin(open.task, Activity::Preparation(index));
                    shared_tasks.prepare(&open.content, index, &mut tools, monitor)?;
                    log.end();
                    let task = open.task;
                    // A worker may sleep in `report`, and must not keep the task's memory then.
                    drop(open);
                    self.report(Some(task), |queue| queue.prepared(task))?
                }
                Assignment::TakeParts(open) => {
                    let claimed = std::iter::from_fn(|| open.claim());
                    let logged = claimed.inspect(|&part| log.begin(open.task, Activity::Part(part)));
                    shared_tasks.do_parts(&open.content, logged, &mut tools, monitor)?;
                    log.end();
                    let task = open.task;
                    drop(open);
                    // The last member frees the task only after `report`, so that freeing does not hold the lock.
                    let mut _closed = None;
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

    /// Makes a `change` to the queue, which says whether the sleepers should look again, and waits for the next assignment.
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

/// A worker that fails or panics never ends its assignment, so this tells all the others to stop waiting for it.
struct DismissOnDrop<'a, T>(&'a SharedQueue<T>);

impl<T> Drop for DismissOnDrop<'_, T> {
    fn drop(&mut self) {
        *self.0.lock() = None;
        self.0.changed.notify_all();
    }
}
