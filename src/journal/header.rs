//! A journal's first line, which says what is counted, and why a file may be refused.

use std::fmt;

use super::shard::Shard;
use crate::engines::checkerboard::{Format, Plan, UnitId};
use crate::puzzle::limits::FORMAT;
use crate::puzzle::{Board, Breakdown, Question, Square};

/// The first word of every journal.
pub(super) const MAGIC: &str = "queencount-journal";

/// What the field `count=` calls each breakdown.
const BREAKDOWNS: [(Breakdown, &str); 4] = [
    (Breakdown::None, "total"),
    (Breakdown::Branches(1), "branches-1"),
    (Breakdown::Branches(2), "branches-2"),
    (Breakdown::Squares, "squares"),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Header {
    pub(super) format: Format,
    pub(super) question: Question,
    pub(super) shard: Shard,
    /// A checksum of the plan, so that units of different plans are never mixed.
    pub(super) plan: u32,
    pub(super) units: UnitId,
}

/// The fields that state the question, each with a space behind. Format 1 has none, as it holds only plain totals.
fn question_fields(question: &Question, format: Format) -> String {
    if format == Format::One {
        return String::new();
    }
    let list = |squares: &[Square]| match squares {
        [] => "-".to_owned(),
        _ => Vec::from_iter(squares.iter().map(Square::to_string)).join(";"),
    };
    let name = BREAKDOWNS
        .iter()
        .find(|(breakdown, _)| *breakdown == question.breakdown())
        .map_or("", |(_, name)| name);
    format!(
        "count={name} queens={} blocked={} ",
        list(question.board().queens()),
        list(question.board().blocked())
    )
}

/// Undoes [`question_fields`]. `field` takes the header's next word, and returns what follows the given name in it.
fn parse_question<'a>(mut board: Board, mut field: impl FnMut(&str) -> Option<&'a str>) -> Option<Question> {
    let n = board.n();
    let name = field("count=")?;
    let &(breakdown, _) = BREAKDOWNS.iter().find(|(_, known)| *known == name)?;
    let squares = |list: &'a str| {
        list.split(';').filter(|&square| square != "-").map(move |square| Square::parse(square, n))
    };
    for square in squares(field("queens=")?) {
        board = board.queen(square.ok()?).ok()?;
    }
    for square in squares(field("blocked=")?) {
        board = board.block(square.ok()?).ok()?;
    }
    Question::new(&board, breakdown).ok()
}

impl Header {
    pub(super) fn new(plan: &Plan, shard: Shard) -> Self {
        let question = plan.question().clone();
        let format = plan.layout().format;
        Self {
            plan: plan.identity(&question_fields(&question, format)),
            format,
            question,
            shard,
            units: plan.units(),
        }
    }

    pub(super) fn parse(line: &str) -> Result<Self, JournalFault> {
        let mut words = line.split(' ');
        if words.next() != Some(MAGIC) {
            return Err(JournalFault::NotAJournal);
        }
        let format = match words.next().and_then(|format| format.parse().ok()) {
            Some(format @ 1..=FORMAT) => format,
            Some(newer) if newer > FORMAT => return Err(JournalFault::NewerFormat(newer)),
            _ => return Err(JournalFault::DamagedHeader),
        };
        let mut field = |name: &str| words.next()?.strip_prefix(name);
        let mut fields = || {
            let board = Board::new(field("n=")?.parse().ok()?).ok()?;
            let question =
                if format == 1 { Question::total(board.n()) } else { parse_question(board, &mut field)? };
            Some(Self {
                format: Format::numbered(format, &question)?,
                question,
                shard: field("shard=")?.parse().ok()?,
                plan: u32::from_str_radix(field("plan=")?, 16).ok()?,
                units: field("units=")?.parse().ok()?,
            })
        };
        // Printing the header again checks its checksum, and that it is spelt in the one allowed way.
        fields().filter(|header| header.to_string() == line).ok_or(JournalFault::DamagedHeader)
    }

    /// Fails unless the two headers are of one count, in whichever shards.
    pub(super) fn check_same_count(&self, wanted: &Self) -> Result<(), JournalFault> {
        let found = &self.question;
        let asked = &wanted.question;
        if found.n() != asked.n() {
            Err(JournalFault::OtherBoard { found: found.n(), wanted: asked.n() })
        } else if found != asked {
            Err(JournalFault::OtherQuestion { found: found.to_string(), wanted: asked.to_string() })
        } else if self.format != wanted.format {
            Err(JournalFault::OtherFormat { found: self.format as u32, wanted: wanted.format as u32 })
        } else if (self.plan, self.units) != (wanted.plan, wanted.units) {
            Err(JournalFault::OtherPlan)
        } else {
            Ok(())
        }
    }
}

impl fmt::Display for Header {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { format, question, shard, plan, units } = self;
        let fields = question_fields(question, *format);
        let format = *format as u32;
        let n = question.n();
        let body = format!("{MAGIC} {format} n={n} {fields}shard={shard} plan={plan:08x} units={units}");
        write!(out, "{body} {:08x}", crc32fast::hash(body.as_bytes()))
    }
}

/// Why a file was refused as a journal. A refused file is left untouched. Each message follows the file's name.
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
    #[error("holds units that no audit computed, so it cannot be an audit's journal")]
    NotOfAnAudit,
    #[error("is an audit's journal, so a count cannot go on in it")]
    OfAnAudit,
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
    #[error("met a fault of the file system")]
    Failed,
}
