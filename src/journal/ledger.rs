//! The units that any number of journals hold, each once.

use std::borrow::Cow;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use super::digest::{Digesting, Sha256};
use super::format::{Origin, PLAIN, Record, looks_like_a_record};
use super::header::{Header, MAGIC};
use super::note::AuditNote;
use super::reader::{Condition, FirstLine, LONGEST_LINE, Reader};
use super::shard::Shard;
use crate::engines::checkerboard::{Format, Plan, UnitId, cost_of_units};
use crate::error::{Error, Result};
use crate::puzzle::{Board, Count, Question, Sums, THIRDS, Verdict, half_turn_solutions};
use crate::system::lines::{Line, Lines};
use crate::workers::Notice;

/// A unit that a ledger holds: its first record, with the origin and the file as indices into the ledger's lists.
#[derive(Clone)]
pub(super) struct Held {
    pub(super) sums: Sums,
    pub(super) milliseconds: u64,
    pub(super) finished_at: u64,
    pub(super) origin: u32,
    pub(super) file: u32,
    /// What has computed this subtotal, over all the unit's records.
    computed_by: ComputedBy,
    /// How many units the ledger held before this one.
    pub(super) arrival: u32,
}

/// Whether a count, a swapped audit and a plain audit have computed something.
#[derive(Clone, Copy, Default)]
struct ComputedBy {
    count: bool,
    swapped: bool,
    plain: bool,
}

impl ComputedBy {
    /// Adds whatever wrote a record of this `origin`.
    fn with(self, origin: &str) -> Self {
        match Origin::parse(origin).audit_mode {
            None => Self { count: true, ..self },
            Some(PLAIN) => Self { plain: true, ..self },
            Some(_) => Self { swapped: true, ..self },
        }
    }

    /// Whether two or more have. A repeat of the same kind is no check, since it may be a copy of the same line.
    fn are_several(self) -> bool {
        u8::from(self.count) + u8::from(self.swapped) + u8::from(self.plain) > 1
    }
}

/// How many units have been computed with the same result in two or more of three ways: by a count, by the usual audit,
/// and by a plain audit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Audited {
    /// All such units.
    pub units: u32,
    /// How many of those units the usual audit computed, on the board with left and right swapped.
    pub swapped: u32,
    /// How many of those units a [plain](crate::Audit::plain) audit computed.
    pub plain: u32,
}

/// What one journal tells of the run that wrote it.
#[derive(Clone, PartialEq)]
pub(crate) struct RunSeen {
    pub(crate) shard: Shard,
    pub(crate) path: PathBuf,
    /// When the run finished its latest unit, even one that is a repeat.
    pub(crate) last_unit_at: Option<u64>,
    /// What the run was asked, if it is an audit.
    pub(crate) audit: Option<AuditNote>,
    /// Whether the journal holds units that no audit computed.
    pub(crate) is_count: bool,
}

/// Merges journals of one count, whatever their shards. A ledger takes no lock and changes no file, so it can
/// also watch a run. See [`Journal`](crate::Journal) for an example.
#[derive(Clone, Default)]
pub struct Ledger {
    /// What is counted. The first journal's header sets this, unless the ledger was made for a plan.
    header_and_plan: Option<(Header, Arc<Plan>)>,
    /// Whether the first header may yet replace the plan by that of another format.
    takes_any_format: bool,
    pub(super) held: BTreeMap<UnitId, Held>,
    pub(super) files: Vec<PathBuf>,
    /// Each distinct [`Record::origin`], once.
    pub(super) origins: Vec<String>,
    /// The index of each text in `origins`.
    origin_indices: HashMap<String, u32>,
    /// What each journal that was read tells of its run.
    pub(crate) runs: Vec<RunSeen>,
    /// The name and the digest of each journal that was added from outside.
    pub(super) digests: Vec<(PathBuf, Sha256)>,
    notices: Vec<Notice>,
    disagreements: BTreeMap<UnitId, String>,
}

impl Ledger {
    /// The memory that a run needs to hold this many `units`.
    pub(super) fn bytes(plan: &Plan, units: usize) -> u64 {
        /// The writer has one ledger, and the run joins a copy of it to the units that it skips.
        const LEDGERS_AT_ONCE: usize = 2;
        /// The nodes of a B-tree may be only half full.
        const ROOM_PER_ENTRY: usize = 2;
        let per_unit = ROOM_PER_ENTRY * size_of::<Held>() + plan.items().classes() * size_of::<u128>();
        (LEDGERS_AT_ONCE * units * per_unit) as u64
    }

