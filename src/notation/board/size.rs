//! The size that a board's file states.

use crate::notation::grammar::number::value_of;
use crate::notation::text::{Parsed, quoted, wrong};
use crate::puzzle::Board;
use crate::puzzle::limits::MAX_N;

/// The empty board of the `size` that stands on `line`. If a size is `wanted`, any other is an error.
pub(super) fn sized(line: u64, size: &str, wanted: Option<u32>) -> Parsed<Board> {
    match value_of(size).and_then(|n| u32::try_from(n).ok()) {
        Some(n @ ..=MAX_N) => match wanted.filter(|&wanted| wanted != n) {
            Some(wanted) => wrong(line, format!("this is a board of N={n}, not of N={wanted}")),
            None => Ok(Board::empty(n)),
        },
        _ if size.bytes().all(|byte| byte.is_ascii_digit()) => {
            wrong(line, format!("N={size} is too large: N goes from 0 to {MAX_N}"))
        }
        _ => wrong(line, format!("{} is no size of a board", quoted(size))),
    }
}

/// The size in a line such as `8`, `N = 8`, `8 8` or `8x8`.
pub(super) fn stated_size(line: &str) -> Option<&str> {
    let is_gap = |sign: char| sign.is_whitespace() || ",;\"'=:xX×".contains(sign);
    let words = Vec::from_iter(line.split(is_gap).filter(|word| !word.is_empty()));
    let is_name = |word: &str| word.eq_ignore_ascii_case("n") || word.eq_ignore_ascii_case("size");
    let numbers = if words.first().is_some_and(|word| is_name(word)) { &words[1..] } else { &words };
    let size = match *numbers {
        [size] if !line.contains(['x', 'X', '×']) => size,
        [rows, columns] if rows == columns => rows,
        _ => return None,
    };
    (size.contains(char::is_numeric) && size.parse::<f64>().is_ok()).then_some(size)
}
