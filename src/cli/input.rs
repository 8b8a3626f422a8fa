//! Where text comes from: a file, or stdin.

use std::fs::File;
use std::io;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::failure::{Failure, Outcome};

/// Whether `path` is `-`.
pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// What messages call the input at `path`.
pub fn name(path: &Path) -> String {
    if is_stdin(path) { "stdin".to_owned() } else { path.display().to_string() }
}

/// Opens a file, or stdin for `-`, as UTF-8.
pub fn open(path: &Path) -> Outcome<Box<dyn BufRead>> {
    let bytes: Box<dyn Read> = match is_stdin(path) {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(path).map_err(|cause| Failure::io("read", name(path), cause))?),
    };
    // PowerShell writes UTF-16, with a byte-order mark.
    let utf8 = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    Ok(Box::new(BufReader::new(utf8)))
}
