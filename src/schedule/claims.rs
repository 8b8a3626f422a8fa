//! Shares a task's parts among its team.
//!
//! Every member walks through all the parts in the same order, and does those that it has claimed. So a task is
//! written as plain loops, and runs alike on one worker and on many.

use std::sync::atomic::{AtomicUsize, Ordering};

/// One member's walk.
pub(crate) struct Claims<'a> {
    taking: Taking<'a>,
    so_far: Mark,
}

enum Taking<'a> {
    All,
    Nothing,
    InTeam {
        cursor: &'a AtomicUsize,
        /// A part further on, which is this member's.
        claimed: Option<usize>,
        /// Is told of each claim, which may be past the last part.
        note: &'a mut dyn FnMut(usize),
    },
}

/// A place in a walk.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mark {
    passed: usize,
    taken: usize,
}

/// How many of some parts were taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Portion {
    pub(crate) taken: usize,
    pub(crate) of: usize,
}

impl Portion {
    pub(crate) fn fraction(self) -> f64 {
        self.taken as f64 / self.of.max(1) as f64
    }
}

impl<'a> Claims<'a> {
    /// For a worker that has the task to itself.
    pub(crate) fn all() -> Self {
        Self { taking: Taking::All, so_far: Mark::default() }
    }

    /// For a walk that only counts the parts.
    pub(crate) fn nothing() -> Self {
        Self { taking: Taking::Nothing, ..Self::all() }
    }

    pub(super) fn in_team(cursor: &'a AtomicUsize, note: &'a mut dyn FnMut(usize)) -> Self {
        Self { taking: Taking::InTeam { cursor, claimed: None, note }, ..Self::all() }
    }

    /// Passes the next part, and returns whether it is this member's to do.
    pub(crate) fn takes_next(&mut self) -> bool {
        let is_taken = match &mut self.taking {
            Taking::All => true,
            Taking::Nothing => false,
            Taking::InTeam { cursor, claimed, note } => {
                // The cursor gives each number out once, and is past every part that this member has passed.
                let part = claimed.get_or_insert_with(|| {
                    let part = cursor.fetch_add(1, Ordering::Relaxed);
                    note(part);
                    part
                });
                *part == self.so_far.passed && claimed.take().is_some()
            }
        };
        self.so_far.passed += 1;
        self.so_far.taken += usize::from(is_taken);
        is_taken
    }

    pub(crate) fn mark(&self) -> Mark {
        self.so_far
    }

    pub(crate) fn since(&self, mark: Mark) -> Portion {
        Portion { taken: self.so_far.taken - mark.taken, of: self.so_far.passed - mark.passed }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_part_is_taken_once_however_the_walks_interleave() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let (cursor, mut notes, parts) = (AtomicUsize::new(0), [|_| (); 4], random.usize(..30));
            let mut walks = Vec::from_iter(notes.iter_mut().map(|note| Claims::in_team(&cursor, note)));
            let mut takers = vec![0; parts];
            while walks.iter().any(|walk| walk.so_far.passed < parts) {
                let walk = &mut walks[random.usize(..4)];
                if let Some(takers) = takers.get_mut(walk.so_far.passed) {
                    *takers += usize::from(walk.takes_next());
                }
            }
            assert_eq!(takers, vec![1; parts]);
            assert_eq!(walks.iter().map(|walk| walk.since(Mark::default()).taken).sum::<usize>(), parts);
        }
    }
}
