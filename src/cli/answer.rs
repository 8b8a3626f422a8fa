//! A count as lines of numbers, as JSON, and in the files that its squares can go to.

use std::io;
use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use super::failure::{Failure, Outcome};
use super::heat_map;
use super::output::{Exports, print, print_json};
use crate::puzzle::{Branch, Breakdown, Count};

/// Lines of numbers, which end with the total.
pub fn as_text(count: &Count, breakdown: Breakdown) -> String {
    let mut text = String::new();
    for Branch { columns, count } in &count.branches {
        let columns = String::from_iter(columns.iter().map(|column| format!("{column} ")));
        text += &format!("{columns}{count}\n");
    }
    for row in &count.squares {
        text += &(Vec::from_iter(row.iter().map(u128::to_string)).join(" ") + "\n");
    }
    let prefix = if breakdown == Breakdown::None { "" } else { "total " };
    format!("{text}{prefix}{}", count.total)
}

#[derive(Args)]
#[command(next_help_heading = "Exports of the counts for each square")]
pub struct SquareExports {
    /// Write a line of row, column and count for each square
    #[arg(long, value_name = "FILE")]
    export_csv: Option<PathBuf>,
    /// Draw a heat map
    #[arg(long, value_name = "FILE")]
    export_svg: Option<PathBuf>,
}

/// A function that writes a count's squares in one format.
pub type SquaresExport = fn(&Count, &mut dyn Write) -> io::Result<()>;

impl SquareExports {
    pub fn is_asked_for(&self) -> bool {
        self.export_csv.is_some() || self.export_svg.is_some()
    }

    /// Opens the files, and fails now if one cannot be written. Stdout is taken by `--json`, if `is_json`.
    pub fn open(&self, breakdown: Breakdown, is_json: bool) -> Outcome<Exports<SquaresExport>> {
        let asked: [(_, SquaresExport); 2] =
            [(self.export_csv.as_deref(), write_csv), (self.export_svg.as_deref(), heat_map::write_svg)];
        if breakdown != Breakdown::Squares && self.is_asked_for() {
            return Err(Failure::input("--export-csv and --export-svg need a count with --squares"));
        }
        Exports::open(asked, is_json)
    }
}

fn write_csv(count: &Count, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "row,column,count")?;
    for (row, counts) in count.squares.iter().enumerate() {
        for (column, count) in counts.iter().enumerate() {
            writeln!(out, "{row},{column},{count}")?;
        }
    }
    Ok(())
}

/// Writes the exports, and then prints the JSON `report` if there is one. Otherwise the count is printed as text, unless an export
/// has taken stdout.
pub fn deliver(
    count: &Count,
    breakdown: Breakdown,
    exports: Exports<SquaresExport>,
    report: Option<impl Serialize>,
) -> Outcome {
    let takes_stdout = exports.takes_stdout();
    let exported = exports.write(|export, out| export(count, out));
    let printed = match report {
        Some(report) => print_json(&report),
        None if takes_stdout => Ok(()),
        None => print(as_text(count, breakdown)),
    };
    exported.and(printed)
}
