//! `queencount scripts`: writes the scripts of `cluster/`, which are compiled into the executable.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use clap::Args;

use crate::cli::failure::{Failure, Outcome};

const SCRIPTS: [(&str, &str); 2] = [
    ("parallel.sh", include_str!("../../../cluster/parallel.sh")),
    ("slurm-array.sh", include_str!("../../../cluster/slurm-array.sh")),
];

/// Write the scripts that run a count in shards with Slurm or GNU parallel
///
/// A script that is there already is left as it is. If it differs from this version's, that is an error.
#[derive(Args)]
#[command(after_help = "\
Examples:
  queencount scripts cluster    Write cluster/parallel.sh and cluster/slurm-array.sh")]
pub struct ScriptsArgs {
    /// Where to put them; it is made if need be
    directory: PathBuf,
}

impl ScriptsArgs {
    pub fn run(&self) -> Outcome {
        fs::create_dir_all(&self.directory)
            .map_err(|cause| Failure::io("create", self.directory.display(), cause))?;
        for (name, text) in SCRIPTS {
            let path = self.directory.join(name);
            match fs::read(&path) {
                Ok(old) if old == text.as_bytes() => {}
                Ok(_) => {
                    let path = path.display();
                    return Err(Failure::input(format_args!(
                        "{path} differs from this version's: remove it, or give another directory"
                    )));
                }
                Err(_) => write_program(&path, text)
                    .map_err(|cause| Failure::io("write to", path.display(), cause))?,
            }
        }
        Ok(())
    }
}

/// Writes a new file that is executable, as far as the user's umask allows.
fn write_program(path: &Path, text: &str) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o777);
    options.write(true).create_new(true).open(path)?.write_all(text.as_bytes())
}
