//! `queencount term`: counts the solutions whose queens on even squares stand in exactly the given rows.

use clap::Args;
use serde::Serialize;

use crate::cli::failure::Outcome;
use crate::cli::options::{KernelChoice, Reporting, Threads};
use crate::cli::output::{print, print_json};
use crate::cli::progress::{LONG_RUN, Reporter};
use crate::cli::{human, messages, signals, values};
use crate::puzzle::serial::CountText;
use crate::simd::Kernel;

/// Count one part of a board's solutions, to compare with another program
///
/// A square is even if its row plus its column is. A term is the number of solutions in which exactly the given ROWS have their queen
/// on an even square. All the terms add up to the count.
#[derive(Args)]
#[command(after_help = "\
Examples:
  queencount term 24 0x333333    Print 446977386")]
pub struct TermArgs {
    /// The size of the board, from 0 to 32
    #[arg(value_parser = values::size, allow_negative_numbers = true)]
    n: u32,
    /// The rows, as a hex mask with bit r for row r
    #[arg(value_parser = values::mask, allow_negative_numbers = true)]
    rows: u32,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    kernel: KernelChoice,
    #[command(flatten)]
    reporting: Reporting,
}

#[derive(Serialize)]
struct TermJson {
    n: u32,
    count: CountText,
    kernel: Kernel,
    threads: usize,
    seconds: f64,
    rows: String,
}

impl TermArgs {
    pub fn run(&self) -> Outcome {
        let label = format!("term {} {:#x}", self.n, self.rows);
        let reporter = Reporter::new(&label, self.reporting.quiet);
        let counter = self.threads.apply(reporter.counter()).kernel(self.kernel.kernel);
        let term = counter.cancel_token(signals::token()).term(self.n, self.rows)?;
        drop(reporter);
        if term.elapsed >= LONG_RUN && !self.reporting.quiet {
            let time = human::time(term.elapsed);
            let threads = human::several(term.threads, "thread");
            messages::say(format_args!("{label} took {time} ({}, {threads})", term.kernel));
        }
        if !self.reporting.json {
            return print(term.total);
        }
        print_json(&TermJson {
            n: term.n,
            count: CountText(term.total),
            kernel: term.kernel,
            threads: term.threads,
            seconds: term.elapsed.as_secs_f64(),
            rows: format!("{:#x}", self.rows),
        })
    }
}
