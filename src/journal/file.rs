//! A journal as a file: locking it, readying it for more lines, renaming it, and saving its units elsewhere.

use std::fs::{File, TryLockError};
use std::io::{BufReader, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use same_file::Handle;

use super::header::{Header, JournalFault};
use super::ledger::Ledger;
use super::note::AuditNote;
use super::reader::{FirstLine, Reader};
use crate::engines::checkerboard::Format;
use crate::error::{Error, InputError, Result};
use crate::puzzle::Question;
use crate::system::{date_of, sync, sync_directory_of};
use crate::workers::Notice;

/// The words in the name of a journal that has been put away.
pub(super) const FINISHED: &str = "finished";
pub(super) const SET_ASIDE: &str = "set-aside";

/// Opens and locks the file, and makes it if there is none. A file system with no locks only causes a notice.
pub(super) fn lock(path: &Path, notify: &dyn Fn(Notice)) -> Result<File> {
    if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
        return Err(JournalFault::NotAFile.of(path));
    }
    // Windows lets no file that is open for appending be cut, so there it is opened for plain writing.
    // A lock on Windows keeps every other writer out, so this writer's position stays at the end.
    let mut options = File::options();
    let options = options.read(true).write(true).append(!cfg!(windows)).create(true).truncate(false);
    let file = options.open(path).map_err(Error::io("open", path))?;
    if cfg!(windows) && !file.metadata().is_ok_and(|opened| opened.is_file()) {
        return Err(JournalFault::NotAFile.of(path));
    }
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => return Err(InputError::JournalInUse(path.to_owned()).into()),
        Err(TryLockError::Error(cause)) => {
            notify(Notice::NoLock { path: path.to_owned(), cause: cause.to_string() })
        }
    }
    Ok(file)
}

/// Adds the units of the journal of `header` to `ledger`, and then writes its header or closes its last line.
/// An audit also writes its `note`, unless that is the journal's last already.
pub(super) fn read_and_ready(
    mut file: &File,
    path: &Path,
    header: &Header,
    note: Option<&AuditNote>,
    ledger: &mut Ledger,
) -> Result<()> {
    file.rewind().map_err(Error::io("read", path))?;
    let mut reader = Reader::new(BufReader::new(file), path);
    let to_append = match reader.first_line()? {
        FirstLine::Header(found) => {
            found.check_same_count(header).map_err(|fault| fault.of(path))?;
            if found.shard != header.shard {
                return Err(JournalFault::OtherShard { found: found.shard, wanted: header.shard }.of(path));
            }
            let condition = ledger.add_records(reader, &found, path)?;
            match note {
                None if condition.note.is_some() => return Err(JournalFault::OfAnAudit.of(path)),
                Some(_) if ledger.has_counted_units() => return Err(JournalFault::NotOfAnAudit.of(path)),
                Some(note) if condition.note.as_ref() != Some(note) => condition.closing + &note.line(),
                _ => condition.closing,
            }
        }
        // A new file, or one whose header a crash cut short.
        FirstLine::Torn(text) if header.to_string().starts_with(&text) => {
            if !text.is_empty() {
                file.set_len(0).map_err(Error::io("write", path))?;
                file.rewind().map_err(Error::io("write", path))?;
            }
            sync_directory_of(path);
            ledger.files.push(path.to_owned());
            format!("{header}\n{}", note.map(AuditNote::line).unwrap_or_default())
        }
        FirstLine::Torn(_) => return Err(JournalFault::DamagedHeader.of(path)),
    };
    file.write_all(to_append.as_bytes()).map_err(Error::io("write", path))
}

/// The format in which the file was begun, if it is a journal of `question`. Any fault shows when it is opened for use.
pub(super) fn format_of(path: &Path, question: &Question) -> Option<Format> {
    if !path.is_file() {
        return None;
    }
    let file = File::open(path).ok()?;
    match Reader::new(BufReader::new(file), path).first_line().ok()? {
        FirstLine::Header(header) => (header.question == *question).then_some(header.format),
        FirstLine::Torn(text) => {
            let second_word = text.split(' ').nth(1)?;
            Format::numbered(second_word.parse().ok()?, question)
        }
    }
}

/// Whether both paths lead to one regular file. Opening anything else could block.
pub(super) fn is_same(a: &Path, b: &Path) -> bool {
    a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
}

/// Whether `path` still leads to `file`.
pub(super) fn is_named(file: &File, path: &Path) -> bool {
    let compare = || {
        let named = Handle::from_path(path).ok()?;
        let opened = Handle::from_file(file.try_clone().ok()?).ok()?;
        Some(named == opened)
    };
    path.is_file() && compare() == Some(true)
}

/// Whether a run on this host holds the file's lock.
pub(super) fn is_locked(path: &Path) -> bool {
    path.is_file()
        && File::open(path).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// Whether `error` shows that the file will never serve as this count's journal. A full disk or a lost server shows no
/// such thing.
pub(super) fn is_unusable(error: &Error) -> bool {
    match error {
        Error::Input(InputError::Journal { .. }) | Error::Disagreement(_) => true,
        Error::Io { cause, path, .. } => cause.kind() == io::ErrorKind::PermissionDenied && path.exists(),
        _ => false,
    }
}

/// The file's name, up to its first full stop.
pub(super) fn stem_of(path: &Path) -> String {
    path.file_prefix().unwrap_or_default().to_string_lossy().into_owned()
}

/// Renames `n23.journal` to a name such as `n23.finished-2026-12-30T08-00-00Z.journal`, which no other file has.
pub(super) fn put_away(path: &Path, word: &str) -> io::Result<PathBuf> {
    // Windows allows no colon in a name.
    let name = format!("{}.{word}-{}", stem_of(path), date_of(SystemTime::now()).replace(':', "-"));
    for number in 1.. {
        let number = if number == 1 { String::new() } else { format!("-{number}") };
        let new_path = path.with_file_name(format!("{name}{number}.journal"));
        // Making the file claims the name, where another host may want it in the same second.
        match File::create_new(&new_path) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => continue,
            // A directory cannot be renamed onto a file, and a full disk may make none.
            Ok(_) if path.is_dir() => fs::remove_file(&new_path)?,
            _ => {}
        }
        if let Err(cause) = fs::rename(path, &new_path) {
            let _ = fs::remove_file(&new_path);
            return Err(cause);
        }
        sync_directory_of(&new_path);
        return Ok(new_path);
    }
    unreachable!("the numbers have no end")
}

/// Writes a new journal beside the one at `lost`, or failing that in the current or the temporary directory.
pub(super) fn save_elsewhere(lost: &Path, units: &Ledger) -> Option<PathBuf> {
    let save_as = |place: &Path| {
        // In containers, many processes have the same number.
        let mut paths =
            (std::process::id()..).map(|number| place.with_added_extension(format!("saved-{number}")));
        let path = paths.find(|path| fs::symlink_metadata(path).is_err())?;
        let file = File::create_new(&path).ok()?;
        if units.write_to(&file).and_then(|()| sync(&file)).is_err() {
            let _ = fs::remove_file(&path);
            return None;
        }
        sync_directory_of(&path);
        Some(path)
    };
    let name = Path::new(lost.file_name()?);
    [lost, name, &std::env::temp_dir().join(name)].into_iter().find_map(save_as)
}
