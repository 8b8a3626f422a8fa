//! Finds the pairs of placements from two eighths that share no row or column, and adds up the table's counts for
//! their cells.
//!
//! The obvious way takes a test and a branch for each pair, and most pairs clash. Here one run of placements gives the
//! lanes, 32 at a time, and the other the probes, a vector at a time. [`LineMasks`] are cut into *fields* of three or
//! four bits. For each field, a table that fits in a register holds the lanes that avoid each choice of its lines. So a
//! few shuffles test a whole vector of probes against all 32 lanes. The hot loop `PairEighths` is:
//!
//! ```text
//! for each field: avoiding[field][choice] = the lanes that have no line of the choice
//! for each vector of probes:
//!     fitting = AND over the fields of avoiding[field][the probe's lines in that field]
//!     queue each probe that fits some lane, with its `fitting`
//! for each vector of the queue:
//!     write down the lines of each probe together with those of its lowest fitting lane
//!     queue each probe again that fits more lanes, without that one
//! ```
//!
//! Once enough pairs are written down, a scalar loop looks them up:
//!
//! ```text
//! for each pair: sum += table[row_starts[its columns] + places[its rows]]
//! ```
//!
//! What must hold:
//!
//! - The fields cover every line below the head. The store only matches runs whose heads share no line.
//! - At most [`MOST_WAITING`] pairs wait. A probe is queued once for each of its pairs, so the queue is no longer.
//! - A pair whose cell is not to be counted finds a zero, in the table's spare row or column.
//!
//! Lines are *halved* on the way: each axis drops its lowest bit, since `Axis::places` is indexed without it.

use bytemuck::Zeroable;

use super::inner::{ANY_U16, AXIS_BITS, COLUMNS, InnerCells, InnerTile, LineMasks, ROWS};
use super::store::{ListStore, SLACK};
use crate::engines::checkerboard::join::table::{Integer, Table, in_width};
use crate::puzzle::bits::low_bits;
use crate::simd::{JoinOps, PickOps, hot_loop, transpose_masks};
use crate::workers::{Monitor, Stopped};

/// The lanes in a batch: one for each bit of a vector's 32-bit masks.
const LANES: usize = 32;

/// The most probes in a batch, which bounds the pairs that one run of the hot loop can find.
const PROBES: usize = 512;

/// The pairs that have been found are looked up as soon as they are more than this.
const WAITING: usize = 1024;

/// The most pairs that can wait. Their 32-bit counts add up to less than 2⁴⁷.
const MOST_WAITING: usize = WAITING + PROBES * LANES;

/// The most lines in a field, and the choices that can be made of that many.
const FIELD_LINES: usize = 4;
const CHOICES: usize = 1 << FIELD_LINES;

/// Every element of a vector, or every lane of a batch.
const ALL: u32 = u32::MAX;

/// A mask for each choice of a field's lines.
type FieldTable = [u32; CHOICES];

/// A buffer with room for a vector at any 16-bit place, so that the loops need no bounds checks. Only its start is
/// ever touched.
#[derive(Clone, Copy, Zeroable)]
struct PaddedBuffer([u32; ANY_U16 + SLACK]);

impl PaddedBuffer {
    /// The buffer from `place` on. The remainder changes nothing, but shows the compiler that a vector fits.
    #[inline(always)]
    fn at(&mut self, place: usize) -> &mut [u32] {
        const { assert!(MOST_WAITING < ANY_U16) };
        &mut self.0[place % ANY_U16..]
    }
}

/// For each line of a field, a table with all bits set for the choices that have the line, and none for the others.
const HAS_LINE: [FieldTable; FIELD_LINES] = {
    let mut tables = [[0; CHOICES]; FIELD_LINES];
    let mut line = 0;
    while line < FIELD_LINES {
        let mut choice = 0;
        while choice < CHOICES {
            tables[line][choice] = if choice >> line & 1 == 1 { ALL } else { 0 };
            choice += 1;
        }
        line += 1;
    }
    tables
};

/// One worker's buffers for finding pairs.
#[derive(Clone, Copy, Zeroable)]
pub(crate) struct PairFinder {
    /// The queue: the halved lines of some probes.
    probes: PaddedBuffer,
    /// For each probe in the queue, the lanes that it fits and has not yet been paired with.
    fitting: PaddedBuffer,
    /// The halved lines of each pair that waits to be looked up.
    found: PaddedBuffer,
    /// By the halved mask of a column set, where its row of the table starts.
    row_starts: [u32; ANY_U16],
}

