//! Draws the counts for each square as an SVG heat map, with a legend on its right.

use std::fmt::Write as _;
use std::io::Write;
use std::{fmt, io};

use plotters::style::RGBColor;
use plotters::style::colors::colormaps::ViridisRGB;

use super::human;
use crate::puzzle::{Count, Square};

// The board's side and its top left corner, in pixels.
const BOARD_SIDE: f64 = 576.0;
const LEFT: f64 = 48.0;
const TOP: f64 = 84.0;

const LEGEND_LEFT: f64 = LEFT + BOARD_SIDE + 28.0;
const LEGEND_WIDTH: f64 = 22.0;
const LEGEND_STEPS: u128 = 4;

/// The width of a digit, over the size of its font.
const DIGIT_WIDTH: f64 = 0.64;
/// A square whose count would need a smaller font shows no number.
const SMALLEST_FONT: f64 = 10.0;
const LARGEST_FONT: f64 = 22.0;

/// Colours below this heat are dark, and take white text.
const DARK_HEAT: f64 = 0.55;

/// The colour of a square that no solution uses.
const UNUSED_COLOUR: &str = "#e4e4e4";

pub fn write_svg(result: &Count, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "{}", HeatMap::of(result))
}

struct HeatMap<'a> {
    result: &'a Count,
    /// A square's side, in pixels.
    side: f64,
    /// The least and the greatest count that has a colour.
    least: u128,
    most: u128,
}

/// A count with a comma before each three digits.
fn grouped(count: u128) -> String {
    let digits = count.to_string().into_bytes();
    Vec::from_iter(digits.rchunks(3).rev().map(String::from_utf8_lossy)).join(",")
}

fn colour(heat: f64) -> String {
    let RGBColor(red, green, blue) = ViridisRGB::get_color(heat);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn squares<'a>(result: &'a Count) -> impl Iterator<Item = (Square, u128)> + 'a {
    let of_row = |(row, counts): (u32, &'a Vec<u128>)| {
        (0..).zip(counts).map(move |(column, &count)| (Square::new(row, column), count))
    };
    (0..).zip(&result.squares).flat_map(of_row)
}

impl<'a> HeatMap<'a> {
    fn of(result: &'a Count) -> Self {
        // A given queen is in every solution, and would flatten the scale.
        let coloured = || {
            squares(result)
                .filter(|(square, count)| *count > 0 && !result.queens.contains(square))
                .map(|(_, count)| count)
        };
        let least = coloured().min().unwrap_or_default();
        let most = coloured().max().unwrap_or_default();
        Self { result, side: BOARD_SIDE / f64::from(result.n.max(1)), least, most }
    }

    /// Where `count` lies on the scale of colours, from 0 to 1.
    fn heat(&self, count: u128) -> f64 {
        let Self { least, most, .. } = *self;
        if least == most { 1.0 } else { count.saturating_sub(least) as f64 / (most - least) as f64 }
    }

    fn draw_square(&self, out: &mut impl fmt::Write, square: Square, count: u128) -> fmt::Result {
        let Self { side, result: board, .. } = *self;
        let x = LEFT + side * f64::from(square.column);
        let y = TOP + side * f64::from(square.row);
        // The longest count may fill nine tenths of a square's width.
        let digits = self.most.to_string().len() as f64;
        let font = (0.9 * side / DIGIT_WIDTH / digits).min(0.3 * side).min(LARGEST_FONT);
        let (fill, ink, label, font) = match count {
            _ if board.queens.contains(&square) => ("white".to_owned(), "black", "Q".to_owned(), 0.6 * side),
            _ if board.blocked.contains(&square) => {
                (UNUSED_COLOUR.to_owned(), "black", "×".to_owned(), 0.6 * side)
            }
            0 => (UNUSED_COLOUR.to_owned(), "black", "0".to_owned(), font),
            _ => (
                colour(self.heat(count)),
                if self.heat(count) < DARK_HEAT { "white" } else { "black" },
                count.to_string(),
                font,
            ),
        };
        write!(
            out,
            r#"<rect x="{x:.1}" y="{y:.1}" width="{side:.1}" height="{side:.1}" fill="{fill}" stroke="white" stroke-width="0.6">"#
        )?;
        writeln!(out, "<title>{square}: {}</title></rect>", grouped(count))?;
        if font >= SMALLEST_FONT {
            let x = x + side / 2.0;
            // SVG places text by its baseline, which lies below the middle of the digits.
            let y = y + side / 2.0 + 0.35 * font;
            writeln!(
                out,
                r#"<text x="{x:.1}" y="{y:.1}" text-anchor="middle" font-size="{font:.1}" fill="{ink}">{label}</text>"#
            )?;
        }
        Ok(())
    }

