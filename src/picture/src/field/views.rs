//! The ways to turn values into colors.

use super::colormap::{Color, SEA_TO_SUN, VALLEY_TO_SNOW, along};
use super::frame::Frame;
use super::grid::Grid;
use super::{flow, line};

/// How a field's values become colors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum View {
    /// Black at −1, white at 1.
    Gray,
    /// From night blue through teal to pale gold.
    Color,
    /// Shaded relief, lit from the top left.
    Height,
    /// Streamlines that head at an angle of π times the value.
    Flow,
}

/// The height of a value of 1, in cells.
const RELIEF: f64 = 0.45;
/// A unit vector toward the light: left, up the page, and 45° above it.
const LIGHT: [f32; 3] = [-0.5, -0.5, std::f32::consts::FRAC_1_SQRT_2];
/// The brightness of ground that the light does not reach.
const AMBIENT: f32 = 0.3;
/// The brightness added to ground that faces the light.
const SUNLIGHT: f32 = 0.85;

impl View {
    /// Every view.
    pub const ALL: &[Self] = &[Self::Gray, Self::Color, Self::Height, Self::Flow];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// One line on what it shows.
    pub fn description(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Gray => ("gray", "Black at −1, white at 1"),
            Self::Color => ("color", "From night blue through teal to pale gold"),
            Self::Height => ("height", "Shaded relief, lit from the top left"),
            Self::Flow => ("flow", "Streamlines that head at an angle of π times the value"),
        }
    }

    pub(super) fn paint(self, grid: &Grid, frame: &mut Frame) {
        match self {
            _ if grid.dimensions == 1 => line::paint(grid, frame, self == Self::Color),
            Self::Gray => flat(grid, frame, |value| [(value + 1.0) / 2.0; 3]),
            Self::Color => flat(grid, frame, |value| along(&SEA_TO_SUN, value)),
            Self::Height => relief(grid, frame),
            Self::Flow => flow::paint(grid, frame),
        }
    }
}

fn flat(grid: &Grid, frame: &mut Frame, color: impl Fn(f32) -> Color) {
    let mut row = vec![0.0; grid.width];
    for y in 0..grid.height {
        grid.read([0, y as i64, frame.index], &mut row);
        for (x, &value) in row.iter().enumerate() {
            frame.set(x, y, color(value));
        }
    }
}

/// Slopes come from a margin of one pixel, so that pictures of adjacent areas join.
fn relief(grid: &Grid, frame: &mut Frame) {
    let slope_per_rise = (RELIEF / (2.0 * grid.steps[0])) as f32;
    let mut rows = [-2, -1, 0].map(|y| {
        let mut row = vec![0.0; grid.width + 2];
        grid.read([-1, y, frame.index], &mut row);
        row
    });
    for y in 0..grid.height {
        rows.rotate_left(1);
        grid.read([-1, y as i64 + 1, frame.index], &mut rows[2]);
        let [above, row, below] = &rows;
        for x in 0..grid.width {
            let rightward = (row[x + 2] - row[x]) * slope_per_rise;
            let downward = (below[x + 1] - above[x + 1]) * slope_per_rise;
            let facing = LIGHT[2] - rightward * LIGHT[0] - downward * LIGHT[1];
            let lit = facing.max(0.0) / (1.0 + rightward * rightward + downward * downward).sqrt();
            let ground = along(&VALLEY_TO_SNOW, row[x + 1]);
            frame.set(x, y, ground.map(|shade| shade * (AMBIENT + SUNLIGHT * lit)));
        }
    }
}
