//! `queencount estimate`: samples a count, and prints its projected time and memory.

use std::time::Duration;

use clap::Args;

use crate::cli::failure::Outcome;
use crate::cli::options::{BreakingDown, Given, KernelChoice, Reporting, Threads};
use crate::cli::output::{print, print_json};
use crate::cli::progress::Reporter;
use crate::cli::{human, signals, values};
use crate::compute::Estimate;
use crate::puzzle::Engine;

/// Project the time and memory of a count, from a sample of its real work
///
/// The threads may be more than this machine has. Each is taken to have a core like this machine's.
#[derive(Args)]
#[command(after_help = "\
Examples:
  queencount estimate 24
  queencount estimate 24 --squares
  queencount estimate 28 --threads 64 --sample-for 5m")]
pub struct EstimateArgs {
    /// The size of the board, from 0 to 32
    #[arg(value_parser = values::size, allow_negative_numbers = true, required_unless_present = "board")]
    n: Option<u32>,
    /// How long to sample; longer narrows the range
    #[arg(long, value_name = "TIME", default_value = "5s", value_parser = values::time)]
    sample_for: Duration,
    #[command(flatten)]
    breaking_down: BreakingDown,
    #[command(flatten)]
    given: Given,
    #[command(flatten)]
    threads: Threads,
    /// Method of counting; auto picks the one that `count` would, but a count with --journal always uses checkerboard
    #[arg(long, default_value = "auto", value_parser = values::engine())]
    engine: Engine,
    #[command(flatten)]
    kernel: KernelChoice,
    #[command(flatten)]
    reporting: Reporting,
}

impl EstimateArgs {
    pub fn run(&self) -> Outcome {
        let board = self.given.board(self.n, self.reporting.quiet)?;
        let reporter = Reporter::new(format_args!("sampling N={}", board.n()), self.reporting.quiet);
        let counter = self.threads.apply(reporter.counter()).engine(self.engine).kernel(self.kernel.kernel);
        let counter = self.breaking_down.apply(counter).cancel_token(signals::token());
        let estimate = counter.estimate_board(&board, self.sample_for)?;
        drop(reporter);
        if self.reporting.json { print_json(&estimate) } else { print(as_text(&estimate)) }
    }
}

fn hours(time: Duration) -> f64 {
    time.as_secs_f64() / human::SECONDS_PER_HOUR
}

fn as_text(estimate: &Estimate) -> String {
    let Estimate { n, engine, kernel, shards, units, time, .. } = *estimate;
    let pieces = human::several(estimate.samples, "piece");
    let threads = human::several(estimate.threads, "thread");
    let [least, most] = estimate.core_time_range.map(|time| human::number(hours(time)));
    let core_hours = human::number(hours(estimate.core_time));
    let memory = human::bytes(estimate.memory);
    format!(
        "N={n}, projected from {pieces}, with the {engine} engine on the {kernel} kernel\n\
         core-hours  {core_hours} (likely {least} to {most})\n\
         time        {} on {threads}\n\
         memory      at most {memory} on {threads}\n\
         shards      {shards}, each taking {} on {threads}\n\
         units       {units}",
        human::time(time),
        human::time(time / shards),
    )
}
