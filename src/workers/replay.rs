//! What a [`Pool`](super::Pool) of any size would do with tasks of known lengths.
//!
//! Dividing the total time by the workers would miss the start of the threads, the waits for preparations and the last
//! long task. So the run is simulated, with the same [`TaskQueue`] that real workers follow.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;
use std::time::Duration;

use super::pool::time_to_start_a_thread;
use super::queue::{Assignment, OpenTask, TaskQueue, TaskSize, Teams};
use super::timeline::{Activity, Interval};

/// How long the steps of one task take.
#[derive(Clone, Debug, Default)]
pub(crate) struct TaskTimes {
    /// All that one worker must do alone, before another can help.
    pub(crate) alone: Duration,
    pub(crate) preparations: Vec<Duration>,
    pub(crate) parts: Vec<Duration>,
}

impl TaskTimes {
    /// The times of each task, from a run on one thread.
    pub(crate) fn of(timeline: &[Interval]) -> Vec<Self> {
        assert!(timeline.iter().all(|interval| interval.worker == 0));
        let of_task = |timeline: &[Interval]| {
            let mut times = Self::default();
            for &Interval { activity, start, end, .. } in timeline {
                match activity {
                    Activity::Whole | Activity::Opening => times.alone = end - start,
                    Activity::Preparation(_) => times.preparations.push(end - start),
                    Activity::Part(_) => times.parts.push(end - start),
                }
            }
            times
        };
        timeline.chunk_by(|a, b| a.task == b.task).map(of_task).collect()
    }

    pub(crate) fn total(&self) -> Duration {
        self.alone + self.preparations.iter().chain(&self.parts).sum::<Duration>()
    }
}

/// How a run would go, from the start of its first worker.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Replay {
    /// When the start is over. Until then some worker has not started, or waits for the first tasks to be prepared.
    pub(crate) all_busy: Duration,
    /// When the last task ends.
    pub(crate) end: Duration,
}

impl Replay {
    /// Replays `tasks` on this many `workers`. With no `teams`, each task has one worker.
    pub(crate) fn of(tasks: &[TaskTimes], teams: Option<Teams>, workers: usize) -> Self {
        Self::starting_in(time_to_start_a_thread(), tasks, teams, workers)
    }

    /// The replay where starting one thread takes `spawn`.
    fn starting_in(spawn: Duration, tasks: &[TaskTimes], teams: Option<Teams>, workers: usize) -> Self {
        let useful = workers.min(tasks.iter().map(|task| task.parts.len().max(1)).sum());
        // The running threads double with each start.
        let starts = Vec::from_iter((1..=useful).map(|running| spawn * running.next_power_of_two().ilog2()));
        match teams {
            Some(teams) => in_teams(tasks, teams.most_open(workers), &starts),
            None => alone(tasks, &starts),
        }
    }
}

/// Each task goes to the first worker to be free.
fn alone(tasks: &[TaskTimes], starts: &[Duration]) -> Replay {
    let mut free_at = BinaryHeap::from_iter(starts.iter().copied().map(Reverse));
    let mut end = Duration::ZERO;
    for task in tasks {
        if let Some(mut first) = free_at.peek_mut() {
            first.0 += task.total();
            end = end.max(first.0);
        }
    }
    Replay { all_busy: starts.last().copied().unwrap_or_default(), end }
}

