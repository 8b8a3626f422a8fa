//! Sums the cells of a folded tile, from tables that hold only their [images](image).
//!
//! A folded table has one entry for all the cells in which its colour's columns have the same shape. The two
//! colours fold differently, so their tables do not line up for a plain dot product. Instead each cell gets a
//! *link*, which says where its image lies in each table.
//!
//! ```text
//! for each cell:
//!     link = the places of its images in the cheap table and in the costly one
//!     sums[the cell's ties] += cheap[link[0]] × costly[link[1]]
//! return the sum of weights[ties] × sums[ties]
//! ```
//!
//! Links depend on a tile's columns alone, so they are kept for as long as only its rows change. Both tables must
//! hold the image of every cell, which is why a folded tile's column sets are whole rings.

use super::table::{CELLS_PER_CHUNK, Integer, Table, are_both_narrow, in_width};
use crate::engines::checkerboard::board::Role;
use crate::engines::checkerboard::tile::{LastColumns, Outline, Region, Sides, Tile, image};
use crate::simd::{Simd, hot_loop};

/// Column sets whose cells are linked together, so that neither table leaves the cache.
const LINKED_AT_ONCE: usize = 64;

/// Where a cell's images are: in the cheap colour's table, and in the costly one's.
type Link = [u32; 2];

/// The links of one tile's cells, which serve for any rows.
#[derive(Default)]
pub(crate) struct Links {
    columns: LastColumns,
    /// The links, by the ties of their cells. The lists stay empty until the same columns come a second time,
    /// because a term needs each link once, and they would be its largest buffer.
    by_ties: [Vec<Link>; 3],
}

impl Links {
    pub(crate) fn bytes(sides: Sides) -> usize {
        sides.cells() * size_of::<Link>()
    }

    /// The sum over the cells of weight × cheap count × costly count.
    pub(crate) fn dot(
        &mut self,
        simd: impl Simd,
        tile: &Tile,
        weights: [u32; 3],
        cheap: &Table,
        costly: &Table,
    ) -> u128 {
        let products = |links: &[Link]| {
            in_width!(cheap.width(), A => in_width!(costly.width(), B => {
                sum_of_products::<A, B>(links, cheap.cells(), costly.cells())
            }))
        };
        let mut sums = [0; 3];
        if self.columns.change_to(tile) {
            for links in &mut self.by_ties {
                links.clear();
            }
            link(simd, tile, &mut |ties, links| sums[ties] += products(links));
        } else {
            if self.by_ties.iter().all(Vec::is_empty) {
                self.by_ties[0].reserve_exact(tile.sides().cells());
                link(simd, tile, &mut |ties, links| self.by_ties[ties].extend_from_slice(links));
            }
            sums = self.by_ties.each_ref().map(|links| products(links));
        }
        sums.into_iter().zip(weights).map(|(sum, weight)| sum * u128::from(weight)).sum()
    }
}

/// Hands `take` the links of all cells, a batch at a time, with the ties that those cells have.
fn link(simd: impl Simd, tile: &Tile, take: &mut dyn FnMut(usize, &[Link])) {
    // The cells are taken as a grid. A row is a column set of the cheap lanes, and so of the costly probes. A
    // column is one of the costly lanes, and so of the cheap probes.
    let rows = tile.lane_columns(Role::Cheap);
    let columns = tile.lane_columns(Role::Costly);
    let cheap = Places::new(tile, Role::Cheap);
    let costly = Places::new(tile, Role::Costly);
    let mut columns_so_far = 0;
    for batch in columns.chunk_by(|a, b| a.ties == b.ties).flat_map(|alike| alike.chunks(LINKED_AT_ONCE)) {
        let cheap_probes = &cheap.probes[columns_so_far..];
        let costly_lanes = &costly.lanes[columns_so_far..];
        columns_so_far += batch.len();
        for (row, set) in rows.iter().enumerate() {
            let mut links = [[0; 2]; LINKED_AT_ONCE];
            let links = &mut links[..batch.len()];
            hot_loop!(LinkCells, simd, || {
                cheap.find(cheap_probes.iter().map(|&probes| (cheap.lanes[row], probes)), links, 0);
                costly.find(costly_lanes.iter().map(|&lanes| (lanes, costly.probes[row])), links, 1);
            },);
            take(usize::from(set.ties + batch[0].ties), links);
        }
    }
}

