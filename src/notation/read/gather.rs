//! Joins the drafts of a solution that takes several phrases, and finds where it ends.

use std::collections::BTreeSet;

use super::draft::{Draft, FEWEST_QUEENS, Syntax};
use super::parsers::parse;
use super::phrases::{OPENERS, Pause, Phrase};
use super::rows::Row;
use crate::notation::cells::{BLANK, DrawnRow, is_frame};

/// A draft that the next phrase may add to.
#[derive(Debug)]
struct OpenDraft {
    draft: Draft,
    /// The wording of its last phrase, and the queens on its last line.
    last_wording: String,
    on_last_line: usize,
    is_bracketed: bool,
    /// Whether its lines have blank ones or rules between them, which then end nothing. Its second line shows that.
    is_spaced: Option<bool>,
    /// Its keys, from when a second phrase first asks for them.
    keys: BTreeSet<i64>,
}

#[derive(Debug, Default)]
pub(super) struct Gatherer {
    open: Option<OpenDraft>,
    /// Whether a rule stands before the next phrase. It counts as a blank line.
    follows_rule: bool,
    pub(super) finished: Vec<Draft>,
}

impl Gatherer {
    /// Adds the phrase to the open draft, or else starts those that `read` finds in it.
    pub(super) fn take(&mut self, phrase: &Phrase, read: impl FnOnce(&Phrase) -> Vec<Draft>) {
        let pause = phrase.pause.max(if std::mem::take(&mut self.follows_rule) {
            Pause::BlankLine
        } else {
            Pause::SameLine
        });
        if is_frame(&phrase.text) {
            self.follows_rule = true;
            return;
        }
        if self.open.as_mut().is_some_and(|open| open.extend(phrase, pause)) {
            return;
        }
        let drafts = read(phrase);
        let is_mid_board = self.open.as_ref().is_some_and(OpenDraft::lacks_rows);
        if drafts.iter().all(|draft| is_mid_board && draft.is_only_rules()) && is_rule(phrase) {
            self.follows_rule = true;
            return;
        }
        if pause != Pause::SameLine {
            self.finish();
        }
        for draft in drafts {
            self.finish();
            let (last_wording, on_last_line) = (draft.form.wording.clone(), draft.len());
            let is_bracketed = !phrase.label.is_empty();
            self.open = Some(OpenDraft {
                draft,
                last_wording,
                on_last_line,
                is_bracketed,
                is_spaced: None,
                keys: BTreeSet::new(),
            });
        }
    }

    pub(super) fn finish(&mut self) {
        self.finished.extend(self.open.take().map(|open| open.draft));
    }

    pub(super) fn unfinished(&self) -> Option<&Draft> {
        self.open.as_ref().map(|open| &open.draft)
    }
}

fn is_rule(phrase: &Phrase) -> bool {
    !phrase.text.contains(char::is_alphanumeric)
        && DrawnRow::of(&phrase.text).as_ref().and_then(Row::of).is_some_and(|row| row.may_be_a_rule())
}

impl OpenDraft {
    /// Adds the phrase, if it goes on with this draft.
    fn extend(&mut self, phrase: &Phrase, pause: Pause) -> bool {
        let syntax = self.draft.form.syntax;
        let may_go_on = match syntax {
            _ if pause == Pause::Closed || self.draft.damage.is_some() => false,
            Syntax::Fen | Syntax::Digits => false,
            Syntax::Columns => pause == Pause::Wrap && !self.is_bracketed && phrase.label.is_empty(),
            _ => true,
        };
        let Some(Ok([next])) = may_go_on.then(|| <[Draft; 1]>::try_from(parse(syntax, phrase))) else {
            return false;
        };
        if self.keys.is_empty() {
            self.keys.extend(self.draft.keys());
        }
        // The next solution soon has a key again, and the rest of this one has none.
        let repeats = 2 * next.keys().filter(|key| self.keys.contains(key)).count() > next.len();
        let is_parted = pause == Pause::BlankLine && self.is_spaced == Some(false);
        let goes_on = match syntax.is_drawn() {
            true => !(is_parted && repeats) && self.takes_row(&next),
            false => self.takes_queens(&next, pause, repeats, is_parted),
        };
        if goes_on {
            self.is_spaced =
                self.is_spaced.or((pause != Pause::SameLine).then_some(pause == Pause::BlankLine));
            self.on_last_line = next.len() + if pause == Pause::SameLine { self.on_last_line } else { 0 };
            self.keys.extend(next.keys());
            self.draft.lines.extend(next.lines);
            self.draft.numbers.extend(next.numbers);
            self.draft.rows.extend(next.rows);
            self.last_wording = next.form.wording;
        }
        goes_on
    }

