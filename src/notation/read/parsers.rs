//! One small parser for each syntax. Each says what a phrase would be, if it were in that syntax.

use std::ops::Range;

use super::draft::{Draft, FEWEST_QUEENS, Syntax};
use super::phrases::Phrase;
use super::rows::Row;
use super::shape::Shape;
use super::tokens;
use super::tokens::{Number, UNPLACED, is_spacing, wording};
use crate::limits::MAX_CHECKED_N;
use crate::notation::cells::{DrawnRow, rows_in};

/// The most solutions in one line or list. A parser gives one more, so that the excess shows and takes no memory.
pub(super) const MOST_DRAFTS: usize = 100_000;

/// One more than any board has, for the same reason.
const MOST_ROWS: usize = MAX_CHECKED_N as usize + 1;

/// In bytes. No more of a wording is compared.
const LONGEST_LABEL: usize = 200;

/// Parses, but a shape that is asked for rules out the other ways to read plain numbers.
pub(super) fn parse_as(syntax: Syntax, phrase: &Phrase, shape: Shape) -> Vec<Draft> {
    let mut drafts = parse(syntax, phrase);
    drafts.retain(|draft| match syntax {
        _ if shape == Shape::Auto => true,
        Syntax::Pairs => shape == Shape::Pairs || draft.form.has_words(),
        _ => shape == Shape::Grid || !draft.is_drawn_in_digits(),
    });
    drafts
}

/// The drafts in a phrase: none if it cannot be in this syntax, and mostly one.
pub(super) fn parse(syntax: Syntax, phrase: &Phrase) -> Vec<Draft> {
    let mut drafts = match syntax {
        Syntax::Fen => phrase
            .text
            .split(|mark| is_spacing(mark) || "\"'[](){}:=;".contains(mark))
            .filter_map(fen)
            .take(MOST_DRAFTS + 1)
            .collect(),
        Syntax::Grid => Vec::from_iter(grid(phrase)),
        Syntax::LabelledGrid => Vec::from_iter(labelled_row(phrase)),
        Syntax::Squares => squares(&Numbers::all(phrase)),
        Syntax::Pairs => pairs(&Numbers::all(phrase)),
        Syntax::Columns => columns(&Numbers::standing_alone(phrase)),
        Syntax::Digits => digits(&Numbers::standing_alone(phrase)),
        Syntax::Stack => Vec::from_iter(stacked(&Numbers::all(phrase))),
    };
    drafts.iter_mut().for_each(|draft| draft.lines = phrase.lines);
    drafts
}

/// The numbers of a phrase.
struct Numbers<'a> {
    phrase: &'a Phrase,
    found: Vec<Number>,
}

impl<'a> Numbers<'a> {
    fn all(phrase: &'a Phrase) -> Self {
        Self { phrase, found: tokens::numbers(&phrase.text).collect() }
    }

    fn standing_alone(phrase: &'a Phrase) -> Self {
        let found = tokens::numbers(&phrase.text).filter(|number| number.stands_alone(&phrase.text));
        Self { phrase, found: found.collect() }
    }

    fn text(&self, place: usize) -> &'a str {
        &self.phrase.text[self.found[place].span.clone()]
    }

    /// What stands before the number at `place`, back to the one before.
    fn gap(&self, place: usize) -> &'a str {
        let start = place.checked_sub(1).map_or(0, |before| self.found[before].span.end);
        &self.phrase.text[start..self.found[place].span.start]
    }

    /// The runs of numbers that may be solutions: the longest, and those that are too long or too late for a label.
    /// A run that began at `start` goes on to `place` if `goes_on(start, place)`. Otherwise the next begins `overlap`
    /// numbers back, as a label's number is seen to be none of a list only once the list has begun.
    fn runs(&self, overlap: usize, goes_on: impl Fn(usize, usize) -> bool) -> Vec<Range<usize>> {
        let (mut runs, mut start) = (Vec::new(), 0);
        for place in 1..self.found.len() {
            while start < place && !goes_on(start, place) {
                let is_label = place - start <= overlap;
                runs.push(start..if is_label { start + 1 } else { place });
                start = if is_label { start + 1 } else { place };
            }
        }
        runs.extend((start < self.found.len()).then_some(start..self.found.len()));
        let Some(longest) = runs.iter().max_by_key(|run| run.len()).cloned() else { return runs };
        let is_cut_off = |run: &Range<usize>| {
            run.start > longest.start && run.len() > 1 && !tokens::has_letters(self.gap(run.start))
        };
        runs.retain(|run| *run == longest || run.len() >= FEWEST_QUEENS || is_cut_off(run));
        runs.truncate(MOST_DRAFTS + 1);
        runs
    }

    /// `before` ends where the queens start, and `within` is the wording of one of them.
    fn wording(&self, before: usize, within: &str, last: usize) -> String {
        // A label is short, and many lists on one line must not each repeat all the others.
        let start = self.phrase.text.ceil_char_boundary(before.saturating_sub(LONGEST_LABEL));
        let after = &self.phrase.text[self.found[last].span.end..];
        let words_after =
            String::from_iter(tokens::words(&after[..after.floor_char_boundary(LONGEST_LABEL)]));
        [&self.phrase.label, &wording(&self.phrase.text[start..before]), within, &words_after.to_lowercase()]
            .concat()
    }

    fn draft(&self, syntax: Syntax, run: Range<usize>, within: &str) -> Draft {
        let wording = self.wording(self.found[run.start].span.start, within, run.end - 1);
        Draft::new(syntax, wording, self.found[run].iter().map(|number| number.value).collect())
    }
}

