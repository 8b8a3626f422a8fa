//! `queencount compare`: sets saved studies side by side.
//!
//! `saved` reads the files, this module finds each series its *baseline*, which is the earlier series that it is compared with, and
//! `views` writes the comparison. For `--fail-above`, `rule` judges each row, and `gate` turns the judgements into an exit code.

mod gate;
mod rule;
mod saved;
mod views;

use std::io;
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use saved::Saved;
use views::Compared;

use crate::cli::failure::{Failure, Outcome};
use crate::cli::output::{Exports, resolve};
use crate::cli::study::{StudyExports, document};
use crate::cli::values;
use crate::scaling::Ratio;

/// Show saved scaling studies side by side
///
/// A series is the times of one board, engine and kernel. Each is compared with a series of an earlier file that did the same work.
#[derive(Args)]
#[command(after_help = "\
Examples:
  queencount compare laptop.json server.json
  queencount compare before.json after.json --export-svg both.svg
  queencount compare old.json new.json --fail-above 5%")]
pub struct CompareArgs {
    /// Studies that scale --export-json saved
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Exit 1 if a later study's fastest run is slower than the first's by more than this, such as 5%; exit 2 if a thread count cannot be judged
    #[arg(long, value_name = "PERCENT", value_parser = values::percentage, allow_hyphen_values = true)]
    fail_above: Option<f64>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Accepted as by the other commands; a comparison shows no progress
    #[arg(short, long, hide = true)]
    quiet: bool,
    #[command(flatten)]
    exports: StudyExports,
}

type ComparisonExport = fn(&[Compared], &mut dyn Write) -> io::Result<()>;

impl CompareArgs {
    pub fn run(&self) -> Outcome {
        let mut saved = Vec::new();
        for (file, path) in self.files.iter().enumerate() {
            saved.extend(saved::read(path, file)?);
        }
        let all = with_baselines(&saved);
        let is_input =
            |path: &&Path| path.is_file() && self.files.iter().any(|file| resolve(file) == resolve(path));
        if let Some(path) = self.exports.paths().into_iter().flatten().find(is_input) {
            return Err(Failure::input(format_args!(
                "{} is one of the studies: give the export another name",
                path.display()
            )));
        }
        // The formats are in the order of `StudyExports::paths`.
        let formats: [ComparisonExport; 4] = [
            views::write_csv,
            views::write_json,
            |all, out| document::write_markdown(views::passages(all), out),
            views::write_svg,
        ];
        let summary: ComparisonExport = if self.json {
            views::write_json
        } else {
            |all, out| document::write_text(views::passages(all), out)
        };
        let exports =
            Exports::open(self.exports.paths().into_iter().zip(formats), self.json)?.or_on_stdout(summary)?;
        let written = exports.write(|export, out| export(&all, out));
        self.fail_above.map_or(Ok(()), |share| gate::gate(&saved, share)).and(written)
    }
}

/// Orders the candidates for the baseline of `saved`. The nearest is in the earliest file, and then has the same name, or else the
/// same engine.
fn distance(saved: &Saved, other: &Saved) -> (usize, bool, bool) {
    (other.file, other.scaling.name != saved.scaling.name, other.scaling.engine != saved.scaling.engine)
}

/// Compares each series with the nearest earlier one that did the same work.
fn with_baselines(all: &[Saved]) -> Vec<Compared> {
    let compared = |(place, saved): (usize, &Saved)| {
        let earlier = || all[..place].iter().enumerate();
        let alike = earlier().filter(|(_, other)| other.scaling.unlike(&saved.scaling).is_none());
        let baseline = alike.min_by_key(|&(_, other)| distance(saved, other)).map(|(place, _)| place);
        let ratios = baseline.and_then(|baseline| Ratio::of_studies(&all[baseline].scaling, &saved.scaling));
        let unlike =
            earlier().filter_map(|(place, other)| Some((other.scaling.unlike(&saved.scaling)?, place))).min();
        let mut saved = saved.clone();
        saved.scaling.rows = saved.scaling.rows_beside(all.iter().map(|other| &other.scaling));
        Compared {
            saved,
            baseline,
            ratios: ratios.unwrap_or_default(),
            unlike: unlike.filter(|_| baseline.is_none()),
        }
    };
    all.iter().enumerate().map(compared).collect()
}
