//! Picks the engine for a question, and has it cut the count into tasks.
//!
//! No one engine is always the faster. The checkerboard engine's time hardly falls when squares are ruled out, while a search's
//! can fall a millionfold. So [`Engine::Auto`] goes by this table:
//!
//! | question | engine |
//! |---|---|
//! | N up to 12, or with a fixed number of split rows | backtrack |
//! | the total of a larger empty board | checkerboard |
//! | any other | the one that `timing.rs` finds faster |

use super::backtrack::Search;
use super::checkerboard::{Plan, PlannedTasks, Purpose, cost_of_units};
use super::job::{Job, plan_tasks_that_fit};
use super::settings::Settings;
use super::timing::{SampleTimer, Timer, fewest_split_rows, seconds_of_cost};
use crate::error::{InputError, Result};
use crate::puzzle::{Engine, Question};

/// Below this, the checkerboard engine's lists cost more than the whole search.
const FIRST_CHECKERBOARD_N: u32 = 13;

/// A search of this many seconds is over before a sample would pay.
const SHORT_SEARCH: f64 = 0.02;

/// No route takes fewer seconds for a cell.
const LEAST_PER_CELL: f64 = 2e-10;

/// No machine takes this many seconds for a unit of cost, which is about a nanosecond of a fast one.
const MOST_PER_COST: f64 = 2e-8;

/// Backtracking is cut finely enough for `threads`, unless the options fix the split rows.
pub(crate) fn choose_job<'a>(settings: &Settings, question: &'a Question, threads: usize) -> Result<Job<'a>> {
    choose_by(&SampleTimer(settings), settings, question, threads)
}

fn choose_by<'a>(
    timer: &impl Timer,
    settings: &Settings,
    question: &'a Question,
    threads: usize,
) -> Result<Job<'a>> {
    let checkerboard = || {
        let planned = plan_tasks_that_fit(settings, Plan::for_question(question), Purpose::Count, |_| true)?;
        Ok(Job::Checkerboard(Box::new(planned)))
    };
    let is_large = question.n() >= FIRST_CHECKERBOARD_N;
    match (settings.engine, settings.backtracking_option()) {
        (Engine::Checkerboard, Some(option)) => {
            Err(InputError::Conflict("the checkerboard engine", option).into())
        }
        (Engine::Checkerboard, None) => checkerboard(),
        (Engine::Auto, None) if is_large && question.is_unconstrained_total() => checkerboard(),
        (Engine::Auto, None) if is_large => {
            let search = cut_search(settings, question, threads)?;
            let search_seconds = timer.seconds_to_search(&search, question)?;
            Ok(match checkerboard_if_faster(timer, settings, question, search_seconds)? {
                Some(planned) => Job::Checkerboard(Box::new(planned)),
                None => Job::Backtrack(search),
            })
        }
        _ => cut_search(settings, question, threads).map(Job::Backtrack),
    }
}

fn cut_search<'a>(settings: &Settings, question: &'a Question, threads: usize) -> Result<Search<'a>> {
    let n = question.n();
    let least = fewest_split_rows(question);
    match settings.split_rows {
        Some(rows) if !(least..=n).contains(&rows) => Err(InputError::SplitRows { n, rows, least }.into()),
        Some(rows) => Search::at_rows(question.board(), rows),
        None => Search::for_threads(question.board(), threads),
    }
}

/// The checkerboard engine's tasks, if they fit in memory and beat the search. Each test is dearer than the one before it.
fn checkerboard_if_faster(
    timer: &impl Timer,
    settings: &Settings,
    question: &Question,
    search_seconds: f64,
) -> Result<Option<PlannedTasks>> {
    if search_seconds <= SHORT_SEARCH {
        return Ok(None);
    }
    let plan = Plan::for_question(question);
    let cells: f64 = plan.bands().iter().map(|band| band.cells()).sum();
    if cells * LEAST_PER_CELL >= search_seconds {
        return Ok(None);
    }
    let Ok(planned) = plan_tasks_that_fit(settings, plan, Purpose::Count, |_| true) else { return Ok(None) };
    if planned.memory().require().is_err() {
        return Ok(None);
    }
    let is_surely_faster = planned.effort.to_do * MOST_PER_COST < search_seconds;
    let is_faster = is_surely_faster || timer.seconds_to_sum(&planned, search_seconds)? < search_seconds;
    Ok(is_faster.then_some(planned))
}

/// Refuses a journal's plan that would take ages, where the search that `auto` prefers is short. The costs are those of a board with
/// all squares open, which can be far too high, so the margins are wide.
pub(crate) fn refuse_if_search_is_far_faster(settings: &Settings, plan: &Plan) -> Result<()> {
    const A_DAY: f64 = 24.0 * 3600.0;
    const FAR_FASTER: f64 = 1000.0;
    let question = plan.question();
    if settings.engine != Engine::Auto || question.board().constraints().is_none() {
        return Ok(());
    }
    let plan_seconds = seconds_of_cost(cost_of_units(plan, |_| true));
    if plan_seconds < A_DAY {
        return Ok(());
    }
    let search = cut_search(settings, question, 1)?;
    let search_seconds = SampleTimer(settings).seconds_to_search(&search, question)?;
    if FAR_FASTER * search_seconds < plan_seconds {
        return Err(InputError::SlowWithJournal { seconds: search_seconds.ceil() as u64 }.into());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::{Board, Breakdown, Square};

    /// Seconds for each placement of a search, and for each unit of the checkerboard engine's cost.
    struct Paces {
        per_placement: f64,
        per_cost: f64,
    }

    const USUAL: Paces = Paces { per_placement: 3e-10, per_cost: 1e-9 };

    impl Timer for Paces {
        fn seconds_to_search(&self, search: &Search, _: &Question) -> Result<f64> {
            Ok(self.per_placement * search.estimated_placements(0))
        }

        fn seconds_to_sum(&self, planned: &PlannedTasks, _: f64) -> Result<f64> {
            Ok(self.per_cost * planned.effort.to_do)
        }
    }

    fn engine(paces: &Paces, board: &Board, breakdown: Breakdown) -> Engine {
        let question = Question::new(board, breakdown).unwrap();
        choose_by(paces, &Settings::default(), &question, 1).unwrap().engine()
    }

    #[test]
    fn branches_take_the_engine_that_the_paces_make_faster() {
        let board = Board::new(17).unwrap();
        assert_eq!(engine(&USUAL, &board, Breakdown::Branches(1)), Engine::Checkerboard);
        let slow_to_sum = Paces { per_cost: 1.5e-8, ..USUAL };
        assert_eq!(engine(&slow_to_sum, &board, Breakdown::Branches(1)), Engine::Backtrack);
    }

    #[test]
    fn a_crowded_board_is_searched() {
        let mut board = Board::new(24).unwrap();
        for row in 0..11 {
            board = board.queen(Square::new(row, 2 * row + 1)).unwrap();
        }
        assert_eq!(engine(&USUAL, &board, Breakdown::None), Engine::Backtrack);
    }

    #[test]
    fn an_empty_boards_total_goes_by_its_size_whatever_the_paces() {
        for paces in [Paces { per_cost: 1.0, ..USUAL }, Paces { per_placement: 1.0, ..USUAL }] {
            let engines = [12, 13].map(|n| engine(&paces, &Board::new(n).unwrap(), Breakdown::None));
            assert_eq!(engines, [Engine::Backtrack, Engine::Checkerboard]);
        }
    }
}
