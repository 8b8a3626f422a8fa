//! `queencount count`: counts one board or several, and prints the results. [`CountArgs::run`] takes one of four ways:
//!
//! | arguments | function | call to the library |
//! |---|---|---|
//! | one board, as in `count 22` | `count`, which lets a long count save itself | `Counter::run_count` |
//! | a range or list of boards | `run_several`, which calls `count` for each | `Counter::run_count` |
//! | `--journal` | `run_journaled` | `Counter::run_count` |
//! | `--profile` | `run_profiled` | `Counter::profile` |

use std::time::{Duration, Instant};

use clap::Args;
use serde::Serialize;

use super::merge::report_checks;
use crate::cli::answer::{SquareExports, SquaresExport, as_text, deliver};
use crate::cli::failure::{Failure, Outcome};
use crate::cli::json::{AnswerJson, MethodJson};
use crate::cli::options::{
    BreakingDown, Journaling, MethodFlags, Reporting, Selection, Threads, explain_split,
};
use crate::cli::output::{Exports, print, print_json};
use crate::cli::profile::Profiled;
use crate::cli::progress::{LONG_RUN, Reporter};
use crate::cli::values::Sizes;
use crate::cli::{human, messages, saving, signals, values};
use crate::compute::Counted;
use crate::counter::Counter;
use crate::error::Error;
use crate::journal::JournalRun;
use crate::puzzle::{Board, Breakdown, Count, Engine, Question, Verdict};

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
  queencount count 23..24 --time-limit 2h           Save and stop after two hours
  queencount count 24 --journal q24.journal         Keep the record of the work in this file
  queencount count 26 --journal 3.j --shard 3/16    Do one shard of sixteen")]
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
    /// Keep no journal; otherwise a count that needs over about ten minutes of one core saves itself, and the same command resumes
    #[arg(long, conflicts_with = "journal", help_heading = "Long runs")]
    no_journal: bool,
    /// The journal's format, 1 or 2; needed only to join a count of N=21 or more that version 0.1.0 began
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

/// A count that is still to be printed. A count that fails its check is kept too, so that a report can show it.
struct Unprinted {
    count: Count,
    /// The run on the automatic journal, if the count saved itself.
    saved: Option<JournalRun>,
}

/// The JSON of a count with no `--journal`.
#[derive(Serialize)]
struct CountJson<'a> {
    #[serde(flatten)]
    answer: AnswerJson<'a>,
    #[serde(flatten)]
    method: MethodJson,
    /// `units` and `units_computed` are there only if the count saved itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    units: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    units_computed: Option<u32>,
}

/// The JSON of a count or a shard with `--journal`, finished or not.
#[derive(Serialize)]
struct JournaledJson<'a> {
    #[serde(flatten)]
    answer: AnswerJson<'a>,
    engine: Engine,
    shard: Option<String>,
    finished: bool,
    #[serde(flatten)]
    run: &'a JournalRun,
}

impl Unprinted {
    fn as_json(&self, breakdown: Breakdown) -> CountJson<'_> {
        CountJson {
            answer: AnswerJson::of(&self.count, breakdown),
            method: MethodJson::of(&self.count),
            units: self.saved.as_ref().map(|run| run.units),
            units_computed: self.saved.as_ref().map(|run| run.units_computed),
        }
    }
}

