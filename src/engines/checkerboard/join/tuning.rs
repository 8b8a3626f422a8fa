//! The join's measured sizes.
//!
//! Any values give the same counts. They are fields and not constants, because a board that is small enough for a
//! test would never nest a group or saturate a count. With small values it takes the branches of a large board.

#[derive(Clone, Copy, Debug)]
pub(crate) struct JoinTuning {
    /// The rows of a short list: at most 6! placements for each of 8008 sets, and some 25 MB in fact at N=32.
    pub(crate) short_rows: usize,

    /// The lanes in a block, rounded up to whole bytes. A block holds fewer if its vectors are shorter.
    pub(crate) lanes_per_block: usize,
    /// The fewest blocks in a tallied group. Fewer do not pay for laying out their probes.
    pub(crate) tallied_blocks: usize,
    /// The fewest blocks in a tallied group of a bundle, whose lanes are many and whose probes are few.
    pub(crate) bundled_blocks: usize,
    /// The fewest lanes of each column set, on average, in a tallied group. Fewer leave most bytes unfilled.
    pub(crate) tallied_lanes_per_set: usize,
    /// The fewest and the most lanes on which a diagonal's popularity is judged. Between them, one in four.
    pub(crate) sampled_lanes: [usize; 2],
    /// More groups than this are put in subtrees, so that no probe is sieved against every group.
    pub(crate) most_flat_groups: usize,
    /// A subtree takes at least the ungrouped lanes divided by this.
    pub(crate) fan: usize,
    /// A subtree takes at least enough lanes for this many groups.
    pub(crate) fewest_nested_groups: usize,
    /// A subtree gives back its last lanes, up to one part in this many, which may share more in another subtree.
    pub(crate) returned_part: usize,
    /// The most probes that meet a group together. The sieve lowers anything above 2¹⁵ to that.
    pub(crate) met_at_once: usize,

    /// The loops are unrolled for at least this many pair tables.
    pub(crate) fewest_pairs: usize,
    /// The filling of a pair table is unrolled for at least this many open squares in a row.
    pub(crate) fewest_squares: u32,

    /// A tally's byte that reaches this is taken to have saturated.
    pub(crate) full_byte: u8,
    /// A 16-bit count that reaches this is taken to have saturated.
    pub(crate) full_narrow_count: u16,

    /// The most bits in a digit of the counts that are credited in bulk. The join lowers this to what provably fits.
    pub(crate) credited_bits: u32,
    /// The most rounds or blocks whose bulk credits wait in 32 bits. The join lowers this to what provably fits.
    pub(crate) credits_held: usize,

    #[cfg(test)]
    pub(crate) fault: Option<super::fault::FlippedBit>,
}

impl JoinTuning {
    /// The sizes of the tree were the best of a scan at N=24 to 28, and are flat within a factor of two.
    pub(crate) const MEASURED: Self = Self {
        short_rows: 6,
        lanes_per_block: 512,
        tallied_blocks: 3,
        bundled_blocks: 6,
        tallied_lanes_per_set: 2,
        sampled_lanes: [4096, 32768],
        most_flat_groups: 16,
        fan: 8,
        fewest_nested_groups: 4,
        returned_part: 4,
        met_at_once: 1 << 15,
        fewest_pairs: 1,
        fewest_squares: 1,
        full_byte: u8::MAX,
        full_narrow_count: u16::MAX,
        credited_bits: u32::MAX,
        credits_held: usize::MAX,
        #[cfg(test)]
        fault: None,
    };
}
