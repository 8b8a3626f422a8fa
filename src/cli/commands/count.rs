//! `queencount count`.

use clap::Args;
use serde_json::json;

use super::merge::report_checks;
use crate::board::Board;
use crate::cli::answer::{SquareExports, SquaresExport, as_text, deliver};
use crate::cli::failure::{Failure, Outcome};
use crate::cli::options::{
    BreakingDown, Journaling, MethodFlags, Reporting, Selection, Threads, explain_split,
};
use crate::cli::output::{Exports, print, print_json};
use crate::cli::profile::Profiled;
use crate::cli::progress::{LONG_RUN, Reporter};
use crate::cli::saving::{Counted, count_saving, point_to_saved_work};
use crate::cli::values::Sizes;
use crate::cli::{human, json, messages, signals, values};
use crate::count::Count;
use crate::counter::Counter;
use crate::counting::profile_board;
use crate::error::Error;
use crate::journal::{JournalRun, count_with_journal};
use crate::method::Engine;
use crate::published::Verdict;
use crate::question::{Breakdown, Question};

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
  queencount count 16 --branches 1 --profile        Show what each of those branches costs
  queencount count 18 --squares --export-svg h.svg  Count for each square, and draw that
  queencount count 8 --queen b4 --queen d5          Solve Nauck's puzzle
  queencount count --board puzzle.txt               Take the board from a file
  queencount count 24                               Stop at any time; the same command resumes
  queencount count 24 --journal q24.journal         Keep the record of the work, to audit it
  queencount count 26 --journal 3.j --shard 3/16    Do one share of sixteen")]
