//! `queencount check`.

use std::fs::File;
use std::io::{self, BufReader, IsTerminal, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use encoding_rs_io::DecodeReaderBytes;
use queencount::{Entry, Flaw, ParseError, SolutionReader};
use serde_json::{Value, json};

use crate::failure::{Failure, Outcome};
use crate::output::{is_standard, print, print_json};
use crate::{human, messages};

/// The JSON report is printed at the end, so it names only this many flaws.
const MOST_KEPT_FLAWS: usize = 1000;

/// Check solutions, written as people type them
///
/// It reads every text form that list prints, with columns from 0 or from 1. It exits 0 when all are
/// valid, 1 when one is not, and 2 when the input is empty or is no solution's notation.
#[derive(Args)]
#[command(after_help = "\
Examples:
  queencount check 1 3 0 2
  queencount check 15863724
  queencount check '[2,4,1,3]' 'b4 d3 a2 c1'
  queencount check --file solutions.txt")]
pub struct Check {
    /// One solution, or several with each in its own quotes [default: read stdin]
    #[arg(value_name = "SOLUTION", allow_negative_numbers = true)]
    words: Vec<String>,
    /// Read the solutions from FILE
    #[arg(short, long, value_name = "FILE", conflicts_with = "words")]
    file: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Default)]
struct Findings {
    checked: u64,
    invalid: u64,
    first_flaws: Vec<(u64, Flaw)>,
}

impl Check {
    pub fn run(&self) -> Outcome {
        let mut findings = Findings::default();
        let read = self.read(&mut findings);
        let Findings { checked, invalid, .. } = findings;
        let printed = match read {
            Ok(()) if checked == 0 => {
                return Err(Failure::input("line 1: the input is empty: it holds no solution"));
            }
            Ok(()) if self.json => print_json(&findings.as_json()),
            Ok(()) => print(format_args!(
                "{} checked: {} valid, {invalid} invalid",
                human::several(checked, "solution"),
                checked - invalid
            )),
            Err(Failure::ClosedPipe) => read,
            Err(failure) => return Err(failure),
        };
        match findings.first_flaws.first() {
            Some((line, flaw)) if !matches!(printed, Err(Failure::Failed(_))) => {
                let which =
                    if invalid > 1 { format!("{invalid} are invalid, first ") } else { String::new() };
                Err(Failure::check(format_args!("{which}line {line}: {flaw}")))
            }
            _ => printed,
        }
    }

    fn read(&self, findings: &mut Findings) -> Outcome {
        let path = self.file.as_deref().unwrap_or(Path::new("-"));
        let name = if is_standard(path) { "stdin".to_owned() } else { path.display().to_string() };
        let input = self.open(path).map_err(|cause| Failure::io("read", &name, cause))?;
        // PowerShell writes UTF-16, with a byte-order mark.
        for entry in SolutionReader::new(BufReader::new(DecodeReaderBytes::new(input))) {
            let Entry { line, solution, .. } = entry.map_err(|error| match error {
                ParseError::Io(cause) => Failure::io("read", &name, cause),
                error => Failure::input(error),
            })?;
            findings.checked += 1;
            let Err(flaw) = solution else { continue };
            findings.invalid += 1;
            if findings.first_flaws.len() < MOST_KEPT_FLAWS {
                findings.first_flaws.push((line, flaw.clone()));
            }
            if !self.json {
                print(format_args!("line {line}: {flaw}"))?;
            }
        }
        Ok(())
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        if !self.words.is_empty() && self.words != ["-"] {
            let between = if self.words.iter().all(|word| is_whole_solution(word)) { "\n" } else { " " };
            return Ok(Box::new(io::Cursor::new(self.words.join(between))));
        }
        if !is_standard(path) {
            return Ok(Box::new(File::open(path)?));
        }
        if io::stdin().is_terminal() {
            messages::say("type a solution on each line, and end with Ctrl-D");
        }
        Ok(Box::new(io::stdin()))
    }
}

/// Whether an argument holds several columns or squares, and so is no part of a longer list.
fn is_whole_solution(word: &str) -> bool {
    let parts = word.split(|c: char| !c.is_ascii_alphanumeric() && c != '.').filter(|part| !part.is_empty());
    parts.count() > 1 || word.len() >= 4 && word.bytes().all(|byte| byte.is_ascii_digit())
}

impl Findings {
    fn as_json(&self) -> Value {
        let flaw = |(line, flaw): &(u64, Flaw)| {
            let queens = if let Flaw::Attack { queens, .. } = flaw {
                Some(queens.map(|queen| [queen.row, queen.column]))
            } else {
                None
            };
            json!({ "line": line, "cause": flaw.to_string(), "queens": queens })
        };
        json!({
            "passed": self.invalid == 0,
            "checked": self.checked,
            "valid": self.checked - self.invalid,
            "invalid": self.invalid,
            "flaws": Vec::from_iter(self.first_flaws.iter().map(flaw)),
        })
    }
}