impl PairFinder {
    /// The sum of the `table` over all the store's pairs in `tile`. The table has a row for each of the tile's column
    /// sets, a column for each of its row sets, and a spare one of each, which holds zeros.
    pub(crate) fn sum<S: PickOps + JoinOps>(
        &mut self,
        simd: S,
        inner: &InnerCells,
        store: &ListStore,
        tile: InnerTile,
        table: &Table,
        monitor: &Monitor,
    ) -> Result<u128, Stopped> {
        let tail_bits = inner.tail_bits();
        let column_masks = tile.strip << tail_bits[COLUMNS]..(tile.strip + 1) << tail_bits[COLUMNS];
        for halved in column_masks.start / 2..column_masks.end.div_ceil(2) {
            self.row_starts[halved] = u32::from(inner.columns.places[halved]) * table.stride() as u32;
        }

        let below_top = tail_bits.map(|bits| bits.saturating_sub(S::PLACE_BITS));
        let tops = [ROWS, COLUMNS].map(|axis| TopField {
            start: AXIS_BITS * axis as u32 + below_top[axis],
            highest: u32::from(tile.highest[axis]) >> below_top[axis],
        });
        // The number of lower fields is a constant, so that their tables stay in registers. They may reach into the top
        // field or past it, since testing some lines twice does no harm.
        let lower_fields = below_top[ROWS].max(below_top[COLUMNS]).div_ceil(S::PLACE_BITS);
        let find_pairs = match lower_fields {
            ..=2 => Self::find_pairs::<S, 2>,
            3 => Self::find_pairs::<S, 3>,
            _ if S::PLACE_BITS > 3 => unreachable!("an axis has at most 16 lines"),
            4 => Self::find_pairs::<S, 4>,
            _ => Self::find_pairs::<S, 5>,
        };
        let look_up = |finder: &Self, found: usize| {
            u128::from(in_width!(table.width(), I => finder.look_up::<I>(found, inner, table.cells())))
        };

        let mut sum = 0;
        let mut found = 0;
        for [one, other] in store.matching_runs(tile.head) {
            monitor.check()?;
            // Each batch of lanes needs its own tables, so the shorter run gives the lanes.
            let (lanes, probes) = if one.len() <= other.len() { (one, other) } else { (other, one) };
            for first_probe in probes.clone().step_by(PROBES) {
                for first_lane in lanes.clone().step_by(LANES) {
                    let lanes =
                        Batch { lines: &store.lines()[first_lane..], len: LANES.min(lanes.end - first_lane) };
                    let probes = Batch {
                        lines: &store.lines()[first_probe..],
                        len: PROBES.min(probes.end - first_probe),
                    };
                    found = find_pairs(self, simd, tops, lanes, probes, found);
                    if found > WAITING {
                        sum += look_up(self, found);
                        found = 0;
                    }
                }
            }
        }
        Ok(sum + look_up(self, found))
    }

    /// Writes down the pairs that fit, after the `found` ones that wait already. Returns how many then wait.
    fn find_pairs<S: PickOps + JoinOps, const FIELDS: usize>(
        &mut self,
        simd: S,
        tops: [TopField; 2],
        lanes: Batch,
        probes: Batch,
        found: usize,
    ) -> usize {
        hot_loop!(PairEighths, simd, move || {
            let lane_lines = lanes.lines.first_chunk().expect("a list has slack");
            let tables = FieldTables::<FIELDS>::new(simd, lane_lines, lanes.len, tops);
            let mut queued = 0;
            let in_whole_vectors = probes.len - probes.len % S::BOARDS;
            for lines in probes.lines[..in_whole_vectors].chunks_exact(S::BOARDS) {
                let lines = simd.load(lines);
                queued = self.enqueue(simd, queued, simd.halve(lines), tables.fitting(simd, lines), ALL);
            }
            if in_whole_vectors < probes.len {
                let lines = simd.load(&probes.lines[in_whole_vectors..]);
                let present = low_bits((probes.len - in_whole_vectors) as u32);
                queued = self.enqueue(simd, queued, simd.halve(lines), tables.fitting(simd, lines), present);
            }
            self.pair_off(simd, lane_lines, queued, found)
        },)
    }

