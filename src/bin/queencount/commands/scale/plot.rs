//! A study as a figure: time, speedup and efficiency. It shows measurements only.

use std::error::Error;
use std::io::{self, Write};

use plotters::coord::Shift;
use plotters::prelude::*;
use queencount::{Scaling, ScalingRow};

use super::caption;

const SIZE: (u32, u32) = (1140, 440);
const FONT: &str = "sans-serif";
const INK: RGBColor = RGBColor(0, 90, 160);
const GREY: RGBColor = RGBColor(110, 110, 110);
const MOST_TICKS: usize = 8;

type Drawn = Result<(), Box<dyn Error>>;

struct Panel {
    label: &'static str,
    /// What is plotted for a run of some seconds on some threads.
    value: Box<dyn Fn(f64, f64) -> f64>,
}

pub fn write_svg(scaling: &Scaling, out: &mut dyn Write) -> io::Result<()> {
    let mut svg = String::new();
    draw(scaling, &SVGBackend::with_string(&mut svg, SIZE).into_drawing_area())
        .map_err(|cause| io::Error::other(cause.to_string()))?;
    out.write_all(svg.as_bytes())
}

fn draw(scaling: &Scaling, figure: &DrawingArea<SVGBackend, Shift>) -> Drawn {
    figure.fill(&WHITE)?;
    let (panels, footer) = figure.titled(&caption::title(scaling), (FONT, 20))?.split_vertically(SIZE.1 - 76);
    let baseline = scaling.rows.first().map_or(1.0, |row| row.median);
    let (label, unit) = if baseline < 0.5 { ("time (ms)", 1e-3) } else { ("time (s)", 1.0) };
    let all = [
        Panel { label, value: Box::new(move |seconds, _| seconds / unit) },
        Panel { label: "speedup", value: Box::new(move |seconds, _| baseline / seconds) },
        Panel {
            label: "efficiency (%)",
            value: Box::new(move |seconds, threads| 100.0 * baseline / seconds / threads),
        },
    ];
    for (panel, area) in all.iter().zip(panels.split_evenly((1, 3))) {
        panel.draw(&scaling.rows, baseline, &area)?;
    }
    let hollow = if scaling.rows.iter().any(|row| row.oversubscribed) {
        " Hollow points have more threads than cores."
    } else {
        ""
    };
    let key = format!("Points are medians, and bars span the runs. Dashed lines are ideal scaling.{hollow}");
    for (text, y) in [(key, 4), (caption::machine(scaling), 24)] {
        footer.draw_text(&text, &(FONT, 16).into_font().color(&GREY), (24, y))?;
    }
    Ok(figure.present()?)
}

impl Panel {
    fn draw(&self, rows: &[ScalingRow], baseline: f64, area: &DrawingArea<SVGBackend, Shift>) -> Drawn {
        let at =
            |row: &ScalingRow, seconds: f64| (row.threads as f64, (self.value)(seconds, row.threads as f64));
        let most = rows.last().map_or(1, |row| row.threads).max(2) as f64;
        let ideal = (0..=200).map(|step| 1.0 + (most - 1.0) * f64::from(step) / 200.0);
        let ideal = Vec::from_iter(ideal.map(|threads| (threads, (self.value)(baseline / threads, threads))));
        let ends = rows.iter().flat_map(|row| [at(row, row.min), at(row, row.max)]);
        let top = ends.chain(ideal.iter().copied()).map(|(_, value)| value).fold(0.0, f64::max);

        let margin = 0.06 * (most - 1.0);
        let mut chart = ChartBuilder::on(area)
            .margin(14)
            .x_label_area_size(44)
            .y_label_area_size(58)
            .build_cartesian_2d(1.0 - margin..most + margin, 0.0..1.08 * top)?;
        chart
            .configure_mesh()
            .x_labels((most as usize).min(MOST_TICKS + 1))
            .x_label_formatter(&|threads| {
                if threads.fract() == 0.0 { threads.to_string() } else { String::new() }
            })
            .y_labels(7)
            .y_label_formatter(&|value| ((value * 1e6).round() / 1e6).to_string())
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .label_style((FONT, 16))
            .axis_desc_style((FONT, 18))
            .x_desc("threads")
            .y_desc(self.label)
            .draw()?;
        let dashes = ideal.chunks(5).map(|dash| PathElement::new(&dash[..dash.len().min(4)], GREY));
        chart.draw_series(dashes)?;
        chart
            .draw_series(LineSeries::new(rows.iter().map(|row| at(row, row.median)), INK.stroke_width(2)))?;
        for row in rows {
            let (ends, median) = ([at(row, row.min), at(row, row.max)], at(row, row.median));
            chart.draw_series([PathElement::new(ends, INK)])?;
            chart.draw_series(
                ends.map(|end| EmptyElement::at(end) + PathElement::new([(-5, 0), (5, 0)], INK)),
            )?;
            let fill = if row.oversubscribed { WHITE } else { INK };
            chart.draw_series([Circle::new(median, 4, fill.filled()), Circle::new(median, 4, INK)])?;
        }
        Ok(())
    }
}
