//! Draws one solution for a notebook, with the numbers of its rows and columns.

use std::fmt;

use crate::notation::{DEFINITIONS, SQUARE};

/// A larger board is shrunk to this many pixels, so that it fits in a notebook's cell.
const MOST_PIXELS: usize = 720;

/// No more lines than about this get a number, so that the numbers stay readable however far the board is shrunk.
const MOST_NUMBERED: usize = 24;

/// The distances between numbered lines that are easy to count in.
const ROUND_STEPS: [usize; 6] = [1, 2, 5, 10, 20, 50];

/// A queen in each row's column, from the top row down.
pub struct Diagram<'a>(pub &'a [u32]);

impl fmt::Display for Diagram<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let n = self.0.len();
        let side = n * SQUARE;
        // Every `step`th line is numbered, and the margin and the numbers are that many times as large.
        let least_step = n.div_ceil(MOST_NUMBERED);
        let step = ROUND_STEPS.into_iter().find(|&step| step >= least_step).unwrap_or(least_step);
        let margin = step * SQUARE;
        let whole = side + 2 * margin;
        let pixels = whole.min(MOST_PIXELS);
        // Numbers of three digits would run together at the full size.
        let font = if n > 100 { margin * 2 / 5 } else { margin / 2 };
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{pixels}" height="{pixels}" viewBox="-{margin} -{margin} {whole} {whole}" font-family="sans-serif" font-size="{font}" text-anchor="middle">"#
        )?;
        writeln!(out, "{DEFINITIONS}")?;
        writeln!(
            out,
            r#"<rect x="-{margin}" y="-{margin}" width="{whole}" height="{whole}" fill="white"/>"#
        )?;
        writeln!(out, r##"<rect width="{side}" height="{side}" fill="url(#squares)" stroke="#5b4630"/>"##)?;
        for line in (0..n).step_by(step) {
            let middle = line * SQUARE + SQUARE / 2;
            writeln!(out, r#"<text x="{middle}" y="-{}">{line}</text>"#, margin / 4)?;
            writeln!(out, r#"<text x="-{}" y="{}">{line}</text>"#, margin / 2, middle + font / 3)?;
        }
        for (row, &column) in self.0.iter().enumerate() {
            writeln!(
                out,
                r##"<use xlink:href="#queen" x="{}" y="{}"/>"##,
                column as usize * SQUARE,
                row * SQUARE
            )?;
        }
        writeln!(out, "</svg>")
    }
}
