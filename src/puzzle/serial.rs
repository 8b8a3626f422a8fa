//! How values are serialised, where that is not as serde would do it. Each type here is for `#[serde(with)]`.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A count, as a string: Q(26) is past what a JSON number holds exactly.
pub(crate) struct AsText;

impl AsText {
    pub(crate) fn serialize<S: Serializer>(value: &impl Display, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(value)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
        from: D,
    ) -> Result<T, D::Error> {
        String::deserialize(from)?.parse().map_err(D::Error::custom)
    }
}

/// A count as a string, for use within a list or an option, where `#[serde(with)]` does not reach.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct CountText(#[serde(with = "AsText")] pub(crate) u128);

/// Rows of counts, each count as a string.
pub(crate) struct RowsAsText;

impl RowsAsText {
    pub(crate) fn serialize<S: Serializer>(rows: &[Vec<u128>], out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(rows.iter().map(|row| Vec::from_iter(row.iter().copied().map(CountText))))
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Vec<u128>>, D::Error> {
        let rows = Vec::<Vec<CountText>>::deserialize(from)?;
        Ok(rows.iter().map(|row| row.iter().map(|count| count.0).collect()).collect())
    }
}

/// A time, as a multiple of `SECONDS` seconds.
pub(crate) struct Time<const SECONDS: u32>;

pub(crate) type Seconds = Time<1>;
pub(crate) type Hours = Time<3600>;

impl<const SECONDS: u32> Time<SECONDS> {
    fn number(time: Duration) -> f64 {
        time.as_secs_f64() / f64::from(SECONDS)
    }

    fn time<E: Error>(number: f64) -> Result<Duration, E> {
        Duration::try_from_secs_f64(number * f64::from(SECONDS)).map_err(E::custom)
    }

    pub(crate) fn serialize<S: Serializer>(time: &Duration, out: S) -> Result<S::Ok, S::Error> {
        Self::number(*time).serialize(out)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
        Self::time(f64::deserialize(from)?)
    }
}

/// The least and the most hours.
pub(crate) struct RangeOfHours;

impl RangeOfHours {
    pub(crate) fn serialize<S: Serializer>(times: &[Duration; 2], out: S) -> Result<S::Ok, S::Error> {
        times.map(Hours::number).serialize(out)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<[Duration; 2], D::Error> {
        let [least, most] = <[f64; 2]>::deserialize(from)?;
        Ok([Hours::time(least)?, Hours::time(most)?])
    }
}
