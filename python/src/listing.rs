//! Solutions, a batch at a time. A thread searches for the next batch only once Python has asked for it.

use std::ops::ControlFlow;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread;

use pyo3::prelude::*;
use queencount::{CancelToken, Solution};

use crate::fork::OfThisProcess;
use crate::request::{Request, bug, exception};
use crate::work::LONGEST_WAIT;

struct Channels {
    /// Each message asks the searching thread for one more batch.
    asks: Sender<()>,
    /// Whether a batch has been asked for, and has not come yet.
    is_asked: bool,
    /// An empty batch is the last.
    batches: Receiver<queencount::Result<Vec<Solution>>>,
}

/// A search for solutions on a thread of its own. Dropping the listing ends the thread.
#[pyclass(frozen, module = "queencount._native")]
pub struct Listing {
    token: CancelToken,
    channels: OfThisProcess<Channels>,
}

#[pymethods]
impl Listing {
    #[new]
    fn new(request: Request) -> PyResult<Self> {
        let token = CancelToken::new();
        let (asks, asked) = channel();
        let (found, batches) = channel();
        let board = request.board()?;
        let counter = request.counter()?.cancel_token(token.clone());
        thread::Builder::new().spawn(move || {
            let hand_on = |batch: &[Solution]| {
                let is_asked_again = found.send(Ok(batch.to_vec())).is_ok() && asked.recv().is_ok();
                if is_asked_again { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            if asked.recv().is_ok() {
                // An iterator's reader may well want only the first solutions.
                let outcome = counter.list_first(&board, u64::MAX, hand_on);
                // Nobody listens if the listing was dropped.
                let _ = found.send(outcome.map(|()| Vec::new()));
            }
        })?;
        Ok(Self { token, channels: OfThisProcess::new(Channels { asks, is_asked: false, batches }) })
    }

    /// Waits a little, and returns `None` if no batch came. A batch has each solution's columns as bytes, and none at the end.
    fn next_batch(&self, py: Python) -> PyResult<Option<Vec<Vec<u8>>>> {
        let Channels { asks, is_asked, batches } = &mut *self.channels.get()?;
        if !*is_asked {
            *is_asked = true;
            asks.send(()).map_err(|_| bug())?;
        }
        let batch = match py.detach(move || batches.recv_timeout(LONGEST_WAIT)) {
            Ok(batch) => batch.map_err(exception)?,
            Err(RecvTimeoutError::Timeout) => return Ok(None),
            Err(RecvTimeoutError::Disconnected) => return Err(bug()),
        };
        *is_asked = false;
        Ok(Some(batch.iter().map(|solution| solution.columns().to_vec()).collect()))
    }

    /// Ends the search, which may otherwise run long for a batch that nobody waits for.
    fn stop(&self) {
        self.token.cancel();
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        self.stop();
    }
}
