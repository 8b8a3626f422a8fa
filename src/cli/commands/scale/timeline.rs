//! What each worker did and when, in the Trace Event format that Perfetto opens.

use std::collections::BTreeSet;
use std::io;
use std::io::{BufWriter, Write};
use std::time::Duration;

use serde::Serialize;

use super::views;
use crate::scaling::Scaling;
use crate::workers::{Activity, Interval};

/// What Perfetto shows of the study as a whole.
#[derive(Serialize)]
struct About {
    study: String,
    machine: String,
    warnings: Vec<String>,
}

/// The names of the variants and fields are the format's.
#[derive(Serialize)]
#[serde(tag = "ph")]
enum TraceEvent {
    /// Gives a process or a thread its name.
    #[serde(rename = "M")]
    Metadata { name: &'static str, pid: usize, tid: usize, args: Name },
    /// Something that a thread did, with its start and length in microseconds.
    #[serde(rename = "X")]
    Complete { name: String, cat: &'static str, pid: usize, tid: usize, ts: f64, dur: f64, args: TaskPart },
}

#[derive(Serialize)]
struct Name {
    name: String,
}

#[derive(Serialize)]
struct TaskPart {
    task: usize,
    part: Option<usize>,
}

/// Writes the timeline. Each series is a process, and each worker one of its threads. The events are written one by one, since
/// there may be millions.
pub fn write(all: &[Scaling], out: &mut dyn Write) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    let about = About {
        study: views::title(all),
        machine: views::machine_caption(all),
        warnings: views::warnings(all),
    };
    let about = serde_json::to_string(&about)?;
    write!(out, r#"{{"displayTimeUnit":"ms","otherData":{about},"traceEvents":["#)?;
    for (place, event) in (1..).zip(all).flat_map(|(process, scaling)| events(process, scaling)).enumerate() {
        writeln!(out, "{}", if place > 0 { "," } else { "" })?;
        serde_json::to_writer(&mut out, &event)?;
    }
    writeln!(out, "]}}")?;
    out.flush()
}

/// The events of one series: its name, its workers' names, and then each interval of work.
fn events(process: usize, scaling: &Scaling) -> impl Iterator<Item = TraceEvent> {
    let naming = move |kind, worker: usize, name| TraceEvent::Metadata {
        name: kind,
        pid: process,
        tid: worker + 1,
        args: Name { name },
    };
    let workers = BTreeSet::from_iter(scaling.timeline.iter().map(|interval| interval.worker));
    let names =
        workers.into_iter().map(move |worker| naming("thread_name", worker, format!("worker {worker}")));
    let microseconds = |time: Duration| time.as_nanos() as f64 / 1e3;
    let event = move |&Interval { worker, task, activity, start, end, .. }: &Interval| {
        let (kind, part) = match activity {
            Activity::Opening => ("open", None),
            Activity::Preparation(number) => ("make lanes", Some(number)),
            Activity::Part(number) => ("sum", Some(number)),
            Activity::Whole => ("search", None),
        };
        TraceEvent::Complete {
            name: scaling.task_names.get(task).cloned().unwrap_or_else(|| format!("{kind}, task {task}")),
            cat: kind,
            pid: process,
            tid: worker + 1,
            ts: microseconds(start),
            dur: microseconds(end - start),
            args: TaskPart { task, part },
        }
    };
    [naming("process_name", 0, scaling.name.clone())]
        .into_iter()
        .chain(names)
        .chain(scaling.timeline.iter().map(event))
}
