//! `queencount completions`: prints a shell's completion script, which clap generates.

use clap::Args;
use clap_complete::Shell;

use crate::cli::failure::Outcome;
use crate::cli::output::print;

/// Print shell completions
#[derive(Args)]
#[command(after_help = "\
Examples:
  queencount completions bash > ~/.local/share/bash-completion/completions/queencount
  queencount completions fish > ~/.config/fish/completions/queencount.fish")]
pub struct CompletionsArgs {
    /// The shell to complete in
    shell: Shell,
}

impl CompletionsArgs {
    pub fn run(&self, mut cli: clap::Command) -> Outcome {
        // The generator panics if a write fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut cli, "queencount", &mut script);
        print(String::from_utf8_lossy(&script).trim_end())
    }
}
