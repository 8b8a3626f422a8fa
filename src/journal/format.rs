//! A journal's lines. Released journals must always open, so a change here needs a new format version.

use std::fmt;

use crate::checkerboard::{Plan, Purpose, UnitId};
use crate::data::JournalFault;
use crate::data::Shard;
use crate::limits::{FORMAT, MAX_N, VERSION};

pub(super) const MAGIC: &str = "queencount-journal";

/// Closes a line that a crash cut short, so that later readers know that it is no damage.
pub(super) const TORN_MARK: &str = "#torn";

/// No true subtotal nears this: Q(32) is about 2⁷⁶. With it, 2³² units cannot overflow their sum.
const SUBTOTAL_LIMIT: u128 = 1 << 96;

const LONGEST_HOST: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Header {
    pub(super) n: u32,
    pub(super) shard: Shard,
    plan: u32,
    pub(super) units: UnitId,
}

/// One finished unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Record<'a> {
    pub(super) unit: UnitId,
    pub(super) thirds: u128,
    pub(super) milliseconds: u64,
    /// Seconds since 1970, UTC.
    pub(super) finished_at: u64,
    /// The kernel, the version and the host, with a space between each two.
    pub(super) origin: &'a str,
}

/// How an audit computed a unit. It follows the version in a record, after a plus sign.
pub(super) fn audit_route(purpose: Purpose) -> Option<&'static str> {
    match purpose {
        Purpose::Audit => Some("swapped"),
        Purpose::Plain => Some("plain"),
        Purpose::Count | Purpose::Term => None,
    }
}

/// The [`Record::origin`] of work that is done here. A host's name is made one printable word.
pub(super) fn origin(kernel: &str, purpose: Purpose, host: &str) -> String {
    let printable = |character: char| if character.is_ascii_graphic() { character } else { '_' };
    let host: String = host.chars().take(LONGEST_HOST).map(printable).collect();
    let route = audit_route(purpose).map(|route| format!("+{route}")).unwrap_or_default();
    format!("{kernel} {VERSION}{route} {}", if host.is_empty() { "unknown" } else { &host })
}

/// The parts of a [`Record::origin`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Origin<'a> {
    pub(super) kernel: &'a str,
    pub(super) version: &'a str,
    pub(super) audit_route: Option<&'a str>,
    pub(super) host: &'a str,
}

impl<'a> Origin<'a> {
    pub(super) fn parse(origin: &'a str) -> Self {
        let mut words = origin.split(' ');
        let [kernel, version, host] = [(); 3].map(|()| words.next().unwrap_or_default());
        let (version, audit_route) =
            version.split_once('+').map_or((version, None), |(version, route)| (version, Some(route)));
        Self { kernel, version, audit_route, host }
    }
}

/// Whether a line has the look of a record of any count, though it be indented, quoted, commented out or
/// parted by other separators.
pub(super) fn looks_like_a_record(line: &str) -> bool {
    let words =
        || line.split(|character: char| !character.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let is_checksum = |word: &str| word.len() == 8 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    if !words().rev().take(2).any(is_checksum) {
        return false;
    }
    let are_numbers = Vec::from_iter(words().map(|word| word.bytes().all(|byte| byte.is_ascii_digit())));
    are_numbers.windows(5).any(|five| five == [true, true, true, true, false])
}

/// The text before a line's checksum, if the checksum holds.
fn verified(line: &str, mut checksum: crc32fast::Hasher) -> Option<&str> {
    let (body, stated) = line.rsplit_once(' ')?;
    checksum.update(body.as_bytes());
    (stated == format!("{:08x}", checksum.finalize())).then_some(body)
}

impl Header {
    pub(super) fn new(plan: &Plan, shard: Shard) -> Self {
        Self { n: plan.n(), shard, plan: plan.identity(), units: plan.units() }
    }

    pub(super) fn for_shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    pub(super) fn parse(line: &str) -> Result<Self, JournalFault> {
        let mut words = line.split(' ');
        if words.next() != Some(MAGIC) {
            return Err(JournalFault::NotAJournal);
        }
        match words.next().and_then(|format| format.parse().ok()) {
            Some(FORMAT) => {}
            Some(newer @ FORMAT..) => return Err(JournalFault::NewerFormat(newer)),
            _ => return Err(JournalFault::DamagedHeader),
        }
        let mut field = |name: &str| words.next()?.strip_prefix(name);
        let mut fields = || {
            Some(Self {
                n: field("n=")?.parse().ok().filter(|&n| n <= MAX_N)?,
                shard: field("shard=")?.parse().ok()?,
                plan: u32::from_str_radix(field("plan=")?, 16).ok()?,
                units: field("units=")?.parse().ok()?,
            })
        };
        fields().filter(|header| header.to_string() == line).ok_or(JournalFault::DamagedHeader)
    }

    /// Fails unless the two are of one count, in whichever shards.
    pub(super) fn check_same_count(self, wanted: Self) -> Result<(), JournalFault> {
        if self.n != wanted.n {
            return Err(JournalFault::OtherBoard { found: self.n, wanted: wanted.n });
        }
        if self.for_shard(wanted.shard) == wanted { Ok(()) } else { Err(JournalFault::OtherPlan) }
    }

    pub(super) fn codec(self) -> Codec {
        let mut seed = crc32fast::Hasher::new();
        seed.update(format!("{} {:08x} ", self.n, self.plan).as_bytes());
        Codec { seed, units: self.units }
    }
}

impl fmt::Display for Header {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { n, shard, plan, units } = self;
        let body = format!("{MAGIC} {FORMAT} n={n} shard={shard} plan={plan:08x} units={units}");
        write!(out, "{body} {:08x}", crc32fast::hash(body.as_bytes()))
    }
}

