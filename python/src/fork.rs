//! Keeps a forked child away from its parent's threads and channels.

use std::process;
use std::sync::{Mutex, MutexGuard};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::request::bug;

/// Holds threads and their channels. A forked child has none of the threads, and one may have held a channel's lock, so
/// the child neither uses nor drops them.
pub struct OfThisProcess<T> {
    /// `None` only while a forked child drops the holder.
    value: Option<Mutex<T>>,
    /// The id of the process that made the value.
    process: u32,
}

impl<T> OfThisProcess<T> {
    pub fn new(value: T) -> Self {
        Self { value: Some(Mutex::new(value)), process: process::id() }
    }

    pub fn is_forked(&self) -> bool {
        self.process != process::id()
    }

    /// Locks the value without waiting. The Python half lets one thread use it at a time, so a held lock is a bug.
    pub fn get(&self) -> PyResult<MutexGuard<'_, T>> {
        if self.is_forked() {
            return Err(PyRuntimeError::new_err(
                "this process was forked during the work, which goes on only in its parent",
            ));
        }
        self.value.as_ref().and_then(|value| value.try_lock().ok()).ok_or_else(bug)
    }
}

impl<T> Drop for OfThisProcess<T> {
    fn drop(&mut self) {
        if self.is_forked() {
            std::mem::forget(self.value.take());
        }
    }
}
