//! Draws studies as an SVG figure: a title, three panels side by side, a legend and notes.
//!
//! The panels plot time or throughput, speedup and efficiency against threads. Plotters only maps values to pixels and draws the
//! shapes. The axes and their ticks are worked out in `axis.rs`.

use std::error::Error;
use std::io;
use std::io::Write;

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::RGBColor;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::{Axis, tick_label};
use super::document::one_line;
use crate::scaling::{Projection, Scaling, ScalingRow};

// The figure's sizes, in pixels.
const WIDTH: u32 = 1200;
const TITLE_HEIGHT: u32 = 40;
const PANEL_HEIGHT: u32 = 380;
const LINE_HEIGHT: i32 = 22;
const MARGIN: i32 = 24;

/// The characters that fit on a line.
const LINE_LENGTH: usize = 150;

/// The room beside a name in the legend, for its mark and a gap, in characters.
const LEGEND_MARK_LENGTH: usize = 10;
const MOST_LEGEND_COLUMNS: usize = 4;

/// In the first panel each curve has an ideal line of its own, and more than this many would hide the measurements.
const MOST_IDEALS: usize = 2;

/// Up to this many threads, each count has a tick.
const FEW_THREADS: usize = 6;

const FONT: &str = "sans-serif";
const GREY: RGBColor = RGBColor(110, 110, 110);

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Plotted = Result<(), Box<dyn Error>>;
type Pixel = (i32, i32);

/// One series, as the figure shows it.
pub struct Curve<'a> {
    pub name: String,
    /// The first row is of one thread.
    pub rows: &'a [ScalingRow],
    pub projections: &'a [Projection],
    pub physical_cores: usize,
    /// What the throughput counts, if the series is a sample. Samples differ in length, so their times say nothing.
    pub unit: Option<&'a str>,
}

pub struct Figure<'a> {
    pub title: String,
    pub curves: Vec<Curve<'a>>,
    /// Paragraphs that stand under the legend.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Panel {
    Time,
    Throughput,
    Speedup,
    Efficiency,
}

impl Panel {
    /// What the panel shows of a run on some `threads`.
    fn value(self, curve: &Curve, threads: usize, seconds: f64, speedup: f64) -> f64 {
        match self {
            Self::Time => seconds,
            Self::Throughput => speedup * curve.rows[0].throughput,
            Self::Speedup => speedup,
            Self::Efficiency => 100.0 * speedup / threads as f64,
        }
    }

    /// The values of the median, the shortest run and the longest.
    fn measured(self, curve: &Curve, row: &ScalingRow) -> [f64; 3] {
        [row.median, row.min, row.max]
            .map(|seconds| self.value(curve, row.threads, seconds, row.speedup * row.median / seconds))
    }

    /// The points of the projected line, which starts from the run on one thread.
    fn projected(self, curve: &Curve) -> Vec<(usize, f64)> {
        let speedups = curve.projections.iter().map(|projection| (projection.threads, projection.speedup));
        let point = |(threads, speedup)| {
            (threads, self.value(curve, threads, curve.rows[0].median / speedup, speedup))
        };
        [(1, 1.0)].into_iter().filter(|_| !curve.projections.is_empty()).chain(speedups).map(point).collect()
    }

    /// The ends of the line of ideal scaling, at one thread and at the `most`.
    fn ideal(self, curve: &Curve, most: usize) -> [(usize, f64); 2] {
        [1, most].map(|threads| {
            (threads, self.value(curve, threads, curve.rows[0].median / threads as f64, threads as f64))
        })
    }
}

impl<'a> Curve<'a> {
    pub fn of(name: String, scaling: &'a Scaling) -> Self {
        Self {
            name,
            rows: &scaling.rows,
            projections: &scaling.projections,
            physical_cores: scaling.machine.usable_physical_cores,
            unit: scaling.sample.as_ref().map(|sample| &*sample.unit),
        }
    }
}

