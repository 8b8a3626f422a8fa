//! Where results go: stdout, or a file that is replaced only by a finished one.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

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
    sink: Sink,
}

enum Sink {
    /// Stdout, a device or a pipe, which cannot be replaced.
    Stream(Box<dyn Write>),
    /// A file beside the target. It is removed unless it is finished.
    Draft(NamedTempFile, PathBuf),
}

impl Output {
    /// Fails now if `path` cannot be written.
    pub fn create(path: &Path) -> Outcome<Self> {
        if is_standard(path) {
            return Ok(Self { name: "stdout".to_owned(), sink: Sink::Stream(Box::new(io::stdout())) });
        }
        let name = path.display().to_string();
        let sink = Sink::open(path).map_err(|cause| Failure::io("write to", &name, cause))?;
        Ok(Self { name, sink })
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
                draft.persist(target).map(drop).map_err(|refusal| failure(refusal.error))
            }
        }
    }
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
