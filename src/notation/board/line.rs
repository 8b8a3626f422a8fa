//! Says what each line of a board's file is, and makes the board from them.

use super::grid::{self, HOW_TO_DRAW, USE_FLAGS};
use super::json::{self, Json};
use super::size::{sized, stated_size};
use super::stated::{self, Language, Statement, Value, names_a_square};
use super::statements;
use crate::notation::grammar::frame::{Ruler, before_comment, is_divider};
use crate::notation::grammar::is_padding;
use crate::notation::grammar::list::List;
use crate::notation::grammar::row::Row;
use crate::notation::grammar::sentence::{Kind, Token, objection, tokens};
use crate::notation::text::{Parsed, not_understood, quoted, wrong};
use crate::puzzle::Board;

/// What a file's lines say. Each thing comes with the number of its line.
#[derive(Debug, Default)]
pub(super) struct Lines<'a> {
    size: Option<(u64, &'a str)>,
    rows: Vec<(u64, Row)>,
    statements: Vec<Statement>,
    json: Option<(u64, Json)>,
    sentences: Vec<(u64, &'a str)>,
}

impl<'a> Lines<'a> {
    /// Each line of `text` ends with a line break.
    pub(super) fn read(mut text: &'a str) -> Parsed<Self> {
        let mut lines = Self::default();
        let mut number = 1;
        while !text.is_empty() {
            let start = text;
            lines.take(&mut text, number)?;
            number += start[..start.len() - text.len()].matches('\n').count() as u64;
        }
        Ok(lines)
    }

    /// Takes one line from `text`, or several where a list or JSON goes on.
    fn take(&mut self, text: &mut &'a str, number: u64) -> Parsed {
        let (line, rest) = text.split_once('\n').unwrap_or((text, ""));
        if let Some(row) = grid::row(line).filter(|_| line != "#") {
            self.rows.push((number, row));
        } else if statements::starts_here(text.trim_start_matches([',', ';', '\t'])) {
            *text = text.trim_start_matches(is_padding);
            self.statements.extend(statements::read(text, number)?);
            return Ok(());
        } else if starts_json(line) && self.json.is_none() {
            self.json = Some((number, json::read(text, number)?));
            *text = text.trim_start_matches([' ', '\t']);
            return Ok(());
        } else {
            // In CSPLib's files, `$` starts a comment.
            let before_dollar = line.split('$').next().unwrap_or_default();
            self.take_other(before_comment(before_dollar), number)?;
        }
        *text = rest;
        Ok(())
    }

    /// Takes a line that is no row, statement or JSON: a divider, a ruler, the size or a sentence.
    fn take_other(&mut self, line: &'a str, number: u64) -> Parsed {
        if line.trim().is_empty() || is_divider(line) || Ruler::read(line).is_some() {
            return Ok(());
        }
        if let Some(size) = stated_size(line) {
            if self.size.is_some() || self.rows.iter().any(|(_, row)| !grid::is_blank(&row.marks)) {
                return wrong(number, format!("a size stands once, above the grid. {USE_FLAGS}"));
            }
            self.size = Some((number, size));
            return Ok(());
        }
        // A spreadsheet's title stands in its first column, so a word in another is a square.
        let is_in_cell = line.starts_with([',', ';', '|']);
        match objection(line) {
            None if !is_in_cell => self.sentences.push((number, line)),
            objection => return refusal(number, line, objection.unwrap_or("its word stands in a cell")),
        }
        Ok(())
    }

    /// The board that the lines give. A sentence that may name one of its squares is refused.
    pub(super) fn board(mut self, wanted: Option<u32>) -> Parsed<Board> {
        let drawn = self.rows.iter().find(|(_, row)| !grid::is_blank(&row.marks)).map(|&(line, _)| line);
        let stated = self.statements.first().map(|statement| statement.line);
        let json = self.json.as_ref().map(|&(line, _)| line);
        let forms = Vec::from_iter([drawn, stated, json].into_iter().flatten());
        if let [first, second, ..] = forms[..] {
            return wrong(
                first.max(second),
                "a board is a grid, statements or JSON, and this file has two of them",
            );
        }
        let size = self.size.map(|(line, size)| Statement {
            line,
            name: "n".to_owned(),
            value: Value::Text(size.to_owned()),
        });
        let above =
            || self.size.map(|(line, size)| sized(line, size, wanted).map(|board| (line, board))).transpose();
        let board = match self.json.take() {
            Some((_, Json::Grid(rows))) => grid::board(&rows, above()?, wanted)?,
            Some((_, Json::Statements(statements))) => {
                stated::board(&with_size(statements, size), Language::Json, wanted)?
            }
            None if stated.is_some() => {
                stated::board(&with_size(self.statements, size), Language::Csplib, wanted)?
            }
            None => grid::board(&self.rows, above()?, wanted)?,
        };
        let may_name_a_square = |text: &str| names_a_square(text, board.n()) || is_about_squares(text);
        match self.sentences.iter().find(|(_, text)| may_name_a_square(text)) {
            Some((line, text)) => not_understood(
                *line,
                format!("{} may name a square, which --queen or --block would take", quoted(text)),
            ),
            None => Ok(board),
        }
    }
}

/// A size on a line of its own, such as `n = 8`, serves where the statements have none or the same.
fn with_size(mut statements: Vec<Statement>, size: Option<Statement>) -> Vec<Statement> {
    let is_repeat =
        |size: &Statement| statements.iter().any(|own| own.name == size.name && own.value == size.value);
    statements.extend(size.filter(|size| !is_repeat(size)));
    statements.sort_by_key(|statement| statement.line);
    statements
}

/// Whether JSON starts on this line. A bracket alone does not show it, since `[2026-12-31] Title` is a sentence.
fn starts_json(line: &str) -> bool {
    let line = line.trim_start();
    let is_list = |inside: &str| inside.trim().is_empty() || inside.trim_start().starts_with(['[', '"', ']']);
    line.starts_with('{') || line.strip_prefix('[').is_some_and(is_list)
}

/// Whether a sentence gives a value to a name such as `row3` or `queen`, or has a row of a grid in it.
fn is_about_squares(text: &str) -> bool {
    let is_statement = text.split_once(['=', ':']).is_some_and(|(name, value)| {
        let name = name.trim().to_lowercase();
        !name.contains(' ') && stated::may_name_squares(&name) && value.contains(char::is_numeric)
    });
    let is_row = |text: &str| {
        text.contains(['Q', 'q', 'x', 'X']) && grid::row(text).is_some_and(|row| row.marks.len() > 2)
    };
    is_statement || tokens(text).any(|token| token.kind != Kind::Sign && is_row(token.text))
}

/// The error for a line that is nothing known, with the likeliest cause. `objection` says why it is no sentence.
fn refusal(number: u64, line: &str, objection: &str) -> Parsed {
    let excerpt = quoted(line);
    let is_word = |token: Token| token.kind == Kind::Word && !token.text.contains('.');
    let unknown_mark =
        Row::read(line, |_| true).and_then(|row| row.marks.into_iter().find(|&mark| !grid::is_mark(mark)));
    let is_squares = List::read(line.trim_matches(is_padding))
        .is_some_and(|list| list.len() <= 2 || !matches!(list, List::Columns(_)));
    match unknown_mark {
        _ if is_squares => wrong(
            number,
            format!("{excerpt} does not say whether it is a queen or a blocked square. {USE_FLAGS}"),
        ),
        Some(mark) if !tokens(line).any(is_word) => {
            not_understood(number, format!("{mark:?} is no square: {HOW_TO_DRAW}"))
        }
        _ => not_understood(
            number,
            format!("{excerpt} is no row ({HOW_TO_DRAW}), and no sentence, since {objection}"),
        ),
    }
}