impl CountArgs {
    pub fn run(&self) -> Outcome {
        self.refuse_a_limit_that_would_lose_work()?;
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
            // A profile has no squares to export, so this call only refuses the export flags.
            exports()?;
            return self.run_profiled(board);
        }
        let exports = exports()?;
        let time_limit = self.journaling.time_limit;
        let counted = self.count(board, saving::shortest_saved(false, time_limit), time_limit)?;
        let report = self.reporting.json.then(|| counted.as_json(breakdown));
        let printed = match counted.count.verdict.is_failure() {
            false => deliver(&counted.count, breakdown, exports, report),
            true => report.as_ref().map_or(Ok(()), print_json),
        };
        self.judge(&counted.count).and(printed)?;
        saving::put_journals_away([&counted.count], self.reporting.quiet);
        Ok(())
    }

    /// Whether the flags force the backtracking engine.
    fn backtracks(&self) -> bool {
        self.profile || self.method.engine == Engine::Backtrack || self.method.split_rows.is_some()
    }

    fn refuse_a_limit_that_would_lose_work(&self) -> Outcome {
        let cause = match self.journaling.time_limit {
            None => return Ok(()),
            Some(_) if self.no_journal => "--no-journal saves none",
            Some(_) if self.backtracks() => "backtracking cannot save any",
            Some(_) if !self.wants_a_journal() && saving::directory().is_none() => {
                "there is no home to save it in: give --journal"
            }
            Some(_) => return Ok(()),
        };
        Err(Failure::input(format_args!("--time-limit would lose the count's work, since {cause}")))
    }

    fn wants_a_journal(&self) -> bool {
        self.journaling.is_asked_for() || self.journal_format.is_some()
    }

    /// The counter that the flags describe, which reports to `reporter` and stops on a signal.
    fn counter(&self, reporter: &Reporter, n: u32) -> Counter {
        // A list may hold boards with fewer rows than the split.
        let rows = if matches!(self.sizes, Some(Sizes::Several(_))) { n } else { u32::MAX };
        let counter = self.threads.apply(reporter.counter());
        let counter = self.method.apply(counter, rows);
        self.breaking_down.apply(counter).unique(self.selection.unique).cancel_token(signals::token())
    }

    fn run_profiled(&self, board: &Board) -> Outcome {
        let reporter = Reporter::new(format_args!("N={}", board.n()), self.reporting.quiet);
        reporter.set_advice(Some(self.advice(board.n())));
        let counter = self.counter(&reporter, board.n());
        let profiled = Profiled(counter.profile(board).map_err(|error| explain_split(error, board))?);
        drop(reporter);
        if self.reporting.json {
            print_json(&profiled.as_json(self.breaking_down.breakdown()))
        } else {
            profiled.print()
        }
    }

    /// Counts a range or list of boards. What is finished is printed, whatever ends the list.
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
        let boards = sizes.iter().map(|&n| Board::new(n)).collect::<Result<Vec<_>, _>>()?;
        // Every board is checked before the first is counted.
        for board in &boards {
            Question::new(board, breakdown)?;
        }
        let counter = self.breaking_down.apply(Counter::new());
        let has_long_count = boards.len() > 1 && saving::has_long_count(&counter, &boards)?;
        let shortest_saved = saving::shortest_saved(has_long_count, self.journaling.time_limit);
        let mut all = Vec::new();
        let outcome = self.count_each(&boards, shortest_saved, &mut all);
        let reports = Vec::from_iter(
            all.iter().filter(|_| self.reporting.json).map(|counted| counted.as_json(breakdown)),
        );
        let printed = if reports.is_empty() { Ok(()) } else { print_json(&reports) };
        outcome.and(printed)?;
        // Until now the same command may have to print every count again.
        saving::put_journals_away(all.iter().map(|counted| &counted.count), self.reporting.quiet);
        Ok(())
    }

    /// Counts `boards` into `all`, up to the first failure. Text is printed as it comes, with N at the start of each line.
    fn count_each(&self, boards: &[Board], shortest_saved: Duration, all: &mut Vec<Unprinted>) -> Outcome {
        let start = Instant::now();
        for board in boards {
            let time_left = self.journaling.time_limit.map(|limit| limit.saturating_sub(start.elapsed()));
            all.push(self.count(board, shortest_saved, time_left)?);
            let count = &all[all.len() - 1].count;
            if !self.reporting.json && !count.verdict.is_failure() {
                for line in as_text(count, self.breaking_down.breakdown()).lines() {
                    print(format_args!("{} {line}", count.n))?;
                }
            }
            self.judge(count)?;
        }
        Ok(())
    }

    /// Counts a board that has no `--journal`. The count saves itself if it takes one core longer than `shortest_saved`.
    fn count(
        &self,
        board: &Board,
        shortest_saved: Duration,
        time_limit: Option<Duration>,
    ) -> Outcome<Unprinted> {
        let label = format!("N={}", board.n());
        let reporter = Reporter::new(&label, self.reporting.quiet);
        reporter.set_advice((!self.no_journal).then(|| self.advice(board.n())));
        let mut counter = self.counter(&reporter, board.n());
        if let Some(directory) = saving::directory().filter(|_| !self.no_journal) {
            counter = counter.save_in(directory, shortest_saved);
        }
        if let Some(limit) = time_limit {
            counter = counter.time_limit(limit);
        }
        let outcome = counter.run_count(board);
        if let Err(Error::Mismatch(_) | Error::WrongTotal { .. } | Error::Inconsistent { .. }) = outcome
            && let Some(path) = reporter.journal()
        {
            let path = path.display();
            reporter.say(format_args!(
                "{path} is kept: `audit --all` on it finds the wrong units. Move it away to count afresh"
            ));
        }
        match outcome {
            Ok(Counted { count: Some(count), saved, .. }) => Ok(Unprinted { count, saved }),
            Ok(Counted { saved: Some(run), .. }) => Err(self.journaling.stopped(&label, &run)),
            Ok(_) => Err(Error::Stopped.into()),
            Err(Error::Mismatch(count)) => Ok(Unprinted { count: *count, saved: None }),
            Err(error) => Err(explain_split(error, board)),
        }
    }

    /// What to tell a user whose count turns out to be long and is not being saved: the command that could resume.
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
        if self.selection.unique {
            format!(
                "{start}.\nTo be able to resume, run:\n  {command}\n  queencount merge q{n}.journal --unique"
            )
        } else if !self.selection.given.is_empty() {
            format!(
                "{start}.\nThe checkerboard engine can resume, but is slow if many squares are ruled out:\n  {command}"
            )
        } else if self.backtracks() {
            format!("{start}.\nThe checkerboard engine is faster, and can resume:\n  {command}")
        } else {
            format!("{start}.\nTo be able to resume, run:\n  {command}")
        }
    }

    /// Fails if `count` failed its check. Otherwise warns of a mismatch that is no failure, and says how a long count went.
    fn judge(&self, count: &Count) -> Outcome {
        let Count { n, total, verdict, engine, kernel, .. } = *count;
        if verdict.is_failure() {
            return Err(Error::Mismatch(Box::new(count.clone())).into());
        }
        if matches!(verdict, Verdict::Mismatch(_)) {
            messages::warn(format_args!("N={n}: counted {total}, which {verdict}"));
        }
        if count.elapsed >= LONG_RUN && !self.reporting.quiet {
            let time = human::time(count.elapsed);
            let threads = human::several(count.threads, "thread");
            let part = if count.resumed { " for the part that was left" } else { "" };
            messages::say(format_args!(
                "N={n} took {time}{part} ({engine}, {kernel}, {threads}); the total {verdict}"
            ));
        }
        Ok(())
    }

    /// Counts a board, or one shard of it, into the journal that the user named.
    fn run_journaled(&self, board: &Board, exports: Exports<SquaresExport>) -> Outcome {
        let Self { journaling, reporting, .. } = self;
        let mut journal = journaling.journal("--journal-format")?;
        if let Some(format) = self.journal_format {
            journal = journal.format(format);
        }
        let label = journaling.label(format!("N={}", board.n()));
        let reporter = Reporter::new(&label, reporting.quiet);
        let counter = self.counter(&reporter, board.n());
        if journaling.begins_a_whole_count() && !reporting.quiet {
            saving::point_to_saved_work(&counter, board)?;
        }
        let outcome = counter.journal(journal).run_count(board);
        drop(reporter);
        let Some(Counted { count, saved: Some(run), .. }) = journaling.unless_passed_over(&label, outcome)?
        else {
            return Ok(());
        };

        let breakdown = self.breaking_down.breakdown();
        let report = reporting.json.then(|| JournaledJson {
            answer: AnswerJson::of_journals(Some(board.n()), count.as_ref(), breakdown),
            engine: Engine::Checkerboard,
            shard: journaling.shard().map(|shard| shard.to_string()),
            finished: run.is_finished(),
            run: &run,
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
            let time = human::time(run.elapsed);
            let threads = human::several(run.threads, "thread");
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
