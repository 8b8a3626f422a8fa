//! `queencount count`.

use std::ops::RangeInclusive;

use clap::Args;
use queencount::{Board, Breakdown, Counter, Engine, Error, Verdict};
use serde_json::{Value, json};

use super::journaled::Journaled;
use crate::answer::{Answer, SquareExports, deliver};
use crate::failure::{Failure, Outcome};
use crate::journaling::Journaling;
use crate::options::{BreakingDown, Method, Reporting, Selection, Threads, explain_split};
use crate::output::{print, print_json};
use crate::progress::{LONG_RUN, Reporter};
use crate::values::{self, Sizes};
use crate::{human, json, messages, signals};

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
pub struct Count {
    /// The size of the board, from 0 to 32, or a range such as 4..12 with both ends
    #[arg(value_name = "N", value_parser = values::sizes, allow_negative_numbers = true, required_unless_present = "board")]
    sizes: Option<Sizes>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    method: Method,
    #[command(flatten)]
    breaking_down: BreakingDown,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    journaling: Journaling,
    /// Join a count that was begun in this journal format; only the total from N=25 has a choice, of 1 or 2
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

impl Count {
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
            let (journaling, format, reporting) = (&self.journaling, self.journal_format, &self.reporting);
            let job = Journaled { board, breakdown, journaling, format, reporting };
            return job.run(exports()?, |reporter| self.counter(reporter, board.n()));
        }
        let (exports, count) = (exports()?, self.count(board)?);
        let report = self.reporting.json.then(|| as_json(&count));
        let answer = Answer {
            board,
            breakdown,
            total: count.total,
            branches: &count.branches,
            squares: &count.squares,
        };
        let printed = match (count.verdict.is_failure(), report) {
            (false, report) => deliver(&answer, exports, report),
            (true, Some(report)) => print_json(&json::joined(report, answer.as_json())),
            (true, None) => Ok(()),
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
                reports.push(as_json(&count));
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
        let mut words = vec![format!("queencount count {n}")];
        words.extend(match self.breaking_down.breakdown() {
            Breakdown::Branches(rows) => Some(format!("--branches {rows}")),
            Breakdown::Squares => Some("--squares".to_owned()),
            _ => None,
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

fn as_json(count: &queencount::Count) -> Value {
    let run = json!({
        "n": count.n,
        "count": count.total.to_string(),
        "engine": count.engine.name(),
        "kernel": count.kernel.name(),
        "threads": count.threads,
        "split_rows": count.split_rows,
        "seconds": count.elapsed.as_secs_f64(),
    });
    json::joined(
        json::joined(run, json::verdict(count.verdict)),
        count.classes.map_or(Value::Null, json::classes),
    )
}
