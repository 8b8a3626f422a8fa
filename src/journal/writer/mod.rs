//! Appends to a run's own journal, and sees to it that the named file holds what was appended.
//!
//! A lock keeps other counts out, but not `rm`, `sed -i` or an editor. So the writer remembers every unit, and
//! reads the file again whenever it may have changed. Units that are gone from its end were lost, and are written
//! again. Units that are gone from among others were deleted, most likely as wrong, and are left to be computed.
//!
//! A file that cannot be looked at, written or synced is opened anew by its name, and mended in the same way. On NFS, that is
//! all that a writer sees when another host removes its file.

use std::fs::File;
use std::io;
use std::io::Write;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use super::file;
use super::format::{Codec, Record};
use super::header::{Header, JournalChange};
use super::ledger::Ledger;
use super::note::AuditNote;
use crate::checkerboard::UnitId;
use crate::error::{Error, Result};
use crate::notice::Notice;

pub(super) struct Writer<'a> {
    path: &'a Path,
    header: Header,
    note: Option<AuditNote>,
    codec: Codec,
    notify: &'a (dyn Fn(Notice) + Sync),
    state: Mutex<State>,
}

struct State {
    file: Arc<File>,
    /// What the file should hold.
    known: Ledger,
    /// How this writer left the file.
    stamp: Stamp,
    /// Whether someone else has written to it since it was read.
    is_suspect: bool,
    /// The units that were written since the last sync began. If it fails, they may read well and yet be on no disk.
    unsynced: Vec<UnitId>,
    /// Nothing is written after a failure to mend, so a line that it cut short stays the last.
    failure: Option<Error>,
}

#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    len: u64,
    modified: Option<SystemTime>,
}

impl<'a> Writer<'a> {
    /// Locks the journal of `header`, or starts it. An audit has a `note`. `known` is an empty ledger of its plan.
    pub(super) fn open(
        path: &'a Path,
        header: Header,
        note: Option<AuditNote>,
        mut known: Ledger,
        notify: &'a (dyn Fn(Notice) + Sync),
    ) -> Result<Self> {
        let file = file::lock(path, notify)?;
        file::read_and_ready(&file, path, &header, note.as_ref(), &mut known)?;
        known.notices().iter().cloned().for_each(notify);
        let stamp = stamp_of(&file).map_err(Error::io("read", path))?;
        let state = State {
            file: Arc::new(file),
            known,
            stamp,
            is_suspect: false,
            unsynced: Vec::new(),
            failure: None,
        };
        Ok(Self { path, codec: header.codec(), header, note, notify, state: Mutex::new(state) })
    }

    /// The journal's units, with any that could not be written.
    pub(super) fn units(&self) -> Ledger {
        self.lock().known.clone()
    }

    /// These units, and the journal's.
    pub(super) fn joined_to(&self, mut others: Ledger) -> Result<Ledger> {
        others.absorb(&self.lock().known).map(|()| others)
    }

    /// A failure stops the work, and [`Self::settle`] reports it. The unit is kept even so.
    pub(super) fn append(&self, record: Record) -> Result<()> {
        let mut state = self.lock();
        let held = state.known.hold(&record, 0);
        state.unless_failed(|state| {
            held?;
            state.unsynced.push(record.unit);
            match state.write(&self.codec.line(&record)) {
                Ok(true) => Ok(()),
                outcome => self.mend(state, outcome.is_err()),
            }
        })
    }

    /// Mends the journal if it shows signs of a change, and syncs it. Workers go on while it waits for the disk.
    pub(super) fn tend(&self) {
        let _ = self.lock().unless_failed(|state| {
            let stamp = stamp_of(&state.file).ok();
            let is_intact =
                !state.is_suspect && stamp == Some(state.stamp) && file::is_named(&state.file, self.path);
            if is_intact { Ok(()) } else { self.mend(state, stamp.is_none()) }
        });
        self.sync();
    }

    /// Reads the journal again whatever the signs, mends and syncs it, and reports any failure so far.
    pub(super) fn settle(&self) -> Result<()> {
        let _ = self.lock().unless_failed(|state| self.mend(state, false));
        self.sync();
        self.lock().failure.take().map_or(Ok(()), Err)
    }

    pub(super) fn has_failed(&self) -> bool {
        self.lock().failure.is_some()
    }

    fn sync(&self) {
        let (file, units) = {
            let mut state = self.lock();
            (state.file.clone(), std::mem::take(&mut state.unsynced))
        };
        if file.sync_data().is_err() {
            let _ = self.lock().unless_failed(|state| {
                state.unsynced.extend(units);
                self.mend(state, true)
            });
        }
    }

