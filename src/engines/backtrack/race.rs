//! Lets the two orders of search race for the first solutions of a board with given queens or blocked squares.
//!
//! The order that lists a whole board sooner need not be the first to reach its first solution. The tight search must find and sort
//! thousands before it knows which is first, and the search from the top down may be lucky at once, or be stuck for hours. No guess
//! tells which, so both run. The *leader* is the one that was chosen for the whole listing, and the other is its *rival*:
//!
//! ```text
//! until the leader finds a solution that has not been handed on:
//!     the leader searches for a moment
//!     the rival searches for its share of that time, and what it finds is handed on
//! ```
//!
//! Where the leader runs on the workers, its moment is one whole window of subtrees.
//!
//! Both find the same solutions in the same order, so the race changes only when they come. The rival's time is lost to a
//! caller who wants them all, so then it gets little. For a caller who wants the first ones, it gets as much time as the leader at the
//! very start, and again once the board is known to have many solutions. In between it gets little: with few solutions the first is a
//! large part of the whole listing, where the leader is better.

use std::time::{Duration, Instant};

use super::tight::{Order, TightListing};
use super::top_down_listing::TopDownListing;
use crate::puzzle::{Board, Solution};
use crate::simd::DetectedKernel;

/// A tight search that is the rival sorts only this many solutions at once, so that it soon has the first.
const SORTED_BY_A_RIVAL: usize = 16;

/// A board has many solutions once the tight search has found more than this, or more than it sorts at once.
const MANY_SOLUTIONS: usize = 256;

/// The start of a race lasts until the leader has searched for this long.
const START: Duration = Duration::from_millis(20);

/// A rival that gets little time gets the leader's divided by this.
const SMALL_SHARE: u32 = 50;

/// Which solutions the caller of a listing waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wanted {
    All,
    FirstOnes,
}

/// A search that finds the solutions in lexicographic order, a moment at a time.
#[derive(Clone, Debug)]
enum OrderedSearch {
    TopDown(TopDownListing),
    Tight(TightListing),
}

impl OrderedSearch {
    /// Searches for a moment. Returns the next solutions, or none yet. `None` ends the listing.
    fn advance(&mut self) -> Option<Vec<Solution>> {
        match self {
            Self::TopDown(listing) => listing.advance(),
            Self::Tight(listing) => listing.advance(),
        }
    }

    fn has_found_many(&self) -> bool {
        matches!(self, Self::Tight(listing) if listing.has_found_more_than(MANY_SOLUTIONS))
    }
}

/// The rival of a listing's leader, and what has been handed on.
#[derive(Clone, Debug)]
pub(crate) struct Race {
    /// There is none once the leader is ahead.
    rival: Option<OrderedSearch>,
    wanted: Wanted,
    leader_time: Duration,
    /// The time that the rival has been given, and the time that it has used.
    rival_share: Duration,
    rival_time: Duration,
    /// The last solution that the rival found.
    last: Option<Solution>,
}

impl Race {
    fn with(rival: Option<OrderedSearch>, wanted: Wanted) -> Self {
        Self {
            rival,
            wanted,
            leader_time: Duration::ZERO,
            rival_share: Duration::ZERO,
            rival_time: Duration::ZERO,
            last: None,
        }
    }

    /// A race whose leader goes from the top down. An empty board has no tight lines, and so no rival.
    pub(crate) fn against_top_down(board: &Board, wanted: Wanted) -> Self {
        let tight =
            || OrderedSearch::Tight(TightListing::new(board.open(), Order::Tightest, SORTED_BY_A_RIVAL));
        Self::with(board.constraints().map(|_| tight()), wanted)
    }

    /// Takes the leader's next solutions. Returns how many of them the rival has handed on already.
    pub(crate) fn known_among(&mut self, solutions: &[Solution]) -> usize {
        let known = self
            .last
            .map_or(0, |last| solutions.partition_point(|solution| solution.columns() <= last.columns()));
        if known < solutions.len() {
            self.rival = None;
            self.last = None;
        }
        known
    }

