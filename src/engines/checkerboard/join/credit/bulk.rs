//! Finds the credit of each lane and of each probe, without picking out the pairs that fit.
//!
//! A probe often fits tens of a block's lanes, and to pick those out would cost several instructions for each. But, as in a tally,
//! each byte of lanes is of one column set. So for one set of probes, one worth serves a whole byte, and the credits are sums of
//! products:
//!
//! ```text
//! for each block, and each stripe of the probes' sets:
//!     worth[set][byte] = the worth of that cell                                 fetch_stripe
//!     for each round of each set:                                               meet_sets, and round.rs
//!         count[round][lane] = the round's probes that the lane fits
//!         credit[probe] += Σ over bytes of worth[set][byte] × the lanes of the byte that fit
//!     for each round:                                                           credit_lanes
//!         credit[lane] += worth[its set][the lane's byte] × count[round][lane]
//! ```
//!
//! A probe's products stay in a vector, and [`sum_each_row`] sums those of many probes together. The lanes take two rounds at a
//! time, since one instruction adds two products. The counts are also summed by byte, so the colour's own table costs little more.
//!
//! What must hold:
//!
//! - A lane gains under 15 × 2¹⁵ in a round, so its 32 bits hold [`MOST_ROUNDS`].
//! - A probe gains under 2⁹ × 2¹⁵ in a block, so its 32 bits hold [`MOST_BLOCKS`].
//! - So no 32-bit sum overflows, and two of them may be added as one word.

use bytemuck::{Zeroable, cast_slice};

use super::round::{LONGEST_ROUND, LaneCounts, SetWorths, as_nibbles, meet_round, sum_by_byte};
use super::squares::SquareCredits;
use super::worths::{Worths, integers, sets_per_stripe};
use crate::engines::checkerboard::join::lane_source::LANES_PER_BYTE;
use crate::engines::checkerboard::join::lanes::Span;
use crate::engines::checkerboard::join::lister::Queens;
use crate::engines::checkerboard::join::offsets::Offsets;
use crate::engines::checkerboard::join::probes::{ProbesBySet, SetProbes};
use crate::engines::checkerboard::join::table::Table;
use crate::engines::checkerboard::join::tally::Tally;
use crate::engines::checkerboard::join::tuning::JoinTuning;
use crate::simd::{JoinOps, hot_loop, sum_each_row, transpose_fields, transpose_integers};

/// The most rounds whose credits a lane keeps in 32 bits.
const MOST_ROUNDS: usize = 1 << 13;

/// The most blocks whose credits a probe keeps in 32 bits.
const MOST_BLOCKS: usize = 1 << 8;

/// The products of this many probes are gathered before they are summed, so that the loop which does so seldom starts.
const SUMMED_AT_ONCE: usize = 64;

/// The most rounds that wait for the lanes. The number is even, and more than a stripe usually has.
const WAITING_ROUNDS: usize = 40;

/// The bytes of lanes in a 32-bit integer.
const BYTES: usize = size_of::<u32>();

pub(crate) struct BulkCredits<S: JoinOps> {
    most_rounds: usize,
    most_blocks: usize,
    /// By set id, whether a set of probes has a queen on a wanted square. The others get no credit.
    pub(crate) is_wanted: Vec<bool>,
    /// The probes of the wanted sets, and their credits in 32-bit integers.
    wanted_probes: Vec<Offsets<S>>,
    of_probes: Vec<S::Bits>,
    /// The credit of each lane: a vector for each byte of an integer and each lane of that byte, in 32-bit integers.
    of_lanes: [[S::Bits; LANES_PER_BYTE]; BYTES],
    /// The block's worths for each set of the present stripe.
    stripe: [SetWorths<S>; 32],
    /// The counts of the rounds that wait for the lanes, and the place of each one's set in the stripe.
    rounds: [LaneCounts<S>; WAITING_ROUNDS],
    set_of_round: [u8; WAITING_ROUNDS],
    /// The products of the probes that are not yet summed.
    products: [S::Bits; SUMMED_AT_ONCE + LONGEST_ROUND + 1],
}