    /// A ledger with no journal in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty ledger that takes only journals of this plan.
    pub(super) fn of_plan(plan: Plan) -> Self {
        Self { header_and_plan: Some((Header::new(&plan, Shard::WHOLE), Arc::new(plan))), ..Self::default() }
    }

    /// This ledger, but ready to take on the format of its first journal.
    pub(super) fn in_any_format(self) -> Self {
        Self { takes_any_format: true, ..self }
    }

    /// A ledger of the same plan, with no journal in it.
    pub(super) fn emptied(&self) -> Self {
        Self { header_and_plan: self.header_and_plan.clone(), ..Self::default() }
    }

    /// Merges these files.
    pub fn open(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        let mut ledger = Self::new();
        for path in paths {
            ledger.add_file(path)?;
        }
        Ok(ledger)
    }

    /// Adds a file's units. Repeats that agree count once, and others are an [`Error::Disagreement`].
    /// The file is read to its end all the same.
    pub fn add_file(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        self.add(BufReader::new(File::open(path).map_err(Error::io("read", path))?), path)
    }

    /// Adds the units of a journal that messages will call `name`.
    pub fn add(&mut self, journal: impl BufRead, name: impl AsRef<Path>) -> Result<()> {
        let name = name.as_ref();
        let mut digesting = Digesting::new(journal);
        let mut reader = Reader::new(BufReader::new(&mut digesting), name);
        let added = match reader.first_line()? {
            FirstLine::Header(header) => self.add_records(reader, &header, name).map(drop),
            FirstLine::Torn(_) => {
                self.notices.push(Notice::EmptyJournal(name.to_owned()));
                Ok(())
            }
        };
        self.digests.push((name.to_owned(), digesting.finish()));
        added
    }

    /// Adds the records that follow `header`. After a disagreement it reads on, and returns the first one at the end.
    pub(super) fn add_records(
        &mut self,
        reader: Reader<impl BufRead>,
        header: &Header,
        path: &Path,
    ) -> Result<Condition> {
        if std::mem::take(&mut self.takes_any_format) {
            self.header_and_plan
                .take_if(|(own, _)| own.question == header.question && own.format != header.format);
        }
        let (wanted, _) = self.header_and_plan.get_or_insert_with(|| {
            let plan = Plan::in_format(&header.question, header.format);
            (Header::new(&plan, Shard::WHOLE), Arc::new(plan))
        });
        header.check_same_count(wanted).map_err(|fault| fault.of(path))?;
        self.files.push(path.to_owned());
        let mut agreed = Ok(());
        let mut last_unit_at = None;
        let mut computed_by = ComputedBy::default();
        let condition = reader.records(header, |record| {
            last_unit_at = last_unit_at.max(Some(record.finished_at));
            computed_by = computed_by.with(record.origin);
            let outcome = self.hold(&record, self.files.len() - 1);
            if agreed.is_ok() {
                agreed = outcome;
            }
        })?;
        let note_from_records =
            (computed_by.plain || computed_by.swapped).then(|| AuditNote::of_mode(computed_by.plain));
        let audit = condition.note.clone().or(note_from_records).filter(|_| !computed_by.count);
        self.runs.push(RunSeen {
            shard: header.shard,
            path: path.to_owned(),
            last_unit_at,
            audit,
            is_count: computed_by.count,
        });
        if let Some(first) = condition.first_damaged {
            self.notices.push(Notice::DamagedLines {
                path: path.to_owned(),
                count: condition.damaged_lines,
                first,
            });
        }
        agreed.map(|()| condition)
    }

    /// Adds the units of this ledger's count that a file has, whatever its header says, since a record's checksum shows
    /// whose it is. An audit's records are left out. Nothing is added from a file that cannot be read, or that
    /// contradicts itself or this ledger.
    pub(super) fn salvage(&mut self, path: &Path) {
        let Some((header, _)) = &self.header_and_plan else { return };
        if !path.is_file() {
            return;
        }
        let Ok(file) = File::open(path) else { return };
        let mut found = Self { files: vec![path.to_owned()], ..self.emptied() };
        let read = Reader::new(BufReader::new(file), path).records(header, |record| {
            if Origin::parse(record.origin).audit_mode.is_none() {
                // `found` remembers any disagreement.
                let _ = found.hold(&record, 0);
            }
        });
        let agrees =
            |(unit, held): (&UnitId, &Held)| self.held.get(unit).is_none_or(|own| own.sums == held.sums);
        if read.is_ok() && found.disagreements.is_empty() && found.held.iter().all(agrees) {
            self.absorb(&found).expect("the two agree");
        }
    }

