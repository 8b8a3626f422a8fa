//! A group of bars for each board, with a bar for each contender.

use std::path::Path;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use queencount::Machine;

use crate::{Result, Standing};

const WIDTH: i32 = 780;
/// Where the bars start, to the right of the boards' and the contenders' names.
const NAMES: i32 = 240;
const LONGEST_BAR: f64 = 370.0;
const PITCH: i32 = 26;
const OURS: RGBColor = RGBColor(0, 90, 160);
const OTHERS: RGBColor = RGBColor(160, 160, 160);

/// Boards differ in time too much for one scale, so each board's slowest contender has the longest bar.
pub fn draw(path: &Path, boards: &[(u32, Vec<Standing>)]) -> Result<()> {
    let machine = Machine::detect();
    let rows = 2 + boards.iter().map(|(_, standings)| standings.len() + 1).sum::<usize>();
    let figure = SVGBackend::new(path, (WIDTH as u32, PITCH as u32 * rows as u32)).into_drawing_area();
    figure.fill(&WHITE)?;
    let text = |side| TextStyle::from(("sans-serif", 18)).pos(Pos::new(side, VPos::Center));
    let title = format!(
        "Time to count on one thread ({}, {}). Each N has its own scale.",
        machine.processor, machine.kernels[0]
    );
    figure.draw_text(&title, &text(HPos::Center), (WIDTH / 2, PITCH))?;
    let mut y = PITCH * 5 / 2;
    for (n, standings) in boards {
        figure.draw_text(&format!("N={n}"), &text(HPos::Left), (12, y))?;
        let slowest = standings.iter().map(|standing| standing.seconds).fold(0.0, f64::max);
        for Standing { name, seconds, ratio } in standings {
            let end = NAMES + (LONGEST_BAR * seconds / slowest).ceil() as i32;
            let colour = if name.starts_with("queencount") { OURS } else { OTHERS };
            figure.draw(&Rectangle::new([(NAMES, y - 9), (end, y + 9)], colour.filled()))?;
            figure.draw_text(name, &text(HPos::Right), (NAMES - 10, y))?;
            let mut label = format!("{} s", rounded(*seconds));
            if *ratio != 1.0 {
                label += &format!(", {}× as long", rounded(*ratio));
            }
            figure.draw_text(&label, &text(HPos::Left), (end + 8, y))?;
            y += PITCH;
        }
        y += PITCH;
    }
    Ok(figure.present()?)
}

/// Two digits or more, which is all that a noisy machine can show.
fn rounded(value: f64) -> String {
    let decimals = usize::from(value < 10.0) + usize::from(value < 1.0);
    format!("{value:.decimals$}")
}
