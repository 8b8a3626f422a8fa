//! The native half of the Python module. Requests come as the words of the command, so that its own parsers judge them, and
//! results go back as its JSON. `queencount/__init__.py` gives both their Python form.

mod listing;
mod request;
mod waiting;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use pyo3::exceptions::PyRuntimeError;
    use pyo3::prelude::*;
    use queencount::cli::embedding;
    use queencount::{Journal, Solution, Study};

    #[pymodule_export]
    use crate::listing::Listing;
    use crate::request::{Request, bad_input};
    use crate::waiting::run;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    fn as_json(result: &impl serde::Serialize) -> PyResult<String> {
        serde_json::to_string(result).map_err(|cause| PyRuntimeError::new_err(cause.to_string()))
    }

    /// The JSON of a count, and its heat map if it has squares.
    #[pyfunction]
    fn count(py: Python, request: Request, journal: Option<PathBuf>) -> PyResult<(String, Option<String>)> {
        let board = request.board()?;
        let (count, heat_map) = run(py, &request, |counter| {
            let count = match journal {
                Some(path) => {
                    counter.count_board_journaled(&board, &Journal::new(path))?.expect("it is no shard")
                }
                None => counter.count_board(&board)?,
            };
            let heat_map = request.squares.then(|| embedding::heat_map(&count));
            Ok((count, heat_map))
        })?;
        Ok((as_json(&count)?, heat_map.transpose()?))
    }

    /// The JSON of an estimate.
    #[pyfunction]
    fn estimate(py: Python, request: Request, sample_for: &str) -> PyResult<String> {
        let (board, length) = (request.board()?, embedding::time(sample_for).map_err(bad_input)?);
        as_json(&run(py, &request, |counter| counter.estimate_board(&board, length))?)
    }

    /// The JSON of a study, its table and its plot. With no N, it is the standard one.
    #[pyfunction]
    fn scale(
        py: Python,
        request: Request,
        threads: Vec<String>,
        repeat: Option<&str>,
        sample_for: Option<&str>,
        weak: bool,
    ) -> PyResult<(String, String, String)> {
        let threads = threads.iter().map(|text| embedding::threads(text)).collect::<Result<Vec<_>, _>>();
        let mut study = Study::new().threads(threads.map_err(bad_input)?).weak(weak);
        if let Some(text) = repeat {
            study = study.repeat(text.parse().map_err(|_| bad_input(format!("cannot run {text} rounds")))?);
        }
        if let Some(text) = sample_for {
            study = study.sample_for(embedding::time(text).map_err(bad_input)?);
        }
        let n = request.n.as_deref().map(embedding::size).transpose().map_err(bad_input)?;
        let (scaling, table, plot) = run(py, &request, |counter| {
            let scaling = n.map_or_else(|| counter.score(&study), |n| counter.scale(n, &study))?;
            let (table, plot) = (embedding::table(&scaling), embedding::plot(&scaling));
            Ok((scaling, table, plot))
        })?;
        Ok((as_json(&scaling)?, table?, plot?))
    }

    /// Why these columns are no solution, if they are none.
    #[pyfunction]
    fn flaw(columns: Vec<u32>) -> PyResult<Option<String>> {
        embedding::flaw(&columns).map_err(bad_input)
    }

    /// These columns as SVG, if they are a solution.
    #[pyfunction]
    fn draw(columns: &[u8]) -> PyResult<Option<String>> {
        Ok(Solution::new(columns).ok().map(embedding::board).transpose()?)
    }

    /// Runs the command, and returns its exit code.
    #[pyfunction]
    fn main(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| queencount::cli::main(arguments))
    }
}
