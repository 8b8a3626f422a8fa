//! The line in which an audit's journal says what the audit was asked, so that it can be restarted as it was.

use serde::{Deserialize, Serialize};

use super::format::verified;
use crate::engines::checkerboard::UnitId;

const START: &str = "audit ";

/// In bytes. A line of a journal may have twice as many.
const LONGEST: usize = 1 << 15;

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
    /// The absolute paths of the audited journals. There are none if they are not known, or are too many for a line.
    pub(crate) journals: Vec<String>,
}

impl AuditNote {
    /// What a journal with no note says, by the route of its units.
    pub(super) fn of_route(plain: bool) -> Self {
        Self { plain, all: true, ..Self::default() }
    }

    /// This note, or as much of it as fits in a line.
    pub(super) fn within_a_line(self) -> Self {
        let without_journals = Self { journals: Vec::new(), ..self.clone() };
        let route = Self::of_route(self.plain);
        [self, without_journals].into_iter().find(|note| note.line().len() <= LONGEST).unwrap_or(route)
    }

    /// With its line break.
    pub(super) fn line(&self) -> String {
        let body = START.to_owned() + &serde_json::to_string(self).expect("a note has only names as keys");
        format!("{body} {:08x}\n", crc32fast::hash(body.as_bytes()))
    }

    pub(super) fn parse(line: &str) -> Option<Self> {
        let json = verified(line, crc32fast::Hasher::new())?.strip_prefix(START)?;
        serde_json::from_str(json).ok()
    }
}
