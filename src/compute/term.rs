//! Counts one term of the split by square colour.

use std::time::Instant;

use crate::engines::Settings;
use crate::engines::checkerboard::{LoneTerm, Purpose};
use crate::error::{InputError, Result};
use crate::puzzle::{Board, Count};
use crate::workers::Pool;

/// Counts the solutions whose queens on even squares stand in exactly the `rows` of this mask.
pub(crate) fn count_term(settings: &Settings, n: u32, rows: u32) -> Result<Count> {
    let start = Instant::now();
    // Making the board checks its size.
    Board::new(n)?;
    let has_rows_off_board = u64::from(rows) >> n != 0;
    if has_rows_off_board {
        return Err(InputError::RowsOffBoard { n, rows: rows.into() }.into());
    }
    settings.require_checkerboard_alone("a term")?;
    let kernel = settings.detect_kernel()?;
    let threads = settings.threads_for(n)?;
    let term = LoneTerm::new(n, rows, Purpose::Term);
    let pool = Pool::new(settings.threads_that_fit(threads.min(term.parts()), term.memory())?)?;
    let total = term.run(&pool, kernel, settings.watch())?;
    Ok(Count {
        kernel: kernel.into(),
        threads: pool.threads(),
        elapsed: start.elapsed(),
        ..Count::new(n, total)
    })
}
