//! Finds, among the lanes that have no group yet, many that share many diagonals.
//!
//! Trying every set of diagonals is out of the question, and even a greedy choice would be slow if it read the lanes
//! one by one for each diagonal. So the lanes' keys are transposed to a vector for each diagonal, and a diagonal's
//! popularity is judged on a sample.
//!
//! ```text
//! candidates = all the ungrouped lanes
//! loop:
//!     diagonal = of those that enough candidates seem to have, the one with the highest count × worth
//!     narrowed = candidates & having[diagonal]
//!     stop if there is no such diagonal, or narrowed has too few lanes
//!     candidates = narrowed, and the diagonal is shared
//! ```
//!
//! The sample only guides the choice. The narrowing reads every lane, so each chosen lane has every shared diagonal.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::tuning::JoinTuning;
use crate::engines::checkerboard::board::{Diagonals, Key};
use crate::simd::{FLAGS, JoinOps, hot_loop, transpose_bits};

/// The lanes whose places are listed at once. A place among them must fit in 16 bits.
const LISTED: usize = 4096;

/// A sample takes one lane in this many, within the limits of [`JoinTuning::sampled_lanes`].
const SAMPLED_ONE_IN: usize = 4;

/// Lanes that have no group yet, bit-sliced so that finding those with a diagonal is an AND. Read as 32-bit
/// integers, the vectors have lane `i` in bit `i % 32` of integer `i / 32`.
pub(crate) struct Ungrouped<S: JoinOps> {
    simd: S,
    /// The fewest and the most lanes in a sample.
    sampled: [usize; 2],
    /// For each vector of lanes, which of them have each central diagonal.
    having: Vec<[S::Bits; 32]>,
    /// The lanes that have no group yet.
    alive: Vec<S::Bits>,
    /// How many lanes are alive.
    pub(crate) len: usize,
    /// The lanes that have all the diagonals chosen so far, and those that have the next one too.
    candidates: [Vec<S::Bits>; 2],
}

impl<S: JoinOps> Ungrouped<S> {
    pub(crate) fn new(simd: S, diagonals: &[Diagonals], tuning: JoinTuning) -> Self {
        let len = diagonals.len();
        let vectors = len.div_ceil(S::LANES);
        let mut having = Vec::with_capacity(vectors);
        hot_loop!(SliceLanes, simd, || {
            for lanes in diagonals.chunks(S::LANES) {
                // Each 32 keys are the rows of a square of bits, and the squares lie side by side in the vectors.
                let mut squares = [S::Bits::zeroed(); 32];
                let keys: &mut [Key] = cast_slice_mut(&mut squares);
                for (square, lanes) in lanes.chunks(32).enumerate() {
                    for (row, &lane) in lanes.iter().enumerate() {
                        // Without this barrier the compiler stores the keys by scatter instructions, which are slow.
                        std::hint::black_box(());
                        keys[row * (S::LANES / 32) + square] = lane as Key;
                    }
                }
                transpose_bits(simd, &mut squares);
                having.push(squares);
            }
        },);
        let mut alive = vec![S::Bits::zeroed(); vectors];
        for (flags, first) in cast_slice_mut(&mut alive).iter_mut().zip((0..len).step_by(32)) {
            *flags = crate::puzzle::bits::low_bits((len - first).min(32) as u32);
        }
        Self {
            simd,
            sampled: tuning.sampled_lanes,
            having,
            candidates: [alive.clone(), alive.clone()],
            alive,
            len,
        }
    }

