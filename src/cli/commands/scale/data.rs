//! A study for programs to read.

use std::io;
use std::io::Write;

use serde_json::json;

use super::caption::sampling;
use crate::cli::study::{cell, for_spreadsheets, optional};
use crate::cli::{json, output};
use crate::scaling::{Scaling, TimedRun};

const COLUMNS: &str = "n,engine,kernel,threads,seconds,round,busy,split_rows,tasks,processor_seconds,work,sample,label,warnings";

/// A row for each run, in the order of running.
pub fn write_csv(all: &[Scaling], out: &mut dyn Write) -> io::Result<()> {
    let mut runs =
        Vec::from_iter(all.iter().flat_map(|scaling| scaling.runs.iter().map(move |run| (scaling, run))));
    runs.sort_by_key(|(_, run)| run.round);
    let row = |(scaling, run): (&Scaling, &TimedRun)| {
        vec![
            scaling.n.to_string(),
            scaling.engine.to_string(),
            scaling.kernel.to_string(),
            run.threads.to_string(),
            run.seconds.to_string(),
            run.round.to_string(),
            run.busy.to_string(),
            optional(run.split_rows),
            run.tasks.to_string(),
            run.processor_seconds.to_string(),
            run.work.to_string(),
            optional(sampling(scaling)),
            optional(scaling.label.as_deref().map(for_spreadsheets)),
            scaling.warnings.join("; "),
        ]
    };
    cell::write_csv([cell::headings(COLUMNS)].into_iter().chain(runs.into_iter().map(row)), out)
}

pub fn write_json(all: &[Scaling], out: &mut dyn Write) -> io::Result<()> {
    let report = match all {
        [only] => json::of(only),
        _ => {
            json!({ "label": all[0].label, "finished": all[0].finished, "machine": all[0].machine, "series": all })
        }
    };
    output::write_json(&report, out)
}
