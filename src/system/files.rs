//! What file systems differ in: syncing, and permissions.

use std::fs::{DirBuilder, File};
use std::io;
use std::path::Path;

/// The ways in which a system says that a file system has no such operation. SMB on macOS gives the first.
#[cfg(unix)]
const NOT_SUPPORTED: [i32; 5] = [libc::ENOTSUP, libc::EOPNOTSUPP, libc::ENOSYS, libc::EINVAL, libc::ENOTTY];
/// `ERROR_INVALID_FUNCTION` and `ERROR_NOT_SUPPORTED`.
#[cfg(not(unix))]
const NOT_SUPPORTED: [i32; 2] = [1, 50];

/// Turns "not supported" into success, for an operation that only improves on what was written.
pub(crate) fn where_supported(outcome: io::Result<()>) -> io::Result<()> {
    match outcome {
        Err(cause) if cause.raw_os_error().is_some_and(|code| NOT_SUPPORTED.contains(&code)) => Ok(()),
        outcome => outcome,
    }
}

/// Makes what was written last through a power cut, where the file system can do that.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    where_supported(file.sync_all())
}

/// Makes the name of a new or renamed file last through a power cut. Not every system can, so failures are ignored.
pub(crate) fn sync_directory_of(path: &Path) {
    if let Ok(path) = path.canonicalize()
        && let Some(parent) = path.parent()
        && let Ok(directory) = File::open(parent)
    {
        let _ = directory.sync_all();
    }
}

/// Makes a directory and any above it for the user alone, as the XDG specification asks of directories that hold state.
pub(crate) fn make_private_directory(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)?;
    sync_directory_of(path);
    Ok(())
}
