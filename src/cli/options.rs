//! Flags that several commands share. Each struct is flattened into a command's arguments, and hands its values to the library.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use clap::Args;

use super::failure::{Failure, Outcome};
use super::input::is_stdin;
use super::output::is_stdout;
use super::{human, input, messages, values};
use crate::counter::Counter;
use crate::error::{Error, InputError};
use crate::journal::{Journal, JournalRun, Shard};
use crate::notation::ParseError;
use crate::puzzle::{Board, Breakdown, Engine, Square};
use crate::simd::Kernel;

/// The command's arguments, for the advice on how to resume. Where Python runs the command, the process has other arguments.
pub static ARGUMENTS: OnceLock<Vec<OsString>> = OnceLock::new();

#[derive(Args)]
pub struct Threads {
    /// Threads to work on [default: RAYON_NUM_THREADS, else the usable cores]
    #[arg(short, long, value_name = "T", value_parser = values::threads, allow_negative_numbers = true, overrides_with = "threads")]
    threads: Option<usize>,
}

impl Threads {
    pub fn apply(&self, counter: Counter) -> Counter {
        if let Some(threads) = self.threads { counter.threads(threads) } else { counter }
    }
}

#[derive(Args)]
pub struct KernelChoice {
    /// Vector instructions to use; auto picks the widest that the processor has
    #[arg(long, default_value = "auto", value_parser = values::kernel())]
    pub kernel: Kernel,
}

#[derive(Args)]
pub struct MethodFlags {
    /// Method of counting; auto picks the faster one for the job
    #[arg(long, default_value = "auto", value_parser = values::engine())]
    pub engine: Engine,
    #[command(flatten)]
    pub kernel: KernelChoice,
    /// Backtrack with a task for each placement of the first D rows; on a symmetric board, one also stands for its mirror image
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    pub split_rows: Option<u32>,
}

impl MethodFlags {
    /// Hands the flags to `counter`, with `--split-rows` cut down to `most_rows`.
    pub fn apply(&self, counter: Counter, most_rows: u32) -> Counter {
        let counter = counter.engine(self.engine).kernel(self.kernel.kernel);
        match self.split_rows {
            Some(rows) if most_rows > 0 => counter.split_rows(rows.min(most_rows)),
            _ => counter,
        }
    }
}

/// Turns `error` into a failure. If `--split-rows` was too deep for `board`, the message names a depth that works.
pub fn explain_split(error: Error, board: &Board) -> Failure {
    match error {
        Error::Input(cause @ InputError::TooManySubtrees { .. }) => {
            Failure::input(format_args!("{cause}, such as --split-rows {}", board.deepest_split()))
        }
        _ => error.into(),
    }
}

/// Which solutions are meant.
#[derive(Args)]
pub struct Selection {
    /// Treat solutions that are rotations or reflections of each other as one
    #[arg(long, conflicts_with_all = ["queen", "block", "board"])]
    pub unique: bool,
    #[command(flatten)]
    pub given: Given,
}

/// What stands on the board beforehand.
#[derive(Args)]
pub struct Given {
    /// Take the board from FILE: a grid of . * # and Q, JSON, or an instance from CSPLib; N may be left out
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
    /// Put a given queen on ROW,COL (from 0, row 0 on top) or on a square such as b4; repeatable
    #[arg(long, value_name = "SQUARE", allow_hyphen_values = true)]
    queen: Vec<String>,
    /// Block a square, so that no queen may stand on it; repeatable
    #[arg(long, value_name = "SQUARE", allow_hyphen_values = true)]
    block: Vec<String>,
}

impl Given {
    pub fn is_empty(&self) -> bool {
        self.board.is_none() && self.queen.is_empty() && self.block.is_empty()
    }