    /// Gives the rival its turn, after the leader has searched for this `time`. Returns its next solutions, or none yet, or
    /// `None` if it has reached the end.
    pub(crate) fn rivals_turn(
        &mut self,
        time: Duration,
        leader_has_found_many: bool,
    ) -> Option<Vec<Solution>> {
        let Some(rival) = &mut self.rival else { return Some(Vec::new()) };
        let is_start = self.leader_time < START;
        self.leader_time += time;
        self.rival_share += match self.wanted {
            Wanted::FirstOnes if is_start || leader_has_found_many || rival.has_found_many() => time,
            // Even one turn of the rival would be a large part of a short listing.
            Wanted::All if is_start => Duration::ZERO,
            _ => time / SMALL_SHARE,
        };
        while self.rival_time < self.rival_share {
            let start = Instant::now();
            let found = rival.advance()?;
            self.rival_time += start.elapsed();
            if let Some(&last) = found.last() {
                self.last = Some(last);
                return Some(found);
            }
        }
        Some(Vec::new())
    }
}

/// A listing on the caller's thread, by a leader and its rival.
#[derive(Clone, Debug)]
pub(crate) struct RacedListing {
    leader: OrderedSearch,
    race: Race,
}

impl RacedListing {
    /// The leader is the `tight` search if there is one, and else the search from the top down, which keeps up to `most`
    /// solutions at once.
    pub(crate) fn new(
        board: &Board,
        tight: Option<TightListing>,
        kernel: DetectedKernel,
        most: usize,
        wanted: Wanted,
    ) -> Self {
        let top_down = OrderedSearch::TopDown(TopDownListing::new(board, kernel, most));
        match tight {
            Some(tight) => {
                Self { leader: OrderedSearch::Tight(tight), race: Race::with(Some(top_down), wanted) }
            }
            None => Self { leader: top_down, race: Race::against_top_down(board, wanted) },
        }
    }

    /// Searches for a moment. Returns the next solutions, or none yet. `None` ends the listing.
    pub(crate) fn advance(&mut self) -> Option<Vec<Solution>> {
        let start = Instant::now();
        let mut found = self.leader.advance()?;
        found.drain(..self.race.known_among(&found));
        if found.is_empty() {
            self.race.rivals_turn(start.elapsed(), self.leader.has_found_many())
        } else {
            Some(found)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::backtrack::prefix::{Prefix, Prefixes};
    use crate::puzzle::Square;

    #[test]
    fn each_solution_comes_once_and_in_order_however_far_the_rival_gets_ahead() {
        let board = Board::new(11).unwrap().block(Square::new(10, 3)).unwrap();
        let expected =
            Vec::from_iter(Prefixes::new(board.open(), Prefix::default(), 11).map(Prefix::into_solution));
        let tight = TightListing::new(board.open(), Order::Tightest, 50);
        for leader in [None, Some(tight)] {
            for head_start in [0, 1, 5, 40] {
                let mut listing = RacedListing::new(
                    &board,
                    leader.clone(),
                    DetectedKernel::all()[0],
                    20,
                    Wanted::FirstOnes,
                );
                let mut listed = Vec::new();
                for _ in 0..head_start {
                    listed.extend(listing.race.rivals_turn(Duration::from_secs(3600), true).unwrap());
                }
                assert!(listed.len() >= head_start);
                while let Some(found) = listing.advance() {
                    listed.extend(found);
                }
                assert_eq!(listed, expected, "a head start of {head_start}");
            }
        }
    }

    #[test]
    fn a_caller_who_wants_all_solutions_gives_the_rival_only_a_small_share() {
        let board = Board::new(11).unwrap().block(Square::new(10, 3)).unwrap();
        let share_after = |wanted, turns: &[Duration]| {
            let mut race = Race::against_top_down(&board, wanted);
            for &time in turns {
                race.rivals_turn(time, true);
            }
            race.rival_share
        };
        assert_eq!(share_after(Wanted::All, &[START]), Duration::ZERO);
        assert_eq!(share_after(Wanted::All, &[START, START]), START / SMALL_SHARE);
        assert_eq!(share_after(Wanted::FirstOnes, &[START, START]), 2 * START);
    }
}
