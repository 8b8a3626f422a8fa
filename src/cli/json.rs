//! The parts that the JSON reports of `count` and `merge` share. Each report is a struct beside its command, which flattens
//! [`AnswerJson`] and [`MethodJson`] into itself.
//!
//! A new field of [`Count`] stops [`AnswerJson::with_branches`] from compiling, until it has been given a place in one of the two parts.
//! A count with `--journal` has no [`MethodJson`]: its report takes those fields from the `JournalRun`.

use std::time::Duration;

use serde::Serialize;

use crate::puzzle::serial::{CountText, Seconds};
use crate::puzzle::{Branch, Breakdown, Classes, Count, Engine, Square, Verdict};
use crate::simd::Kernel;

/// What was counted, and what came out.
#[derive(Serialize)]
pub struct AnswerJson<'a, B = &'a Branch> {
    /// Null if no journal has said what is counted yet.
    n: Option<u32>,
    /// Null until the count is whole.
    count: Option<CountText>,
    #[serde(flatten)]
    verdict: Option<Verdict>,
    /// Only a report on journals has this field, which is null where the check does not apply.
    #[serde(skip_serializing_if = "Option::is_none")]
    agrees_modulo_8: Option<Option<bool>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    branches: Option<Vec<B>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    squares: Option<Vec<Vec<CountText>>>,
    #[serde(flatten)]
    classes: Option<Classes>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    queens: &'a [Square],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    blocked: &'a [Square],
}

impl<'a> AnswerJson<'a> {
    /// The answer has branches or squares only if `breakdown` asked for them.
    pub fn of(count: &'a Count, breakdown: Breakdown) -> Self {
        Self::with_branches(count, breakdown, |branch| branch)
    }

    /// The answer that journals add up to, which has no count while units are missing.
    pub fn of_journals(n: Option<u32>, count: Option<&'a Count>, breakdown: Breakdown) -> Self {
        match count {
            Some(count) => {
                Self { agrees_modulo_8: Some(count.agrees_modulo_eight), ..Self::of(count, breakdown) }
            }
            None => Self {
                n,
                count: None,
                verdict: None,
                agrees_modulo_8: None,
                branches: None,
                squares: None,
                classes: None,
                queens: &[],
                blocked: &[],
            },
        }
    }
}

impl<'a, B> AnswerJson<'a, B> {
    /// As [`AnswerJson::of`], with each branch as `describe` gives it.
    pub fn with_branches(count: &'a Count, breakdown: Breakdown, describe: impl Fn(&'a Branch) -> B) -> Self {
        let Count {
            n,
            total,
            verdict,
            branches,
            squares,
            classes,
            queens,
            blocked,
            // `of_journals` adds the check modulo 8.
            agrees_modulo_eight: _,
            // `MethodJson` reports how the count was made.
            engine: _,
            kernel: _,
            threads: _,
            split_rows: _,
            elapsed: _,
            resumed: _,
            // No report names the automatic journal.
            automatic_journal: _,
        } = count;
        let row_as_text = |row: &Vec<u128>| row.iter().copied().map(CountText).collect();
        Self {
            n: Some(*n),
            count: Some(CountText(*total)),
            verdict: Some(*verdict),
            agrees_modulo_8: None,
            branches: matches!(breakdown, Breakdown::Branches(_))
                .then(|| branches.iter().map(describe).collect()),
            squares: (breakdown == Breakdown::Squares).then(|| squares.iter().map(row_as_text).collect()),
            classes: *classes,
            queens,
            blocked,
        }
    }
}

/// How a count with no `--journal` was made.
#[derive(Serialize)]
pub struct MethodJson {
    engine: Engine,
    kernel: Kernel,
    threads: usize,
    split_rows: Option<u32>,
    #[serde(with = "Seconds")]
    seconds: Duration,
    resumed: bool,
}

impl MethodJson {
    pub fn of(count: &Count) -> Self {
        let &Count { engine, kernel, threads, split_rows, elapsed, resumed, .. } = count;
        Self { engine, kernel, threads, split_rows, seconds: elapsed, resumed }
    }
}
