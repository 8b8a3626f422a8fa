//! `queencount count --journal`.

use queencount::{Counter, Engine, JournalRun};
use serde_json::{Value, json};

use super::merge::report_checks;
use crate::failure::Outcome;
use crate::journaling::Journaling;
use crate::options::Reporting;
use crate::output::{print, print_json};
use crate::progress::{LONG_RUN, Reporter};
use crate::{human, json, messages};

pub fn count(
    n: u32,
    journaling: &Journaling,
    reporting: &Reporting,
    counter: impl Fn(&Reporter) -> Counter,
) -> Outcome {
    let (journal, label) = (journaling.journal()?, journaling.label(format!("N={n}")));
    let run = counter(&Reporter::new(&label, reporting.quiet)).count_journaled(n, &journal)?;

    let printed = match (reporting.json, run.total) {
        (true, _) => print_json(&as_json(journaling, &run)),
        (false, Some(total)) => print(total.value),
        (false, None) if run.is_finished() => {
            print(format_args!("{label} is finished; merge the journals for the total"))
        }
        (false, None) => Ok(()),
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

fn as_json(journaling: &Journaling, run: &JournalRun) -> Value {
    let count = json!({ "n": run.n, "units": run.units, "units_done": run.units_done, "engine": Engine::Checkerboard.name() });
    json::joined(json::joined(count, journaling.as_json(run)), json::total(run.total))
}
