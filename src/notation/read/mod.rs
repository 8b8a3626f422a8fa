//! Reads solutions as people type them, and as their programs print them.
//!
//! | file | job |
//! |---|---|
//! | `tokens` | finds the numbers in some text, and its wording |
//! | `phrases` | cuts the text into lines and bracketed lists |
//! | `draft`, `rows` | hold what may be a solution, and check it |
//! | `parsers` | read a phrase as a draft, each in one syntax |
//! | `gather` | joins the drafts of a solution that takes several phrases |
//! | `survey` | finds, once, the syntax and wording in which a text has its solutions: its `style` |
//! | `style` | reads each phrase by that |
//! | `ruling` | says whether a draft is a solution, is prose, or may be either |
//! | `checker` | runs them all |

mod checker;
mod draft;
mod gather;
mod parsers;
mod phrases;
mod rows;
mod ruling;
mod shape;
mod style;
mod survey;
mod tokens;

pub use checker::SolutionChecker;
pub use draft::Reading;
pub use shape::Shape;
