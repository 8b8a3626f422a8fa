//! Studies as a figure: time, speedup and efficiency.

use std::error::Error;
use std::io::{self, Write};

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use queencount::{Projection, ScalingRow};

use super::axis::{self, Axis};
use super::cell::one_line;
use super::marks::Mark;

/// In pixels.
const WIDTH: u32 = 1200;
const TITLE: u32 = 40;
const PANELS: u32 = 380;
const LINE: i32 = 22;
const MARGIN: i32 = 24;

/// The characters that fit on a line.
const LINE_LENGTH: usize = 150;

const FONT: &str = "sans-serif";
const GREY: RGBColor = RGBColor(110, 110, 110);

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), Box<dyn Error>>;
type Pixel = (i32, i32);

pub struct Curve<'a> {
    pub name: String,
    /// The first is of one thread.
    pub rows: &'a [ScalingRow],
    pub projections: &'a [Projection],
    pub physical_cores: usize,
}

pub struct Figure<'a> {
    pub title: String,
    pub curves: Vec<Curve<'a>>,
    /// They stand under the legend.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Panel {
    Time,
    Speedup,
    Efficiency,
}

impl Panel {
    /// What it shows of a run on some `threads`.
    fn value(self, threads: usize, seconds: f64, speedup: f64) -> f64 {
        match self {
            Self::Time => seconds,
            Self::Speedup => speedup,
            Self::Efficiency => 100.0 * speedup / threads as f64,
        }
    }

    /// The median, the shortest run and the longest.
    fn measured(self, row: &ScalingRow) -> [f64; 3] {
        [row.median, row.min, row.max]
            .map(|seconds| self.value(row.threads, seconds, row.speedup * row.median / seconds))
    }

    /// They start from the run on one thread.
    fn projected(self, curve: &Curve) -> Vec<(usize, f64)> {
        let speedups = curve.projections.iter().map(|projection| (projection.threads, projection.speedup));
        let point =
            |(threads, speedup)| (threads, self.value(threads, curve.rows[0].median / speedup, speedup));
        [(1, 1.0)].into_iter().filter(|_| !curve.projections.is_empty()).chain(speedups).map(point).collect()
    }

    /// From one thread to the `most`. A sample that grows with the threads would keep its time.
    fn ideal(self, curve: &Curve, most: usize) -> [(usize, f64); 2] {
        let (first, last) = (&curve.rows[0], &curve.rows[curve.rows.len() - 1]);
        let grows = last.throughput * last.median > 1.5 * first.throughput * first.median;
        [1, most].map(|threads| {
            (
                threads,
                self.value(threads, first.median / if grows { 1.0 } else { threads as f64 }, threads as f64),
            )
        })
    }
}