pub struct CountArgs {
    /// The size of the board, from 0 to 32, or several, such as 4..12 with both ends, or 8,10
    #[arg(value_name = "N", value_parser = values::sizes, allow_negative_numbers = true, required_unless_present = "board")]
    sizes: Option<Sizes>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    method: MethodFlags,
    #[command(flatten)]
    breaking_down: BreakingDown,
    /// With --branches: backtrack, and show each branch's nodes, time and worker, and how well they balance
    #[arg(long, requires = "branches", conflicts_with_all = ["journal", "squares", "unique"])]
    profile: bool,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    journaling: Journaling,
    /// Keep no journal; otherwise a count of over about ten core-minutes saves itself, and the same command resumes
    #[arg(long, conflicts_with = "journal", help_heading = "Long runs")]
    no_journal: bool,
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
            Some(Sizes::Several(sizes)) => return self.run_several(sizes),
        };
        let board = &self.selection.given.board(n, self.reporting.quiet)?;
        if self.wants_a_journal() {
            return self.run_journaled(board, exports()?);
        }
        if self.profile {
            return exports().and_then(|_| self.run_profiled(board));
        }
        let (exports, counted) = (exports()?, self.count(board)?);
        let report = self.reporting.json.then(|| counted.as_json(breakdown));
        let printed = match counted.count.verdict.is_failure() {
            false => deliver(&counted.count, breakdown, exports, report),
            true => report.as_ref().map_or(Ok(()), print_json),
        };
        self.judge(&counted.count).and(printed).inspect(|()| counted.remove_journal())
    }

    fn wants_a_journal(&self) -> bool {
        self.journaling.is_asked_for() || self.journal_format.is_some()
    }

    fn counter(&self, reporter: &Reporter, n: u32) -> Counter {
        // A list may hold boards with fewer rows than the split.
        let rows = if matches!(self.sizes, Some(Sizes::Several(_))) { n } else { u32::MAX };
        let counter = self.method.apply(self.threads.apply(reporter.counter()), rows);
        self.breaking_down.apply(counter).unique(self.selection.unique).cancel_token(signals::token())
    }

    fn run_profiled(&self, board: &Board) -> Outcome {
        let reporter = Reporter::new(format_args!("N={}", board.n()), self.reporting.quiet);
        reporter.set_advice(Some(self.advice(board.n())));
        let settings = self.counter(&reporter, board.n()).0;
        let (count, profile) =
            profile_board(&settings, board).map_err(|error| explain_split(error, board))?;
        drop(reporter);
        let profiled = Profiled { count, profile, threads: settings.threads_for(board.n())? };
        if self.reporting.json {
            print_json(&profiled.as_json(self.breaking_down.breakdown()))
        } else {
            profiled.print()
        }
    }

    /// What is finished is printed, whatever ends the list. Each line starts with its N.
    fn run_several(&self, sizes: &[u32]) -> Outcome {
        let breakdown = self.breaking_down.breakdown();
        let for_one_board = [
            (self.wants_a_journal(), "--journal"),
            (self.profile, "--profile"),
            (self.exports.is_asked_for(), "--export-csv or --export-svg"),
            (!self.selection.given.is_empty(), "--board, --queen or --block"),
        ];
        if let Some((_, flag)) = for_one_board.into_iter().find(|&(given, _)| given) {
            return Err(Failure::input(format_args!(
                "a range or list of boards cannot be combined with {flag}: give one N"
            )));
        }
        for &n in sizes {
            Question::new(&Board::new(n)?, breakdown)?;
        }
        let mut unprinted = Vec::new();
        let outcome = sizes.iter().try_for_each(|&n| {
            let counted = self.count(&Board::new(n)?)?;
            let count = counted.count.clone();
            if self.reporting.json {
                unprinted.push(counted);
            } else if !count.verdict.is_failure() {
                as_text(&count, breakdown).lines().try_for_each(|line| print(format_args!("{n} {line}")))?;
                counted.remove_journal();
            }
            self.judge(&count)
        });
        if unprinted.is_empty() {
            return outcome;
        }
        let printed = print_json(&Vec::from_iter(unprinted.iter().map(|counted| counted.as_json(breakdown))));
        outcome.and(printed.inspect(|()| unprinted.iter().for_each(Counted::remove_journal)))
    }

    fn count(&self, board: &Board) -> Outcome<Counted> {
        let label = format!("N={}", board.n());
        let reporter = Reporter::new(&label, self.reporting.quiet);
        reporter.set_advice((!self.no_journal).then(|| self.advice(board.n())));
        let counter = self.counter(&reporter, board.n());
        if self.no_journal {
            return Counted::of(counter.count_board(board), board);
        }
        let (counted, saved) = count_saving(&counter, board, &reporter, self.reporting.quiet);
        match (counted, saved) {
            (Err(Failure::Incomplete(_)), Some((path, run))) => {
                Err(self.journaling.stopped_in(&path, &label, &run))
            }
            (counted, _) => counted,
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
        let backtracks =
            self.profile || self.method.engine == Engine::Backtrack || self.method.split_rows.is_some();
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

    fn judge(&self, count: &Count) -> Outcome {
        let Count { n, total, verdict, engine, kernel, .. } = *count;
        if verdict.is_failure() {
            return Err(Error::Mismatch(Box::new(count.clone())).into());
        }
        if matches!(verdict, Verdict::Mismatch(_)) {
            messages::warn(format_args!("N={n}: counted {total}, which {verdict}"));
        }
        if count.elapsed >= LONG_RUN && !self.reporting.quiet {
            let (time, threads) = (human::time(count.elapsed), human::several(count.threads, "thread"));
            let part = if count.resumed { " for the part that was left" } else { "" };
            messages::say(format_args!(
                "N={n} took {time}{part} ({engine}, {kernel}, {threads}); the result {verdict}"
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
        let counter = self.counter(&reporter, board.n());
        if journaling.begins_a_whole_count() && !reporting.quiet {
            point_to_saved_work(&counter, board);
        }
        let outcome = count_with_journal(&counter.0, board, &journal);
        drop(reporter);
        let Some((run, count)) = journaling.unless_passed_over(&label, outcome)? else { return Ok(()) };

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