    /// The flags that were given, quoted for a shell.
    pub fn flags(&self) -> impl Iterator<Item = String> {
        let board = self.board.iter().map(|path| ("--board", path.to_string_lossy()));
        let squares = [("--queen", &self.queen), ("--block", &self.block)]
            .into_iter()
            .flat_map(|(flag, squares)| squares.iter().map(move |square| (flag, square.into())));
        board
            .chain(squares)
            .map(|(flag, value)| format!("{flag} {}", shlex::try_quote(&value).unwrap_or_default()))
    }

    /// The board of size `n`, or from `--board`, with the given squares. Clap has made sure that there is a size or a file.
    pub fn board(&self, n: Option<u32>, is_quiet: bool) -> Outcome<Board> {
        let board = match &self.board {
            Some(path) => read_board(path, n, is_quiet)?,
            None => Board::new(n.unwrap_or_default())?,
        };
        Ok(with_squares(board, &self.queen, &self.block)?)
    }
}

/// Adds given `queens` and `blocked` squares, as people write them.
pub fn with_squares(mut board: Board, queens: &[String], blocked: &[String]) -> Result<Board, InputError> {
    let n = board.n();
    for text in queens {
        board = board.queen(Square::parse(text, n)?)?;
    }
    for text in blocked {
        board = board.block(Square::parse(text, n)?)?;
    }
    Ok(board)
}

fn read_board(path: &Path, n: Option<u32>, is_quiet: bool) -> Outcome<Board> {
    let name = input::name(path);
    let text = input::open(path)?;
    let board = match n {
        Some(n) => Board::read_of_size(text, n),
        None => Board::read(text),
    };
    let board = board.map_err(|error| match error {
        ParseError::Io(cause) => Failure::io("read", &name, cause),
        error => Failure::input(format_args!("{name}: {error}")),
    })?;
    if !is_quiet {
        let n = board.n();
        let queens = human::several(board.queens().len(), "queen");
        messages::say(format_args!("{name}: {n}×{n}, {queens}, {} blocked", board.blocked().len()));
    }
    Ok(board)
}

/// What is counted beside the total.
#[derive(Args)]
pub struct BreakingDown {
    /// Count by branch, which is a placement of the queens of the first 1 or 2 rows
    #[arg(long, value_name = "1|2", allow_negative_numbers = true)]
    branches: Option<u32>,
    /// Count the solutions that have a queen on each square
    #[arg(long, conflicts_with = "branches")]
    squares: bool,
}

impl BreakingDown {
    pub fn breakdown(&self) -> Breakdown {
        match self.branches {
            Some(rows) => Breakdown::Branches(rows),
            None if self.squares => Breakdown::Squares,
            None => Breakdown::None,
        }
    }

    pub fn apply(&self, counter: Counter) -> Counter {
        if let Some(rows) = self.branches { counter.branches(rows) } else { counter.squares(self.squares) }
    }
}

#[derive(Args)]
pub struct Reporting {
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    /// Show no progress or remarks; warnings and errors still show
    #[arg(short, long)]
    pub quiet: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Long runs")]
pub struct Journaling {
    /// Record each finished unit of work in FILE; the same command resumes
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    /// Do only shard I of K near-equal shards, with I from 0; merge adds the shards up
    #[arg(long, value_name = "I/K", allow_hyphen_values = true, requires = "journal")]
    shard: Option<Shard>,
    /// Leave out the units that these other journals hold
    #[arg(long, value_name = "FILE", num_args = 1.., requires = "journal")]
    skip_done: Vec<PathBuf>,
    /// Save and stop after this long, such as 2h
    #[arg(long, value_name = "TIME", value_parser = values::time)]
    pub time_limit: Option<Duration>,
    /// If another run has the journal, say so and exit 0
    #[arg(long, requires = "journal")]
    unless_running: bool,
}

impl Journaling {
    /// The first flag that was given and needs a journal.
    fn flag_that_needs_a_journal(&self) -> Option<&'static str> {
        (self.shard.map(|_| "--shard"))
            .or(self.skip_done.first().map(|_| "--skip-done"))
            .or(self.unless_running.then_some("--unless-running"))
    }

