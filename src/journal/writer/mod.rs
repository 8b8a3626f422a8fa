//! Appends to a run's own journal, and sees to it that the named file holds what was appended.
//!
//! A lock keeps other counts out, but not `rm`, `sed -i` or an editor. So the writer remembers every unit, and
//! reads the file again whenever it may have changed. Units that are gone from its end were lost, and are written
//! again. Units that are gone from among others were deleted, most likely as wrong, and are left to be computed.
//!
//! A file that cannot be looked at, written or synced is opened anew by its name, and repaired in the same way. On NFS, that is
//! all that a writer sees when another host removes its file. If that fails too, [`OnFailure`] says what follows.

use std::fs::File;
use std::io;
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Instant, SystemTime};

use super::file;
use super::format::{Codec, Record};
use super::header::{Header, JournalChange};
use super::ledger::Ledger;
use super::note::AuditNote;
use crate::engines::checkerboard::UnitId;
use crate::error::{Error, InputError, Result};
use crate::system::{make_private_directory, sync};
use crate::workers::{Notice, lock};

/// Trying a failed file again holds the workers up, so the next try waits this many times as long as the last one took.
const TIMES_BETWEEN_TRIES: u32 = 100;

/// What to do when the file cannot be repaired.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OnFailure {
    /// The user named the file, so leave it alone, and end the run.
    Stop,
    /// The file is the program's own. Set it aside if it is of no use, and else keep the units in memory until it takes them.
    KeepTrying,
}

pub(super) struct Writer<'a> {
    path: PathBuf,
    header: Header,
    note: Option<AuditNote>,
    codec: Codec,
    on_failure: OnFailure,
    notify: &'a (dyn Fn(Notice) + Sync),
    state: Mutex<State>,
}

struct State {
    file: Option<Arc<File>>,
    /// What the file should hold.
    known: Ledger,
    /// How this writer left the file.
    stamp: Stamp,
    /// Whether someone else has written to the file since it was read.
    is_suspect: bool,
    /// The units that were written since the last sync began. If a sync fails, they may read well and yet be on no disk.
    unsynced: Vec<UnitId>,
    /// Nothing is written after a failure to repair, so a line that the failure cut short stays the last.
    failure: Option<Error>,
    /// When a file that has failed is tried again. There is no such time until the user has been warned.
    next_try: Option<Instant>,
}

/// What shows cheaply that a file has changed.
#[derive(Clone, Copy, Default, PartialEq)]
struct Stamp {
    len: u64,
    modified: Option<SystemTime>,
}

impl<'a> Writer<'a> {
    /// A writer for the journal of `header`, which is not open yet. An audit has a `note`. `known` is an empty ledger
    /// of its plan.
    pub(super) fn new(
        path: PathBuf,
        header: Header,
        note: Option<AuditNote>,
        mut known: Ledger,
        on_failure: OnFailure,
        notify: &'a (dyn Fn(Notice) + Sync),
    ) -> Self {
        known.files.push(path.clone());
        let state = State {
            file: None,
            known,
            stamp: Stamp::default(),
            is_suspect: false,
            unsynced: Vec::new(),
            failure: None,
            next_try: None,
        };
        Self { path, codec: header.codec(), header, note, on_failure, notify, state: Mutex::new(state) }
    }

    /// Locks and reads the journal, or starts it. A writer that keeps trying fails only if another run has the file.
    pub(super) fn open(&self) -> Result<()> {
        let mut state = self.lock();
        let open = |state: &mut State| {
            let (file, found) = self.read(state, true)?;
            for notice in found.notices() {
                (self.notify)(notice.clone());
            }
            state.stamp = stamp_of(&file).map_err(Error::io("read", &self.path))?;
            state.known = found;
            Ok(())
        };
        match self.on_failure {
            OnFailure::Stop => open(&mut state),
            OnFailure::KeepTrying => match self.setting_aside_if_unusable(&mut state, open) {
                Err(in_use @ Error::Input(InputError::JournalInUse(_))) => Err(in_use),
                Err(cause) => {
                    self.wait_for_next_try(&mut state, cause, Instant::now());
                    Ok(())
                }
                Ok(()) => Ok(()),
            },
        }
    }

