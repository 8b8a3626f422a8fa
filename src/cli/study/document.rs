//! Paragraphs and tables for people to read, as plain text or Markdown.

use std::io;
use std::io::Write;

use console::{Alignment, measure_text_width, pad_str};

use super::cell::one_line;

/// The first row holds the headings. No cell holds users' text.
type TextTable = Vec<Vec<String>>;

pub enum Passage {
    Text(String),
    Table(TextTable),
}

pub fn write_text(blocks: Vec<Passage>, out: &mut dyn Write) -> io::Result<()> {
    let text = |block| match block {
        Passage::Text(text) => one_line(&text),
        Passage::Table(table) => Vec::from_iter(aligned(&table).iter().map(|row| row.join("  "))).join("\n"),
    };
    writeln!(out, "{}", Vec::from_iter(blocks.into_iter().map(text)).join("\n\n"))
}

/// No paragraph starts with users' text, so only what acts within a line is escaped.
pub fn write_markdown(blocks: Vec<Passage>, out: &mut dyn Write) -> io::Result<()> {
    let escape = |c: char| if r"\`*_[]<>|#&~$".contains(c) { format!("\\{c}") } else { c.into() };
    let markdown = |block| match block {
        Passage::Text(text) => one_line(&text).chars().map(escape).collect(),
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
