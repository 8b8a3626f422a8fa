//! Writes solutions in each notation.

use std::io;
use std::io::Write;

use super::sheet::{Section, Sheet};
use crate::error::InputError;
use crate::puzzle::limits::{MAX_DRAWN, MAX_FILES, MAX_N};
use crate::puzzle::{BranchStep, Solution};

/// A way to write solutions. [`SolutionChecker`](crate::SolutionChecker) reads all but the drawing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Notation {
    /// `1 3 0 2`: each row's column, from the top row down.
    #[default]
    Columns,
    /// `1: 1 3 0 2`, counting the solutions from 1.
    Numbered,
    /// Rows such as `.Q..`, with a blank line between boards.
    Board,
    /// An array of boards, one a line, each an array of such rows.
    Json,
    /// `b4 d3 a2 c1`, for N up to 26.
    Algebraic,
    /// A sheet of at most 1000 drawn boards.
    Svg,
}

impl Notation {
    /// Every notation.
    pub const ALL: &[Self] =
        &[Self::Columns, Self::Numbered, Self::Board, Self::Json, Self::Algebraic, Self::Svg];

    /// The name that flags use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Columns => "columns",
            Self::Numbered => "numbered",
            Self::Board => "board",
            Self::Json => "json",
            Self::Algebraic => "algebraic",
            Self::Svg => "svg",
        }
    }

    /// Fails if the notation cannot express an `n` × `n` board.
    pub(crate) fn check_size(self, n: u32) -> Result<(), InputError> {
        if self == Self::Algebraic && n > MAX_FILES { Err(InputError::TooFewLetters(n)) } else { Ok(()) }
    }
}

/// Writes solutions as they come.
///
/// ```
/// use queencount::{Board, Notation, SolutionWriter};
///
/// let mut writer = SolutionWriter::new(Vec::new(), Notation::Algebraic);
/// writer.write(&Vec::from_iter(Board::new(4)?.solutions()))?;
/// assert_eq!(writer.finish()?, b"b4 d3 a2 c1\nc4 a3 d2 b1\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct SolutionWriter<W> {
    out: W,
    notation: Notation,
    /// The number of the leftmost column: 0 or 1.
    first_column: u8,
    written: u64,
    /// The solutions since the present branch began, or all if there are no branches.
    written_in_branch: u64,
    branches: u64,
    /// The text of one batch, which goes out in one write.
    text: Vec<u8>,
    /// A sheet's size comes first in its file, so its boards wait here.
    to_draw: Vec<Section>,
}

impl<W: Write> SolutionWriter<W> {
    /// A writer that has written nothing yet.
    pub fn new(out: W, notation: Notation) -> Self {
        Self {
            out,
            notation,
            first_column: 0,
            written: 0,
            written_in_branch: 0,
            branches: 0,
            text: Vec::new(),
            to_draw: vec![Section::default()],
        }
    }

    /// Counts columns from 1, in the notations that number them.
    #[must_use]
    pub fn one_based(self, one_based: bool) -> Self {
        Self { first_column: one_based.into(), ..self }
    }

    /// Writes a batch and flushes it. Fails with [`io::ErrorKind::InvalidInput`], around an
    /// [`InputError`], if the notation cannot express the solutions.
    pub fn write(&mut self, solutions: &[Solution]) -> io::Result<()> {
        let refusal = |cause: InputError| io::Error::new(io::ErrorKind::InvalidInput, cause);
        if self.notation == Notation::Svg && self.written as usize + solutions.len() > MAX_DRAWN {
            return Err(refusal(InputError::TooManyToDraw));
        }
        self.text.clear();
        for solution in solutions {
            self.notation.check_size(solution.n()).map_err(refusal)?;
            self.written += 1;
            self.written_in_branch += 1;
            self.push(solution)?;
        }
        self.out.write_all(&self.text)?;
        self.out.flush()
    }

