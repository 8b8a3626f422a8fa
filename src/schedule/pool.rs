//! A rayon pool whose threads start each other. One after another, 256 would take several milliseconds.

use std::sync::{Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};
use std::{io, thread};

use rayon::{Scope, ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result};

pub(super) struct Pool {
    pool: ThreadPool,
    /// They wait for the first jobs, since an idle thread would spin, and then have to be woken.
    unstarted: Mutex<Vec<ThreadBuilder>>,
}

impl Pool {
    pub(super) fn new(threads: usize) -> Result<Self> {
        let mut unstarted = Vec::new();
        let builder = ThreadPoolBuilder::new().num_threads(threads).spawn_handler(|thread| {
            // With one thread for certain, every job ends even if no other can be started.
            if thread.index() == 0 {
                return named(&thread).spawn(|| thread.run()).map(drop);
            }
            unstarted.push(thread);
            Ok(())
        });
        let pool = builder.build().map_err(|cause| Error::Threads(cause.to_string()))?;
        Ok(Self { pool, unstarted: Mutex::new(unstarted) })
    }

    /// Runs the jobs that `spawn` gives. If a thread cannot be started, it calls `halt`, and fails when they have ended.
    pub(super) fn scope<'a>(&self, spawn: impl FnOnce(&Scope<'a>), halt: impl FnOnce()) -> Result<()> {
        self.pool.in_place_scope(|scope| {
            spawn(scope);
            let (failed, failures) = mpsc::channel();
            start(std::mem::take(&mut self.unstarted.lock().unwrap_or_else(PoisonError::into_inner)), failed);
            failures.recv().map_or(Ok(()), |cause| {
                halt();
                Err(Error::Threads(cause.to_string()))
            })
        })
    }
}

fn named(thread: &ThreadBuilder) -> thread::Builder {
    thread::Builder::new().name(format!("queencount-{}", thread.index()))
}

/// Each new thread first starts half of those that are left.
fn start(mut threads: Vec<ThreadBuilder>, failed: mpsc::Sender<io::Error>) {
    while let Some(first) = threads.pop() {
        let (half, also_failed) = (threads.split_off(threads.len().div_ceil(2)), failed.clone());
        let started = named(&first).spawn(move || {
            start(half, also_failed);
            first.run();
        });
        if let Err(cause) = started {
            // Nobody listens after the first failure.
            let _ = failed.send(cause);
        }
    }
}

/// How long starting one thread takes here.
pub(super) fn time_to_start_a_thread() -> Duration {
    let mut times = [(); 9].map(|()| {
        let start = Instant::now();
        let started = thread::Builder::new().spawn(move || start.elapsed());
        started.ok().and_then(|thread| thread.join().ok()).unwrap_or_default()
    });
    times.sort_unstable();
    times[times.len() / 2]
}