/// Follows the queue from event to event. An event is the time at which a worker starts, or ends a step:
///
/// ```text
/// take the earliest event
///     if its worker is taking parts and can claim another, that part's end is a new event
///     else tell the queue what the worker has finished, and
///         give each free worker an assignment, whose end is a new event, until the queue has none
/// ```
fn in_teams(tasks: &[TaskTimes], most_open: usize, starts: &[Duration]) -> Replay {
    let mut queue = TaskQueue::new(tasks.len(), most_open);
    let mut assignments = Vec::from_iter(starts.iter().map(|_| Assignment::Wait));
    let mut events = BinaryHeap::from_iter(starts.iter().copied().zip(0..).map(Reverse));
    // The workers with nothing to do, each with the time since when.
    let mut free = Vec::new();
    // The start and the end of each wait that ended in more work.
    let mut waits = Vec::new();
    let mut end = Duration::ZERO;
    let next_part = |open: &Arc<OpenTask<()>>| open.claim().map(|part| &tasks[open.task].parts[part]);
    while let Some(Reverse((now, worker))) = events.pop() {
        if let Assignment::TakeParts(open) = &assignments[worker]
            && let Some(&time) = next_part(open)
        {
            events.push(Reverse((now + time, worker)));
            continue;
        }
        let mut last = match &assignments[worker] {
            &Assignment::Open(task) => {
                let TaskTimes { preparations, parts, .. } = &tasks[task];
                let cost = parts.iter().sum::<Duration>().as_secs_f64();
                queue.opened(
                    task,
                    (),
                    TaskSize { preparations: preparations.len(), parts: parts.len(), cost },
                );
                Some(task)
            }
            Assignment::Prepare(open, _) => {
                queue.prepared(open.task);
                Some(open.task)
            }
            Assignment::TakeParts(open) => {
                queue.left(open.task);
                end = now;
                None
            }
            Assignment::Wait | Assignment::Leave => None,
        };
        free.push((worker, now));
        while let Some(&(worker, since)) = free.last() {
            assignments[worker] = queue.assign(last.take());
            let time = match &assignments[worker] {
                &Assignment::Open(task) => tasks[task].alone,
                Assignment::Prepare(open, index) => tasks[open.task].preparations[*index],
                Assignment::TakeParts(open) => next_part(open).copied().unwrap_or_default(),
                Assignment::Wait | Assignment::Leave => break,
            };
            free.pop();
            if since < now {
                waits.push([since, now]);
            }
            events.push(Reverse((now + time, worker)));
        }
    }
    // A wait that begins in the second half is no part of the start.
    let early = waits.into_iter().filter(|&[since, _]| since < end / 2).map(|[_, until]| until);
    Replay { all_busy: early.chain(starts.last().copied()).max().unwrap_or_default(), end }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn task(alone: u64, preparations: &[u64], parts: &[u64]) -> TaskTimes {
        let times = |times: &[u64]| times.iter().copied().map(Duration::from_secs).collect();
        TaskTimes {
            alone: Duration::from_secs(alone),
            preparations: times(preparations),
            parts: times(parts),
        }
    }

    fn replay(spawn: u64, tasks: &[TaskTimes], teams: Option<Teams>, workers: usize) -> [u64; 2] {
        let replay = Replay::starting_in(Duration::from_secs(spawn), tasks, teams, workers);
        [replay.all_busy, replay.end].map(|time| time.as_secs())
    }

    fn end(tasks: &[u64], workers: usize) -> u64 {
        replay(0, &Vec::from_iter(tasks.iter().map(|&time| task(time, &[], &[]))), None, workers)[1]
    }

    #[test]
    fn equal_tasks_run_in_rounds() {
        assert_eq!([1, 2, 3, 8, 100].map(|workers| end(&[1; 8], workers)), [8, 4, 3, 1, 1]);
    }

    #[test]
    fn the_order_of_tasks_matters() {
        assert_eq!(end(&[4, 1, 1, 1, 1], 2), 4);
        assert_eq!(end(&[1, 1, 1, 1, 4], 2), 6);
        assert_eq!(end(&[], 2), 0);
    }

    #[test]
    fn a_team_waits_for_its_longest_preparation_and_then_shares_the_parts() {
        let tasks = [task(1, &[10, 2, 2], &[5; 8])];
        let on = |workers| replay(0, &tasks, Some(Teams::Throughout), workers);
        assert_eq!([1, 2, 8, 100].map(on), [[0, 55], [11, 31], [11, 16], [11, 16]]);
    }

    #[test]
    fn a_worker_helps_with_another_task_while_one_is_prepared() {
        let tasks = [task(0, &[10], &[1; 6]), task(0, &[], &[1; 20])];
        assert_eq!(replay(0, &tasks, Some(Teams::Throughout), 3), [0, 12]);
    }

    #[test]
    fn the_threads_start_in_a_tree() {
        assert_eq!(replay(1, &vec![task(100, &[], &[]); 256], None, 256), [8, 108]);
    }
}
