//! `queencount scale`: turns the flags into a [`Study`] of some [`Series`], runs it, and writes the results.
//!
//! `views` has the summary, the CSV, the JSON and the plot, and `timeline` the export for Perfetto.

mod timeline;
pub mod views;

use std::io;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use crate::cli::failure::{Failure, Outcome};
use crate::cli::options::{Reporting, explain_split};
use crate::cli::output::Exports;
use crate::cli::progress::Reporter;
use crate::cli::study::{StudyExports, document};
use crate::cli::values::Several;
use crate::cli::{human, signals, values};
use crate::error::Error;
use crate::puzzle::{Board, Engine};
use crate::scaling::{STANDARD_N, Scaling, Series, Study};
use crate::simd::Kernel;

/// Score this machine, or time a count on several thread counts
///
/// With no N, it times a fixed part of a large count for about a minute, and ends with a score for one thread and one for all.
/// N, --engine, --kernel and --split-rows each take a list, and each combination of their values is timed as a series of its own.
#[derive(Args)]
#[command(after_help = "\
Examples:
  queencount scale --export-markdown report.md
  queencount scale 19
  queencount scale 20 --threads 1..16 --export-svg scaling.svg --export-csv runs.csv
  queencount scale 16..17 --engine backtrack,checkerboard --label laptop --export-json laptop.json
  queencount scale 26 --sample-for 5s --weak --pin
  queencount scale 16 --engine backtrack --split-rows 1,2 --project 16,64,256")]
pub struct ScaleArgs {
    /// The size of the board, from 0 to 32, or several, such as 16..20 or 18,20 [default: the standard study]
    #[arg(value_name = "N", value_parser = values::size_list, allow_negative_numbers = true)]
    sizes: Option<Several<u32>>,
    /// Thread counts, such as 1,2,6 or 1..16; one thread is always timed [default: 1, 2, 4, ... and the cores]
    #[arg(short, long, value_name = "LIST", value_parser = values::thread_list, allow_hyphen_values = true)]
    threads: Option<Several<usize>>,
    /// Rounds, each of which times every thread count once [default: 3, or with no N as many as fill a minute]
    #[arg(long, value_name = "R", allow_negative_numbers = true)]
    repeat: Option<u32>,
    /// Project the speedup on these thread counts, which may be more than this machine has
    #[arg(long, value_name = "LIST", value_parser = values::thread_list, allow_hyphen_values = true, requires = "sizes")]
    project: Option<Several<usize>>,
    /// Methods of counting, separated by commas
    #[arg(long, default_value = "auto", value_delimiter = ',', value_parser = values::engine(), requires = "sizes")]
    engine: Vec<Engine>,
    /// Vector instructions to use, separated by commas
    #[arg(long, default_value = "auto", value_delimiter = ',', value_parser = values::kernel())]
    kernel: Vec<Kernel>,
    /// Backtrack, with a task for each placement of the first D rows and its mirror image; takes a list, such as 1,2 or 1..3
    #[arg(long, value_name = "D", value_parser = values::depth_list, allow_negative_numbers = true, requires = "sizes")]
    split_rows: Option<Several<u32>>,
    /// Time only a sample of the count, which lasts about this long on one thread
    #[arg(long, value_name = "TIME", value_parser = values::time, conflicts_with_all = ["project", "split_rows"], requires = "sizes")]
    sample_for: Option<Duration>,
    /// Do the sample once for each thread, so that the work grows with the threads (weak scaling)
    #[arg(long, requires = "sample_for")]
    weak: bool,
    /// Bind each thread to a core, using every physical core before any gets a second thread (Linux only)
    #[arg(long)]
    pin: bool,
    /// Name the study in its exports
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    label: Option<String>,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    exports: StudyExports,
    /// Write what each worker did on the most threads, for Perfetto
    #[arg(long, value_name = "FILE")]
    export_timeline: Option<PathBuf>,
}

