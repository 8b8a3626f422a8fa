//! Decides what a free worker does next. The queue looks at no clock and takes no lock, so `replay.rs` can follow it too.
//!
//! A task is opened, then prepared, and then its parts are done. Any workers may do its preparations, and any
//! its parts. The workers on a task are its *team*. A free worker takes the first of these that it can:
//!
//! 1. Go on with the task that it has just opened or prepared.
//! 2. Open the next task, unless too many are open.
//! 3. Prepare the smallest task that needs it.
//! 4. Take parts of the task with the most work left for each member.
//! 5. Wait if more work may come, and else leave.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The workers in a team: few enough to sit on one cache, and enough to save most of the memory.
const USUAL_TEAM: usize = 4;

/// With this many more tasks open, some are ready while others are prepared.
const SPARE_TASKS: usize = 2;

/// When workers share a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Teams {
    /// Only when no task is left to open.
    AtTheEnd,
    /// All the time, since what is prepared then takes less memory.
    Throughout,
}

impl Teams {
    /// The most tasks that are open at once.
    pub(crate) fn most_open(self, threads: usize) -> usize {
        match self {
            Self::AtTheEnd => threads,
            Self::Throughout => threads.min(threads / USUAL_TEAM + SPARE_TASKS),
        }
    }
}

/// What opening a task tells of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TaskSize {
    pub(crate) preparations: usize,
    pub(crate) parts: usize,
    /// The cost of all the task's parts, in any measure.
    pub(crate) cost: f64,
}

/// A task that has been opened, and whose parts are not all done.
pub(super) struct OpenTask<T> {
    pub(super) task: usize,
    pub(super) content: T,
    pub(super) size: TaskSize,
    /// The first part that nobody has claimed.
    cursor: AtomicUsize,
}

impl<T> OpenTask<T> {
    /// The next part, if any is left. The cursor gives each part out once.
    pub(super) fn claim(&self) -> Option<usize> {
        let part = self.cursor.fetch_add(1, Ordering::Relaxed);
        (part < self.size.parts).then_some(part)
    }

    fn parts_left(&self) -> usize {
        self.size.parts.saturating_sub(self.cursor.load(Ordering::Relaxed))
    }
}

/// What a free worker is told to do.
pub(super) enum Assignment<T> {
    /// To open the task with this number.
    Open(usize),
    /// To do the task's preparation with this number.
    Prepare(Arc<OpenTask<T>>, usize),
    /// To claim parts for as long as there are any.
    TakeParts(Arc<OpenTask<T>>),
    /// Another worker is opening, preparing or finishing a task, and that may bring more to do.
    Wait,
    /// No work is left to hand out.
    Leave,
}

/// An open task, and the workers on it.
struct Team<T> {
    open: Arc<OpenTask<T>>,
    preparations_begun: usize,
    preparations_done: usize,
    members: usize,
}

impl<T> Team<T> {
    fn needs_preparer(&self) -> bool {
        self.preparations_begun < self.open.size.preparations
    }

    fn is_prepared(&self) -> bool {
        self.preparations_done == self.open.size.preparations
    }

    fn needs_taker(&self) -> bool {
        self.is_prepared() && self.open.parts_left() > 0
    }

    /// What each member would have left to do, with one more.
    fn load(&self) -> f64 {
        let share_left = self.open.parts_left() as f64 / self.open.size.parts as f64;
        share_left * self.open.size.cost / (self.members + 1) as f64
    }

    /// Adds a member, and gives it the next preparation, or else the parts.
    fn enlist(&mut self) -> Assignment<T> {
        self.members += 1;
        if !self.needs_preparer() {
            return Assignment::TakeParts(self.open.clone());
        }
        self.preparations_begun += 1;
        Assignment::Prepare(self.open.clone(), self.preparations_begun - 1)
    }
}

/// The state of all the tasks of one run.
pub(super) struct TaskQueue<T> {
    unopened: std::ops::Range<usize>,
    being_opened: usize,
    most_open: usize,
    teams: Vec<Team<T>>,
}

impl<T> TaskQueue<T> {
    pub(super) fn new(tasks: usize, most_open: usize) -> Self {
        Self { unopened: 0..tasks, being_opened: 0, most_open, teams: Vec::new() }
    }

    /// The next assignment of a free worker. `last` is the task that it has just opened or prepared, if any.
    pub(super) fn assign(&mut self, last: Option<usize>) -> Assignment<T> {
        let own = self.teams.iter_mut().find(|team| Some(team.open.task) == last);
        if let Some(team) = own.filter(|team| team.needs_preparer() || team.needs_taker()) {
            return team.enlist();
        }
        if self.teams.len() + self.being_opened < self.most_open
            && let Some(task) = self.unopened.next()
        {
            self.being_opened += 1;
            return Assignment::Open(task);
        }
        // The smallest task will be ready first, and the one that would end last needs help most.
        let unprepared = self.teams.iter_mut().filter(|team| team.needs_preparer());
        if let Some(team) = unprepared.min_by(|a, b| a.open.size.cost.total_cmp(&b.open.size.cost)) {
            return team.enlist();
        }
        let ready = self.teams.iter_mut().filter(|team| team.needs_taker()).map(|team| (team.load(), team));
        if let Some((_, team)) = ready.max_by(|a, b| a.0.total_cmp(&b.0)) {
            return team.enlist();
        }
        let is_all_claimed =
            self.unopened.is_empty() && self.being_opened == 0 && self.teams.iter().all(Team::is_prepared);
        if is_all_claimed { Assignment::Leave } else { Assignment::Wait }
    }

    /// Ends an [`Assignment::Open`]. The task has at least one part.
    pub(super) fn opened(&mut self, task: usize, content: T, size: TaskSize) {
        assert!(size.parts > 0);
        self.being_opened -= 1;
        let open = Arc::new(OpenTask { task, content, size, cursor: AtomicUsize::new(0) });
        self.teams.push(Team { open, preparations_begun: 0, preparations_done: 0, members: 0 });
    }

    /// Ends an [`Assignment::Prepare`]. Returns whether the task is now fully prepared.
    pub(super) fn prepared(&mut self, task: usize) -> bool {
        let place = self.release(task);
        self.teams[place].preparations_done += 1;
        self.teams[place].is_prepared()
    }

    /// Ends an [`Assignment::TakeParts`]. That happens only when every part is claimed, so the last member leaves them
    /// all done. That member gets the task back, to free it.
    pub(super) fn left(&mut self, task: usize) -> Option<Arc<OpenTask<T>>> {
        let place = self.release(task);
        (self.teams[place].members == 0).then(|| self.teams.swap_remove(place).open)
    }

    /// Takes one member off the team of `task`, and returns that team's place.
    fn release(&mut self, task: usize) -> usize {
        let place =
            self.teams.iter().position(|team| team.open.task == task).expect("a member keeps it open");
        self.teams[place].members -= 1;
        place
    }
}
