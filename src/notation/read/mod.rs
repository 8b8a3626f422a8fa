//! Reads solutions as people type them, and as their programs print them.
//!
//! Each line is a whole solution, a few queens, a row of a grid, a divider, a comment or a sentence, and the line alone
//! decides which. Any other line is refused, so nothing is passed over because it could not be read.
//!
//! A *spoilt* solution is one that was damaged, as by a lost or mistyped queen. A line's *wording* is its text with each
//! number made 0, so lines that one statement of a program printed have the same wording.
//!
//! The text goes through these files in turn:
//!
//! | file | job |
//! |---|---|
//! | `brackets` | joins the lines of a list, and gives each solution in brackets a line of its own |
//! | `line` | says what one line is, by the parsers in `grammar`; a `fragment` is no whole solution, and a `refusal` says why a line is nothing |
//! | `gather` | joins the rows of a board, in `grid`, and queens that stand on lines of their own, in `run` |
//! | `judge` | checks each `candidate`, and refuses one that is valid only in another `shape` |
//! | `passed_over`, `sizes` | make sure at the end that no spoilt solution passed for a sentence, or for another N |
//! | `checker` | runs them all |

mod brackets;
mod candidate;
mod checker;
mod fragment;
mod gather;
mod grid;
mod judge;
mod line;
mod passed_over;
mod refusal;
mod run;
mod shape;
mod sizes;

pub use candidate::Reading;
pub use checker::SolutionChecker;
pub use shape::Shape;
