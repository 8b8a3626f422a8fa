//! Finds the pairs from two eighths that share no row or column, and looks up their cells.
//!
//! The shorter list gives the lanes, 32 at a time, and the other the probes, a vector at a time. For each *field* of a
//! few lines, a table holds the lanes that avoid each choice of them. The tables stay in registers.

use super::inner::{Inner, InnerTile, LineMasks};
use super::lister::{SLACK, Stock};
use crate::bits::low_bits;
use crate::checkerboard::join::table::{Integer, Table, in_width};
use crate::simd::{JoinOps, PickOps, hot_loop};

const LANES: usize = 32;

/// The probes that meet some lanes at once.
const PROBES: usize = 512;

/// With more pairs found than this, they are looked up.
const WAITING: usize = 1024;

/// The most pairs that can wait. Their 32-bit counts add up to less than 2⁴⁷.
const ROOM: usize = WAITING + PROBES * LANES + SLACK;

/// For each line of a field, the entries of its table that have it.
const HAS_LINE: [[u32; 16]; 4] = {
    let (mut masks, mut entry) = ([[0; 16]; 4], 0);
    while entry < 64 {
        masks[entry / 16][entry % 16] = u32::MAX * ((entry as u32 % 16) >> (entry / 16) & 1);
        entry += 1;
    }
    masks
};

#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(crate) struct Pairs {
    /// A queue of probes, each with the lanes that it fits and has not yet been paired with.
    probes: [LineMasks; ROOM],
    fitting: [u32; ROOM],
    /// Each pair's rows and columns, halved.
    found: [LineMasks; ROOM],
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
    ) -> u128 {
        let starts = inner.tail_bits().map(|bits| bits.saturating_sub(S::PLACE_BITS));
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
        let (mut sum, mut found) = (0, 0);
        let mut look_up = |found: &mut [LineMasks]| {
            sum += u128::from(in_width!(table.width(), I => look_up::<I>(simd, inner, table, found)))
        };
        for [one, other] in stock.meetings(tile.head) {
            let (lanes, probes) = if one.len() <= other.len() { (one, other) } else { (other, one) };
            for first_probe in probes.clone().step_by(PROBES) {
                for first_lane in lanes.clone().step_by(LANES) {
                    let lanes = Entries {
                        lines: &stock.lines()[first_lane..][..LANES],
                        len: LANES.min(lanes.end - first_lane),
                    };
                    let probes = Entries {
                        lines: &stock.lines()[first_probe..],
                        len: PROBES.min(probes.end - first_probe),
                    };
                    found += meet(self, simd, &tops, lanes, probes, found);
                    if found > WAITING {
                        look_up(&mut self.found[..std::mem::take(&mut found)]);
                    }
                }
            }
        }
        look_up(&mut self.found[..found]);
        sum
    }

    /// Lists the pairs that fit from `first` on, and returns how many they are. The rows have `FIELDS` fields
    /// below their top one, and so do the columns.
    fn meet<S: PickOps, const FIELDS: usize>(
        &mut self,
        simd: S,
        tops: &[Top; 2],
        lanes: Entries,
        probes: Entries,
        first: usize,
    ) -> usize {
        hot_loop!(PairEighths, simd, move || {
            let start = |side: usize, field: usize| 16 * side as u32 + S::PLACE_BITS * field as u32;
            let (mut tables, mut top_tables) = ([[[0; 16]; FIELDS]; 2], [[0; 16]; 2]);
            for (side, tables) in tables.iter_mut().enumerate() {
                for (field, table) in tables.iter_mut().enumerate() {
                    *table = avoiding(simd, lanes, start(side, field), None);
                }
                top_tables[side] = avoiding(simd, lanes, tops[side].start, Some(tops[side].highest));
            }

            let mut end = 0;
            for at in (0..probes.len).step_by(S::BOARDS) {
                let (lines, mut fitting) = (simd.load(&probes.lines[at..]), simd.splat(u32::MAX));
                for (side, tables) in tables.iter().enumerate() {
                    for (field, table) in tables.iter().enumerate() {
                        fitting = simd
                            .common(fitting, simd.pick(table, simd.shift_down_by(lines, start(side, field))));
                    }
                    fitting = simd.common(
                        fitting,
                        simd.pick(&top_tables[side], simd.shift_down_by(lines, tops[side].start)),
                    );
                }
                let chosen = simd.nonempty(fitting) & low_bits((probes.len - at).min(S::BOARDS) as u32);
                end = self.enqueue(simd, end, chosen, halved(simd, lines), fitting);
            }

            let mut halves = [0; LANES];
            for at in (0..LANES).step_by(S::BOARDS) {
                simd.store(halved(simd, simd.load(&lanes.lines[at..])), &mut halves[at..]);
            }
            // Each probe is paired with its first lane, and goes to the back if it has more.
            let mut at = 0;
            while at < end {
                let (lines, fitting) = (simd.load(&self.probes[at..]), simd.load(&self.fitting[at..]));
                let (lane, taken) = (simd.lowest_bit(fitting), (end - at).min(S::BOARDS));
                simd.store(simd.union(lines, simd.pick_by_bit(&halves, lane)), &mut self.found[first + at..]);
                let rest = simd.without(fitting, lane);
                end = self.enqueue(simd, end, simd.nonempty(rest) & low_bits(taken as u32), lines, rest);
                at += taken;
            }
            end
        },)
    }

    /// Returns where the queue then ends.
    #[inline(always)]
    fn enqueue<S: PickOps>(
        &mut self,
        simd: S,
        end: usize,
        chosen: u32,
        probes: S::Masks,
        fitting: S::Masks,
    ) -> usize {
        let choice = simd.choose(chosen);
        simd.store_chosen(choice, probes, &mut self.probes[end..]);
        simd.store_chosen(choice, fitting, &mut self.fitting[end..]);
        end + chosen.count_ones() as usize
    }
}

