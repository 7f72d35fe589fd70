//! Streamlines. Each starts from a fixed place, so that they sway and do not flicker when animated.

use std::f32::consts::PI;

use sough_noise::hash;

use super::colormap::{SEA_TO_SUN, along, blend};
use super::frame::Frame;
use super::grid::Grid;

/// One line starts in each square of this many pixels on a side.
const SPACING: usize = 7;
/// Pixels that a line runs each way from its start, fading as it goes.
const REACH: u16 = 36;
/// The share of a pixel that the middle of a line covers.
const STRENGTH: f32 = 0.8;

struct Canvas {
    width: usize,
    height: usize,
    /// Whether a line that leaves by one edge comes in by the opposite one.
    wraps: bool,
    values: Vec<f32>,
    ink: Vec<f32>,
}

pub fn paint(grid: &Grid, frame: &mut Frame) {
    let (width, height) = (grid.width, grid.height);
    let [values, ink] = [(); 2].map(|()| vec![0.0; width * height]);
    let mut canvas = Canvas { width, height, wraps: grid.is_tile, values, ink };
    let strips =
        (0..).step_by(grid.strip_rows()).zip(canvas.values.chunks_mut(grid.strip_rows() * width));
    grid.threads().map(strips, |(y, rows)| grid.read_rows([0, y, frame.index], width, rows));
    // On a tile the squares must fit, or the lines would crowd along the seam.
    let starts = |length: usize| {
        let count = length.div_ceil(SPACING);
        (0..count).map(move |n| if grid.is_tile { n * length / count } else { n * SPACING })
    };
    for y in starts(height) {
        for x in starts(width) {
            let jitter = |axis| hash::unit(axis, (y * width + x) as i64) * SPACING as f32;
            let start = [x as f32 + jitter(0), y as f32 + jitter(1)];
            canvas.trace(start, 1.0);
            canvas.trace(start, -1.0);
        }
    }
    grid.threads().map(frame.strips(grid.strip_rows()), |mut strip| {
        for n in strip.rows.start * width..strip.rows.end * width {
            let color = along(&SEA_TO_SUN[2..], canvas.values[n]);
            strip.set(n % width, n / width, blend(SEA_TO_SUN[0], color, canvas.ink[n]));
        }
    });
}

impl Canvas {
    /// Follows the field in steps of one pixel, downstream (`direction` 1) or upstream (−1).
    fn trace(&mut self, [mut x, mut y]: [f32; 2], direction: f32) {
        for step in 0..REACH {
            let Some(index) = self.index(x.round(), y.round()) else { return };
            let (sine, cosine) = libm::sincosf(PI * self.values[index]);
            // A half step first, so that the two halves of a line do not overlap.
            let length = if step == 0 { direction / 2.0 } else { direction };
            (x, y) = (x + length * cosine, y - length * sine);
            self.deposit(x, y, STRENGTH * (1.0 - f32::from(step) / f32::from(REACH)));
        }
    }

    /// Shares `amount` of ink among the four pixels around a point.
    fn deposit(&mut self, x: f32, y: f32, amount: f32) {
        for row in [y.floor(), y.floor() + 1.0] {
            for column in [x.floor(), x.floor() + 1.0] {
                let Some(index) = self.index(column, row) else { continue };
                let cover = amount * (1.0 - (x - column).abs()) * (1.0 - (y - row).abs());
                self.ink[index] += (1.0 - self.ink[index]) * cover;
            }
        }
    }

    fn index(&self, x: f32, y: f32) -> Option<usize> {
        let (width, height) = (self.width as f32, self.height as f32);
        let (x, y) = if self.wraps { (x.rem_euclid(width), y.rem_euclid(height)) } else { (x, y) };
        let inside = (0.0..width).contains(&x) && (0.0..height).contains(&y);
        inside.then(|| y as usize * self.width + x as usize)
    }
}
