//! A study for programs to read.

use std::io::{self, Write};

use queencount::{Projection, Scaling, ScalingRow, TimedRun};
use serde_json::{Value, json};

use super::caption::sampling;
use crate::machine;
use crate::output;
use crate::study::cell::{self, for_spreadsheets, optional};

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
            warnings(scaling).join("; "),
        ]
    };
    cell::write_csv([cell::headings(COLUMNS)].into_iter().chain(runs.into_iter().map(row)), out)
}

fn warnings(scaling: &Scaling) -> Vec<String> {
    scaling.doubts.iter().map(ToString::to_string).collect()
}

pub fn write_json(all: &[Scaling], out: &mut dyn Write) -> io::Result<()> {
    let report = match all {
        [only] => as_json(only),
        _ => json!({
            "label": all[0].label,
            "finished": all[0].finished,
            "machine": machine::as_json(&all[0].machine),
            "series": Vec::from_iter(all.iter().map(as_json)),
        }),
    };
    output::write_json(&report, out)
}

fn as_json(scaling: &Scaling) -> Value {
    let row = |row: &ScalingRow| {
        json!({
            "threads": row.threads,
            "runs": row.runs,
            "median_seconds": row.median,
            "min_seconds": row.min,
            "max_seconds": row.max,
            "spread": row.spread(),
            "speedup": row.speedup,
            "efficiency": row.efficiency,
            "karp_flatt": row.serial_fraction,
            "busy": row.busy,
            "oversubscribed": row.oversubscribed,
            "processor_seconds": row.processor_seconds,
            "throughput": row.throughput,
        })
    };
    let run = |run: &TimedRun| {
        json!({
            "round": run.round,
            "threads": run.threads,
            "seconds": run.seconds,
            "busy": run.busy,
            "processor_seconds": run.processor_seconds,
            "work": run.work,
            "tasks": run.tasks,
            "split_rows": run.split_rows,
        })
    };
    let projection =
        |&Projection { threads, speedup, efficiency, seconds, start_seconds, .. }: &Projection| json!({ "threads": threads, "speedup": speedup, "efficiency": efficiency, "seconds": seconds, "start_seconds": start_seconds });
    json!({
        "n": scaling.n,
        "engine": scaling.engine.name(),
        "kernel": scaling.kernel.name(),
        "split_rows": scaling.split_rows,
        "tasks": scaling.tasks,
        "finished": scaling.finished,
        "name": scaling.name(),
        "label": scaling.label,
        "sample": scaling.sample.map(|sample| json!({ "scaling": sampling(scaling), "unit": sample.unit })),
        "pinned": scaling.is_pinned,
        "warnings": warnings(scaling),
        "machine": machine::as_json(&scaling.machine),
        "rows": Vec::from_iter(scaling.rows.iter().map(row)),
        "amdahl": scaling.amdahl.map(|fit| json!({ "serial_fraction": fit.serial_fraction, "points": fit.points })),
        "projections": Vec::from_iter(scaling.projections.iter().map(projection)),
        "runs": Vec::from_iter(scaling.runs.iter().map(run)),
    })
}
