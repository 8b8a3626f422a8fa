//! A journal's lines of units. Journals that users have must always open, so a change here needs a new format version.

use std::borrow::Cow;

use super::header::Header;
use crate::engines::checkerboard::{Purpose, UnitId};
use crate::puzzle::limits::VERSION;
use crate::puzzle::{Items, Sums};

/// Closes a line that a crash cut short, so that later readers know that it is no damage.
pub(super) const TORN_MARK: &str = "#torn";

/// No true subtotal nears this: Q(32) is about 2⁷⁶. Below this limit, 2³² units cannot overflow their sum.
const SUBTOTAL_LIMIT: u128 = 1 << 96;

/// The mode of an audit by plain search.
pub(super) const PLAIN: &str = "plain";

/// What a line has for its kernel if plain search computed the unit.
pub(crate) const NO_KERNEL: &str = "none";

/// In characters. A longer name is cut.
const LONGEST_HOST: usize = 64;

/// One finished unit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Record<'a> {
    pub(super) unit: UnitId,
    pub(super) sums: Cow<'a, Sums>,
    pub(super) milliseconds: u64,
    /// Seconds since 1970, UTC.
    pub(super) finished_at: u64,
    /// The kernel, the version and the host, with a space between each two.
    pub(super) origin: &'a str,
}

/// The name of the mode in which an audit computed a unit. In a record, the name follows the version and a plus sign.
pub(super) fn audit_mode(purpose: Purpose) -> Option<&'static str> {
    match purpose {
        Purpose::Audit => Some("swapped"),
        Purpose::Plain => Some(PLAIN),
        Purpose::Count | Purpose::Term => None,
    }
}

/// This host, as its records name it.
pub(super) fn host_name() -> String {
    as_one_word(&sysinfo::System::host_name().unwrap_or_default())
}

fn as_one_word(host: &str) -> String {
    let printable = |character: char| if character.is_ascii_graphic() { character } else { '_' };
    if host.is_empty() {
        "unknown".to_owned()
    } else {
        host.chars().take(LONGEST_HOST).map(printable).collect()
    }
}

/// The [`Record::origin`] of work that is done here. A host's name is made one printable word.
pub(super) fn origin(kernel: &str, purpose: Purpose, host: &str) -> String {
    let mode = audit_mode(purpose).map(|mode| format!("+{mode}")).unwrap_or_default();
    format!("{kernel} {VERSION}{mode} {}", as_one_word(host))
}

/// The parts of a [`Record::origin`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Origin<'a> {
    pub(super) kernel: &'a str,
    pub(super) version: &'a str,
    pub(super) audit_mode: Option<&'a str>,
    pub(super) host: &'a str,
}

impl<'a> Origin<'a> {
    pub(super) fn parse(origin: &'a str) -> Self {
        let mut words = origin.split(' ');
        let mut next_word = || words.next().unwrap_or_default();
        let kernel = next_word();
        let version_and_mode = next_word();
        let host = next_word();
        let (version, audit_mode) = match version_and_mode.split_once('+') {
            Some((version, mode)) => (version, Some(mode)),
            None => (version_and_mode, None),
        };
        Self { kernel, version, audit_mode, host }
    }
}

