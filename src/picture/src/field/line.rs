//! A 1D field as a line plot, one value per column, with rules at −1, 0 and 1 and at whole cells.

use super::colormap::{Color, SEA_TO_SUN, along, blend};
use super::frame::Strip;
use super::grid::Grid;

const PAPER: Color = [1.0; 3];
const RULE: Color = [0.85; 3];
const INK: Color = [0.1; 3];
/// The share of the height that −1…1 takes.
const FILL: f32 = 0.94;
const LINE_PIXELS: f32 = 1.6;
/// Cells narrower than this are not ruled.
const RULED_PIXELS: f64 = 16.0;

/// With `in_color`, the area between the line and zero is tinted by value.
pub fn paint(grid: &Grid, strip: &mut Strip, in_color: bool) {
    let mut values = vec![0.0; grid.width + 2];
    grid.read([-1, 0, 0], &mut values);
    let middle = (grid.height - 1) as f32 / 2.0;
    let row_of = |value: f32| middle * (1.0 - FILL * value);
    let ruled_rows = [-1.0, 0.0, 1.0].map(|value| row_of(value).round() as usize);
    let cell = |x: f64| (grid.origin[0] + x * grid.steps[0]).floor();

    for (x, around) in values.windows(3).enumerate() {
        let [before, own, after] = [0, 1, 2].map(|n| row_of(around[n]));
        let is_ruled =
            grid.steps[0] * RULED_PIXELS <= 1.0 && cell(x as f64) != cell(x as f64 - 1.0);
        for y in strip.rows.clone() {
            let mut color = if is_ruled || ruled_rows.contains(&y) { RULE } else { PAPER };
            let row = y as f32;
            if in_color && (row - own) * (row - middle) < 0.0 {
                color = along(&SEA_TO_SUN, (1.0 - row / middle) / FILL);
            }
            let gap = distance(row - own, before - own).min(distance(row - own, after - own));
            strip.set(x, y, blend(color, INK, (0.5 + LINE_PIXELS / 2.0 - gap).clamp(0.0, 1.0)));
        }
    }
}

/// The distance from (0, `offset`) to the segment from (0, 0) to (1, `rise`).
fn distance(offset: f32, rise: f32) -> f32 {
    let share = (offset * rise / (1.0 + rise * rise)).clamp(0.0, 1.0);
    let miss = offset - share * rise;
    (share * share + miss * miss).sqrt()
}