    /// Appends each of these `units` that the journal lacks.
    pub(super) fn take_over(&self, units: &Ledger) -> Result<()> {
        let lacking = Vec::from_iter(units.held.keys().filter(|&&unit| !self.lock().known.has(unit)));
        for &unit in lacking {
            self.append(units.record(unit))?;
        }
        Ok(())
    }

    /// Tells the user where the count saves its work, if it can.
    pub(super) fn announce(&self) {
        let state = self.lock();
        if state.failure.is_none() {
            let units_done = state.known.units_done();
            (self.notify)(Notice::Saving { path: self.path.clone(), units_done, units: self.header.units });
        }
    }

    /// Adds the journal's units to `others`.
    pub(super) fn joined_to(&self, mut others: Ledger) -> Result<Ledger> {
        others.absorb(&self.lock().known)?;
        Ok(others)
    }

    /// Writes a unit's line. If the writer gives up, this stops the work, and [`Self::reread_and_sync`] says why.
    /// The unit is kept in memory even so.
    pub(super) fn append(&self, record: Record) -> Result<()> {
        let mut state = self.lock();
        state.known.hold(&record, 0)?;
        self.unless_failed(&mut state, |state| {
            state.unsynced.push(record.unit);
            match state.write(&self.codec.line(&record)) {
                Ok(true) => Ok(()),
                outcome => self.repair(state, outcome.is_err()),
            }
        })
    }

    /// Repairs the journal if it shows signs of a change, and syncs it. Workers go on while it waits for the disk.
    pub(super) fn check_and_sync(&self) {
        let mut state = self.lock();
        if state.next_try.is_some_and(|time| time <= Instant::now()) {
            self.try_again(&mut state);
        }
        let _ = self.unless_failed(&mut state, |state| {
            let stamp = state.file().and_then(stamp_of).ok();
            let is_intact = !state.is_suspect && stamp == Some(state.stamp) && self.is_named(state);
            if is_intact { Ok(()) } else { self.repair(state, stamp.is_none()) }
        });
        drop(state);
        self.sync();
    }

    /// Reads the journal again whatever the signs, and repairs and syncs it. Fails if the writer has given up.
    pub(super) fn reread_and_sync(&self) -> Result<()> {
        let mut state = self.lock();
        if state.next_try.is_some() {
            self.try_again(&mut state);
        }
        let _ = self.unless_failed(&mut state, |state| self.repair(state, false));
        drop(state);
        self.sync();
        if self.on_failure == OnFailure::Stop { self.save_elsewhere_if_failed() } else { Ok(()) }
    }

    /// Returns the journal's path, if it holds every unit. If not, the units go to another file, which is an error unless the
    /// count `is_finished` and so has its result.
    pub(super) fn close(&self, is_finished: bool) -> Result<Option<PathBuf>> {
        match self.save_elsewhere_if_failed() {
            Ok(()) => Ok(Some(self.path.clone())),
            Err(lost) if is_finished => {
                (self.notify)(Notice::NotSaved(lost.to_string()));
                Ok(None)
            }
            Err(lost) => Err(lost),
        }
    }

    pub(super) fn has_given_up(&self) -> bool {
        self.on_failure == OnFailure::Stop && self.lock().failure.is_some()
    }

    /// After a failure, puts the units in a new file, and names that in the error.
    fn save_elsewhere_if_failed(&self) -> Result<()> {
        let mut state = self.lock();
        let (change, cause) = match state.failure.take() {
            None => return Ok(()),
            Some(Error::JournalLost { change, cause, .. }) => (change, cause),
            Some(cause) => (JournalChange::Failed.to_string(), Box::new(cause)),
        };
        let saved =
            (state.known.units_done() > 0).then(|| file::save_elsewhere(&self.path, &state.known)).flatten();
        Err(Error::JournalLost { path: self.path.clone(), change, cause, saved })
    }

