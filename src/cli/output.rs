//! Where results go: stdout, or a file that is replaced only by a finished one, and never at the cost of a
//! journal.

use std::fmt::Display;
use std::fs::{File, TryLockError};
use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use encoding_rs_io::DecodeReaderBytes;
use serde::Serialize;
use serde_json::Value;
use tempfile::NamedTempFile;

use super::failure::{Failure, Outcome};
use crate::journal::Ledger;
use crate::system::{sync, sync_directory_of, where_supported};

/// Whether `path` is `-`, or leads to stdout as `/dev/stdout` does. Such a path must not be opened anew, since a second handle
/// would have a position of its own, and the two would write over each other.
pub fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || leads_to_stdout(path).unwrap_or(false)
}

/// Compares inodes without opening `path`, as opening a named pipe would wait for its other end.
#[cfg(unix)]
fn leads_to_stdout(path: &Path) -> io::Result<bool> {
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;

    let stdout = File::from(io::stdout().as_fd().try_clone_to_owned()?).metadata()?;
    let file = fs::metadata(path)?;
    Ok((file.dev(), file.ino()) == (stdout.dev(), stdout.ino()) && path != Path::new("/dev/null"))
}

#[cfg(not(unix))]
fn leads_to_stdout(path: &Path) -> io::Result<bool> {
    Ok(same_file::Handle::from_path(path)? == same_file::Handle::stdout()?)
}

/// Prints a line on stdout.
pub fn print(line: impl Display) -> Outcome {
    writeln!(io::stdout(), "{line}").map_err(stdout_failure)
}

pub fn print_json(report: &impl Serialize) -> Outcome {
    write_json(report, &mut io::stdout()).map_err(stdout_failure)
}

/// Writes `report` as indented JSON, and ends the line.
pub fn write_json(report: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let mut report = serde_json::to_value(report)?;
    unsign_zeros(&mut report);
    writeln!(out, "{report:#}")
}

/// Turns each `-0.0` into `0.0`. The sum of no floats is `-0.0`, which would puzzle a reader.
fn unsign_zeros(value: &mut Value) {
    match value {
        Value::Array(items) => {
            for item in items {
                unsign_zeros(item);
            }
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                unsign_zeros(field);
            }
        }
        Value::Number(number) if number.is_f64() && number.as_f64() == Some(0.0) => *value = 0.0.into(),
        _ => {}
    }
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

/// The destination of one result. Opening it before the work starts finds a bad path before any time is spent.
pub struct Output {
    name: String,
    /// The units that the new file will hold, which are none unless it is a journal.
    units: Ledger,
    /// The old file's last change, as of the check that it may be replaced.
    checked: Option<LastChange>,
    sink: Sink,
}

/// Enough of a file's metadata to tell whether it has changed since.
#[derive(PartialEq)]
struct LastChange {
    len: u64,
    modified: SystemTime,
}

impl LastChange {
    fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        Some(Self { len: metadata.len(), modified: metadata.modified().ok()? })
    }
}

enum Sink {
    /// Stdout, a device or a pipe, which cannot be replaced.
    Stream(Box<dyn Write>),
    /// A file that takes the target's place once it is finished, and is otherwise removed.
    Draft(NamedTempFile, PathBuf),
}

impl Output {
    /// Fails now if `path` cannot be written, or holds any part of a journal.
    pub fn create(path: &Path) -> Outcome<Self> {
        Self::for_journal(path, Ledger::new())
    }

    /// Fails now if `path` cannot be written, or holds any journal's line that is not among these `units`.
    pub fn for_journal(path: &Path, units: Ledger) -> Outcome<Self> {
        if is_stdout(path) {
            return Ok(Self {
                name: "stdout".to_owned(),
                units,
                checked: None,
                sink: Sink::Stream(Box::new(io::stdout())),
            });
        }
        let name = path.display().to_string();
        let sink = Sink::open(path).map_err(|cause| Failure::io("write to", &name, cause))?;
        let checked = LastChange::of(path);
        if let Sink::Draft(_, target) = &sink {
            refuse_to_lose(target, &name, &units)?;
        }
        Ok(Self { name, units, checked, sink })
    }

    /// Lets `write` fill the output, and puts the output in place if that succeeds. The outer error of `write` is a failure to write,
    /// which gets the output's name here. The inner one is a failure of the work itself.
    pub fn fill(self, write: impl FnOnce(&mut dyn Write) -> io::Result<Outcome>) -> Outcome {
        let failure = |cause| Failure::io("write to", &self.name, cause);
        match self.sink {
            Sink::Stream(mut stream) => {
                write(&mut stream).map_err(failure)??;
                stream.flush().map_err(failure)
            }
            Sink::Draft(mut draft, target) => {
                write(draft.as_file_mut()).map_err(failure)??;
                sync(draft.as_file()).map_err(failure)?;
                // A count may have begun a journal there meanwhile.
                if self.checked.is_none() || LastChange::of(&target) != self.checked {
                    refuse_to_lose(&target, &self.name, &self.units)?;
                }
                match draft.persist(&target) {
                    Ok(_) => {
                        sync_directory_of(&target);
                        Ok(())
                    }
                    Err(refusal) => write_in_place(refusal.file, &target, &self.name),
                }
            }
        }
    }
}

