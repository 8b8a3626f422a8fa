//! How a command ends when it does not succeed.

use std::fmt::Display;
use std::io;

use super::messages;
use crate::error::{Error, InputError};

/// The result of a command, or of one of its steps.
pub type Outcome<T = ()> = Result<T, Failure>;

/// The exit code of a command that was stopped, or has no whole result.
pub const INCOMPLETE: u8 = 3;

/// Each kind of failure has its own exit code, which [`Failure::report`] gives.
#[derive(Debug)]
pub enum Failure {
    /// A check failed, or reading or writing did.
    Failed(String),
    /// The arguments or an input make no sense.
    BadInput(String),
    /// The work was stopped, or the journals lack units.
    Incomplete(String),
    /// The reader of the output has all that it wants, as with `| head`. The command ends quietly, with exit code 0.
    ClosedPipe,
}

impl Failure {
    pub fn check(message: impl Display) -> Self {
        Self::Failed(message.to_string())
    }

    pub fn input(message: impl Display) -> Self {
        Self::BadInput(message.to_string())
    }

    pub fn incomplete(message: impl Display) -> Self {
        Self::Incomplete(message.to_string())
    }

    /// `action` is a verb, such as "write".
    pub fn io(action: &str, name: impl Display, cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Failed(format!("cannot {action} {name}: {cause}")),
        }
    }

    /// Prints the message, and returns the exit code.
    pub fn report(self) -> u8 {
        match &self {
            Self::Failed(message) | Self::BadInput(message) => messages::error(message),
            Self::Incomplete(message) => messages::say(message),
            Self::ClosedPipe => {}
        }
        match self {
            Self::ClosedPipe => 0,
            Self::Failed(_) => 1,
            Self::BadInput(_) => 2,
            Self::Incomplete(_) => INCOMPLETE,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Input(cause) => cause.into(),
            Error::Stopped => Self::incomplete(error),
            _ => Self::check(error),
        }
    }
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        Self::input(error)
    }
}
