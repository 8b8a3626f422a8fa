//! The report of a burn-in (`selftest --for`), as text and as JSON: each core's pace over time, and whether any results differed.

use std::io;
use std::time::Duration;

use serde::Serialize;

use super::failure::Outcome;
use super::output::stdout_failure;
use super::study::{Passage, document};
use super::{human, machine};
use crate::scaling::{BurnIn, CoreReport};
use crate::simd::Kernel;
use crate::system::Machine;

/// A pace below this share of another is slower by more than noise.
const CLEARLY_SLOWER: f64 = 0.85;

fn mean(paces: impl Iterator<Item = f64>) -> f64 {
    let paces = Vec::from_iter(paces);
    paces.iter().sum::<f64>() / paces.len() as f64
}

/// Compares a core with the others of `all` that should be as fast.
fn is_clearly_slower(core: &CoreReport, all: &[CoreReport]) -> bool {
    let others =
        all.iter().filter(|other| !std::ptr::eq(*other, core) && other.seat.class() == core.seat.class());
    core.pace.is_some_and(|pace| pace < CLEARLY_SLOWER * mean(others.filter_map(|other| other.pace)))
}

/// The time after which all cores together were clearly slower than in some period before.
fn slowed_after(report: &BurnIn) -> Option<Duration> {
    let in_period = |period: usize| mean(report.cores.iter().filter_map(|core| core.pace_by_period[period]));
    let has_slowed =
        |&period: &usize| (0..period).any(|before| in_period(period) < CLEARLY_SLOWER * in_period(before));
    // The last period is seldom whole.
    let mut whole_periods = 1..report.cores[0].pace_by_period.len().saturating_sub(1);
    whole_periods.find(has_slowed).map(|slower| report.period * slower as u32)
}

/// The points of all cores together, if each has some.
fn points(report: &BurnIn) -> Option<f64> {
    report.cores.iter().map(|core| core.points).sum()
}

/// What a row of the report stands for. A thread that is not pinned may have run on any core.
fn noun(report: &BurnIn) -> &'static str {
    if report.is_pinned { "core" } else { "thread" }
}

/// Whether the cores differ by design, as performance and efficiency cores do.
fn has_several_kinds(report: &BurnIn) -> bool {
    report.cores.iter().any(|core| core.seat.kind != report.cores[0].seat.kind)
}

fn remarks(report: &BurnIn) -> Vec<String> {
    let cores = &report.cores;
    let mut remarks = Vec::new();
    let slow = cores.iter().filter(|core| is_clearly_slower(core, cores));
    let slow = Vec::from_iter(slow.map(|core| core.seat.thread.to_string())).join(", ");
    if !slow.is_empty() {
        let others = if has_several_kinds(report) { "the others of their kind" } else { "the others" };
        remarks.push(format!("Clearly slower than {others}: {} {slow}.", noun(report)));
    }
    remarks.extend(slowed_after(report).map(|after| {
        let after = human::time(after);
        format!("After {after}, the machine ran clearly slower than its best so far: it may be throttling, or other programs ran.")
    }));
    if !report.is_pinned {
        remarks.push("Threads cannot be bound to cores here, so a fault cannot be placed.".to_owned());
    } else if cores.iter().all(|core| core.seat.thread == cores[0].seat.thread) {
        remarks.push("Only one core is usable, so it was compared with itself.".to_owned());
    }
    remarks
}

fn table(report: &BurnIn) -> Passage {
    let BurnIn { cores, period, elapsed, .. } = report;
    let shows_kinds = has_several_kinds(report);
    let mut headings = vec![noun(report).to_owned()];
    headings.extend(shows_kinds.then(|| "kind".to_owned()));
    headings.extend(["pieces", "points", "pace"].map(str::to_owned));
    let periods = 1..=cores[0].pace_by_period.len() as u32;
    headings.extend(periods.map(|periods| format!("to {}", human::time((*period * periods).min(*elapsed)))));

    let percent = |pace: &Option<f64>| pace.map_or("-".to_owned(), |pace| format!("{:.0}%", 100.0 * pace));
    let mut table = vec![headings];
    for core in cores {
        let mut cells = vec![core.seat.thread.to_string()];
        cells.extend(shows_kinds.then(|| core.seat.kind.to_string()));
        cells.extend([
            core.pieces.to_string(),
            core.points.map_or("-".to_owned(), human::number),
            percent(&core.pace),
        ]);
        cells.extend(core.pace_by_period.iter().map(percent));
        table.push(cells);
    }
    Passage::Table(table)
}