/// How far the probes have come in meeting one block.
struct Cursor<'a, S: JoinOps> {
    /// The sets of the present stripe that are not finished, and how many of the first one's probes are.
    sets: &'a [SetProbes<S>],
    done_of_first: usize,
    /// The probes from the next one on.
    probes: &'a [Offsets<S>],
    /// The probes that have products in `products`, and the vectors of `of_probes` that come before them.
    unsummed: usize,
    summed: usize,
}

/// Where in memory an integer has its byte of this number, from 0 for the lowest.
#[inline(always)]
fn in_memory(byte: usize) -> usize {
    if cfg!(target_endian = "little") { byte } else { BYTES - 1 - byte }
}

impl<S: JoinOps> BulkCredits<S> {
    pub(crate) fn new(tuning: JoinTuning) -> Box<Self> {
        Box::new(Self {
            most_rounds: tuning.credits_held.min(MOST_ROUNDS),
            most_blocks: tuning.credits_held.min(MOST_BLOCKS),
            is_wanted: Vec::new(),
            wanted_probes: Vec::new(),
            of_probes: Vec::new(),
            of_lanes: Zeroable::zeroed(),
            stripe: Zeroable::zeroed(),
            rounds: Zeroable::zeroed(),
            set_of_round: [0; _],
            products: Zeroable::zeroed(),
        })
    }

    /// Credits each pair that fits with its cell's worth, and counts it in any `table` as [`Tally::meet`] would. Only the probes
    /// whose set ids are below `is_wanted.len()` take part, wanted or not.
    pub(crate) fn meet(
        &mut self,
        simd: S,
        Span { lanes, blocks }: Span<S>,
        probes: &ProbesBySet<S>,
        worths: &Worths<S>,
        (tally, mut table): (&mut Tally<S>, Option<&mut Table>),
        squares: &mut SquareCredits,
    ) {
        let sets = probes.below(self.is_wanted.len());
        let Some(chunks) = tally.start(sets, self.is_wanted.len()) else { return };
        self.list_wanted_probes(sets, probes.all());
        for (held, block) in (1usize..).zip(blocks.clone()) {
            tally.pair_tables.fill(simd, &lanes.blocks[block]);
            lanes.prefetch(simd, block + 1);
            let set_ids = &lanes.set_ids[block * S::BYTES..][..S::BYTES];
            let queens = &lanes.queens[block * S::LANES..][..S::LANES];
            self.meet_block(simd, (set_ids, queens), (sets, probes.all()), worths, tally, squares);
            match &mut table {
                Some(table) if tally.has_exact_counts(simd) => {
                    tally.flush(simd, set_ids, chunks.clone(), table)
                }
                Some(table) => {
                    tally.count_in_parts(simd, set_ids, (probes, sets.len()), chunks.clone(), table)
                }
                None => {}
            }
            if held.is_multiple_of(self.most_blocks) || held == blocks.len() {
                self.hand_over_probes(squares);
            }
        }
    }

    fn list_wanted_probes(&mut self, sets: &[SetProbes<S>], mut probes: &[Offsets<S>]) {
        self.wanted_probes.clear();
        let is_wanted = |set: &SetProbes<S>| self.is_wanted[usize::from(set.set_id)];
        for alike in sets.chunk_by(|a, b| is_wanted(a) == is_wanted(b)) {
            let own;
            (own, probes) = probes.split_at(alike.iter().map(SetProbes::len).sum());
            if is_wanted(&alike[0]) {
                self.wanted_probes.extend_from_slice(own);
            }
        }
        self.of_probes.clear();
        self.of_probes.resize(self.wanted_probes.len().div_ceil(integers::<S>()), Zeroable::zeroed());
    }

