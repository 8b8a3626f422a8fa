//! Counts that outlive a process: journals, shards, merging and auditing. `docs/journal-format.md`
//! defines the file.

mod audit;
mod file;
mod format;
mod header;
mod job;
mod ledger;
mod reader;
mod report;
mod run;
mod shard;
mod total;
mod writer;

pub use audit::Audit;
pub use job::JournalRun;
pub use ledger::Ledger;
pub use report::{AuditReport, Source, UnitCheck};
pub use run::Journal;
pub use shard::Unfinished;