    /// Adds diagonals to `shared` while `least` lanes have them all, and lists those lanes in `chosen`. Returns
    /// all the diagonals that are then shared.
    pub(crate) fn choose(
        &mut self,
        mut shared: Key,
        least: usize,
        worth: &[f32; 32],
        chosen: &mut Vec<u32>,
    ) -> Key {
        self.candidates[0].copy_from_slice(&self.alive);
        let simd = self.simd;
        let mut len = self.len;
        hot_loop!(ChooseGroup, simd, || {
            while let Some(diagonal) = self.best_diagonal(shared, least as f32 / len as f32, worth) {
                let [candidates, narrowed] = &mut self.candidates;
                let mut count = S::Bits::zeroed();
                for ((narrowed, &lanes), having) in narrowed.iter_mut().zip(&*candidates).zip(&self.having) {
                    *narrowed = simd.and(lanes, having[diagonal]);
                    count = simd.add_words(count, simd.count_words(*narrowed));
                }
                len = simd.sum_words(count) as usize;
                if len < least {
                    break;
                }
                self.candidates.swap(0, 1);
                shared |= 1 << diagonal;
            }
        },);
        list(simd, &self.candidates[0], chosen);
        shared
    }

    /// The most rewarding new diagonal that at least `share` of the candidates seem to have.
    #[inline(always)]
    fn best_diagonal(&self, shared: Key, share: f32, worth: &[f32; 32]) -> Option<usize> {
        let simd = self.simd;
        let lanes = self.having.len() * S::LANES;
        let sample_lanes = (lanes / SAMPLED_ONE_IN).clamp(self.sampled[0], self.sampled[1]);
        let step = lanes.div_ceil(sample_lanes);
        let sample = self.candidates[0].iter().zip(&self.having).step_by(step);
        let mut counts = [0; 32];
        let mut sampled = S::Bits::zeroed();
        for (&lanes, _) in sample.clone() {
            sampled = simd.add_words(sampled, simd.count_words(lanes));
        }
        // Eight diagonals at a time, so that their sums stay in registers.
        for (batch, counts) in counts.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let mut sums = [S::Bits::zeroed(); 8];
            for (&lanes, having) in sample.clone() {
                for (sum, &having) in sums.iter_mut().zip(&having[8 * batch..][..8]) {
                    *sum = simd.add_words(*sum, simd.count_words(simd.and(lanes, having)));
                }
            }
            for (count, sum) in counts.iter_mut().zip(sums) {
                *count = simd.sum_words(sum) as u32;
            }
        }
        let enough = (share * simd.sum_words(sampled) as f32).ceil() as u32;
        // Floats have no total order, but those that are not negative are ordered as their bits are.
        (0..32)
            .filter(|&diagonal| shared >> diagonal & 1 == 0 && counts[diagonal] >= enough)
            .max_by_key(|&diagonal| (counts[diagonal] as f32 * worth[diagonal]).to_bits())
    }

    /// Removes the lanes that were last `chosen`, but for those of them that are `returned`.
    pub(crate) fn remove(&mut self, chosen: &[u32], returned: &[u32]) {
        let alive: &mut [u32] = cast_slice_mut(&mut self.alive);
        for (alive, chosen) in alive.iter_mut().zip(cast_slice::<_, u32>(&self.candidates[0])) {
            *alive &= !chosen;
        }
        for &place in returned {
            alive[place as usize / 32] |= 1 << (place % 32);
        }
        self.len -= chosen.len() - returned.len();
    }

    /// The places of the lanes that still have no group.
    pub(crate) fn remaining(&self) -> Vec<u32> {
        let mut places = Vec::new();
        list(self.simd, &self.alive, &mut places);
        assert_eq!(places.len(), self.len);
        places
    }
}

/// Makes `places` the places of `lanes`, in rising order.
fn list<S: JoinOps>(simd: S, lanes: &[S::Bits], places: &mut Vec<u32>) {
    places.clear();
    hot_loop!(ListGroup, simd, || {
        let mut near = [0; LISTED];
        for (flags, first) in cast_slice(lanes).chunks(LISTED / FLAGS).zip((0..).step_by(LISTED)) {
            let found = simd.list_places(flags, &mut near);
            places.extend(near[..found].iter().map(|&place| first + u32::from(place)));
        }
    },);
}