impl Figure<'_> {
    pub fn write_svg(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut svg = String::new();
        let notes = self.lines_of_notes();
        let height = TITLE_HEIGHT
            + PANEL_HEIGHT
            + (LINE_HEIGHT as usize * (self.legend_lines() + notes.len() + 1)) as u32;
        self.draw(&SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area(), &notes)
            .map_err(|cause| io::Error::other(cause.to_string()))?;
        out.write_all(svg.as_bytes())
    }

    /// The first curve's unit of throughput. The first panel shows only the curves that share this unit.
    fn unit(&self) -> Option<&str> {
        self.curves.first().and_then(|curve| curve.unit)
    }

    fn legend_columns(&self) -> usize {
        let longest = self.curves.iter().map(|curve| curve.name.chars().count()).max().unwrap_or(0);
        (LINE_LENGTH / (longest + LEGEND_MARK_LENGTH)).clamp(1, MOST_LEGEND_COLUMNS)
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
            (
                self.curves.iter().any(|curve| curve.unit != self.unit()),
                " The first panel leaves out those that have another measure.",
            ),
        ];
        let key = String::from_iter(key.into_iter().filter_map(|(is_shown, text)| is_shown.then_some(text)));
        let wrapped = |note: &String| {
            Vec::from_iter(textwrap::wrap(&one_line(note), LINE_LENGTH).into_iter().map(String::from))
        };
        [key].iter().chain(&self.notes).flat_map(wrapped).collect()
    }

    fn draw(&self, figure: &Area, notes: &[String]) -> Plotted {
        figure.fill(&WHITE)?;
        figure.draw_text(&one_line(&self.title), &(FONT, 22).into(), (MARGIN, 12))?;
        let (panels, footer) = figure.split_vertically(TITLE_HEIGHT).1.split_vertically(PANEL_HEIGHT);
        let first = if self.unit().is_some() { Panel::Throughput } else { Panel::Time };
        for (panel, area) in
            [first, Panel::Speedup, Panel::Efficiency].into_iter().zip(panels.split_evenly((1, 3)))
        {
            self.draw_panel(panel, &area)?;
        }
        let columns = self.legend_columns();
        for (place, curve) in self.curves.iter().enumerate() {
            let x = MARGIN + (place % columns * (WIDTH as usize - 2 * MARGIN as usize) / columns) as i32;
            let y = LINE_HEIGHT / 2 + LINE_HEIGHT * (place / columns) as i32;
            let mark = Mark::of_curve(place);
            footer.draw(&PathElement::new([(x, y), (x + 32, y)], mark.colour.stroke_width(2)))?;
            draw_point(&footer, mark, (x + 16, y), false)?;
            footer.draw_text(&one_line(&curve.name), &text(17, HPos::Left), (x + 40, y))?;
        }
        for (line, note) in (self.legend_lines() as i32..).zip(notes) {
            footer.draw_text(
                note,
                &text(16, HPos::Left).color(&GREY),
                (MARGIN, LINE_HEIGHT * line + LINE_HEIGHT * 3 / 4),
            )?;
        }
        Ok(figure.present()?)
    }

    fn draw_panel(&self, panel: Panel, area: &Area) -> Plotted {
        let threads = |curve: &Curve| {
            curve
                .rows
                .iter()
                .map(|row| row.threads)
                .chain(curve.projections.iter().map(|projection| projection.threads))
                .max()
        };
        let most = self.curves.iter().filter_map(threads).fold(2, usize::max);
        let is_first = matches!(panel, Panel::Time | Panel::Throughput);
        let shown = Vec::from_iter(
            self.curves.iter().enumerate().filter(|(_, curve)| !is_first || curve.unit == self.unit()),
        );
        let curves = || shown.iter().map(|&(_, curve)| curve);
        // All curves share one ideal speedup, and one ideal efficiency.
        let ideal_count = match shown.len() {
            _ if !is_first => 1,
            count @ ..=MOST_IDEALS => count,
            _ => 0,
        };
        let ideals = Vec::from_iter(curves().take(ideal_count).map(|curve| panel.ideal(curve, most)));
        let measured =
            curves().flat_map(|curve| curve.rows.iter().flat_map(|row| panel.measured(curve, row)));
        let lines = curves().flat_map(|curve| panel.projected(curve)).chain(ideals.iter().flatten().copied());
        let values = Vec::from_iter(measured.chain(lines.map(|(_, value)| value)));
        let least = values.iter().copied().fold(f64::MAX, f64::min);
        let greatest = values.iter().copied().fold(0.0, f64::max);
        let throughput = format!("throughput ({}/s)", one_line(self.unit().unwrap_or_default()));
        let (name, y_axis) = match panel {
            Panel::Throughput => (&*throughput, Axis::decades(least, greatest)),
            Panel::Time => ("time (s)", Axis::decades(least, greatest)),
            Panel::Speedup => ("speedup", Axis::doubling(least, greatest)),
            Panel::Efficiency => ("efficiency (%)", Axis::linear(greatest)),
        };
        let mut x_axis = Axis::doubling(1.0, most as f64);
        if most <= FEW_THREADS {
            x_axis.ticks = (1..=most).map(|threads| threads as f64).collect();
        }

        let chart = ChartBuilder::on(area)
            .margin(14)
            .margin_top(34)
            .margin_left(64)
            .margin_bottom(54)
            .build_cartesian_2d(x_axis.span.clone(), y_axis.span.clone())?;
        let pixel = |x: f64, y: f64| {
            let (x, y) = chart.backend_coord(&(x, y));
            let (left, top) = area.get_base_pixel();
            (x - left, y - top)
        };
        let at =
            |(threads, value): (usize, f64)| pixel(x_axis.position(threads as f64), y_axis.position(value));
        let (left, bottom) = pixel(x_axis.span.start, y_axis.span.start);
        let (right, top) = pixel(x_axis.span.end, y_axis.span.end);

        // The grid, the axes and their names.
        for &tick in &x_axis.ticks {
            let x = pixel(x_axis.position(tick), y_axis.span.start).0;
            area.draw(&PathElement::new([(x, bottom), (x, top)], BLACK.mix(0.1)))?;
            area.draw_text(
                &tick_label(tick),
                &text(if most > 512 { 13 } else { 16 }, HPos::Center),
                (x, bottom + 14),
            )?;
        }
        for &tick in &y_axis.ticks {
            let y = pixel(x_axis.span.start, y_axis.position(tick)).1;
            area.draw(&PathElement::new([(left, y), (right, y)], BLACK.mix(0.1)))?;
            area.draw_text(&tick_label(tick), &text(16, HPos::Right), (left - 6, y))?;
        }
        area.draw(&PathElement::new([(left, top), (left, bottom), (right, bottom)], BLACK))?;
        area.draw_text("threads", &text(18, HPos::Center), (i32::midpoint(left, right), bottom + 36))?;
        area.draw_text(name, &text(18, HPos::Left), (MARGIN, top - 20))?;

        // A vertical line marks where each machine's physical cores end.
        let mut ends = Vec::from_iter(
            self.curves.iter().map(|curve| curve.physical_cores).filter(|cores| (1..=most).contains(cores)),
        );
        ends.sort_unstable();
        ends.dedup();
        for (place, cores) in (0..).zip(ends) {
            let x = pixel(x_axis.position(cores as f64), y_axis.span.start).0;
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
        for &(place, curve) in &shown {
            draw_curve(area, panel, curve, Mark::of_curve(place), &at)?;
        }
        Ok(())
    }
}