    /// Whether any flag that needs a journal was given. `--journal` alone does not tell, since clap lets it be missing when a flag
    /// that conflicts with it is given.
    pub fn is_asked_for(&self) -> bool {
        self.journal.is_some() || self.flag_that_needs_a_journal().is_some()
    }

    /// The journal that the flags describe. If none of them needs one, it is the command's `own_flag` that does.
    pub fn journal(&self, own_flag: &str) -> Outcome<Journal> {
        let Some(path) = &self.journal else {
            let flag = self.flag_that_needs_a_journal().unwrap_or(own_flag);
            return Err(Failure::input(format_args!("{flag} needs --journal FILE, where the work is saved")));
        };
        if is_stdout(path) || self.skip_done.iter().any(|path| is_stdin(path)) {
            return Err(Failure::input(
                "a run's own journals must be files, so that it can resume, and cannot be stdin or stdout",
            ));
        }
        let mut journal = Journal::new(path).skip_done(&self.skip_done);
        if let Some(shard) = self.shard {
            journal = journal.shard(shard);
        }
        Ok(if let Some(limit) = self.time_limit { journal.time_limit(limit) } else { journal })
    }

    pub fn shard(&self) -> Option<Shard> {
        self.shard
    }

    /// Whether the journal is new, and is to hold every unit of the count.
    pub fn begins_a_whole_count(&self) -> bool {
        self.shard.is_none()
            && self.skip_done.is_empty()
            && self.journal.as_ref().is_some_and(|path| !path.exists())
    }

    /// What messages call the run: `subject`, and then its shard if it has one.
    pub fn label(&self, subject: String) -> String {
        self.shard.map_or(subject.clone(), |shard| format!("{subject} shard {shard}"))
    }

    /// The `outcome` of a run, or `None` if `--unless-running` leaves the work to another process that has the journal.
    pub fn unless_passed_over<T>(&self, label: &str, outcome: Result<T, Error>) -> Outcome<Option<T>> {
        match outcome {
            Err(Error::Input(InputError::JournalInUse(_))) if self.unless_running => {
                messages::say(format_args!("{label} is running elsewhere, and is passed over"));
                Ok(None)
            }
            outcome => Ok(Some(outcome?)),
        }
    }

    /// Says what an unfinished run has saved, and how to get further.
    pub fn stopped(&self, label: &str, run: &JournalRun) -> Failure {
        let path = run.path.clone().unwrap_or_default();
        let words = Vec::from_iter(
            ARGUMENTS.get().into_iter().flatten().map(|word| word.to_string_lossy().into_owned()),
        );
        let command = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
        let resume = format!("To resume, run the same command:\n  {command}");
        let state = format!("{label} stopped with {} of {} units done", run.units_done, run.units);
        let Some(unit_time) = run.unit_time else {
            return Failure::incomplete(format_args!("{state}, and saved in {}. {resume}", path.display()));
        };
        // No unit finished, so a unit takes at least as long as this run did.
        let [mean, longest] = unit_time.map(|time| time.max(run.elapsed));
        let advice = if self.time_limit.is_some_and(|limit| run.elapsed >= limit) {
            let limit = humantime::format_duration(limit_that_fits(longest));
            format!(
                "The same command would get no further: give a longer limit, such as --time-limit '{limit}'"
            )
        } else {
            resume
        };
        let mean = human::time(mean);
        let longest = human::time(longest);
        Failure::incomplete(format_args!(
            "{state}. This run finished no unit, so its work is lost: a unit takes about {mean}, and the longest about {longest}.\n{advice}"
        ))
    }
}

/// A time limit within which a unit that takes `unit_time` should finish: twice that time, rounded up to whole minutes.
fn limit_that_fits(unit_time: Duration) -> Duration {
    let half_minutes = unit_time.as_secs().div_ceil(30).max(1);
    Duration::from_secs(half_minutes.saturating_mul(60))
}
