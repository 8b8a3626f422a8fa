//! `queencount list`: writes the solutions to stdout or a file, as the library finds them.

use std::io;
use std::io::{IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::Args;

use crate::cli::failure::{Failure, Outcome};
use crate::cli::options::{KernelChoice, Selection, Threads};
use crate::cli::output::{Output, is_stdout};
use crate::cli::progress::Reporter;
use crate::cli::{signals, values};
use crate::counter::Counter;
use crate::error::InputError;
use crate::notation::{Notation, SolutionWriter};
use crate::puzzle::limits::MAX_DRAWN;
use crate::puzzle::{Board, Solution};

/// A larger empty board has millions of solutions, and even the first thousand may take minutes. So drawing them all is refused
/// before the search starts.
const LARGEST_TRIED_FOR_SVG: u32 = 16;

/// Print the solutions in lexicographic order
#[derive(Args)]
#[command(after_help = "\
Examples:
  queencount list 6                                   Print each row's column, from 0
  queencount list 8 --queen b4 --queen d5 --format board
  queencount list 8 --unique --format svg -o 8.svg    Draw the twelve classes
  queencount list 8 --branches 1                      Group them by the queen of the first row
  queencount list 24 --limit 1")]
pub struct ListArgs {
    /// The size of the board, from 0 to 32
    #[arg(value_parser = values::size, allow_negative_numbers = true, required_unless_present = "board")]
    n: Option<u32>,
    /// How to write the solutions
    #[arg(long, default_value = "columns", value_parser = values::notation())]
    format: Notation,
    /// Short for --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Print columns from 1
    #[arg(long)]
    one_based: bool,
    /// Group the solutions by their queens on the first 1 or 2 rows, and count each group
    #[arg(long, value_name = "1|2", allow_negative_numbers = true, conflicts_with = "unique")]
    branches: Option<u32>,
    /// Stop after K solutions
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    limit: Option<u64>,
    /// Write to FILE, replacing an old one only when the new one is finished
    #[arg(short, long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    output: PathBuf,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    kernel: KernelChoice,
    /// Show no progress or remarks; warnings and errors still show
    #[arg(short, long)]
    quiet: bool,
}

impl ListArgs {
    pub fn run(&self) -> Outcome {
        let board = self.selection.given.board(self.n, self.quiet)?;
        let notation = if self.json { Notation::Json } else { self.format };
        notation.check_size(board.n())?;
        if self.branches.is_some() && self.limit.is_some() {
            return Err(Failure::input(
                "--limit would cut a branch short of its count: for a few solutions of one branch, give its queens by --queen",
            ));
        }
        let is_surely_too_many = board.n() > LARGEST_TRIED_FOR_SVG && self.selection.given.is_empty();
        if notation == Notation::Svg
            && is_surely_too_many
            && self.limit.is_none_or(|limit| limit > MAX_DRAWN as u64)
        {
            return Err(too_many_to_draw(self.branches.is_some()));
        }
        // A bar would break into the solutions on a terminal.
        let is_quiet = self.quiet || is_stdout(&self.output) && io::stdout().is_terminal();
        let reporter = Reporter::new(format_args!("listing N={}", board.n()), is_quiet);
        let counter = self.threads.apply(reporter.counter());
        let counter = counter.kernel(self.kernel.kernel).unique(self.selection.unique);
        // A draft must be removed on a signal, but a stream may block, and so must not wait for the token.
        let is_stream = is_stdout(&self.output) || self.output.exists() && !self.output.is_file();
        let counter = if is_stream { counter } else { counter.cancel_token(signals::token()) };
        let output = Output::create(&self.output)?;
        output.fill(|out| match self.write(&counter, &board, SolutionWriter::new(out, notation)) {
            Err(cause) if cause.get_ref().is_some_and(|cause| cause.is::<InputError>()) => {
                Ok(Err(too_many_to_draw(self.branches.is_some())))
            }
            outcome => outcome,
        })
    }

    /// Lists the solutions into `writer`, up to the limit. The outer error is the writer's, and the inner one the search's.
    fn write(
        &self,
        counter: &Counter,
        board: &Board,
        writer: SolutionWriter<impl Write>,
    ) -> io::Result<Outcome> {
        let mut writer = writer.one_based(self.one_based);
        let listed = match self.branches {
            Some(rows) => write_branches(&counter.clone().branches(rows), board, &mut writer)?,
            None => self.write_solutions(counter, board, &mut writer)?,
        };
        if listed.is_ok() {
            writer.finish()?;
        }
        Ok(listed)
    }

    fn write_solutions(
        &self,
        counter: &Counter,
        board: &Board,
        writer: &mut SolutionWriter<impl Write>,
    ) -> io::Result<Outcome> {
        let mut written = Ok(());
        let take = |batch: &[Solution]| {
            written = writer.write(batch);
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let listed = match self.limit {
            Some(limit) => counter.list_first(board, limit, take),
            None => counter.list(board, take),
        };
        written.map(|()| listed.map_err(Failure::from))
    }
}

fn write_branches(
    counter: &Counter,
    board: &Board,
    writer: &mut SolutionWriter<impl Write>,
) -> io::Result<Outcome> {
    let mut written = Ok(());
    let listed = counter.list_branches(board, |step| {
        written = writer.write_branch(step);
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    written.map(|()| listed.map_err(Failure::from))
}

fn too_many_to_draw(is_by_branch: bool) -> Failure {
    let first = if is_by_branch { "leave out --branches, and " } else { "" };
    Failure::input(format_args!("{}: {first}give --limit {MAX_DRAWN} or less", InputError::TooManyToDraw))
}