    /// It tries the open file first, unless that `has_failed` already.
    fn mend(&self, state: &mut State, has_failed: bool) -> Result<()> {
        let is_named = file::is_named(&state.file, self.path);
        let change = match self.path.exists() {
            _ if is_named && has_failed => JournalChange::Failed,
            _ if is_named => JournalChange::Overwritten,
            true => JournalChange::Replaced,
            false => JournalChange::Removed,
        };
        match self.restore(state, change, has_failed) {
            Err(Error::Io { .. }) if change == JournalChange::Overwritten => self.mend(state, true),
            outcome => outcome.map_err(|cause| Error::JournalLost {
                path: self.path.to_owned(),
                change: change.to_string(),
                cause: Box::new(cause),
                saved: None,
            }),
        }
    }

    fn restore(&self, state: &mut State, change: JournalChange, has_failed: bool) -> Result<()> {
        if change != JournalChange::Overwritten {
            // The name may still lead to the old file.
            let _ = state.file.unlock();
            state.file = Arc::new(file::lock(self.path, self.notify)?);
        }
        let mut found = state.known.emptied();
        file::read_and_ready(&state.file, self.path, &self.header, self.note.as_ref(), &mut found)?;
        let (kept, mut missing): (Vec<_>, Vec<_>) =
            state.known.held.iter().partition(|&(&unit, _)| found.has(unit));
        let last_kept = kept.iter().map(|(_, held)| held.arrival).max();
        missing.sort_unstable_by_key(|(_, held)| held.arrival);
        let (dropped, lost) =
            missing.split_at(missing.partition_point(|(_, held)| Some(held.arrival) < last_kept));

        let doubtful = state.unsynced.iter().filter(|&&unit| has_failed && found.has(unit));
        let written = Vec::from_iter(doubtful.chain(lost.iter().map(|&(unit, _)| unit)).copied());
        // For a kept unit, this only checks that its subtotal is the same.
        let units = kept.iter().map(|&(unit, _)| unit).chain(&written);
        { units }.try_for_each(|&unit| found.hold(&state.known.record(unit), 0))?;
        let lines = String::from_iter(written.iter().map(|&unit| self.codec.line(&state.known.record(unit))));
        let write = |mut file: &File| {
            file.write_all(lines.as_bytes())?;
            file.sync_data()?;
            stamp_of(file)
        };
        let stamp = write(&state.file).map_err(Error::io("write", self.path))?;
        if !missing.is_empty() || matches!(change, JournalChange::Removed | JournalChange::Failed) {
            let (restored, dropped) = (written.len() as u32, dropped.len() as u32);
            (self.notify)(Notice::JournalMended {
                path: self.path.to_owned(),
                change: change.to_string(),
                restored,
                dropped,
            });
        }
        (state.known, state.stamp, state.is_suspect) = (found, stamp, false);
        state.unsynced.clear();
        Ok(())
    }

    /// Puts the units of a journal that is lost in a new one, and names that in the `error`.
    pub(super) fn rescue(&self, mut error: Error) -> Error {
        if let Error::JournalLost { saved, .. } = &mut error {
            let known = &self.lock().known;
            *saved = (known.units_done() > 0).then(|| file::save_elsewhere(self.path, known)).flatten();
        }
        error
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn unless_failed(&mut self, action: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if self.failure.is_none() {
            self.failure = action(self).err();
        }
        if self.failure.is_some() { Err(Error::Stopped) } else { Ok(()) }
    }

    /// Returns false if the file has shrunk, before the write or during it. It must then be mended at once, since a
    /// further line would make the gap pass for deleted ones.
    fn write(&mut self, line: &str) -> io::Result<bool> {
        let before = stamp_of(&self.file)?;
        if before.len < self.stamp.len {
            return Ok(false);
        }
        // One write in append mode keeps the lines of writers with no lock whole. On NFS it does not, and checksums tell.
        (&*self.file).write_all(line.as_bytes())?;
        self.note_write(before, line)
    }

    fn note_write(&mut self, before: Stamp, line: &str) -> io::Result<bool> {
        let (after, end) = (stamp_of(&self.file)?, before.len + line.len() as u64);
        self.is_suspect |= before != self.stamp || after.len != end;
        self.stamp = after;
        Ok(after.len >= end)
    }
}

fn stamp_of(file: &File) -> io::Result<Stamp> {
    file.metadata().map(|metadata| Stamp { len: metadata.len(), modified: metadata.modified().ok() })
}

#[cfg(test)]
mod tests;
