//! `queencount count`.

use std::ops::RangeInclusive;

use clap::Args;
use queencount::{Board, Branch, Counter, Engine, Error, Square, Verdict};
use serde_json::{Value, json};

use super::journaled;
use crate::failure::{Failure, Outcome};
use crate::journaling::Journaling;
use crate::options::{Method, Reporting, Selection, Threads, explain_split};
use crate::output::{print, print_json};
use crate::progress::{LONG_RUN, Reporter};
use crate::values::{self, Sizes};
use crate::{human, json, messages, signals};

/// Count the solutions (the default command)
#[derive(Args)]
#[command(mut_arg("journal", |journal| journal.conflicts_with_all(["unique", "queen", "block", "branches", "split_rows"])))]
#[command(after_help = "\
Examples:
  queencount 19                                     Print the number alone
  queencount count 4..12                            Print N and its count, a line each
  queencount count 12 --branches 1                  Count under each queen of the first row
  queencount count 8 --queen b4 --queen d5          Solve Nauck's puzzle
  queencount count 24 --journal q24.journal         Stop at any time, and resume
  queencount count 26 --journal 3.j --shard 3/16    Do one share of sixteen")]
pub struct Count {
    /// The size of the board, from 0 to 32, or a range such as 4..12 with both ends
    #[arg(value_name = "N", value_parser = values::sizes, allow_negative_numbers = true)]
    sizes: Sizes,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    method: Method,
    /// Print the count under each placement of the first 1 or 2 rows
    #[arg(long, value_name = "ROWS", conflicts_with = "unique", allow_negative_numbers = true)]
    branches: Option<u32>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    journaling: Journaling,
}

impl Count {
    pub fn run(&self) -> Outcome {
        match (&self.sizes, self.journaling.is_asked_for()) {
            (&Sizes::One(n), true) => {
                journaled::count(n, &self.journaling, &self.reporting, |reporter| self.counter(reporter, n))
            }
            (&Sizes::One(n), false) => self.run_one(n),
            (Sizes::Range(sizes), _) => self.run_range(sizes.clone()),
        }
    }

    fn counter(&self, reporter: &Reporter, n: u32) -> Counter {
        // A range may hold boards with fewer rows than the split.
        let rows = if matches!(self.sizes, Sizes::Range(_)) { n } else { u32::MAX };
        let counter = self.method.apply(self.threads.apply(reporter.counter()), rows);
        self.branches
            .into_iter()
            .fold(counter, Counter::branches)
            .unique(self.selection.unique)
            .cancel_token(signals::token())
    }

    fn run_one(&self, n: u32) -> Outcome {
        let board = self.selection.board(n)?;
        let count = self.count(&board)?;
        let printed = if self.reporting.json {
            print_json(&as_json(&count, &board))
        } else if count.verdict.is_failure() {
            Ok(())
        } else if self.branches.is_some() {
            let line = |branch: &Branch| {
                branch.columns.iter().map(|column| format!("{column} ")).collect::<String>()
                    + &format!("{}\n", branch.count)
            };
            print(format_args!(
                "{}total {}",
                count.branches.iter().map(line).collect::<String>(),
                count.total
            ))
        } else {
            print(count.total)
        };
        self.judge(count).and(printed)
    }

    /// What is finished is printed, whatever ends the range.
    fn run_range(&self, sizes: RangeInclusive<u32>) -> Outcome {
        let for_one_board = [
            (self.journaling.is_asked_for(), "--journal"),
            (self.branches.is_some(), "--branches"),
            (self.selection.has_squares(), "--queen or --block"),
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
                reports.push(as_json(&count, &board));
            } else if !count.verdict.is_failure() {
                print(format_args!("{n} {}", count.total))?;
            }
            self.judge(count)
        });
        outcome.and(if reports.is_empty() { Ok(()) } else { print_json(&reports.into()) })
    }

    /// A count that fails its check is returned too, so that a report can show it.
    fn count(&self, board: &Board) -> Outcome<queencount::Count> {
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
        let command = format!("queencount count {n} --journal q{n}.journal");
        let is_plain_total =
            !self.selection.has_squares() && !self.selection.unique && self.branches.is_none();
        match (is_plain_total, self.method.engine == Engine::Backtrack || self.method.split_rows.is_some()) {
            (true, false) => format!("{start}.\nTo be able to resume, run:\n  {command}"),
            (true, true) => {
                format!("{start}.\nThe checkerboard engine is faster, and can resume:\n  {command}")
            }
            _ if self.selection.unique => format!(
                "{start}.\nTo be able to resume, run:\n  {command}\n  queencount merge q{n}.journal --unique"
            ),
            (false, _) => format!("{start}.\nOnly the plain total can resume, with:\n  {command}"),
        }
    }

    fn judge(&self, count: queencount::Count) -> Outcome {
        let queencount::Count { n, total, verdict, engine, kernel, .. } = count;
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
}

fn as_json(count: &queencount::Count, board: &Board) -> Value {
    let run = json!({
        "n": count.n,
        "count": count.total.to_string(),
        "engine": count.engine.name(),
        "kernel": count.kernel.name(),
        "threads": count.threads,
        "split_rows": count.split_rows,
        "seconds": count.elapsed.as_secs_f64(),
    });
    let mut report = json::joined(run, json::verdict(count.verdict));
    if !count.branches.is_empty() {
        let branch =
            |branch: &Branch| json!({ "columns": branch.columns, "count": branch.count.to_string() });
        report["branches"] = count.branches.iter().map(branch).collect();
    }
    if let Some(classes) = count.classes {
        report = json::joined(report, json::classes(classes));
    }
    for (name, squares) in [("queens", board.queens()), ("blocked", board.blocked())] {
        if !squares.is_empty() {
            report[name] = squares.iter().map(|&Square { row, column }| json!([row, column])).collect();
        }
    }
    report
}
