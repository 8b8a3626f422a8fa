//! Paragraphs and tables, as plain text, Markdown or CSV.

use std::io;
use std::io::Write;

use console::{Alignment, measure_text_width, pad_str};

use crate::cli::messages::printable;

/// The first row holds the headings. No cell holds users' text.
type TextTable = Vec<Vec<String>>;

pub enum Passage {
    Heading(String),
    Text(String),
    /// Names, each with its text.
    Facts(Vec<(&'static str, String)>),
    Table(TextTable),
}

pub fn write_text(blocks: Vec<Passage>, out: &mut dyn Write) -> io::Result<()> {
    let text = |block| match block {
        Passage::Heading(text) | Passage::Text(text) => one_line(&text),
        Passage::Facts(facts) => {
            Vec::from_iter(facts.iter().map(|(name, text)| format!("{name:10} {}", one_line(text))))
                .join("\n")
        }
        Passage::Table(table) => Vec::from_iter(aligned(&table).iter().map(|row| row.join("  "))).join("\n"),
    };
    writeln!(out, "{}", Vec::from_iter(blocks.into_iter().map(text)).join("\n\n"))
}

/// No paragraph starts with users' text, so only what acts within a line is escaped.
pub fn write_markdown(blocks: Vec<Passage>, out: &mut dyn Write) -> io::Result<()> {
    let escape = |c: char| if r"\`*_[]<>|#&~$".contains(c) { format!("\\{c}") } else { c.into() };
    let escaped = |text: &str| String::from_iter(one_line(text).chars().map(escape));
    let markdown = |block| match block {
        Passage::Heading(text) => format!("# {}", escaped(&text)),
        Passage::Text(text) => escaped(&text),
        Passage::Facts(facts) => {
            Vec::from_iter(facts.iter().map(|(name, text)| format!("- {name}: {}", escaped(text)))).join("\n")
        }
        Passage::Table(table) => {
            let mut table = aligned(&table);
            table.insert(
                1,
                table[0].iter().map(|heading| "-".repeat(heading.len().max(2) - 1) + ":").collect(),
            );
            Vec::from_iter(table.iter().map(|row| format!("| {} |", row.join(" | ")))).join("\n")
        }
    };
    writeln!(out, "{}", Vec::from_iter(blocks.into_iter().map(markdown)).join("\n\n"))
}

fn aligned(table: &TextTable) -> TextTable {
    let width = |column: usize| table.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or(0);
    let widths = Vec::from_iter((0..table[0].len()).map(width));
    let pad = |(cell, &width): (&String, _)| pad_str(cell, width, Alignment::Right, None).into_owned();
    table.iter().map(|row| row.iter().zip(&widths).map(pad).collect()).collect()
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// One run has none.
pub fn spread(share: Option<f64>) -> String {
    share.map_or("-".to_owned(), percent)
}

/// On one line, and with nothing that a terminal or XML would obey or refuse.
pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n").replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// With an apostrophe in front, if a spreadsheet would take it for a formula, a number or a date.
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
    rows.into_iter().try_for_each(|row| writer.write_record(row))?;
    out.write_all(&writer.into_inner().map_err(|failure| failure.into_error())?)
}

/// Empty for none.
pub fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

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
