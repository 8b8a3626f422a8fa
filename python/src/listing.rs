//! Solutions, a batch at a time. A thread searches for the next only while it is asked for.

use std::ops::ControlFlow;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Mutex, PoisonError};
use std::thread;

use pyo3::prelude::*;
use queencount::{CancelToken, Solution};

use crate::request::{Request, exception};
use crate::waiting::{bug, next};

/// Dropping it ends its thread.
#[pyclass(frozen, module = "queencount._native")]
pub struct Listing {
    token: CancelToken,
    asks: Sender<()>,
    /// An empty one is the last.
    batches: Mutex<Receiver<queencount::Result<Vec<Solution>>>>,
}

#[pymethods]
impl Listing {
    #[new]
    fn new(request: Request) -> PyResult<Self> {
        let (token, (asks, asked), (found, batches)) = (CancelToken::new(), channel(), channel());
        let (board, counter) = (request.board()?, request.counter()?.cancel_token(token.clone()));
        thread::Builder::new().spawn(move || {
            let hand_on = |batch: &[Solution]| match found
                .send(Ok(batch.to_vec()))
                .ok()
                .and_then(|()| asked.recv().ok())
            {
                Some(()) => ControlFlow::Continue(()),
                None => ControlFlow::Break(()),
            };
            if asked.recv().is_ok() {
                // Nobody listens if the listing was dropped.
                let _ = found.send(counter.list(&board, hand_on).map(|()| Vec::new()));
            }
        })?;
        Ok(Self { token, asks, batches: Mutex::new(batches) })
    }

    /// Each solution's columns, as bytes. There are none at the end.
    fn next_batch(&self, py: Python) -> PyResult<Vec<Vec<u8>>> {
        self.asks.send(()).map_err(|_| bug())?;
        let batch = py.detach(|| next(&self.batches.lock().unwrap_or_else(PoisonError::into_inner)));
        let batch = batch.inspect_err(|_| self.token.cancel())?.ok_or_else(bug)?.map_err(exception)?;
        Ok(batch.iter().map(|solution| solution.columns().to_vec()).collect())
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        self.token.cancel();
    }
}
