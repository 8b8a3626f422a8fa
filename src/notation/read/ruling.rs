//! Whether a draft is a solution to be checked, is prose, or may be either.
//!
//! Prose is only what can be no solution of this text. What may be either stops the reading, since to check it could
//! fail a valid text, and to pass over it could pass a spoilt one.

use super::draft::{Draft, FEWEST_QUEENS, Syntax};
use super::phrases::OPENERS;
use super::shape::Shape;
use super::style::Style;
use super::tokens::{UNPLACED, has_letters};

/// Digits that run together name no more columns than this.
const MOST_DIGITS: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ruling {
    Solution,
    Prose,
    /// A spoilt solution, or else this.
    Either(&'static str),
    /// A spoilt solution, or else a header.
    MayBeHeader,
}

use Ruling::{Either, MayBeHeader, Prose, Solution};

const REMARK: Ruling = Either("a remark");
const OTHER_NUMBERS: Ruling = Either("numbers that are no queens");

/// A draft in its place.
#[derive(Clone, Copy)]
pub(super) struct Case<'a> {
    pub(super) style: &'a Style,
    pub(super) draft: &'a Draft,
    pub(super) is_valid: bool,
    /// Whether no solution stands before it.
    pub(super) is_first: bool,
    /// Whether the text has nothing else.
    pub(super) is_alone: bool,
}