    /// Writes a step of a [listing by branch](crate::Counter::list_branches), in place of [`write`](Self::write).
    ///
    /// JSON is then an array with an object for each branch, which has its `columns`, `solutions` and `count`. A sheet has a heading
    /// for each. The other notations have a comment line before each branch's solutions, and one with its count after them.
    pub fn write_branch(&mut self, step: BranchStep) -> io::Result<()> {
        let numbered = |columns: &[u8], between: &str| {
            Vec::from_iter(columns.iter().map(|column| (column + self.first_column).to_string()))
                .join(between)
        };
        let solutions = |count: u128| format!("{count} solution{}", if count == 1 { "" } else { "s" });
        let is_first = self.branches == 0;
        match (step, self.notation) {
            (BranchStep::Solutions(solutions), _) => return self.write(solutions),
            (BranchStep::Begin(columns), Notation::Json) => {
                let before = if is_first { '[' } else { ',' };
                write!(self.out, "{before}\n{{\"columns\":[{}],\"solutions\":", numbered(columns, ","))?
            }
            (BranchStep::End(branch), Notation::Json) => {
                let end = if self.written_in_branch == 0 { "[]" } else { "\n]" };
                write!(self.out, "{end},\"count\":\"{}\"}}", branch.count)?
            }
            (BranchStep::Begin(_), Notation::Svg) => self.to_draw.push(Section::default()),
            (BranchStep::End(branch), Notation::Svg) => {
                let heading =
                    format!("Branch {}: {}", numbered(&branch.columns, " "), solutions(branch.count));
                self.last_section().heading = Some(heading);
            }
            (BranchStep::Begin(columns), _) => {
                writeln!(self.out, "{}# branch {}", if is_first { "" } else { "\n" }, numbered(columns, " "))?
            }
            (BranchStep::End(branch), _) => writeln!(self.out, "# {}", solutions(branch.count))?,
        }
        if let BranchStep::Begin(_) = step {
            self.branches += 1;
            self.written_in_branch = 0;
        }
        self.out.flush()
    }

    fn last_section(&mut self) -> &mut Section {
        self.to_draw.last_mut().expect("a writer begins with one section")
    }

    /// Writes what follows the last solution, and gives the output back.
    pub fn finish(mut self) -> io::Result<W> {
        match self.notation {
            Notation::Json => {
                self.out.write_all(if self.written + self.branches == 0 { b"[]\n" } else { b"\n]\n" })?
            }
            Notation::Svg => self.out.write_all(Sheet(&self.to_draw).to_string().as_bytes())?,
            _ => {}
        }
        self.out.flush()?;
        Ok(self.out)
    }

    fn push(&mut self, solution: &Solution) -> io::Result<()> {
        let is_first = self.written_in_branch == 1;
        match self.notation {
            Notation::Columns => self.push_columns(solution),
            Notation::Numbered => {
                write!(self.text, "{}: ", self.written)?;
                self.push_columns(solution);
            }
            Notation::Board => {
                if !is_first {
                    self.text.push(b'\n');
                }
                self.push_rows(solution, ["", "\n", ""]);
            }
            Notation::Json => {
                self.text.extend(if is_first { b"[\n[" } else { b",\n[" });
                self.push_rows(solution, ["\"", "\"", ","]);
                self.text.push(b']');
            }
            Notation::Algebraic => {
                let names = Vec::from_iter(solution.queens().flat_map(|queen| queen.algebraic(solution.n())));
                writeln!(self.text, "{}", names.join(" "))?;
            }
            Notation::Svg => self.last_section().solutions.push(*solution),
        }
        Ok(())
    }

    /// Writes the digits by hand. With `write!`, printing the columns would take longer than finding them.
    fn push_columns(&mut self, solution: &Solution) {
        // Each column takes two digits at most, and a space.
        let mut line = [b' '; 3 * MAX_N as usize];
        let mut len = 0;
        for column in solution.columns().iter().map(|column| column + self.first_column) {
            // The tens are always written, which spares a branch. Below 10, the units overwrite them.
            line[len] = b'0' + column / 10;
            len += usize::from(column >= 10);
            line[len] = b'0' + column % 10;
            len += 2;
        }
        self.text.extend(&line[..len.saturating_sub(1)]);
        self.text.push(b'\n');
    }

    /// Draws each row as `.Q..`, with the given texts before it, after it, and between two rows.
    fn push_rows(&mut self, solution: &Solution, [before, after, between]: [&str; 3]) {
        for queen in solution.queens() {
            if queen.row > 0 {
                self.text.extend(between.bytes());
            }
            self.text.extend(before.bytes());
            let mark = |column| if column == queen.column { b'Q' } else { b'.' };
            self.text.extend((0..solution.n()).map(mark));
            self.text.extend(after.bytes());
        }
    }
}
