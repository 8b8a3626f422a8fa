//! Finds a text's style, once: each syntax is tried on the start of the text, and those that give solutions are kept.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::draft::{Draft, FEWEST_QUEENS, Form, Syntax};
use super::gather::Gatherer;
use super::parsers::parse_as;
use super::phrases::Phrase;
use super::shape::Shape;
use super::style::Style;
use crate::limits::MAX_CHECKED_N;
use crate::notation::text::Parsed;

/// Each line of prose is compared with every form that is kept.
const MOST_FORMS: usize = 16;

/// What the drafts of one form came to.
#[derive(Debug, Default)]
struct Evidence {
    drafts: usize,
    /// Those that are solutions of N=4 or more, their sizes, and the numbers that such a line can start with.
    valid: usize,
    sizes: BTreeSet<usize>,
    first_numbers: BTreeSet<i64>,
    best: Likeness,
    /// The numbers and squares that they hold.
    explained: usize,
    /// For each shape that must be asked for: the drafts that pass in it, and the first line that passes only so.
    recast: BTreeMap<Shape, (usize, Option<u64>)>,
}

/// How like a solution a draft is. An earlier field outweighs all later ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    is_unmistakable: bool,
    is_board_like: bool,
    /// Up to `FEWEST_QUEENS`.
    queens: usize,
    is_valid: bool,
}

/// The `window` is the whole text, unless it `is_cut_off`.
pub(super) fn survey(window: &[Phrase], is_cut_off: bool, shape: Shape) -> Parsed<Style> {
    let found = try_each_syntax(window, is_cut_off, shape);
    // Among many quantities, one may be a solution by chance.
    let is_proven = |(form, evidence): &(&Form, &Evidence)| {
        evidence.valid > 0 && (form.syntax != Syntax::Digits || 4 * evidence.valid >= evidence.drafts)
    };
    let mut kept = Vec::from_iter(found.iter().filter(is_proven));
    kept.sort_by_key(|(_, evidence)| Reverse(evidence.explained));
    kept.truncate(MOST_FORMS);

    let in_use = if kept.is_empty() { Vec::from_iter(&found) } else { kept.clone() };
    for (_, evidence) in in_use {
        for (other, &(passing, first)) in &evidence.recast {
            if let Some(line) = first.filter(|_| passing > evidence.valid) {
                return Err(other.ambiguity(line));
            }
        }
    }
    if kept.is_empty() {
        kept.extend(found.iter().min_by_key(|(_, evidence)| Reverse((evidence.best, evidence.explained))));
    }
    // A row of 0 and 1 is a list too, but never a valid one.
    kept.sort_by_key(|(form, _)| !form.syntax.is_drawn());
    let starting_with_number = kept.iter().filter(|(form, _)| form.starts_with_number());
    Ok(Style {
        shape,
        forms: kept.iter().map(|&(form, _)| form.clone()).collect(),
        sizes: kept.iter().flat_map(|(_, evidence)| evidence.sizes.iter().copied()).collect(),
        first_numbers: starting_with_number.flat_map(|(_, own)| own.first_numbers.iter().copied()).collect(),
        drafts: kept.iter().map(|(_, evidence)| evidence.drafts).sum(),
    })
}

fn try_each_syntax(window: &[Phrase], is_cut_off: bool, shape: Shape) -> BTreeMap<Form, Evidence> {
    let mut found = BTreeMap::<Form, Evidence>::new();
    for syntax in Syntax::ALL {
        let mut gatherer = Gatherer::default();
        for phrase in window {
            gatherer.take(phrase, |phrase| parse_as(syntax, phrase, shape));
        }
        if let Some(draft) = gatherer.unfinished().filter(|draft| is_cut_off && starts_well(draft, window)) {
            found.entry(draft.form.clone()).or_default().add_valid(draft);
        }
        gatherer.finish();
        for draft in gatherer.finished.into_iter().filter(may_set_the_style) {
            found.entry(draft.form.clone()).or_default().add(draft, shape);
        }
    }
    found
}

/// A solution that outlasts the window can only be seen to start well.
fn starts_well(draft: &Draft, window: &[Phrase]) -> bool {
    let fills_window = draft.lines.first <= window[window.len() / 2].lines.first;
    let fits = draft.numbers.iter().all(|number| (0..=MAX_CHECKED_N.into()).contains(number));
    fills_window && fits && has_distinct_keys(draft)
}

fn has_distinct_keys(draft: &Draft) -> bool {
    BTreeSet::from_iter(draft.keys()).len() == draft.len()
}

/// Words round a number or two are prose, and so are rules.
fn may_set_the_style(draft: &Draft) -> bool {
    match draft.form.syntax {
        _ if draft.is_only_rules() => draft.len() > 2 && !draft.form.wording.starts_with('·'),
        Syntax::Grid if draft.has_a_queens_mark() => true,
        syntax if syntax.is_drawn() => draft.len() > 1,
        _ if !draft.form.has_words() || draft.form.has_brackets() => true,
        _ if draft.form.may_be_a_quantity() => draft.len() >= FEWEST_QUEENS,
        _ => draft.len() > 2,
    }
}

impl Evidence {
    fn add(&mut self, draft: Draft, shape: Shape) {
        if shape == Shape::Auto && matches!(draft.form.syntax, Syntax::Columns | Syntax::Stack) {
            self.try_other_shapes(&draft);
        }
        for draft in draft.recast(shape) {
            let (queens, is_valid) = (draft.len().min(FEWEST_QUEENS), draft.check().columns.is_ok());
            let is_board_like = draft.is_board_like();
            let is_unmistakable = is_board_like && queens == FEWEST_QUEENS && !draft.form.may_be_a_quantity();
            self.best = self.best.max(Likeness { is_unmistakable, is_board_like, queens, is_valid });
            self.drafts += 1;
            // Squares count double, or a grid's rows and its ruler would outweigh it as lists.
            self.explained += draft.numbers.len() + 2 * draft.squares();
            if is_valid && queens == FEWEST_QUEENS {
                self.add_valid(&draft);
            }
        }
    }

    fn add_valid(&mut self, draft: &Draft) {
        self.valid += 1;
        self.sizes.insert(draft.len());
        match draft.form.syntax {
            Syntax::Fen => self.first_numbers.extend(1..draft.len() as i64),
            Syntax::Grid if draft.form.wording.ends_with('0') => self.first_numbers.extend([0, 1]),
            _ => self.first_numbers.extend(&draft.numbers),
        }
    }

    fn try_other_shapes(&mut self, draft: &Draft) {
        let is_valid = |draft: &Draft| draft.len() >= FEWEST_QUEENS && draft.check().columns.is_ok();
        for other in [Shape::Numbered, Shape::SideBySide, Shape::Pairs, Shape::Grid] {
            if draft.clone().recast(other).iter().all(|part| part.len() < draft.len() && is_valid(part)) {
                let (passing, first) = self.recast.entry(other).or_default();
                *passing += 1;
                // Each column once, and not from 0 or 1, is likelier a wrong list than a solution's number.
                let is_list = other == Shape::Numbered
                    && draft.numbers[0] > 1
                    && has_distinct_keys(draft)
                    && draft.numbers[0] <= draft.len() as i64;
                *first = first.or((!is_valid(draft) && !is_list).then_some(draft.lines.first));
            }
        }
    }
}
