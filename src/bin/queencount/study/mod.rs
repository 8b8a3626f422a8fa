//! What the views of one study and of several have in common.

mod axis;
pub mod cell;
pub mod document;
mod exports;
mod marks;
pub mod plot;

pub use exports::StudyExports;
