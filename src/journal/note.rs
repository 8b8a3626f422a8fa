//! The line in which an audit's journal says what the audit was asked, so that it can be restarted as it was.

use serde::{Deserialize, Serialize};

use super::format::verified;
use crate::engines::checkerboard::UnitId;

const FIRST_WORD: &str = "audit ";

/// In bytes. This is half of the longest line that a reader takes.
const LONGEST_NOTE: usize = 1 << 15;

/// The options of an [`Audit`](super::Audit), which its journal holds as JSON.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct AuditNote {
    pub(crate) plain: bool,
    /// The kernel, if one was asked for.
    pub(crate) kernel: Option<String>,
    pub(crate) all: bool,
    pub(crate) sample: Option<usize>,
    /// The seed, if one was given.
    pub(crate) seed: Option<u64>,
    pub(crate) units: Vec<UnitId>,
    pub(crate) hosts: Vec<String>,
    /// The absolute paths of the audited journals. The list is empty if a path is not known, or if the list is too long
    /// for a line.
    pub(crate) journals: Vec<String>,
}

impl AuditNote {
    /// A note that knows only the audit's mode, which the records of a journal with no note still tell.
    pub(super) fn of_mode(plain: bool) -> Self {
        Self { plain, all: true, ..Self::default() }
    }

    /// This note, or as much of it as fits in a line.
    pub(super) fn within_a_line(self) -> Self {
        let without_journals = Self { journals: Vec::new(), ..self.clone() };
        let mode_alone = Self::of_mode(self.plain);
        [self, without_journals]
            .into_iter()
            .find(|note| note.line().len() <= LONGEST_NOTE)
            .unwrap_or(mode_alone)
    }

    /// The note as a line, with its checksum and line break.
    pub(super) fn line(&self) -> String {
        let body =
            FIRST_WORD.to_owned() + &serde_json::to_string(self).expect("a note has only names as keys");
        format!("{body} {:08x}\n", crc32fast::hash(body.as_bytes()))
    }

    pub(super) fn parse(line: &str) -> Option<Self> {
        let json = verified(line, crc32fast::Hasher::new())?.strip_prefix(FIRST_WORD)?;
        serde_json::from_str(json).ok()
    }
}
