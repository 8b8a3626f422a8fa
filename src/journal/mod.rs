//! Counts that outlive a process: journals, shards, merging and auditing. `docs/journal-format.md`
//! defines the file.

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
mod status;
mod units;
mod writer;

pub use audit::{Audit, AuditReport, UnitCheck};
pub(crate) use audit::{Source, run_audit};
pub(crate) use automatic::Files;
pub(crate) use ledger::Audited;
pub use ledger::Ledger;
pub(crate) use note::AuditNote;
pub use run::Journal;
pub(crate) use saving::{Saving, sum_in_journal};
pub use shard::Shard;
pub(crate) use shard::ShardList;
pub(crate) use status::{Begun, Host, Pace, Sharing, Status};
pub(crate) use units::JournalRun;
