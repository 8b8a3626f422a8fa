//! The forms in which a text has its solutions, and so how each of its phrases is read.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::draft::{Draft, FEWEST_QUEENS, Form, Syntax};
use super::parsers::parse_as;
use super::phrases::{Pause, Phrase};
use super::shape::Shape;
use super::tokens;
use super::tokens::{UNPLACED, wording};

#[derive(Debug)]
pub(super) struct Style {
    pub(super) shape: Shape,
    /// Those that gave valid solutions at the start of the text. If none did, the one that came nearest.
    pub(super) forms: Vec<Form>,
    /// The sizes of those solutions, and the numbers that their lines can start with.
    pub(super) sizes: BTreeSet<usize>,
    pub(super) first_numbers: BTreeSet<i64>,
    /// The drafts in these forms at the start of the text, valid or not.
    pub(super) drafts: usize,
}

impl Style {
    pub(super) fn owns(&self, form: &Form) -> bool {
        self.forms.contains(form)
    }

    pub(super) fn has(&self, is_wanted: impl Fn(Syntax) -> bool) -> bool {
        self.forms.iter().any(|form| is_wanted(form.syntax))
    }

    /// Whether a line of the text's solutions could start with this number.
    pub(super) fn may_start_with(&self, number: i64) -> bool {
        let is_first = |number: i64| self.first_numbers.contains(&number);
        is_first(number)
            || self.has(|own| own == Syntax::Digits)
                && number < 1000
                && number.to_string().bytes().all(|digit| is_first(i64::from(digit) - i64::from(b'0')))
    }

    /// The drafts in a phrase. It is in one of the text's forms if it can be, and else in the syntax that explains most.
    pub(super) fn read(&self, phrase: &Phrase) -> Vec<Draft> {
        let parsed = |syntax| parse_as(syntax, phrase, self.shape);
        let mut in_own_syntaxes = self.forms.iter().map(|form| parsed(form.syntax));
        let own = in_own_syntaxes
            .find(|drafts| drafts.iter().any(|draft| self.owns(&draft.form)))
            .unwrap_or_default();
        let is_short =
            |draft: &Draft| draft.form.syntax == Syntax::Columns && !self.sizes.contains(&draft.len());
        if !own.iter().all(is_short) {
            return own;
        }
        // Outside a grid of 0 and 1, such a line is a list that was never filled.
        let others = Syntax::ALL
            .into_iter()
            .map(parsed)
            .filter(|drafts| !drafts.iter().any(Draft::is_drawn_in_digits));
        let other = others
            .min_by_key(|drafts| Reverse(drafts.iter().map(explained).sum::<usize>()))
            .unwrap_or_default();
        let is_whole = |drafts: &[Draft]| drafts.iter().any(|draft| draft.len() >= FEWEST_QUEENS);
        if is_whole(&own) {
            own
        } else if is_whole(&other) && other[0].form.syntax != Syntax::Digits {
            other
        } else if let Some(spoilt) = self.forms.iter().find_map(|form| self.garbled(form, phrase)) {
            vec![spoilt]
        } else if !own.is_empty() && !is_whole(&other) {
            own
        } else if let Some(form) =
            self.forms.iter().find(|form| own.is_empty() && is_unfinished(form, phrase))
        {
            vec![Draft::damaged(form, phrase, 0, "its queens are missing")]
        } else {
            other
        }
    }

    /// A phrase that starts as `form` does and has as many things as its solutions, though not all are queens.
    fn garbled(&self, form: &Form, phrase: &Phrase) -> Option<Draft> {
        skeleton(phrase).strip_prefix(form.label()).filter(|_| !form.syntax.is_drawn())?;
        let after_label = phrase.text.rsplit([':', '=']).next().filter(|_| !form.label().is_empty());
        let body = after_label.unwrap_or(&phrase.text);
        let has_commas = body.contains(',');
        let words = body
            .split(|mark: char| mark.is_whitespace() && !has_commas || "[](){},;|".contains(mark))
            .map(str::trim);
        let is_wording = |word: &str| tokens::has_words(word) && form.wording.contains(&wording(word));
        let most = self.sizes.last()? + 1;
        let things = Vec::from_iter(words.filter(|word| !word.is_empty() && !is_wording(word)).take(most));
        let size = self.sizes.iter().find(|&&size| has_the_look(form, &things, size))?;
        Some(Draft::damaged(form, phrase, *size, "not all of its queens can be read"))
    }
}

fn skeleton(phrase: &Phrase) -> String {
    phrase.label.clone() + &wording(&phrase.text)
}

/// Whether the phrase has the label of `form` with no queens after it, or stops within that form's wording.
fn is_unfinished(form: &Form, phrase: &Phrase) -> bool {
    let (own, label) = (skeleton(phrase), form.label());
    let has_label = !label.trim_matches('#').is_empty()
        && own
            .strip_prefix(label)
            .is_some_and(|rest| label.ends_with([':', '=']) || !tokens::has_words(rest));
    let may_be_cut = phrase.is_unfinished || own.len() > label.len() && !form.syntax.is_drawn();
    // A lone number is ruled on by its value.
    has_label && phrase.pause != Pause::SameLine
        || may_be_cut && own.len() > usize::from(own == "#") && form.wording.starts_with(&own)
}

/// Whether these things would be a solution of this size, but for some that are no queens.
fn has_the_look(form: &Form, things: &[&str], size: usize) -> bool {
    let is_queen = |thing: &str| {
        let file = usize::from(form.syntax == Syntax::Squares);
        tokens::numbers(thing).next().is_some_and(|number| number.span == (file..thing.len()))
    };
    let queens = things.iter().filter(|thing| is_queen(thing)).count();
    let are_the_rest_marks = || things.iter().all(|thing| is_queen(thing) || thing.chars().count() == 1);
    let has_the_digits = |thing: &&str| {
        let lengths =
            tokens::numbers(thing).map(|own| if own.value == UNPLACED { 1 } else { own.span.len() });
        let digits = lengths.sum::<usize>();
        !is_queen(thing)
            && (digits.abs_diff(size) <= 1 && thing.len() >= size
                || thing.len() == size && 2 * digits >= size)
    };
    match form.syntax {
        Syntax::Digits => {
            things.len() <= 1 + usize::from(form.wording != "#") && things.iter().any(has_the_digits)
        }
        Syntax::Columns | Syntax::Squares if things.len() == size && queens < size => {
            2 * queens > size || queens > 0 && are_the_rest_marks()
        }
        _ => false,
    }
}

/// How many of a phrase's numbers and marks are in the draft.
fn explained(draft: &Draft) -> usize {
    match draft.form.syntax {
        // A lone number is digits if it has enough, and else it may be the first of a stack.
        Syntax::Digits if draft.len() >= FEWEST_QUEENS => 3,
        Syntax::Digits => 0,
        Syntax::Stack => 2,
        syntax if syntax.is_drawn() && draft.squares() < FEWEST_QUEENS && !draft.has_a_queens_mark() => 0,
        _ => draft.numbers.len() + draft.squares(),
    }
}
