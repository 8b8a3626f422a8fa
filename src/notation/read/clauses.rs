//! What a line says. Brackets part it into *clauses*, and whatever is none of these is a label or prose.

use super::grids::{Row, ranks_of_fen};
use super::tokens::{self, BARS, Gap, Kind, Token, is_digits, tokens};
use crate::limits::MAX_CHECKED_N;
use crate::notation::fault::quoted;

/// So many numbers in a row are a solution, whatever stands round them. Smaller boards have none, but for N=1.
pub(super) const LONG: usize = 4;

/// A lone number after one of these is a quantity, and not columns that run together.
const QUANTITIES: [&str; 16] = [
    "solutions",
    "total",
    "count",
    "found",
    "number",
    "time",
    "elapsed",
    "nodes",
    "steps",
    "iterations",
    "calls",
    "backtracks",
    "seed",
    "size",
    "unique",
    "n",
];

#[derive(Debug)]
pub(super) enum Clause {
    /// With the size of the groups that their separators make, if those are alike.
    Numbers(Vec<u32>, Option<usize>),
    /// One number, with its digits if it is written as no more than those.
    Lone(u32, Option<String>),
    Squares(Vec<String>),
    Marks(Row),
    Fen(Vec<Row>),
    Open,
    Close,
}

pub(super) struct Line {
    pub(super) clauses: Vec<Clause>,
    pub(super) has_prose: bool,
}

pub(super) fn too_large() -> String {
    format!("the board is too large: N goes up to {MAX_CHECKED_N}")
}

impl Line {
    /// If it `continues` a list, its first clause is part of that.
    pub(super) fn parse(text: &str, continues: bool) -> Result<Self, String> {
        let mut line = Self { clauses: Vec::new(), has_prose: false };
        if let Some(row) = Row::of_cells(text).filter(|_| !continues) {
            line.clauses.push(Clause::Marks(row));
            return Ok(line);
        }
        let mut rest = without_comment(without_row_number(text));
        line.has_prose = rest.trim().is_empty() && !text.trim().is_empty();
        loop {
            let (clause, after) =
                rest.split_at(rest.find(['[', '(', '{', ']', ')', '}']).unwrap_or(rest.len()));
            line.read(clause)?;
            let Some(bracket) = after.chars().next() else { break };
            line.clauses.push(if "[({".contains(bracket) { Clause::Open } else { Clause::Close });
            // Prolog ends its answer with a full stop.
            rest = Some(&after[1..])
                .filter(|rest| rest.trim_end() != "." || "[({".contains(bracket))
                .unwrap_or_default();
        }
        line.settle_lone_numbers([continues, text.trim_end().ends_with(',')]);
        Ok(line)
    }

    pub(super) fn has_data(&self) -> bool {
        self.clauses.iter().any(|clause| !matches!(clause, Clause::Open | Clause::Close))
    }

    /// Beside other things, a short number in brackets of its own only counts them, and a letter names them. Many
    /// such numbers are a list, and so are those at the `ends` where one runs over the line's.
    fn settle_lone_numbers(&mut self, ends: [bool; 2]) {
        let is_short = |clause: &Clause| match clause {
            Clause::Lone(_, digits) => digits.as_ref().is_none_or(|digits| digits.len() < LONG),
            Clause::Marks(row) => row.width() == 1,
            _ => false,
        };
        let short = self.clauses.iter().filter(|clause| is_short(clause)).count();
        let has_more = self
            .clauses
            .iter()
            .any(|clause| !matches!(clause, Clause::Open | Clause::Close) && !is_short(clause));
        if has_more || self.has_prose && short < LONG {
            let (last, mut places) = (self.clauses.len().saturating_sub(1), 0..);
            let is_at_an_end = |place| ends[0] && place == Some(0) || ends[1] && place == Some(last);
            self.clauses.retain(|clause| is_at_an_end(places.next()) || !is_short(clause));
        }
    }

