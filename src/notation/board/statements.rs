//! Reads a board that is stated as names and values: in CSPLib's problems 079 and 080, or in JSON.

use super::size::sized;
use crate::board::Board;
use crate::notation::text::{Parsed, quoted, wrong};
use crate::square::Square;

const PUNCTUATION: [char; 6] = ['[', ']', '{', '}', '=', ':'];

/// These may have a value that says nothing of the board.
const REMARKS: [&str; 4] = ["name", "title", "comment", "description"];

/// A word and its line.
type Word<'a> = (u64, &'a str);

struct Statement<'a> {
    line: u64,
    name: &'a str,
    value: &'a [Word<'a>],
}

pub(super) fn are_in(lines: &[(u64, String)]) -> bool {
    let words = Vec::from_iter(lines.iter().flat_map(|(_, text)| words(text)));
    words.contains(&"letting")
        || words.windows(3).any(|three| matches!(three, [_, "=" | ":" | "be", "["] | ["{", _, ":"]))
}

pub(super) fn read(lines: &[(u64, String)], wanted: Option<u32>) -> Parsed<Board> {
    let stated = lines.iter().filter(|(_, text)| !is_prose(text));
    let words =
        Vec::from_iter(stated.flat_map(|(line, text)| words(text).into_iter().map(|word| (*line, word))));
    let (is_json, inside) = match &words[..] {
        [(_, "{"), inside @ .., (_, "}")] => (true, inside),
        [(_, "{"), .., (line, _)] => return wrong(*line, "the JSON does not end with }"),
        all => (false, all),
    };
    let statements = statements(inside)?;
    let mut board = match Vec::from_iter(statements.iter().filter(|statement| statement.name == "n"))[..] {
        [Statement { value: [(line, size), ..], .. }] => sized(*line, size, wanted)?,
        [_, second, ..] => return wrong(second.line, "n is given twice"),
        _ => {
            let example = if is_json { "\"n\": 8" } else { "letting n = 8" };
            return wrong(
                words.first().map_or(1, |word| word.0),
                format!("the size is missing: write `{example}`"),
            );
        }
    };
    for &Statement { line, name, value } in &statements {
        let first = u32::from(name == "blocks" && !is_json);
        match name {
            "init" | "queens" | "blocks" => {}
            _ if name.contains("diag") => {
                return wrong(line, "a board with forbidden diagonals cannot be read: block their squares");
            }
            // CSPLib's files also state how long their lists are.
            _ if name == "n" || value.len() == 1 && (!is_json || REMARKS.contains(&name)) => continue,
            _ => {
                let queens = if is_json { "queens" } else { "init" };
                return wrong(line, format!("{} is neither {queens} nor blocks", quoted(name)));
            }
        }
        for (line, pair) in pairs(line, value)? {
            let n = board.n();
            let place =
                |number: i64| u32::try_from(number - i64::from(first)).ok().filter(|&place| place < n);
            let [Some(row), Some(column)] = pair.map(place) else {
                let last = i64::from(n + first) - 1;
                return wrong(
                    line,
                    format!(
                        "the square {pair:?} is off the {n}x{n} board: {name} counts from {first} to {last}"
                    ),
                );
            };
            let square = Square::new(row, column);
            let added = if name == "blocks" { board.block(square) } else { board.queen(square) };
            board = added.or_else(|cause| wrong(line, cause))?;
        }
    }
    Ok(board)
}

/// Names, numbers, strings and punctuation, up to any comment.
fn words(line: &str) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), line);
    let is_spacing = |mark: char| mark.is_whitespace() || ",;".contains(mark);
    loop {
        rest = rest.trim_start_matches(is_spacing);
        let len = match rest.chars().next() {
            None | Some('$' | '#' | '%') => return words,
            Some(mark) if PUNCTUATION.contains(&mark) => 1,
            // A spreadsheet may put a whole statement in quotes.
            Some('"') if rest.starts_with("\"letting ") => 1,
            Some('"') => rest[1..].find('"').map_or(1, |len| len + 2),
            Some(_) => rest
                .find(|mark| is_spacing(mark) || PUNCTUATION.contains(&mark) || "$#%\"".contains(mark))
                .unwrap_or(rest.len()),
        };
        words.extend(Some(rest[..len].trim_matches(['"', '\''])).filter(|word| !word.is_empty() || len == 2));
        rest = &rest[len..];
    }
}

/// A title: it starts with a word, and has nothing of a statement.
fn is_prose(line: &str) -> bool {
    let words = words(line);
    let is_stating = |word: &&str| ["letting", "be", "[", "]", "{", "}", "="].contains(word);
    let is_word = |word: &str| {
        word.chars().filter(|letter| letter.is_alphabetic() && !"qx".contains(*letter)).count() > 1
    };
    let names_squares = |name: &str| {
        ["init", "queens", "blocks", "blocked"].contains(&name)
            && !words.iter().skip(1).any(|word| is_word(word))
    };
    let is_rule = words.iter().all(|word| word.chars().all(|mark| "-=`".contains(mark))) && line.len() > 2;
    is_rule
        || !line.trim_start().starts_with('"')
            && !words.iter().any(is_stating)
            && words.iter().any(|word| is_word(word))
            && !names_squares(words[0])
}

/// Every word must be in one.
fn statements<'a>(mut words: &'a [Word<'a>]) -> Parsed<Vec<Statement<'a>>> {
    let mut statements = Vec::new();
    while let Some(&(line, start)) = words.first() {
        let (name, rest) = match words {
            [(_, "letting"), (_, name), (_, "=" | "be"), rest @ ..]
            | [(_, "letting"), (_, name), rest @ ..]
            | [(_, name), (_, "=" | ":" | "be"), rest @ ..] => (*name, rest),
            _ => {
                return wrong(
                    line,
                    format!("{} starts no statement, such as `letting n = 8`", quoted(start)),
                );
            }
        };
        let mut depth = 0;
        let ends_value = |&(_, word): &Word| {
            depth += i32::from(word == "[") - i32::from(word == "]");
            depth <= 0
        };
        let len = match (rest.iter().position(ends_value), rest.last()) {
            (Some(last), _) => last + 1,
            (None, Some(&(line, _))) => return wrong(line, "the list is not closed"),
            (None, None) => return wrong(line, format!("{} has no value", quoted(name))),
        };
        statements.push(Statement { line, name, value: &rest[..len] });
        words = &rest[len..];
    }
    Ok(statements)
}

/// The pairs of a list of them, each with its line.
fn pairs(start: u64, value: &[Word]) -> Parsed<Vec<(u64, [i64; 2])>> {
    // A list may end with its range, as in `[1, 2; int(1..2)]`.
    let words = Vec::from_iter(value.iter().copied().filter(|(_, word)| !word.starts_with("int(")));
    let [(_, "["), inside @ .., (_, "]")] = &words[..] else {
        return wrong(start, "a list of pairs is like [[1, 2], [3, 4]]");
    };
    let pair = |words: &[Word]| {
        let &[(line, "["), (_, row), (_, column), (_, "]")] = words else {
            return wrong(words[0].0, "a square is a row and a column, as in [1, 2]");
        };
        let number = |text: &str| {
            text.parse::<i32>()
                .map(i64::from)
                .or_else(|_| wrong(line, format!("{} is no row or column", quoted(text))))
        };
        Ok((line, [number(row)?, number(column)?]))
    };
    inside.chunks(4).map(pair).collect()
}
