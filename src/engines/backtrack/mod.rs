//! The backtracking engine: workers search the subtrees under the first rows, and their counts are added up.
//!
//! ```text
//! search(row, columns, rightward, leftward):          three masks: the squares of `row` under attack
//!     if row == N: return 1
//!     safe = open[row] & !(columns | rightward | leftward)
//!     return the sum, over each bit `queen` of safe, of
//!         search(row + 1, columns | queen, (rightward | queen) << 1, (leftward | queen) >> 1)
//!
//! prefixes = every placement of queens on the first two rows, or on more rows for many threads
//! if the board is its own mirror image: keep one prefix of each mirrored pair
//!
//! on each rayon worker, while a prefix is unclaimed:
//!     counts[prefix] = search(the row below the prefix, the prefix's three masks)
//!
//! for each prefix, and for the mirror image that it stands for:
//!     total += counts[prefix]
//!     branches[its columns on the first one or two rows] += counts[prefix]
//! ```
//!
//! A *prefix* is a placement of queens on the first rows, and its *subtree* is the search below it. Subtrees share
//! nothing, so workers need not talk while they search, and the sums are the same in any order. `open[row]` has the
//! squares that the given queens and blocked squares leave.
//!
//! Written as above, `search` would mispredict a branch at nearly every queen. So it runs as *sweeps*, each of which
//! places one queen on many boards at once, on vectors.
//!
//! `examples/subtrees.rs` is this design on one page, with nothing but rayon. A test checks the two against each other.
//!
//! Read the files in this order. The first four are the design above.
//!
//! | file | what it holds |
//! |---|---|
//! | `prefix.rs` | the three masks, and the plain search that lists the prefixes |
//! | `subtrees.rs` | the choice of prefixes, the mirror, the run on the workers and the merging by branch |
//! | `sweep.rs` | the search of one subtree on vectors, which is the hot loop |
//! | `counters.rs` | a subtree's total, or its count for each square, from that search |
//! | `lister.rs` | a subtree's solutions in order, from that search |
//! | `window.rs` | the solutions of several subtrees at once, on the workers |
//! | `descent.rs` | a guess at the size of a search, from one random path |
//! | `tight/` | another order of search, for boards with few open squares in some rows or columns |
//! | `search.rs` | the choice between the two orders, which is where a count enters the engine |
//! | `race.rs`, `top_down_listing.rs` | both orders side by side, until a listing has its first solutions |
//! | `profile.rs` | a count that also measures each branch |
//! | `sample.rs` | a repeatable sample of subtrees, for timing |
//! | `trace.rs` | the textbook search, one step at a time, for people to watch |

mod counters;
mod descent;
mod lister;
mod prefix;
mod profile;
mod race;
mod sample;
mod search;
mod subtrees;
mod sweep;
mod tight;
mod top_down_listing;
mod trace;
mod window;

pub(crate) use prefix::{Prefix, Prefixes};
pub use profile::{BranchCost, Profile};
pub(crate) use race::{Race, RacedListing, Wanted};
pub(crate) use sample::RandomSubtrees;
pub(crate) use search::{Search, tight_listing};
pub(crate) use subtrees::{Subtrees, rows_of_a_short_subtree};
pub use trace::{Event, Step, Trace};
pub(crate) use window::WindowLister;