fn sum_of_products<A: Integer, B: Integer>(links: &[Link], cheap: &[A], costly: &[B]) -> u128 {
    let product = |&[first, second]: &Link| {
        u64::from(cheap[first as usize].into()) * u64::from(costly[second as usize].into())
    };
    let products = links.iter().map(product);
    // A tile has fewer than 2³² cells, so products of 16-bit counts cannot overflow their sum.
    if are_both_narrow::<A, B>() { products.sum::<u64>().into() } else { products.map(u128::from).sum() }
}

/// The place of an image that a tile lacks. No table is this long, so reading there would panic.
const MISSING: u32 = 1 << 30;

/// Where one colour's table has the image of each cell.
struct Places {
    /// The column sets of the colour's lanes, and those of its probes, in the tile's order.
    lanes: Vec<Outline>,
    probes: Vec<Outline>,
    /// By the lanes' mask, where their row starts.
    rows: Vec<u32>,
    /// By the probes' mask, their column where the lanes lack their edge, and where they have it.
    columns: Vec<[u32; 2]>,
}

impl Places {
    fn new(tile: &Tile, role: Role) -> Self {
        let lane_quarter = tile.lane_quarter(role);
        let probe_quarter = lane_quarter.opposite();
        let [lanes, probes] = [lane_quarter, probe_quarter]
            .map(|side| Vec::from_iter(tile.sets_of(side).map(|set| Outline::of(side, set))));
        let [off_edge, on_edge] =
            [Region::OffEdge, Region::OnEdge].map(|region| region.probe_sets(tile, role));
        // A row of the table has room for the longer list of probe sets.
        let stride = on_edge.len().next_multiple_of(CELLS_PER_CHUNK);
        let mut rows = vec![MISSING; 1 << lane_quarter.width()];
        for (start, outline) in (0..).step_by(stride).zip(&lanes) {
            rows[outline.mask() as usize] = start;
        }
        let mut columns = vec![[MISSING; 2]; 1 << probe_quarter.width()];
        for (has_edge, sets) in [off_edge, on_edge].into_iter().enumerate() {
            for (set_id, set) in (0..).zip(sets) {
                columns[Outline::of(probe_quarter, set).mask() as usize][has_edge] = set_id;
            }
        }
        Self { lanes, probes, rows, columns }
    }

    /// Fills one `side` of the links, given the lanes and the probes of their cells.
    #[inline(always)]
    fn find(&self, cells: impl Iterator<Item = (Outline, Outline)>, links: &mut [Link], side: usize) {
        // The first loop is vectorised, and the second cannot be. The first leaves two indices in one word: that
        // of `rows` in the low half, and that of the flattened `columns` in the high half.
        let mut indices = [0; LINKED_AT_ONCE];
        for (both, (lanes, probes)) in indices[..links.len()].iter_mut().zip(cells) {
            let (lanes, probes) = image::of_columns(lanes, probes);
            let has_edge = lanes % 2;
            *both = lanes | (2 * probes + has_edge) << 32;
        }
        let rows = &self.rows[..];
        let columns = self.columns.as_flattened();
        for (link, both) in links.iter_mut().zip(indices) {
            link[side] = rows[both as u32 as usize] + columns[(both >> 32) as usize];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_million_products_of_full_cells_are_summed_exactly() {
        let links = vec![[0, 0]; 1 << 20];
        assert_eq!(sum_of_products(&links, &[u16::MAX], &[u16::MAX]), u128::from(u16::MAX).pow(2) << 20);
        assert_eq!(sum_of_products(&links, &[u32::MAX], &[u32::MAX]), u128::from(u32::MAX).pow(2) << 20);
        assert_eq!(sum_of_products(&links, &[u16::MAX], &[u32::MAX]), (65535 * u128::from(u32::MAX)) << 20);
    }
}