/// The first `len` of some lines, which have slack after them.
#[derive(Clone, Copy)]
struct Entries<'a> {
    lines: &'a [LineMasks],
    len: usize,
}

/// The field just below a side's head. The plan leaves out the sets of high rank, so a pair whose lines there are above
/// the low bits of `highest` is not worth finding.
struct Top {
    start: u32,
    highest: u32,
}

/// For each choice from the field at `start`, the lanes that have none of its lines, and with it do not pass `highest`.
#[inline(always)]
fn avoiding<S: PickOps>(simd: S, lanes: Entries, start: u32, highest: Option<u32>) -> [u32; 16] {
    let (lines, mut users, mut table) = (&lanes.lines[..LANES], [0; 4], [0; 16]);
    for (line, users) in (start..).zip(&mut users[..S::PLACE_BITS as usize]) {
        for at in (0..LANES).step_by(S::BOARDS) {
            *users |= simd.nonempty(simd.common(simd.load(&lines[at..]), simd.splat(1 << (line % 32)))) << at;
        }
    }
    for at in (0..1 << S::PLACE_BITS).step_by(S::BOARDS) {
        let (mut safe, mut above) = (simd.splat(low_bits(lanes.len as u32)), simd.splat(0));
        for line in 0..S::PLACE_BITS as usize {
            let (lanes, choices) = (simd.splat(users[line]), simd.load(&HAS_LINE[line][at..]));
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

#[inline(always)]
fn halved<S: PickOps>(simd: S, lines: S::Masks) -> S::Masks {
    simd.common(simd.shift_down(lines), simd.splat(0x7fff_7fff))
}

/// The sum of the cells of the pairs that were `found`, which it overwrites.
#[inline(never)]
fn look_up<I: Integer>(simd: impl JoinOps, inner: &Inner, table: &Table, found: &mut [LineMasks]) -> u64 {
    let (cells, stride, rows, columns) =
        (table.cells::<I>(), table.stride(), &*inner.rows.places, &*inner.columns.places);
    // With all the places known first, their cells are fetched together.
    for pair in &mut *found {
        let place =
            usize::from(columns[(*pair >> 16) as usize]) * stride + usize::from(rows[*pair as u16 as usize]);
        simd.prefetch(cells, place);
        *pair = place as u32;
    }
    let count = |&place: &u32| u64::from(cells[place as usize].into());
    let (eights, rest) = found.as_chunks::<8>();
    eights.iter().map(|eight| eight.iter().map(count).sum::<u64>()).chain(rest.iter().map(count)).sum()
}
