//! The forms that a line may have. Each parser takes all of its text or none, and knows nothing of the other lines.
//!
//! A *sign* is one character, and a *mark* is the sign that stands for a square of a grid. A *divider* is a ruled line, such as
//! `-----`, and a *ruler* is a line that names the columns. A *cell* here is a spreadsheet's or a table's.
//!
//! To read one more form, add it to one of these grammars.
//!
//! | file | takes |
//! |---|---|
//! | `number` | `3`, `3.0`, `None` |
//! | `list` | `1 3 0 2`, `(0, 1) (1, 3)`, `q[0] = 1`, `b4 d3` |
//! | `row` | `. Q . .`, `0,1,0,0` |
//! | `drawing` | `[".Q..", "...Q", "Q...", "..Q."]`, `1Q2/3Q/Q3/2Q1` |
//! | `frame` | `+---+---+`, `a b c d`, `# a comment` |
//! | `sentence` | `Found 92 solutions in 3 ms` |
//! | `label` | `Solution 2:`, `#7` |

pub(super) mod drawing;
pub(super) mod frame;
pub(super) mod label;
pub(super) mod list;
pub(super) mod number;
pub(super) mod row;
pub(super) mod sentence;
mod signs;

pub(super) use signs::{is_padding, unbracketed};
