//! Finds the pairs from two eighths that share no row or column, and looks up their cells.
//!
//! The shorter list gives the lanes, 32 at a time, and the other the probes, a vector at a time. For each *field* of a
//! few lines, a table holds the lanes that avoid each choice of them. The tables stay in registers.

use bytemuck::Zeroable;

use super::inner::{Inner, InnerTile, LineMasks};
use super::lister::{SLACK, Stock};
use crate::engines::checkerboard::join::table::{Integer, Table, in_width};
use crate::puzzle::bits::low_bits;
use crate::simd::{JoinOps, PickOps, hot_loop, transpose_masks};
use crate::workers::{Monitor, Stopped};

const LANES: usize = 32;

/// The probes that meet some lanes at once.
const PROBES: usize = 512;

/// With more pairs found than this, they are looked up.
const WAITING: usize = 1024;

/// The most pairs that can wait. Their 32-bit counts add up to less than 2⁴⁷.
const MOST_WAITING: usize = WAITING + PROBES * LANES;

/// It has room for a vector at any 16-bit place, so that the loops need no checks. Only its start is ever touched.
#[derive(Clone, Copy, Zeroable)]
struct Roomy([u32; (1 << 16) + SLACK]);

impl Roomy {
    #[inline(always)]
    fn at(&mut self, place: usize) -> &mut [u32] {
        const { assert!(MOST_WAITING < 1 << 16) };
        &mut self.0[place % (1 << 16)..]
    }
}

/// For each line of a field, the entries of its table that have it.
const HAS_LINE: [[u32; 16]; 4] = {
    let (mut masks, mut entry) = ([[0; 16]; 4], 0);
    while entry < 64 {
        masks[entry / 16][entry % 16] = u32::MAX * ((entry as u32 % 16) >> (entry / 16) & 1);
        entry += 1;
    }
    masks
};

#[derive(Clone, Copy, Zeroable)]
pub(crate) struct Pairs {
    /// A queue of halved probes, each with the lanes that it fits and has not yet been paired with.
    probes: Roomy,
    fitting: Roomy,
    /// Each pair's rows and columns, halved.
    found: Roomy,
    /// By half the mask of some columns, where their row of the table starts.
    row_starts: [u32; 1 << 16],
}

impl Pairs {
    /// The sum of the `table` over all the stock's pairs in `tile`. It has a row for each of the tile's column sets, a
    /// column for each of its row sets, and one more of each, which are empty.
    pub(crate) fn sum<S: PickOps + JoinOps>(
        &mut self,
        simd: S,
        inner: &Inner,
        stock: &Stock,
        tile: InnerTile,
        table: &Table,
        monitor: &Monitor,
    ) -> Result<u128, Stopped> {
        let tail_bits = inner.tail_bits();
        for half in (tile.strip << tail_bits[1]) / 2..((tile.strip + 1) << tail_bits[1]).div_ceil(2) {
            self.row_starts[half] = u32::from(inner.columns.places[half]) * table.stride() as u32;
        }
        let starts = tail_bits.map(|bits| bits.saturating_sub(S::PLACE_BITS));
        let tops = [0, 1].map(|side| Top {
            start: 16 * side as u32 + starts[side],
            highest: u32::from(tile.highest[side]) >> starts[side],
        });
        // Testing some lines twice does no harm.
        let meet = match starts[0].max(starts[1]).div_ceil(S::PLACE_BITS) {
            ..=2 => Self::meet::<S, 2>,
            3 => Self::meet::<S, 3>,
            _ if S::PLACE_BITS > 3 => unreachable!("a side has at most 16 lines"),
            4 => Self::meet::<S, 4>,
            _ => Self::meet::<S, 5>,
        };
        let look_up = |pairs: &Self, found: usize| {
            u128::from(in_width!(table.width(), I => pairs.look_up::<I>(found, inner, table.cells())))
        };
        let (mut sum, mut found) = (0, 0);
        for [one, other] in stock.meetings(tile.head) {
            monitor.check()?;
            let (lanes, probes) = if one.len() <= other.len() { (one, other) } else { (other, one) };
            for first_probe in probes.clone().step_by(PROBES) {
                for first_lane in lanes.clone().step_by(LANES) {
                    let lanes = Entries {
                        lines: &stock.lines()[first_lane..],
                        len: LANES.min(lanes.end - first_lane),
                    };
                    let probes = Entries {
                        lines: &stock.lines()[first_probe..],
                        len: PROBES.min(probes.end - first_probe),
                    };
                    found = meet(self, simd, tops, lanes, probes, found);
                    if found > WAITING {
                        sum += look_up(self, std::mem::take(&mut found));
                    }
                }
            }
        }
        Ok(sum + look_up(self, found))
    }

