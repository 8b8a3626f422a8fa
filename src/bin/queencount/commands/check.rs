//! `queencount check`.

use std::io::{self, BufRead, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;
use queencount::{Collection, Flaw, MAX_N, ParseError, Reading, Shape, Solution, SolutionChecker};
use serde_json::{Value, json};

use crate::failure::{Failure, Outcome};
use crate::output::{is_standard, print, print_json};
use crate::{human, input, messages, values};

/// The JSON report is printed at the end, so it names only this many flaws, and as many repeats.
const MOST_KEPT: usize = 1000;

/// Check solutions, as people type them and programs print them
///
/// It reads lists of columns, pairs, squares, drawn boards and FEN, up to N=1,000,000, and passes over titles and
/// comments. It exits 0 when all are valid, 1 when one is not, and 2 when the input holds no solution or cannot be read
/// in one way.
#[derive(Args)]
#[command(after_help = "\
Examples:
  queencount check 1 3 0 2
  queencount check 15863724
  queencount check '[2,4,1,3]' 'b4 d3 a2 c1'
  queencount check --file solutions.txt --complete")]
pub struct Check {
    /// One solution, or several with each in its own quotes [default: read stdin]
    #[arg(value_name = "SOLUTION", allow_negative_numbers = true)]
    words: Vec<String>,
    /// Read the solutions from FILE
    #[arg(short, long, value_name = "FILE", conflicts_with = "words")]
    file: Option<PathBuf>,
    /// How to read lines of numbers, where they could mean two things
    #[arg(long, default_value = "auto", value_parser = values::shape())]
    format: Shape,
    /// Also require every solution of their N, and name the first that is missing
    #[arg(long)]
    complete: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Default)]
struct Findings {
    checked: u64,
    invalid: u64,
    repeats: u64,
    passed_over: u64,
    first_flaws: Vec<(u64, Flaw)>,
    /// Each with the line that it repeats.
    first_repeats: Vec<[u64; 2]>,
    seen: Collection,
    completeness: Option<Completeness>,
}

struct Completeness {
    n: u32,
    is_complete: bool,
    /// Past the largest board that can be searched, there is none to name.
    first_missing: Option<Solution>,
}

impl Check {
    pub fn run(&self) -> Outcome {
        let mut findings = Findings::default();
        let printed = match self.read(&mut findings) {
            Ok(()) if findings.checked == 0 => {
                return Err(Failure::input("line 1: the input is empty: it holds no solution"));
            }
            Ok(()) => {
                findings.completeness =
                    self.complete.then(|| Completeness::of(&findings.seen)).transpose()?;
                if self.json { print_json(&findings.as_json()) } else { print(findings.summary()) }
            }
            Err(Failure::ClosedPipe) => Err(Failure::ClosedPipe),
            Err(failure) => return Err(failure),
        };
        match findings.fault() {
            Some(fault) if !matches!(printed, Err(Failure::Failed(_))) => Err(Failure::check(fault)),
            _ => printed,
        }
    }

    fn read(&self, findings: &mut Findings) -> Outcome {
        let path = self.file.as_deref().unwrap_or(Path::new("-"));
        let mut checker = SolutionChecker::new(self.open(path)?).shape(self.format);
        for reading in &mut checker {
            let reading = reading.map_err(|error| match error {
                ParseError::Io(cause) => Failure::io("read", input::name(path), cause),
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

    fn open(&self, path: &Path) -> Outcome<Box<dyn BufRead>> {
        if !self.words.is_empty() && self.words != ["-"] {
            let between = if self.words.iter().all(|word| is_whole_solution(word)) { "\n" } else { " " };
            return Ok(Box::new(io::Cursor::new(self.words.join(between))));
        }
        if is_standard(path) && io::stdin().is_terminal() {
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

impl Completeness {
    fn of(seen: &Collection) -> Outcome<Self> {
        match Vec::from_iter(seen.sizes())[..] {
            // No file holds a millionth of their solutions.
            [n] if n > MAX_N => Ok(Self { n, is_complete: false, first_missing: None }),
            [n] => Ok(seen.first_missing(n).map(|first_missing| Self {
                n,
                is_complete: first_missing.is_none(),
                first_missing,
            })?),
            ref sizes => Err(Failure::input(format_args!(
                "--complete needs boards of one size, and these have N={} and N={}",
                sizes[0], sizes[1]
            ))),
        }
    }

    fn finding(&self) -> String {
        match self.first_missing {
            _ if self.is_complete => format!("complete: every solution of N={} is there", self.n),
            Some(solution) => {
                format!("not complete: the first missing solution of N={} is {solution}", self.n)
            }
            None => format!(
                "not complete: N={} has far more solutions, and the first can be named only up to N={MAX_N}",
                self.n
            ),
        }
    }
}

impl Findings {
    /// Returns what is to be said of it.
    fn add(&mut self, reading: Reading) -> Option<String> {
        let (line, first) = (reading.line, self.seen.add(&reading));
        self.checked += 1;
        if let Some(first) = first {
            self.repeats += 1;
            self.first_repeats.extend((self.first_repeats.len() < MOST_KEPT).then_some([line, first]));
            return Some(format!("line {line}: a repeat of the solution in line {first}"));
        }
        let flaw = reading.columns.err()?;
        self.invalid += 1;
        self.first_flaws.extend((self.first_flaws.len() < MOST_KEPT).then(|| (line, flaw.clone())));
        Some(format!("line {line}: {flaw}"))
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
            "{} checked: {} valid, {invalid} invalid{passed}",
            human::several(checked, "solution"),
            checked - invalid
        ));
        lines.extend(self.completeness.as_ref().map(Completeness::finding));
        lines.join("\n")
    }

    fn fault(&self) -> Option<String> {
        let which =
            if self.invalid > 1 { format!("{} are invalid, first ", self.invalid) } else { String::new() };
        let flaw = self.first_flaws.first().map(|(line, flaw)| format!("{which}line {line}: {flaw}"));
        flaw.or(self
            .completeness
            .as_ref()
            .filter(|completeness| !completeness.is_complete)
            .map(Completeness::finding))
    }

    fn as_json(&self) -> Value {
        let flaw = |(line, flaw): &(u64, Flaw)| {
            let queens = if let Flaw::Attack { queens, .. } = flaw {
                Some(queens.map(|queen| [queen.row, queen.column]))
            } else {
                None
            };
            json!({ "line": line, "cause": flaw.to_string(), "queens": queens })
        };
        let completeness = self.completeness.as_ref();
        json!({
            "passed": self.fault().is_none(),
            "checked": self.checked,
            "valid": self.checked - self.invalid,
            "invalid": self.invalid,
            "flaws": Vec::from_iter(self.first_flaws.iter().map(flaw)),
            "repeats": self.repeats,
            "repeated": Vec::from_iter(self.first_repeats.iter().map(|[line, first]| json!({ "line": line, "first_line": first }))),
            "lines_passed_over": self.passed_over,
            "complete": completeness.map(|completeness| completeness.is_complete),
            "first_missing": completeness.and_then(|completeness| completeness.first_missing.as_ref()).map(Solution::columns),
        })
    }
}