impl Case<'_> {
    pub(super) fn rule(self) -> Ruling {
        let (draft, form) = (self.draft, &self.draft.form);
        if self.is_valid && draft.len() >= FEWEST_QUEENS {
            let is_chance =
                form.may_be_a_quantity() && !self.style.has(|own| own == form.syntax) && !self.is_near(0);
            if is_chance { Prose } else { Solution }
        } else if let Some(ruling) = self.header() {
            ruling
        } else if draft.damage.is_some() && draft.len() == 0 && self.is_own() {
            REMARK
        } else if form.syntax.is_drawn() {
            self.drawing()
        } else if let Some(ruling) = self.few_bare_numbers() {
            ruling
        } else if self.is_own() {
            self.list_in_own_form()
        } else {
            self.list_in_other_form()
        }
    }

    /// Numbers that only count, above a table or a drawn board.
    fn header(self) -> Option<Ruling> {
        let Self { style, draft, is_first, .. } = self;
        let may_head = is_first && self.is_near(0) && style.shape == Shape::Auto;
        match draft.form.syntax {
            _ if !draft.is_ruler() => None,
            _ if is_first && matches!(style.shape, Shape::Headed | Shape::Numbered) => Some(Prose),
            Syntax::Squares if self.is_own() => None,
            // `q1 q2 q3 q4` and `c0 c1 c2 c3` are off the board, and `c1 c2 c3 c4` is not.
            Syntax::Squares if !draft.is_board_like() || draft.numbers[1] == 0 => Some(Prose),
            Syntax::Squares => may_head.then_some(MayBeHeader),
            _ if style.has(Syntax::is_drawn) && draft.form.is_bare() && !self.is_own() => Some(Prose),
            Syntax::Columns if !self.is_own() || draft.form.is_bare() => may_head.then_some(MayBeHeader),
            _ => None,
        }
    }

    fn drawing(self) -> Ruling {
        let Self { style, draft, .. } = self;
        let width = draft.rows.first().map_or(0, |row| row.width as usize);
        let has_queens = draft.keys().next().is_some() || draft.has_a_queens_mark();
        let is_slight = match draft.form.syntax {
            Syntax::Fen => draft.len() < 3,
            _ => width < FEWEST_QUEENS || draft.len() < 3 && !draft.has_a_queens_mark(),
        };
        let is_several = style.sizes.iter().any(|&size| width > size && width.is_multiple_of(size));
        // A spreadsheet's empty rows are a board's rows of empty cells too.
        let may_be_filler = !self.is_own() || draft.form.wording.ends_with(", ");
        match (self.is_own(), draft.is_board_like()) {
            (false, _) | (_, false) if draft.is_only_rules() => Prose,
            _ if draft.squares() == 1 && has_queens && style.has(Syntax::is_drawn) => self.one_queen(true),
            (false, _) if is_slight => Prose,
            (_, true) if !has_queens && may_be_filler => Either("empty lines"),
            (_, true) => Solution,
            (true, false) if !has_queens => REMARK,
            (true, false) if !style.sizes.is_empty() && !is_several => Solution,
            (_, false) => Either("boards side by side, or a drawing of another kind"),
        }
    }

    /// Too few for the text's solutions even with a queen lost: a size or a total, unless a solution could start so.
    fn few_bare_numbers(self) -> Option<Ruling> {
        let Self { style, draft, .. } = self;
        let is_few = draft.len() < FEWEST_QUEENS && draft.len() + 1 < *style.sizes.first()?;
        let is_bare = draft.form.is_bare()
            && (draft.form.syntax.is_list() || draft.form.syntax == Syntax::Pairs && draft.len() == 1);
        let is_size =
            self.is_first && draft.numbers.iter().all(|&number| style.sizes.contains(&(number as usize)));
        (is_few && is_bare).then(|| match &draft.numbers {
            numbers if numbers.contains(&UNPLACED) => REMARK,
            numbers if !is_size && numbers.iter().all(|&own| style.may_start_with(own)) => {
                Either("a size or a total")
            }
            _ => Prose,
        })
    }

    fn list_in_own_form(self) -> Ruling {
        let Self { style, draft, .. } = self;
        let form = &draft.form;
        if draft.len() == 1
            && (self.is_valid || draft.numbers.contains(&UNPLACED) || !form.has_brackets() && !self.is_alone)
        {
            let is_plain = match form.wording.rsplit_once(OPENERS) {
                Some((label, list)) => {
                    (!has_letters(label) || label.ends_with([':', '=']))
                        && !has_letters(list)
                        && !list.contains('=')
                }
                None => !form.has_words() && (self.is_alone || form.syntax == Syntax::Squares),
            };
            return self.one_queen(is_plain);
        }
        // With no valid solution to go by, the form may be no solution's at all.
        let has_signs = draft.numbers.iter().any(|&number| number < UNPLACED);
        let is_strange = !draft.is_board_like() && (form.has_words() || has_signs);
        let is_row = !self.is_alone && draft.numbers.iter().filter(|&&number| number != 0).count() == 1;
        let is_named = ["sol", "queen", "answer"].iter().any(|word| form.wording.contains(word));
        if style.sizes.is_empty() && (is_strange || is_row || form.may_be_a_quantity() && !is_named) {
            OTHER_NUMBERS
        } else {
            Solution
        }
    }

    fn list_in_other_form(self) -> Ruling {
        let Self { style, draft, .. } = self;
        let (form, len) = (&draft.form, draft.len());
        let is_on_board = draft.numbers.iter().all(|&number| number <= len as i64 + 1);
        let either_if = |may_be_solution: bool, other| if may_be_solution { other } else { Prose };
        if len < FEWEST_QUEENS {
            let lacks_a_queen = len > 1 && is_on_board && self.is_near(1) && form.syntax != Syntax::Digits;
            either_if(!form.has_words() && (lacks_a_queen || draft.numbers == [UNPLACED]), REMARK)
        } else if form.may_be_a_quantity() {
            let is_possible = style.has(|own| own == form.syntax) && (self.is_near(1) || is_on_board);
            either_if(is_possible, Either("a labelled number"))
        } else if form.syntax == Syntax::Pairs && form.has_words() && !style.sizes.is_empty() {
            either_if(draft.is_board_like() && self.is_near(1), OTHER_NUMBERS)
        } else if form.syntax == Syntax::Digits && !self.is_near(1) {
            let is_possible = is_on_board && style.sizes.first().is_none_or(|&size| size <= MOST_DIGITS);
            either_if(is_possible || style.has(|own| own == Syntax::Digits), Either("a total"))
        } else if draft.is_board_like() && (self.is_near(1) || !form.has_words() || style.sizes.is_empty()) {
            Solution
        } else {
            OTHER_NUMBERS
        }
    }

    /// One queen is a solution only if the text has no other, and says so plainly.
    fn one_queen(self, is_plain: bool) -> Ruling {
        let is_only = self.style.sizes.is_empty() && self.style.drafts == 1 && self.is_first;
        match self.is_valid {
            true if is_only && is_plain => Solution,
            true => Either("the solution of N=1"),
            false => REMARK,
        }
    }

    fn is_own(self) -> bool {
        self.style.owns(&self.draft.form)
    }

    /// Whether it has within `slack` as many queens as some valid solution.
    fn is_near(self, slack: usize) -> bool {
        let len = self.draft.len();
        self.style.sizes.range(len.saturating_sub(slack)..=len + slack).next().is_some()
    }
}
