//! `queencount scale`.

mod caption;
mod data;
mod plot;
mod table;

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use queencount::{Board, Scaling, Study};

use crate::exports::Exports;
use crate::failure::{Failure, Outcome};
use crate::options::{Method, Reporting, explain_split};
use crate::progress::Reporter;
use crate::values::{self, ThreadList};
use crate::{human, signals};

/// Time the count on several thread counts
#[derive(Args)]
#[command(after_help = "\
Examples:
  queencount scale 19
  queencount scale 20 --threads 1..16 --export-svg scaling.svg --export-csv runs.csv
  queencount scale 16 --engine backtrack --split-rows 1 --project 16,64,256")]
pub struct Scale {
    /// The size of the board, from 0 to 32
    #[arg(value_parser = values::size, allow_negative_numbers = true)]
    n: u32,
    /// Thread counts, such as 1,2,6 or 1..16; one thread is always timed [default: 1, 2, 4, ... and the cores]
    #[arg(short, long, value_name = "LIST", value_parser = values::thread_list, allow_hyphen_values = true)]
    threads: Option<ThreadList>,
    /// Rounds, each of which times every thread count once
    #[arg(long, value_name = "R", default_value_t = Study::DEFAULT_REPEAT, allow_negative_numbers = true)]
    repeat: u32,
    /// Project the speedup that load balance allows on these thread counts
    #[arg(long, value_name = "LIST", value_parser = values::thread_list, allow_hyphen_values = true)]
    project: Option<ThreadList>,
    #[command(flatten)]
    method: Method,
    #[command(flatten)]
    reporting: Reporting,
    /// Write a row for each timed run
    #[arg(long, value_name = "FILE", help_heading = "Exports")]
    export_csv: Option<PathBuf>,
    /// Write the summary, the runs and the machine
    #[arg(long, value_name = "FILE", help_heading = "Exports")]
    export_json: Option<PathBuf>,
    /// Write the summary and the machine
    #[arg(long, value_name = "FILE", help_heading = "Exports")]
    export_markdown: Option<PathBuf>,
    /// Plot the time, the speedup and the efficiency
    #[arg(long, value_name = "FILE", help_heading = "Exports")]
    export_svg: Option<PathBuf>,
}

type Export = fn(&Scaling, &mut dyn Write) -> io::Result<()>;

impl Scale {
    pub fn run(&self) -> Outcome {
        let board = Board::new(self.n)?;
        let token = signals::token();
        let asked: [(_, Export); 4] = [
            (self.export_csv.as_deref(), data::write_csv),
            (self.export_json.as_deref(), data::write_json),
            (self.export_markdown.as_deref(), table::write_markdown),
            (self.export_svg.as_deref(), plot::write_svg),
        ];
        let exports = Exports::open(asked, self.reporting.json)?;
        let [threads, project] =
            [&self.threads, &self.project].map(|list| list.clone().unwrap_or_default().0);
        let study = Study::new().threads(threads).repeat(self.repeat).project(project);
        let reporter = Reporter::new(format_args!("scale N={}", self.n), self.reporting.quiet);
        let scaling = self
            .method
            .apply(reporter.counter(), u32::MAX)
            .cancel_token(token)
            .scale(self.n, &study)
            .map_err(|error| explain_split(error, &board))?;
        drop(reporter);
        if scaling.runs.is_empty() {
            return Err(Failure::incomplete("stopped before any run was finished, so nothing is exported"));
        }

        let summary: Export = if self.reporting.json { data::write_json } else { table::write_text };
        exports.or_on_stdout(summary)?.write(|export, out| export(&scaling, out))?;
        if scaling.finished {
            return Ok(());
        }
        Err(Failure::incomplete(format_args!(
            "stopped early: the results are those of {}",
            human::several(scaling.runs.len(), "finished run")
        )))
    }
}
