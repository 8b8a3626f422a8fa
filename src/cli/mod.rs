//! The `queencount` command, which parses and prints. The rest of the crate computes.
//!
//! A run goes from [`main`] to `Command::run`, and on to the `run` of one file in `commands/`. That function builds a `Counter` from
//! its flags, calls the library, prints the result, and returns an `Outcome`, which becomes the exit code. Read `commands/term.rs`
//! first, as the shortest example, and then `commands/count.rs`.
//!
//! | job | module | what it holds |
//! |---|---|---|
//! | commands | `commands/` | a file or folder for each command, with its flags, its help and its own JSON |
//! | arguments | `options` | the flags that several commands share |
//! | | `values` | parsers for sizes, lists, times and names |
//! | files and streams | `input` | reading a file or stdin |
//! | | `output` | writing to stdout, or replacing a file safely |
//! | | `messages` | remarks, warnings and errors on stderr |
//! | while the work runs | `progress` | the progress bar, or lines in a log |
//! | | `signals` | Ctrl-C and other signals |
//! | | `saving` | when and where a count with no `--journal` saves itself |
//! | | `failure` | the ways to fail, and their exit codes |
//! | a count's result | `answer` | the text, and the exports |
//! | | `json` | the JSON fields that `count` and `merge` share |
//! | | `heat_map` | the picture of `--squares` |
//! | | `diagram` | the picture of a solution in a notebook |
//! | | `profile` | the report of `--profile` |
//! | other reports | `watching/` | what `merge` says of an unfinished count |
//! | | `study/` | the tables and plots of `scale` and `compare` |
//! | | `burn_in` | the report of `selftest --for` |
//! | wording | `human` | numbers, times and sizes |
//! | | `machine` | the facts about a machine |
//! | Python | [`embedding`] | what the Python module borrows from the command |
//!
//! The doc comments on clap's structs and their fields are the text of `--help`.

mod answer;
mod burn_in;
mod commands;
mod diagram;
pub mod embedding;
mod failure;
mod heat_map;
mod human;
mod input;
mod json;
mod machine;
mod messages;
mod options;
mod output;
mod profile;
mod progress;
mod saving;
mod signals;
mod study;
mod values;
mod watching;

use std::ffi::OsString;
use std::io::Write;
use std::{io, panic};

use clap::{CommandFactory, Parser, Subcommand};
use commands::Command;
use failure::Failure;

/// Runs the command, and returns its exit code. The first argument is its own name.
pub fn main(arguments: Vec<OsString>) -> u8 {
    // A bug should end in a message and a documented exit code, not in a backtrace.
    panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(|place| format!(" at {place}")).unwrap_or_default();
        let cause = panic.payload_as_str().unwrap_or("no cause is known");
        messages::error(format_args!("a bug in queencount{place}, please report it: {cause}"));
    }));
    let run = || {
        let command = parse(options::ARGUMENTS.get_or_init(|| arguments).clone());
        signals::install()?;
        command.run(Cli::command)
    };
    let outcome = panic::catch_unwind(run).unwrap_or_else(|_| Err(Failure::check("there is no result")));
    // Rust flushes stdout at exit only in its own executables, and not within Python.
    let _ = io::stdout().flush();
    outcome.map_or_else(Failure::report, |()| 0)
}

/// Counts the solutions of the N-Queens problem exactly, on every core and the widest vectors.
#[derive(Parser)]
#[command(
    name = "queencount",
    version,
    max_term_width = 100,
    override_usage = "queencount <N> [OPTIONS]\n       queencount <COMMAND> [OPTIONS]",
    after_help = "\
Examples:
  queencount 19          Count the solutions on a 19x19 board
  queencount list 6      Print the solutions on a 6x6 board
  queencount scale       Score this machine, on one thread and on all

Exit codes:
  0  done
  1  a check failed, or reading or writing did
  2  bad input
  3  stopped or incomplete"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// Exits on bad input, and after `--help` or `--version`.
fn parse(mut arguments: Vec<OsString>) -> Command {
    if implies_count(arguments.get(1..).unwrap_or_default()) {
        arguments.insert(1, "count".into());
    }
    Cli::parse_from(arguments).command
}

/// Whether the arguments leave out the default command, as `queencount 19` does. A first word that is no number or flag may be a
/// mistyped command, which clap explains best.
fn implies_count(arguments: &[OsString]) -> bool {
    let names_command = |argument: &OsString| argument.to_str().is_some_and(Command::has_subcommand);
    match arguments.first().and_then(|first| first.to_str()) {
        None | Some("-h" | "--help" | "-V" | "--version") => false,
        Some(flag) if flag.starts_with('-') => !arguments.iter().any(names_command),
        Some(word) => !word.starts_with(char::is_alphabetic),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_examples_that_parse() {
        let cli = Cli::command();
        for command in cli.get_subcommands() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples = Vec::from_iter(help.lines().filter(|line| line.starts_with("  queencount ")));
            assert!(!examples.is_empty(), "{command}");
            for example in examples {
                let without_remark = example.trim().split("  ").next().unwrap();
                let words = without_remark.split(" > ").next().unwrap();
                let mut words = Vec::from_iter(shlex::split(words).unwrap().into_iter().map(OsString::from));
                if implies_count(&words[1..]) {
                    words.insert(1, "count".into());
                }
                assert!(Cli::try_parse_from(words).is_ok(), "{example}");
            }
        }
    }
}