    fn read(&mut self, text: &str) -> Result<(), String> {
        let most = 3 * MAX_CHECKED_N as usize + LONG;
        let tokens = Vec::from_iter(tokens(text).take(most));
        if tokens.len() == most {
            return Err(too_large());
        }
        if let Some(ranks) = tokens.iter().find_map(|token| ranks_of_fen(token.text)) {
            self.clauses.push(Clause::Fen(ranks?));
            return Ok(());
        }
        if let Some(pairs) = pairs(&tokens) {
            self.clauses.extend(pairs.into_iter().map(|pair| Clause::Numbers(pair.to_vec(), None)));
            return Ok(());
        }
        // As in `Solution 3:` or `3.`, but not NumPy's `3. 1.`
        let has_stop = |token: &Token| token.number().is_some() && token.text.ends_with('.');
        let is_counted = tokens.len() > 2 && has_stop(&tokens[0]) && !has_stop(&tokens[1]);
        let colon = tokens.iter().rposition(|token| token.kind == Kind::Colon).or(is_counted.then_some(0));
        let (label, body) = tokens.split_at(colon.map_or(0, |colon| colon + 1));
        let before = self.clauses.len();
        self.read_runs(label)?;
        // A drawn board may end where another solution starts.
        let drawn = body.iter().take_while(|token| {
            token.text.len() > 1 && token.text.bytes().all(|byte| b".Qq".contains(&byte))
        });
        let (drawn, rest) = body.split_at(drawn.count());
        let is_followed =
            rest.first().is_some_and(|next| matches!(next.kind, Kind::Number(_) | Kind::Square))
                && (drawn.len() > 1 || rest.len() > 1);
        let body = if is_followed && self.read_body(label, drawn, text) { rest } else { body };
        if !self.read_body(label, body, text) {
            self.read_runs(body)?;
            self.has_prose |= self.clauses.len() == before && !tokens.is_empty();
        }
        Ok(())
    }

    /// Returns whether it is one thing and nothing else.
    fn read_body(&mut self, label: &[Token], body: &[Token], text: &str) -> bool {
        let is_named = label.iter().any(|token| token.number().is_none() && token.kind != Kind::Colon);
        let numbers: Option<Vec<u32>> = body.iter().map(Token::number).collect();
        match (body, numbers) {
            ([], _) => return false,
            ([only], Some(number)) => {
                let is_quantity = label
                    .iter()
                    .any(|token| QUANTITIES.iter().any(|word| token.text.eq_ignore_ascii_case(word)));
                let digits = Some(only.text.trim_end_matches('.')).filter(|digits| is_digits(digits));
                let is_long = digits.is_some_and(|digits| {
                    digits.len() >= LONG
                        && digits.bytes().all(|digit| usize::from(digit - b'0') <= digits.len())
                });
                if is_named && (is_quantity || !is_long) {
                    return false;
                }
                self.clauses.push(Clause::Lone(number[0], digits.map(str::to_owned)));
            }
            (_, Some(numbers)) => {
                if is_named && numbers.len() == 3 && numbers.iter().any(|&number| number > 3) {
                    return false;
                }
                self.has_prose |= is_named;
                self.clauses.push(Clause::Numbers(numbers, group_size(body)));
            }
            _ if body.iter().all(|token| token.kind == Kind::Square) => {
                let squares = squares(body);
                if squares.len() == 1 && is_named {
                    return false;
                }
                self.clauses.push(Clause::Squares(squares));
            }
            _ => {
                let rows = Row::of_words(body, text).filter(|rows| !is_named || rows[0].width() >= LONG);
                let Some(rows) = rows else { return false };
                self.clauses.extend(rows.into_iter().map(Clause::Marks));
            }
        }
        true
    }

