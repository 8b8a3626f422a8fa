//! A board that is drawn: in the rows of a grid, as one list of such rows, or in FEN, the notation for positions in chess.

use std::collections::BTreeMap;

use winnow::Parser;
use winnow::ascii::digit1;
use winnow::combinator::{alt, opt, repeat, separated, terminated};
use winnow::token::{one_of, take_till, take_while};

use super::row::{QUEENS, Row, SHADES};
use super::signs::{MOST_ITEMS, QUOTES, Taken, gap, is_padding, unbracketed, whole};
use crate::puzzle::Square;

/// The queens of a square board.
#[derive(Clone, Debug)]
pub(in crate::notation) struct Drawing {
    pub(in crate::notation) n: usize,
    /// At most two queens of each row, since two already show that the board is no solution.
    pub(in crate::notation) queens: Vec<Square>,
}

impl Drawing {
    /// Reads a whole board from one line. The inner error says why its rows are no board.
    pub(in crate::notation) fn read(text: &str) -> Option<Result<Self, String>> {
        if let Some(ranks) = whole(text, fen) {
            return Some(Self::of_ranks(&ranks));
        }
        let rows = unbracketed(text).and_then(rows_in_list).or_else(|| rows_in_brackets(text))?;
        // Pairs such as `[[0, 1], [1, 1]]` are no rows.
        let is_board = rows.len() > 2 && rows.iter().all(|row| row.marks.len() > 2 && row.number.is_none());
        is_board.then(|| Self::of_rows(&rows))
    }

    /// The board that these rows draw. The queen is `Q` or a queen's glyph, or else the rarer of the two marks.
    pub(in crate::notation) fn of_rows(rows: &[Row]) -> Result<Self, String> {
        require_square(rows.iter().map(|row| row.marks.len()))?;
        let mut counts = BTreeMap::<char, usize>::new();
        for same in rows.iter().flat_map(|row| row.marks.chunk_by(char::eq)) {
            *counts.entry(same[0]).or_default() += same.len();
        }
        let glyph = counts.keys().copied().find(|mark| QUEENS.contains(mark));
        if glyph.is_some() && counts.keys().all(|&mark| Some(mark) == glyph || SHADES.contains(&mark)) {
            counts.retain(|mark, _| !SHADES.contains(mark));
        }
        if counts.len() > 2 {
            let marks = Vec::from_iter(counts.keys().take(3).map(|mark| format!("{mark:?}"))).join(", ");
            return Err(format!("this board has more marks than a queen and an empty square: {marks}"));
        }
        let rarer = counts.iter().min_by_key(|&(_, count)| count).filter(|_| counts.len() == 2);
        let queen = glyph.or(rarer.map(|(&mark, _)| mark));
        let mut queens = Vec::with_capacity(rows.len());
        for (place, row) in (0..).zip(rows) {
            let columns = (0..).zip(&row.marks).filter(|&(_, &mark)| Some(mark) == queen);
            queens.extend(columns.take(2).map(|(column, _)| Square::new(place, column)));
        }
        Ok(Self { n: rows.len(), queens })
    }

    fn of_ranks(ranks: &[Rank]) -> Result<Self, String> {
        require_square(ranks.iter().map(|rank| rank.width as usize))?;
        let mut queens = Vec::with_capacity(ranks.len());
        for (row, rank) in (0..).zip(ranks) {
            queens.extend(rank.queens.iter().flatten().map(|&column| Square::new(row, column)));
        }
        Ok(Self { n: ranks.len(), queens })
    }
}

/// Fails, with the cause in words, unless rows of these widths make a square.
fn require_square(mut widths: impl ExactSizeIterator<Item = usize>) -> Result<(), String> {
    let rows = widths.len();
    let first = widths.next().unwrap_or(0);
    match widths.find(|&width| width != first) {
        Some(other) => Err(format!("this board has rows of {first} and of {other} squares")),
        None if first == rows => Ok(()),
        None if rows == 1 => Err(format!("this row of {first} squares belongs to no board")),
        None => Err(format!("this board has {rows} rows of {first} squares")),
    }
}

/// Rows in brackets or quotes, or as MATLAB and Java print them.
fn rows_in_list(list: &str) -> Option<Vec<Row>> {
    let list = list.trim_matches(is_padding);
    if list.starts_with(['[', '(', '{']) || list.starts_with(QUOTES) {
        return rows_in_brackets(list).or_else(|| whole(list, separated(1..=MOST_ITEMS, string, gap)));
    }
    let separator = [';', '\n', ','].into_iter().find(|&separator| list.contains(separator))?;
    let rows = list.split(separator).take(MOST_ITEMS);
    // `[1000, 1001, 1100]` is a list of numbers, and no rows.
    let is_parted = |row: &Row| separator != ',' || !row.is_digits();
    rows.map(|row| Row::of_solution(row.trim_matches(is_padding)).filter(is_parted)).collect()
}

fn rows_in_brackets(text: &str) -> Option<Vec<Row>> {
    let closers = [']', ')', '}'];
    let row = (one_of(['[', '(', '{']), take_till(1.., closers), one_of(closers)).take();
    whole(text, repeat(1..=MOST_ITEMS, terminated(row.verify_map(Row::of_solution), opt(gap))))
}

fn string(text: &mut &str) -> Taken<Row> {
    let quote = one_of(QUOTES).parse_next(text)?;
    terminated(take_till(1.., quote), quote).verify_map(Row::of_solution).parse_next(text)
}

/// A row in FEN.
#[derive(Clone, Copy, Default)]
struct Rank {
    width: u32,
    /// The columns of its first two queens.
    queens: [Option<u32>; 2],
}

/// `1Q2/3Q/Q3/2Q1`, perhaps with the fields that follow a position in chess.
fn fen(text: &mut &str) -> Taken<Vec<Rank>> {
    let field = (' ', alt((digit1, take_while(1..=4, ['-', 'K', 'k', 'Q', 'q']))));
    let fields = (' ', one_of(['w', 'W', 'b', 'B']), repeat::<_, _, (), _, _>(..=4, field));
    terminated(separated(4..=MOST_ITEMS, rank, '/'), opt(fields)).parse_next(text)
}

/// One rank: a number stands for so many empty squares, and `Q` for a queen.
fn rank(text: &mut &str) -> Taken<Rank> {
    let empty_squares = digit1.parse_to::<u32>().map(Some);
    let add = |mut rank: Rank, empty_squares: Option<u32>| {
        if empty_squares.is_none() {
            let place = usize::from(rank.queens[0].is_some());
            rank.queens[place].get_or_insert(rank.width);
        }
        rank.width = rank.width.saturating_add(empty_squares.unwrap_or(1));
        rank
    };
    repeat(1.., alt((empty_squares, one_of(['Q', 'q']).value(None))))
        .fold(Rank::default, add)
        .parse_next(text)
}
