//! Keeps the lines that are part of no solution, and at the end refuses any that may be a spoilt one.
//!
//! A sentence is refused if it starts as one of the text's solutions does, or is the start of one. Where the
//! solutions are bare digits, so is one whose digits could be all of their columns but one. A few queens that
//! complete no solution are refused, unless they are the board's size above the first solution, or the number of solutions.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;

use super::candidate::Reading;
use super::fragment::Fragment;
use crate::notation::grammar::list::List;
use crate::notation::text::{Parsed, not_understood, wrong};

/// The most strays that are kept. A *stray* is a line that is neither a sentence nor part of a solution. A text has one size
/// and one total at most, so one of its first three strays is refused.
const MOST_STRAYS: usize = 3;

#[derive(Debug)]
struct Sentence {
    excerpt: String,
    first_line: u64,
    last_line: u64,
}

#[derive(Debug, Default)]
pub(super) struct PassedOver {
    /// The sentences, by their wording.
    sentences: BTreeMap<String, Sentence>,
    /// For each N, the first sentence whose digits could be the columns of such a board: its line and its excerpt.
    with_columns: BTreeMap<u32, (u64, String)>,
    /// For each number of signs, the line of the first divider such as `- - - -`.
    spaced_dividers: BTreeMap<usize, u64>,
    /// The first lines that are neither a sentence nor part of a solution.
    pub(super) strays: Vec<Fragment>,
    /// The wordings with which the solutions start.
    starts: BTreeSet<String>,
    /// The first solution's line and size.
    first: Option<(u64, u32)>,
    solutions: u64,
    /// The largest N among the solutions.
    largest: u32,
}

impl PassedOver {
    pub(super) fn add(&mut self, fragment: Fragment) {
        if fragment.is_sentence {
            let Fragment { line, excerpt, wording, .. } = fragment;
            for n in sizes_of_digits(&excerpt) {
                self.with_columns.entry(n).or_insert((line, excerpt.clone()));
            }
            let sentence = Sentence { excerpt, first_line: line, last_line: line };
            let sentence = self.sentences.entry(wording).or_insert(sentence);
            sentence.last_line = line;
        } else if self.strays.len() < MOST_STRAYS {
            self.strays.push(fragment);
        }
    }

    pub(super) fn add_spaced_divider(&mut self, line: u64, signs: usize) {
        self.spaced_dividers.entry(signs).or_insert(line);
    }

    pub(super) fn add_solution(&mut self, reading: &Reading, start: &str) {
        if !start.is_empty() && !self.starts.contains(start) {
            self.starts.insert(start.to_owned());
        }
        self.first.get_or_insert((reading.line, reading.n));
        self.solutions += 1;
        self.largest = self.largest.max(reading.n);
    }

    pub(super) fn has_solutions(&self) -> bool {
        self.solutions > 0
    }

    pub(super) fn has_sentences(&self) -> bool {
        !self.sentences.is_empty()
    }

    /// Refuses the earliest line that may be a spoilt solution, or a text with none.
    pub(super) fn finish(&self, has_bare_digits: bool) -> Parsed {
        let Some((first_line, first_size)) = self.first else { return self.refuse_without_solutions() };
        if let Some(&line) = self.spaced_dividers.get(&(first_size as usize)) {
            return not_understood(
                line,
                "this line has a sign for each row, and may be a solution with no queen",
            );
        }
        let stray = self.unexplained_stray(first_line, first_size);
        let stray = stray.map(|stray| (stray.line, &stray.excerpt, cause_of(stray)));
        let digits = self.with_columns.get(&first_size).filter(|_| has_bare_digits);
        let digits = digits.map(|(line, excerpt)| {
            (*line, excerpt, "has the digits of a solution, and may be a damaged one")
        });
        let spoilt = self.starts.iter().flat_map(|start| self.sentences_that_start_with(start));
        let spoilt = spoilt.map(|sentence| {
            (sentence.first_line, &sentence.excerpt, "starts as the solutions do, and may be a damaged one")
        });
        let cut_short = self.sentences.iter().filter(|(wording, sentence)| {
            let wording = wording.trim_end();
            let next_start = self.starts.range::<str, _>((Bound::Included(wording), Bound::Unbounded)).next();
            sentence.last_line > first_line && next_start.is_some_and(|start| start.starts_with(wording))
        });
        let cut_short = cut_short.map(|(_, sentence)| {
            (sentence.last_line, &sentence.excerpt, "may be a solution that was cut short")
        });
        let suspects = stray.into_iter().chain(digits).chain(spoilt).chain(cut_short);
        match suspects.min_by_key(|&(line, ..)| line) {
            Some((line, excerpt, cause)) => not_understood(line, format!("{excerpt} {cause}")),
            None => Ok(()),
        }
    }

    fn sentences_that_start_with(&self, start: &str) -> impl Iterator<Item = &Sentence> {
        let from_start = self.sentences.range::<str, _>((Bound::Included(start), Bound::Unbounded));
        from_start.take_while(move |(wording, _)| wording.starts_with(start)).map(|(_, sentence)| sentence)
    }

    /// The first stray that is neither the board's size above the first solution, nor the number of solutions.
    fn unexplained_stray(&self, first_line: u64, first_size: u32) -> Option<&Fragment> {
        let is_number = |stray: &Fragment, wanted: u64, times: usize| match &stray.queens {
            Some(List::Columns(numbers)) => {
                stray.is_bare
                    && numbers.len() <= times
                    && numbers.iter().all(|&number| number == wanted as i64)
            }
            _ => false,
        };
        // The size may be given twice, as in `8 8`.
        let is_size = |stray: &Fragment| stray.line < first_line && is_number(stray, first_size.into(), 2);
        let size = self.strays.iter().position(is_size);
        // A smaller total could be the first column of a solution that was cut short.
        let has_total = self.solutions > self.largest.into();
        let total = self.strays.iter().position(|stray| has_total && is_number(stray, self.solutions, 1));
        let mut others =
            self.strays.iter().enumerate().filter(|&(place, _)| ![size, total].contains(&Some(place)));
        others.next().map(|(_, stray)| stray)
    }

    fn refuse_without_solutions(&self) -> Parsed {
        if let Some(stray) = self.strays.first() {
            return not_understood(stray.line, format!("{} {}", stray.excerpt, cause_of(stray)));
        }
        match self.sentences.values().min_by_key(|sentence| sentence.first_line) {
            Some(Sentence { first_line, excerpt, .. }) => wrong(
                *first_line,
                format!(
                    "{excerpt} is a sentence, and no line has a solution, such as 1 3 0 2 or b4 d3 a2 c1"
                ),
            ),
            None => Ok(()),
        }
    }
}

fn cause_of(stray: &Fragment) -> &'static str {
    if stray.is_lone_number() || stray.digits.is_some() {
        "stands alone, and could be what is left of a damaged solution"
    } else {
        "has too few queens for a solution"
    }
}

/// The sizes of the boards for which the text's digits could be all the columns, or all but one.
fn sizes_of_digits(text: &str) -> impl Iterator<Item = u32> + use<> {
    let mut digits = Vec::from_iter(text.chars().filter_map(|digit| digit.to_digit(10)));
    digits.sort_unstable();
    let are_distinct = digits.is_sorted_by(|before, after| before < after);
    let highest = digits.last().copied().unwrap_or(0);
    let count = digits.len() as u32;
    (count..=count + 1).filter(move |&n| are_distinct && highest <= n)
}
