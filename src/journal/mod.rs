//! Counts that outlive a process: journals, shards, merging and auditing. `docs/journal-format.md`
//! defines the file.

mod audit;
mod fault;
mod file;
mod format;
mod header;
mod ledger;
mod reader;
mod report;
mod run;
mod shard;
mod total;
mod units;
mod writer;

pub use audit::Audit;
pub(crate) use audit::run_audit;
pub use ledger::Ledger;
pub(crate) use report::Source;
pub use report::{AuditReport, UnitCheck};
pub use run::Journal;
pub(crate) use run::count_with_journal;
pub use shard::Shard;
pub(crate) use shard::Unfinished;
pub(crate) use units::JournalRun;