    /// Credits the lanes that have these set ids and queens, adds to the credits of the probes, and leaves the count of each byte
    /// of lanes in the `tally`.
    fn meet_block(
        &mut self,
        simd: S,
        (set_ids, queens): (&[u16], &[Queens]),
        (sets, probes): (&[SetProbes<S>], &[Offsets<S>]),
        worths: &Worths<S>,
        tally: &mut Tally<S>,
        squares: &mut SquareCredits,
    ) {
        let meet_sets = match tally.pair_tables.row_pairs() {
            1 => Self::meet_sets::<1>,
            2 => Self::meet_sets::<2>,
            3 => Self::meet_sets::<3>,
            _ => Self::meet_sets::<4>,
        };
        let stripe_of = |set: &SetProbes<S>| usize::from(set.set_id) / sets_per_stripe::<S>();
        let mut cursor = Cursor { sets: &[], done_of_first: 0, probes, unsummed: 0, summed: 0 };
        let mut rounds_held = 0;
        for of_stripe in sets.chunk_by(|a, b| stripe_of(a) == stripe_of(b)) {
            self.fetch_stripe(simd, set_ids, worths, stripe_of(&of_stripe[0]));
            cursor.sets = of_stripe;
            while !cursor.sets.is_empty() {
                let rounds = meet_sets(self, simd, &mut cursor, tally);
                if rounds_held + rounds > self.most_rounds {
                    self.hand_over_lanes(queens, squares);
                    rounds_held = 0;
                }
                self.credit_lanes(simd, rounds);
                rounds_held += rounds;
            }
        }
        self.hand_over_lanes(queens, squares);
        let in_matrices = cursor.unsummed.next_multiple_of(integers::<S>());
        self.products[cursor.unsummed..in_matrices].fill(Zeroable::zeroed());
        hot_loop!(SumLastProducts, simd, || self.sum_products(simd, cursor.summed, in_matrices));
    }

    /// Gets the worth of each byte of lanes, for each set of probes in one stripe.
    fn fetch_stripe(&mut self, simd: S, set_ids: &[u16], worths: &Worths<S>, stripe: usize) {
        hot_loop!(FetchWorths, simd, move || {
            let side = integers::<S>();
            let set_ids = &set_ids[..S::BYTES];
            for half in 0..2 {
                // For bytes `half` and `half + 2` of each integer, the worths of each two sets of probes.
                let mut by_pair = [[S::Bits::zeroed(); 16]; 2];
                for (byte, matrix) in [half, half + 2].into_iter().zip(&mut by_pair) {
                    for (integer, row) in matrix[..side].iter_mut().enumerate() {
                        *row = worths.of(set_ids[BYTES * integer + in_memory(byte)], stripe);
                    }
                    *matrix = transpose_integers(simd, *matrix);
                }
                for (pair, sets) in self.stripe.as_chunks_mut::<2>().0[..side].iter_mut().enumerate() {
                    [sets[0][half], sets[1][half]] =
                        transpose_fields(simd, [by_pair[0][pair], by_pair[1][pair]], 16);
                }
            }
        })
    }

    /// Meets the cursor's sets, for as many rounds as can wait for the lanes, and returns how many those were.
    fn meet_sets<const PAIRS: usize>(
        &mut self,
        simd: S,
        cursor: &mut Cursor<S>,
        tally: &mut Tally<S>,
    ) -> usize {
        hot_loop!(CreditProbes, simd, move || {
            let entries = &tally.pair_tables.entries()[..PAIRS];
            let Cursor { mut sets, mut done_of_first, mut probes, mut unsummed, mut summed } = *cursor;
            let mut rounds = 0;
            while rounds < WAITING_ROUNDS
                && let [set, later @ ..] = sets
            {
                let set_id = usize::from(set.set_id);
                let in_stripe = set_id % sets_per_stripe::<S>();
                let left = (probes, set.len() - done_of_first);
                let worths = self.stripe[in_stripe];
                let products = &mut self.products[unsummed..];
                let taken;
                let counts;
                if self.is_wanted[set_id] {
                    (taken, counts) = meet_round::<S, true>(simd, entries, left, worths, products);
                    unsummed += taken;
                } else {
                    (taken, counts) = meet_round::<S, false>(simd, entries, left, worths, products);
                }
                self.rounds[rounds] = counts;
                self.set_of_round[rounds] = in_stripe as u8;
                rounds += 1;
                let by_byte = sum_by_byte(simd, counts);
                let count = &mut tally.counts[set_id];
                *count = if done_of_first == 0 { by_byte } else { simd.add_saturating(*count, by_byte) };

                probes = &probes[taken..];
                done_of_first += taken;
                if done_of_first == set.len() {
                    sets = later;
                    done_of_first = 0;
                }
                if unsummed >= SUMMED_AT_ONCE {
                    let in_matrices = unsummed - unsummed % integers::<S>();
                    self.sum_products(simd, summed, in_matrices);
                    // The rest of the products move to the front. A fixed number needs no loop.
                    for place in 0..integers::<S>() - 1 {
                        self.products[place] = self.products[in_matrices + place];
                    }
                    summed += in_matrices / integers::<S>();
                    unsummed -= in_matrices;
                }
            }
            *cursor = Cursor { sets, done_of_first, probes, unsummed, summed };
            rounds
        })
    }