    /// Adds the units of another ledger of the same plan.
    pub(super) fn absorb(&mut self, other: &Self) -> Result<()> {
        let first_file = self.files.len();
        self.files.extend_from_slice(&other.files);
        for (&unit, held) in &other.held {
            self.hold(&other.record(unit), first_file + held.file as usize)?;
        }
        Ok(())
    }

    /// Adds a record that stands in the file at this index of `files`. A repeat must have the same subtotals.
    pub(super) fn hold(&mut self, record: &Record, file: usize) -> Result<()> {
        let Record { unit, ref sums, milliseconds, finished_at, origin } = *record;
        let arrival = self.units_done();
        match self.held.entry(unit) {
            Entry::Occupied(mut held) if held.get().sums == **sums => {
                held.get_mut().computed_by = held.get().computed_by.with(origin);
                Ok(())
            }
            Entry::Occupied(held) => {
                let [first, second] = [held.get().file as usize, file].map(|file| self.files[file].display());
                let [own, other] = held.get().sums.first_difference(sums);
                let finding = format!(
                    "the journals disagree on unit {unit}: {first} has {own}, and {second} has {other}, in thirds of a solution"
                );
                self.disagreements.entry(unit).or_insert_with(|| finding.clone());
                Err(Error::Disagreement(finding))
            }
            Entry::Vacant(vacant) => {
                let computed_by = ComputedBy::default().with(origin);
                let origin = self.origin_indices.get(origin).copied().unwrap_or_else(|| {
                    let index = self.origins.len() as u32;
                    self.origin_indices.insert(origin.to_owned(), index);
                    self.origins.push(origin.to_owned());
                    index
                });
                vacant.insert(Held {
                    sums: Sums::clone(sums),
                    milliseconds,
                    finished_at,
                    origin,
                    file: file as u32,
                    computed_by,
                    arrival,
                });
                Ok(())
            }
        }
    }

    /// The record of a `unit`, which must be held.
    pub(super) fn record(&self, unit: UnitId) -> Record<'_> {
        let Held { ref sums, milliseconds, finished_at, origin, .. } = self.held[&unit];
        Record {
            unit,
            sums: Cow::Borrowed(sums),
            milliseconds,
            finished_at,
            origin: &self.origins[origin as usize],
        }
    }

    pub(super) fn has(&self, unit: UnitId) -> bool {
        self.held.contains_key(&unit)
    }

    pub(super) fn plan(&self) -> Option<&Plan> {
        self.header_and_plan.as_ref().map(|(_, plan)| &**plan)
    }

    pub(crate) fn question(&self) -> Option<&Question> {
        self.plan().map(Plan::question)
    }

    /// The damaged lines and empty files that were passed over.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// In words, each unit to which the journals give two subtotals, in rising order.
    pub(crate) fn disagreements(&self) -> impl ExactSizeIterator<Item = &String> {
        self.disagreements.values()
    }

    /// The size of the board, once a journal has said it.
    pub fn n(&self) -> Option<u32> {
        self.plan().map(Plan::n)
    }

    /// The board that is counted, once a journal has said it. The given queens and blocked squares are sorted.
    pub fn board(&self) -> Option<&Board> {
        self.question().map(Question::board)
    }

    /// The units of the whole count.
    pub fn units(&self) -> u32 {
        self.plan().map_or(0, Plan::units)
    }

    /// The units that the journals hold.
    pub fn units_done(&self) -> u32 {
        self.held.len() as u32
    }

    /// About what share of the count's work the journals hold, from 0 to 1. Units differ in cost.
    pub fn fraction(&self) -> f64 {
        let share = |plan| cost_of_units(plan, |unit| self.has(unit)) / cost_of_units(plan, |_| true);
        self.plan().map_or(0.0, |plan| if plan.units() == 0 { 1.0 } else { share(plan) })
    }

    /// How far the journals of audits among these bear the count out.
    pub fn audited(&self) -> Audited {
        let mut audited = Audited::default();
        for computed_by in
            self.held.values().map(|held| held.computed_by).filter(|computed_by| computed_by.are_several())
        {
            audited.units += 1;
            audited.swapped += u32::from(computed_by.swapped);
            audited.plain += u32::from(computed_by.plain);
        }
        audited
    }

    /// Whether the ledger holds a unit that no audit computed.
    pub(super) fn has_counted_units(&self) -> bool {
        self.held.values().any(|held| held.computed_by.count)
    }

    /// The number of the journals' format, if their question can be counted in another format too.
    pub fn chosen_format(&self) -> Option<u32> {
        let (header, _) = self.header_and_plan.as_ref()?;
        (Format::all_for(&header.question).len() > 1).then_some(header.format as u32)
    }

    /// The time on the clock that each finished unit took its thread, added up. The sum is more than the processor's time where
    /// the threads had to share cores.
    pub fn thread_time(&self) -> Duration {
        Duration::from_millis(self.held.values().fold(0, |sum, held| held.milliseconds.saturating_add(sum)))
    }

    /// The number of the first line in any text that would be lost if this ledger's journal took its place: a line
    /// that looks like a unit's, and that the ledger lacks. The text need not open as a journal. To a ledger that
    /// has no journal in it, a header is a loss too.
    pub fn first_line_beyond(&self, text: impl BufRead) -> io::Result<Option<u64>> {
        let mut lines = Lines::new(text, LONGEST_LINE);
        let codec = self.header_and_plan.as_ref().map(|(header, _)| header.codec());
        let is_held =
            |record: Record| self.held.get(&record.unit).is_some_and(|held| held.sums == *record.sums);
        while let Some(Line { number, text, .. }) = lines.read()? {
            let is_lost = match &codec {
                Some(codec) => looks_like_a_record(&text) && !codec.parse(&text).is_some_and(is_held),
                None => looks_like_a_record(&text) || text.starts_with(MAGIC),
            };
            if is_lost {
                return Ok(Some(number));
            }
        }
        Ok(None)
    }

    /// Writes all the units as one sorted journal.
    pub fn write_to(&self, out: impl Write) -> io::Result<()> {
        let Some((header, _)) = &self.header_and_plan else { return Ok(()) };
        let mut out = BufWriter::new(out);
        let codec = header.codec();
        writeln!(out, "{header}")?;
        for &unit in self.held.keys() {
            out.write_all(codec.line(&self.record(unit)).as_bytes())?;
        }
        out.flush()
    }
}

