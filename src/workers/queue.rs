//! Decides what a free worker does next. It looks at no clock and takes no lock, so a replay obeys it too.
//!
//! A task is opened, then prepared, and then its parts are done. Any workers may do its preparations, and any
//! its parts. Those are its *team*.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Few enough to sit on one cache, and enough to save most of the memory.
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
    /// Of all its parts, in any measure.
    pub(crate) cost: f64,
}

/// An open task.
pub(super) struct OpenTask<T> {
    pub(super) task: usize,
    pub(super) content: T,
    pub(super) cut: TaskSize,
    /// The first part that nobody has claimed.
    cursor: AtomicUsize,
}

impl<T> OpenTask<T> {
    /// The cursor gives each part out once.
    pub(super) fn claim(&self) -> Option<usize> {
        Some(self.cursor.fetch_add(1, Ordering::Relaxed)).filter(|&part| part < self.cut.parts)
    }

    fn parts_left(&self) -> usize {
        self.cut.parts.saturating_sub(self.cursor.load(Ordering::Relaxed))
    }
}

pub(super) enum Assignment<T> {
    Open(usize),
    Prepare(Arc<OpenTask<T>>, usize),
    /// To claim parts for as long as there are any.
    TakeParts(Arc<OpenTask<T>>),
    /// Another worker is opening, preparing or finishing a task, and that may bring more to do.
    Wait,
    Leave,
}

struct Team<T> {
    open: Arc<OpenTask<T>>,
    preparations_begun: usize,
    preparations_done: usize,
    members: usize,
}

impl<T> Team<T> {
    fn needs_preparer(&self) -> bool {
        self.preparations_begun < self.open.cut.preparations
    }

    fn is_prepared(&self) -> bool {
        self.preparations_done == self.open.cut.preparations
    }

    fn needs_taker(&self) -> bool {
        self.is_prepared() && self.open.parts_left() > 0
    }

    /// What each member would have left to do, with one more.
    fn load(&self) -> f64 {
        self.open.parts_left() as f64 / self.open.cut.parts as f64 * self.open.cut.cost
            / (self.members + 1) as f64
    }

    fn enlist(&mut self) -> Assignment<T> {
        self.members += 1;
        if !self.needs_preparer() {
            return Assignment::TakeParts(self.open.clone());
        }
        self.preparations_begun += 1;
        Assignment::Prepare(self.open.clone(), self.preparations_begun - 1)
    }
}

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

    /// For a worker whose `last` assignment was on that task.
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
        if let Some(team) = unprepared.min_by(|a, b| a.open.cut.cost.total_cmp(&b.open.cut.cost)) {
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
    pub(super) fn opened(&mut self, task: usize, content: T, cut: TaskSize) {
        assert!(cut.parts > 0);
        self.being_opened -= 1;
        let open = Arc::new(OpenTask { task, content, cut, cursor: AtomicUsize::new(0) });
        self.teams.push(Team { open, preparations_begun: 0, preparations_done: 0, members: 0 });
    }

    /// Ends an [`Assignment::Prepare`]. Returns whether that was the last.
    pub(super) fn prepared(&mut self, task: usize) -> bool {
        let place = self.release(task);
        self.teams[place].preparations_done += 1;
        self.teams[place].is_prepared()
    }

    /// Ends an [`Assignment::TakeParts`]. That happens only when every part is claimed, so the last member leaves them
    /// all done. It gets the task, to free it.
    pub(super) fn left(&mut self, task: usize) -> Option<Arc<OpenTask<T>>> {
        let place = self.release(task);
        (self.teams[place].members == 0).then(|| self.teams.swap_remove(place).open)
    }

    fn release(&mut self, task: usize) -> usize {
        let place =
            self.teams.iter().position(|team| team.open.task == task).expect("a member keeps it open");
        self.teams[place].members -= 1;
        place
    }
}
