//! Counts one term of the split by square colour.

use std::time::Instant;

use crate::board::Board;
use crate::checkerboard::{LoneTerm, Purpose};
use crate::count::Count;
use crate::error::{InputError, Result};
use crate::schedule::Workers;
use crate::settings::Settings;

pub(crate) fn count_term(settings: &Settings, n: u32, rows: u32) -> Result<Count> {
    let start = Instant::now();
    Board::new(n)?;
    if u64::from(rows) >> n != 0 {
        return Err(InputError::RowsOffBoard { n, rows: rows.into() }.into());
    }
    settings.require_checkerboard_alone("a term")?;
    let (backend, threads) = (settings.backend()?, settings.threads_for(n)?);
    let term = LoneTerm::new(n, rows, Purpose::Term);
    let workers = Workers::new(settings.threads_that_fit(threads.min(term.parts()), term.memory())?)?;
    let total = term.run(&workers, backend, settings.watch())?;
    Ok(Count {
        kernel: backend.kernel(),
        threads: workers.threads(),
        elapsed: start.elapsed(),
        ..Count::new(n, total)
    })
}