/// Writes and reads the records of one count. Their checksums cover N and the plan too, so that a line
/// from another count can never pass.
pub(super) struct Codec {
    seed: crc32fast::Hasher,
    units: UnitId,
}

impl Codec {
    /// With its line break.
    pub(super) fn line(&self, record: Record) -> String {
        let Record { unit, thirds, milliseconds, finished_at, origin } = record;
        let body = format!("{unit} {thirds} {milliseconds} {finished_at} {origin}");
        let mut checksum = self.seed.clone();
        checksum.update(body.as_bytes());
        format!("{body} {:08x}\n", checksum.finalize())
    }

    pub(super) fn parse<'a>(&self, line: &'a str) -> Option<Record<'a>> {
        let mut fields = verified(line, self.seed.clone())?.splitn(5, ' ');
        Some(Record {
            unit: fields.next()?.parse().ok().filter(|&unit| unit < self.units)?,
            thirds: fields.next()?.parse().ok().filter(|&thirds| thirds < SUBTOTAL_LIMIT)?,
            milliseconds: fields.next()?.parse().ok()?,
            finished_at: fields.next()?.parse().ok()?,
            origin: fields.next().filter(|origin| origin.split(' ').count() == 3)?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn codec(n: u32) -> Codec {
        Header::new(&Plan::new(n), Shard::WHOLE).codec()
    }

    #[test]
    fn a_record_passes_only_in_its_own_count_and_within_its_bounds() {
        let origin = origin("avx2", Purpose::Audit, "odd name\n\u{1b}é");
        assert_eq!(
            Origin::parse(&origin),
            Origin { kernel: "avx2", version: VERSION, audit_route: Some("swapped"), host: "odd_name___" }
        );
        let record =
            Record { unit: 3, thirds: SUBTOTAL_LIMIT - 1, milliseconds: 5, finished_at: 7, origin: &origin };
        let passes = |record, n| codec(n).parse(codec(12).line(record).trim_end()) == Some(record);
        assert!(passes(record, 12));
        assert!(!passes(record, 13));
        assert!(!passes(Record { thirds: SUBTOTAL_LIMIT, ..record }, 12));
        assert!(!passes(Record { unit: Plan::new(12).units(), ..record }, 12));
    }

    #[test]
    fn a_journal_of_the_28_board_stays_under_50_megabytes() {
        let (units, origin) =
            (Plan::new(28).units(), origin("avx512", Purpose::Count, "node-1234.cluster.example.org"));
        // A mean subtotal has 14 digits.
        let record = Record {
            unit: units,
            thirds: 10u128.pow(14),
            milliseconds: 600_000,
            finished_at: 1 << 31,
            origin: &origin,
        };
        assert!(units as usize * codec(28).line(record).len() < 50_000_000, "{units} units");
    }
}
