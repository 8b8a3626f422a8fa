//! Draws solutions as one SVG picture.

use std::fmt;

use crate::puzzle::Solution;

/// The side of a square, and the margin round a board, in pixels.
pub(crate) const SQUARE: usize = 24;

/// The chequered pattern and the queen's outline, drawn for a [`SQUARE`] of 24 pixels.
pub(crate) const DEFINITIONS: &str = r##"<defs>
<pattern id="squares" width="48" height="48" patternUnits="userSpaceOnUse"><path d="M0 0h48v48H0z" fill="#f2e4c9"/><path d="M24 0h24v24H0v24h24z" fill="#c49a6c"/></pattern>
<path id="queen" d="M6 17L3 7l5 5 0-8 4 7 4-7 0 8 5-5-3 10zM6 18.5h12V21H6z" fill="#1c1c28"/>
</defs>"##;

/// Some boards, under a heading if they are those of a branch.
#[derive(Debug, Default)]
pub(super) struct Section {
    pub(super) heading: Option<String>,
    pub(super) solutions: Vec<Solution>,
}

/// Numbered boards, in a grid that is about as wide as the largest section needs to be square. Each section begins a new row.
pub(super) struct Sheet<'a>(pub(super) &'a [Section]);

/// A sheet with headings is at least this wide, in pixels, so that the longest fits.
const HEADING_WIDTH: usize = 12 * SQUARE;

impl fmt::Display for Sheet<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all = || self.0.iter().flat_map(|section| &section.solutions);
        let has_headings = self.0.iter().any(|section| section.heading.is_some());
        let largest = all().map(Solution::n).max().unwrap_or(4);
        // The distance from one board to the next: the largest board, and a margin on either side.
        let pitch = (largest as usize + 2) * SQUARE;
        let longest = self.0.iter().map(|section| section.solutions.len()).max().unwrap_or(0);
        let across = longest.min((all().count() as f64).sqrt().ceil() as usize).max(1);
        let height_of = |section: &Section| {
            section.solutions.len().div_ceil(across) * pitch
                + if section.heading.is_some() { SQUARE } else { 0 }
        };
        let width = (across * pitch).max(if has_headings { HEADING_WIDTH } else { 0 });
        // Half a square more at the top makes room for the boards' numbers.
        let height = self.0.iter().map(height_of).sum::<usize>().max(pitch) + SQUARE / 2;
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="14">"#
        )?;
        writeln!(out, "{DEFINITIONS}\n<rect width=\"{width}\" height=\"{height}\" fill=\"white\"/>")?;
        if longest == 0 && !has_headings {
            writeln!(out, r#"<text x="{SQUARE}" y="{}">No solutions</text>"#, height / 2)?;
        }
        let mut top = 0;
        let mut numbers = 1..;
        for section in self.0 {
            let mut first_row = top;
            if let Some(heading) = &section.heading {
                first_row += SQUARE;
                writeln!(out, r#"<text x="{SQUARE}" y="{first_row}" font-weight="bold">{heading}</text>"#)?;
            }
            for ((place, solution), number) in section.solutions.iter().enumerate().zip(&mut numbers) {
                let corner =
                    [place % across * pitch + SQUARE, first_row + place / across * pitch + SQUARE * 3 / 2];
                draw_board(out, solution, number, corner)?;
            }
            top += height_of(section);
        }
        writeln!(out, "</svg>")
    }
}

fn draw_board(
    out: &mut fmt::Formatter<'_>,
    solution: &Solution,
    number: usize,
    [x, y]: [usize; 2],
) -> fmt::Result {
    let side = solution.n() as usize * SQUARE;
    write!(out, r#"<g transform="translate({x} {y})"><title>{solution}</title>"#)?;
    write!(out, r#"<text y="-6">{number}</text>"#)?;
    write!(out, r##"<rect width="{side}" height="{side}" fill="url(#squares)" stroke="#5b4630"/>"##)?;
    for queen in solution.queens() {
        let x = queen.column as usize * SQUARE;
        let y = queen.row as usize * SQUARE;
        write!(out, r##"<use xlink:href="#queen" x="{x}" y="{y}"/>"##)?;
    }
    writeln!(out, "</g>")
}