/// Numbers with the same thing between each two, where commas and spaces count for nothing.
fn columns(numbers: &Numbers) -> Vec<Draft> {
    let between = |place| numbers.gap(place).chars().filter(|&mark| !is_spacing(mark));
    let runs = numbers.runs(2, |start, place| between(start + 1).eq(between(place)));
    let list = |run: Range<usize>| match run.len() {
        // `1: 0` and `q[0] = 1` have a label, and `(0, 1)` is a pair.
        2 if numbers.gap(run.start + 1).contains([':', '=']) => {
            Some(numbers.draft(Syntax::Columns, run.start + 1..run.end, "#"))
        }
        2 if numbers.phrase.label.ends_with('(') => None,
        1 => Some(numbers.draft(Syntax::Columns, run, "#")),
        _ => Some(numbers.draft(
            Syntax::Columns,
            run.clone(),
            &format!("#{}", wording(numbers.gap(run.start + 1))),
        )),
    };
    runs.into_iter().filter_map(list).collect()
}

/// The longest number, and the others in a list with it.
fn digits(numbers: &Numbers) -> Vec<Draft> {
    let Some(longest) = (0..numbers.found.len()).max_by_key(|&place| numbers.text(place).len()) else {
        return Vec::new();
    };
    let is_listed = |place| numbers.gap(place).chars().all(|mark| is_spacing(mark) || "\"';|".contains(mark));
    let is_no_label = |place| numbers.text(place).len() + 1 >= numbers.text(longest).len();
    let first = (0..longest)
        .rev()
        .take_while(|&place| is_listed(place + 1) && is_no_label(place))
        .last()
        .unwrap_or(longest);
    let last =
        (longest + 1..numbers.found.len()).take_while(|&place| is_listed(place)).last().unwrap_or(longest);
    let wording = numbers.wording(numbers.found[first].span.start, "#", last);
    let solution = |place| {
        let digit = |mark: char| mark.to_digit(10).map_or(UNPLACED, i64::from);
        let columns = numbers.text(place).chars().take(MOST_ROWS).map(digit);
        Draft::new(
            Syntax::Digits,
            wording.clone(),
            if numbers.found[place].value == UNPLACED { vec![UNPLACED] } else { columns.collect() },
        )
    };
    let is_list_of_columns = last > first && numbers.text(longest).len() < FEWEST_QUEENS;
    let has_dash = [first, last + 1]
        .iter()
        .any(|&place| place < numbers.found.len() && numbers.gap(place) == "-" && place > 0);
    if is_list_of_columns || has_dash || numbers.text(longest).contains(['.', '+', 'E']) {
        Vec::new()
    } else {
        (first..=last).take(MOST_DRAFTS + 1).map(solution).collect()
    }
}

fn stacked(numbers: &Numbers) -> Option<Draft> {
    let is_one = numbers.found.len() == 1 && numbers.found[0].stands_alone(&numbers.phrase.text);
    is_one.then(|| numbers.draft(Syntax::Stack, 0..1, "#"))
}

/// Numbers with one thing within each pair, and another between the pairs.
fn pairs(numbers: &Numbers) -> Vec<Draft> {
    let between = |place| {
        let (gap, trimmed) = (numbers.gap(place), numbers.gap(place).trim());
        let marks = if trimmed.is_empty() { gap } else { trimmed }.chars();
        marks.filter(move |&mark| mark != ' ' && (trimmed.is_empty() || !mark.is_whitespace()))
    };
    let alternates = |start: usize, place: usize| match place - start {
        1 => true,
        2 => !between(place).eq(between(place - 1)),
        _ => between(place).eq(between(place - 2)),
    };
    let runs = match numbers.found.len() {
        // `Queen 1: row 0, column 1` has a label. In `x[0][1] = 1` the last number is no column.
        3 if alternates(0, 2) && numbers.gap(2).trim_matches([']', ' ']) != "=" => {
            vec![Range { start: 1, end: 3 }]
        }
        3 => Vec::new(),
        _ => numbers.runs(3, alternates),
    };
    let pairs = |run: Range<usize>| {
        numbers.draft(Syntax::Pairs, run.clone(), &format!("#{}#", wording(numbers.gap(run.start + 1))))
    };
    runs.into_iter()
        .filter(|run| run.len() == 2 && numbers.found.len() <= 3 || run.len() >= 4)
        .map(pairs)
        .collect()
}

