//! A study for people to read.

use super::caption;
use crate::cli::human;
use crate::cli::study::{Passage, headings, percent};
use crate::scaling::{Projection, Scaling, ScalingRow};

pub fn blocks(all: &[Scaling]) -> Vec<Passage> {
    let (machine, sampled) = (&all[0].machine, if all[0].sample.is_some() { ",throughput" } else { "" });
    let columns =
        format!("threads,runs,median,spread,speedup,efficiency,Karp-Flatt,busy,processor time{sampled}");
    let mut blocks = vec![
        Passage::Text(caption::title(all)),
        table(all, &columns, |scaling| scaling.rows.iter().map(|row| measured(scaling, row)).collect()),
    ];
    if all.iter().flat_map(|scaling| &scaling.rows).any(|row| row.oversubscribed) {
        blocks.push(Passage::Text(format!(
            "* more threads than the {}",
            human::several(machine.usable_cores, "usable core")
        )));
    }
    let fits = Vec::from_iter(
        all.iter().filter_map(|scaling| Some(caption::prefix(all, scaling) + &amdahl(scaling)?)),
    );
    if fits.is_empty() && all[0].sample.as_ref().is_none_or(|sample| !sample.is_weak()) {
        blocks.push(Passage::Text(
            "No Amdahl fit: it needs three thread counts that have a core for each thread".to_owned(),
        ));
    }
    blocks.extend(fits.into_iter().chain([format!("Machine: {}", caption::machine(all))]).map(Passage::Text));
    if all.iter().any(|scaling| !scaling.projections.is_empty()) {
        blocks.push(Passage::Text(
            "Projection, not a measurement: what serial steps and load balance allow".to_owned(),
        ));
        let columns = "threads,projected speedup,projected efficiency,projected time,until all are busy";
        blocks.push(table(all, columns, |scaling| scaling.projections.iter().map(projected).collect()));
    }
    blocks.extend(caption::warnings(all).into_iter().map(Passage::Text));
    blocks
}

fn amdahl(scaling: &Scaling) -> Option<String> {
    let fit = scaling.amdahl?;
    let limit = Some(fit.speedup(f64::INFINITY)).filter(|limit| limit.is_finite());
    let limit = limit.map_or("sets no limit".to_owned(), |limit| format!("limits the speedup to {limit:.1}"));
    Some(format!(
        "Amdahl fit to {} rows: a serial fraction of {:.4}, which {limit}",
        fit.points, fit.serial_fraction
    ))
}

/// Of several series, each row starts with its own.
fn table(all: &[Scaling], columns: &str, rows: impl Fn(&Scaling) -> Vec<Vec<String>>) -> Passage {
    let naming = match all.len() {
        1 => 0,
        _ if all.iter().all(|scaling| scaling.fixed_split_rows.is_none()) => 3,
        _ => 4,
    };
    let mut table = vec![[&headings("N,engine,kernel,split rows")[..naming], &headings(columns)].concat()];
    for scaling in all {
        let split_rows = scaling.fixed_split_rows.map_or("-".to_owned(), |rows| rows.to_string());
        let name =
            [scaling.n.to_string(), scaling.engine.to_string(), scaling.kernel.to_string(), split_rows];
        table.extend(rows(scaling).iter().map(|row| [&name[..naming], row].concat()));
    }
    Passage::Table(table)
}

fn measured(scaling: &Scaling, row: &ScalingRow) -> Vec<String> {
    let mut cells = vec![
        format!("{}{}", row.threads, if row.oversubscribed { '*' } else { ' ' }),
        row.runs.to_string(),
        human::seconds(row.median),
        percent(row.spread),
        format!("{:.2}", row.speedup),
        percent(row.efficiency),
        row.serial_fraction.map_or("-".to_owned(), |fraction| format!("{fraction:.4}")),
        percent(row.busy),
        human::seconds(row.processor_seconds),
    ];
    cells.extend(scaling.sample.as_ref().map(|sample| format!("{:.3e} {}/s", row.throughput, sample.unit)));
    cells
}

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
