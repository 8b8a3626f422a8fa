//! `queencount count`.

use std::ops::RangeInclusive;

use clap::Args;
use serde_json::{Value, json};

use super::merge::report_checks;
use crate::board::Board;
use crate::cli::answer::{SquareExports, SquaresExport, deliver};
use crate::cli::failure::{Failure, Outcome};
use crate::cli::options::{
    BreakingDown, Journaling, MethodFlags, Reporting, Selection, Threads, explain_split,
};
use crate::cli::output::{Exports, print, print_json};
use crate::cli::progress::{LONG_RUN, Reporter};
use crate::cli::values::Sizes;
use crate::cli::{human, json, messages, signals, values};
use crate::count::Count;
use crate::counter::Counter;
use crate::error::Error;
use crate::journal::{JournalRun, count_with_journal};
use crate::method::Engine;
use crate::published::Verdict;
use crate::question::Breakdown;

/// Count the solutions (the default command)
#[derive(Args)]
#[command(mut_arg("journal", |journal| journal.conflicts_with_all(["unique", "split_rows"])))]
#[command(mut_arg("shard", |shard| shard.conflicts_with_all(["export_csv", "export_svg"])))]
#[command(mut_arg("unique", |unique| unique.conflicts_with_all(["branches", "squares"])))]
#[command(after_help = "\
Examples:
  queencount 19                                     Print the number alone
  queencount count 4..12                            Print N and its count, a line each
  queencount count 12 --branches 1                  Count under each queen of the first row
  queencount count 18 --squares --export-svg h.svg  Count for each square, and draw that
  queencount count 8 --queen b4 --queen d5          Solve Nauck's puzzle
  queencount count --board puzzle.txt               Take the board from a file
  queencount count 24 --journal q24.journal         Stop at any time, and resume
  queencount count 26 --journal 3.j --shard 3/16    Do one share of sixteen")]
pub struct CountArgs {
    /// The size of the board, from 0 to 32, or a range such as 4..12 with both ends
    #[arg(value_name = "N", value_parser = values::sizes, allow_negative_numbers = true, required_unless_present = "board")]
    sizes: Option<Sizes>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    method: MethodFlags,
    #[command(flatten)]
    breaking_down: BreakingDown,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    journaling: Journaling,
    /// Join a count that was begun in this journal format; only the total from N=21 has a choice, of 1 or 2
    #[arg(
        long,
        value_name = "F",
        requires = "journal",
        overrides_with = "journal_format",
        help_heading = "Long runs"
    )]
    journal_format: Option<u32>,
    #[command(flatten)]
    exports: SquareExports,
}

impl CountArgs {
    pub fn run(&self) -> Outcome {
        let breakdown = self.breaking_down.breakdown();
        let exports = || self.exports.open(breakdown, self.reporting.json);
        let n = match &self.sizes {
            None => None,
            &Some(Sizes::One(n)) => Some(n),
            Some(Sizes::Range(sizes)) => return exports().and_then(|_| self.run_range(sizes.clone())),
        };
        let board = &self.selection.given.board(n, self.reporting.quiet)?;
        if self.wants_a_journal() {
            return self.run_journaled(board, exports()?);
        }
        let (exports, count) = (exports()?, self.count(board)?);
        let printed =
            match (count.verdict.is_failure(), self.reporting.json.then(|| as_json(&count, breakdown))) {
                (false, report) => deliver(&count, breakdown, exports, report),
                (true, report) => report.as_ref().map_or(Ok(()), print_json),
            };
        self.judge(count).and(printed)
    }

    fn wants_a_journal(&self) -> bool {
        self.journaling.is_asked_for() || self.journal_format.is_some()
    }

    fn counter(&self, reporter: &Reporter, n: u32) -> Counter {
        // A range may hold boards with fewer rows than the split.
        let rows = if matches!(self.sizes, Some(Sizes::Range(_))) { n } else { u32::MAX };
        let counter = self.method.apply(self.threads.apply(reporter.counter()), rows);
        self.breaking_down.apply(counter).unique(self.selection.unique).cancel_token(signals::token())
    }

    /// What is finished is printed, whatever ends the range.
    fn run_range(&self, sizes: RangeInclusive<u32>) -> Outcome {
        let for_one_board = [
            (self.wants_a_journal(), "--journal"),
            (self.breaking_down.breakdown() != Breakdown::None, "--branches or --squares"),
            (!self.selection.given.is_empty(), "--board, --queen or --block"),
        ];
        if let Some((_, flag)) = for_one_board.into_iter().find(|&(given, _)| given) {
            return Err(Failure::input(format_args!(
                "a range of boards cannot be combined with {flag}: give one N"
            )));
        }
        let mut reports = Vec::new();
        let outcome = sizes.into_iter().try_for_each(|n| {
            let board = Board::new(n)?;
            let count = self.count(&board)?;
            if self.reporting.json {
                reports.push(as_json(&count, Breakdown::None));
            } else if !count.verdict.is_failure() {
                print(format_args!("{n} {}", count.total))?;
            }
            self.judge(count)
        });
        outcome.and(if reports.is_empty() { Ok(()) } else { print_json(&reports.into()) })
    }

