//! Which cells stand for the whole board under its symmetries, with what weights, and in which units?
//!
//! Summing every cell would find each count up to eight times, once for each symmetry of the board. So the plan takes
//! about an eighth of the cells, and gives each a *weight*: the number of cells that it stands for, in thirds. The plan
//! then cuts its cells into numbered *units*, each of which is one line of a journal:
//!
//! ```text
//! a unit's subtotal = sum over its cells of weight × even placements × odd placements
//! Q(N)              = sum of all subtotals / 3
//! ```
//!
//! | file | its question |
//! |---|---|
//! | `cell_weight.rs` | Why does a cell weigh what it does? It has worked examples. Start here. |
//! | `layout.rs` | Which splits are turned or cut by outer cells, and how large is a unit? |
//! | `cells.rs` | What must the next three files tell of a split? |
//! | `ranking.rs` | Which cells are taken under all eight symmetries? |
//! | `outer.rs` | Which are taken instead where units are outer cells? |
//! | `unranked.rs` | Which are taken under the mirror alone, or under no symmetry? |
//! | `bands.rs` | How do those cells become bands, units and lots? |
//! | `mirror.rs` | Where are the same cells on the mirror image, for an audit? |
//!
//! Journals depend on everything here, so it is mathematics alone, reads no tuning, and must never change.
//! `docs/maintainers/journal-format.md` gives the definition in full.

mod bands;
mod cell_weight;
mod cells;
mod layout;
mod mirror;
mod outer;
mod ranking;
mod unranked;

pub(crate) use bands::{Band, Plan, UnitId};
pub(crate) use layout::{Format, Layout};
