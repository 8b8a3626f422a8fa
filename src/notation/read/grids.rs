//! Drawn boards: rows of marks, of which one is a queen.

use std::collections::BTreeMap;

use super::tokens::{BARS, Token, is_digits};
use crate::data::Square;
use crate::limits::MAX_CHECKED_N;

/// These are queens whatever else is drawn. Otherwise the rarer mark is.
const QUEENS: [char; 4] = ['q', '♛', '♕', '👑'];

/// Empty squares may have two of these, for the board's colours.
const SHADES: &str = "■□▪▫◼◻⬛⬜█░▒▓";

/// The fewest cells that show by their separators alone where the empty ones are.
const FEWEST_BLANK_CELLS: usize = 4;

/// One row, in runs of a mark, so that a large board takes little memory.
#[derive(Clone, Debug)]
pub(super) struct Row(Vec<(char, u32)>);

impl Row {
    /// If it has at most two marks, where shades count as one.
    pub(super) fn of(marks: impl IntoIterator<Item = char>) -> Option<Self> {
        let (mut runs, mut kinds) = (Vec::<(char, u32)>::new(), Vec::new());
        // The selectors only say how a glyph is drawn.
        for mark in marks.into_iter().filter(|mark| !matches!(mark, '\u{fe0e}' | '\u{fe0f}')) {
            let mark = mark.to_ascii_lowercase();
            match runs.last_mut() {
                Some((last, len)) if *last == mark => *len += 1,
                _ => runs.push((mark, 1)),
            }
            if !kinds.contains(&mark) {
                kinds.push(mark);
                let shades = kinds.iter().filter(|&&kind| SHADES.contains(kind)).count();
                if kinds.len() - shades.saturating_sub(1) > 2 {
                    return None;
                }
            }
        }
        (!runs.is_empty()).then_some(Self(runs))
    }

    /// A line in which empty squares are blank, and so its separators matter: bars, a bracket round each square,
    /// or the cells of a spreadsheet.
    pub(super) fn of_cells(line: &str) -> Option<Self> {
        let (text, is_label) = (line.trim(), |cell: &&str| cell.trim().is_empty() || is_digits(cell.trim()));
        let mut cells: Vec<&str>;
        if text.contains(BARS) {
            cells = text.split(BARS).collect();
            let is_framed =
                cells.len() > 2 && cells.first().is_some_and(is_label) && cells.last().is_some_and(is_label);
            cells = if is_framed { cells[1..cells.len() - 1].to_vec() } else { return None };
        } else if text.contains("[ ]") {
            cells = text
                .strip_prefix('[')?
                .strip_suffix(']')?
                .split(']')
                .map(|cell| cell.trim_start().trim_start_matches('['))
                .collect();
        } else {
            cells = line.split(line.chars().find(|c| ",;\t".contains(*c))?).collect();
            cells = if cells.len() >= FEWEST_BLANK_CELLS { cells } else { return None };
        }
        let marks = cells.iter().map(|cell| one_mark(cell.trim())).collect::<Option<Vec<_>>>()?;
        let is_drawn = marks.contains(&' ') && !marks.iter().any(|mark| "[]023456789".contains(*mark));
        Self::of(marks).filter(|_| is_drawn)
    }

    /// Words that are one mark each, or a row each. Numbers at either end are the row's label. In `text`, strings in
    /// quotes may have blank squares.
    pub(super) fn of_words(words: &[Token], text: &str) -> Option<Vec<Self>> {
        let strings = Vec::from_iter(text.split(['"', '\'']).skip(1).step_by(2));
        let is_blank =
            |string: &&str| string.is_empty() || string.contains(' ') && Self::of(string.chars()).is_some();
        let mut cells = if strings.len() > 1
            && text.matches(['"', '\'']).count() == 2 * strings.len()
            && strings.iter().any(is_blank)
        {
            strings
        } else {
            Vec::from_iter(words.iter().map(|word| word.text))
        };
        let has_digits = |cells: &[&str]| cells.iter().any(|cell| is_digits(cell));
        for labels in [[1, 0], [0, 1], [1, 1]] {
            let inner = cells.get(labels[0]..cells.len().saturating_sub(labels[1])).unwrap_or_default();
            let is_label = |end: usize, cell: Option<&&str>| {
                labels[end] == 0 || cell.is_some_and(|cell| is_digits(cell))
            };
            let is_labelled = is_label(0, cells.first()) && is_label(1, cells.last()) && !has_digits(inner);
            if is_labelled
                && Self::of(inner.concat().chars())
                    .is_some_and(|row| row.width() >= FEWEST_BLANK_CELLS && !row.is_uniform())
            {
                cells = inner.to_vec();
            }
        }
        match cells.iter().map(|cell| one_mark(cell)).collect::<Option<Vec<_>>>() {
            Some(marks) => Some(vec![Self::of(marks)?]),
            None => {
                let rows = cells.iter().map(|cell| Self::of(cell.chars())).collect::<Option<Vec<_>>>()?;
                (rows.iter().all(|row| row.width() == rows[0].width())
                    || rows.iter().all(Self::has_only_sure_marks))
                .then_some(rows)
            }
        }
    }

