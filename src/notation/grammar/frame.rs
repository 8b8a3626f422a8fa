//! What stands round solutions and boards, and says nothing of them: dividers, the names of columns, and comments.

use super::signs::{BARS, is_padding, unquoted};

/// Whether the line is ruled, as `-----`, `* * *`, `+---+---+` and `├───┤` are.
pub(in crate::notation) fn is_divider(text: &str) -> bool {
    let text = text.trim_matches(is_padding);
    let text = unquoted(text).unwrap_or(text);
    let mut signs = text.chars().filter(|sign| !sign.is_whitespace());
    // Three or more of one sign.
    let is_repeated = signs.next().is_some_and(|first| {
        "-=+*_~#`".contains(first) && signs.clone().nth(1).is_some() && signs.all(|sign| sign == first)
    });
    let is_dash = |sign: char| matches!(sign, '-' | '=' | '+');
    let is_line = |sign: char| ('─'..='╿').contains(&sign) && !BARS.contains(&sign);
    let is_joint = |sign: char| sign == ':' || sign == ' ' || BARS.contains(&sign);
    let is_frame = text.chars().all(|sign| is_dash(sign) || is_line(sign) || is_joint(sign))
        && (text.contains(is_line) || text.split(is_joint).any(|dashes| dashes.len() > 1));
    is_repeated || is_frame
}

/// A line that names the columns of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::notation) enum Ruler {
    /// `a b c d`.
    Letters,
    /// `0 1 2 3` or `1234`, with this many numbers.
    Numbers(usize),
}

impl Ruler {
    /// Reads a ruler of three columns or more.
    pub(in crate::notation) fn read(text: &str) -> Option<Self> {
        let is_gap = |sign: char| is_padding(sign) || sign == '"' || BARS.contains(&sign);
        let text = text.trim_matches(is_gap);
        if text.contains(is_gap) {
            Self::of_names(text.split(is_gap).filter(|name| !name.is_empty()))
        } else {
            Self::of_names(text.split_inclusive(|_| true))
        }
    }

    fn of_names<'a>(mut names: impl Iterator<Item = &'a str>) -> Option<Self> {
        // The names must count up one by one, from the first.
        let (first, is_letters) = match names.next()? {
            "0" => (0, false),
            "1" => (1, false),
            "a" | "A" => (0, true),
            _ => return None,
        };
        let mut width = 1;
        for name in names {
            let wanted = first + width;
            let fits = match name.as_bytes() {
                [letter] if is_letters => {
                    usize::from(letter.to_ascii_lowercase()) == usize::from(b'a') + wanted
                }
                // A wide board's columns may have their last digit alone.
                _ => !is_letters && name.parse().is_ok_and(|number| [wanted, wanted % 10].contains(&number)),
            };
            if !fits {
                return None;
            }
            width += 1;
        }
        (width > 2).then_some(if is_letters { Self::Letters } else { Self::Numbers(width) })
    }
}

/// The text before its comment. A comment starts with `# `, `//` or `%`, at the start or after a number or a bracket.
///
/// The caller first makes sure that the line is no row, since these signs may also be marks.
pub(in crate::notation) fn before_comment(text: &str) -> &str {
    let starts_comment = |&at: &usize| {
        let (before, rest) = text.split_at(at);
        let is_marker = rest == "#" || ["# ", "#\t", "//", "%"].iter().any(|marker| rest.starts_with(marker));
        let follows_solution = || {
            let solution = before.trim_end_matches(|sign| is_padding(sign) || sign == '.');
            before.ends_with(char::is_whitespace)
                && rest.len() > 2
                && solution.ends_with(|sign: char| sign.is_ascii_digit() || "])}".contains(sign))
        };
        is_marker && (before.trim_start().is_empty() || follows_solution())
    };
    let mut markers = text.bytes().enumerate().filter(|(_, byte)| b"#/%".contains(byte)).map(|(at, _)| at);
    markers.find(starts_comment).map_or(text, |at| text[..at].trim_end())
}
