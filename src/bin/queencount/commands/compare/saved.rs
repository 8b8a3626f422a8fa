//! Reads the studies that `scale --export-json` has saved, in any release.

use std::io::Read;
use std::path::Path;

use queencount::{ScalingRow, TimedRun};
use serde::Deserialize;

use crate::failure::{Failure, Outcome};
use crate::{human, input};

/// Far more than the longest study has.
const MOST_BYTES: u64 = 256_000_000;

/// No run is shorter or longer, nor does more or less.
const LIKELY: std::ops::RangeInclusive<f64> = 1e-9..=1e24;

/// A study of one series is that series alone.
#[derive(Deserialize)]
struct Several {
    series: Option<Vec<Saved>>,
}

/// One series. The fields with defaults are newer than the first release.
#[derive(Deserialize)]
pub struct Saved {
    pub n: u32,
    pub engine: String,
    pub kernel: String,
    name: Option<String>,
    label: Option<String>,
    pub sample: Option<Sample>,
    #[serde(default)]
    pub warnings: Vec<String>,
    pub machine: Machine,
    runs: Vec<Run>,
    /// The label, or else the file's name.
    #[serde(skip)]
    pub study: String,
    /// That, and then the series.
    #[serde(skip)]
    pub title: String,
    #[serde(skip)]
    pub file: usize,
    #[serde(skip)]
    pub rows: Vec<ScalingRow>,
}

#[derive(Deserialize, PartialEq)]
pub struct Sample {
    pub scaling: String,
    unit: String,
}

#[derive(Deserialize)]
pub struct Machine {
    pub processor: String,
    pub usable_cores: usize,
    physical_cores: usize,
    usable_physical_cores: Option<usize>,
    pub version: String,
}

#[derive(Deserialize)]
struct Run {
    round: u32,
    threads: std::num::NonZeroU16,
    seconds: f64,
    work: Option<f64>,
}

impl Machine {
    pub fn usable_physical_cores(&self) -> usize {
        self.usable_physical_cores.unwrap_or(self.physical_cores.min(self.usable_cores))
    }
}

impl Saved {
    pub fn series(&self) -> String {
        self.name.clone().unwrap_or_else(|| format!("N={}, {}, {}", self.n, self.engine, self.kernel))
    }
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
    let mut all = match serde_json::from_slice(&bytes).map_err(|cause| no_study(&cause))? {
        Several { series: Some(series) } => series,
        Several { series: None } => vec![serde_json::from_slice(&bytes).map_err(|cause| no_study(&cause))?],
    };
    for saved in &mut all {
        let timed = |run: &Run| {
            let mut timed = TimedRun::new(run.round, run.threads.get().into(), run.seconds);
            timed.work = run.work.unwrap_or(1.0);
            (LIKELY.contains(&timed.seconds) && LIKELY.contains(&timed.work)).then_some(timed)
        };
        let runs = saved
            .runs
            .iter()
            .map(timed)
            .collect::<Option<Vec<_>>>()
            .ok_or_else(|| no_study(&"a run's time or work is not a positive number"))?;
        saved.rows = ScalingRow::of(&runs, saved.machine.usable_cores);
        let sampled =
            saved.sample.as_ref().map(|sample| format!(", {} sample", sample.scaling)).unwrap_or_default();
        saved.study = saved.label.clone().unwrap_or_else(|| name.clone());
        (saved.title, saved.file) = (format!("{} ({}{sampled})", saved.study, saved.series()), file);
    }
    all.retain(|saved| !saved.rows.is_empty());
    if all.is_empty() { Err(no_study(&"it has no run on one thread")) } else { Ok(all) }
}