    /// Does an `action` on the file, unless that has failed. Returns [`Error::Stopped`] if the work must end.
    fn unless_failed(&self, state: &mut State, action: impl FnOnce(&mut State) -> Result<()>) -> Result<()> {
        if state.failure.is_none() {
            state.failure = action(state).err();
            if state.failure.is_some() && self.on_failure == OnFailure::KeepTrying {
                self.try_again(state);
            }
        }
        if state.failure.is_some() && self.on_failure == OnFailure::Stop {
            Err(Error::Stopped)
        } else {
            Ok(())
        }
    }

    /// Opens a file that has failed anew, and writes all that it lacks.
    fn try_again(&self, state: &mut State) {
        let start = Instant::now();
        match self.setting_aside_if_unusable(state, |state| self.restore(state, JournalChange::Failed, true))
        {
            Ok(()) => {
                state.failure = None;
                state.next_try = None;
            }
            Err(cause) => self.wait_for_next_try(state, cause, start),
        }
    }

    /// Sets the time of the next try, after one that began at `start` has failed. Only the first failure warns the user.
    fn wait_for_next_try(&self, state: &mut State, cause: Error, start: Instant) {
        if state.next_try.is_none() {
            (self.notify)(Notice::NotSaving(cause.to_string()));
        }
        state.next_try = Some(start + start.elapsed() * TIMES_BETWEEN_TRIES);
        state.failure = Some(cause);
    }

    /// Makes the directory, and does an `action` that opens the file. If the file can never serve, it is set aside, and
    /// the action is done again on a new one.
    fn setting_aside_if_unusable(
        &self,
        state: &mut State,
        action: impl Fn(&mut State) -> Result<()>,
    ) -> Result<()> {
        if let Some(directory) = self.path.parent() {
            make_private_directory(directory).map_err(Error::io("create", directory))?;
        }
        match action(state) {
            Err(cause) if file::is_unusable(&cause) => {
                state.unlock_and_close();
                let moved_to =
                    file::put_away(&self.path, file::SET_ASIDE).map_err(Error::io("rename", &self.path))?;
                (self.notify)(Notice::SetAside { cause: cause.to_string(), moved_to });
                action(state)
            }
            outcome => outcome,
        }
    }

    /// Holds no lock while it waits for the disk, so that workers can go on appending.
    fn sync(&self) {
        let mut state = self.lock();
        let Some(file) = state.file.clone() else { return };
        let units = std::mem::take(&mut state.unsynced);
        drop(state);
        if sync(&file).is_err() {
            let mut state = self.lock();
            state.unsynced.extend(units);
            let _ = self.unless_failed(&mut state, |state| self.repair(state, true));
        }
    }

    fn is_named(&self, state: &State) -> bool {
        state.file().is_ok_and(|file| file::is_named(file, &self.path))
    }

    /// Finds out what happened to the journal, and restores it. The open file is tried first, unless it `has_failed` already.
    fn repair(&self, state: &mut State, has_failed: bool) -> Result<()> {
        let is_named = self.is_named(state);
        let change = match self.path.exists() {
            _ if is_named && has_failed => JournalChange::Failed,
            _ if is_named => JournalChange::Overwritten,
            true => JournalChange::Replaced,
            false => JournalChange::Removed,
        };
        match self.restore(state, change, has_failed) {
            Err(Error::Io { .. }) if change == JournalChange::Overwritten => self.repair(state, true),
            outcome => outcome.map_err(|cause| Error::JournalLost {
                path: self.path.to_owned(),
                change: change.to_string(),
                cause: Box::new(cause),
                saved: None,
            }),
        }
    }

