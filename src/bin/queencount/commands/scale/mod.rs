//! `queencount scale`.

mod caption;
mod data;
mod plot;
mod table;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use queencount::{Board, Scaling, Study};

use crate::failure::{Failure, Outcome};
use crate::options::{Method, Reporting, explain_split};
use crate::output::{Output, is_standard, resolve};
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
        let open = |(path, export)| Ok((Output::create(path)?, export));
        let exports: Vec<(Output, Export)> = self.exports()?.into_iter().map(open).collect::<Outcome<_>>()?;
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

        // One export that fails must not cost the others.
        let written = Vec::from_iter(
            exports.into_iter().map(|(output, export)| output.fill(|out| export(&scaling, out).map(Ok))),
        );
        written
            .into_iter()
            .filter(|outcome| !matches!(outcome, Err(Failure::ClosedPipe)))
            .collect::<Outcome>()?;
        if scaling.finished {
            return Ok(());
        }
        Err(Failure::incomplete(format_args!(
            "stopped early: the results are those of {}",
            human::several(scaling.runs.len(), "finished run")
        )))
    }

    /// The summary goes to stdout unless an export does.
    fn exports(&self) -> Outcome<Vec<(&Path, Export)>> {
        let stdout = Path::new("-");
        let asked: [(_, Export); 5] = [
            (self.export_csv.as_deref(), data::write_csv),
            (self.export_json.as_deref(), data::write_json),
            (self.export_markdown.as_deref(), table::write_markdown),
            (self.export_svg.as_deref(), plot::write_svg),
            (self.reporting.json.then_some(stdout), data::write_json),
        ];
        let mut exports =
            Vec::from_iter(asked.into_iter().filter_map(|(path, export)| Some((path?, export))));
        for (place, (path, _)) in exports.iter().enumerate() {
            if exports[..place].iter().any(|(other, _)| resolve(other) == resolve(path)) {
                let name = if is_standard(path) { Path::new("stdout") } else { path };
                return Err(Failure::input(format_args!("two exports cannot both go to {}", name.display())));
            }
        }
        if !exports.iter().any(|(path, _)| is_standard(path)) {
            exports.push((stdout, table::write_text));
        }
        Ok(exports)
    }
}
