//! `compare --fail-above`: the exit code of the judged rows, and their causes and remedies in words.

use super::rule::{JudgedRow, Judgement, Obstacle, Side, judge};
use super::saved::{Saved, has_processor_time};
use crate::cli::failure::{Failure, Outcome};
use crate::cli::study::document::percent;
use crate::cli::{human, messages};
use crate::system::Machine;

/// The judgements of all rows so far.
#[derive(Default)]
struct Findings {
    passed: usize,
    /// A line for each row.
    slower: Vec<String>,
    /// A line for each row that cannot be judged, and each study that is unfinished.
    unknown: Vec<String>,
}

/// Judges each later file against the first. `limit` is the share by which a run may be slower.
pub fn gate(all: &[Saved], limit: f64) -> Outcome {
    let studies = Vec::from_iter(all.chunk_by(|a, b| a.file == b.file));
    let [old, later @ ..] = &studies[..] else { return Ok(()) };
    if later.is_empty() {
        return Err(Failure::input(
            "--fail-above needs two studies that have work in common: the old, and then the new",
        ));
    }
    let mut findings = Findings::default();
    for study in &studies {
        findings.note_study(study);
    }
    for new in later {
        warn_if_machines_differ(&old[0], &new[0]);
        let old_series = Vec::from_iter(old.iter().map(|saved| &saved.scaling));
        let new_series = Vec::from_iter(new.iter().map(|saved| &saved.scaling));
        for row in judge(&old_series, &new_series, limit) {
            findings.note_row(row, &old[0].study, &new[0].study);
        }
    }
    findings.outcome(limit)
}

impl Findings {
    /// Notes a study that is unfinished, and warns of one that has no processor times.
    fn note_study(&mut self, study: &[Saved]) {
        let name = &study[0].study;
        if study.iter().any(|saved| !saved.scaling.finished) {
            self.unknown
                .push(format!("{name} was stopped before its last run. Run that study again, to its end"));
        }
        if study.iter().flat_map(|saved| &saved.scaling.runs).all(|run| !has_processor_time(run)) {
            messages::warn(format_args!(
                "{name} has no processor times, so its runs are taken to have had their cores"
            ));
        }
    }

    fn note_row(&mut self, row: JudgedRow, old: &str, new: &str) {
        let threads = human::several(row.threads, "thread");
        match row.judgement {
            Judgement::Passes => self.passed += 1,
            Judgement::Fails(ratio) => {
                let series = &row.new.unwrap_or(row.old).name;
                self.slower.push(format!(
                    "{new} ({series}) takes {} longer than {old}, on {threads}",
                    percent(ratio - 1.0)
                ));
            }
            Judgement::Unknown(obstacle) => {
                self.unknown.push(format!(
                    "{}, on {threads}: {}",
                    row.old.name,
                    cause_and_remedy(obstacle, row, old, new)
                ));
            }
        }
    }

    /// A slower row fails the gate even if other rows cannot be judged.
    fn outcome(self, limit: f64) -> Outcome {
        let listed = |lines: &[String]| String::from_iter(lines.iter().map(|line| format!("\n  {line}")));
        let unknown = listed(&self.unknown);
        let limit = percent(limit);
        if !self.slower.is_empty() {
            if !self.unknown.is_empty() {
                messages::warn(format_args!("cannot judge the other rows:{unknown}"));
            }
            Err(Failure::check(format_args!(
                "the fastest run is over {limit} slower, and slower than every old run:{}",
                listed(&self.slower)
            )))
        } else if !self.unknown.is_empty() {
            Err(Failure::input(format_args!("cannot judge the studies:{unknown}")))
        } else {
            let rows = human::several(self.passed, "row");
            messages::say(format_args!(
                "passed: in each of {rows}, the fastest run is within {limit} of the old one's"
            ));
            Ok(())
        }
    }
}

fn cause_and_remedy(obstacle: Obstacle, row: JudgedRow, old: &str, new: &str) -> String {
    match obstacle {
        Obstacle::NoSeries(why) => {
            let why = why.map(|why| format!(": {why}")).unwrap_or_default();
            format!("it and {new} have no work in common{why}. Run both studies with the same options")
        }
        Obstacle::NoRow => {
            let cores = human::several(row.new.unwrap_or(row.old).machine.usable_cores, "usable core");
            let counts = Vec::from_iter(row.old.rows.iter().map(|row| row.threads.to_string())).join(",");
            format!("{new} has no such row, and had {cores}. Run it again with --threads {counts}")
        }
        Obstacle::CoarseSample => {
            "the samples differ in length, and the shorter has too few pieces. Sample for longer, or add --weak".to_owned()
        }
        Obstacle::TooFewRuns { side, runs, undisturbed } => {
            let study = if side == Side::Old { old } else { new };
            if runs == undisturbed {
                format!("{study} has one run, and one round cannot tell a slowdown from noise. Give it --repeat 3 or more")
            } else {
                let disturbed = runs - undisturbed;
                format!(
                    "other programs took the cores from {disturbed} of the {runs} runs of {study}, and two that had them are needed. \
                     Run it again on a quieter machine, or with a higher --repeat"
                )
            }
        }
        Obstacle::Noise(ratio) => format!(
            "the fastest run of {new} takes {} longer than that of {old}, but noise could explain that. Run both again on a \
             quieter machine, with longer runs or a higher --repeat",
            percent(ratio - 1.0)
        ),
    }
}

fn warn_if_machines_differ(old: &Saved, new: &Saved) {
    let facts = |saved: &Saved| {
        let Machine { processor, usable_cores, host, governor, .. } = saved.scaling.machine.clone();
        let pinning = if saved.scaling.is_pinned { "pinned" } else { "not pinned" };
        [
            ("processor", Some(processor)),
            ("usable cores", Some(usable_cores.to_string())),
            ("host", host),
            ("governor", governor),
            ("workers", Some(pinning.to_owned())),
        ]
    };
    let mut differences = Vec::new();
    for ((name, old), (_, new)) in facts(old).into_iter().zip(facts(new)) {
        if let Some((old, new)) = old.zip(new)
            && old != new
        {
            differences.push(format!("{name}: {old} and {new}"));
        }
    }
    let differences = differences.join("; ");
    if !differences.is_empty() {
        messages::warn(format_args!(
            "the machines of {} and {} differ ({differences})",
            old.study, new.study
        ));
    }
}
