//! Opens a run's own journal, and appends to it.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufReader, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::format::Header;
use super::ledger::Ledger;
use super::reader::{Reader, Start};
use crate::data::JournalFault;
use crate::error::{Error, Result};
use crate::notice::Notice;

pub(super) struct Writer<'a> {
    file: File,
    path: &'a Path,
    /// Nothing is written after a failure, so a line that it cut short stays the last.
    failure: Mutex<Option<io::Error>>,
}

impl<'a> Writer<'a> {
    /// Locks the journal of `header`, or starts it, and adds its units to `ledger`.
    pub(super) fn open(
        path: &'a Path,
        header: Header,
        ledger: &mut Ledger,
        notify: impl Fn(Notice),
    ) -> Result<Self> {
        if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
            return Err(JournalFault::NotAFile.of(path));
        }
        let file = File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(path)
            .map_err(Error::io("open", path))?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Err(JournalFault::InUse.of(path)),
            Err(TryLockError::Error(cause)) => {
                notify(Notice::NoLock { path: path.to_owned(), cause: cause.to_string() })
            }
        }
        let mut reader = Reader::new(BufReader::new(&file), path);
        let opening = match reader.start()? {
            Start::Header(found) => {
                found.check_same_count(header).map_err(|fault| fault.of(path))?;
                if found.shard != header.shard {
                    return Err(
                        JournalFault::OtherShard { found: found.shard, wanted: header.shard }.of(path)
                    );
                }
                ledger.add_records(reader, found, path)?.closing
            }
            Start::Torn(start) if header.to_string().starts_with(&start) => {
                if !start.is_empty() {
                    file.set_len(0).map_err(Error::io("write", path))?;
                }
                sync_directory_of(path);
                format!("{header}\n")
            }
            Start::Torn(_) => return Err(JournalFault::DamagedHeader.of(path)),
        };
        let writer = Self { file, path, failure: Mutex::new(None) };
        writer.append(&opening)?;
        Ok(writer)
    }

    /// One write in append mode, so that even writers with no lock keep their lines whole.
    pub(super) fn append(&self, line: &str) -> Result<()> {
        self.attempt(|| (&self.file).write_all(line.as_bytes()))
    }

    /// Workers go on appending while this waits for the disk.
    pub(super) fn sync(&self) -> Result<()> {
        let synced = self.file.sync_data();
        self.attempt(|| synced)
    }

    fn attempt(&self, action: impl FnOnce() -> io::Result<()>) -> Result<()> {
        let mut failure = self.failure.lock().unwrap_or_else(PoisonError::into_inner);
        if failure.is_none() {
            *failure = action().err();
        }
        let copy = failure.as_ref().map(|cause| io::Error::new(cause.kind(), cause.to_string()));
        copy.map_or(Ok(()), |cause| Err(Error::io("write", self.path)(cause)))
    }
}

/// Makes a new file's name last through a power cut, where the system can do that.
fn sync_directory_of(path: &Path) {
    let directory = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let _ = File::open(directory).and_then(|directory| directory.sync_all());
}