impl fmt::Debug for Ledger {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Ledger")
            .field("n", &self.n())
            .field("units_done", &self.units_done())
            .finish_non_exhaustive()
    }
}

impl Ledger {
    /// The count, if every unit is there. A count that fails a check is an [`Error::WrongTotal`], or an
    /// [`Error::Inconsistent`] if its branches or squares do.
    pub fn count(&self) -> Result<Option<Count>> {
        if let Some(first) = self.disagreements().next() {
            return Err(Error::Disagreement(first.clone()));
        }
        let Some(question) = self.question().filter(|_| self.units_done() == self.units()) else {
            return Ok(None);
        };
        let mut sums = Sums::default();
        for held in self.held.values() {
            sums += &held.sums;
        }
        let total = checked_total(question, sums.total)?;
        Ok(Some(Count {
            agrees_modulo_eight: total.agrees_modulo_eight,
            ..question.count(question.answer_from(&sums)?)
        }))
    }
}

/// Checks that the sum of all units matches any published count, is a whole number, and is right modulo 8.
/// Solutions come in classes of 8 unless a half turn keeps them, so an empty board's total is congruent to the number of those.
fn checked_total(question: &Question, thirds: u128) -> Result<Count> {
    let n = question.n();
    let total = thirds / THIRDS;
    let residue = (n > 1 && question.board().constraints().is_none()).then(|| half_turn_solutions(n) % 8);
    let count = Count {
        verdict: Verdict::of(total, question.published_total()),
        agrees_modulo_eight: residue.map(|residue| total % 8 == residue),
        ..Count::new(n, total)
    };
    let finding = match residue.filter(|&residue| total % 8 != residue) {
        _ if count.verdict.is_failure() => format!(", which {}", count.verdict),
        _ if !thirds.is_multiple_of(THIRDS) => " and a fraction".to_owned(),
        Some(residue) => format!(", which is not {residue} modulo 8 as its symmetric solutions require"),
        None => return Ok(count),
    };
    Err(Error::WrongTotal { count: Box::new(count), finding })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_check_can_fail_a_total() {
        let passes = |n, thirds| checked_total(&Question::total(n), thirds).is_ok();
        assert_eq!([276, 277, 300].map(|thirds| passes(8, thirds)), [true, false, false]);
        // Nothing is published for N=30, whose symmetric solutions are a multiple of 8.
        assert_eq!([2400, 2401, 2403].map(|thirds| passes(30, thirds)), [true, false, false]);
    }
}
