//! Reads a board: as an instance of CSPLib's problems 079 and 080, or as a grid.

use std::io::{BufRead, Read};

use super::fault::{ParseError, Parsed, quoted, wrong};
use crate::board::Board;
use crate::data::Square;
use crate::error::InputError;
use crate::limits::MAX_N;
use crate::lines::Lines;

/// A hundred times what the fullest board takes.
const MOST_BYTES: u64 = 1 << 20;

type Add = fn(Board, Square) -> Result<Board, InputError>;

impl Board {
    /// Reads UTF-8 text. It is either an instance from CSPLib, with given queens in `init` from 0 and blocked squares
    /// in `blocks` from 1, or a grid: `.` is free, `*`, `#` or `x` is blocked, and `Q` is a given queen.
    ///
    /// ```
    /// use queencount::{Board, Square};
    ///
    /// let drawn = Board::read("4\n.Q..\n....\n....\n...*\n".as_bytes())?;
    /// assert_eq!((drawn.queens(), drawn.blocked()), (&[Square::new(0, 1)][..], &[Square::new(3, 3)][..]));
    /// assert_eq!(drawn, Board::read("letting n = 4 letting init = [[0, 1]] letting blocks = [[4, 4]]".as_bytes())?);
    /// # Ok::<(), queencount::ParseError>(())
    /// ```
    pub fn read(text: impl BufRead) -> Result<Self, ParseError> {
        Self::read_if(text, None)
    }

    /// The same, but a board of another size than `n` is an error.
    pub fn read_of_size(text: impl BufRead, n: u32) -> Result<Self, ParseError> {
        Self::read_if(text, Some(n))
    }

    fn read_if(text: impl BufRead, wanted: Option<u32>) -> Parsed<Self> {
        let mut limited = Read::take(text, MOST_BYTES + 1);
        let (mut reader, mut lines) = (Lines::new(&mut limited, usize::MAX - 1), Vec::new());
        while let Some(line) = reader.read()? {
            lines.push((line.number, line.text.to_lowercase()));
        }
        if limited.limit() == 0 {
            return wrong(lines.len() as u64, format!("a board's file has at most {MOST_BYTES} bytes"));
        }
        let words = Vec::from_iter(
            lines.iter().flat_map(|(number, text)| words(text).map(move |word| (*number, word))),
        );
        if words.iter().any(|&(_, word)| word == "letting") {
            instance(&words, wanted)
        } else {
            grid(&lines, wanted)
        }
    }
}

/// Names, numbers and square brackets, up to any comment.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let text = line.split(['$', '#', '%']).next().unwrap_or_default();
    let parted = text
        .split(|c: char| c.is_whitespace() || ",;=\"".contains(c))
        .flat_map(|word| word.split_inclusive(['[', ']']));
    parted
        .flat_map(|word| <[_; 2]>::from(word.split_at(word.trim_end_matches(['[', ']']).len())))
        .filter(|word| !word.is_empty())
}

