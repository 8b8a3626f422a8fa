//! The rows of a drawn board, and the queens in them.

use std::collections::BTreeMap;

use crate::notation::cells::{BLANK, DrawnRow, QUEENS};
use crate::solution::Flaw;
use crate::square::Square;

/// Empty squares may have two of these, for the board's colours.
const SHADES: &str = "■□▪▫◼◻⬛⬜█░▒▓";

/// A row of only one of these may be a line that is ruled between boards.
const RULES: &str = "-=_*#~+` ";

/// Where one mark stands in a row.
#[derive(Clone, Copy, Debug)]
struct Marked {
    mark: char,
    count: u32,
    /// Two queens in a row are flaw enough, so a row of any width takes the same memory.
    first_columns: [u32; 2],
}

/// A row of at most two marks.
#[derive(Clone, Debug)]
pub(super) struct Row {
    marks: Vec<Marked>,
    pub(super) width: u32,
}

impl Row {
    /// From its marks, each with the number of squares on which it repeats.
    pub(super) fn of_runs(runs: impl IntoIterator<Item = (char, u32)>) -> Option<Self> {
        let mut row = Self { marks: Vec::new(), width: 0 };
        for (mark, len) in runs.into_iter().filter(|&(_, len)| len > 0) {
            let mark = if SHADES.contains(mark) { '□' } else { mark };
            let column = row.width;
            row.width = column.checked_add(len)?;
            if let Some(marked) = row.marks.iter_mut().find(|marked| marked.mark == mark) {
                marked.first_columns[1] = if marked.count == 1 { column } else { marked.first_columns[1] };
                marked.count += len;
            } else if row.marks.len() < 2 {
                row.marks.push(Marked { mark, count: len, first_columns: [column, column + 1] });
            } else {
                return None;
            }
        }
        (row.width > 0).then_some(row)
    }

    pub(super) fn of(cells: &DrawnRow) -> Option<Self> {
        let is_padded = cells.unpadded().len() > 2 && !cells.unpadded().contains(&BLANK);
        let marks = if is_padded && cells.separator.is_some() { cells.unpadded() } else { &cells.marks };
        // With no queen's glyph, one shade is the queen.
        let is_two_tone = !marks.iter().any(|mark| QUEENS.contains(mark));
        let shown =
            |mark: char| if is_two_tone && "■▪◼⬛█▓".contains(mark) { '●' } else { mark };
        Self::of_runs(marks.iter().map(|&mark| (shown(mark), 1)))
    }

    /// The mark that is likelier to be the empty square.
    pub(super) fn background(&self) -> char {
        let likelihood =
            |marked: &&Marked| (!QUEENS.contains(&marked.mark), marked.count, marked.mark != '1');
        self.marks.iter().max_by_key(likelihood).map_or(BLANK, |marked| marked.mark)
    }

    /// The column of the first mark that is no background.
    pub(super) fn queen(&self) -> Option<u32> {
        self.marks
            .iter()
            .find(|marked| marked.mark != self.background())
            .map(|marked| marked.first_columns[0])
    }

    pub(super) fn has(&self, is_wanted: impl Fn(char) -> bool) -> bool {
        self.marks.iter().any(|marked| is_wanted(marked.mark))
    }

    pub(super) fn may_be_a_rule(&self) -> bool {
        self.marks.len() == 1 && RULES.contains(self.marks[0].mark)
    }
}

/// The queens of a square board: a queen's glyph, or else the rarer mark.
pub(super) fn queens(rows: &[Row]) -> Result<Vec<Square>, Flaw> {
    if let Some(row) = rows.iter().find(|row| row.width as usize != rows.len()) {
        let is_ragged = rows.iter().any(|other| other.width != row.width);
        return Err(match is_ragged {
            true => Flaw::Unreadable("its rows differ in length"),
            false => Flaw::NotSquare { rows: rows.len() as u32, squares: row.width },
        });
    }
    let mut counts = BTreeMap::<char, u64>::new();
    for marked in rows.iter().flat_map(|row| &row.marks) {
        *counts.entry(marked.mark).or_default() += u64::from(marked.count);
    }
    if counts.len() > 2 {
        return Err(Flaw::Unreadable("it has more marks than a queen and an empty square"));
    }
    let rarer =
        counts.iter().min_by_key(|&(&mark, &count)| (count, mark != '1')).filter(|_| counts.len() == 2);
    let queen = counts.keys().find(|mark| QUEENS.contains(mark)).or(rarer.map(|(mark, _)| mark));
    let mut queens = Vec::new();
    for (number, row) in (0..).zip(rows) {
        for marked in row.marks.iter().filter(|marked| Some(&marked.mark) == queen) {
            queens.extend(
                marked
                    .first_columns
                    .iter()
                    .take(marked.count as usize)
                    .map(|&column| Square::new(number, column)),
            );
        }
    }
    Ok(queens)
}
