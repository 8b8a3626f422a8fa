//! Parsers for the values of arguments. Each error says what to write instead.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::notation::{Notation, Shape};
use crate::puzzle::Engine;
use crate::puzzle::limits::{MAX_CHECKED_N, MAX_N};
use crate::simd::Kernel;

/// No command takes a longer list.
const LONGEST_LIST: usize = 1 << 16;

type ParsedValue<T> = Result<T, String>;

/// The N of a board to count.
pub fn size(text: &str) -> ParsedValue<u32> {
    let cause = match (text.parse::<u32>(), text.parse::<f64>()) {
        (Ok(n), _) if n <= MAX_N => return Ok(n),
        (_, Ok(n)) if n < 0.0 => "N cannot be negative",
        (_, Ok(n)) if n > f64::from(MAX_N) => "N is too large",
        _ => "N must be a whole number",
    };
    Err(format!("{cause}: give 0 to {MAX_N}"))
}

/// One board, or a list of them, which prints differently even when it has one member.
#[derive(Clone)]
pub enum Sizes {
    One(u32),
    Several(Vec<u32>),
}

pub fn sizes(text: &str) -> ParsedValue<Sizes> {
    if text.contains("..") || text.contains(',') {
        size_list(text).map(|sizes| Sizes::Several(sizes.0))
    } else {
        size(text).map(Sizes::One).map_err(|cause| cause + ", or a range such as 4..8")
    }
}

/// `A..B` with both ends, or a lone `A`.
fn range<T: PartialOrd>(text: &str, end: fn(&str) -> ParsedValue<T>) -> ParsedValue<RangeInclusive<T>> {
    let (first, last) = text.split_once("..=").or(text.split_once("..")).unwrap_or((text, text));
    if first != last && (first.is_empty() || last.is_empty()) {
        return Err("a range needs both its ends, as in 4..6".to_owned());
    }
    let range = end(first)?..=end(last)?;
    if range.is_empty() { Err(format!("the range runs backward: write {last}..{first}")) } else { Ok(range) }
}

/// A number of threads. The upper limit is left to the library, which knows it for each job.
pub fn threads(text: &str) -> ParsedValue<usize> {
    match text.trim().parse() {
        Err(_) if text.parse::<f64>().is_ok_and(|threads| threads > 1e9) => {
            Err("that is too many threads".to_owned())
        }
        Ok(0) | Err(_) => Err("a number of threads is a whole number from 1".to_owned()),
        Ok(threads) => Ok(threads),
    }
}

/// The number of units in an audit's sample.
pub fn sample_size(text: &str) -> ParsedValue<NonZeroUsize> {
    text.parse().map_err(|_| "a sample is a whole number of units, from 1".to_owned())
}

/// A list that is written as one argument. Clap would take a bare `Vec` for a repeated flag.
#[derive(Clone, Default)]
pub struct Several<T>(pub Vec<T>);

/// Numbers and ranges, parted by commas.
fn list<T: PartialOrd>(text: &str, one: fn(&str) -> ParsedValue<T>, what: &str) -> ParsedValue<Several<T>>
where
    RangeInclusive<T>: Iterator<Item = T>,
{
    let mut list = Vec::new();
    for item in text.split(',') {
        let members =
            range(item.trim(), one).map_err(|cause| format!("{cause}; a list is like 1,2,6 or 1..16"))?;
        list.extend(members.take(LONGEST_LIST + 1));
        if list.len() > LONGEST_LIST {
            return Err(format!("that is too many {what}"));
        }
    }
    Ok(Several(list))
}

pub fn thread_list(text: &str) -> ParsedValue<Several<usize>> {
    list(text, threads, "threads")
}

pub fn size_list(text: &str) -> ParsedValue<Several<u32>> {
    list(text, size, "boards")
}

/// The sizes of solutions to check, which go far past those of boards to count.
pub fn checked_sizes(text: &str) -> ParsedValue<Several<u32>> {
    let size = |text: &str| {
        let size = text.parse().ok().filter(|n| (1..=MAX_CHECKED_N).contains(n));
        size.ok_or(format!("a size is a whole number from 1 to {MAX_CHECKED_N}"))
    };
    list(text, size, "sizes")
}

