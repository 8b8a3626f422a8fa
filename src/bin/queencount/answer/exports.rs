//! The files that the counts for each square can go to.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use queencount::Breakdown;
use serde_json::Value;

use super::heat_map;
use super::text::Answer;
use crate::exports::Exports;
use crate::failure::{Failure, Outcome};
use crate::json;
use crate::output::{print, print_json};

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

pub type Export = fn(&Answer, &mut dyn Write) -> io::Result<()>;

impl SquareExports {
    /// Fails now if they cannot be written. Stdout is taken by `--json`, if `is_json`.
    pub fn open(&self, breakdown: Breakdown, is_json: bool) -> Outcome<Exports<Export>> {
        let asked: [(_, Export); 2] =
            [(self.export_csv.as_deref(), write_csv), (self.export_svg.as_deref(), heat_map::write_svg)];
        if breakdown != Breakdown::Squares && asked.iter().any(|(path, _)| path.is_some()) {
            return Err(Failure::input("--export-csv and --export-svg need a count with --squares"));
        }
        Exports::open(asked, is_json)
    }
}

fn write_csv(answer: &Answer, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "row,column,count")?;
    for (row, counts) in answer.squares.iter().enumerate() {
        counts.iter().enumerate().try_for_each(|(column, count)| writeln!(out, "{row},{column},{count}"))?;
    }
    Ok(())
}

/// Writes the exports, and then prints the `report`, or else the answer unless an export took its place.
pub fn deliver(answer: &Answer, exports: Exports<Export>, report: Option<Value>) -> Outcome {
    let takes_stdout = exports.takes_stdout();
    let exported = exports.write(|export, out| export(answer, out));
    let printed = match report {
        Some(report) => print_json(&json::joined(report, answer.as_json())),
        None if takes_stdout => Ok(()),
        None => print(answer),
    };
    exported.and(printed)
}