    /// Adds the sums of the first `len` products, which fill whole matrices for [`sum_each_row`], to the probes' credits from vector `first` on.
    #[inline(always)]
    fn sum_products(&mut self, simd: S, first: usize, len: usize) {
        for (products, credits) in
            self.products[..len].chunks_exact(integers::<S>()).zip(&mut self.of_probes[first..])
        {
            *credits = simd.add_words(*credits, sum_each_row(simd, products));
        }
    }

    /// Adds worth × count to each lane, for the first `rounds` that wait.
    ///
    /// Transposing makes nibbles of the counts, and brings two rounds' nibbles of one lane into the two halves of an integer, which
    /// is how the multiplication takes them.
    fn credit_lanes(&mut self, simd: S, rounds: usize) {
        if rounds % 2 == 1 {
            self.rounds[rounds] = Zeroable::zeroed();
        }
        hot_loop!(CreditLanes, simd, move || {
            let pairs = &mut self.rounds.as_chunks_mut::<2>().0[..rounds.div_ceil(2)];
            for pair in pairs.iter_mut() {
                let first = as_nibbles(simd, pair[0]);
                let second = as_nibbles(simd, pair[1]);
                for lane in 0..4 {
                    [pair[0][lane], pair[1][lane]] = transpose_fields(simd, [first[lane], second[lane]], 16);
                }
            }
            // One byte at a time keeps its lanes' credits in registers.
            self.credit_byte::<0>(simd, rounds);
            self.credit_byte::<1>(simd, rounds);
            self.credit_byte::<2>(simd, rounds);
            self.credit_byte::<3>(simd, rounds);
        })
    }

    /// Credits the lanes of one byte of each integer. Of each two transposed rounds, the first is now of bytes 0 and 1, and the
    /// second of bytes 2 and 3.
    #[inline(always)]
    fn credit_byte<const BYTE: usize>(&mut self, simd: S, rounds: usize) {
        let low_nibbles = simd.splat_word(0x000f_000f_000f_000f);
        let pairs = &self.rounds.as_chunks::<2>().0[..rounds.div_ceil(2)];
        let mut credits = self.of_lanes[BYTE];
        for (pair, &[first, second]) in pairs.iter().zip(self.set_of_round.as_chunks::<2>().0) {
            // The remainders change no value, but let the compiler drop the bounds checks.
            let first = self.stripe[usize::from(first) % 32][BYTE % 2];
            let second = self.stripe[usize::from(second) % 32][BYTE % 2];
            let worths = transpose_fields(simd, [first, second], 16)[BYTE / 2];
            for (lane, credits) in credits.iter_mut().enumerate() {
                let nibble = 2 * (BYTE % 2) + lane / 4;
                let counts =
                    simd.and(simd.shift_words_down(pair[BYTE / 2][lane % 4], 4 * nibble as u8), low_nibbles);
                *credits = simd.add_words(*credits, simd.multiply_and_add_pairs(counts, worths));
            }
        }
        self.of_lanes[BYTE] = credits;
    }

    fn hand_over_lanes(&mut self, queens: &[Queens], squares: &mut SquareCredits) {
        let queens = &queens[..S::LANES];
        let credits: &[u32] = &cast_slice(self.of_lanes.as_flattened())[..S::LANES];
        squares.add_lanes((0..S::LANES).map(|place| {
            let vector = place / integers::<S>();
            let byte = BYTES * (place % integers::<S>()) + in_memory(vector / LANES_PER_BYTE);
            (queens[byte * LANES_PER_BYTE + vector % LANES_PER_BYTE], credits[place].into())
        }));
        self.of_lanes = Zeroable::zeroed();
    }

    fn hand_over_probes(&mut self, squares: &mut SquareCredits) {
        let credits: &[u32] = cast_slice(&self.of_probes);
        squares.add_probes(
            self.wanted_probes.iter().zip(credits).map(|(probe, &credit)| (probe.queens(), credit.into())),
        );
        self.of_probes.fill(Zeroable::zeroed());
    }
}
