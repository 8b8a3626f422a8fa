//! A study for programs to read.

use std::io::{self, Write};

use queencount::{Projection, Scaling, ScalingRow, TimedRun};
use serde_json::json;

use crate::json;

pub fn write_csv(scaling: &Scaling, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record([
        "n",
        "engine",
        "kernel",
        "threads",
        "seconds",
        "round",
        "busy",
        "split_rows",
        "tasks",
    ])?;
    let Scaling { n, engine, kernel, split_rows, tasks, .. } = scaling;
    for TimedRun { round, threads, seconds, busy, .. } in &scaling.runs {
        writer.serialize((
            n,
            engine.name(),
            kernel.name(),
            threads,
            seconds,
            round,
            busy,
            split_rows,
            tasks,
        ))?;
    }
    out.write_all(&writer.into_inner().map_err(|failure| failure.into_error())?)
}

pub fn write_json(scaling: &Scaling, out: &mut dyn Write) -> io::Result<()> {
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
        })
    };
    let run = |run: &TimedRun| json!({ "round": run.round, "threads": run.threads, "seconds": run.seconds, "busy": run.busy });
    let projection =
        |&Projection { threads, speedup, efficiency, seconds, start_seconds, .. }: &Projection| json!({ "threads": threads, "speedup": speedup, "efficiency": efficiency, "seconds": seconds, "start_seconds": start_seconds });
    let report = json!({
        "n": scaling.n,
        "engine": scaling.engine.name(),
        "kernel": scaling.kernel.name(),
        "split_rows": scaling.split_rows,
        "tasks": scaling.tasks,
        "finished": scaling.finished,
        "machine": json::machine(&scaling.machine),
        "rows": Vec::from_iter(scaling.rows.iter().map(row)),
        "amdahl": scaling.amdahl.map(|fit| json!({ "serial_fraction": fit.serial_fraction, "points": fit.points })),
        "projections": Vec::from_iter(scaling.projections.iter().map(projection)),
        "runs": Vec::from_iter(scaling.runs.iter().map(run)),
    });
    writeln!(out, "{report:#}")
}
