//! The files that a result goes to, beside stdout or in its place.

use std::io;
use std::io::Write;
use std::path::Path;

use super::failure::{Failure, Outcome};
use super::output::{Output, is_stdout, resolve};

/// `F` writes one format.
pub struct Exports<F> {
    outputs: Vec<(Output, F)>,
    takes_stdout: bool,
}

impl<F> Exports<F> {
    /// Opens those that have a path. With `is_json`, none may go to stdout.
    pub fn open<'a>(asked: impl IntoIterator<Item = (Option<&'a Path>, F)>, is_json: bool) -> Outcome<Self> {
        let asked = Vec::from_iter(asked.into_iter().filter_map(|(path, export)| Some((path?, export))));
        let stdout = Path::new("-");
        let paths = asked.iter().map(|&(path, _)| if is_stdout(path) { stdout } else { path });
        let paths = Vec::from_iter(is_json.then_some(stdout).into_iter().chain(paths));
        for (place, path) in paths.iter().enumerate() {
            if paths[..place].iter().any(|other| resolve(other) == resolve(path)) {
                let name = if is_stdout(path) { Path::new("stdout") } else { path };
                return Err(Failure::input(format_args!("two exports cannot both go to {}", name.display())));
            }
        }
        let takes_stdout = asked.iter().any(|(path, _)| is_stdout(path));
        let outputs = asked.into_iter().map(|(path, export)| Ok((Output::create(path)?, export)));
        Ok(Self { outputs: outputs.collect::<Outcome<_>>()?, takes_stdout })
    }

    /// Then the result is not printed as well.
    pub fn takes_stdout(&self) -> bool {
        self.takes_stdout
    }

    /// Adds one that goes to stdout, unless another does.
    pub fn or_on_stdout(mut self, export: F) -> Outcome<Self> {
        if !std::mem::replace(&mut self.takes_stdout, true) {
            self.outputs.push((Output::create(Path::new("-"))?, export));
        }
        Ok(self)
    }

    /// One export that fails does not cost the others.
    pub fn write(self, write: impl Fn(F, &mut dyn Write) -> io::Result<()>) -> Outcome {
        let outputs = self.outputs.into_iter();
        let written =
            Vec::from_iter(outputs.map(|(output, export)| output.fill(|out| write(export, out).map(Ok))));
        written.into_iter().filter(|outcome| !matches!(outcome, Err(Failure::ClosedPipe))).collect()
    }
}
