//! The work runs on other threads, while the caller's waits without the GIL. Python sees signals only on its main thread, so it
//! is the caller's that looks for them and calls back.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use queencount::cli::embedding;
use queencount::{CancelToken, Counter, Notice, Progress};

use crate::request::{Request, exception};

const LOOK_EVERY: Duration = Duration::from_millis(50);

/// The next message, or none if its senders are gone. It fails with the exception of a signal. The GIL must not be held.
pub fn next<T>(messages: &Receiver<T>) -> PyResult<Option<T>> {
    loop {
        match messages.recv_timeout(LOOK_EVERY) {
            Ok(message) => return Ok(Some(message)),
            Err(RecvTimeoutError::Disconnected) => return Ok(None),
            Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())?,
        }
    }
}

/// The panic itself has been printed.
pub fn bug() -> PyErr {
    PyRuntimeError::new_err("a bug in queencount, please report it")
}

enum Report {
    Progress(Progress),
    Notice(Notice),
}

/// Hands the reports on until the work has ended.
fn follow(request: &Request, reports: &Receiver<Report>) -> PyResult<()> {
    while let Some(first) = next(reports)? {
        Python::attach(|py| {
            // A slow function gets only the latest progress.
            let mut latest = None;
            for report in [first].into_iter().chain(reports.try_iter()) {
                match report {
                    Report::Progress(progress) => latest = Some(progress),
                    Report::Notice(Notice::StudyTime { .. }) => {}
                    Report::Notice(notice) => drop(request.warn.call1(py, (notice.to_string(),))?),
                }
            }
            if let Some((report, progress)) = request.progress.as_ref().zip(latest) {
                let Progress { fraction, elapsed, remaining, .. } = progress;
                let remaining = remaining.map(|time| time.as_secs_f64());
                report
                    .call1(py, (fraction, elapsed.as_secs_f64(), remaining, embedding::status(&progress)))?;
            }
            py.check_signals()
        })?;
    }
    Ok(())
}

/// An exception stops the `work`, and is raised once that has ended, so that any journal is saved and free.
pub fn run<T: Send>(
    py: Python,
    request: &Request,
    work: impl FnOnce(Counter) -> queencount::Result<T> + Send,
) -> PyResult<T> {
    let (token, (for_notices, reports)) = (CancelToken::new(), channel());
    let mut counter = request.counter()?.cancel_token(token.clone());
    if request.progress.is_some() {
        let for_progress = for_notices.clone();
        counter = counter.on_progress(move |&progress| drop(for_progress.send(Report::Progress(progress))));
    }
    let counter = counter.on_notice(move |notice| drop(for_notices.send(Report::Notice(notice.clone()))));
    py.detach(move || {
        thread::scope(|scope| {
            let worker = thread::Builder::new().spawn_scoped(scope, || work(counter))?;
            let followed = follow(request, &reports).inspect_err(|_| token.cancel());
            match (followed, worker.join().map_err(|_| bug())?) {
                // Lost work matters more than why the count was stopped.
                (_, Err(error @ queencount::Error::JournalLost { .. })) => Err(exception(error)),
                (followed, outcome) => followed.and(outcome.map_err(exception)),
            }
        })
    })
}