    fn draw_line_numbers(&self, out: &mut impl fmt::Write) -> fmt::Result {
        // Small squares have room only for every other number.
        let step = if self.side < 22.0 { 2 } else { 1 };
        for line in (0..self.result.n).step_by(step) {
            let middle = self.side * (f64::from(line) + 0.5);
            writeln!(
                out,
                r#"<text x="{:.1}" y="{}" text-anchor="middle" font-size="12">{line}</text>"#,
                LEFT + middle,
                TOP - 7.0
            )?;
            writeln!(
                out,
                r#"<text x="{}" y="{:.1}" text-anchor="end" font-size="12">{line}</text>"#,
                LEFT - 7.0,
                TOP + middle + 4.0
            )?;
        }
        Ok(())
    }

    /// The counts that the legend names, from the least.
    fn ticks(&self) -> Vec<(u128, String)> {
        let Self { least, most, .. } = *self;
        let mut counts = Vec::from_iter(
            (0..=LEGEND_STEPS)
                .map(|step| least + (most - least) * step / LEGEND_STEPS)
                .filter(|&count| count > 0),
        );
        counts.dedup();
        let share = |count| human::number(100.0 * count as f64 / self.result.total as f64);
        counts.into_iter().map(|count| (count, format!("{} ({}%)", grouped(count), share(count)))).collect()
    }

    fn draw_legend(&self, out: &mut impl fmt::Write) -> fmt::Result {
        if self.most > 0 {
            let mut stops = String::new();
            for tenth in 0..=10 {
                write!(
                    stops,
                    r#"<stop offset="{}%" stop-color="{}"/>"#,
                    10 * tenth,
                    colour(f64::from(tenth) / 10.0)
                )?;
            }
            writeln!(
                out,
                r#"<linearGradient id="heat" x1="0" y1="1" x2="0" y2="0">{stops}</linearGradient>"#
            )?;
            writeln!(
                out,
                r#"<rect x="{LEGEND_LEFT}" y="{TOP}" width="{LEGEND_WIDTH}" height="{BOARD_SIDE}" fill="url(#heat)"/>"#
            )?;
            writeln!(out, r#"<text x="{LEGEND_LEFT}" y="{}">solutions (share)</text>"#, TOP - 14.0)?;
        }
        for (count, label) in self.ticks() {
            let x = LEGEND_LEFT + LEGEND_WIDTH;
            let y = TOP + BOARD_SIDE * (1.0 - self.heat(count));
            writeln!(
                out,
                r#"<path d="M{x} {y:.1}h5" stroke="black"/><text x="{}" y="{:.1}">{label}</text>"#,
                x + 9.0,
                y + 5.0
            )?;
        }
        let board = self.result;
        let marks = [
            (!board.queens.is_empty(), " Q is a given queen."),
            (!board.blocked.is_empty(), " × is a blocked square."),
            (squares(self.result).any(|(_, count)| count == 0), " No solution uses a grey square."),
        ];
        let key =
            String::from_iter(marks.into_iter().filter_map(|(is_shown, text)| is_shown.then_some(text)));
        writeln!(
            out,
            r##"<text x="{LEFT}" y="{}" fill="#555">Row 0 is on top.{key}</text>"##,
            TOP + BOARD_SIDE + 26.0
        )
    }
}

impl fmt::Display for HeatMap<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let longest = self.ticks().iter().map(|(_, label)| label.len()).fold(12, usize::max);
        let width = (LEGEND_LEFT + LEGEND_WIDTH + 20.0 + 14.0 * DIGIT_WIDTH * longest as f64).round();
        let height = TOP + BOARD_SIDE + 44.0;
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="14">"#
        )?;
        writeln!(out, r#"<rect width="{width}" height="{height}" fill="white"/>"#)?;
        writeln!(
            out,
            r#"<text x="{LEFT}" y="28" font-size="20">Solutions with a queen on each square</text>"#
        )?;
        writeln!(
            out,
            r##"<text x="{LEFT}" y="50" fill="#555">N={}, {} in all</text>"##,
            self.result.n,
            grouped(self.result.total)
        )?;
        for (square, count) in squares(self.result) {
            self.draw_square(out, square, count)?;
        }
        self.draw_line_numbers(out)?;
        self.draw_legend(out)?;
        writeln!(out, "</svg>")
    }
}