/// Copies `draft` over a `target` that cannot be renamed onto, such as a file that is mounted into a container. If the copy
/// fails, the draft is kept.
fn write_in_place(draft: NamedTempFile, target: &Path, name: &str) -> Outcome {
    let copy = || {
        let mut finished = draft.reopen()?;
        let mut old = File::create(target)?;
        io::copy(&mut finished, &mut old)?;
        sync(&old)
    };
    copy().map_err(|cause| match draft.keep() {
        Ok((_, kept)) => Failure::check(format_args!(
            "cannot write to {name}: {cause}. The result is in {}",
            kept.display()
        )),
        Err(_) => Failure::io("write to", name, cause),
    })
}

/// Fails if a count is writing to `target`, or if `target` has a unit's line which is not among `units`.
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
            Some(line) => format!("is a journal (see its line {line}), and those are never overwritten"),
            None => return Ok(()),
        }
    };
    Err(Failure::input(format_args!("{name} {reason}: give the output another name")))
}

impl Sink {
    /// A draft stands beside its target where it can, since a rename works only within one file system.
    fn open(path: &Path) -> io::Result<Self> {
        let is_descriptor =
            ["/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|start| path.starts_with(start));
        // Opening an old file also shows whether its permissions allow replacing it.
        let permissions = match File::options().append(true).open(path) {
            // On Windows, a device such as NUL has no metadata.
            Ok(old) if is_descriptor || old.metadata().map_or(cfg!(windows), |old| !old.is_file()) => {
                return Ok(Self::Stream(Box::new(old)));
            }
            Ok(old) => Some(old.metadata()?.permissions()),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound && names_a_file(path) => None,
            Err(cause) => return Err(cause),
        };
        let target = resolve(path);
        let beside = tempfile::Builder::new()
            .prefix(".queencount-")
            .make_in(target.parent().unwrap_or(path), |path| File::create_new(path));
        let draft = match (beside, permissions) {
            (Ok(draft), Some(permissions)) => {
                where_supported(draft.as_file().set_permissions(permissions))?;
                draft
            }
            // The old file can be written, though its directory cannot.
            (Err(_), Some(_)) => NamedTempFile::with_prefix("queencount-")?,
            (draft, None) => draft?,
        };
        Ok(Self::Draft(draft, target))
    }
}

/// Whether `path` could be a new file, as `out/` and `..` could not.
fn names_a_file(path: &Path) -> bool {
    path.file_name().is_some() && !path.to_string_lossy().ends_with(std::path::is_separator)
}

/// The open outputs of the `--export-*` flags, each with the function `F` that writes its format.
pub struct Exports<F> {
    outputs: Vec<(Output, F)>,
    takes_stdout: bool,
}

impl<F> Exports<F> {
    /// Opens each export that has a path. No two may go to the same place, and with `is_json` none may go to stdout.
    pub fn open<'a>(asked: impl IntoIterator<Item = (Option<&'a Path>, F)>, is_json: bool) -> Outcome<Self> {
        let asked = Vec::from_iter(asked.into_iter().filter_map(|(path, export)| Some((path?, export))));
        let stdout = Path::new("-");
        let paths = asked.iter().map(|&(path, _)| if is_stdout(path) { stdout } else { path });
        let paths = Vec::from_iter(is_json.then_some(stdout).into_iter().chain(paths));
        for (place, path) in paths.iter().enumerate() {
            if paths[..place].iter().any(|other| resolve(other) == resolve(path)) {
                let name = if is_stdout(path) { Path::new("stdout") } else { path };
                return Err(Failure::input(format_args!("two exports cannot both go to {}", name.display())));
            }
        }
        let takes_stdout = asked.iter().any(|(path, _)| is_stdout(path));
        let outputs = asked.into_iter().map(|(path, export)| Ok((Output::create(path)?, export)));
        Ok(Self { outputs: outputs.collect::<Outcome<_>>()?, takes_stdout })
    }

    /// Whether an export goes to stdout, in which case the result is not printed as well.
    pub fn takes_stdout(&self) -> bool {
        self.takes_stdout
    }

    /// Adds an `export` that goes to stdout, unless another export goes there.
    pub fn or_on_stdout(mut self, export: F) -> Outcome<Self> {
        if !self.takes_stdout {
            self.takes_stdout = true;
            self.outputs.push((Output::create(Path::new("-"))?, export));
        }
        Ok(self)
    }

    /// Writes every export, even after one has failed, and returns the first failure. A closed pipe is no failure.
    pub fn write(self, write: impl Fn(F, &mut dyn Write) -> io::Result<()>) -> Outcome {
        let mut written = Vec::new();
        for (output, export) in self.outputs {
            written.push(output.fill(|out| write(export, out).map(Ok)));
        }
        written.into_iter().filter(|outcome| !matches!(outcome, Err(Failure::ClosedPipe))).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn json_has_no_negative_zero() {
        let mut text = Vec::new();
        write_json(&json!({ "sums": [-0.0, -0.5, 0] }), &mut text).unwrap();
        assert_eq!(String::from_utf8(text).unwrap().replace([' ', '\n'], ""), r#"{"sums":[0.0,-0.5,0]}"#);
    }

    #[test]
    fn a_file_that_cannot_be_renamed_onto_is_written_in_place() {
        let old = NamedTempFile::new().unwrap();
        let mut draft = NamedTempFile::new().unwrap();
        fs::write(&old, "an older and longer result").unwrap();
        draft.write_all(b"new").unwrap();
        write_in_place(draft, old.path(), "old").unwrap();
        // The handle is still that of the same file.
        assert_eq!(io::read_to_string(old.as_file()).unwrap(), "new");
    }
}