/// Whether a line has the look of a record of any count, even if the line is indented, quoted or commented out, or
/// has other separators.
pub(super) fn looks_like_a_record(line: &str) -> bool {
    let words =
        || line.split(|character: char| !character.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let is_checksum = |word: &str| word.len() == 8 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    if !words().rev().take(2).any(is_checksum) {
        return false;
    }
    // A record has a unit, a subtotal and two times, and then a kernel's name.
    let are_numbers = Vec::from_iter(words().map(|word| word.bytes().all(|byte| byte.is_ascii_digit())));
    are_numbers.windows(5).any(|five| five == [true, true, true, true, false])
}

/// The text before a line's checksum, if the checksum holds. The hasher may already hold text that the checksum covers too.
pub(super) fn verified(line: &str, mut checksum: crc32fast::Hasher) -> Option<&str> {
    let (body, stated) = line.rsplit_once(' ')?;
    checksum.update(body.as_bytes());
    (stated == format!("{:08x}", checksum.finalize())).then_some(body)
}

impl Header {
    pub(super) fn codec(&self) -> Codec {
        let mut seed = crc32fast::Hasher::new();
        seed.update(format!("{} {:08x} ", self.question.n(), self.plan).as_bytes());
        Codec { seed, units: self.units, classes: Items::of(&self.question).classes() }
    }
}

/// Writes and reads the records of one count. A record's checksum covers N and the plan too, so that a line
/// from another count can never pass.
pub(super) struct Codec {
    seed: crc32fast::Hasher,
    units: UnitId,
    /// How many subtotals follow a record's total: one for each class of branches or squares.
    classes: usize,
}

impl Codec {
    /// The record as a line, with its checksum and line break.
    pub(super) fn line(&self, record: &Record) -> String {
        let Record { unit, sums, milliseconds, finished_at, origin } = record;
        let subtotals = Vec::from_iter(sums.list().map(|sum| sum.to_string())).join(",");
        let body = format!("{unit} {subtotals} {milliseconds} {finished_at} {origin}");
        let mut checksum = self.seed.clone();
        checksum.update(body.as_bytes());
        format!("{body} {:08x}\n", checksum.finalize())
    }

    /// Parses a record's list of subtotals.
    fn sums(&self, list: &str) -> Option<Sums> {
        let mut subtotals = list.split(',').map(|sum| sum.parse().ok().filter(|&sum| sum < SUBTOTAL_LIMIT));
        let sums = Sums { total: subtotals.next()??, items: subtotals.collect::<Option<_>>()? };
        (sums.items.len() == self.classes).then_some(sums)
    }

    /// `None` unless the line is a sound record of this count.
    pub(super) fn parse<'a>(&self, line: &'a str) -> Option<Record<'a>> {
        let mut fields = verified(line, self.seed.clone())?.splitn(5, ' ');
        Some(Record {
            unit: fields.next()?.parse().ok().filter(|&unit| unit < self.units)?,
            sums: Cow::Owned(self.sums(fields.next()?)?),
            milliseconds: fields.next()?.parse().ok()?,
            finished_at: fields.next()?.parse().ok()?,
            origin: fields.next().filter(|origin| origin.split(' ').count() == 3)?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::checkerboard::Plan;
    use crate::journal::shard::Shard;
    use crate::puzzle::{Board, Breakdown, Question};

    fn codec(n: u32) -> Codec {
        Header::new(&Plan::total_in_format_1(n), Shard::WHOLE).codec()
    }

    #[test]
    fn a_record_passes_only_in_its_own_count_and_within_its_bounds() {
        let origin = origin("avx2", Purpose::Audit, "odd name\n\u{1b}é");
        assert_eq!(
            Origin::parse(&origin),
            Origin { kernel: "avx2", version: VERSION, audit_mode: Some("swapped"), host: "odd_name___" }
        );
        let record = |unit, sums| Record {
            unit,
            sums: Cow::Owned(sums),
            milliseconds: 5,
            finished_at: 7,
            origin: &origin,
        };
        let passes = |record, n| codec(n).parse(codec(12).line(&record).trim_end()) == Some(record);
        assert!(passes(record(3, Sums::from(SUBTOTAL_LIMIT - 1)), 12));
        assert!(!passes(record(3, Sums::from(0)), 13));
        assert!(!passes(record(3, Sums::from(SUBTOTAL_LIMIT)), 12));
        assert!(!passes(record(3, Sums { total: 0, items: vec![0] }), 12));
        assert!(!passes(record(Plan::total_in_format_1(12).units(), Sums::from(0)), 12));
    }

    /// The size of a whole journal that has `digits` in each subtotal.
    fn bytes_of_journal(question: &Question, digits: u32) -> usize {
        let plan = Plan::for_question(question);
        let origin = origin("avx512", Purpose::Count, "node-1234.cluster.example.org");
        let sums = Sums {
            total: 10u128.pow(digits - 1),
            items: vec![10u128.pow(digits - 1); plan.items().classes()],
        };
        let record = Record {
            unit: plan.units(),
            sums: Cow::Owned(sums),
            milliseconds: 600_000,
            finished_at: 1 << 31,
            origin: &origin,
        };
        plan.units() as usize * Header::new(&plan, Shard::WHOLE).codec().line(&record).len()
    }

    #[test]
    fn the_journals_of_large_boards_stay_small() {
        assert!(bytes_of_journal(&Question::total(28), 15) < 50_000_000);
        assert!(
            bytes_of_journal(&Question::new(&Board::empty(24), Breakdown::Squares).unwrap(), 15)
                < 100_000_000
        );
    }
}