    fn takes_queens(&self, next: &Draft, pause: Pause, repeats: bool, is_parted: bool) -> bool {
        let (len, syntax) = (self.draft.len(), next.form.syntax);
        let is_next_solution = repeats && (self.on_last_line > 1 || self.is_full());
        // Only the first phrase of a list has its label.
        let unlabelled = |wording: &'_ str| wording[wording.rfind(OPENERS).unwrap_or(0)..].to_owned();
        let is_same_list = || unlabelled(&self.last_wording).ends_with(&unlabelled(&next.form.wording));
        match pause {
            // The next solution would have the label too.
            _ if syntax == Syntax::Columns && !self.draft.form.is_bare() => next.form.is_bare() && len > 1,
            _ if syntax == Syntax::Columns => next.form.is_bare() && !is_next_solution,
            Pause::SameLine => is_same_list(),
            Pause::Wrap => is_same_list() && !is_next_solution,
            _ if next.form.wording != self.last_wording || self.on_last_line > 1 || next.len() > 1 => false,
            _ if is_parted => !(repeats || syntax == Syntax::Stack && self.is_full()),
            _ => !is_next_solution,
        }
    }

    /// Whether it has each key from 0 or 1 up, and so could end here.
    fn is_full(&self) -> bool {
        let len = self.draft.len();
        let is_run =
            |(&first, &last): (&i64, &i64)| (0..=1).contains(&first) && last - first == len as i64 - 1;
        let has_its_ranks = || self.draft.numbers.iter().all(|&rank| rank <= len as i64);
        len >= FEWEST_QUEENS
            && self.keys.len() == len
            && self.keys.first().zip(self.keys.last()).is_some_and(is_run)
            && (self.draft.form.syntax != Syntax::Squares || has_its_ranks())
    }

    /// A rule of the board's own background is its first row only if the board is short without it.
    fn takes_row(&mut self, next: &Draft) -> bool {
        let without_background = |wording: &str| wording.chars().rev().skip(1).collect::<String>();
        let ([first, ..], [row]) = (&self.draft.rows[..], &next.rows[..]) else { return false };
        let is_alike = self.on_last_line == 1 || self.is_bracketed;
        let is_same_board = if self.draft.is_only_rules() || row.may_be_a_rule() {
            next.form.wording == self.draft.form.wording && row.width == first.width
        } else {
            without_background(&next.form.wording) == without_background(&self.draft.form.wording)
                && (row.width == first.width
                    || first.width as usize >= FEWEST_QUEENS
                        && row.has(|mark| mark == first.background() && mark != BLANK))
        };
        if !is_alike || !is_same_board {
            return false;
        }
        if !self.lacks_rows() && first.may_be_a_rule() && !row.may_be_a_rule() && !self.draft.is_only_rules()
        {
            self.draft.lines.count -= u64::from(first.background() != BLANK);
            self.draft.lines.first += 1;
            self.draft.rows.remove(0);
        }
        self.lacks_rows()
    }

    fn lacks_rows(&self) -> bool {
        self.draft.rows.first().is_some_and(|first| self.draft.rows.len() < first.width as usize)
    }
}
