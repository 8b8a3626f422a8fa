//! Appends to a run's own journal, and sees to it that the named file holds what was appended.
//!
//! A lock keeps other counts out, but not `rm`, `sed -i` or an editor. So the writer remembers every unit, and
//! reads the file again whenever it may have changed. Units that are gone from its end were lost, and are written
//! again. Units that are gone from among others were deleted, most likely as wrong, and are left to be computed.

use std::fs::File;
use std::io;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use super::file;
use super::format::{Codec, Record};
use super::header::{Header, JournalChange};
use super::ledger::Ledger;
use crate::error::{Error, Result};
use crate::notice::Notice;

pub(super) struct Writer<'a> {
    path: &'a Path,
    header: Header,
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
    /// Nothing is written after a failure, so a line that it cut short stays the last.
    failure: Option<Error>,
}

#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    len: u64,
    modified: Option<SystemTime>,
}

impl<'a> Writer<'a> {
    /// Locks the journal of `header`, or starts it. `known` is an empty ledger of its plan.
    pub(super) fn open(
        path: &'a Path,
        header: Header,
        mut known: Ledger,
        notify: &'a (dyn Fn(Notice) + Sync),
    ) -> Result<Self> {
        let file = file::lock(path, notify)?;
        file::read_and_ready(&file, path, &header, &mut known)?;
        known.notices().iter().cloned().for_each(notify);
        let stamp = stamp_of(&file).map_err(Error::io("read", path))?;
        let state = State { file: Arc::new(file), known, stamp, is_suspect: false, failure: None };
        Ok(Self { path, codec: header.codec(), header, notify, state: Mutex::new(state) })
    }

    /// These units, and the journal's.
    pub(super) fn joined_to(&self, mut others: Ledger) -> Result<Ledger> {
        others.absorb(&self.lock().known).map(|()| others)
    }

    /// A failure stops the work, and [`Self::settle`] reports it.
    pub(super) fn append(&self, record: Record) -> Result<()> {
        self.attempt(|state| {
            state.known.hold(&record, 0)?;
            let before = self.stamp(state)?;
            if before.len < state.stamp.len {
                return self.mend(state);
            }
            let line = self.codec.line(&record);
            // One write in append mode, so that even writers with no lock keep their lines whole.
            (&*state.file).write_all(line.as_bytes()).map_err(Error::io("write", self.path))?;
            let after = self.stamp(state)?;
            state.is_suspect |= before != state.stamp || after.len != before.len + line.len() as u64;
            state.stamp = after;
            Ok(())
        })
    }

    /// Mends the journal if it shows signs of a change, and syncs it. Workers go on while it waits for the disk.
    pub(super) fn tend(&self) {
        let _ = self.attempt(|state| {
            let is_intact = !state.is_suspect
                && file::is_named(&state.file, self.path)
                && self.stamp(state)? == state.stamp;
            if is_intact { Ok(()) } else { self.mend(state) }
        });
        self.sync();
    }

    /// Reads the journal again whatever the signs, mends and syncs it, and reports any failure so far.
    pub(super) fn settle(&self) -> Result<()> {
        let _ = self.attempt(|state| self.mend(state));
        self.sync();
        self.lock().failure.take().map_or(Ok(()), Err)
    }

    pub(super) fn has_failed(&self) -> bool {
        self.lock().failure.is_some()
    }

    fn sync(&self) {
        let file = self.lock().file.clone();
        let synced = file.sync_data().map_err(Error::io("write", self.path));
        let _ = self.attempt(|_| synced);
    }

    fn mend(&self, state: &mut State) -> Result<()> {
        let change = match self.path.exists() {
            _ if file::is_named(&state.file, self.path) => JournalChange::Overwritten,
            true => JournalChange::Replaced,
            false => JournalChange::Removed,
        };
        self.restore(state, change).map_err(|cause| Error::JournalLost {
            path: self.path.to_owned(),
            change: change.to_string(),
            cause: Box::new(cause),
            saved: self.save_elsewhere(&state.known),
        })
    }

    fn restore(&self, state: &mut State, change: JournalChange) -> Result<()> {
        if change != JournalChange::Overwritten {
            state.file = Arc::new(file::lock(self.path, self.notify)?);
        }
        let mut found = state.known.emptied();
        file::read_and_ready(&state.file, self.path, &self.header, &mut found)?;
        let (kept, mut missing): (Vec<_>, Vec<_>) =
            state.known.held.iter().partition(|&(&unit, _)| found.has(unit));
        let last_kept = kept.iter().map(|(_, held)| held.arrival).max();
        missing.sort_unstable_by_key(|(_, held)| held.arrival);
        let (dropped, lost) =
            missing.split_at(missing.partition_point(|(_, held)| Some(held.arrival) < last_kept));

        // For a kept unit, this only checks that its subtotal is the same.
        kept.iter().chain(lost).try_for_each(|&(&unit, _)| found.hold(&state.known.record(unit), 0))?;
        let lines =
            String::from_iter(lost.iter().map(|&(&unit, _)| self.codec.line(&state.known.record(unit))));
        (&*state.file).write_all(lines.as_bytes()).map_err(Error::io("write", self.path))?;
        if !missing.is_empty() || change == JournalChange::Removed {
            let (restored, dropped) = (lost.len() as u32, dropped.len() as u32);
            (self.notify)(Notice::JournalMended {
                path: self.path.to_owned(),
                change: change.to_string(),
                restored,
                dropped,
            });
        }
        (state.known, state.stamp, state.is_suspect) = (found, self.stamp(state)?, false);
        Ok(())
    }

    /// Writes a new journal beside the lost one.
    fn save_elsewhere(&self, known: &Ledger) -> Option<PathBuf> {
        let path = self.path.with_added_extension(format!("saved-{}", std::process::id()));
        let file = (known.units_done() > 0).then(|| File::create_new(&path).ok())??;
        known.write_to(&file).and_then(|()| file.sync_all()).ok().map(|()| path)
    }

    fn stamp(&self, state: &State) -> Result<Stamp> {
        stamp_of(&state.file).map_err(Error::io("read", self.path))
    }

    fn attempt(&self, action: impl FnOnce(&mut State) -> Result<()>) -> Result<()> {
        let mut state = self.lock();
        if state.failure.is_none() {
            state.failure = action(&mut state).err();
        }
        if state.failure.is_some() { Err(Error::Stopped) } else { Ok(()) }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn stamp_of(file: &File) -> io::Result<Stamp> {
    file.metadata().map(|metadata| Stamp { len: metadata.len(), modified: metadata.modified().ok() })
}