    /// Takes the long runs of numbers or squares from among words.
    fn read_runs(&mut self, tokens: &[Token]) -> Result<(), String> {
        let is_numeric = |token: &Token| matches!(token.kind, Kind::Number(_) | Kind::BadNumber);
        let is_datum = |token: &&Token| is_numeric(token) || token.kind == Kind::Square;
        let mut has_run = false;
        for run in tokens.chunk_by(|a, b| {
            is_numeric(a) && is_numeric(b) || a.kind == Kind::Square && b.kind == Kind::Square
        }) {
            match (run.len() >= LONG, run.iter().map(Token::number).collect()) {
                (false, _) => continue,
                (true, Some(numbers)) => self.clauses.push(Clause::Numbers(numbers, group_size(run))),
                (true, None) if run[0].kind == Kind::Square => {
                    self.clauses.push(Clause::Squares(squares(run)))
                }
                (true, None) => return Err(stray(run)),
            }
            has_run = true;
        }
        // A list with a slip in it must not pass for a title.
        let data = tokens.iter().filter(is_datum).count();
        let words = tokens.iter().filter(|token| token.kind != Kind::Colon).count() - data;
        let is_label = tokens.last().is_some_and(|token| token.kind == Kind::Colon);
        let is_list = words == 0 && data > 1 && tokens.iter().any(|token| token.kind != Kind::BadNumber)
            || data >= 3 * words.max(1);
        if is_list && !has_run && !is_label { Err(stray(tokens)) } else { Ok(()) }
    }
}

fn stray(tokens: &[Token]) -> String {
    match tokens.iter().find(|token| !matches!(token.kind, Kind::Number(_) | Kind::Square)) {
        Some(token) => format!("{} is no column (3), square (b4) or row (.Q..)", quoted(token.text)),
        None => "columns and squares cannot be mixed in one solution".to_owned(),
    }
}

fn squares(tokens: &[Token]) -> Vec<String> {
    tokens.iter().filter_map(|token| tokens::square(token.text)).map(str::to_owned).collect()
}

/// As in `1-2, 2-4` or `0: 1, 1: 3`.
fn pairs(tokens: &[Token]) -> Option<Vec<[u32; 2]>> {
    let joined =
        |token: &Token| if let Kind::Pair(row, column) = token.kind { Some([row, column]) } else { None };
    let mapped = |entry: &[Token]| match entry {
        [row, Token { kind: Kind::Colon, .. }, column] => Some([row.number()?, column.number()?]),
        _ => None,
    };
    let after_label = tokens.rsplit(|token| token.kind == Kind::Colon).next().unwrap_or_default();
    let pairs: Option<Vec<_>> = after_label.iter().map(joined).collect();
    pairs
        .filter(|pairs| pairs.len() > 1)
        .or_else(|| tokens.chunks(3).map(mapped).collect::<Option<Vec<_>>>().filter(|pairs| pairs.len() > 1))
}

fn group_size(tokens: &[Token]) -> Option<usize> {
    let loosest: Gap = tokens[1..].iter().map(|token| token.gap).max()?;
    let mut sizes = tokens.chunk_by(|_, next| next.gap < loosest).map(<[_]>::len);
    sizes.next().filter(|&size| size > 1 && sizes.all(|other| other == size))
}

/// As in `3 | 0 1 0 0`.
fn without_row_number(text: &str) -> &str {
    match text.split_once(BARS) {
        Some((number, row))
            if is_digits(number.trim()) && !row.trim_end().trim_end_matches(BARS).contains(BARS) =>
        {
            row
        }
        _ => text,
    }
}

/// A `#` may be a queen, or start a number or a spreadsheet's `#N/A`, so it starts a comment only before other things.
fn without_comment(text: &str) -> &str {
    let is_number = |after: &str| {
        let digits = after.trim_start();
        let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
        rest.len() < digits.len() && rest.starts_with(':')
    };
    let starts_comment = |&(place, sign): &(usize, &str)| {
        let after = &text[place + sign.len()..];
        let is_drawn = || {
            let unlabelled =
                text.rsplit([':', '=']).next().unwrap_or(text).replace(['[', ']', '(', ')', '{', '}'], " ");
            Row::of_words(&Vec::from_iter(tokens(&unlabelled)), "").is_some()
        };
        text[..place].chars().next_back().is_none_or(char::is_whitespace)
            && !after.starts_with(char::is_alphanumeric)
            && !is_number(after)
            && !is_drawn()
    };
    let signs = ["#", "//", "%"].into_iter().filter_map(|sign| text.match_indices(sign).next());
    &text[..signs.filter(starts_comment).map(|(place, _)| place).min().unwrap_or(text.len())]
}
