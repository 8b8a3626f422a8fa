//! Makes a board from names and values, whether JSON or CSPLib states them.

use super::size::sized;
use crate::notation::grammar::sentence::{Kind, is_sentence, numbers, tokens};
use crate::notation::text::{Parsed, quoted, wrong};
use crate::puzzle::Board;
use crate::puzzle::Square;
use crate::puzzle::limits::MAX_N;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Language {
    Json,
    Csplib,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Value {
    /// A number, a word or a string.
    Text(String),
    /// Each row and column, with its line.
    Pairs(Vec<(u64, [i64; 2])>),
    /// Any other list, with the line of its first item that is no pair.
    OtherList(u64),
}

#[derive(Debug)]
pub(super) struct Statement {
    pub(super) line: u64,
    /// In lower case.
    pub(super) name: String,
    pub(super) value: Value,
}

const SIZE: &str = "n";
const QUEENS: [&str; 2] = ["queens", "init"];
const BLOCKS: [&str; 2] = ["blocks", "blocked"];

/// The names whose text may say anything.
const REMARKS: [&str; 4] = ["name", "title", "comment", "description"];

/// The board that the statements give. No known name may come twice, and no unknown one may hold squares.
pub(super) fn board(statements: &[Statement], language: Language, wanted: Option<u32>) -> Parsed<Board> {
    for (place, statement) in statements.iter().enumerate() {
        if !is_known(&statement.name) {
            refuse_unless_remark(statement, language)?;
        } else if statements[..place].iter().any(|earlier| earlier.name == statement.name) {
            return wrong(statement.line, format!("{} is given twice", statement.name));
        }
    }
    let mut board = match statements.iter().find(|statement| statement.name == SIZE) {
        Some(Statement { line, value: Value::Text(size), .. }) => sized(*line, size, wanted)?,
        Some(list) => return wrong(list.line, "n is a list, and no size of a board"),
        None => {
            let example = if language == Language::Json { "\"n\": 8" } else { "letting n = 8" };
            let line = statements.first().map_or(1, |statement| statement.line);
            return wrong(line, format!("the size is missing: write `{example}`"));
        }
    };
    for statement in statements.iter().filter(|statement| is_known(&statement.name) && statement.name != SIZE)
    {
        board = with_squares(board, statement, language)?;
    }
    Ok(board)
}

fn is_known(name: &str) -> bool {
    name == SIZE || QUEENS.contains(&name) || BLOCKS.contains(&name)
}

/// Whether the name is one that a board's squares may have, such as `queen`, `row` or `q3`.
pub(super) fn may_name_squares(name: &str) -> bool {
    let is_length = ["num", "n_", "count"].iter().any(|start| name.starts_with(start));
    let parts = ["queen", "block", "init", "given", "fixed", "square", "row", "col"];
    name.contains(char::is_numeric) || !is_length && parts.iter().any(|part| name.contains(part))
}

/// Whether a sentence has a square such as `b4`, or two numbers that could be a row and a column, on a board of size `n`.
pub(super) fn names_a_square(text: &str, n: u32) -> bool {
    let mut squares = tokens(text).filter_map(|token| token.square());
    let mut small_numbers = numbers(text).flatten().filter(|number| number.abs() <= n.into());
    squares.any(|[column, rank]| column < n && rank <= n) || small_numbers.nth(1).is_some()
}

/// An unknown name is passed over only with one number or with words, which can hold no square.
fn refuse_unless_remark(statement: &Statement, language: Language) -> Parsed {
    let Statement { line, name, value } = statement;
    if name.contains("diag") {
        return wrong(
            *line,
            format!("{}: a board with forbidden diagonals cannot be read: block their squares", quoted(name)),
        );
    }
    let holds_no_square = |text: &str| {
        let is_one_number = text.parse::<f64>().is_ok() || text == "null" || text.is_empty();
        let has_only_words = tokens(text).all(|token| token.kind != Kind::Other);
        is_one_number || is_sentence(text) && has_only_words && !names_a_square(text, MAX_N)
    };
    match value {
        Value::Text(_) if REMARKS.contains(&name.as_str()) => Ok(()),
        Value::Text(text) if holds_no_square(text) && !may_name_squares(name) => Ok(()),
        _ => {
            let queens = if language == Language::Json { "queens" } else { "init" };
            wrong(
                *line,
                format!(
                    "{} is neither {queens} nor blocks, and could hold squares: rename it, or remove it",
                    quoted(name)
                ),
            )
        }
    }
}

/// Adds the given queens or the blocked squares that one statement lists.
fn with_squares(mut board: Board, statement: &Statement, language: Language) -> Parsed<Board> {
    let name = statement.name.as_str();
    let pairs = match &statement.value {
        Value::Pairs(pairs) => pairs,
        Value::Text(_) => {
            return wrong(statement.line, format!("{name} is a list of pairs, like [[1, 2], [3, 4]]"));
        }
        Value::OtherList(line) => {
            return wrong(*line, format!("a square of {name} is a row and a column, as in [1, 2]"));
        }
    };
    let is_block = BLOCKS.contains(&name);
    // CSPLib counts blocked squares from 1, and given queens from 0. JSON counts both from 0.
    let first = i64::from(is_block && language == Language::Csplib);
    let n = board.n();
    let place = |number: i64| u32::try_from(number.checked_sub(first)?).ok().filter(|&place| place < n);
    for &(line, pair) in pairs {
        let [Some(row), Some(column)] = pair.map(place) else {
            let last = i64::from(n) + first - 1;
            return wrong(
                line,
                format!("the square {pair:?} is off the {n}x{n} board: {name} counts from {first} to {last}"),
            );
        };
        let square = Square::new(row, column);
        let added = if is_block { board.block(square) } else { board.queen(square) };
        board = added.or_else(|cause| wrong(line, cause))?;
    }
    Ok(board)
}
