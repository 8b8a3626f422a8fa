//! Dates, as reports give them.

use std::time::{Duration, SystemTime};

/// The last second of the year 9999. A wrong clock or a forged journal may say more, which no date can show.
const LAST_SECOND: u64 = 253_402_300_799;

pub(crate) fn seconds_since_1970(time: SystemTime) -> u64 {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs()
}

/// The date and time in UTC, as in `2026-12-30T08:00:00Z`.
pub(crate) fn date_of(time: SystemTime) -> String {
    date_at(seconds_since_1970(time))
}

/// As [`date_of`], for these seconds since 1970.
pub(crate) fn date_at(seconds: u64) -> String {
    let time = SystemTime::UNIX_EPOCH + Duration::from_secs(seconds.min(LAST_SECOND));
    humantime::format_rfc3339_seconds(time).to_string()
}
