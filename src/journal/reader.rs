//! Reads one journal, trusting only the lines whose checksums hold.

use std::io::BufRead;
use std::path::Path;

use super::format::{Record, TORN_MARK};
use super::header::{Header, JournalFault, MAGIC};
use super::note::AuditNote;
use crate::error::{Error, InputError, Result};
use crate::system::lines::{End, Lines};

/// Twice the longest true line, which has a subtotal for each of 1024 squares.
pub(super) const LONGEST_LINE: usize = 1 << 16;

/// What a journal starts with.
pub(super) enum FirstLine {
    Header(Box<Header>),
    /// The file has only this text, which is empty or may be a header that was cut short.
    Torn(String),
}

/// What the rest of a journal was like.
#[derive(Default)]
pub(super) struct Condition {
    pub(super) damaged_lines: u64,
    /// The number of the first damaged line.
    pub(super) first_damaged: Option<u64>,
    /// The last note, if an audit wrote any.
    pub(super) note: Option<AuditNote>,
    /// What must be appended before another line can follow.
    pub(super) closing: String,
}

pub(super) struct Reader<'a, R> {
    lines: Lines<R>,
    path: &'a Path,
    condition: Condition,
}

impl<'a, R: BufRead> Reader<'a, R> {
    pub(super) fn new(input: R, path: &'a Path) -> Self {
        Self { lines: Lines::new(input, LONGEST_LINE), path, condition: Condition::default() }
    }

    pub(super) fn first_line(&mut self) -> Result<FirstLine> {
        let Some((text, end)) = self.next_text()? else { return Ok(FirstLine::Torn(String::new())) };
        match Header::parse(&text) {
            Ok(header) => {
                self.condition.closing = if end == End::OfInput { "\n" } else { "" }.to_owned();
                Ok(FirstLine::Header(Box::new(header)))
            }
            Err(JournalFault::NotAJournal) if !MAGIC.starts_with(&text) => {
                Err(self.refuse(JournalFault::NotAJournal))
            }
            Err(JournalFault::NotAJournal | JournalFault::DamagedHeader) if self.next_text()?.is_none() => {
                Ok(FirstLine::Torn(text))
            }
            Err(fault) => Err(self.refuse(fault)),
        }
    }

    fn refuse(&self, fault: JournalFault) -> Error {
        fault.of(self.path)
    }

    /// The next line that is not blank.
    fn next_text(&mut self) -> Result<Option<(String, End)>> {
        while let Some(line) = self.lines.read().map_err(Error::io("read", self.path))? {
            if !line.text.is_empty() {
                return Ok(Some((line.text.into_owned(), line.end)));
            }
        }
        Ok(None)
    }

    /// Hands `take` each sound record after the header.
    pub(super) fn records(mut self, header: &Header, mut take: impl FnMut(Record)) -> Result<Condition> {
        let codec = header.codec();
        let mut last_damaged = None;
        while let Some(line) = self.lines.read().map_err(Error::io("read", self.path))? {
            let record = codec.parse(&line.text);
            let note = if record.is_none() { AuditNote::parse(&line.text) } else { None };
            // Two writers with no lock may both write the header, and joined files have one each.
            let is_sound = record.is_some()
                || note.is_some()
                || line.text.is_empty()
                || line.text.ends_with(TORN_MARK)
                || Header::parse(&line.text).is_ok_and(|other| other.check_same_count(header).is_ok());
            if let Some(record) = record {
                take(record);
            }
            self.condition.note = note.or(self.condition.note);
            self.condition.closing = match (line.end, is_sound) {
                (End::LineBreak, _) => String::new(),
                (_, true) => "\n".to_owned(),
                (_, false) => format!(" {TORN_MARK}\n"),
            };
            // A last line with no line break was cut short by a crash, or is still being written. Neither is damage.
            let is_damaged = !is_sound && line.end != End::OfInput;
            // An overlong line comes in several pieces with one number, and counts once.
            if is_damaged && last_damaged != Some(line.number) {
                last_damaged = Some(line.number);
                self.condition.damaged_lines += 1;
                self.condition.first_damaged.get_or_insert(line.number);
            }
        }
        Ok(self.condition)
    }
}

impl JournalFault {
    /// The error that refuses the file at `path` for this fault.
    pub(super) fn of(self, path: &Path) -> Error {
        InputError::Journal { path: path.to_owned(), fault: self.to_string() }.into()
    }
}
