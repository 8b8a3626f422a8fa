//! The greedy step of `cover`: finds many lanes that share diagonals.

use super::geometry::{Diagonals, Key};
use crate::bits::{ones, transpose};

/// Words of 64 lanes on which a diagonal's popularity is judged.
const SAMPLE_WORDS: usize = 64;

/// Lanes that have no group yet, bit-sliced so that finding those with a diagonal is an AND.
pub(crate) struct Pool {
    /// For each 64 lanes, which of them have each central diagonal.
    having: Vec<[u64; 32]>,
    alive: Vec<u64>,
    pub(crate) len: usize,
    candidates: Vec<(u32, u64)>,
}

impl Pool {
    #[inline(always)]
    pub(crate) fn new(lanes: &[u32], diagonals: &[Diagonals]) -> Self {
        let (mut having, mut alive) = (Vec::with_capacity(lanes.len().div_ceil(64)), Vec::new());
        for word in lanes.chunks(64) {
            let mut square = [0; 64];
            for (row, &lane) in square.iter_mut().zip(word) {
                *row = diagonals[lane as usize];
            }
            transpose(&mut square);
            having.push(std::array::from_fn(|diagonal| square[diagonal]));
            alive.push(u64::MAX >> (64 - word.len()));
        }
        Self { having, alive, len: lanes.len(), candidates: Vec::new() }
    }

    /// Adds diagonals to `shared` while `least` lanes have them all, and lists those lanes in `chosen`.
    #[inline(always)]
    pub(crate) fn choose(
        &mut self,
        mut shared: Key,
        least: usize,
        worth: &[f32; 32],
        chosen: &mut Vec<u32>,
    ) -> Key {
        self.candidates.clear();
        self.candidates.extend((0..).zip(self.alive.iter().copied()).filter(|&(_, lanes)| lanes != 0));
        let mut len = self.len;
        while let Some(diagonal) = self.best_diagonal(shared, least as f32 / len as f32, worth) {
            let narrow = |&(word, lanes): &(u32, u64)| lanes & self.having[word as usize][diagonal];
            let mut narrowed = 0;
            for candidate in &self.candidates {
                narrowed += narrow(candidate).count_ones() as usize;
            }
            if narrowed < least {
                break;
            }
            let mut kept = 0;
            for index in 0..self.candidates.len() {
                let candidate = (self.candidates[index].0, narrow(&self.candidates[index]));
                self.candidates[kept] = candidate;
                kept += usize::from(candidate.1 != 0);
            }
            self.candidates.truncate(kept);
            (shared, len) = (shared | 1 << diagonal, narrowed);
        }
        // Eight at a time whether they are there or not, since a branch for each lane would mispredict.
        chosen.resize(len + 8, 0);
        let mut listed = 0;
        for &(word, mut lanes) in &self.candidates {
            while lanes != 0 {
                let (places, found) = (&mut chosen[listed..][..8], lanes.count_ones().min(8));
                for place in places {
                    *place = word * 64 + lanes.trailing_zeros();
                    lanes &= lanes.wrapping_sub(1);
                }
                listed += found as usize;
            }
        }
        chosen.truncate(len);
        shared
    }

    /// The most rewarding new diagonal that at least `share` of the candidates seem to have.
    #[inline(always)]
    fn best_diagonal(&self, shared: Key, share: f32, worth: &[f32; 32]) -> Option<usize> {
        let step = self.candidates.len().div_ceil(SAMPLE_WORDS);
        let (mut counts, mut sampled) = ([0u64; 32], 0);
        for &(_, lanes) in self.candidates.iter().step_by(step) {
            sampled += lanes.count_ones();
        }
        for &(word, lanes) in self.candidates.iter().step_by(step) {
            for (count, having) in counts.iter_mut().zip(&self.having[word as usize]) {
                *count += u64::from((lanes & having).count_ones());
            }
        }
        // Opaque, or the search below draws half of the counting out of the vectors.
        let counts = std::hint::black_box(counts);
        let reward = |diagonal: usize| counts[diagonal] as u32 as f32 * worth[diagonal];
        let enough = (share * sampled as f32).ceil() as u64;
        (0..32)
            .filter(|&diagonal| shared >> diagonal & 1 == 0 && counts[diagonal] >= enough)
            .max_by_key(|&diagonal| reward(diagonal).to_bits())
    }

    /// Removes what was last `chosen` of `lanes`, but for those that are `returned`. All three rise.
    pub(crate) fn remove(&mut self, chosen: &[u32], lanes: &[u32], returned: &[u32]) {
        for &(word, lanes) in &self.candidates {
            self.alive[word as usize] &= !lanes;
        }
        self.len -= chosen.len() - returned.len();
        let (mut matched, skipped) = (
            0,
            returned
                .first()
                .map_or(0, |&first| chosen.partition_point(|&place| lanes[place as usize] < first)),
        );
        for &place in &chosen[skipped..] {
            let Some(&next) = returned.get(matched) else { break };
            let is_returned = lanes[place as usize] == next;
            self.alive[place as usize / 64] |= u64::from(is_returned) << (place % 64);
            matched += usize::from(is_returned);
        }
        assert_eq!(matched, returned.len());
    }

    pub(crate) fn remaining(&self) -> impl Iterator<Item = usize> {
        self.alive
            .iter()
            .enumerate()
            .flat_map(|(word, &lanes)| ones(lanes).map(move |bit| word * 64 + bit as usize))
    }
}
