//! The join counts one colour's placements in each cell of a tile, without visiting them one by one.
//!
//! A colour falls into two quarters, on its even and on its odd rows, which share no row and no column. So a
//! placement of the colour is a pair of placements, one of each quarter, that *fit*: that share no diagonal.
//! Testing the pairs one at a time would be far too slow. So each placement of one quarter becomes a *lane*, which
//! is one bit in each vector of a *block*, and each placement of the other is a *probe*, which tests a whole block
//! in a few instructions. Most probes never reach a given block, because a sieve drops them first.
//!
//! ```text
//! lanes  = the placements of the quarter on even rows               lister, lane_maker
//! groups = lanes that share central diagonals, stored in blocks     groups, ungrouped, lanes
//! probes = the placements of the quarter on odd rows                lister, probes
//! for each group:
//!     survivors = the probes that avoid its shared diagonals        sieve
//!     for each block of the group:
//!         tabulate the lanes that are safe from each two queens     pair_tables
//!         for each survivor:
//!             fitting = AND of one entry for each two of its rows   offsets
//!             either count them in bulk, into a table of cells      tally, table
//!             or credit their lanes and probes in bulk              credit/
//!             or add the other colour's count for each of them      lookup
//! ```
//!
//! The cheap colour is always tallied, and `weights` multiplies its table by the cells' weights. A lookup of the
//! costly colour then gives the tile's sum at once. If that colour is tallied too, the sum is the dot product of
//! the two tables, which is in `table`, or in `fold` for a folded tile. `eighths` is a third way to find the
//! costly colour's placements.
//!
//! # Where to start
//!
//! The join knows tiles, and nothing of plans. Routes call the trait [`Join`] in `steps`, and say which lanes they
//! want by a [`LaneSource`]. `sliced` implements the trait, and is the outer loop above. `tuning` has the measured
//! sizes. For tests, `bounds` drives the narrow counters to their limits, and `fault` flips bits on purpose.
//!
//! # Words
//!
//! - A *set id* is the number of a placement's column set among those of its tile. A lane's set id and a probe's
//!   together name their cell. Where tiles are bundled, the lanes' ids go on from one tile to the next.
//! - A *key* is the 32 most central of a placement's diagonals. Groups and the sieve look only at keys.
//! - A *meeting* is the test of some probes against some blocks, and a *hit* is a pair that a lookup finds to fit.
//! - A *slot* is a numbered place where a join keeps lanes from one step to the next.
//! - A cell's *column ties*, from 0 to 2, are the sum of the ties of its two column sets. They say which of its probe
//!   rows' three weights it has. Those weights already allow for the ties of the rows.

#[cfg(test)]
mod bounds;
mod credit;
mod eighths;
#[cfg(test)]
mod fault;
mod fold;
mod groups;
mod lane_maker;
mod lane_source;
mod lanes;
mod lister;
mod lookup;
mod offsets;
mod pair_tables;
mod probes;
mod sieve;
mod sliced;
mod steps;
mod table;
mod tally;
mod tuning;
mod ungrouped;
mod weights;

pub(crate) use credit::{OtherCounts, SquareCredits, WantedSquares};
pub(crate) use eighths::{InnerCells, InnerTile, ListStore};
#[cfg(test)]
pub(crate) use fault::{Buffer, FlippedBit};
pub(crate) use fold::Links;
pub(crate) use lane_source::{LaneSource, MAX_BUNDLED, Meeting, common_rows, most_table_bytes};
#[cfg(test)]
pub(crate) use lister::MAX_ROWS;
pub(crate) use lister::Queens;
pub(crate) use lookup::{BATCH, BLOCK, MAX_HITS, Visitor};
pub(crate) use probes::{ProbeUse, SharedProbes};
pub(crate) use sliced::{NewJoin, joins};
pub(crate) use steps::{Join, SharedLanes};
pub(crate) use table::{CELLS_PER_CHUNK, MAX_TALLIED_ROWS, Table, TableCells};
pub(crate) use tuning::JoinTuning;
pub(crate) use weights::{Weighted, can_mix_ties};
