//! The `queencount` command. It parses and prints, and the rest of the crate computes.

mod answer;
mod arguments;
mod commands;
mod exports;
mod failure;
mod heat_map;
mod human;
mod input;
mod journaling;
mod json;
mod machine;
mod messages;
mod options;
mod output;
mod progress;
mod signals;
mod study;
mod values;

use std::panic;
use std::process::ExitCode;

use clap::CommandFactory;
use failure::Failure;

/// Runs the command on this process's arguments.
pub fn main() -> ExitCode {
    // A bug should end in a message and a documented exit code, not in a backtrace.
    panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(|place| format!(" at {place}")).unwrap_or_default();
        let cause = panic.payload_as_str().unwrap_or("no cause is known");
        messages::error(format_args!("a bug in queencount{place}, please report it: {cause}"));
    }));
    let run = || {
        let command = arguments::parse();
        signals::install()?;
        command.run(arguments::Cli::command)
    };
    match panic::catch_unwind(run).unwrap_or_else(|_| Err(Failure::check("there is no result"))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