pub fn depth_list(text: &str) -> ParsedValue<Several<u32>> {
    let depth = |text: &str| size(text).map_err(|_| format!("give a number of rows, up to {MAX_N}"));
    list(text, depth, "numbers of rows")
}

/// A set of rows in hexadecimal, with bit r for row r.
pub fn mask(text: &str) -> ParsedValue<u32> {
    let digits = text.strip_prefix("0x").or(text.strip_prefix("0X")).unwrap_or(text).replace('_', "");
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Err("the rows are a hex mask, such as 0x333".to_owned());
    }
    u32::from_str_radix(&digits, 16)
        .map_err(|_| format!("the mask is wider than any board: N goes up to {MAX_N}"))
}

/// A length of time, such as `90s` or `1h30m`.
pub fn time(text: &str) -> ParsedValue<Duration> {
    const NO_TIME: &str = "give a time with its unit, such as 300ms, 90s, 5m or 2h";
    const TOO_LONG: &str = "that time is too long, or too precise";
    // The parser panics where a sum of terms just overflows, so it is given one at a time.
    let characters = Vec::from_iter(text.trim().chars());
    let terms = characters.chunk_by(|before, next| !before.is_alphabetic() || next.is_alphabetic());
    let mut sum = None;
    for term in terms {
        sum = Some(match humantime::parse_duration(&String::from_iter(term)) {
            Ok(time) => time.checked_add(sum.unwrap_or_default()).ok_or(TOO_LONG)?,
            Err(humantime::DurationError::NumberOverflow) => return Err(TOO_LONG.to_owned()),
            Err(_) => return Err(NO_TIME.to_owned()),
        });
    }
    Ok(sum.ok_or(NO_TIME)?)
}

/// Parses `5%` as the share 0.05. The % is required, since a bare 0.05 could be meant either way.
pub fn percentage(text: &str) -> ParsedValue<f64> {
    let number = text.trim().strip_suffix('%').and_then(|number| number.trim().parse::<f64>().ok());
    let number = number.filter(|number| number.is_finite() && *number >= 0.0);
    Ok(number.ok_or("give a percentage that ends in %, such as 5%")? / 100.0)
}

pub fn engine() -> impl TypedValueParser<Value = Engine> {
    one_of([&[Engine::Auto], Engine::ALL].concat(), Engine::name)
}

pub fn kernel() -> impl TypedValueParser<Value = Kernel> {
    one_of([&[Kernel::Auto], Kernel::ALL].concat(), Kernel::name)
}

pub fn notation() -> impl TypedValueParser<Value = Notation> {
    one_of(Notation::ALL.to_vec(), Notation::name)
}

pub fn shape() -> impl TypedValueParser<Value = Shape> {
    one_of(Shape::ALL.to_vec(), Shape::name)
}

/// A parser that takes the name of one of `choices`, and lets clap list the names in its help.
fn one_of<T: Copy + Send + Sync + 'static>(
    choices: Vec<T>,
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|&choice| name(choice))).try_map(move |text| {
        choices.iter().copied().find(|&choice| name(choice) == text).ok_or("no such choice")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_the_sum_of_its_terms_or_is_refused() {
        for (text, milliseconds) in
            [("0", 0), ("1h30m", 5_400_000), (" 1 s 1000ms ", 2000), ("1.5s 500000µs", 2000)]
        {
            assert_eq!(time(text), Ok(Duration::from_millis(milliseconds)), "{text}");
        }
        for text in
            ["18446744073709551615s 1000ms", "500ms18446744073709551615s500ms", "99999999999999999999s"]
        {
            assert!(time(text).unwrap_err().contains("too long"), "{text}");
        }
        for text in ["", "5", "h", "-1s", "2 parsecs"] {
            assert!(time(text).unwrap_err().contains("with its unit"), "{text}");
        }
    }
}
