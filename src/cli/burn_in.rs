//! The report of a burn-in.

use std::io;

use serde_json::{Value, json};

use super::failure::Outcome;
use super::human;
use super::output::stdout_failure;
use super::study::{Passage, document};
use crate::counting::BurnIn;

/// A pace this far below another is more than noise.
const CLEARLY_SLOWER: f64 = 0.85;

fn noun(report: &BurnIn) -> &'static str {
    if report.is_pinned { "core" } else { "thread" }
}

fn mean(paces: impl Iterator<Item = f64>) -> f64 {
    let paces = Vec::from_iter(paces);
    paces.iter().sum::<f64>() / paces.len() as f64
}

fn remarks(report: &BurnIn) -> Vec<String> {
    let BurnIn { cores, period, .. } = report;
    let mut remarks = Vec::new();
    let (all, count) = (mean(cores.iter().filter_map(|core| core.pace)), cores.len() as f64);
    let is_slow = |pace: f64| pace < CLEARLY_SLOWER * (all * count - pace) / (count - 1.0);
    let slow = Vec::from_iter(
        cores.iter().filter(|core| core.pace.is_some_and(is_slow)).map(|core| core.core.to_string()),
    );
    remarks.extend(
        (!slow.is_empty())
            .then(|| format!("Clearly slower than the others: {} {}.", noun(report), slow.join(", "))),
    );
    let in_period = |period: usize| mean(cores.iter().filter_map(|core| core.pace_by_period[period]));
    // The last period is seldom whole.
    let whole = 1..cores[0].pace_by_period.len().saturating_sub(1);
    let has_slowed =
        |&period: &usize| (0..period).any(|before| in_period(period) < CLEARLY_SLOWER * in_period(before));
    remarks.extend(whole.into_iter().find(has_slowed).map(|slower| {
        let after = human::time(*period * slower as u32);
        format!("The machine slowed down after {after}: it may be throttling, or other programs ran.")
    }));
    if !report.is_pinned {
        remarks.push("Threads cannot be bound to cores here, so a fault cannot be placed.".to_owned());
    } else if cores.iter().all(|core| core.core == cores[0].core) {
        remarks.push("Only one core is usable, so it was compared with itself.".to_owned());
    }
    remarks
}

pub fn print(report: &BurnIn) -> Outcome {
    let BurnIn { kernel, cores, period, elapsed, checked, .. } = report;
    let percent = |pace: &Option<f64>| pace.map_or("-".to_owned(), |pace| format!("{:.0}%", 100.0 * pace));
    let ends = (1..=cores[0].pace_by_period.len() as u32)
        .map(|periods| format!("to {}", human::time((*period * periods).min(*elapsed))));
    let mut table =
        vec![Vec::from_iter([noun(report), "pieces", "pace"].map(str::to_owned).into_iter().chain(ends))];
    table.extend(cores.iter().map(|core| {
        let paces = [&core.pace].into_iter().chain(&core.pace_by_period).map(percent);
        [core.core.to_string(), core.pieces.to_string()].into_iter().chain(paces).collect()
    }));
    let (time, threads) = (human::time(*elapsed), human::several(cores.len(), "thread"));
    let verdict = match &report.fault {
        Some(fault) => format!("FAILED after {time}: {}", fault.finding),
        None => {
            let word = if report.was_stopped { "stopped" } else { "ok" };
            format!(
                "{word}: no disagreement in {time}, and {} checked against another thread's",
                human::several(*checked, "result")
            )
        }
    };
    let title =
        format!("Burn-in of {threads} on the {kernel} kernel. A pace of 100% is typical of this machine.");
    let blocks = [Passage::Text(title), Passage::Table(table)]
        .into_iter()
        .chain(remarks(report).into_iter().chain([verdict]).map(Passage::Text));
    document::write_text(blocks.collect(), &mut io::stdout()).map_err(stdout_failure)
}

pub fn as_json(report: &BurnIn) -> Value {
    let cores = report.cores.iter().map(|core| {
        json!({ "core": core.core, "pieces": core.pieces, "pace": core.pace, "pace_by_period": core.pace_by_period })
    });
    json!({
        "passed": report.outcome().is_ok(),
        "finished": !report.was_stopped,
        "kernel": report.kernel,
        "pinned": report.is_pinned,
        "seconds": report.elapsed.as_secs_f64(),
        "checked": report.checked,
        "disagreement": report.fault.as_ref().map(|fault| json!({ "outvoted": fault.outvoted, "finding": fault.finding })),
        "period_seconds": report.period.as_secs_f64(),
        "cores": Vec::from_iter(cores),
        "remarks": remarks(report),
    })
}
