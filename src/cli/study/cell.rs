//! Keeps users' text as text.

use std::io;
use std::io::Write;

use crate::cli::messages::printable;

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
pub fn write_csv(rows: impl IntoIterator<Item = Vec<String>>, out: &mut dyn Write) -> io::Result<()> {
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
