//! What each worker did and when, in the Trace Event format that Perfetto opens.

use std::collections::BTreeSet;
use std::io;
use std::io::{BufWriter, Write};
use std::time::Duration;

use serde_json::{Value, json};

use super::views;
use crate::scaling::Scaling;
use crate::workers::{Activity, Interval};

/// Each series is a process, and each worker one of its threads.
pub fn write(all: &[Scaling], out: &mut dyn Write) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    let about = json!({ "study": views::title(all), "machine": views::machine_caption(all), "warnings": views::warnings(all) });
    write!(out, r#"{{"displayTimeUnit":"ms","otherData":{about},"traceEvents":["#)?;
    for (place, event) in (1..).zip(all).flat_map(|(process, scaling)| events(process, scaling)).enumerate() {
        write!(out, "{}\n{event}", if place > 0 { "," } else { "" })?;
    }
    writeln!(out, "]}}").and_then(|()| out.flush())
}

fn events(process: usize, scaling: &Scaling) -> impl Iterator<Item = Value> {
    let naming = move |kind: &str, worker: usize, name: String| json!({ "ph": "M", "name": kind, "pid": process, "tid": worker + 1, "args": { "name": name } });
    let workers = BTreeSet::from_iter(scaling.timeline.iter().map(|interval| interval.worker));
    let names =
        workers.into_iter().map(move |worker| naming("thread_name", worker, format!("worker {worker}")));
    let microseconds = |time: Duration| time.as_nanos() as f64 / 1e3;
    let event = move |&Interval { worker, task, activity, start, end, .. }: &Interval| {
        let (kind, number) = match activity {
            Activity::Opening => ("open", None),
            Activity::Preparation(number) => ("make lanes", Some(number)),
            Activity::Part(number) => ("sum", Some(number)),
            Activity::Whole => ("search", None),
        };
        json!({
            "ph": "X",
            "name": scaling.task_names.get(task).cloned().unwrap_or_else(|| format!("{kind}, task {task}")),
            "cat": kind,
            "pid": process,
            "tid": worker + 1,
            "ts": microseconds(start),
            "dur": microseconds(end - start),
            "args": { "task": task, "part": number },
        })
    };
    [naming("process_name", 0, scaling.name.clone())]
        .into_iter()
        .chain(names)
        .chain(scaling.timeline.iter().map(event))
}
