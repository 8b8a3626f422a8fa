//! Which cores are of one kind, on a processor that has fast ones and efficient ones.
//!
//! Linux lists Intel's kinds by name. On other processors it gives each core a capacity, or at least a top clock speed.
//! Both figures also differ by a few percent within a kind, since each chip has its favoured cores.

use std::cmp::Reverse;
use std::collections::BTreeMap;

/// A core that has less than this share of the speed of its kind's fastest starts another kind.
const LEAST_SHARE: f64 = 0.85;

/// The folders under `/sys/devices` that list Intel's kinds, from the fastest.
pub(super) const NAMED_KINDS: [&str; 3] = ["cpu_core", "cpu_atom", "cpu_lowpower"];

/// What Linux says of one hardware thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Rating {
    /// The place of the thread's kind in [`NAMED_KINDS`], or 0 if Linux names no kind for it.
    pub(super) named_kind: usize,
    /// The thread's capacity or its top clock speed, or 0 if neither is known.
    pub(super) speed: u64,
}

/// The hardware threads from the fastest, each with its kind. The kinds are numbered from 0.
pub(super) fn fastest_first(ratings: &BTreeMap<usize, Rating>) -> Vec<(usize, usize)> {
    let mut threads = Vec::from_iter(ratings);
    threads.sort_by_key(|(_, rating)| (rating.named_kind, Reverse(rating.speed)));
    let mut fastest_of_kinds: Vec<Rating> = Vec::new();
    let mut kinds = Vec::new();
    for (&thread, &rating) in threads {
        let is_like = |fastest: &Rating| {
            fastest.named_kind == rating.named_kind
                && rating.speed as f64 >= LEAST_SHARE * fastest.speed as f64
        };
        if !fastest_of_kinds.last().is_some_and(is_like) {
            fastest_of_kinds.push(rating);
        }
        kinds.push((thread, fastest_of_kinds.len() - 1));
    }
    kinds
}
