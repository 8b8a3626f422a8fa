//! A study for people to read, as plain text or Markdown.

use std::io::{self, Write};

use queencount::{Projection, Scaling, ScalingRow};

use super::caption;
use crate::human;

/// The first row holds the headings.
type Table = Vec<Vec<String>>;

enum Block {
    Text(String),
    Table(Table),
}

pub fn write_text(scaling: &Scaling, out: &mut dyn Write) -> io::Result<()> {
    let text = |block| match block {
        Block::Text(text) => text,
        Block::Table(table) => Vec::from_iter(aligned(table).iter().map(|row| row.join("  "))).join("\n"),
    };
    writeln!(out, "{}", Vec::from_iter(blocks(scaling).into_iter().map(text)).join("\n\n"))
}

pub fn write_markdown(scaling: &Scaling, out: &mut dyn Write) -> io::Result<()> {
    let escape = |c: char| if r"\`*_[]<>|#&".contains(c) { format!("\\{c}") } else { c.into() };
    let markdown = |block| match block {
        Block::Text(text) => text.chars().map(escape).collect(),
        Block::Table(table) => {
            let mut table = aligned(table);
            table.insert(1, table[0].iter().map(|heading| "-".repeat(heading.len() - 1) + ":").collect());
            Vec::from_iter(table.iter().map(|row| format!("| {} |", row.join(" | ")))).join("\n")
        }
    };
    writeln!(out, "{}", Vec::from_iter(blocks(scaling).into_iter().map(markdown)).join("\n\n"))
}

fn aligned(table: Table) -> Table {
    let width = |column: usize| table.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let pad = |(column, cell): (usize, &String)| format!("{cell:>0$}", width(column));
    table.iter().map(|row| row.iter().enumerate().map(pad).collect()).collect()
}

fn blocks(scaling: &Scaling) -> Vec<Block> {
    let headings = ["threads", "runs", "median", "spread", "speedup", "efficiency", "Karp-Flatt", "busy"];
    let mut blocks =
        vec![Block::Text(caption::title(scaling)), table(&headings, scaling.rows.iter().map(measured))];
    if scaling.rows.iter().any(|row| row.oversubscribed) {
        let cores = human::several(scaling.machine.usable_cores, "usable core");
        blocks.push(Block::Text(format!("* more threads than the {cores}")));
    }
    blocks.push(Block::Text(match scaling.amdahl {
        Some(fit) => {
            let limit = Some(fit.speedup(f64::INFINITY)).filter(|limit| limit.is_finite());
            let limit =
                limit.map_or("sets no limit".to_owned(), |limit| format!("limits the speedup to {limit:.1}"));
            format!(
                "Amdahl fit to {} rows: a serial fraction of {:.4}, which {limit}",
                fit.points, fit.serial_fraction
            )
        }
        None => "No Amdahl fit: it needs three thread counts that have a core for each thread".to_owned(),
    }));
    blocks.push(Block::Text(format!("Machine: {}", caption::machine(scaling))));
    if !scaling.projections.is_empty() {
        blocks.push(Block::Text("Projection, not a measurement: what load balance alone allows".to_owned()));
        let headings = ["threads", "projected speedup", "projected efficiency"];
        blocks.push(table(&headings, scaling.projections.iter().map(projected)));
    }
    blocks
}

fn table(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Block {
    Block::Table([headings.iter().map(ToString::to_string).collect()].into_iter().chain(rows).collect())
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn measured(row: &ScalingRow) -> Vec<String> {
    vec![
        format!("{}{}", row.threads, if row.oversubscribed { '*' } else { ' ' }),
        row.runs.to_string(),
        human::seconds(row.median),
        percent(row.spread()),
        format!("{:.2}", row.speedup),
        percent(row.efficiency),
        row.serial_fraction.map_or("-".to_owned(), |fraction| format!("{fraction:.4}")),
        percent(row.busy),
    ]
}

fn projected(projection: &Projection) -> Vec<String> {
    vec![projection.threads.to_string(), format!("{:.2}", projection.speedup), percent(projection.efficiency)]
}
