//! Locks what several threads share.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks even if a thread has panicked with the lock. That panic reaches the caller, and a second one would only hide it.
pub(crate) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
