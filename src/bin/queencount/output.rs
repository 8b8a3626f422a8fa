//! Where results go: stdout, or a file that is replaced only by a finished one, and never at the cost of a
//! journal.

use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use encoding_rs_io::DecodeReaderBytes;
use queencount::Ledger;
use serde_json::Value;
use tempfile::NamedTempFile;

use crate::failure::{Failure, Outcome};

/// Whether `path` is `-`, which means stdin or stdout.
pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// Prints a line on stdout.
pub fn print(line: impl Display) -> Outcome {
    writeln!(io::stdout(), "{line}").map_err(stdout_failure)
}

pub fn print_json(report: &Value) -> Outcome {
    print(format_args!("{report:#}"))
}

pub fn stdout_failure(cause: io::Error) -> Failure {
    Failure::io("write to", "stdout", cause)
}

/// The file that `path` leads to, whether or not it exists yet.
pub fn resolve(path: &Path) -> PathBuf {
    let in_directory = || {
        let path = std::path::absolute(path).ok()?;
        let name = fs::read_link(&path).ok().or(path.file_name().map(PathBuf::from))?;
        Some(path.parent()?.canonicalize().ok()?.join(name))
    };
    path.canonicalize().ok().or_else(in_directory).unwrap_or_else(|| path.to_owned())
}

pub struct Output {
    name: String,
    /// The units that it will hold.
    units: Ledger,
    /// That of the old file, when it was found to be replaceable.
    checked: Option<Stamp>,
    sink: Sink,
}

#[derive(PartialEq)]
struct Stamp {
    len: u64,
    modified: SystemTime,
}

fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = fs::metadata(path).ok()?;
    Some(Stamp { len: metadata.len(), modified: metadata.modified().ok()? })
}

enum Sink {
    /// Stdout, a device or a pipe, which cannot be replaced.
    Stream(Box<dyn Write>),
    /// A file beside the target. It is removed unless it is finished.
    Draft(NamedTempFile, PathBuf),
}

impl Output {
    /// Fails now if `path` cannot be written, or holds any part of a journal.
    pub fn create(path: &Path) -> Outcome<Self> {
        Self::for_journal(path, Ledger::new())
    }

    /// The same, but `path` may hold these `units`.
    pub fn for_journal(path: &Path, units: Ledger) -> Outcome<Self> {
        if is_standard(path) {
            return Ok(Self {
                name: "stdout".to_owned(),
                units,
                checked: None,
                sink: Sink::Stream(Box::new(io::stdout())),
            });
        }
        let name = path.display().to_string();
        let sink = Sink::open(path).map_err(|cause| Failure::io("write to", &name, cause))?;
        let checked = stamp(path);
        if let Sink::Draft(_, target) = &sink {
            refuse_to_lose(target, &name, &units)?;
        }
        Ok(Self { name, units, checked, sink })
    }

    /// Lets `write` fill the output, and puts it in place if that succeeds.
    pub fn fill(self, write: impl FnOnce(&mut dyn Write) -> io::Result<Outcome>) -> Outcome {
        let failure = |cause| Failure::io("write to", &self.name, cause);
        match self.sink {
            Sink::Stream(mut stream) => {
                write(&mut stream).map_err(failure)??;
                stream.flush().map_err(failure)
            }
            Sink::Draft(mut draft, target) => {
                write(draft.as_file_mut()).map_err(failure)??;
                draft.as_file().sync_all().map_err(failure)?;
                // A count may have begun a journal there meanwhile.
                if self.checked.is_none() || stamp(&target) != self.checked {
                    refuse_to_lose(&target, &self.name, &self.units)?;
                }
                draft.persist(target).map(drop).map_err(|refusal| failure(refusal.error))
            }
        }
    }
}

/// Fails if a count is writing to `target`, or if that has a unit's line which is not among `units`.
fn refuse_to_lose(target: &Path, name: &str, units: &Ledger) -> Outcome {
    let failure = |cause| Failure::io("read", name, cause);
    let old = match File::open(target) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(()),
        old => old.map_err(failure)?,
    };
    let reason = if matches!(old.try_lock_shared(), Err(TryLockError::WouldBlock)) {
        "is in use by another process".to_owned()
    } else {
        // PowerShell saves UTF-16, with a byte-order mark.
        match units.first_line_beyond(BufReader::new(DecodeReaderBytes::new(&old))).map_err(failure)? {
            Some(line) if units.n().is_some() => {
                format!("is a journal that holds work which the inputs lack, first in line {line}")
            }
            Some(line) => format!("is a journal, to judge by line {line}"),
            None => return Ok(()),
        }
    };
    Err(Failure::input(format_args!("{name} {reason}: give the output another name")))
}

impl Sink {
    fn open(path: &Path) -> io::Result<Self> {
        let is_descriptor =
            ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|start| path.starts_with(start));
        // Opening an old file also shows whether its permissions allow replacing it.
        let permissions = match File::options().append(true).open(path) {
            Ok(old) if is_descriptor || !old.metadata()?.is_file() => return Ok(Self::Stream(Box::new(old))),
            Ok(old) => Some(old.metadata()?.permissions()),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound && names_a_file(path) => None,
            Err(cause) => return Err(cause),
        };
        let target = resolve(path);
        let draft = tempfile::Builder::new()
            .prefix(".queencount-")
            .make_in(target.parent().unwrap_or(path), |path| File::create_new(path))?;
        permissions.map(|permissions| draft.as_file().set_permissions(permissions)).transpose()?;
        Ok(Self::Draft(draft, target))
    }
}

fn names_a_file(path: &Path) -> bool {
    path.file_name().is_some() && !path.to_string_lossy().ends_with(std::path::is_separator)
}
