//! Reads a notation or a shape from the name that flags use for it.

use std::str::FromStr;

use super::print::Notation;
use super::read::Shape;
use crate::puzzle::{InputError, named};

impl FromStr for Notation {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        named(text, "notation", Self::ALL, Self::name)
    }
}

impl FromStr for Shape {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        named(text, "shape", Self::ALL, Self::name)
    }
}
