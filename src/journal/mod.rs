//! Counts that outlive a process: journals, shards, merging and auditing. `docs/journal-format.md`
//! defines the file.

mod audit;
mod format;
mod ledger;
mod reader;
mod run;
mod shard;
mod total;
mod writer;

pub use audit::{Audit, AuditReport, UnitCheck};
pub use ledger::Ledger;
pub use run::{Journal, JournalRun};
pub use shard::Unfinished;
