//! Writes solutions in each notation.

use std::io::Write;
use std::{fmt, io};

use crate::error::InputError;
use crate::puzzle::Solution;
use crate::puzzle::limits::{MAX_DRAWN, MAX_FILES, MAX_N};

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
    /// The text of one batch, which goes out in one write.
    text: Vec<u8>,
    /// A sheet's size comes first in its file, so its boards wait here.
    to_draw: Vec<Solution>,
}

impl<W: Write> SolutionWriter<W> {
    /// A writer that has written nothing yet.
    pub fn new(out: W, notation: Notation) -> Self {
        Self { out, notation, first_column: 0, written: 0, text: Vec::new(), to_draw: Vec::new() }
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
        if self.notation == Notation::Svg && self.to_draw.len() + solutions.len() > MAX_DRAWN {
            return Err(refusal(InputError::TooManyToDraw));
        }
        self.text.clear();
        for solution in solutions {
            self.notation.check_size(solution.n()).map_err(refusal)?;
            self.written += 1;
            self.push(solution)?;
        }
        self.out.write_all(&self.text)?;
        self.out.flush()
    }

    /// Writes what follows the last solution, and gives the output back.
    pub fn finish(mut self) -> io::Result<W> {
        match self.notation {
            Notation::Json => self.out.write_all(if self.written == 0 { b"[]\n" } else { b"\n]\n" })?,
            Notation::Svg => self.out.write_all(Sheet(&self.to_draw).to_string().as_bytes())?,
            _ => {}
        }
        self.out.flush()?;
        Ok(self.out)
    }

    fn push(&mut self, solution: &Solution) -> io::Result<()> {
        let is_first = self.written == 1;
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
            Notation::Svg => self.to_draw.push(*solution),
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

/// The side of a square, and the margin round a board, in pixels.
const SQUARE: usize = 24;

/// The chequered pattern and the queen's outline, drawn for a [`SQUARE`] of 24 pixels.
const DEFINITIONS: &str = r##"<defs>
<pattern id="squares" width="48" height="48" patternUnits="userSpaceOnUse"><path d="M0 0h48v48H0z" fill="#f2e4c9"/><path d="M24 0h24v24H0v24h24z" fill="#c49a6c"/></pattern>
<path id="queen" d="M6 17L3 7l5 5 0-8 4 7 4-7 0 8 5-5-3 10zM6 18.5h12V21H6z" fill="#1c1c28"/>
</defs>"##;

/// Numbered boards as one SVG picture, in a grid that is as near to square as can be.
pub(super) struct Sheet<'a>(pub(super) &'a [Solution]);

impl fmt::Display for Sheet<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let largest = self.0.iter().map(Solution::n).max().unwrap_or(4);
        // The distance from one board to the next: the largest board, and a margin on either side.
        let pitch = (largest as usize + 2) * SQUARE;
        let across = ((self.0.len() as f64).sqrt().ceil() as usize).max(1);
        let down = self.0.len().div_ceil(across).max(1);
        let width = across * pitch;
        // Half a square more at the top makes room for the boards' numbers.
        let height = down * pitch + SQUARE / 2;
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="14">"#
        )?;
        writeln!(out, "{DEFINITIONS}\n<rect width=\"{width}\" height=\"{height}\" fill=\"white\"/>")?;
        if self.0.is_empty() {
            writeln!(out, r#"<text x="{SQUARE}" y="{}">No solutions</text>"#, height / 2)?;
        }
        for (place, solution) in self.0.iter().enumerate() {
            let x = place % across * pitch + SQUARE;
            let y = place / across * pitch + SQUARE * 3 / 2;
            let side = solution.n() as usize * SQUARE;
            let number = place + 1;
            write!(out, r#"<g transform="translate({x} {y})"><title>{solution}</title>"#)?;
            write!(out, r#"<text y="-6">{number}</text>"#)?;
            write!(out, r##"<rect width="{side}" height="{side}" fill="url(#squares)" stroke="#5b4630"/>"##)?;
            for queen in solution.queens() {
                let x = queen.column as usize * SQUARE;
                let y = queen.row as usize * SQUARE;
                write!(out, r##"<use xlink:href="#queen" x="{x}" y="{y}"/>"##)?;
            }
            writeln!(out, "</g>")?;
        }
        writeln!(out, "</svg>")
    }
}
