//! A study in each format: as a table for people, and as data for programs.
//!
//! Throughout, `all` holds the series of one study, and is never empty.

use std::io;
use std::io::Write;

use serde::Serialize;

use crate::cli::study::{
    Curve, Figure, Passage, for_spreadsheets, headings, optional, percent, score, spread, throughput,
    write_csv_rows,
};
use crate::cli::{human, machine, output};
use crate::scaling::{Projection, Scaling, ScalingRow, Score, TimedRun};
use crate::system::Machine;

/// The summary for people: the measured table, the fits, the machine, and any projections, warnings and scores.
pub fn passages(all: &[Scaling]) -> Vec<Passage> {
    let machine = &all[0].machine;
    let sampled = if all[0].sample.is_some() { ",throughput" } else { "" };
    let columns =
        format!("threads,runs,median,spread,speedup,efficiency,Karp-Flatt,busy,processor time{sampled}");
    let mut passages = vec![
        Passage::Heading(title(all)),
        table(all, &columns, |scaling| scaling.rows.iter().map(|row| measured(scaling, row)).collect()),
    ];
    if all.iter().flat_map(|scaling| &scaling.rows).any(|row| row.oversubscribed) {
        passages.push(Passage::Text(format!(
            "* more threads than the {}",
            human::several(machine.usable_cores, "usable core")
        )));
    }
    let fits =
        Vec::from_iter(all.iter().filter_map(|scaling| Some(prefix(all, scaling) + &amdahl(scaling)?)));
    if fits.is_empty() && all[0].sample.as_ref().is_none_or(|sample| !sample.is_weak()) {
        passages.push(Passage::Text(
            "No Amdahl fit: it needs three thread counts that have a core for each thread".to_owned(),
        ));
    }
    passages.extend(fits.into_iter().map(Passage::Text).chain([Passage::Facts(machine_facts(all))]));
    if all.iter().any(|scaling| !scaling.projections.is_empty()) {
        passages.push(Passage::Text(
            "Projection, not a measurement: what serial steps and load balance allow".to_owned(),
        ));
        let columns = "threads,projected speedup,projected efficiency,projected time,until all are busy";
        passages.push(table(all, columns, |scaling| scaling.projections.iter().map(projected).collect()));
    }
    passages.extend(warnings(all).into_iter().map(Passage::Text));
    if let Some(Score { version, .. }) = all[0].score {
        passages.push(Passage::Text(format!(
            "Each thread did the standard work of version {version}, which is a fixed part of the count of N={}, and is worth 1000 points. \
             Every result was checked. A score is the points in a second, in the fastest round; the table has the median.",
            all[0].n
        )));
        passages.extend(
            all.iter()
                .filter_map(|scaling| Some(Passage::Text(prefix(all, scaling) + &score(scaling.score?)))),
        );
    }
    passages
}

/// The line on a series' fit to Amdahl's law, if it has a fit.
fn amdahl(scaling: &Scaling) -> Option<String> {
    let fit = scaling.amdahl?;
    let limit = Some(1.0 / fit.serial_fraction).filter(|limit| limit.is_finite());
    let limit = limit.map_or("sets no limit".to_owned(), |limit| format!("limits the speedup to {limit:.1}"));
    Some(format!(
        "Amdahl fit to {} rows: a serial fraction of {:.4}, which {limit}",
        fit.points, fit.serial_fraction
    ))
}

/// A table of the `rows` of every series. If there are several series, each row starts with the columns that name its series.
fn table(all: &[Scaling], columns: &str, rows: impl Fn(&Scaling) -> Vec<Vec<String>>) -> Passage {
    let name_columns = match all.len() {
        1 => 0,
        _ if all.iter().all(|scaling| scaling.fixed_split_rows.is_none()) => 3,
        _ => 4,
    };
    let mut table =
        vec![[&headings("N,engine,kernel,split rows")[..name_columns], &headings(columns)].concat()];
    for scaling in all {
        let split_rows = scaling.fixed_split_rows.map_or("-".to_owned(), |rows| rows.to_string());
        let name =
            [scaling.n.to_string(), scaling.engine.to_string(), scaling.kernel.to_string(), split_rows];
        table.extend(rows(scaling).iter().map(|row| [&name[..name_columns], row].concat()));
    }
    Passage::Table(table)
}

/// The cells of one measured thread count.
fn measured(scaling: &Scaling, row: &ScalingRow) -> Vec<String> {
    let mut cells = vec![
        format!("{}{}", row.threads, if row.oversubscribed { '*' } else { ' ' }),
        row.runs.to_string(),
        human::seconds(row.median),
        spread(row.known_spread()),
        format!("{:.2}", row.speedup),
        percent(row.efficiency),
        row.serial_fraction.map_or("-".to_owned(), |fraction| format!("{fraction:.4}")),
        percent(row.busy),
        human::seconds(row.processor_seconds),
    ];
    cells.extend(throughput(scaling, row));
    cells
}

/// The cells of one projected thread count.
fn projected(projection: &Projection) -> Vec<String> {
    let &Projection { threads, speedup, efficiency, seconds, start_seconds, .. } = projection;
    vec![
        threads.to_string(),
        format!("{speedup:.2}"),
        percent(efficiency),
        human::seconds(seconds),
        human::seconds(start_seconds),
    ]
}

