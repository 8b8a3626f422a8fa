//! The native half of the Python module. Requests come as the words of the command, so that its own parsers judge them, and
//! results go back as its JSON. `queencount/__init__.py` gives both their Python form.

mod fork;
mod listing;
mod request;
mod work;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::io;
    use std::path::PathBuf;

    use pyo3::prelude::*;
    use queencount::cli::embedding;
    use queencount::{Journal, Study};

    #[pymodule_export]
    use crate::listing::Listing;
    use crate::request::{Request, bad_input};
    #[pymodule_export]
    use crate::work::Work;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    fn as_json(result: &impl serde::Serialize) -> io::Result<String> {
        Ok(serde_json::to_string(result)?)
    }

    /// Starts a count. The result is the count's JSON, and its heat map if it has squares.
    #[pyfunction]
    fn count(request: Request, journal: Option<PathBuf>) -> PyResult<Work> {
        let board = request.board()?;
        let has_squares = request.squares;
        Work::start(&request, move |mut counter| {
            if let Some(path) = journal {
                counter = counter.journal(Journal::new(path));
            }
            let count = counter.count_board(&board)?;
            let heat_map = has_squares.then(|| embedding::heat_map(&count));
            Ok([as_json(&count)].into_iter().chain(heat_map).collect())
        })
    }

    /// Starts an estimate. The result is the estimate's JSON.
    #[pyfunction]
    fn estimate(request: Request, sample_for: &str) -> PyResult<Work> {
        let board = request.board()?;
        let length = embedding::time(sample_for).map_err(bad_input)?;
        Work::start(&request, move |counter| Ok(vec![as_json(&counter.estimate_board(&board, length)?)]))
    }

    /// Starts a scaling study, which is the standard one if there is no N. The result is the study's JSON, table and plot.
    #[pyfunction]
    fn scale(
        request: Request,
        threads: Vec<String>,
        repeat: Option<&str>,
        sample_for: Option<&str>,
        weak: bool,
    ) -> PyResult<Work> {
        let threads = threads.iter().map(|text| embedding::threads(text)).collect::<Result<Vec<_>, _>>();
        let mut study = Study::new().threads(threads.map_err(bad_input)?).weak(weak);
        if let Some(text) = repeat {
            study = study.repeat(text.parse().map_err(|_| bad_input(format!("cannot run {text} rounds")))?);
        }
        if let Some(text) = sample_for {
            study = study.sample_for(embedding::time(text).map_err(bad_input)?);
        }
        let n = request.n.as_deref().map(embedding::size).transpose().map_err(bad_input)?;
        Work::start(&request, move |counter| {
            let scaling = match n {
                Some(n) => counter.scale(n, &study)?,
                None => counter.score(&study)?,
            };
            Ok(vec![as_json(&scaling), embedding::table(&scaling), embedding::plot(&scaling)])
        })
    }

    /// The columns of each branch that the request asks for, in order.
    #[pyfunction]
    fn branch_columns(request: Request) -> PyResult<Vec<Vec<u8>>> {
        let rows = request.branch_rows()?.unwrap_or(1);
        embedding::branch_columns(&request.board()?, rows).map_err(bad_input)
    }

    /// Why these columns are no solution, if they are none.
    #[pyfunction]
    fn flaw(columns: Vec<u32>) -> PyResult<Option<String>> {
        embedding::flaw(&columns).map_err(bad_input)
    }

    /// The board with queens in these columns as SVG, if they are a solution that is small enough to see.
    #[pyfunction]
    fn draw(columns: Vec<u32>) -> Option<String> {
        embedding::board(&columns)
    }

    /// Runs the command, and returns its exit code.
    #[pyfunction]
    fn main(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| queencount::cli::main(arguments))
    }
}
