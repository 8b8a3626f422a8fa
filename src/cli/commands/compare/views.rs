//! A comparison in each format: as a table for people, as CSV, as JSON and as a plot.

use std::collections::BTreeSet;
use std::io;
use std::io::Write;

use serde::Serialize;

use super::saved::Saved;
use crate::cli::study::{
    Curve, Figure, Passage, for_spreadsheets, headings, optional, score, throughput, write_csv_rows,
};
use crate::cli::{human, output};
use crate::puzzle::Engine;
use crate::scaling::{Ratio, ScalingRow, Score, Unlike};
use crate::simd::Kernel;

/// One series, beside the one that it is compared with.
pub struct Compared {
    pub saved: Saved,
    /// The place of the series that this one is compared with, if an earlier series did the same work.
    pub baseline: Option<usize>,
    pub ratios: Vec<Ratio>,
    /// If there is no baseline: why the nearest earlier series will not do, and the place of that series.
    pub unlike: Option<(Unlike, usize)>,
}

impl Compared {
    fn ratio(&self, threads: usize) -> Option<&Ratio> {
        self.ratios.iter().find(|ratio| ratio.threads == threads)
    }
}

/// What the report calls the series at `place`, counting from 1.
fn number(place: usize) -> String {
    format!("#{}", place + 1)
}

/// The warnings of each series: why it lacks ratios, and what its own study warned of.
fn notes(all: &[Compared]) -> Vec<String> {
    let mut notes = Vec::new();
    for (place, compared @ Compared { saved, baseline, unlike, .. }) in all.iter().enumerate() {
        let is_left_out = |threads: &usize| {
            let has_it =
                |other: usize| all[other].saved.scaling.rows.iter().any(|row| row.threads == *threads);
            baseline.is_some_and(has_it) && compared.ratio(*threads).is_none()
        };
        let coarse = saved.scaling.rows.iter().map(|row| row.threads).find(is_left_out).map(|threads| {
            format!("{} has no ratios from {threads} threads: the samples differ in length, and the shorter has too few pieces", saved.study)
        });
        let alone = unlike.map(|(why, other)| {
            format!(
                "no earlier study did the same work, so it has no ratios. Of {} and {}, {why}",
                all[other].saved.study, saved.study
            )
        });
        for warning in alone.iter().chain(&coarse).chain(&saved.scaling.warnings) {
            notes.push(format!("Warning: {}: {warning}", number(place)));
        }
    }
    notes
}

/// A line for each standard study, with its score over its baseline's.
fn scores(all: &[Compared]) -> impl Iterator<Item = String> {
    all.iter().enumerate().filter_map(|(place, compared)| {
        let own = compared.saved.scaling.score?;
        let against = compared.baseline.and_then(|baseline| {
            let base = all[baseline].saved.scaling.score?;
            let on_all =
                own.all_threads.zip(base.all_threads).map(|(own, base)| format!(" and {:.2}", own / base));
            let on_one = own.one_thread / base.one_thread;
            Some(format!(", or {on_one:.2}{} times that of {}", on_all.unwrap_or_default(), number(baseline)))
        });
        Some(format!("{} {}{}", number(place), score(own), against.unwrap_or_default()))
    })
}

fn machine(saved: &Saved) -> String {
    format!(
        "{}, {}, queencount {}",
        saved.scaling.machine.processor,
        human::several(saved.scaling.machine.usable_cores, "usable core"),
        saved.scaling.machine.version
    )
}

/// The comparison for people: the studies, a table with a row for each thread count, the scores and the notes.
pub fn passages(all: &[Compared]) -> Vec<Passage> {
    let name = |(place, compared): (usize, &Compared)| {
        Passage::Text(format!(
            "Study {}: {}, on {}",
            number(place),
            compared.saved.title,
            machine(&compared.saved)
        ))
    };
    let mut headings = vec!["threads".to_owned()];
    for (place, compared) in all.iter().enumerate() {
        let measure = if compared.saved.scaling.sample.is_some() { "throughput" } else { "median" };
        headings.extend([measure, "speedup"].map(|heading| format!("{} {heading}", number(place))));
        if let Some(baseline) = compared.baseline {
            headings.push(format!("{} / {}", number(place), number(baseline)));
            headings.push("beyond noise".to_owned());
        }
    }
    let row = |threads: usize| {
        let mut cells = vec![threads.to_string()];
        for compared in all {
            let row = compared.saved.scaling.rows.iter().find(|row| row.threads == threads);
            let measure = |row: &ScalingRow| {
                throughput(&compared.saved.scaling, row).unwrap_or_else(|| human::seconds(row.median))
            };
            cells.extend(row.map_or_else(absent, |row| [measure(row), format!("{:.2}", row.speedup)]));
            let verdict = |ratio: &Ratio| {
                ratio
                    .is_beyond_noise
                    .map_or("unknown", |is_beyond| if is_beyond { "yes" } else { "no" })
                    .to_owned()
            };
            let ratio = compared
                .ratio(threads)
                .map_or_else(absent, |ratio| [human::number(ratio.time), verdict(ratio)]);
            if compared.baseline.is_some() {
                cells.extend(ratio);
            }
        }
        cells
    };
    let threads = BTreeSet::from_iter(
        all.iter().flat_map(|compared| &compared.saved.scaling.rows).map(|row| row.threads),
    );
    let table = Passage::Table([headings].into_iter().chain(threads.into_iter().map(row)).collect());
    let key = "A ratio is of the median times for the same work, so below 1 is faster. It is beyond the noise if the two ranges of times do not overlap, and the medians differ by more than either range. That needs at least two runs.";
    let of_samples = "A shorter sample's throughput is in the measure of the longest that starts with it, so it may differ from that in its own study.";
    let has_samples = all.iter().any(|compared| {
        compared.saved.scaling.sample.as_ref().is_some_and(|sample| sample.standard.is_none())
    });
    let mut passages = Vec::from_iter(all.iter().enumerate().map(name));
    passages.push(table);
    passages.extend(scores(all).map(Passage::Text));
    passages.push(Passage::Text(key.to_owned()));
    if has_samples {
        passages.push(Passage::Text(of_samples.to_owned()));
    }
    passages.extend(notes(all).into_iter().map(Passage::Text));
    passages
}