    /// Returns the file, ready for more lines, and the units in it. With `anew`, the file is first opened again by its name.
    fn read(&self, state: &mut State, anew: bool) -> Result<(Arc<File>, Ledger)> {
        if anew {
            state.unlock_and_close();
        }
        let file = match &state.file {
            Some(file) => file.clone(),
            None => state.file.insert(Arc::new(file::lock(&self.path, self.notify)?)).clone(),
        };
        let mut found = state.known.emptied();
        file::read_and_ready(&file, &self.path, &self.header, self.note.as_ref(), &mut found)?;
        Ok((file, found))
    }

    /// Reads the file, and appends the known units that it has lost, or that a failed sync has left in doubt.
    fn restore(&self, state: &mut State, change: JournalChange, has_failed: bool) -> Result<()> {
        let (file, mut found) = self.read(state, change != JournalChange::Overwritten)?;
        let (kept, mut missing): (Vec<_>, Vec<_>) =
            state.known.held.iter().partition(|&(&unit, _)| found.has(unit));
        let last_kept = kept.iter().map(|(_, held)| held.arrival).max();
        missing.sort_unstable_by_key(|(_, held)| held.arrival);
        // A missing unit that came before one that was kept has been deleted. The later ones were cut off the end.
        let (dropped, lost) =
            missing.split_at(missing.partition_point(|(_, held)| Some(held.arrival) < last_kept));

        let doubtful = state.unsynced.iter().filter(|&&unit| has_failed && found.has(unit));
        let written = Vec::from_iter(doubtful.chain(lost.iter().map(|&(unit, _)| unit)).copied());
        // For a kept unit, this only checks that its subtotal is the same.
        for &unit in kept.iter().map(|&(unit, _)| unit).chain(&written) {
            found.hold(&state.known.record(unit), 0)?;
        }
        let lines = String::from_iter(written.iter().map(|&unit| self.codec.line(&state.known.record(unit))));
        let write = |mut file: &File| {
            file.write_all(lines.as_bytes())?;
            sync(file)?;
            stamp_of(file)
        };
        let stamp = write(&file).map_err(Error::io("write", &self.path))?;
        if !missing.is_empty() || matches!(change, JournalChange::Removed | JournalChange::Failed) {
            (self.notify)(Notice::JournalMended {
                path: self.path.to_owned(),
                change: change.to_string(),
                restored: written.len() as u32,
                dropped: dropped.len() as u32,
            });
        }
        state.known = found;
        state.stamp = stamp;
        state.is_suspect = false;
        state.unsynced.clear();
        Ok(())
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }
}

impl Drop for State {
    fn drop(&mut self) {
        self.unlock_and_close();
    }
}

impl State {
    fn file(&self) -> io::Result<&File> {
        self.file.as_deref().ok_or(io::ErrorKind::NotFound.into())
    }

    /// Closing alone would leave the lock with any process that was forked meanwhile.
    fn unlock_and_close(&mut self) {
        if let Some(file) = self.file.take() {
            let _ = file.unlock();
        }
    }

    /// Returns false if the file has shrunk, before the write or during it. The file must then be repaired at once, since a
    /// further line would make the lost lines pass for deleted ones.
    fn write(&mut self, line: &str) -> io::Result<bool> {
        let before = stamp_of(self.file()?)?;
        if before.len < self.stamp.len {
            return Ok(false);
        }
        // One write in append mode keeps the lines of writers with no lock whole. On NFS it does not, and checksums tell.
        self.file()?.write_all(line.as_bytes())?;
        self.note_write(before, line)
    }

    /// Notes whether anyone else has touched the file. Returns false if the file is too short to hold the `line` that
    /// was written.
    fn note_write(&mut self, before: Stamp, line: &str) -> io::Result<bool> {
        let after = stamp_of(self.file()?)?;
        let end = before.len + line.len() as u64;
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
