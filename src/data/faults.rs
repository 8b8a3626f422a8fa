//! What can be wrong with a journal.

use std::path::PathBuf;

use super::shard::Shard;
use crate::limits::FORMAT;

/// Why a file was refused as a journal. It is left untouched. Each message follows the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and fields are")]
pub enum JournalFault {
    #[error("is not a queencount journal")]
    NotAJournal,
    #[error("is not a regular file, so it cannot be a journal")]
    NotAFile,
    #[error("has a damaged header")]
    DamagedHeader,
    #[error("is in journal format {0}, which is newer than format {FORMAT}: upgrade queencount")]
    NewerFormat(u64),
    #[error("is a journal of N={found}, not of N={wanted}")]
    OtherBoard { found: u32, wanted: u32 },
    #[error("is a journal of shard {found}, not of shard {wanted}")]
    OtherShard { found: Shard, wanted: Shard },
    #[error("is a journal of another work plan than this release has")]
    OtherPlan,
    #[error("is in use by another process")]
    InUse,
    #[error("holds units that no audit computed, so it cannot be an audit's journal")]
    NotOfAnAudit,
    #[error("is being audited, so it cannot be the audit's journal too")]
    BeingAudited,
    #[error("is a journal of {found}, not of {wanted}")]
    OtherQuestion { found: String, wanted: String },
    #[error(
        "is in journal format {found}, not {wanted}. The two plans have other units, so they cannot be mixed: set the \
         journals of one format aside, and count their shards again in the other (--journal-format)"
    )]
    OtherFormat { found: u32, wanted: u32 },
}

/// What happened to a journal under a running count. Each message follows the file's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant is")]
pub enum JournalChange {
    #[error("was removed")]
    Removed,
    #[error("was replaced")]
    Replaced,
    #[error("was overwritten")]
    Overwritten,
}

/// Two valid lines give one unit different subtotals, so one of the machines miscounted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the journals disagree on unit {unit}: {} has {}, and {} has {}",
    .files[0].display(), .subtotals[0], .files[1].display(), .subtotals[1]
)]
#[non_exhaustive]
pub struct Disagreement {
    /// The unit.
    pub unit: u32,
    /// The files that hold the two lines.
    pub files: [PathBuf; 2],
    /// What each says. If a unit has a list of subtotals, these are the first that differ.
    pub subtotals: [u128; 2],
}