fn verdict(report: &BurnIn) -> String {
    let time = human::time(report.elapsed);
    if let Some(dispute) = &report.dispute {
        return format!("FAILED after {time}: {}", dispute.finding);
    }
    let word = if report.was_stopped { "stopped" } else { "ok" };
    let results = human::several(report.checked, "result");
    format!("{word}: no disagreement in {time}, with {results} compared between threads")
}

pub fn print(report: &BurnIn) -> Outcome {
    let threads = human::several(report.cores.len(), "thread");
    let typical =
        if has_several_kinds(report) { "that kind of core; kind 0 is the fastest" } else { "this machine" };
    let title = format!(
        "Burn-in of {threads} on the {} kernel. A pace of 100% is typical of {typical}.",
        report.kernel
    );
    let mut passages = vec![Passage::Text(title), table(report)];
    passages.extend(points(report).map(|points| {
        Passage::Text(format!(
            "Together: {} points a second. Compare that with the score on all threads that `queencount scale` gives a sound machine of this model.",
            human::number(points)
        ))
    }));
    passages.push(Passage::Facts(machine::facts(&report.machine, Some(report.kernel), Some(&report.date))));
    passages.extend(remarks(report).into_iter().chain([verdict(report)]).map(Passage::Text));
    document::write_text(passages, &mut io::stdout()).map_err(stdout_failure)
}

#[derive(Serialize)]
pub struct BurnInJson<'a> {
    passed: bool,
    finished: bool,
    kernel: Kernel,
    pinned: bool,
    seconds: f64,
    checked: u64,
    disagreement: Option<DisagreementJson<'a>>,
    points: Option<f64>,
    period_seconds: f64,
    cores: Vec<CoreJson<'a>>,
    remarks: Vec<String>,
    date: &'a str,
    machine: &'a Machine,
}

#[derive(Serialize)]
struct DisagreementJson<'a> {
    outvoted: &'a [usize],
    finding: &'a str,
}

#[derive(Serialize)]
struct CoreJson<'a> {
    core: usize,
    kind: usize,
    pieces: u64,
    points: Option<f64>,
    pace: Option<f64>,
    pace_by_period: &'a [Option<f64>],
}

pub fn as_json(report: &BurnIn) -> BurnInJson<'_> {
    let cores = report.cores.iter().map(|core| CoreJson {
        core: core.seat.thread,
        kind: core.seat.kind,
        pieces: core.pieces,
        points: core.points,
        pace: core.pace,
        pace_by_period: &core.pace_by_period,
    });
    let disagreement = report
        .dispute
        .as_ref()
        .map(|dispute| DisagreementJson { outvoted: &dispute.outvoted, finding: &dispute.finding });
    BurnInJson {
        passed: report.outcome().is_ok(),
        finished: !report.was_stopped,
        kernel: report.kernel,
        pinned: report.is_pinned,
        seconds: report.elapsed.as_secs_f64(),
        checked: report.checked,
        disagreement,
        points: points(report),
        period_seconds: report.period.as_secs_f64(),
        cores: cores.collect(),
        remarks: remarks(report),
        date: &report.date,
        machine: &report.machine,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::system::Seat;

    #[test]
    fn a_core_is_slower_only_than_the_others_of_its_kind() {
        let core = |(thread, (kind, pace))| CoreReport {
            seat: Seat { thread, kind, workers_on_core: 1 },
            pieces: 1,
            points: None,
            pace: Some(pace),
            pace_by_period: Vec::new(),
        };
        let paces = [(0, 1.0), (0, 1.0), (1, 0.5), (1, 0.5), (1, 0.25)];
        let cores = Vec::from_iter(paces.into_iter().enumerate().map(core));
        let slower = Vec::from_iter(cores.iter().map(|core| is_clearly_slower(core, &cores)));
        assert_eq!(slower, [false, false, false, false, true]);
    }
}