    pub(super) fn width(&self) -> usize {
        self.0.iter().map(|&(_, len)| len as usize).sum()
    }

    pub(super) fn is_uniform(&self) -> bool {
        self.0.len() == 1
    }

    fn count(&self, wanted: impl Fn(char) -> bool) -> usize {
        self.0.iter().filter(|&&(mark, _)| wanted(mark)).map(|&(_, len)| len as usize).sum()
    }

    /// Whether it may be a line between boards, or else a row with no queen.
    pub(super) fn may_be_a_rule(&self) -> bool {
        self.is_uniform() && !self.has_only_sure_marks() && !self.0[0].0.is_ascii_digit()
    }

    /// Whether it is a line of a frame, as in `+---+`.
    pub(super) fn is_frame(&self) -> bool {
        let is_cornered = self.0.len() > 2
            && self.0[0].0 == '+'
            && self.0[self.0.len() - 1].0 == '+'
            && self.0[1].0 == '-'
            && self.0[0].1 == 1
            && self.count(|mark| mark == '-') > 1;
        is_cornered || self.count(|mark| ('─'..='╿').contains(&mark)) > 0
    }

    fn has_only_sure_marks(&self) -> bool {
        self.count(|mark| mark == '.' || QUEENS.contains(&mark)) == self.width()
    }

    /// Whether it could be nothing but a row, even with no other beside it.
    pub(super) fn is_surely_drawn(&self) -> bool {
        let first = self.count(|mark| mark == self.0[0].0);
        let has_one_queen = first == 1 || first + 1 == self.width();
        self.has_only_sure_marks() && (!self.is_uniform() || self.width() == 1)
            || self.width() >= FEWEST_BLANK_CELLS && has_one_queen
    }

    /// Whether it is a queen and then empty cells: the board of N=1, as a spreadsheet saves it beside wider lines.
    pub(super) fn is_a_lone_queen(&self) -> bool {
        matches!(self.0[..], [('q' | '1', 1), (' ', _)])
    }

    pub(super) fn has_blanks(&self) -> bool {
        self.count(|mark| mark == ' ') > 0
    }

    pub(super) fn shares_a_mark_with(&self, other: &Self) -> bool {
        other.count(|mark| mark == self.0[0].0) > 0
    }
}

/// A blank for none.
fn one_mark(cell: &str) -> Option<char> {
    let mut marks = cell.trim_end_matches(['\u{fe0e}', '\u{fe0f}']).chars();
    Some(marks.next().unwrap_or(' ')).filter(|_| marks.next().is_none())
}

/// The queens of a square board.
pub(super) fn queens(rows: &[Row]) -> Result<Vec<Square>, String> {
    let mut counts = BTreeMap::<char, u64>::new();
    rows.iter()
        .flat_map(|row| &row.0)
        .for_each(|&(mark, len)| *counts.entry(mark).or_default() += u64::from(len));
    let sure = counts.keys().copied().find(|mark| QUEENS.contains(mark));
    if counts.keys().filter(|&&mark| !SHADES.contains(mark) || sure.is_none()).count() > 2 {
        return Err(format!(
            "this board has more marks than a queen and an empty square: {:?}",
            String::from_iter(counts.keys())
        ));
    }
    let rarer = counts
        .iter()
        .min_by_key(|&(&mark, &count)| (count, mark != '1'))
        .filter(|_| counts.len() > 1)
        .map(|(&mark, _)| mark);
    let (queen, mut queens) = (sure.or(rarer), Vec::new());
    for (row, Row(runs)) in (0..).zip(rows) {
        let mut column = 0;
        for &(mark, len) in runs {
            // Two in a row are flaw enough.
            queens.extend(
                (column..column + len.min(2))
                    .filter(|_| Some(mark) == queen)
                    .map(|column| Square::new(row, column)),
            );
            column += len;
        }
    }
    Ok(queens)
}

/// The ranks of a word that is a chess position of queens alone.
pub(super) fn ranks_of_fen(word: &str) -> Option<Result<Vec<Row>, String>> {
    let word = word.trim_end_matches('.');
    let is_fen = word.contains('/')
        && word.contains(['Q', 'q'])
        && word.bytes().all(|byte| byte.is_ascii_digit() || b"/QqKkRrBbNnPp".contains(&byte));
    let n = word.split('/').count();
    let rank = |text: &str| {
        let runs =
            text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|run| match run {
                b"Q" | b"q" => Ok(('q', 1)),
                _ => String::from_utf8_lossy(run)
                    .parse()
                    .ok()
                    .filter(|&len| len <= MAX_CHECKED_N)
                    .map(|len| ('.', len))
                    .ok_or("this position has a piece that is no queen".to_owned()),
            });
        let row = Row(runs.collect::<Result<_, _>>()?);
        if row.width() == n {
            Ok(row)
        } else {
            Err(format!("this position has {n} ranks, and one of them has {} squares", row.width()))
        }
    };
    is_fen.then(|| word.split('/').map(rank).collect())
}
