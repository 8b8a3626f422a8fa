//! Cuts a drawn row into its squares, whatever parts and frames them.

use crate::limits::MAX_CHECKED_N;

/// The mark of a cell with nothing in it.
pub(super) const BLANK: char = ' ';

/// These are queens whatever else is drawn.
pub(super) const QUEENS: [char; 4] = ['q', '♛', '♕', '👑'];

const BARS: [char; 5] = ['|', '│', '┃', '║', '¦'];
const QUOTES: [char; 2] = ['"', '\''];

/// These only say how the glyph before them is drawn.
const SELECTORS: [char; 2] = ['\u{fe0e}', '\u{fe0f}'];

/// One drawn row.
#[derive(Debug)]
pub(super) struct DrawnRow {
    /// One for each square, in lower case.
    pub(super) marks: Vec<char>,
    /// What parts the squares, if anything does.
    pub(super) separator: Option<char>,
}

impl DrawnRow {
    /// `None` if some cell holds more than one mark.
    pub(super) fn of(line: &str) -> Option<Self> {
        let line = without_row_numbers(line);
        let (separator, cells) = split(line);
        let marks = match separator {
            Some(_) => cells.iter().map(|cell| mark(cell)).collect(),
            None => Some(letters(unquoted(line))),
        };
        let within_frame = || match Vec::from_iter(cells.iter().filter(|cell| !cell.trim().is_empty()))[..] {
            [inside] if inside.len() < line.len() && split(inside).0 != separator => Self::of(inside),
            _ => None,
        };
        marks.map(|marks| Self { marks, separator }).or_else(within_frame)
    }

    /// The marks without the blank cells at either end, with which a spreadsheet pads a row.
    pub(super) fn unpadded(&self) -> &[char] {
        let start = self.marks.iter().position(|&mark| mark != BLANK).unwrap_or(0);
        let end = self.marks.iter().rposition(|&mark| mark != BLANK).map_or(0, |last| last + 1);
        &self.marks[start..end]
    }
}

/// The rows of a board that is written as one list: strings, or rows with `;`, `/` or a line break between them.
pub(super) fn rows_in(list: &str) -> Vec<&str> {
    let first_width =
        list.trim().lines().next().map_or(0, |first| split(first.trim_end_matches(',')).1.len());
    let rows = match list.trim().lines().count() {
        _ if list.contains([';', '/']) => parts(list, &[';', '/']),
        lines if lines > 1 && lines >= first_width && !list.contains(QUOTES) => parts(list, &['\n']),
        _ => split(list).1,
    };
    let trimmed = rows.into_iter().map(|row| row.trim().trim_end_matches(','));
    trimmed.filter(|row| !row.is_empty()).collect()
}

/// Whether the line is part of a frame, such as `+---+---+`, and can be no row.
pub(super) fn is_frame(line: &str) -> bool {
    let is_box = |mark: char| ('─'..='╿').contains(&mark) && !BARS.contains(&mark);
    let line = line.trim().trim_end_matches([',', ';']);
    let joints = line.chars().filter(|mark| !"-=".contains(*mark)).count();
    line.chars().all(|mark| "+-=: \t".contains(mark) || BARS.contains(&mark) || is_box(mark))
        && (line.contains(is_box) || joints >= 2 && ["--", "+-", "=="].iter().any(|dash| line.contains(dash)))
}

/// The separator, and what stands between.
fn split(line: &str) -> (Option<char>, Vec<&str>) {
    let text = line.trim();
    let has_lone_tabs = line.contains('\t') && (line.contains("\t\t") || !text.contains(' '));
    if text.contains(BARS) {
        let inside = text.strip_prefix(BARS).unwrap_or(text);
        (Some('|'), parts(inside.strip_suffix(BARS).unwrap_or(inside), &BARS))
    } else if let Some(inside) = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')) {
        (
            Some('['),
            parts(inside, &[']']).into_iter().map(|cell| cell.trim_start().trim_start_matches('[')).collect(),
        )
    } else if let Some(separator) = [',', ';'].into_iter().find(|&separator| text.contains(separator)) {
        (Some(','), parts(text, &[separator]))
    } else if has_lone_tabs {
        (Some(','), parts(line, &['\t']))
    } else if text.starts_with(QUOTES) && text.matches(QUOTES).count() > 2 {
        (Some(' '), parts(text, &QUOTES).into_iter().skip(1).step_by(2).collect())
    } else if unquoted(text).len() < text.len() && unquoted(text).split_whitespace().count() <= 1 {
        (None, vec![text])
    } else {
        let words = Vec::from_iter(unquoted(text).split_whitespace().take(MOST_CELLS));
        ((words.len() > 1).then_some(' '), words)
    }
}

/// One more than any board has, so that a longer row takes no more memory and is still too long.
const MOST_CELLS: usize = MAX_CHECKED_N as usize + 1;

fn parts<'a>(text: &'a str, separators: &[char]) -> Vec<&'a str> {
    text.split(separators).take(MOST_CELLS).collect()
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(QUOTES)
}

fn letters(text: &str) -> Vec<char> {
    let marks = text.chars().filter(|mark| !SELECTORS.contains(mark));
    marks.take(MOST_CELLS).map(|mark| mark.to_ascii_lowercase()).collect()
}

fn mark(cell: &str) -> Option<char> {
    let cell = unquoted(cell).trim().trim_end_matches(SELECTORS);
    let words = [("", BLANK), ("true", '1'), ("false", '0'), ("none", '∅'), ("null", '∅')];
    match cell.parse::<char>() {
        Ok(mark) => Some(mark.to_ascii_lowercase()),
        Err(_) if cell.contains('.') => [(0.0, '0'), (1.0, '1')]
            .into_iter()
            .find(|&(value, _)| cell.parse() == Ok(value))
            .map(|(_, mark)| mark),
        Err(_) => words.into_iter().find(|(word, _)| cell.eq_ignore_ascii_case(word)).map(|(_, mark)| mark),
    }
}

/// Numbers at either end label the row, unless its marks are digits too.
fn without_row_numbers(line: &str) -> &str {
    let is_digit = |mark: char| mark.is_ascii_digit();
    let is_separator = |mark: char| " \t,;:".contains(mark);
    let mut inside = line;
    let start = line.trim_start().trim_start_matches(BARS).trim_start();
    if start.starts_with(is_digit) {
        let rest = start.trim_start_matches(is_digit);
        inside = rest.strip_prefix(is_separator).or(rest.starts_with(BARS).then_some(rest)).unwrap_or(line);
    }
    if inside.ends_with(is_digit) {
        let rest = inside.trim_end_matches(is_digit);
        inside = rest.strip_suffix(is_separator).or(rest.ends_with(BARS).then_some(rest)).unwrap_or(inside);
    }
    let is_drawn =
        inside.contains(|mark: char| !is_separator(mark)) || inside.matches(is_separator).count() > 2;
    if is_drawn && !inside.contains(is_digit) { inside } else { line }
}
