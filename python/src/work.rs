//! Work that runs on threads of its own, while `_waiting.py` looks at it from the caller's.
//!
//! Nothing here calls Python, or attaches a thread to it. When Python exits, it ends a daemon thread wherever that next wants
//! the GIL, which must not be within Rust. The one such place here is the end of `detach`, where PyO3 parks the thread instead.

use std::io;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use queencount::cli::embedding;
use queencount::{CancelToken, Counter, Error, Notice, Progress};

use crate::fork::OfThisProcess;
use crate::request::{Request, bug, exception};

/// Python sees a signal such as Ctrl-C only between two waits, so each wait is short.
pub const LONGEST_WAIT: Duration = Duration::from_millis(50);

/// The JSON of a result, and then any texts and pictures of it.
pub type Texts = Vec<io::Result<String>>;

/// The fraction that is done, the seconds so far, the seconds that are left, and all three in words.
type ProgressReport = (f64, f64, Option<f64>, String);

enum Report {
    Progress(Progress),
    Notice(Notice),
}

struct Running {
    reports: Receiver<Report>,
    worker: Option<JoinHandle<queencount::Result<Texts>>>,
}

/// A count, an estimate or a study that has been started. Dropping the work stops its threads.
#[pyclass(frozen, module = "queencount._native")]
pub struct Work {
    token: CancelToken,
    running: OfThisProcess<Running>,
}

impl Work {
    pub fn start(
        request: &Request,
        work: impl FnOnce(Counter) -> queencount::Result<Texts> + Send + 'static,
    ) -> PyResult<Self> {
        let token = CancelToken::new();
        let (for_notices, reports) = channel();
        let mut counter = request.counter()?.cancel_token(token.clone());
        if request.progress.is_some() {
            let for_progress = for_notices.clone();
            counter =
                counter.on_progress(move |&progress| drop(for_progress.send(Report::Progress(progress))));
        }
        let counter = counter.on_notice(move |notice| drop(for_notices.send(Report::Notice(notice.clone()))));
        let worker = thread::Builder::new().spawn(|| work(counter))?;
        Ok(Self { token, running: OfThisProcess::new(Running { reports, worker: Some(worker) }) })
    }

    fn join(&self, py: Python) -> PyResult<queencount::Result<Texts>> {
        let worker = self.running.get()?.worker.take().ok_or_else(bug)?;
        py.detach(|| worker.join()).map_err(|_| bug())
    }
}

#[pymethods]
impl Work {
    /// Waits a little. Returns the warnings and the latest progress that have come, or `None` once the work has ended.
    fn wait(&self, py: Python) -> PyResult<Option<(Vec<String>, Option<ProgressReport>)>> {
        let reports = &mut self.running.get()?.reports;
        let receiving = &mut *reports;
        let first = match py.detach(move || receiving.recv_timeout(LONGEST_WAIT)) {
            Err(RecvTimeoutError::Disconnected) => return Ok(None),
            first => first.ok(),
        };
        let mut warnings = Vec::new();
        let mut latest = None;
        for report in first.into_iter().chain(reports.try_iter()) {
            match report {
                Report::Progress(progress) => {
                    let remaining = progress.remaining.map(|time| time.as_secs_f64());
                    let elapsed = progress.elapsed.as_secs_f64();
                    latest = Some((progress.fraction, elapsed, remaining, embedding::status(&progress)));
                }
                Report::Notice(Notice::StudyTime { .. }) => {}
                Report::Notice(notice) => warnings.push(notice.to_string()),
            }
        }
        Ok(Some((warnings, latest)))
    }

    /// The result of work that has ended.
    fn result(&self, py: Python) -> PyResult<Vec<String>> {
        let texts = self.join(py)?.map_err(exception)?;
        texts
            .into_iter()
            .map(|text| text.map_err(|cause| PyRuntimeError::new_err(cause.to_string())))
            .collect()
    }

    /// Returns when the work has ended, and any journal is saved and free. The only failure is work that was lost.
    fn stop(&self, py: Python) -> PyResult<()> {
        if self.running.is_forked() {
            return Ok(());
        }
        self.token.cancel();
        match self.join(py)? {
            Err(error @ Error::JournalLost { .. }) => Err(exception(error)),
            _ => Ok(()),
        }
    }
}

impl Drop for Work {
    fn drop(&mut self) {
        self.token.cancel();
    }
}
