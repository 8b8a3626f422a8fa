//! What can be wrong with a journal.

use super::shard::Shard;
use crate::limits::FORMAT;

/// Why a file was refused as a journal. It is left untouched. Each message follows the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum JournalFault {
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
pub(crate) enum JournalChange {
    #[error("was removed")]
    Removed,
    #[error("was replaced")]
    Replaced,
    #[error("was overwritten")]
    Overwritten,
}