impl Figure<'_> {
    pub fn write_svg(&self, out: &mut dyn Write) -> io::Result<()> {
        let (mut svg, notes) = (String::new(), self.lines_of_notes());
        let height = TITLE + PANELS + (LINE as usize * (self.legend_lines() + notes.len() + 1)) as u32;
        self.draw(&SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area(), &notes)
            .map_err(|cause| io::Error::other(cause.to_string()))?;
        out.write_all(svg.as_bytes())
    }

    fn legend_columns(&self) -> usize {
        let longest = self.curves.iter().map(|curve| curve.name.chars().count()).max().unwrap_or(0);
        (LINE_LENGTH / (longest + 10)).clamp(1, 4)
    }

    fn legend_lines(&self) -> usize {
        self.curves.len().div_ceil(self.legend_columns())
    }

    fn lines_of_notes(&self) -> Vec<String> {
        let has = |test: fn(&Curve) -> bool| self.curves.iter().any(test);
        let key = [
            (true, "Points are measured medians, and bars span the runs. Dotted lines are ideal scaling."),
            (
                has(|curve| curve.rows.iter().any(|row| row.oversubscribed)),
                " Hollow points have more threads than cores.",
            ),
            (has(|curve| !curve.projections.is_empty()), " Dashed lines are projections, not measurements."),
        ];
        let key = String::from_iter(key.into_iter().filter_map(|(is_shown, text)| is_shown.then_some(text)));
        let wrapped = |note: &String| {
            Vec::from_iter(textwrap::wrap(&one_line(note), LINE_LENGTH).into_iter().map(String::from))
        };
        [key].iter().chain(&self.notes).flat_map(wrapped).collect()
    }

    fn draw(&self, figure: &Area, notes: &[String]) -> Drawn {
        figure.fill(&WHITE)?;
        figure.draw_text(&one_line(&self.title), &(FONT, 22).into(), (MARGIN, 12))?;
        let (panels, footer) = figure.split_vertically(TITLE).1.split_vertically(PANELS);
        for (panel, area) in
            [Panel::Time, Panel::Speedup, Panel::Efficiency].into_iter().zip(panels.split_evenly((1, 3)))
        {
            self.draw_panel(panel, &area)?;
        }
        let columns = self.legend_columns();
        for (place, curve) in self.curves.iter().enumerate() {
            let x = MARGIN + (place % columns * (WIDTH as usize - 2 * MARGIN as usize) / columns) as i32;
            let (y, mark) = (LINE / 2 + LINE * (place / columns) as i32, Mark::of_curve(place));
            footer.draw(&PathElement::new([(x, y), (x + 32, y)], mark.colour.stroke_width(2)))?;
            draw_point(&footer, mark, (x + 16, y), false)?;
            footer.draw_text(&one_line(&curve.name), &text(17, HPos::Left), (x + 40, y))?;
        }
        for (line, note) in (self.legend_lines() as i32..).zip(notes) {
            footer.draw_text(
                note,
                &text(16, HPos::Left).color(&GREY),
                (MARGIN, LINE * line + LINE * 3 / 4),
            )?;
        }
        Ok(figure.present()?)
    }

    fn draw_panel(&self, panel: Panel, area: &Area) -> Drawn {
        let threads = |curve: &Curve| {
            curve
                .rows
                .iter()
                .map(|row| row.threads)
                .chain(curve.projections.iter().map(|projection| projection.threads))
                .max()
        };
        let most = self.curves.iter().filter_map(threads).fold(2, usize::max);
        // Each curve has an ideal time of its own, and many would hide the measurements.
        let has_ideal = panel != Panel::Time || self.curves.len() <= 2;
        let ideals = Vec::from_iter(
            self.curves
                .iter()
                .take(if panel == Panel::Time { 2 } else { 1 })
                .filter(|_| has_ideal)
                .map(|curve| panel.ideal(curve, most)),
        );
        let measured = self.curves.iter().flat_map(|curve| curve.rows).flat_map(|row| panel.measured(row));
        let lines = self
            .curves
            .iter()
            .flat_map(|curve| panel.projected(curve))
            .chain(ideals.iter().flatten().copied());
        let [least, top] = measured
            .chain(lines.map(|(_, value)| value))
            .fold([f64::MAX, 0.0], |[least, top], value| [value.min(least), value.max(top)]);
        let (name, up) = match panel {
            Panel::Time => ("time (s)", Axis::decades(least, top)),
            Panel::Speedup => ("speedup", Axis::doubling(least, top)),
            Panel::Efficiency => ("efficiency (%)", Axis::linear(top)),
        };
        let mut across = Axis::doubling(1.0, most as f64);
        if most <= 6 {
            across.ticks = (1..=most).map(|threads| threads as f64).collect();
        }

        let chart = ChartBuilder::on(area)
            .margin(14)
            .margin_top(34)
            .margin_left(64)
            .margin_bottom(54)
            .build_cartesian_2d(across.span.clone(), up.span.clone())?;
        let pixel = |x: f64, y: f64| {
            let ((x, y), (left, top)) = (chart.backend_coord(&(x, y)), area.get_base_pixel());
            (x - left, y - top)
        };
        let at = |(threads, value): (usize, f64)| pixel(across.place(threads as f64), up.place(value));
        let [(left, bottom), (right, top)] =
            [pixel(across.span.start, up.span.start), pixel(across.span.end, up.span.end)];
        for &tick in &across.ticks {
            let x = pixel(across.place(tick), up.span.start).0;
            area.draw(&PathElement::new([(x, bottom), (x, top)], BLACK.mix(0.1)))?;
            area.draw_text(
                &axis::label(tick),
                &text(if most > 512 { 13 } else { 16 }, HPos::Center),
                (x, bottom + 14),
            )?;
        }
        for &tick in &up.ticks {
            let y = pixel(across.span.start, up.place(tick)).1;
            area.draw(&PathElement::new([(left, y), (right, y)], BLACK.mix(0.1)))?;
            area.draw_text(&axis::label(tick), &text(16, HPos::Right), (left - 6, y))?;
        }
        area.draw(&PathElement::new([(left, top), (left, bottom), (right, bottom)], BLACK))?;
        area.draw_text("threads", &text(18, HPos::Center), (i32::midpoint(left, right), bottom + 36))?;
        area.draw_text(name, &text(18, HPos::Left), (MARGIN, top - 20))?;

        let mut ends = Vec::from_iter(
            self.curves.iter().map(|curve| curve.physical_cores).filter(|cores| (1..=most).contains(cores)),
        );
        ends.sort_unstable();
        ends.dedup();
        for (place, cores) in (0..).zip(ends) {
            let x = pixel(across.place(cores as f64), up.span.start).0;
            let (side, offset) =
                if x > i32::midpoint(left, right) { (HPos::Right, -5) } else { (HPos::Left, 5) };
            area.draw(&PathElement::new([(x, bottom), (x, top)], GREY))?;
            area.draw_text(
                &format!("physical cores end at {cores}"),
                &text(14, side).color(&GREY),
                (x + offset, bottom - 10 - 15 * place),
            )?;
        }
        for ideal in ideals {
            area.draw(&DashedPathElement::new(ideal.map(at), 2, 4, GREY.stroke_width(2)))?;
        }
        self.curves
            .iter()
            .enumerate()
            .try_for_each(|(place, curve)| draw_curve(area, panel, curve, Mark::of_curve(place), &at))
    }
}