/// A pair of cells with no values.
fn absent() -> [String; 2] {
    ["-", "-"].map(str::to_owned)
}

pub fn write_csv(all: &[Compared], out: &mut dyn Write) -> io::Result<()> {
    let columns = "study,label,n,engine,kernel,sample,threads,runs,median_seconds,min_seconds,max_seconds,speedup,baseline,ratio,beyond_noise,warnings,throughput,score_one_thread,score_all_threads";
    let mut rows = vec![headings(columns)];
    for (place, compared @ Compared { saved, .. }) in all.iter().enumerate() {
        for row in &saved.scaling.rows {
            let ratio = compared.ratio(row.threads);
            let sample = saved.scaling.sample.as_ref().map_or("", |sample| &sample.scaling);
            let mut cells =
                vec![(place + 1).to_string(), for_spreadsheets(&saved.study), saved.scaling.n.to_string()];
            cells.extend(
                [saved.scaling.engine.name(), saved.scaling.kernel.name(), sample].map(for_spreadsheets),
            );
            cells.extend([row.threads, row.runs].map(|count| count.to_string()));
            cells.extend([row.median, row.min, row.max, row.speedup].map(|value| value.to_string()));
            cells.extend([
                optional(compared.baseline.map(|baseline| baseline + 1)),
                optional(ratio.map(|ratio| ratio.time)),
                optional(ratio.and_then(|ratio| ratio.is_beyond_noise)),
                for_spreadsheets(&saved.scaling.warnings.join("; ")),
                row.throughput.to_string(),
                optional(saved.scaling.score.map(|score| score.one_thread)),
                optional(saved.scaling.score.and_then(|score| score.all_threads)),
            ]);
            rows.push(cells);
        }
    }
    write_csv_rows(rows, out)
}

#[derive(Serialize)]
struct ComparisonJson<'a> {
    studies: Vec<StudyJson<'a>>,
}

#[derive(Serialize)]
struct StudyJson<'a> {
    study: usize,
    label: &'a str,
    n: u32,
    engine: Engine,
    kernel: Kernel,
    sample: Option<&'a str>,
    machine: String,
    baseline: Option<usize>,
    not_compared: Option<String>,
    date: Option<&'a str>,
    score: Option<Score>,
    warnings: &'a [String],
    rows: Vec<RowJson>,
}

#[derive(Serialize)]
struct RowJson {
    threads: usize,
    runs: usize,
    median_seconds: f64,
    min_seconds: f64,
    max_seconds: f64,
    throughput: f64,
    speedup: f64,
    ratio: Option<f64>,
    beyond_noise: Option<bool>,
}

fn study_as_json(place: usize, compared: &Compared) -> StudyJson<'_> {
    let scaling = &compared.saved.scaling;
    let row = |row: &ScalingRow| RowJson {
        threads: row.threads,
        runs: row.runs,
        median_seconds: row.median,
        min_seconds: row.min,
        max_seconds: row.max,
        throughput: row.throughput,
        speedup: row.speedup,
        ratio: compared.ratio(row.threads).map(|ratio| ratio.time),
        beyond_noise: compared.ratio(row.threads).and_then(|ratio| ratio.is_beyond_noise),
    };
    StudyJson {
        study: place + 1,
        label: &compared.saved.study,
        n: scaling.n,
        engine: scaling.engine,
        kernel: scaling.kernel,
        sample: scaling.sample.as_ref().map(|sample| sample.scaling.as_str()),
        machine: machine(&compared.saved),
        baseline: compared.baseline.map(|baseline| baseline + 1),
        not_compared: compared.unlike.map(|(why, _)| why.to_string()),
        date: scaling.date.as_deref(),
        score: scaling.score,
        warnings: &scaling.warnings,
        rows: scaling.rows.iter().map(row).collect(),
    }
}

pub fn write_json(all: &[Compared], out: &mut dyn Write) -> io::Result<()> {
    let studies = all.iter().enumerate().map(|(place, compared)| study_as_json(place, compared)).collect();
    output::write_json(&ComparisonJson { studies }, out)
}

pub fn write_svg(all: &[Compared], out: &mut dyn Write) -> io::Result<()> {
    let curves = all.iter().enumerate().map(|(place, Compared { saved, .. })| Curve {
        projections: &[],
        ..Curve::of(format!("{} {}", number(place), saved.title), &saved.scaling)
    });
    let machines = all
        .iter()
        .enumerate()
        .map(|(place, compared)| format!("{} ran on {}", number(place), machine(&compared.saved)));
    Figure {
        title: "Studies compared".to_owned(),
        curves: curves.collect(),
        notes: scores(all).chain(machines).chain(notes(all)).collect(),
    }
    .write_svg(out)
}