    /// Lists the pairs that fit after those `found` so far, and returns how many there then are.
    fn meet<S: PickOps + JoinOps, const FIELDS: usize>(
        &mut self,
        simd: S,
        tops: [Top; 2],
        lanes: Entries,
        probes: Entries,
        found: usize,
    ) -> usize {
        hot_loop!(PairEighths, simd, move || {
            let lines = lanes.lines.first_chunk().expect("a list has slack");
            let tables = Tables::<FIELDS>::new(simd, lines, lanes.len, tops);
            let (mut queued, whole) = (0, probes.len - probes.len % S::BOARDS);
            for lines in probes.lines[..whole].chunks_exact(S::BOARDS) {
                let lines = simd.load(lines);
                queued = self.enqueue(simd, queued, simd.halve(lines), tables.fitting(simd, lines), u32::MAX);
            }
            if whole < probes.len {
                let (lines, present) =
                    (simd.load(&probes.lines[whole..]), low_bits((probes.len - whole) as u32));
                queued = self.enqueue(simd, queued, simd.halve(lines), tables.fitting(simd, lines), present);
            }
            self.pair_off(simd, lines, queued, found)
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

    /// Empties the queue into the pairs, as [`Self::meet`] says.
    #[inline(always)]
    fn pair_off<S: PickOps>(
        &mut self,
        simd: S,
        lanes: &[LineMasks; LANES],
        mut end: usize,
        first: usize,
    ) -> usize {
        let mut halves = [0; LANES];
        for at in (0..LANES).step_by(S::BOARDS) {
            simd.store(simd.halve(simd.load(&lanes[at..])), &mut halves[at..]);
        }
        // Each probe is paired with its first lane, and goes to the back if it has more.
        let mut at = 0;
        while at + S::BOARDS <= end {
            let (lines, fitting) = (simd.load(self.probes.at(at)), simd.load(self.fitting.at(at)));
            let lane = simd.lowest_bit(fitting);
            simd.store(simd.union(lines, simd.pick_by_bit(&halves, lane)), self.found.at(first + at));
            end = self.enqueue(simd, end, lines, simd.without(fitting, lane), u32::MAX);
            at += S::BOARDS;
        }
        // The last few would wait for their own stores, so they stay in registers.
        let (lines, mut fitting) = (simd.load(self.probes.at(at)), simd.load(self.fitting.at(at)));
        let (mut found, mut chosen) = (first + at, low_bits((end - at) as u32));
        while chosen != 0 {
            let lane = simd.lowest_bit(fitting);
            simd.store_chosen(
                simd.choose(chosen),
                simd.union(lines, simd.pick_by_bit(&halves, lane)),
                self.found.at(found),
            );
            found += chosen.count_ones() as usize;
            fitting = simd.without(fitting, lane);
            chosen &= simd.nonempty(fitting);
        }
        found
    }

    /// The sum of the cells of the pairs that were `found`. So few instructions let the processor fetch many cells at once.
    #[inline(never)]
    fn look_up<I: Integer>(&self, found: usize, inner: &Inner, cells: &[I]) -> u64 {
        let places = &*inner.rows.places;
        let count = |pair: &[u16; 2]| {
            let [rows, columns] = [0, 1].map(|half| usize::from(pair[half ^ LOW_HALF]));
            u64::from(cells[self.row_starts[columns] as usize + usize::from(places[rows])].into())
        };
        let (eights, rest) = bytemuck::cast_slice(&self.found.0[..found]).as_chunks::<8>();
        eights.iter().map(|eight| eight.iter().map(count).sum::<u64>()).chain(rest.iter().map(count)).sum()
    }
}

/// Where the low 16 bits of an integer lie in memory.
const LOW_HALF: usize = cfg!(target_endian = "big") as usize;

/// The first `len` of some lines, which have slack after them.
#[derive(Clone, Copy)]
struct Entries<'a> {
    lines: &'a [LineMasks],
    len: usize,
}

/// The field just below a side's head. The plan leaves out the sets of high rank, so a pair whose lines there are above
/// the low bits of `highest` is not worth finding.
#[derive(Clone, Copy)]
struct Top {
    start: u32,
    highest: u32,
}

/// For the rows and for the columns, the tables of `FIELDS` fields from the lowest line up, and of the top field.
struct Tables<const FIELDS: usize> {
    lower: [[[u32; 16]; FIELDS]; 2],
    top: [[u32; 16]; 2],
    tops: [Top; 2],
}

#[inline(always)]
fn start_of<S: PickOps>(side: usize, field: usize) -> u32 {
    16 * side as u32 + S::PLACE_BITS * field as u32
}

impl<const FIELDS: usize> Tables<FIELDS> {
    /// For the first `len` of these lanes.
    #[inline(always)]
    fn new<S: PickOps + JoinOps>(simd: S, lanes: &[LineMasks; LANES], len: usize, tops: [Top; 2]) -> Self {
        let (users, present) = (transpose_masks(simd, *lanes), low_bits(len as u32));
        let mut tables = Self { lower: [[[0; 16]; FIELDS]; 2], top: [[0; 16]; 2], tops };
        for (side, Top { start, highest }) in tops.into_iter().enumerate() {
            for (field, table) in tables.lower[side].iter_mut().enumerate() {
                *table = avoiding(simd, &users, present, start_of::<S>(side, field), None);
            }
            tables.top[side] = avoiding(simd, &users, present, start, Some(highest));
        }
        tables
    }

    /// The lanes that each probe fits.
    #[inline(always)]
    fn fitting<S: PickOps>(&self, simd: S, probes: S::Masks) -> S::Masks {
        let mut fitting = simd.splat(u32::MAX);
        for side in 0..2 {
            for (field, table) in self.lower[side].iter().enumerate() {
                fitting = simd.common(
                    fitting,
                    simd.pick(table, simd.shift_down_by(probes, start_of::<S>(side, field))),
                );
            }
            fitting = simd.common(
                fitting,
                simd.pick(&self.top[side], simd.shift_down_by(probes, self.tops[side].start)),
            );
        }
        fitting
    }
}

/// For each choice from the field at `start`, the `lanes` that have none of its lines, and with it do not pass `highest`.
/// Each line's `users` are the lanes that have it.
#[inline(always)]
fn avoiding<S: PickOps>(
    simd: S,
    users: &[u32; 32],
    lanes: u32,
    start: u32,
    highest: Option<u32>,
) -> [u32; 16] {
    let mut table = [0; 16];
    for at in (0..1 << S::PLACE_BITS).step_by(S::BOARDS) {
        let (mut safe, mut above) = (simd.splat(lanes), simd.splat(0));
        for line in 0..S::PLACE_BITS as usize {
            let (lanes, choices) =
                (simd.splat(users[(start as usize + line) % 32]), simd.load(&HAS_LINE[line][at..]));
            safe = simd.without(safe, simd.common(lanes, choices));
            if let Some(highest) = highest {
                // A higher line decides, unless both or neither have it.
                let (used, allowed) =
                    (simd.union(lanes, choices), simd.splat((highest >> line & 1).wrapping_neg()));
                above = simd.union(simd.common(used, above), simd.without(simd.union(used, above), allowed));
            }
        }
        simd.store(simd.without(safe, above), &mut table[at..]);
    }
    table
}
