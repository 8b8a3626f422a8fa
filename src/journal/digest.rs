//! The SHA-256 of a journal, which ties an audit's report to the very bytes that were audited.

use std::io::Read;
use std::{fmt, io};

use sha2::Digest as _;

/// It prints as `sha256sum` does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Sha256([u8; 32]);

impl Sha256 {
    /// The number that its first 16 hex digits are.
    pub(super) fn start(self) -> u64 {
        self.0[..8].iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
    }
}

impl fmt::Display for Sha256 {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(out, "{byte:02x}"))
    }
}

/// Takes the digest of what is read, so that a file which is still growing has that of the lines that were used.
pub(super) struct Digesting<R> {
    input: R,
    hasher: sha2::Sha256,
}

impl<R> Digesting<R> {
    pub(super) fn new(input: R) -> Self {
        Self { input, hasher: sha2::Sha256::new() }
    }

    pub(super) fn finish(self) -> Sha256 {
        Sha256(self.hasher.finalize().into())
    }
}

impl<R: Read> Read for Digesting<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.input.read(buffer)?;
        self.hasher.update(&buffer[..len]);
        Ok(len)
    }
}
