//! `queencount count --journal`.

use queencount::{Board, Breakdown, Counter, Engine, Journal, JournalRun};
use serde_json::{Value, json};

use super::merge::report_checks;
use crate::answer::{Answer, Export, deliver};
use crate::exports::Exports;
use crate::failure::Outcome;
use crate::journaling::Journaling;
use crate::options::Reporting;
use crate::output::{print, print_json};
use crate::progress::{LONG_RUN, Reporter};
use crate::{human, json, messages};

pub struct Journaled<'a> {
    pub board: &'a Board,
    pub breakdown: Breakdown,
    pub journaling: &'a Journaling,
    pub format: Option<u32>,
    pub reporting: &'a Reporting,
}

impl Journaled<'_> {
    pub fn run(self, exports: Exports<Export>, counter: impl Fn(&Reporter) -> Counter) -> Outcome {
        let Self { board, breakdown, journaling, format, reporting } = self;
        let journal = format.into_iter().fold(journaling.journal()?, Journal::format);
        let label = journaling.label(format!("N={}", board.n()));
        let run = counter(&Reporter::new(&label, reporting.quiet)).count_board_journaled(board, &journal)?;

        let printed = match (reporting.json.then(|| as_json(journaling, &run)), run.total) {
            (report, Some(total)) => {
                let answer = Answer {
                    board,
                    breakdown,
                    total: total.value,
                    branches: &run.branches,
                    squares: &run.squares,
                };
                deliver(&answer, exports, report)
            }
            (Some(report), None) => print_json(&report),
            (None, None) if run.is_finished() => {
                print(format_args!("{label} is finished; merge the journals for the total"))
            }
            (None, None) => Ok(()),
        };
        if !run.is_finished() {
            return Err(journaling.stopped(&label, &run));
        }
        let is_brief = reporting.quiet || run.elapsed < LONG_RUN;
        if !is_brief {
            let (time, threads) = (human::time(run.elapsed), human::several(run.threads, "thread"));
            let (computed, units, kernel) = (run.units_computed, run.units, run.kernel);
            messages::say(format_args!(
                "{label} took {time} for {computed} of its {units} units ({kernel}, {threads})"
            ));
        }
        run.total.inspect(|total| report_checks(total, is_brief));
        printed
    }
}

fn as_json(journaling: &Journaling, run: &JournalRun) -> Value {
    let count = json!({ "n": run.n, "units": run.units, "units_done": run.units_done, "engine": Engine::Checkerboard.name() });
    json::joined(json::joined(count, journaling.as_json(run)), json::total(run.total))
}
