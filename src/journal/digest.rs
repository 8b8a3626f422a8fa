//! The SHA-256 of a journal, which ties an audit's report to the very bytes that were audited.

use std::io::Read;
use std::{fmt, io};

use sha2::Digest as _;

/// A digest, which prints as `sha256sum` prints it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Sha256([u8; 32]);

impl Sha256 {
    /// The number that the digest's first 16 hex digits are.
    pub(super) fn leading_u64(self) -> u64 {
        self.0[..8].iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
    }
}

impl fmt::Display for Sha256 {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for byte in self.0 {
            write!(out, "{byte:02x}")?;
        }
        Ok(())
    }
}

/// Takes the digest of what is read, so that the digest of a file that is still growing covers just the lines that were used.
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
