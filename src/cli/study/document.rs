//! Paragraphs and tables, as plain text, Markdown or CSV.

use std::io;
use std::io::Write;

use console::{Alignment, measure_text_width, pad_str};

use crate::cli::messages::printable;

/// The first row holds the headings. No cell holds users' text.
type TextTable = Vec<Vec<String>>;

/// One paragraph or table of a report.
pub enum Passage {
    Heading(String),
    Text(String),
    /// Names, each with its text.
    Facts(Vec<(&'static str, String)>),
    Table(TextTable),
}

pub fn write_text(passages: Vec<Passage>, out: &mut dyn Write) -> io::Result<()> {
    let text = |passage| match passage {
        Passage::Heading(text) | Passage::Text(text) => one_line(&text),
        Passage::Facts(facts) => {
            Vec::from_iter(facts.iter().map(|(name, text)| format!("{name:10} {}", one_line(text))))
                .join("\n")
        }
        Passage::Table(table) => Vec::from_iter(aligned(&table).iter().map(|row| row.join("  "))).join("\n"),
    };
    writeln!(out, "{}", Vec::from_iter(passages.into_iter().map(text)).join("\n\n"))
}

/// Writes Markdown. No paragraph starts with users' text, so only the marks that act within a line are escaped.
pub fn write_markdown(passages: Vec<Passage>, out: &mut dyn Write) -> io::Result<()> {
    let escape = |c: char| if r"\`*_[]<>|#&~$".contains(c) { format!("\\{c}") } else { c.into() };
    let escaped = |text: &str| String::from_iter(one_line(text).chars().map(escape));
    let markdown = |passage| match passage {
        Passage::Heading(text) => format!("# {}", escaped(&text)),
        Passage::Text(text) => escaped(&text),
        Passage::Facts(facts) => {
            Vec::from_iter(facts.iter().map(|(name, text)| format!("- {name}: {}", escaped(text)))).join("\n")
        }
        Passage::Table(table) => {
            let mut table = aligned(&table);
            let right_aligning_rule = |heading: &String| "-".repeat(heading.len().max(2) - 1) + ":";
            let rules = table[0].iter().map(right_aligning_rule).collect();
            table.insert(1, rules);
            Vec::from_iter(table.iter().map(|row| format!("| {} |", row.join(" | ")))).join("\n")
        }
    };
    writeln!(out, "{}", Vec::from_iter(passages.into_iter().map(markdown)).join("\n\n"))
}

/// The table with each cell padded on the left to the width of its column.
fn aligned(table: &TextTable) -> TextTable {
    let width = |column: usize| table.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or(0);
    let widths = Vec::from_iter((0..table[0].len()).map(width));
    let pad = |(cell, &width): (&String, _)| pad_str(cell, width, Alignment::Right, None).into_owned();
    table.iter().map(|row| row.iter().zip(&widths).map(pad).collect()).collect()
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// The spread of some runs' times, or a dash for a single run.
pub fn spread(share: Option<f64>) -> String {
    share.map_or("-".to_owned(), percent)
}

/// `text` on one line, and with nothing that a terminal or XML would obey or refuse.
pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n").replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// `text` with an apostrophe in front, if a spreadsheet would take it for a formula, a number or a date.
pub fn for_spreadsheets(text: &str) -> String {
    let is_formula =
        text.starts_with(['\t', '\r', '\n']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    let is_number = text.contains(|c: char| c.is_ascii_digit())
        && !text.contains(|c: char| c.is_alphabetic() && !"eE".contains(c));
    format!("{}{text}", if is_formula || is_number { "'" } else { "" })
}

/// The first row holds the headings.
pub fn write_csv_rows(rows: impl IntoIterator<Item = Vec<String>>, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row)?;
    }
    out.write_all(&writer.into_inner().map_err(|failure| failure.into_error())?)
}

/// A cell that is empty if there is no value.
pub fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Splits a line of headings at its commas.
pub fn headings(line: &str) -> Vec<String> {
    line.split(',').map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_spreadsheet_would_change_is_marked_as_text() {
        for text in ["=1+1", " @SUM(A1)", "-O3", "+x", "\tx", "007", "1e5", "2026-12-29", "3/4"] {
            assert_eq!(for_spreadsheets(text), format!("'{text}"));
        }
        for text in ["", "e", "node 7", "64 cores", "a=b"] {
            assert_eq!(for_spreadsheets(text), text);
        }
    }
}