    /// A count that fails its check is returned too, so that a report can show it.
    fn count(&self, board: &Board) -> Outcome<Count> {
        let n = board.n();
        let reporter =
            Reporter::new(format_args!("N={n}"), self.reporting.quiet).with_advice(Some(self.advice(n)));
        match self.counter(&reporter, n).count_board(board) {
            Err(Error::Mismatch(count)) => Ok(*count),
            count => count.map_err(|error| explain_split(error, board)),
        }
    }

    fn advice(&self, n: u32) -> String {
        let start = "this will take over ten minutes, and a stop would lose it all";
        let mut words = vec![format!("queencount count {n}")];
        words.extend(match self.breaking_down.breakdown() {
            Breakdown::Branches(rows) => Some(format!("--branches {rows}")),
            Breakdown::Squares => Some("--squares".to_owned()),
            Breakdown::None => None,
        });
        words.extend(self.selection.given.flags());
        let command = format!("{} --journal q{n}.journal", words.join(" "));
        let backtracks = self.method.engine == Engine::Backtrack || self.method.split_rows.is_some();
        if self.selection.unique {
            format!(
                "{start}.\nTo be able to resume, run:\n  {command}\n  queencount merge q{n}.journal --unique"
            )
        } else if !self.selection.given.is_empty() {
            format!(
                "{start}.\nThe checkerboard engine can resume, but is slow if many squares are ruled out:\n  {command}"
            )
        } else if backtracks {
            format!("{start}.\nThe checkerboard engine is faster, and can resume:\n  {command}")
        } else {
            format!("{start}.\nTo be able to resume, run:\n  {command}")
        }
    }

    fn judge(&self, count: Count) -> Outcome {
        let Count { n, total, verdict, engine, kernel, .. } = count;
        if verdict.is_failure() {
            return Err(Error::Mismatch(Box::new(count)).into());
        }
        if matches!(verdict, Verdict::Mismatch(_)) {
            messages::warn(format_args!("N={n}: counted {total}, which {verdict}"));
        }
        if count.elapsed >= LONG_RUN && !self.reporting.quiet {
            let (time, threads) = (human::time(count.elapsed), human::several(count.threads, "thread"));
            messages::say(format_args!(
                "N={n} took {time} ({engine}, {kernel}, {threads}); the result {verdict}"
            ));
        }
        Ok(())
    }

    fn run_journaled(&self, board: &Board, exports: Exports<SquaresExport>) -> Outcome {
        let Self { journaling, reporting, .. } = self;
        let mut journal = journaling.journal()?;
        if let Some(format) = self.journal_format {
            journal = journal.format(format);
        }
        let label = journaling.label(format!("N={}", board.n()));
        let reporter = Reporter::new(&label, reporting.quiet);
        let (run, count) = count_with_journal(&self.counter(&reporter, board.n()).0, board, &journal)?;
        drop(reporter);

        let breakdown = self.breaking_down.breakdown();
        let report = reporting.json.then(|| {
            let none = json!({ "n": board.n(), "engine": Engine::Checkerboard, "count": null });
            let counted =
                count.as_ref().map(|count| json::without(json::of_count(count, breakdown), &["split_rows"]));
            json::joined(counted.unwrap_or(none), journaling.as_json(&run))
        });
        let printed = match (report, &count) {
            (report, Some(count)) => deliver(count, breakdown, exports, report),
            (Some(report), None) => print_json(&report),
            (None, None) if run.is_finished() => {
                print(format_args!("{label} is finished; merge the journals for the total"))
            }
            (None, None) => Ok(()),
        };
        if !run.is_finished() {
            return Err(journaling.stopped(&label, &run));
        }
        let is_brief = reporting.quiet || run.elapsed < LONG_RUN;
        if !is_brief {
            let (time, threads) = (human::time(run.elapsed), human::several(run.threads, "thread"));
            let JournalRun { units_computed, units, kernel, .. } = run;
            messages::say(format_args!(
                "{label} took {time} for {units_computed} of its {units} units ({kernel}, {threads})"
            ));
        }
        if let Some(count) = &count {
            report_checks(count, is_brief);
        }
        printed
    }
}

/// Only a sum of units is checked modulo 8.
fn as_json(count: &Count, breakdown: Breakdown) -> Value {
    json::without(json::of_count(count, breakdown), &["agrees_modulo_8"])
}