/// What was timed, in a line.
pub fn title(all: &[Scaling]) -> String {
    let Scaling { n, engine, kernel, split_rows, tasks, sample, label, .. } = &all[0];
    let is_standard = sample.as_ref().is_some_and(|sample| sample.standard.is_some());
    let mut parts = vec![match all {
        _ if is_standard => "The standard study of queencount".to_owned(),
        [_] => {
            let grain = split_rows
                .map(|rows| format!(" split at {}", human::several(rows, "row")))
                .unwrap_or_default();
            format!("N={n}, {engine}{grain}, {}, {kernel} kernel", human::several(*tasks, "task"))
        }
        _ => format!("{} series", all.len()),
    }];
    parts.extend(sample.as_ref().filter(|_| !is_standard).map(|sample| {
        format!(
            "a sample{}, not a whole count",
            if sample.is_weak() { " for each thread (weak scaling)" } else { "" }
        )
    }));
    parts.extend(all[0].is_pinned.then(|| "pinned".to_owned()));
    parts.extend((!all[0].finished).then(|| "stopped early".to_owned()));
    label.as_ref().map(|label| format!("Study {label}: ")).unwrap_or_default() + &parts.join(", ")
}

fn machine_facts(all: &[Scaling]) -> Vec<(&'static str, String)> {
    let Scaling { machine, kernel, date, .. } = &all[0];
    let shared_kernel = all.iter().all(|scaling| scaling.kernel == *kernel).then_some(*kernel);
    machine::facts(machine, shared_kernel, date.as_deref())
}

/// The machine's facts, in a line.
pub fn machine_caption(all: &[Scaling]) -> String {
    Vec::from_iter(machine_facts(all).iter().map(|(name, text)| format!("{name}: {text}"))).join("; ")
}

pub fn write_svg(all: &[Scaling], out: &mut dyn Write) -> io::Result<()> {
    let curves = all
        .iter()
        .filter(|scaling| !scaling.rows.is_empty())
        .map(|scaling| Curve::of(scaling.name.clone(), scaling));
    let scores = all.iter().filter_map(|scaling| Some(prefix(all, scaling) + &score(scaling.score?)));
    let notes = scores.chain([machine_caption(all)]).chain(warnings(all)).collect();
    Figure { title: title(all), curves: curves.collect(), notes }.write_svg(out)
}

pub fn warnings(all: &[Scaling]) -> Vec<String> {
    let of_series = |scaling: &Scaling| {
        Vec::from_iter(
            scaling.warnings.iter().map(|doubt| format!("Warning: {}{doubt}", prefix(all, scaling))),
        )
    };
    all.iter().flat_map(of_series).collect()
}

/// What a line about one of several series starts with.
pub fn prefix(all: &[Scaling], scaling: &Scaling) -> String {
    if all.len() > 1 { format!("{}: ", scaling.name) } else { String::new() }
}

/// How the runs of a series are marked in the data.
pub fn sampling(scaling: &Scaling) -> Option<&str> {
    scaling.sample.as_ref().map(|sample| sample.scaling.as_str())
}

const COLUMNS: &str = "n,engine,kernel,threads,seconds,round,busy,split_rows,tasks,processor_seconds,work,sample,label,warnings,\
 date,host,system,compiler,memory_bytes,numa_nodes,governor";

/// A row for each run, in the order of running.
pub fn write_csv(all: &[Scaling], out: &mut dyn Write) -> io::Result<()> {
    let mut runs =
        Vec::from_iter(all.iter().flat_map(|scaling| scaling.runs.iter().map(move |run| (scaling, run))));
    runs.sort_by_key(|(_, run)| run.round);
    let text = |text: &Option<String>| optional(text.as_deref().map(for_spreadsheets));
    let row = |(scaling, run): (&Scaling, &TimedRun)| {
        vec![
            scaling.n.to_string(),
            scaling.engine.to_string(),
            scaling.kernel.to_string(),
            run.threads.to_string(),
            run.seconds.to_string(),
            run.round.to_string(),
            run.busy.to_string(),
            optional(run.split_rows),
            run.tasks.to_string(),
            run.processor_seconds.to_string(),
            run.work.to_string(),
            optional(sampling(scaling)),
            text(&scaling.label),
            scaling.warnings.join("; "),
            optional(scaling.date.as_ref()),
            text(&scaling.machine.host),
            text(&scaling.machine.system),
            text(&scaling.machine.compiler),
            optional(scaling.machine.memory_bytes),
            optional(scaling.machine.numa_nodes),
            text(&scaling.machine.governor),
        ]
    };
    write_csv_rows([headings(COLUMNS)].into_iter().chain(runs.into_iter().map(row)), out)
}

/// The JSON of a study of several series. A study of one series is written as that series alone.
#[derive(Serialize)]
struct SeveralSeriesJson<'a> {
    label: &'a Option<String>,
    finished: bool,
    date: &'a Option<String>,
    machine: &'a Machine,
    series: &'a [Scaling],
}

pub fn write_json(all: &[Scaling], out: &mut dyn Write) -> io::Result<()> {
    if let [only] = all {
        return output::write_json(only, out);
    }
    let Scaling { label, finished, date, machine, .. } = &all[0];
    output::write_json(&SeveralSeriesJson { label, finished: *finished, date, machine, series: all }, out)
}
