//! How curves are told apart: by colours that need no red or green, and by shapes.

use plotters::style::RGBColor;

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

/// In pixels. They are not as many as the colours, so that forty curves differ in one or the other.
const SHAPES: [&[(i32, i32)]; 5] = [
    &[(2, -4), (4, -2), (4, 2), (2, 4), (-2, 4), (-4, 2), (-4, -2), (-2, -4)],
    &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
    &[(0, -6), (5, 4), (-5, 4)],
    &[(0, -6), (5, 0), (0, 6), (-5, 0)],
    &[(0, 6), (5, -4), (-5, -4)],
];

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
