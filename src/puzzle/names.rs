//! Reads each option from the name that flags and reports use for it, in either letter case.

use std::str::FromStr;

use super::engine::Engine;
use super::input_error::InputError;
use crate::simd::Kernel;

/// The one of `all` whose `name` is `text`. The error calls such an option a `kind`, and lists the names.
pub(crate) fn named<T: Copy>(
    text: &str,
    kind: &'static str,
    all: &[T],
    name: fn(T) -> &'static str,
) -> Result<T, InputError> {
    let found = all.iter().copied().find(|&option| name(option).eq_ignore_ascii_case(text.trim()));
    found.ok_or_else(|| {
        let choices = Vec::from_iter(all.iter().copied().map(name)).join(", ");
        InputError::NoSuchName { text: text.to_owned(), kind, choices }
    })
}

/// ```
/// assert_eq!("backtrack".parse(), Ok(queencount::Engine::Backtrack));
/// ```
impl FromStr for Engine {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        named(text, "engine", &[&[Self::Auto], Self::ALL].concat(), Self::name)
    }
}

impl FromStr for Kernel {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        named(text, "kernel", &[&[Self::Auto], Self::ALL].concat(), Self::name)
    }
}
