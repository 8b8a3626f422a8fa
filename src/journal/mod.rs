//! Counts that outlive a process: journals, shards, merging and auditing. `docs/maintainers/journal-format.md`
//! defines the file.
//!
//! A journal is a text file with a header and one line, a *record*, for each finished unit of the checkerboard engine's plan.
//! A [`Ledger`] is what any number of journals hold, in memory. A count enters at [`sum_in_journal`], and an audit at
//! [`run_audit`].
//!
//! | file | job |
//! |---|---|
//! | `saving` | decides whether a count keeps a journal, and runs a count that does. Start here. |
//! | `run` | the journal that a user names, and the loop that runs until a journal has every wanted unit |
//! | `automatic` | the journals that a long count keeps unasked |
//! | `units` | has the engine compute the missing units, and makes a record of each |
//! | `shard` | which units belong to one share of a count |
//! | `writer` | appends records, and repairs a file that changes under a run |
//! | `file` | locks, opens and renames a journal's file |
//! | `header` | the text of the first line, and the reasons to refuse a file |
//! | `format` | the text of a record |
//! | `note` | the text of the line that says what an audit was asked |
//! | `reader` | reads one journal, and passes over damaged lines |
//! | `ledger` | merges journals, finds disagreements, and adds up the total |
//! | `activity` | which host finished what and when, for watching a run |
//! | `audit` | picks units, computes them again, and compares |
//! | `digest` | the SHA-256 of an audited journal |
//!
//! An audit computes in one of two *modes*, `swapped` or `plain`. Reports call the mode a "route", but in the code that word is
//! kept for the ways in which the checkerboard engine counts a split.

mod activity;
mod audit;
mod automatic;
mod digest;
mod file;
mod format;
mod header;
mod ledger;
mod note;
mod reader;
mod run;
mod saving;
mod shard;
mod units;
mod writer;

pub use activity::FinishedUnit;
pub(crate) use audit::run_audit;
pub use audit::{Audit, AuditReport, UnitCheck};
pub(crate) use automatic::AutomaticFiles;
pub use ledger::{Audited, Ledger};
pub use run::Journal;
pub(crate) use saving::{Saving, sum_in_journal};
pub use shard::Shard;
pub(crate) use units::JournalRun;
#[cfg(feature = "cli")]
pub(crate) use {audit::Source, format::NO_KERNEL, ledger::RunSeen, note::AuditNote};
