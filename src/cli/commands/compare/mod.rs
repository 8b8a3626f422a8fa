//! `queencount compare`.

mod saved;
mod views;

use std::io;
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use saved::Saved;
use views::Column;

use crate::cli::failure::{Failure, Outcome};
use crate::cli::output::{Exports, resolve};
use crate::cli::study::{StudyExports, document};
use crate::scaling::Ratio;

/// Show saved scaling studies side by side
///
/// Each series is compared with the first of an earlier file that did the same work, in the same way if one did.
#[derive(Args)]
#[command(after_help = "\
Examples:
  queencount compare laptop.json server.json
  queencount compare before.json after.json --export-svg both.svg")]
pub struct CompareArgs {
    /// Studies that scale --export-json saved
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Accepted as by the other commands; a comparison shows no progress
    #[arg(short, long, hide = true)]
    quiet: bool,
    #[command(flatten)]
    exports: StudyExports,
}

type ComparisonExport = fn(&[Column], &mut dyn Write) -> io::Result<()>;

impl CompareArgs {
    pub fn run(&self) -> Outcome {
        let mut all: Vec<Column> = Vec::new();
        for (file, path) in self.files.iter().enumerate() {
            for saved in saved::read(path, file)? {
                let baseline = baseline(&all, &saved);
                let ratios = baseline
                    .map(|baseline| Ratio::between(&all[baseline].saved.scaling.rows, &saved.scaling.rows));
                all.push(Column { saved, baseline, ratios: ratios.unwrap_or_default() });
            }
        }
        let is_input =
            |path: &&Path| path.is_file() && self.files.iter().any(|file| resolve(file) == resolve(path));
        if let Some(path) = self.exports.paths().into_iter().flatten().find(is_input) {
            return Err(Failure::input(format_args!(
                "{} is one of the studies: give the export another name",
                path.display()
            )));
        }
        let formats: [ComparisonExport; 4] = [
            views::write_csv,
            views::write_json,
            |all, out| document::write_markdown(views::blocks(all), out),
            views::write_svg,
        ];
        let summary: ComparisonExport = if self.json {
            views::write_json
        } else {
            |all, out| document::write_text(views::blocks(all), out)
        };
        Exports::open(self.exports.paths().into_iter().zip(formats), self.json)?
            .or_on_stdout(summary)?
            .write(|export, out| export(&all, out))
    }
}

fn baseline(earlier: &[Column], saved: &Saved) -> Option<usize> {
    let alike = earlier.iter().map(|column| &column.saved).enumerate().filter(|(_, other)| {
        other.scaling.n == saved.scaling.n && other.scaling.sample == saved.scaling.sample
    });
    let distance = |other: &Saved| {
        (other.file, other.scaling.name != saved.scaling.name, other.scaling.engine != saved.scaling.engine)
    };
    alike.min_by_key(|&(_, other)| distance(other)).map(|(place, _)| place)
}
