//! What each worker found for each piece, and who is outvoted.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::report::Dispute;

/// A message names up to this many cores, and only counts more.
const MOST_NAMED: usize = 8;

/// A piece's sum, or none if summing it broke a bound.
pub(super) type Found = Option<u128>;

pub(super) struct Votes {
    /// For each piece, the workers that found each result.
    by_piece: Vec<BTreeMap<Found, BTreeSet<usize>>>,
    checked: u64,
}

impl Votes {
    pub(super) fn new(pieces: usize) -> Self {
        Self { by_piece: vec![BTreeMap::new(); pieces], checked: 0 }
    }

    fn is_disputed(&self, piece: usize) -> bool {
        self.by_piece[piece].len() > 1 || self.by_piece[piece].contains_key(&None)
    }

    /// Records what a worker found, and returns whether all workers still agree on the piece.
    pub(super) fn cast(&mut self, piece: usize, worker: usize, found: Found) -> bool {
        let voters = self.by_piece[piece].entry(found).or_default();
        voters.insert(worker);
        let has_company = voters.len() > 1;
        let agrees = !self.is_disputed(piece);
        self.checked += u64::from(has_company && agrees);
        agrees
    }

    pub(super) fn checked(&self) -> u64 {
        self.checked
    }

    pub(super) fn disputed(&self) -> Option<usize> {
        (0..self.by_piece.len()).find(|&piece| self.is_disputed(piece))
    }

    /// A sum wins if more cores found it than any other, and at least two. `noun` is what a core is called.
    pub(super) fn dispute(&self, piece: usize, noun: &str, core_of: impl Fn(usize) -> usize) -> Dispute {
        let cores =
            |workers: &BTreeSet<usize>| BTreeSet::from_iter(workers.iter().map(|&worker| core_of(worker)));
        let mut results =
            Vec::from_iter(self.by_piece[piece].iter().map(|(&found, workers)| (found, cores(workers))));
        results.sort_by_key(|(found, cores)| (found.is_none(), Reverse(cores.len())));
        let outvoted = match &results[..] {
            [(Some(_), most), rest @ ..]
                if most.len() > 1
                    && rest.iter().all(|(found, cores)| found.is_none() || cores.len() < most.len()) =>
            {
                BTreeSet::from_iter(rest.iter().flat_map(|(_, cores)| cores.iter().copied()))
            }
            _ => BTreeSet::new(),
        };
        let named = |cores: &BTreeSet<usize>| match cores.len() {
            1..=MOST_NAMED => {
                format!("{noun} {}", Vec::from_iter(cores.iter().map(usize::to_string)).join(", "))
            }
            many => format!("{many} {noun}s"),
        };
        let result = |(found, cores): &(Found, BTreeSet<usize>)| match found {
            Some(sum) => format!("{} found {sum}", named(cores)),
            None => format!("{} broke a bound", named(cores)),
        };
        let verdict = if outvoted.is_empty() {
            "no vote can tell which is wrong".to_owned()
        } else {
            format!("{} is outvoted", named(&outvoted))
        };
        let finding = format!(
            "{verdict}: on the same piece, {}",
            Vec::from_iter(results.iter().map(result)).join("; ")
        );
        Dispute { outvoted: outvoted.into_iter().collect(), finding }
    }
}