/// A letter before each number, and perhaps a queen before that.
fn squares(numbers: &Numbers) -> Vec<Draft> {
    // What stands before the square at `place`, and its file from 1.
    let square = |place: usize| {
        if numbers.found[place].value == UNPLACED {
            let gap = numbers.gap(place);
            return Some((gap.strip_suffix(|mark: char| mark.is_ascii_alphabetic()).unwrap_or(gap), 0));
        }
        let before = numbers.gap(place).strip_suffix(|mark: char| mark.is_ascii_alphabetic())?;
        let file = i64::from(numbers.gap(place).as_bytes()[before.len()].to_ascii_lowercase() - b'a') + 1;
        let before = before.strip_suffix(['Q', 'q', '♛', '♕']).unwrap_or(before);
        (!before.ends_with(char::is_alphabetic) && (place == 0 || !before.is_empty()))
            .then_some((before, file))
    };
    let is_listed = |place| {
        square(place).is_some_and(|(before, _)| {
            !before.contains([':', '='])
                && !tokens::has_letters(before.trim_matches(is_spacing).trim_start_matches("and"))
        })
    };
    let list = |run: Range<usize>| {
        let start =
            numbers.found[run.start].span.start - numbers.gap(run.start).len() + square(run.start)?.0.len();
        let queen = |place| {
            Some([square(place)?.1, numbers.found[place].value.max(1 - i64::from(square(place)?.1 > 0))])
        };
        let wording = numbers.wording(start, "#", run.end - 1);
        Some(Draft::new(Syntax::Squares, wording, run.filter_map(queen).flatten().collect()))
    };
    numbers
        .runs(0, |start, place| square(start).is_some() && is_listed(place))
        .into_iter()
        .filter_map(list)
        .collect()
}

/// One row after any label, or all the rows in one list.
fn grid(phrase: &Phrase) -> Option<Draft> {
    let (label, text) = match phrase.text.rsplit_once([':', '=']) {
        Some((label, text)) if label.contains(char::is_alphanumeric) && phrase.label.is_empty() => {
            (wording(label), text)
        }
        _ => (String::new(), phrase.text.as_str()),
    };
    if let Some(draft) = row(Syntax::Grid, &label, text) {
        return Some(draft);
    }
    let texts = rows_in(text);
    let rows = Vec::from_iter(texts.iter().filter_map(|text| Row::of(&DrawnRow::of(text)?)));
    let background = rows.iter().find(|row| row.width > 2 && 2 * rows.len() >= texts.len())?.background();
    let damage = (rows.len() < texts.len()).then_some("one of its rows cannot be read");
    Some(Draft { rows, damage, ..Draft::new(Syntax::Grid, format!("/{background}"), Vec::new()) })
}

fn labelled_row(phrase: &Phrase) -> Option<Draft> {
    let text = phrase.text.trim_start();
    let (label, rest) = text.split_at(text.find(|mark: char| !mark.is_ascii_alphanumeric())?);
    let numbers = vec![
        i64::from_str_radix(label, 36).ok().filter(|_| label.len() == 1 || !tokens::has_letters(label))?,
    ];
    let rest = rest.strip_prefix(['.', ')', ',', ';', '\t']).unwrap_or(rest);
    Some(Draft { numbers, ..row(Syntax::LabelledGrid, "", rest)? })
}

fn row(syntax: Syntax, label: &str, text: &str) -> Option<Draft> {
    let cells = DrawnRow::of(text)?;
    let row = Row::of(&cells)?;
    let wording = format!("{label}{}{}", cells.separator.unwrap_or('·'), row.background());
    Some(Draft { rows: vec![row], ..Draft::new(syntax, wording, Vec::new()) })
}

/// A chess position of queens alone.
fn fen(word: &str) -> Option<Draft> {
    let word = word.trim_end_matches('.');
    let known = word.bytes().filter(|byte| byte.is_ascii_digit() || b"/Qq".contains(byte)).count();
    if !word.contains(['Q', 'q'])
        || 2 * known <= word.len()
        || !word.contains(|mark: char| mark.is_ascii_digit())
    {
        return None;
    }
    let run = |run: &[u8]| match run {
        b"Q" | b"q" => Some(('q', 1)),
        _ => Some(('.', str::from_utf8(run).ok()?.parse().ok()?)),
    };
    let rank = |text: &str| {
        let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        Row::of_runs(runs.take(MOST_ROWS).map(run).collect::<Option<Vec<_>>>()?)
    };
    let rows = Vec::from_iter(word.split('/').take(MOST_ROWS).filter_map(rank));
    let damage =
        (rows.len() < word.split('/').count()).then_some("one of its ranks has more than queens and numbers");
    Some(Draft { rows, damage, ..Draft::new(Syntax::Fen, String::new(), Vec::new()) })
}
