//! Reads the studies that `scale --export-json` has saved, in any release. All that is particular to older files is here.
//!
//! A field that a file lacks is read as empty or zero. Files of version 0.1.0 lack these:
//!
//! | field | what is done |
//! |---|---|
//! | the series' name, its rows, the usable physical cores | `completed` works them out |
//! | a run's work | the run is a whole count |
//! | a run's processor time | `has_processor_time` is false, so the gate warns, and takes the run as undisturbed |
//! | a sample's pieces | the sample is compared with no other |
//! | the date, the host, the system and the like | reports leave them out |

use std::io::Read;
use std::path::Path;

use serde::Deserialize;

use crate::cli::failure::{Failure, Outcome};
use crate::cli::{human, input};
use crate::puzzle::limits::MAX_THREADS;
use crate::scaling::{Scaling, ScalingRow, TimedRun};

/// Far more than the longest study has.
const MOST_BYTES: u64 = 256_000_000;

/// No run is shorter or longer, nor does more or less.
const LIKELY: std::ops::RangeInclusive<f64> = 1e-9..=1e24;

/// A study of one series is that series alone.
#[derive(Deserialize)]
struct SeveralSeries {
    series: Option<Vec<Scaling>>,
}

/// One series, and where it comes from.
#[derive(Clone)]
pub struct Saved {
    pub scaling: Scaling,
    /// The label, or else the file's name.
    pub study: String,
    /// That, and then the series.
    pub title: String,
    pub file: usize,
}

/// The series that have runs, in the file at this place among all.
pub fn read(path: &Path, file: usize) -> Outcome<Vec<Saved>> {
    let name = input::name(path);
    let no_study = |cause: &dyn std::fmt::Display| {
        Failure::input(format_args!("{name} is no study that `scale --export-json` saved: {cause}"))
    };
    let mut bytes = Vec::new();
    let read = input::open(path)?.take(MOST_BYTES + 1).read_to_end(&mut bytes);
    if read.map_err(|cause| Failure::io("read", &name, cause))? as u64 > MOST_BYTES {
        return Err(no_study(&format_args!("it is longer than {}", human::bytes(MOST_BYTES))));
    }
    let series = match serde_json::from_slice(&bytes).map_err(|cause| no_study(&cause))? {
        SeveralSeries { series: Some(series) } => series,
        SeveralSeries { series: None } => {
            vec![serde_json::from_slice(&bytes).map_err(|cause| no_study(&cause))?]
        }
    };
    let mut all = Vec::new();
    for scaling in series {
        let is_likely = |run: &TimedRun| {
            LIKELY.contains(&run.seconds)
                && LIKELY.contains(&run.work)
                && [run.busy, run.processor_seconds, run.planning_seconds].iter().all(|&value| value >= 0.0)
                && (1..=MAX_THREADS).contains(&run.threads)
        };
        if !scaling.runs.iter().all(is_likely) {
            return Err(no_study(
                &"a run's threads, time or work is not a positive number that a run can have",
            ));
        }
        let scaling = completed(scaling);
        let sampled = scaling.sample.as_ref().map_or(String::new(), |sample| match sample.standard {
            Some(version) => format!(", standard work {version}"),
            None => format!(", {} sample", sample.scaling),
        });
        let study = scaling.label.clone().unwrap_or_else(|| name.clone());
        all.push(Saved { title: format!("{study} ({}{sampled})", scaling.name), scaling, study, file });
    }
    // A series with no run is left out, but the study is then unfinished.
    if all.iter().any(|saved| saved.scaling.rows.is_empty()) {
        for saved in &mut all {
            saved.scaling.finished = false;
        }
    }
    all.retain(|saved| !saved.scaling.rows.is_empty());
    if all.is_empty() { Err(no_study(&"it has no run on one thread")) } else { Ok(all) }
}

pub fn has_processor_time(run: &TimedRun) -> bool {
    run.processor_seconds > 0.0
}

/// Works out what a file may lack.
fn completed(mut scaling: Scaling) -> Scaling {
    let machine = &mut scaling.machine;
    if machine.usable_physical_cores == 0 {
        machine.usable_physical_cores = machine.physical_cores.min(machine.usable_cores);
    }
    if scaling.name.is_empty() {
        scaling.name = scaling.name_from_options();
    }
    Scaling { rows: ScalingRow::of(&scaling.runs, scaling.machine.usable_cores), ..scaling }
}
