//! `queencount manual`: writes the man pages, which clap generates from the help.

use std::path::PathBuf;

use clap::Args;

use crate::cli::failure::{Failure, Outcome};

/// Write this help as man pages
#[derive(Args)]
#[command(after_help = "\
Examples:
  queencount manual ~/.local/share/man/man1")]
pub struct ManualArgs {
    /// Where to put a page for each command; it is made if need be
    directory: PathBuf,
}

impl ManualArgs {
    pub fn run(&self, cli: clap::Command) -> Outcome {
        std::fs::create_dir_all(&self.directory)
            .and_then(|()| clap_mangen::generate_to(cli, &self.directory))
            .map_err(|cause| Failure::io("write to", self.directory.display(), cause))
    }
}
