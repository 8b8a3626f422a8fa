//! Counts that outlive a process: journals, shards, merging and auditing. `docs/journal-format.md`
//! defines the file.

mod audit;
mod error;
mod format;
mod ledger;
mod reader;
mod run;
mod shard;
mod total;
mod writer;

pub use audit::{Audit, AuditReport, UnitCheck};
pub use error::{Disagreement, JournalFault};
pub use ledger::Ledger;
pub use run::{Journal, JournalRun};
pub use shard::{Shard, Unfinished};
pub use total::Total;