type StudyExport = fn(&[Scaling], &mut dyn Write) -> io::Result<()>;

impl ScaleArgs {
    pub fn run(&self) -> Outcome {
        let token = signals::token();
        // The formats are in the order of `paths` below.
        let formats: [StudyExport; 5] = [
            views::write_csv,
            views::write_json,
            |all, out| document::write_markdown(views::passages(all), out),
            views::write_svg,
            timeline::write,
        ];
        let paths = self.exports.paths().into_iter().chain([self.export_timeline.as_deref()]);
        let exports = Exports::open(paths.zip(formats), self.reporting.json)?;
        let largest = Board::new(self.sizes().iter().copied().max().unwrap_or(0))?;
        let is_one_board = self.sizes.as_ref().is_some_and(|sizes| sizes.0.len() <= 1);
        let label = if is_one_board { format!("scale N={}", largest.n()) } else { "scale".to_owned() };
        let reporter = Reporter::new(label, self.reporting.quiet);
        let mut all = Vec::new();
        match reporter.counter().cancel_token(token).scale_into(&self.series(), &self.study(), &mut all) {
            // A stopped study still reports the runs that it finished.
            Ok(()) | Err(Error::Stopped) => {}
            Err(error) => return Err(explain_split(error, &largest)),
        }
        drop(reporter);
        let runs: usize = all.iter().map(|scaling| scaling.runs.len()).sum();
        if runs == 0 {
            return Err(Failure::incomplete("stopped before any run was finished, so nothing is exported"));
        }

        let summary: StudyExport = if self.reporting.json {
            views::write_json
        } else {
            |all, out| document::write_text(views::passages(all), out)
        };
        exports.or_on_stdout(summary)?.write(|export, out| export(&all, out))?;
        if all[0].finished {
            return Ok(());
        }
        Err(Failure::incomplete(format_args!(
            "stopped early: the results are those of {}",
            human::several(runs, "finished run")
        )))
    }

    fn sizes(&self) -> &[u32] {
        self.sizes.as_ref().map_or(&[STANDARD_N], |sizes| &sizes.0)
    }

    fn study(&self) -> Study {
        let threads = self.threads.clone().unwrap_or_default().0;
        let project = self.project.clone().unwrap_or_default().0;
        let mut study = Study::new().threads(threads).project(project).weak(self.weak).pin(self.pin);
        if let Some(rounds) = self.repeat {
            study = study.repeat(rounds);
        }
        if self.sizes.is_none() {
            study = study.standard();
        }
        if let Some(label) = &self.label {
            study = study.label(label);
        }
        if let Some(length) = self.sample_for {
            study = study.sample_for(length);
        }
        study.keeps_timeline = self.export_timeline.is_some();
        study
    }

    /// Each combination of a board, an engine, a kernel and a number of split rows, once.
    fn series(&self) -> Vec<Series> {
        let depths = &self.split_rows.clone().unwrap_or_default().0;
        // Only backtracking takes depths, so the checkerboard engine goes without them. If it is the only engine, the depths are
        // handed on all the same, for the library to refuse.
        let is_only_checkerboard = self.engine.iter().all(|&engine| engine == Engine::Checkerboard);
        let mut all = Vec::new();
        for (&n, &engine) in
            self.sizes().iter().flat_map(|n| self.engine.iter().map(move |engine| (n, engine)))
        {
            for unsplit in self.kernel.iter().map(|&kernel| Series::new(n).engine(engine).kernel(kernel)) {
                let is_split = !depths.is_empty() && (engine != Engine::Checkerboard || is_only_checkerboard);
                let own = if is_split {
                    depths.iter().map(|&rows| unsplit.split_rows(rows)).collect()
                } else {
                    vec![unsplit]
                };
                for series in own {
                    if !all.contains(&series) {
                        all.push(series);
                    }
                }
            }
        }
        all
    }
}
