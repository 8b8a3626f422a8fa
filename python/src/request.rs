//! What Python asks for, and the exception for each way that it can fail.

use std::fmt::Display;

use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use queencount::cli::embedding;
use queencount::{Board, Counter, Error};

/// The arguments of a call from Python. Numbers come as text, since Python's integers have no bounds.
#[derive(FromPyObject)]
pub struct Request {
    pub n: Option<String>,
    queens: Vec<String>,
    blocked: Vec<String>,
    threads: Option<String>,
    engine: String,
    kernel: String,
    branches: Option<String>,
    split_rows: Option<String>,
    pub squares: bool,
    unique: bool,
    /// The caller's function for progress, which only the Python half calls. Here it only turns the reports on.
    pub progress: Option<Py<PyAny>>,
}

/// The exception for what should never happen, such as a panic on a worker's thread, which has printed its own message.
pub fn bug() -> PyErr {
    PyRuntimeError::new_err("a bug in queencount, please report it")
}

pub fn bad_input(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub fn exception(error: Error) -> PyErr {
    match &error {
        Error::Input(_) => bad_input(error),
        Error::Io { cause, .. } => std::io::Error::new(cause.kind(), error.to_string()).into(),
        Error::JournalLost { .. } => PyOSError::new_err(error.to_string()),
        _ => PyRuntimeError::new_err(error.to_string()),
    }
}

impl Request {
    pub fn board(&self) -> PyResult<Board> {
        let n = embedding::size(self.n.as_deref().unwrap_or_default()).map_err(bad_input)?;
        Board::new(n)
            .and_then(|board| embedding::with_squares(board, &self.queens, &self.blocked))
            .map_err(bad_input)
    }

    pub fn branch_rows(&self) -> PyResult<Option<u32>> {
        let Some(text) = &self.branches else { return Ok(None) };
        text.parse()
            .map(Some)
            .map_err(|_| bad_input(format!("cannot report branches of {text} row(s): give 1 or 2")))
    }

    pub fn counter(&self) -> PyResult<Counter> {
        let mut counter = Counter::new()
            .engine(self.engine.parse().map_err(bad_input)?)
            .kernel(self.kernel.parse().map_err(bad_input)?)
            .squares(self.squares)
            .unique(self.unique);
        if let Some(text) = &self.threads {
            counter = counter.threads(embedding::threads(text).map_err(bad_input)?);
        }
        if let Some(rows) = self.branch_rows()? {
            counter = counter.branches(rows);
        }
        if let Some(text) = &self.split_rows {
            counter = counter
                .split_rows(text.parse().map_err(|_| bad_input(format!("cannot split at {text} rows")))?);
        }
        Ok(counter)
    }
}
