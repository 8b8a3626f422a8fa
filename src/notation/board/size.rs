//! The size that a board's file states.

use crate::board::Board;
use crate::limits::MAX_N;
use crate::notation::text::{Parsed, quoted, wrong};

/// The empty board of the size that `line` has, which must be any that is `wanted`.
pub(super) fn sized(line: u64, size: &str, wanted: Option<u32>) -> Parsed<Board> {
    match size.parse() {
        Ok(n @ ..=MAX_N) => match wanted.filter(|&wanted| wanted != n) {
            Some(wanted) => wrong(line, format!("this is a board of N={n}, not of N={wanted}")),
            None => Ok(Board::empty(n)),
        },
        _ if size.bytes().all(|byte| byte.is_ascii_digit()) => {
            wrong(line, format!("N={size} is too large: N goes from 0 to {MAX_N}"))
        }
        _ => wrong(line, format!("{} is no size of a board", quoted(size))),
    }
}
