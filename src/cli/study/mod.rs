//! What the reports of `scale` and `compare` share: their export flags, and the wording of a throughput and a score.
//!
//! `document` lays out paragraphs and tables, for other commands' reports too, and `plot` draws the figure, on the scales of `axis`.

mod axis;
pub(crate) mod document;
mod plot;

use std::path::{Path, PathBuf};

use clap::Args;
pub(crate) use document::{Passage, for_spreadsheets, headings, optional, percent, spread, write_csv_rows};
pub(crate) use plot::{Curve, Figure};

use super::human;
use crate::scaling::{Scaling, ScalingRow, Score};

/// A sample's throughput, with its unit. A whole count has none, and is shown by its time.
pub fn throughput(scaling: &Scaling, row: &ScalingRow) -> Option<String> {
    let sample = scaling.sample.as_ref()?;
    let value =
        if row.throughput < 1e6 { human::number(row.throughput) } else { format!("{:.3e}", row.throughput) };
    Some(format!("{value} {}/s", sample.unit.replace(|c: char| !c.is_alphanumeric(), "")))
}

/// The line that gives a standard study's score.
pub fn score(score: Score) -> String {
    let Score { one_thread, one_thread_spread, threads, all_threads, all_threads_spread, .. } = score;
    let on = |points: f64, which: &str, share| {
        format!("{} on {which} (spread {})", human::number(points), spread(share))
    };
    let mut line = format!("Score: {}", on(one_thread, "one thread", one_thread_spread));
    if let Some(points) = all_threads {
        let all = format!("all {}", human::several(threads, "thread"));
        line += &format!(", and {}", on(points, &all, all_threads_spread));
    }
    line
}

#[derive(Args)]
#[command(next_help_heading = "Exports")]
pub struct StudyExports {
    /// Write the times, as a table for programs
    #[arg(long, value_name = "FILE")]
    export_csv: Option<PathBuf>,
    /// Write everything, as --json prints it
    #[arg(long, value_name = "FILE")]
    export_json: Option<PathBuf>,
    /// Write the summary and the machine
    #[arg(long, value_name = "FILE")]
    export_markdown: Option<PathBuf>,
    /// Plot the time, the speedup and the efficiency
    #[arg(long, value_name = "FILE")]
    export_svg: Option<PathBuf>,
}

impl StudyExports {
    /// The paths of the CSV, the JSON, the Markdown and the plot.
    pub fn paths(&self) -> [Option<&Path>; 4] {
        [&self.export_csv, &self.export_json, &self.export_markdown, &self.export_svg].map(Option::as_deref)
    }
}