    /// Adds the `present` probes that fit some lane to a queue that ends at `end`, and returns where it then ends.
    #[inline(always)]
    fn enqueue<S: PickOps>(
        &mut self,
        simd: S,
        end: usize,
        probes: S::Masks,
        fitting: S::Masks,
        present: u32,
    ) -> usize {
        let chosen = simd.nonempty(fitting) & present;
        let choice = simd.choose(chosen);
        simd.store_chosen(choice, probes, self.probes.at(end));
        simd.store_chosen(choice, fitting, self.fitting.at(end));
        end + chosen.count_ones() as usize
    }

    /// Empties a queue that ends at `end`, and writes down its pairs after those `found_before`. Returns how many
    /// pairs then wait.
    #[inline(always)]
    fn pair_off<S: PickOps>(
        &mut self,
        simd: S,
        lanes: &[LineMasks; LANES],
        mut end: usize,
        found_before: usize,
    ) -> usize {
        let mut halved_lanes = [0; LANES];
        for at in (0..LANES).step_by(S::BOARDS) {
            simd.store(simd.halve(simd.load(&lanes[at..])), &mut halved_lanes[at..]);
        }
        // Each probe is paired with its lowest lane, and goes to the back of the queue if it has more. So every vector
        // is full, however unevenly the pairs fall.
        let mut at = 0;
        while at + S::BOARDS <= end {
            let lines = simd.load(self.probes.at(at));
            let fitting = simd.load(self.fitting.at(at));
            let lane = simd.lowest_bit(fitting);
            let pairs = simd.union(lines, simd.pick_by_bit(&halved_lanes, lane));
            simd.store(pairs, self.found.at(found_before + at));
            end = self.enqueue(simd, end, lines, simd.without(fitting, lane), ALL);
            at += S::BOARDS;
        }
        // The last few probes would wait for their own stores to the queue, so they stay in registers.
        let lines = simd.load(self.probes.at(at));
        let mut fitting = simd.load(self.fitting.at(at));
        let mut found = found_before + at;
        let mut unfinished = low_bits((end - at) as u32);
        while unfinished != 0 {
            let lane = simd.lowest_bit(fitting);
            let choice = simd.choose(unfinished);
            let pairs = simd.union(lines, simd.pick_by_bit(&halved_lanes, lane));
            simd.store_chosen(choice, pairs, self.found.at(found));
            found += unfinished.count_ones() as usize;
            fitting = simd.without(fitting, lane);
            unfinished &= simd.nonempty(fitting);
        }
        found
    }

    /// The sum of the `cells` of the pairs that were `found`. This loop is apart from the finding because, with so few
    /// instructions for each pair, the processor fetches many cells at once.
    #[inline(never)]
    fn look_up<I: Integer>(&self, found: usize, inner: &InnerCells, cells: &[I]) -> u64 {
        /// The pairs in one turn of the loop.
        const UNROLLED: usize = 8;
        let places = &*inner.rows.places;
        let count = |pair: &[u16; 2]| {
            let [rows, columns] = [ROWS, COLUMNS].map(|axis| usize::from(pair[axis ^ LOW_HALF]));
            u64::from(cells[self.row_starts[columns] as usize + usize::from(places[rows])].into())
        };
        let (chunks, rest) = bytemuck::cast_slice(&self.found.0[..found]).as_chunks::<UNROLLED>();
        let of_chunks = chunks.iter().map(|chunk| chunk.iter().map(count).sum::<u64>());
        of_chunks.chain(rest.iter().map(count)).sum()
    }
}

/// Which of the two `u16`s of a `u32` in memory is its low half.
const LOW_HALF: usize = cfg!(target_endian = "big") as usize;

/// Some lanes or some probes: the first `len` of these `lines`. At least [`SLACK`] more can be read.
#[derive(Clone, Copy)]
struct Batch<'a> {
    lines: &'a [LineMasks],
    len: usize,
}