fn sized(line: u64, size: &str, wanted: Option<u32>) -> Parsed<Board> {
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

fn instance(words: &[(u64, &str)], wanted: Option<u32>) -> Parsed<Board> {
    let statements =
        words.split(|&(_, word)| word == "letting").skip(1).filter_map(|statement| statement.split_first());
    let statements =
        Vec::from_iter(statements.map(|(&(line, name), value)| {
            (line, name, &value[usize::from(matches!(value, [(_, "be"), ..]))..])
        }));
    let mut board = match Vec::from_iter(statements.iter().filter(|&&(_, name, _)| name == "n"))[..] {
        [(_, _, [(line, size), ..])] => sized(*line, size, wanted)?,
        [_, (line, ..), ..] => return wrong(*line, "n is given twice"),
        _ => return wrong(words[0].0, "the size is missing: write `letting n = 8`"),
    };
    for &(line, name, value) in &statements {
        let (add, first): (Add, u32) = match name {
            "init" => (Board::queen, 0),
            "blocks" => (Board::block, 1),
            _ if value.iter().any(|&(_, word)| word == "[") => {
                return wrong(line, format!("{} is neither init nor blocks", quoted(name)));
            }
            _ => continue,
        };
        for (line, pair) in pairs(line, value)? {
            let (n, last) = (board.n(), i64::from(board.n() + first) - 1);
            let [row, column] =
                pair.map(|number| u32::try_from(number - i64::from(first)).ok().filter(|&place| place < n));
            let Some((row, column)) = row.zip(column) else {
                return wrong(
                    line,
                    format!(
                        "the square {pair:?} is off the {n}x{n} board: {name} counts from {first} to {last}"
                    ),
                );
            };
            board = add(board, Square::new(row, column)).or_else(|cause| wrong(line, cause))?;
        }
    }
    Ok(board)
}

/// The pairs of a list of them, each with its line.
fn pairs(start: u64, value: &[(u64, &str)]) -> Parsed<Vec<(u64, [i64; 2])>> {
    // A list may end with its range, as in `[1, 2; int(1..2)]`.
    let words = Vec::from_iter(value.iter().copied().filter(|(_, word)| !word.starts_with("int(")));
    let [(_, "["), inside @ ..] = &words[..] else {
        return wrong(start, "a list of pairs is like [[1, 2], [3, 4]]");
    };
    let (mut pairs, mut rest) = (Vec::new(), inside);
    loop {
        rest = match rest {
            [(_, "]"), (line, "[" | "]"), ..] => return wrong(*line, "the list has ended before this"),
            [(_, "]"), ..] => return Ok(pairs),
            [(line, "["), (_, row), (_, column), (_, "]"), after @ ..] => {
                let number = |text: &str| {
                    text.parse::<i32>()
                        .map(i64::from)
                        .or_else(|_| wrong(*line, format!("{} is no row or column", quoted(text))))
                };
                pairs.push((*line, [number(row)?, number(column)?]));
                after
            }
            [(line, _), ..] => return wrong(*line, "a square is a row and a column, as in [1, 2]"),
            [] => return wrong(words[words.len() - 1].0, "the list is not closed"),
        };
    }
}

fn grid(lines: &[(u64, String)], wanted: Option<u32>) -> Parsed<Board> {
    let (mut size, mut rows) = (None, Vec::<(u64, Vec<char>)>::new());
    for (line, text) in lines {
        let marks = Vec::from_iter(text.chars().filter(|&c| !c.is_whitespace() && !",;|\"'".contains(c)));
        let known = marks.iter().filter(|&&mark| ".*#xq".contains(mark)).count();
        let is_within = rows.first().is_some_and(|(_, first)| rows.len() < first.len());
        let is_comment = text.starts_with(['#', '$', '%']) && 2 * known <= marks.len();
        if known == marks.len() {
            rows.extend((known > 0).then_some((*line, marks)));
        } else if let Some(mark) = marks
            .iter()
            .find(|&&mark| !".*#xq".contains(mark))
            .filter(|_| !is_comment && (is_within || 4 * known >= 3 * marks.len()))
        {
            return wrong(
                *line,
                format!("{mark:?} is no square: write . for free, * or # for blocked, and Q for a queen"),
            );
        } else if rows.is_empty() {
            let stated = Vec::from_iter(words(text).filter(|&word| word != "n"));
            if matches!(stated[..], [first, ..] if stated.len() <= 2 && stated.iter().all(|&word| word == first) && first.parse::<f64>().is_ok())
            {
                size = Some((*line, sized(*line, stated[0], wanted)?));
            }
        }
    }
    let Some((start, first)) = rows.first() else {
        return size.map_or_else(
            || wrong(1, "there is no board: give a grid, or an instance from CSPLib"),
            |(line, board)| if board.n() == 0 { Ok(board) } else { wrong(line, "no grid follows this size") },
        );
    };
    let (n, says) = size
        .as_ref()
        .map_or((first.len(), "the first has"), |(_, board)| (board.n() as usize, "the size above is"));
    let mut board = sized(*start, &n.to_string(), wanted)?;
    if let Some((line, marks)) = rows.iter().find(|(_, marks)| marks.len() != n) {
        return wrong(*line, format!("this row has {} squares, and {says} {n}", marks.len()));
    }
    if rows.len() != n {
        return wrong(
            rows[n.min(rows.len() - 1)].0,
            format!("the grid has {} rows of {n} squares", rows.len()),
        );
    }
    for (row, (line, marks)) in (0..).zip(&rows) {
        for (column, &mark) in (0..).zip(marks).filter(|&(_, &mark)| mark != '.') {
            let add: Add = if mark == 'q' { Board::queen } else { Board::block };
            board = add(board, Square::new(row, column)).or_else(|cause| wrong(*line, cause))?;
        }
    }
    Ok(board)
}
