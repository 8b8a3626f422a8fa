//! The commands, one to a file or folder. Each has a struct of its arguments, whose `run` does the command.
//!
//! A new command needs its module, a variant of [`Command`], and an arm in [`Command::run`].

mod audit;
mod check;
mod compare;
mod completions;
mod count;
mod estimate;
mod info;
mod list;
mod manual;
mod merge;
mod scale;
mod scripts;
mod selftest;
mod term;
mod trace;

use clap::Subcommand;
pub use scale::views::{passages as passages_of_study, write_svg as write_plot};

use super::failure::Outcome;

#[derive(Subcommand)]
pub enum Command {
    Count(count::CountArgs),
    List(list::ListArgs),
    Check(check::CheckArgs),
    Trace(trace::TraceArgs),
    Scale(scale::ScaleArgs),
    Compare(compare::CompareArgs),
    Estimate(estimate::EstimateArgs),
    Merge(merge::MergeArgs),
    Audit(audit::AuditArgs),
    Scripts(scripts::ScriptsArgs),
    Term(term::TermArgs),
    Info(info::InfoArgs),
    Selftest(selftest::SelftestArgs),
    Completions(completions::CompletionsArgs),
    Manual(manual::ManualArgs),
}

impl Command {
    /// `cli` builds the whole command line, for a command that describes it.
    pub fn run(self, cli: fn() -> clap::Command) -> Outcome {
        match self {
            Self::Count(command) => command.run(),
            Self::Term(command) => command.run(),
            Self::List(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Trace(command) => command.run(),
            Self::Scale(command) => command.run(),
            Self::Compare(command) => command.run(),
            Self::Estimate(command) => command.run(),
            Self::Merge(command) => command.run(),
            Self::Audit(command) => command.run(),
            Self::Scripts(command) => command.run(),
            Self::Info(command) => command.run(),
            Self::Selftest(command) => command.run(),
            Self::Completions(command) => command.run(cli()),
            Self::Manual(command) => command.run(cli()),
        }
    }
}
