//! `queencount check`: reads solutions from the arguments, a file or stdin, and reports flaws and repeats. `missing` serves `--complete`.

mod missing;

use std::collections::BTreeSet;
use std::io;
use std::io::{BufRead, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;
use missing::Missing;
use serde::Serialize;

use crate::cli::failure::{Failure, Outcome};
use crate::cli::input::is_stdin;
use crate::cli::output::{print, print_json};
use crate::cli::values::Several;
use crate::cli::{human, input, messages, values};
use crate::notation::{Collection, ParseError, Reading, Shape, SolutionChecker};
use crate::puzzle::limits::MAX_N;
use crate::puzzle::serial::CountText;
use crate::puzzle::{Flaw, Solution};

/// The JSON report is printed at the end, so it names only this many flaws, and as many repeats.
const MOST_KEPT: usize = 1000;

/// The summary names no more sizes than this.
const MOST_SIZES: usize = 32;

/// Check solutions, as people type them and programs print them
///
/// The check reads lists of columns, pairs, squares, drawn boards and FEN, up to N=1,000,000, and passes over sentences,
/// dividers and comments. It exits 0 when all are valid, 1 when one is not, and 2 when the input holds no solution or has a
/// line that is not understood in full.
#[derive(Args)]
#[command(after_help = "\
Examples:
  queencount check 1 3 0 2
  queencount check 15863724
  queencount check '[2,4,1,3]' 'b4 d3 a2 c1'
  queencount check --file solutions.txt --size 8 --complete
  queencount check --file series.txt --size 4..10")]
pub struct CheckArgs {
    /// One solution, or several with each in its own quotes, or a file's name [default: read stdin]
    #[arg(value_name = "SOLUTION", allow_negative_numbers = true)]
    words: Vec<String>,
    /// Read the solutions from FILE
    #[arg(short, long, value_name = "FILE", conflicts_with = "words")]
    file: Option<PathBuf>,
    /// How to read lines of numbers, where they could mean two things
    #[arg(long, default_value = "auto", value_parser = values::shape())]
    format: Shape,
    /// The sizes that are meant, such as 8, 7,8 or 4..10; a board of any other size is invalid
    #[arg(long, value_name = "N", value_parser = values::checked_sizes)]
    size: Option<Several<u32>>,
    /// Also require each solution of their N exactly once, and say how many are missing
    #[arg(long)]
    complete: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// What the input has shown so far.
#[derive(Default)]
struct Findings {
    checked: u64,
    invalid: u64,
    repeats: u64,
    passed_over: u64,
    /// The first flaws, each with its line.
    first_flaws: Vec<(u64, Flaw)>,
    /// The first repeats: the line of each, and the line that it repeats.
    first_repeats: Vec<[u64; 2]>,
    seen: Collection,
    valid_sizes: BTreeSet<u32>,
    /// With `--complete`, what is missing of each size.
    completeness: Option<Vec<Missing>>,
}

impl CheckArgs {
    pub fn run(&self) -> Outcome {
        let mut findings = Findings::default();
        let printed = match self.read(&mut findings) {
            Ok(()) if findings.checked == 0 => {
                return Err(Failure::input(
                    "line 1: the input is empty, or only comments: it holds no solution",
                ));
            }
            Ok(()) => {
                findings.completeness =
                    self.complete.then(|| findings.completeness(self.sizes())).transpose()?;
                if self.json { print_json(&findings.as_json()) } else { print(findings.summary()) }
            }
            Err(Failure::ClosedPipe) => Err(Failure::ClosedPipe),
            Err(failure) => return Err(failure),
        };
        // A closed pipe must not hide an invalid solution, but a failure to write is reported first.
        match findings.fault() {
            Some(fault) if !matches!(printed, Err(Failure::Failed(_))) => Err(Failure::check(fault)),
            _ => printed,
        }
    }

    fn sizes(&self) -> &[u32] {
        self.size.as_ref().map_or(&[], |sizes| &sizes.0)
    }

    /// Checks the whole input into `findings`. Without `--json`, each flaw and repeat is printed as it is found.
    fn read(&self, findings: &mut Findings) -> Outcome {
        let path = self.path()?;
        let sizes = self.sizes().iter().copied();
        let mut checker = SolutionChecker::new(self.open(path)?).shape(self.format).sizes(sizes);
        for reading in &mut checker {
            let reading = reading.map_err(|error| match error {
                ParseError::Io(cause) => {
                    Failure::io("read", input::name(path.unwrap_or(Path::new("-"))), cause)
                }
                ParseError::NeighbouringSizes { n, usual, .. } => Failure::input(format_args!(
                    "{error}. Say which sizes are meant: --size {usual}, or --size {},{}",
                    n.min(usual),
                    n.max(usual)
                )),
                ParseError::Ambiguous { shape, .. } => {
                    Failure::input(format_args!("{error}. Give --format columns or --format {shape}"))
                }
                error => Failure::input(error),
            })?;
            if let Some(finding) = findings.add(reading).filter(|_| !self.json) {
                print(finding)?;
            }
        }
        findings.passed_over = checker.lines_passed_over();
        Ok(())
    }

    /// The file to read, unless the arguments are the solutions.
    fn path(&self) -> Outcome<Option<&Path>> {
        // `2413` is checked itself, even if a file happens to have that name.
        let is_typed =
            |word: &str| word.chars().all(|mark| mark.is_ascii_digit() || " ,.Qq[]".contains(mark));
        let is_file = |word: &str| !is_typed(word) && Path::new(word).exists();
        let has_extension = |word: &&String| {
            let extension = word.rsplit_once('.').filter(|_| !is_typed(word) && !word.contains([' ', '[']));
            extension.is_some_and(|(_, extension)| extension.starts_with(char::is_alphabetic))
        };
        // The other commands take N as an argument, and no valid solution is written as such a number.
        let is_size = |word: &str| word.parse().is_ok_and(|n: u32| (2..100).contains(&n));
        let not_files = Vec::from_iter(self.words.iter().filter(|word| !is_file(word)));
        if let [size] = not_files[..]
            && is_size(size)
        {
            return Err(Failure::input(format_args!(
                "{size} is no solution: to give the size of the board, write --size {size}"
            )));
        }
        match &self.words[..] {
            [] => Ok(Some(self.file.as_deref().unwrap_or(Path::new("-")))),
            [word] if is_stdin(word.as_ref()) || is_file(word) => Ok(Some(word.as_ref())),
            words => words.iter().find(has_extension).map_or(Ok(None), |word| {
                Err(Failure::input(if is_file(word) {
                    format!(
                        "{word} is a file, so it must be the only argument: check reads one file at a time"
                    )
                } else {
                    format!("there is no file named {word}, and it is no solution such as 1 3 0 2")
                }))
            }),
        }
    }

    /// The text to check: the file at `path`, or else the arguments, as a line each or together as one line.
    fn open(&self, path: Option<&Path>) -> Outcome<Box<dyn BufRead>> {
        let Some(path) = path else {
            let between = if self.words.iter().all(|word| is_whole_solution(word)) { "\n" } else { " " };
            return Ok(Box::new(io::Cursor::new(self.words.join(between) + "\n")));
        };
        if is_stdin(path) && io::stdin().is_terminal() {
            messages::say("type a solution on each line, and end with Ctrl-D");
        }
        input::open(path)
    }
}

/// Whether an argument holds several columns or squares, and so is no part of a longer list.
fn is_whole_solution(word: &str) -> bool {
    let parts = word.split(|c: char| !c.is_ascii_alphanumeric() && c != '.').filter(|part| !part.is_empty());
    parts.count() > 1 || word.len() >= 4 && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// The sizes in words, as in "N=4, N=8".
fn named(sizes: impl ExactSizeIterator<Item = u32>) -> String {
    let more = sizes.len().saturating_sub(MOST_SIZES);
    let named = Vec::from_iter(sizes.take(MOST_SIZES).map(|n| format!("N={n}"))).join(", ");
    if more > 0 { format!("{named} and {more} more") } else { named }
}

impl Findings {
    /// Records one solution, and returns a line on it if it is flawed or a repeat.
    fn add(&mut self, reading: Reading) -> Option<String> {
        let line = reading.line;
        let first = self.seen.add(&reading);
        self.checked += 1;
        if reading.columns.is_ok() {
            self.valid_sizes.insert(reading.n);
        }
        if let Some(first) = first {
            self.repeats += 1;
            if self.first_repeats.len() < MOST_KEPT {
                self.first_repeats.push([line, first]);
            }
            return Some(format!("line {line}: a repeat of the solution in line {first}"));
        }
        let flaw = reading.columns.err()?;
        self.invalid += 1;
        if self.first_flaws.len() < MOST_KEPT {
            self.first_flaws.push((line, flaw.clone()));
        }
        Some(format!("line {line}: {flaw}"))
    }

    /// What is missing of each `wanted` size, or else of the one size that the input has. An invalid solution's size counts only where
    /// there is no valid one to go by.
    fn completeness(&self, wanted: &[u32]) -> Outcome<Vec<Missing>> {
        let sizes = match Vec::from_iter(self.valid_sizes.iter().copied())[..] {
            _ if !wanted.is_empty() => BTreeSet::from_iter(wanted.iter().copied()),
            [n] => BTreeSet::from([n]),
            [] => BTreeSet::from_iter(self.seen.sizes().max()),
            [a, b, ..] => {
                return Err(Failure::input(format_args!(
                    "--complete needs to know the sizes, and these boards have N={a} and N={b}: give --size"
                )));
            }
        };
        sizes.into_iter().map(|n| Missing::among(&self.seen, n)).collect()
    }

    fn is_complete(&self, missing: &Missing) -> bool {
        missing.count == Some(0) && self.repeats == 0
    }

    /// The line on whether the input is complete for one size.
    fn finding(&self, missing: &Missing) -> String {
        let n = missing.n;
        let how_many = missing.count.map_or("nearly all are".to_owned(), |missing| {
            format!("{missing} {}", if missing == 1 { "is" } else { "are" })
        });
        let mut faults = Vec::from_iter(match missing.first {
            _ if missing.count == Some(0) => {
                (self.repeats > 0).then(|| format!("no solution of N={n} is missing"))
            }
            Some(first) => {
                Some(format!("{how_many} missing, and the first missing solution of N={n} is {first}"))
            }
            None => {
                Some(format!("N={n} has far more solutions, and the first can be named only up to N={MAX_N}"))
            }
        });
        faults.extend(self.first_repeats.first().map(|[line, first]| {
            format!(
                "the input has {}, first in line {line}, of the solution in line {first}",
                human::several(self.repeats, "repeat")
            )
        }));
        if faults.is_empty() {
            format!("complete: every solution of N={n} is there, once")
        } else {
            format!("not complete: {}", faults.join("; "))
        }
    }

    fn summary(&self) -> String {
        let Self { checked, invalid, repeats, passed_over, .. } = *self;
        let passed = if passed_over > 0 {
            format!("; {} passed over", human::several(passed_over, "line"))
        } else {
            String::new()
        };
        let mut lines = Vec::from_iter((repeats > 0).then(|| {
            format!("{}, and {} distinct", human::several(repeats, "repeat"), checked - invalid - repeats)
        }));
        lines.push(format!(
            "{} checked: {} valid, {invalid} invalid{passed}; {}",
            human::several(checked, "solution"),
            checked - invalid,
            named(self.seen.sizes()),
        ));
        lines.extend(self.completeness.iter().flatten().map(|missing| self.finding(missing)));
        lines.join("\n")
    }

    /// Why the check fails, if it does: the first flaw, or else the first size that is not complete.
    fn fault(&self) -> Option<String> {
        let which =
            if self.invalid > 1 { format!("{} are invalid, first ", self.invalid) } else { String::new() };
        let flaw = self.first_flaws.first().map(|(line, flaw)| format!("{which}line {line}: {flaw}"));
        let incomplete = self.completeness.iter().flatten().find(|missing| !self.is_complete(missing));
        flaw.or(incomplete.map(|missing| self.finding(missing)))
    }

    fn as_json(&self) -> CheckJson<'_> {
        let flaw = |(line, flaw): &(u64, Flaw)| FlawJson {
            line: *line,
            cause: flaw.to_string(),
            queens: match flaw {
                Flaw::Attack { queens, .. } => Some(queens.map(|queen| [queen.row, queen.column])),
                _ => None,
            },
        };
        let sizes = self.completeness.as_ref();
        let missing = sizes.and_then(|sizes| sizes.iter().map(|missing| missing.count).sum::<Option<u128>>());
        let first_missing = sizes.and_then(|sizes| sizes.iter().find_map(|missing| missing.first.as_ref()));
        CheckJson {
            passed: self.fault().is_none(),
            checked: self.checked,
            valid: self.checked - self.invalid,
            invalid: self.invalid,
            sizes: self.seen.sizes().collect(),
            flaws: self.first_flaws.iter().map(flaw).collect(),
            repeats: self.repeats,
            repeated: self
                .first_repeats
                .iter()
                .map(|&[line, first_line]| RepeatJson { line, first_line })
                .collect(),
            lines_passed_over: self.passed_over,
            complete: sizes.map(|sizes| sizes.iter().all(|missing| self.is_complete(missing))),
            missing: missing.map(CountText),
            first_missing: first_missing.map(Solution::columns),
        }
    }
}

#[derive(Serialize)]
struct CheckJson<'a> {
    passed: bool,
    checked: u64,
    valid: u64,
    invalid: u64,
    sizes: Vec<u32>,
    flaws: Vec<FlawJson>,
    repeats: u64,
    repeated: Vec<RepeatJson>,
    lines_passed_over: u64,
    complete: Option<bool>,
    missing: Option<CountText>,
    first_missing: Option<&'a [u8]>,
}

#[derive(Serialize)]
struct FlawJson {
    line: u64,
    cause: String,
    queens: Option<[[u32; 2]; 2]>,
}

#[derive(Serialize)]
struct RepeatJson {
    line: u64,
    first_line: u64,
}
