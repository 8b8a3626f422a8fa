//! What the views of one study and of several have in common.

pub(crate) mod document;
mod plot;

use std::path::{Path, PathBuf};

use clap::Args;
pub(crate) use document::{Passage, for_spreadsheets, headings, optional, percent, spread, write_csv_rows};
pub(crate) use plot::{Curve, Figure};

use super::human;
use crate::scaling::{Scaling, ScalingRow, Score};

/// That of a sample. A whole count has its time instead.
pub fn throughput(scaling: &Scaling, row: &ScalingRow) -> Option<String> {
    let sample = scaling.sample.as_ref()?;
    let value =
        if row.throughput < 1e6 { human::number(row.throughput) } else { format!("{:.3e}", row.throughput) };
    Some(format!("{value} {}/s", sample.unit.replace(|c: char| !c.is_alphanumeric(), "")))
}

pub fn score(
    Score { one_thread, one_thread_spread, threads, all_threads, all_threads_spread, .. }: Score,
) -> String {
    let on = |score: f64, which: &str, share| {
        format!("{} on {which} (spread {})", human::number(score), spread(share))
    };
    let all = all_threads.map(|all| {
        format!(
            ", and {}",
            on(all, &format!("all {}", human::several(threads, "thread")), all_threads_spread)
        )
    });
    format!("Score: {}{}", on(one_thread, "one thread", one_thread_spread), all.unwrap_or_default())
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
    /// Those of the CSV, the JSON, the Markdown and the plot.
    pub fn paths(&self) -> [Option<&Path>; 4] {
        [&self.export_csv, &self.export_json, &self.export_markdown, &self.export_svg].map(Option::as_deref)
    }
}