fn text(size: u32, side: HPos) -> TextStyle<'static> {
    TextStyle::from((FONT, size)).pos(Pos::new(side, VPos::Center))
}

fn draw_curve(
    area: &Area,
    panel: Panel,
    curve: &Curve,
    mark: Mark,
    at: &dyn Fn((usize, f64)) -> Pixel,
) -> Drawn {
    let (line, points) = (
        mark.colour.stroke_width(2),
        Vec::from_iter(
            curve.rows.iter().map(|row| panel.measured(row).map(|value| at((row.threads, value)))),
        ),
    );
    area.draw(&DashedPathElement::new(
        Vec::from_iter(panel.projected(curve).into_iter().map(at)),
        9,
        6,
        line,
    ))?;
    area.draw(&PathElement::new(Vec::from_iter(points.iter().map(|&[median, ..]| median)), line))?;
    for (row, &[median, (x, low), (_, high)]) in curve.rows.iter().zip(&points) {
        area.draw(&PathElement::new(
            [(x - 5, low), (x + 5, low), (x, low), (x, high), (x - 5, high), (x + 5, high)],
            mark.colour,
        ))?;
        draw_point(area, mark, median, row.oversubscribed)?;
    }
    Ok(())
}

fn draw_point(area: &Area, mark: Mark, at: Pixel, is_hollow: bool) -> Drawn {
    area.draw(&Polygon::new(mark.outline(at), if is_hollow { WHITE } else { mark.colour }))?;
    Ok(area.draw(&PathElement::new(mark.outline(at), mark.colour))?)
}
