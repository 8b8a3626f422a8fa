//! A bar for each contender.

use std::path::Path;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use queencount::Machine;

use crate::Result;

const WIDTH: i32 = 760;
const NAMES: i32 = 220;
const LONGEST_BAR: f64 = 450.0;
const PITCH: i32 = 34;
const OURS: RGBColor = RGBColor(0, 90, 160);
const OTHERS: RGBColor = RGBColor(160, 160, 160);

pub fn draw(path: &Path, n: u32, mut bars: Vec<(&str, f64)>) -> Result<()> {
    bars.sort_by(|a, b| a.1.total_cmp(&b.1));
    let machine = Machine::detect();
    let slowest = bars.last().map_or(1.0, |&(_, seconds)| seconds);
    let figure =
        SVGBackend::new(path, (WIDTH as u32, PITCH as u32 * (bars.len() as u32 + 2))).into_drawing_area();
    figure.fill(&WHITE)?;
    let text = |side| TextStyle::from(("sans-serif", 18)).pos(Pos::new(side, VPos::Center));
    let title =
        format!("Seconds to count N={n} on one thread ({}, {})", machine.processor, machine.kernels[0]);
    figure.draw_text(&title, &text(HPos::Center), (WIDTH / 2, PITCH * 3 / 4))?;
    for (row, (name, seconds)) in (2..).zip(bars) {
        let y = PITCH * row;
        let end = NAMES + (LONGEST_BAR * seconds / slowest).ceil() as i32;
        let colour = if name.starts_with("queencount") { OURS } else { OTHERS };
        figure.draw(&Rectangle::new([(NAMES, y - 11), (end, y + 11)], colour.filled()))?;
        figure.draw_text(name, &text(HPos::Right), (NAMES - 10, y))?;
        figure.draw_text(&format!("{seconds:.2}"), &text(HPos::Left), (end + 8, y))?;
    }
    Ok(figure.present()?)
}
