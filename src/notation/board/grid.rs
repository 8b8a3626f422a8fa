//! Reads a board that is drawn. Each line is a row, the size, a frame or plainly prose, or else it is refused.

use super::size::sized;
use crate::board::Board;
use crate::notation::cells::{BLANK, DrawnRow, QUEENS, is_frame};
use crate::notation::text::{Parsed, quoted, wrong};
use crate::square::Square;

const FREE: [char; 4] = ['.', '·', '_', BLANK];
const BLOCKED: [char; 3] = ['*', '#', 'x'];

const HOW_TO_WRITE: &str = "write . for free, * or # for blocked, and Q for a queen";

enum GridLine {
    Row(DrawnRow),
    Size(String),
    Prose,
}

/// A row's line and marks.
type RowMarks<'a> = (u64, &'a [char]);

pub(super) fn read(lines: &[(u64, String)], wanted: Option<u32>) -> Parsed<Board> {
    let (mut size, mut drawn) = (None, Vec::new());
    for (line, text) in lines {
        match understand(text).or_else(|cause| wrong(*line, cause))? {
            GridLine::Row(cells) => drawn.push((*line, cells)),
            GridLine::Size(stated)
                if size.is_none() && drawn.iter().all(|(_, cells)| is_blank(&cells.marks)) =>
            {
                size = Some((*line, sized(*line, &stated, wanted)?));
            }
            GridLine::Size(_) => return wrong(*line, "a size stands once, above the grid"),
            GridLine::Prose => {}
        }
    }
    let rows = rows_of(&drawn);
    let Some(&(start, first)) = rows.first() else {
        return match size {
            Some((_, board)) if board.n() == 0 => Ok(board),
            Some((line, _)) => wrong(line, "no grid follows this size"),
            None => wrong(1, "there is no board: give a grid, JSON or an instance from CSPLib"),
        };
    };
    let (n, says) =
        size.map_or((first.len(), "the first has"), |(_, board)| (board.n() as usize, "the size above is"));
    let mut board = sized(start, &n.to_string(), wanted)?;
    if let Some(&(line, marks)) = rows.iter().find(|(_, marks)| marks.len() != n) {
        return wrong(line, format!("this row has {} squares, and {says} {n}", marks.len()));
    }
    if rows.len() != n {
        let plural = if rows.len() == 1 { "" } else { "s" };
        let counted =
            if rows.iter().any(|(_, marks)| is_blank(marks)) { ", with its empty rows" } else { "" };
        return wrong(
            rows[n.min(rows.len() - 1)].0,
            format!("the grid has {} row{plural} of {n} squares{counted}", rows.len()),
        );
    }
    for (row, &(line, marks)) in (0..).zip(&rows) {
        for (column, mark) in (0..).zip(marks).filter(|(_, mark)| !FREE.contains(mark)) {
            let square = Square::new(row, column);
            let added = if QUEENS.contains(mark) { board.queen(square) } else { board.block(square) };
            board = added.or_else(|cause| wrong(line, cause))?;
        }
    }
    Ok(board)
}

fn understand(text: &str) -> Result<GridLine, String> {
    let is_separator = |sign: char| sign.is_whitespace() || ",;|\"'=:".contains(sign);
    let words = Vec::from_iter(text.split(is_separator).filter(|word| !word.is_empty()));
    let is_rule = text.contains(['-', '=', '`']) && words.concat().chars().all(|sign| "-`".contains(sign));
    let is_ruler = words.len() > 2 && words.windows(2).all(|two| follows(two[0], two[1]));
    if text.is_empty() || is_frame(text) || is_rule || is_ruler {
        return Ok(GridLine::Prose);
    } else if let Some(size) = stated_size(&words).filter(|_| !text.contains('|')) {
        return Ok(GridLine::Size(size.to_owned()));
    } else if let Some(cells) =
        DrawnRow::of(text).filter(|cells| cells.marks.iter().all(|&sign| is_mark(sign)))
    {
        return Ok(GridLine::Row(cells));
    }
    let is_word = |letters: &str| letters.chars().filter(|&letter| !is_mark(letter)).count() > 1;
    let has_word = text.split(|sign: char| !sign.is_alphabetic()).any(is_word);
    let drawn = words.iter().filter(|word| word.chars().all(is_mark) && word.contains(['.', 'q', 'x']));
    let has_squares = drawn.map(|word| word.len()).sum::<usize>() > 3 || names_squares(text);
    // A spreadsheet's title stands in its first column.
    let is_title = has_word && !has_squares && !text.starts_with([',', ';', '|']);
    let is_comment = text.starts_with(['#', '$', '%', '/']) && (has_word || !has_squares);
    match words.concat().chars().find(|&sign| !is_mark(sign)) {
        Some(_) if is_title || is_comment => Ok(GridLine::Prose),
        Some(_) if has_word => Err(format!("{} is neither a title nor a row: {HOW_TO_WRITE}", quoted(text))),
        Some(sign) => Err(format!("{sign:?} is no square: {HOW_TO_WRITE}")),
        None if words.is_empty() => Ok(GridLine::Prose),
        None => Err("a cell of this row has more than one square".to_owned()),
    }
}

