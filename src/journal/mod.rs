//! Counts that outlive a process: journals, shards, merging and auditing. `docs/journal-format.md`
//! defines the file.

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
pub(crate) use automatic::Files;
pub use ledger::{Audited, Ledger};
pub use run::Journal;
pub(crate) use saving::{Saving, sum_in_journal};
pub use shard::Shard;
pub(crate) use units::JournalRun;
#[cfg(feature = "cli")]
pub(crate) use {audit::Source, ledger::RunSeen, note::AuditNote};
