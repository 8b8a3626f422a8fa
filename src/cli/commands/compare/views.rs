//! A comparison in each format.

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
pub struct Column {
    pub saved: Saved,
    /// That one's place. The first has none, nor has one that no earlier one is like.
    pub baseline: Option<usize>,
    pub ratios: Vec<Ratio>,
    /// If it has none, why the nearest earlier one will not do, and that one's place.
    pub unlike: Option<(Unlike, usize)>,
}

impl Column {
    fn ratio(&self, threads: usize) -> Option<&Ratio> {
        self.ratios.iter().find(|ratio| ratio.threads == threads)
    }
}

/// From 1, as people count.
fn number(place: usize) -> String {
    format!("#{}", place + 1)
}

fn notes(all: &[Column]) -> Vec<String> {
    let mut notes = Vec::new();
    for (place, column @ Column { saved, baseline, unlike, .. }) in all.iter().enumerate() {
        let is_left_out = |threads: &usize| {
            let has_it =
                |other: usize| all[other].saved.scaling.rows.iter().any(|row| row.threads == *threads);
            baseline.is_some_and(has_it) && column.ratio(*threads).is_none()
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
        notes.extend(
            alone
                .iter()
                .chain(&coarse)
                .chain(&saved.scaling.warnings)
                .map(|warning| format!("Warning: {}: {warning}", number(place))),
        );
    }
    notes
}

/// A line for each standard study, with its share of the score of the one that it is compared with.
fn scores(all: &[Column]) -> impl Iterator<Item = String> {
    all.iter().enumerate().filter_map(|(place, column)| {
        let own = column.saved.scaling.score?;
        let against = column.baseline.and_then(|baseline| {
            let its = all[baseline].saved.scaling.score?;
            let on_all =
                own.all_threads.zip(its.all_threads).map(|(own, its)| format!(" and {:.2}", own / its));
            let on_one = own.one_thread / its.one_thread;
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

pub fn blocks(all: &[Column]) -> Vec<Passage> {
    let name = |(place, column): (usize, &Column)| {
        Passage::Text(format!(
            "Study {}: {}, on {}",
            number(place),
            column.saved.title,
            machine(&column.saved)
        ))
    };
    let mut headings = vec!["threads".to_owned()];
    for (place, column) in all.iter().enumerate() {
        let measure = if column.saved.scaling.sample.is_some() { "throughput" } else { "median" };
        headings.extend([measure, "speedup"].map(|heading| format!("{} {heading}", number(place))));
        headings.extend(column.baseline.into_iter().flat_map(|baseline| {
            [format!("{} / {}", number(place), number(baseline)), "beyond noise".to_owned()]
        }));
    }
    let row = |threads: usize| {
        let mut cells = vec![threads.to_string()];
        for column in all {
            let row = column.saved.scaling.rows.iter().find(|row| row.threads == threads);
            let measure = |row: &ScalingRow| {
                throughput(&column.saved.scaling, row).unwrap_or_else(|| human::seconds(row.median))
            };
            cells.extend(row.map_or_else(absent, |row| [measure(row), format!("{:.2}", row.speedup)]));
            let verdict = |ratio: &Ratio| {
                ratio
                    .is_beyond_noise
                    .map_or("unknown", |is_beyond| if is_beyond { "yes" } else { "no" })
                    .to_owned()
            };
            let ratio = column
                .ratio(threads)
                .map_or_else(absent, |ratio| [human::number(ratio.time), verdict(ratio)]);
            cells.extend(ratio.into_iter().filter(|_| column.baseline.is_some()));
        }
        cells
    };
    let threads =
        BTreeSet::from_iter(all.iter().flat_map(|column| &column.saved.scaling.rows).map(|row| row.threads));
    let table = Passage::Table([headings].into_iter().chain(threads.into_iter().map(row)).collect());
    let key = "A ratio is of the median times for the same work, so below 1 is faster. It is beyond the noise if the runs lie apart, and the medians by more than the runs of either do. One run cannot tell.";
    let of_samples = "A shorter sample's throughput is in the measure of the longest that starts with it, so it may differ from that in its own study.";
    let has_samples = all
        .iter()
        .any(|column| column.saved.scaling.sample.as_ref().is_some_and(|sample| sample.standard.is_none()));
    all.iter()
        .enumerate()
        .map(name)
        .chain([table])
        .chain(scores(all).map(Passage::Text))
        .chain(
            [key.to_owned()]
                .into_iter()
                .chain(has_samples.then(|| of_samples.to_owned()))
                .chain(notes(all))
                .map(Passage::Text),
        )
        .collect()
}

fn absent() -> [String; 2] {
    ["-", "-"].map(str::to_owned)
}

pub fn write_csv(all: &[Column], out: &mut dyn Write) -> io::Result<()> {
    let columns = "study,label,n,engine,kernel,sample,threads,runs,median_seconds,min_seconds,max_seconds,speedup,baseline,ratio,beyond_noise,warnings,throughput,score_one_thread,score_all_threads";
    let mut rows = vec![headings(columns)];
    for (place, column @ Column { saved, .. }) in all.iter().enumerate() {
        for row in &saved.scaling.rows {
            let (ratio, sample) = (
                column.ratio(row.threads),
                saved.scaling.sample.as_ref().map_or("", |sample| &sample.scaling),
            );
            let mut cells =
                vec![(place + 1).to_string(), for_spreadsheets(&saved.study), saved.scaling.n.to_string()];
            cells.extend(
                [saved.scaling.engine.name(), saved.scaling.kernel.name(), sample].map(for_spreadsheets),
            );
            cells.extend([row.threads, row.runs].map(|count| count.to_string()));
            cells.extend([row.median, row.min, row.max, row.speedup].map(|value| value.to_string()));
            cells.extend([
                optional(column.baseline.map(|baseline| baseline + 1)),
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

fn study_as_json(place: usize, column: &Column) -> StudyJson<'_> {
    let scaling = &column.saved.scaling;
    let row = |row: &ScalingRow| RowJson {
        threads: row.threads,
        runs: row.runs,
        median_seconds: row.median,
        min_seconds: row.min,
        max_seconds: row.max,
        throughput: row.throughput,
        speedup: row.speedup,
        ratio: column.ratio(row.threads).map(|ratio| ratio.time),
        beyond_noise: column.ratio(row.threads).and_then(|ratio| ratio.is_beyond_noise),
    };
    StudyJson {
        study: place + 1,
        label: &column.saved.study,
        n: scaling.n,
        engine: scaling.engine,
        kernel: scaling.kernel,
        sample: scaling.sample.as_ref().map(|sample| sample.scaling.as_str()),
        machine: machine(&column.saved),
        baseline: column.baseline.map(|baseline| baseline + 1),
        not_compared: column.unlike.map(|(why, _)| why.to_string()),
        date: scaling.date.as_deref(),
        score: scaling.score,
        warnings: &scaling.warnings,
        rows: scaling.rows.iter().map(row).collect(),
    }
}

pub fn write_json(all: &[Column], out: &mut dyn Write) -> io::Result<()> {
    let studies = all.iter().enumerate().map(|(place, column)| study_as_json(place, column)).collect();
    output::write_json(&ComparisonJson { studies }, out)
}

pub fn write_svg(all: &[Column], out: &mut dyn Write) -> io::Result<()> {
    let curves = all.iter().enumerate().map(|(place, Column { saved, .. })| Curve {
        projections: &[],
        ..Curve::of(format!("{} {}", number(place), saved.title), &saved.scaling)
    });
    let machines = all
        .iter()
        .enumerate()
        .map(|(place, column)| format!("{} ran on {}", number(place), machine(&column.saved)));
    Figure {
        title: "Studies compared".to_owned(),
        curves: curves.collect(),
        notes: scores(all).chain(machines).chain(notes(all)).collect(),
    }
    .write_svg(out)
}