fn is_mark(sign: char) -> bool {
    FREE.contains(&sign) || BLOCKED.contains(&sign) || QUEENS.contains(&sign)
}

/// `8`, `N = 8`, `8 8` or `8x8`.
fn stated_size<'a>(words: &[&'a str]) -> Option<&'a str> {
    let size = match *words {
        [size] | ["n" | "size", size] => {
            size.split_once(['x', '×']).filter(|(a, b)| a == b).map_or(size, |(size, _)| size)
        }
        [rows, columns] | [rows, "x" | "×", columns] if rows == columns => rows,
        _ => return None,
    };
    (size.contains(|sign: char| sign.is_ascii_digit()) && !size.contains("..") && size.parse::<f64>().is_ok())
        .then_some(size)
}

/// As in a ruler: `0 1 2` or `a b c`.
fn follows(before: &str, after: &str) -> bool {
    [10, 36].into_iter().any(|radix| {
        let [before, after] = [before, after].map(|word| u32::from_str_radix(word, radix).ok());
        before.is_some() && before == after.and_then(|after| after.checked_sub(1))
    })
}

/// Whether the line lists squares, as `queens: b4` and `blocked (1, 2)` do. To pass over it would count another board.
fn names_squares(text: &str) -> bool {
    let has_pair = text.split(['[', '(']).skip(1).any(|inside| {
        inside
            .split([']', ')'])
            .next()
            .is_some_and(|pair| pair.split(',').filter(|part| part.trim().parse::<u32>().is_ok()).count() > 1)
    });
    let is_statement = text.split_once([':', '=']).is_some_and(|(name, value)| {
        ["queen", "block", "init"].iter().any(|start| name.starts_with(start) && !name.trim().contains(' '))
            && value.contains(|mark: char| mark.is_ascii_digit())
            && value.trim_matches([' ', ',', ';', '\t']).parse::<u32>().is_err()
    });
    has_pair || is_statement
}

/// Empty cells are free squares. But where free squares have a mark, they only pad the grid, as in a spreadsheet.
fn rows_of(drawn: &[(u64, DrawnRow)]) -> Vec<RowMarks<'_>> {
    let mut rows = Vec::from_iter(drawn.iter().map(|(line, cells)| (*line, &cells.marks[..])));
    let unpadded =
        drawn.iter().map(|(line, cells)| (*line, cells.unpadded())).filter(|(_, marks)| !marks.is_empty());
    let unpadded = Vec::from_iter(unpadded);
    let is_square = |rows: &[RowMarks]| rows.iter().all(|(_, marks)| marks.len() == rows.len());
    let has_free_marks =
        unpadded.iter().any(|(_, marks)| marks.iter().any(|mark| FREE.contains(mark) && *mark != BLANK));
    let is_unparted = drawn.iter().any(|(_, cells)| cells.separator.is_none() && cells.marks.len() > 1);
    if !is_square(&rows) && (has_free_marks || is_unparted) {
        return unpadded;
    }
    // Empty rows that are too many can be left out only if they stand together, so that it matters not which.
    let spare = rows.len().saturating_sub(rows.first().map_or(0, |(_, marks)| marks.len()));
    let blank = Vec::from_iter((0..rows.len()).filter(|&row| is_blank(rows[row].1)));
    if let [first, .., last] | [first @ last] = blank[..]
        && last - first + 1 == blank.len()
        && spare <= blank.len()
    {
        rows.drain(first..first + spare);
    }
    rows
}

fn is_blank(marks: &[char]) -> bool {
    marks.iter().all(|&mark| mark == BLANK)
}
