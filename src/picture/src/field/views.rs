//! The ways to turn values into colors.

use super::colormap::{Color, SEA_TO_SUN, VALLEY_TO_SNOW, along};
use super::frame::{Frame, Strip};
use super::grid::Grid;
use super::{flow, line};

/// How a field's values become colors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// Every view, with its name on the command line and one line on what it shows.
    pub const ALL: [(Self, &str, &str); 4] = [
        (Self::Gray, "gray", "Black at −1, white at 1"),
        (Self::Color, "color", "From night blue through teal to pale gold"),
        (Self::Height, "height", "Shaded relief, lit from the top left"),
        (Self::Flow, "flow", "Streamlines that head at an angle of π times the value"),
    ];

    pub(super) fn paint(self, grid: &Grid, frame: &mut Frame) {
        let paint: fn(&Grid, &mut Strip) = match self {
            Self::Color if grid.dimensions == 1 => |grid, strip| line::paint(grid, strip, true),
            _ if grid.dimensions == 1 => |grid, strip| line::paint(grid, strip, false),
            Self::Flow => return flow::paint(grid, frame),
            Self::Gray => |grid, strip| flat(grid, strip, |value| [(value + 1.0) / 2.0; 3]),
            Self::Color => |grid, strip| flat(grid, strip, |value| along(&SEA_TO_SUN, value)),
            Self::Height => relief,
        };
        // A relief or a line plot reads some values again for each strip, so none is thin.
        let rows = grid.strip_rows().max(64);
        grid.threads().map(frame.strips(rows), |mut strip| paint(grid, &mut strip));
    }
}

fn flat(grid: &Grid, strip: &mut Strip, color: impl Fn(f32) -> Color) {
    let mut values = vec![0.0; grid.width * strip.rows.len()];
    grid.read_rows([0, strip.rows.start as i64, strip.index], grid.width, &mut values);
    for (y, row) in strip.rows.clone().zip(values.chunks(grid.width)) {
        strip.set_row(y, row.iter().map(|&value| color(value)));
    }
}

/// Slopes come from a margin of one pixel, so that pictures of adjacent areas join.
fn relief(grid: &Grid, strip: &mut Strip) {
    let (slope_per_rise, width) = ((RELIEF / (2.0 * grid.steps[0])) as f32, grid.width + 2);
    let mut values = vec![0.0; width * (strip.rows.len() + 2)];
    grid.read_rows([-1, strip.rows.start as i64 - 1, strip.index], width, &mut values);
    let rows = Vec::from_iter(values.chunks(width));
    for (y, [above, row, below]) in strip.rows.clone().zip(rows.array_windows()) {
        let shaded = |x: usize| {
            let rightward = (row[x + 2] - row[x]) * slope_per_rise;
            let downward = (below[x + 1] - above[x + 1]) * slope_per_rise;
            let facing = LIGHT[2] - rightward * LIGHT[0] - downward * LIGHT[1];
            let lit = facing.max(0.0) / (1.0 + rightward * rightward + downward * downward).sqrt();
            let ground = along(&VALLEY_TO_SNOW, row[x + 1]);
            ground.map(|shade| shade * (AMBIENT + SUNLIGHT * lit))
        };
        strip.set_row(y, (0..grid.width).map(shaded));
    }
}
