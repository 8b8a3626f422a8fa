//! The journals that a long count keeps unasked, in a directory that many runs and hosts may share.
//!
//! No unit is ever deleted. For the total of N=23, the files are these:
//!
//! | name | what it is |
//! |---|---|
//! | `n23.journal` | the count that is under way |
//! | `n23.on-HOST.journal` | the same, for a run that found another in the first |
//! | `n23.journal.saved-PID` | units that could not be written to the first |
//! | `n23.finished-DATE.journal` | a count whose result was delivered |
//! | `n23.set-aside-DATE.journal` | a file that could not be used, or that a finished count has made needless |
//!
//! A run takes over the units of all files of the first three kinds, so it does not matter which file the run writes to.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::file;
use super::format::host_name;
use super::header::Header;
use super::ledger::Ledger;
use super::shard::Shard;
use super::writer::{OnFailure, Writer};
use crate::engines::checkerboard::{Format, Plan};
use crate::error::{Error, InputError, Result};
use crate::puzzle::{Count, Question};
use crate::system::{Need, seconds_since_1970};
use crate::workers::Notice;

/// The files of one count.
pub(crate) struct AutomaticFiles<'a> {
    directory: &'a Path,
    question: &'a Question,
    /// What the files' names start with: `nN`, and for any question but the plain total a checksum of the question.
    stem: String,
}

impl<'a> AutomaticFiles<'a> {
    /// A header says in full what is counted, so two questions with one stem could never be mixed.
    pub(crate) fn of(directory: &'a Path, question: &'a Question) -> Self {
        let checksum = format!("-{:08x}", crc32fast::hash(question.to_string().as_bytes()));
        let suffix = if question.is_unconstrained_total() { "" } else { &checksum };
        let stem = format!("n{}{suffix}", question.n());
        Self { directory, question, stem }
    }

    /// The journals of runs that have not delivered their result.
    pub(crate) fn in_progress(&self) -> Vec<PathBuf> {
        in_progress(self.directory, &self.stem)
    }

    /// The files that this run may write to, the preferred one first. The list has no end.
    fn choices(&self) -> impl Iterator<Item = PathBuf> {
        let usual = self.directory.join(format!("{}.journal", self.stem));
        let host = host_name().replace(|sign: char| !sign.is_ascii_alphanumeric() && sign != '-', "_");
        let of_host = (1..).map(move |number| {
            let number = if number == 1 { String::new() } else { format!("-{number}") };
            self.directory.join(format!("{}.on-{host}{number}.journal", self.stem))
        });
        // A lock may hold only on its own host.
        [usual].into_iter().chain(of_host).filter(|path| !is_written_by_another_host(path))
    }

    /// Opens this run's file, and copies the units of the others into it. Also returns an empty ledger of its plan.
    pub(super) fn open<'b>(&self, notify: &'b (dyn Fn(Notice) + Sync)) -> Result<(Writer<'b>, Ledger)> {
        let saved = self.saved_units()?;
        let header = Header::new(saved.plan().expect("it was made with one"), Shard::WHOLE);
        for path in self.choices() {
            let writer =
                Writer::new(path, header.clone(), None, saved.emptied(), OnFailure::KeepTrying, notify);
            match writer.open() {
                Err(Error::Input(InputError::JournalInUse(_))) => continue,
                opened => opened?,
            }
            writer.take_over(&saved)?;
            writer.announce();
            return Ok((writer, saved.emptied()));
        }
        unreachable!("the choices have no end")
    }

    /// The units of all journals in progress. Formats cannot be mixed, so this takes the format with the most units. Among
    /// equals it takes one that some file is in, and then the fastest.
    fn saved_units(&self) -> Result<Ledger> {
        let in_progress = self.in_progress();
        let has_a_file_in = |format: Format| {
            in_progress.iter().any(|path| file::format_of(path, self.question) == Some(format))
        };
        let formats = Format::all_for(self.question);
        let mut best = None::<((u32, bool), Ledger)>;
        let formats_to_try = if in_progress.is_empty() { &formats[..1] } else { formats };
        for &format in formats_to_try {
            let plan = Plan::in_format(self.question, format);
            Need::shared(Ledger::bytes(&plan, plan.units() as usize)).require()?;
            let mut units = Ledger::of_plan(plan);
            for path in &in_progress {
                units.salvage(path);
            }
            let merit = (units.units_done(), has_a_file_in(format));
            if best.as_ref().is_none_or(|(most, _)| merit > *most) {
                best = Some((merit, units));
            }
        }
        let (_, units) = best.expect("every question has a format");
        Ok(units)
    }
}

/// The files of the first three kinds in the table above, sorted by name.
fn in_progress(directory: &Path, stem: &str) -> Vec<PathBuf> {
    let is_in_progress = |name: &str| {
        name.strip_prefix(stem).is_some_and(|rest| {
            rest == ".journal" || rest.starts_with(".on-") || rest.starts_with(".journal.saved-")
        })
    };
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    let mut paths = Vec::from_iter(
        entries
            .filter(|entry| is_in_progress(&entry.file_name().to_string_lossy()))
            .map(|entry| entry.path()),
    );
    paths.sort();
    paths
}

/// Judges by the journal's latest unit, since another host's lock may not show here.
fn is_written_by_another_host(path: &Path) -> bool {
    let mut ledger = Ledger::new();
    let now = seconds_since_1970(SystemTime::now());
    path.is_file()
        && ledger.add_file(path).is_ok()
        && ledger.live_host(now).is_some_and(|host| host != host_name())
}

impl Count {
    /// Renames the journal that [`Counter::save_in`](crate::Counter::save_in) gave this count, and returns its new path. The
    /// next such count then starts afresh, and the renamed journal can still be audited. Call this when the result is safe.
    pub fn put_journal_away(&self) -> Result<Option<PathBuf>> {
        let Some(path) = self.automatic_journal.as_ref().filter(|path| path.exists()) else {
            return Ok(None);
        };
        let finished = file::put_away(path, file::FINISHED).map_err(Error::io("rename", path))?;
        for other in in_progress(path.parent().unwrap_or(Path::new("")), &file::stem_of(path)) {
            if !file::is_locked(&other) && !is_written_by_another_host(&other) {
                // A failure is harmless: a file that stays only spares the next count some work.
                let _ = file::put_away(&other, file::SET_ASIDE);
            }
        }
        Ok(Some(finished))
    }
}
