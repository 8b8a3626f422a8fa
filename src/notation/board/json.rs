//! A board in JSON: an object with `n`, `queens` and `blocks`, or a grid as a list of strings or of lists.

use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::grid;
use super::stated::{Statement, Value};
use crate::notation::grammar::number::value_of;
use crate::notation::grammar::row::{BLANK, Row};
use crate::notation::text::{Parsed, quoted, wrong};

#[derive(Debug)]
pub(super) enum Json {
    Statements(Vec<Statement>),
    /// Each row with its line.
    Grid(Vec<(u64, Row)>),
}

/// Takes one value from the start of `text`, which is on `line`.
pub(super) fn read(text: &mut &str, line: u64) -> Parsed<Json> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    let value = match values.next() {
        Some(Ok(value)) => value,
        Some(Err(error)) => {
            let last_line = text.trim_end().lines().count();
            let place = format!(" at line {} column {}", error.line(), error.column());
            let cause = error.to_string().replace(&place, "");
            return wrong(
                line + error.line().min(last_line) as u64 - 1,
                format!("the JSON is broken: {cause}"),
            );
        }
        None => return wrong(line, "the JSON is empty"),
    };
    let source = Source::new(text, line);
    *text = &text[values.byte_offset()..];
    match serde_json::Deserializer::from_str(value.get()).deserialize_map(Entries) {
        Ok(entries) => {
            Ok(Json::Statements(entries.into_iter().map(|entry| source.statement(entry)).collect()))
        }
        Err(_) => source.grid(value).map(Json::Grid),
    }
}

/// Reads all of an object's keys and values. A map would keep only the last of two with one key.
struct Entries;

impl<'a> Visitor<'a> for Entries {
    type Value = Vec<(String, &'a RawValue)>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}

fn items(list: &RawValue) -> Option<Vec<&RawValue>> {
    serde_json::from_str(list.get()).ok()
}

fn string(value: &RawValue) -> Option<String> {
    serde_json::from_str(value.get()).ok()
}

/// The numbers in a list of exactly two, each bare or in quotes.
fn two_numbers(list: &RawValue) -> Option<[i64; 2]> {
    let number = |value: &RawValue| value_of(value.get().trim_matches('"'));
    let numbers: Option<Vec<_>> = items(list)?.into_iter().map(number).collect();
    numbers?.try_into().ok()
}

/// Finds the line on which a value starts. A raw value is a slice of the text, so its address shows where it stands.
struct Source {
    first_line: u64,
    line_break_addresses: Vec<usize>,
}

impl Source {
    fn new(text: &str, first_line: u64) -> Self {
        Self { first_line, line_break_addresses: text.matches('\n').map(|at| at.as_ptr().addr()).collect() }
    }

    fn line_of(&self, value: &RawValue) -> u64 {
        let address = value.get().as_ptr().addr();
        let breaks_before = self.line_break_addresses.partition_point(|&at| at < address);
        self.first_line + breaks_before as u64
    }

    fn statement(&self, (key, value): (String, &RawValue)) -> Statement {
        let line = self.line_of(value);
        let pair = |item: &RawValue| {
            let line = self.line_of(item);
            two_numbers(item).map(|numbers| (line, numbers)).ok_or(line)
        };
        let value = match items(value) {
            Some(items) => match items.into_iter().map(pair).collect() {
                Ok(pairs) => Value::Pairs(pairs),
                Err(line_of_other) => Value::OtherList(line_of_other),
            },
            None if value.get().starts_with('{') => Value::OtherList(line),
            None => Value::Text(string(value).unwrap_or_else(|| value.get().to_owned())),
        };
        Statement { line, name: key.to_lowercase(), value }
    }

    /// The rows of a grid. A list of grids, such as `list --json` writes, is taken too if it has only one.
    fn grid(&self, list: &RawValue) -> Parsed<Vec<(u64, Row)>> {
        let rows = items(list).unwrap_or_default();
        let is_row = |item: &&RawValue| {
            string(item).is_none_or(|text| text.chars().count() > 1) && item.get() != "null"
        };
        let is_board = |item: &&RawValue| {
            items(item).is_some_and(|items| {
                items.iter().any(|item| is_row(item) && item.get().starts_with(['"', '[']))
            })
        };
        match rows[..] {
            [board] if is_board(&board) => self.grid(board),
            [first, second, ..] if is_board(&first) && is_board(&second) => {
                wrong(self.line_of(second), format!("this list has {} boards: give one", rows.len()))
            }
            _ => rows.into_iter().map(|row| Ok((self.line_of(row), self.row(row)?))).collect(),
        }
    }

    fn row(&self, row: &RawValue) -> Parsed<Row> {
        let mark = |cell: &RawValue| {
            let text = if cell.get() == "null" { String::new() } else { string(cell)?.to_lowercase() };
            let mark = if text.is_empty() { Some(BLANK) } else { text.parse().ok() };
            mark.filter(|&mark| grid::is_mark(mark))
        };
        let of_cells = |cells: Vec<&RawValue>| {
            Some(Row { marks: cells.into_iter().map(mark).collect::<Option<_>>()?, number: None })
        };
        let read = match items(row) {
            Some(cells) => of_cells(cells),
            None => string(row).and_then(|text| grid::row(&text)),
        };
        match read {
            Some(read) => Ok(read),
            None => {
                wrong(self.line_of(row), format!("{} is no row: {}", quoted(row.get()), grid::HOW_TO_DRAW))
            }
        }
    }
}
