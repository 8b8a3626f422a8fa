//! `queencount manual`: writes the man pages, which clap generates from the help.

use std::path::{Path, PathBuf};
use std::{fs, io};

use clap::Args;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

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
        let mut cli = cli.disable_help_subcommand(true);
        cli.build();
        let failure = |cause| Failure::io("write to", self.directory.display(), cause);
        fs::create_dir_all(&self.directory).map_err(failure)?;
        for command in cli.get_subcommands().chain([&cli]) {
            write_page(command, &self.directory).map_err(failure)?;
        }
        Ok(())
    }
}

fn write_page(command: &clap::Command, directory: &Path) -> io::Result<()> {
    let man = Man::new(command.clone().after_help(None));
    let mut page = Vec::new();
    man.render(&mut page)?;
    sections(&command.get_after_help().map(ToString::to_string).unwrap_or_default()).to_writer(&mut page)?;
    fs::write(directory.join(man.get_filename()), page)
}

/// The lists that end a help, such as its examples. Clap would give them to `man` as one paragraph, to be filled and justified.
///
/// A list has a heading with a colon. Each of its lines has a command or a code, and may then have two spaces and its meaning.
fn sections(after_help: &str) -> Roff {
    let mut roff = Roff::new();
    for line in after_help.lines().filter(|line| !line.is_empty()) {
        if !line.starts_with(' ') {
            roff.control("SH", [line.trim_end_matches(':').to_uppercase().as_str()]);
            continue;
        }
        let (item, meaning) = line.trim().split_once("  ").unwrap_or((line.trim(), ""));
        // The item is set as it is typed, and its meaning is indented below it.
        roff.control("PP", []).control("nf", []).text([bold(item)]).control("fi", []);
        if !meaning.is_empty() {
            roff.control("RS", []).text([roman(meaning.trim())]).control("RE", []);
        }
    }
    roff
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_example_is_set_unfilled_on_a_line_of_its_own() {
        let roff = sections("Examples:\n  queencount 8 -q    Count\n  queencount info").to_roff();
        let expected = ".SH EXAMPLES\n.PP\n.nf\n\\fBqueencount 8 \\-q\\fR\n.fi\n.RS\nCount\n.RE\n.PP\n.nf\n\\fBqueencount info\\fR\n.fi\n";
        assert_eq!(roff, expected);
    }
}
