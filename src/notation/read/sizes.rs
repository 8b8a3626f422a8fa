//! Watches the sizes of a text's solutions.
//!
//! A solution that loses or gains a queen in a corner is a valid solution of the next size, so only the sizes can show it.

use std::collections::BTreeMap;

use super::candidate::Reading;
use crate::notation::text::{ParseError, Parsed};
use crate::puzzle::Flaw;

#[derive(Clone, Copy, Debug)]
struct Seen {
    first_line: u64,
    solutions: u64,
}

#[derive(Debug, Default)]
pub(super) struct Sizes {
    /// The sizes that the caller allows. Any is allowed if this is empty.
    pub(super) wanted: Vec<u32>,
    valid: BTreeMap<u32, Seen>,
    last_valid: Option<u32>,
    /// Whether some valid solution has been smaller than the one before it.
    has_fallen: bool,
    has_invalid: bool,
}

impl Sizes {
    /// Notes the size of `reading`, and makes it a flaw if it is the wrong one.
    pub(super) fn judge(&mut self, reading: &mut Reading) {
        let n = reading.n;
        let wanted = match reading.columns {
            _ if self.wanted.binary_search(&n).is_ok() => None,
            _ if !self.wanted.is_empty() => {
                self.wanted.iter().copied().min_by_key(|wanted| wanted.abs_diff(n))
            }
            // A list that has lost a column has a queen off its board, but the lost column is the cause.
            Err(Flaw::OffBoard { .. }) => self.last_valid.filter(|&last| last > n),
            _ => None,
        };
        if let Some(wanted) = wanted {
            reading.columns = Err(Flaw::OtherSize { n, wanted });
        }
        if reading.columns.is_err() {
            self.has_invalid = true;
            return;
        }
        let seen = self.valid.entry(n).or_insert(Seen { first_line: reading.line, solutions: 0 });
        seen.solutions += 1;
        self.has_fallen |= self.last_valid.is_some_and(|last| last > n);
        self.last_valid = Some(n);
    }

    /// Refuses two sizes that differ by one, unless they are in a series of three or more that only rises.
    pub(super) fn finish(&self) -> Parsed {
        if self.has_invalid || !self.wanted.is_empty() {
            return Ok(());
        }
        let sizes = Vec::from_iter(self.valid.iter().map(|(&n, &seen)| (n, seen)));
        let series = sizes.chunk_by(|(smaller, _), (larger, _)| smaller + 1 == *larger);
        let mut neighbours =
            series.filter(|series| self.has_fallen || series.len() < 3).flat_map(<[_]>::array_windows);
        let Some(&(mut two)) = neighbours.next() else { return Ok(()) };
        // The size with fewer solutions is blamed, or of two with as many, the one that starts later.
        two.sort_by_key(|(_, seen)| (seen.solutions, std::cmp::Reverse(seen.first_line)));
        let [(n, rarer), (usual, _)] = two;
        Err(ParseError::NeighbouringSizes { line: rarer.first_line, n, usual })
    }
}
