//! Lines on stderr.

use std::fmt::Display;
use std::io;
use std::io::Write;

/// Writes one line. A stderr that cannot be written must not end a count, so errors are ignored.
pub fn say(message: impl Display) {
    let _ = io::stderr().write_all((printable(&message.to_string()) + "\n").as_bytes());
}

pub fn warn(message: impl Display) {
    say(format_args!("warning: {message}"));
}

pub fn error(message: impl Display) {
    say(format_args!("error: {message}"));
}

/// Escapes control characters, as in a file's name, so that a terminal shows them and does not obey them. Line breaks stay.
pub fn printable(text: &str) -> String {
    let show = |c: char| if c.is_control() && c != '\n' { c.escape_default().to_string() } else { c.into() };
    text.chars().map(show).collect()
}