fn text(size: u32, side: HPos) -> TextStyle<'static> {
    TextStyle::from((FONT, size)).pos(Pos::new(side, VPos::Center))
}

/// Draws a curve's projection, its line of medians, and at each median a bar that spans the runs. `at` gives the pixel of a thread
/// count and a value.
fn draw_curve(
    area: &Area,
    panel: Panel,
    curve: &Curve,
    mark: Mark,
    at: &dyn Fn((usize, f64)) -> Pixel,
) -> Plotted {
    let line = mark.colour.stroke_width(2);
    let pixels_of = |row: &ScalingRow| panel.measured(curve, row).map(|value| at((row.threads, value)));
    let points = Vec::from_iter(curve.rows.iter().map(pixels_of));
    let projected = Vec::from_iter(panel.projected(curve).into_iter().map(at));
    area.draw(&DashedPathElement::new(projected, 9, 6, line))?;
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

fn draw_point(area: &Area, mark: Mark, at: Pixel, is_hollow: bool) -> Plotted {
    area.draw(&Polygon::new(mark.outline(at), if is_hollow { WHITE } else { mark.colour }))?;
    Ok(area.draw(&PathElement::new(mark.outline(at), mark.colour))?)
}

/// Blues and oranges, from dark to light, with black and grey.
const COLOURS: [RGBColor; 8] = [
    RGBColor(0, 90, 170),
    RGBColor(230, 140, 0),
    RGBColor(20, 20, 20),
    RGBColor(86, 180, 233),
    RGBColor(135, 75, 0),
    RGBColor(190, 120, 200),
    RGBColor(125, 125, 125),
    RGBColor(60, 20, 130),
];

/// The corners of each shape, in pixels from its centre. Five shapes and eight colours have no common factor, so forty curves
/// differ in one or the other.
const SHAPES: [&[(i32, i32)]; 5] = [
    &[(2, -4), (4, -2), (4, 2), (2, 4), (-2, 4), (-4, 2), (-4, -2), (-2, -4)],
    &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
    &[(0, -6), (5, 4), (-5, 4)],
    &[(0, -6), (5, 0), (0, 6), (-5, 0)],
    &[(0, 6), (5, -4), (-5, -4)],
];

/// The colour and the shape that tell one curve from the others.
#[derive(Clone, Copy)]
pub struct Mark {
    pub colour: RGBColor,
    shape: &'static [(i32, i32)],
}

impl Mark {
    pub fn of_curve(place: usize) -> Self {
        Self { colour: COLOURS[place % COLOURS.len()], shape: SHAPES[place % SHAPES.len()] }
    }

    /// A closed line round a pixel.
    pub fn outline(self, (x, y): (i32, i32)) -> Vec<(i32, i32)> {
        self.shape.iter().chain(&self.shape[..2]).map(|(across, down)| (x + across, y + down)).collect()
    }
}
