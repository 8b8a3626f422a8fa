//! Makes a file's name as lasting as its content.

use std::fs::File;
use std::path::Path;

/// Makes a new or renamed file's name last through a power cut, where the system can do that.
pub(crate) fn sync_directory_of(path: &Path) {
    let sync = || File::open(path.canonicalize().ok()?.parent()?).ok()?.sync_all().ok();
    let _ = sync();
}
