//! Draws a sheet of boards. The queens are paths, so that no font is needed.

use std::fmt;

use crate::solution::Solution;

/// The side of a square, and the margin round a board, in pixels.
const SQUARE: usize = 24;

const DEFINITIONS: &str = r##"<defs>
<pattern id="squares" width="48" height="48" patternUnits="userSpaceOnUse"><path d="M0 0h48v48H0z" fill="#f2e4c9"/><path d="M24 0h24v24H0v24h24z" fill="#c49a6c"/></pattern>
<path id="queen" d="M6 17L3 7l5 5 0-8 4 7 4-7 0 8 5-5-3 10zM6 18.5h12V21H6z" fill="#1c1c28"/>
</defs>"##;

pub(super) struct Sheet<'a>(pub(super) &'a [Solution]);

impl fmt::Display for Sheet<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let largest = self.0.iter().map(Solution::n).max().unwrap_or(4);
        let pitch = (largest as usize + 2) * SQUARE;
        let across = ((self.0.len() as f64).sqrt().ceil() as usize).max(1);
        let (width, height) = (across * pitch, self.0.len().div_ceil(across).max(1) * pitch + SQUARE / 2);
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="14">"#
        )?;
        writeln!(out, "{DEFINITIONS}\n<rect width=\"{width}\" height=\"{height}\" fill=\"white\"/>")?;
        if self.0.is_empty() {
            writeln!(out, r#"<text x="{SQUARE}" y="{}">No solutions</text>"#, height / 2)?;
        }
        for (place, solution) in self.0.iter().enumerate() {
            let (x, y) = (place % across * pitch + SQUARE, place / across * pitch + SQUARE * 3 / 2);
            let (side, number) = (solution.n() as usize * SQUARE, place + 1);
            write!(out, r#"<g transform="translate({x} {y})"><title>{solution}</title>"#)?;
            write!(out, r#"<text y="-6">{number}</text>"#)?;
            write!(out, r##"<rect width="{side}" height="{side}" fill="url(#squares)" stroke="#5b4630"/>"##)?;
            for queen in solution.queens() {
                let [x, y] = [queen.column, queen.row].map(|line| line as usize * SQUARE);
                write!(out, r##"<use xlink:href="#queen" x="{x}" y="{y}"/>"##)?;
            }
            writeln!(out, "</g>")?;
        }
        writeln!(out, "</svg>")
    }
}
