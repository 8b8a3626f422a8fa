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

/// The limit on a file, which is far more than the longest study needs.
const MOST_BYTES: u64 = 256_000_000;

/// The range of a run's seconds, and of its work. A value outside it is from no real run.
const PLAUSIBLE: std::ops::RangeInclusive<f64> = 1e-9..=1e24;

/// The outer object of a study of several series. A study of one series is saved as that series alone, and has no `series`.
#[derive(Deserialize)]
#[serde(expecting = "a study in JSON")]
struct SeveralSeries {
    series: Option<Vec<Scaling>>,
}

/// One series, and where it comes from.
#[derive(Clone)]
pub struct Saved {
    pub scaling: Scaling,
    /// The study's label, or else the file's name.
    pub study: String,
    /// `study`, followed by the series' name.
    pub title: String,
    /// The file's place among the arguments.
    pub file: usize,
}

/// Reads the series that have runs from `path`, which is at place `file` among the arguments.
pub fn read(path: &Path, file: usize) -> Outcome<Vec<Saved>> {
    let name = input::name(path);
    let no_study = |cause: &dyn std::fmt::Display| {
        Failure::input(format_args!("{name} is no study that `scale --export-json` saved: {cause}"))
    };
    let mut bytes = Vec::new();
    let mut limited = input::open(path)?.take(MOST_BYTES + 1);
    let length = limited.read_to_end(&mut bytes).map_err(|cause| Failure::io("read", &name, cause))?;
    if length as u64 > MOST_BYTES {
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
        let is_plausible = |run: &TimedRun| {
            PLAUSIBLE.contains(&run.seconds)
                && PLAUSIBLE.contains(&run.work)
                && [run.busy, run.processor_seconds, run.planning_seconds].iter().all(|&value| value >= 0.0)
                && (1..=MAX_THREADS).contains(&run.threads)
        };
        if !scaling.runs.iter().all(is_plausible) {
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
