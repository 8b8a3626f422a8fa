//! Quantities as people read them.

use std::time::Duration;

pub const SECONDS_PER_HOUR: f64 = 3600.0;

/// A number with three significant digits, or more before the point.
pub fn number(value: f64) -> String {
    let decimals = if value > 0.0 { (2.0 - value.log10().floor()).clamp(0.0, 9.0) as usize } else { 0 };
    format!("{value:.decimals$}")
}

pub fn time(time: Duration) -> String {
    seconds(time.as_secs_f64())
}

/// A time in the largest unit of which it has at least two, or else in seconds or milliseconds.
pub fn seconds(seconds: f64) -> String {
    const UNITS: [(f64, &str); 4] =
        [(31_557_600.0, "years"), (86_400.0, "days"), (SECONDS_PER_HOUR, "h"), (60.0, "min")];
    let small = if seconds < 1.0 { (1e-3, "ms") } else { (1.0, "s") };
    let (size, unit) = UNITS.into_iter().find(|&(size, _)| seconds >= 2.0 * size).unwrap_or(small);
    format!("{} {unit}", number(seconds / size))
}

pub fn bytes(bytes: u64) -> String {
    let (size, unit) = if bytes < 1_000_000_000 { (1e6, "MB") } else { (1e9, "GB") };
    format!("{} {unit}", number(bytes as f64 / size))
}

/// A percentage that is rounded down, so that only the whole is 100%.
pub fn percent(fraction: f64) -> String {
    // Adding 0.0 turns -0.0 into 0.0.
    format!("{:.1}%", (fraction * 1e3).floor() / 10.0 + 0.0)
}

/// A count with its noun, as in "1 thread" and "2 threads".
pub fn several<T: std::fmt::Display + PartialEq + From<u8>>(count: T, noun: &str) -> String {
    format!("{count} {noun}{}", if count == T::from(1) { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_take_a_fitting_unit() {
        let shown = [0.0, 0.00123, 1.5, 119.0, 600.0, 36_000.0, 864_000.0, 1e11].map(seconds);
        assert_eq!(
            shown,
            ["0 ms", "1.23 ms", "1.50 s", "119 s", "10.0 min", "10.0 h", "10.0 days", "3169 years"]
        );
    }

    #[test]
    fn only_the_whole_is_a_hundred_percent() {
        assert_eq!([-0.0, 0.99999, 1.0].map(percent), ["0.0%", "99.9%", "100.0%"]);
    }
}
