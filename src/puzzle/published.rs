//! Published counts, and how a computed count compares with them. No published count is ever given as a result.

use std::fmt;

#[cfg(feature = "serde")]
use super::serial::CountText;

/// All solutions, by N: OEIS A000170 to N=27. Q(28) was found by both ColorSplit and pnqueens, and Q(29) by
/// pnqueens alone.
#[rustfmt::skip]
const TOTALS: [u128; 30] = [
    1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512, 95815104,
    666090624, 4968057848, 39029188884, 314666222712, 2691008701644, 24233937684440, 227514171973736,
    2207893435808352, 22317699616364044, 234907967154122528, 2564269152506723832, 28898919943828158328,
];

/// The largest N whose total two independent programs have found.
const LAST_CONFIRMED: u32 = 28;

/// Solutions up to rotation and reflection, by N: OEIS A002562, after the empty board.
#[rustfmt::skip]
const UNIQUE: [u128; 28] = [
    1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45752, 285053, 1846955, 11977939, 83263591,
    621012754, 4878666808, 39333324973, 336376244042, 3029242658210, 28439272956934, 275986683743434,
    2789712466510289, 29363495934315694,
];

/// Solutions that a half turn leaves unchanged, by N: OEIS A032522, after the empty board.
#[rustfmt::skip]
const HALF_TURN: [u128; 33] = [
    1, 1, 0, 0, 2, 2, 4, 8, 4, 16, 12, 48, 80, 136, 420, 1240, 3000, 8152, 18104, 44184, 144620, 375664,
    1250692, 3581240, 11675080, 34132592, 115718268, 320403024, 1250901440, 3600075088, 14589438024,
    43266334696, 181254386312,
];

/// Solutions by the column of the first row's queen, for N from 1, up to the middle: OEIS A059963.
#[rustfmt::skip]
const FIRST_ROW: [&[u128]; 12] = [
    &[1], &[0], &[0, 0], &[0, 1], &[2, 2, 2], &[0, 1, 1], &[4, 7, 6, 6], &[4, 8, 16, 18], &[28, 30, 47, 44, 54],
    &[64, 48, 65, 93, 92], &[96, 219, 209, 295, 346, 350], &[500, 806, 1165, 1359, 1631, 1639],
];

/// A count that others have published.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Published {
    /// The count.
    pub value: u128,
    /// Whether a second, independent program has found it too.
    pub confirmed: bool,
}

impl Published {
    pub(crate) fn total(n: u32) -> Option<Self> {
        TOTALS.get(n as usize).map(|&value| Self { value, confirmed: n <= LAST_CONFIRMED })
    }

    pub(crate) fn unique(n: u32) -> Option<Self> {
        UNIQUE.get(n as usize).map(|&value| Self { value, confirmed: true })
    }
}

/// The solutions for each column of the first row's queen. The right half mirrors the left.
pub(crate) fn first_row_counts(n: u32) -> Option<Vec<u128>> {
    let n = n as usize;
    let left_half = FIRST_ROW.get(n.checked_sub(1)?)?;
    Some((0..n).map(|column| left_half[column.min(n - 1 - column)]).collect())
}

pub(crate) fn half_turn_solutions(n: u32) -> u128 {
    HALF_TURN[n as usize]
}

/// How a computed count stands to the published one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "VerdictFields", from = "VerdictFields")
)]
#[non_exhaustive]
pub enum Verdict {
    /// The computed count equals the published one.
    Match(Published),
    /// The computed count differs from the published one.
    Mismatch(Published),
    /// There is nothing to compare with.
    Unpublished,
}

impl Verdict {
    pub(crate) fn of(count: u128, published: Option<Published>) -> Self {
        match published {
            Some(published) if published.value == count => Self::Match(published),
            Some(published) => Self::Mismatch(published),
            None => Self::Unpublished,
        }
    }

    /// The count that was compared with.
    pub fn published(self) -> Option<Published> {
        match self {
            Self::Match(published) | Self::Mismatch(published) => Some(published),
            Self::Unpublished => None,
        }
    }

    /// Whether the computed count must be wrong: it differs from a confirmed one.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Mismatch(Published { confirmed: true, .. }))
    }
}

/// A [`Verdict`] as it is serialised, among the fields of its count.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
struct VerdictFields {
    verdict: String,
    published: Option<CountText>,
    published_confirmed: Option<bool>,
}

#[cfg(feature = "serde")]
impl From<Verdict> for VerdictFields {
    fn from(verdict: Verdict) -> Self {
        let name = match verdict {
            Verdict::Match(_) => "match",
            Verdict::Mismatch(_) => "mismatch",
            Verdict::Unpublished => "unpublished",
        };
        Self {
            verdict: name.to_owned(),
            published: verdict.published().map(|published| CountText(published.value)),
            published_confirmed: verdict.published().map(|published| published.confirmed),
        }
    }
}

#[cfg(feature = "serde")]
impl From<VerdictFields> for Verdict {
    fn from(fields: VerdictFields) -> Self {
        match fields.published.zip(fields.published_confirmed) {
            Some((CountText(value), confirmed)) if fields.verdict == "match" => {
                Self::Match(Published { value, confirmed })
            }
            Some((CountText(value), confirmed)) => Self::Mismatch(Published { value, confirmed }),
            None => Self::Unpublished,
        }
    }
}

/// A phrase that follows the count, such as "matches the published count".
impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Match(_) => write!(out, "matches the published count")?,
            Self::Mismatch(published) => write!(out, "differs from the published count {}", published.value)?,
            Self::Unpublished => write!(out, "has no published count to compare with")?,
        }
        let unconfirmed = self.published().is_some_and(|published| !published.confirmed);
        out.write_str(if unconfirmed { " (which is unconfirmed)" } else { "" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_confirmed_count_can_fail_a_computed_one() {
        let verdicts = [28, 29, 30].map(|n| Verdict::of(1, Published::total(n)));
        assert_eq!(verdicts.map(Verdict::is_failure), [true, false, false]);
        assert!(verdicts[1].to_string().ends_with("28898919943828158328 (which is unconfirmed)"));
    }

    #[test]
    fn the_totals_equal_the_half_turn_counts_modulo_eight() {
        assert!((2..TOTALS.len()).all(|n| TOTALS[n] % 8 == HALF_TURN[n] % 8));
    }
}