/// The highest field of an axis, just below its head.
///
/// The sets that the plan leaves out by symmetry mostly have high masks. A pair whose mask is above the tile's highest
/// would only look up a zero, so this field's table also drops the pairs that it can tell are such.
#[derive(Clone, Copy)]
struct TopField {
    /// The position of the field's lowest line in [`LineMasks`].
    start: u32,
    /// The tile's highest mask on this axis, shifted so that the field is in the low bits.
    highest: u32,
}

/// For one batch of lanes and each axis, the tables of `FIELDS` fields from the lowest line up, and of the top field.
struct FieldTables<const FIELDS: usize> {
    lower: [[FieldTable; FIELDS]; 2],
    top: [FieldTable; 2],
    tops: [TopField; 2],
}

/// The position in [`LineMasks`] of a lower field's lowest line.
#[inline(always)]
fn field_start<S: PickOps>(axis: usize, field: usize) -> u32 {
    AXIS_BITS * axis as u32 + S::PLACE_BITS * field as u32
}

impl<const FIELDS: usize> FieldTables<FIELDS> {
    /// The tables for the first `len` of these `lanes`.
    #[inline(always)]
    fn new<S: PickOps + JoinOps>(
        simd: S,
        lanes: &[LineMasks; LANES],
        len: usize,
        tops: [TopField; 2],
    ) -> Self {
        let lanes_by_line = transpose_masks(simd, *lanes);
        let present = low_bits(len as u32);
        let mut tables = Self { lower: [[[0; CHOICES]; FIELDS]; 2], top: [[0; CHOICES]; 2], tops };
        for (axis, TopField { start, highest }) in tops.into_iter().enumerate() {
            for (field, table) in tables.lower[axis].iter_mut().enumerate() {
                *table = avoiding(simd, &lanes_by_line, present, field_start::<S>(axis, field), None);
            }
            tables.top[axis] = avoiding(simd, &lanes_by_line, present, start, Some(highest));
        }
        tables
    }

    /// The lanes that each probe fits.
    #[inline(always)]
    fn fitting<S: PickOps>(&self, simd: S, probes: S::Masks) -> S::Masks {
        let mut fitting = simd.splat(ALL);
        for axis in 0..self.tops.len() {
            for (field, table) in self.lower[axis].iter().enumerate() {
                let choices = simd.shift_down_by(probes, field_start::<S>(axis, field));
                fitting = simd.common(fitting, simd.pick(table, choices));
            }
            let choices = simd.shift_down_by(probes, self.tops[axis].start);
            fitting = simd.common(fitting, simd.pick(&self.top[axis], choices));
        }
        fitting
    }
}

/// The table of the field at `start`: for each choice of its lines, the `present` lanes that have none of them.
/// With `highest`, a lane is also left out where its lines and the choice together, read as a number, exceed that.
#[inline(always)]
fn avoiding<S: PickOps>(
    simd: S,
    lanes_by_line: &[u32; 32],
    present: u32,
    start: u32,
    highest: Option<u32>,
) -> FieldTable {
    let mut table = [0; CHOICES];
    for at in (0..1 << S::PLACE_BITS).step_by(S::BOARDS) {
        let mut safe = simd.splat(present);
        let mut too_high = simd.splat(0);
        for line in 0..S::PLACE_BITS as usize {
            // The remainder changes nothing, but spares a bounds check.
            let in_lane = simd.splat(lanes_by_line[(start as usize + line) % lanes_by_line.len()]);
            let in_choice = simd.load(&HAS_LINE[line][at..]);
            safe = simd.without(safe, simd.common(in_lane, in_choice));
            if let Some(highest) = highest {
                // Two numbers are compared from their lowest bits up. If just one of the pair and `highest` has this
                // line, that one is higher so far. If both or neither have it, the lower lines decide.
                let in_pair = simd.union(in_lane, in_choice);
                let in_highest = simd.splat(all_if_set(highest, line));
                too_high = simd.union(
                    simd.common(in_pair, too_high),
                    simd.without(simd.union(in_pair, too_high), in_highest),
                );
            }
        }
        simd.store(simd.without(safe, too_high), &mut table[at..]);
    }
    table
}

/// [`ALL`] if `mask` has the bit at `position`, and else 0.
#[inline(always)]
fn all_if_set(mask: u32, position: usize) -> u32 {
    (mask >> position & 1).wrapping_neg()
}
