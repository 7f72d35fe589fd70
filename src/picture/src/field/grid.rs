//! Reading a field on a grid of pixels.

use std::array;
use std::num::NonZeroUsize;

use sough_noise::{Noise, Pattern, Rows, Tile};
use sough_support::Threads;

const STRIP_POINTS: usize = 1 << 16;
const BATCH: usize = 256;
/// The most cells of the finest octave that a batch spans. Its `f32` offsets are then good to
/// 2⁻¹⁶ of such a cell.
const BATCH_CELLS: f64 = 256.0;

/// What a [`Grid`] reads.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    /// A field of noise.
    Noise(Noise),
    /// A pattern with one value for each cell.
    Pattern(Pattern),
}

/// The points at which a field is read. Pixel (x, y) of frame z lies at
/// `origin + steps · (x, y, z)`.
#[derive(Clone, Debug)]
pub struct Grid {
    /// The field.
    pub source: Source,
    /// 1 for a line, 2 for a plane, 3 for slices of space.
    pub dimensions: usize,
    /// The position of the first pixel, in cells.
    pub origin: [f64; 3],
    /// The cells from one pixel, row and frame to the next.
    pub steps: [f64; 3],
    /// The pixels in a row.
    pub width: usize,
    /// The rows, or in 1D the height of the plot.
    pub height: usize,
    /// The slices along Z.
    pub frames: u32,
    /// Whether noise is made to repeat after the width, the height and the frames.
    pub is_tile: bool,
    /// The most threads that write it: by default one for each core. It changes no byte.
    pub threads: Option<NonZeroUsize>,
}

impl Grid {
    /// A plane from the origin, with 64 pixels to a cell of noise and one to a cell of a pattern.
    pub fn new(source: Source, width: usize, height: usize) -> Self {
        let step = if let Source::Noise(_) = source { 1.0 / 64.0 } else { 1.0 };
        let (origin, steps) = ([0.0; 3], [step; 3]);
        Self {
            source,
            dimensions: 2,
            origin,
            steps,
            width,
            height,
            frames: 1,
            is_tile: false,
            threads: None,
        }
    }

    /// The noise as it repeats, if this is a tile of noise.
    pub fn tile(&self) -> Option<Tile> {
        let Source::Noise(noise) = self.source else { return None };
        let frames = if self.frames > 1 { self.frames.into() } else { 0.0 };
        let counts = [self.width as f64, self.height as f64, frames];
        let size: [f64; 3] = array::from_fn(|axis| counts[axis] * self.steps[axis]);
        self.is_tile.then(|| Tile::new(&noise, &size[..self.dimensions.min(3)]))
    }

    pub(super) fn threads(&self) -> Threads {
        Threads::new(self.threads)
    }

    /// How many rows are worth a thread's while.
    pub(super) fn strip_rows(&self) -> usize {
        (STRIP_POINTS / self.width.max(1)).max(1)
    }

    /// Fills whole rows of `width` values, from pixel `first` rightward and downward.
    pub fn read_rows(&self, first: [i64; 3], width: usize, rows: &mut [f32]) {
        let [x, y, z] = first;
        if self.read_by_cell(first, width, rows).is_none() {
            (y..).zip(rows.chunks_mut(width)).for_each(|(y, row)| self.read([x, y, z], row));
        }
    }

    /// Value and Perlin noise share a cell's corners among rows. That gives the same bits only for a step that
    /// an `f32` holds.
    fn read_by_cell(&self, [x, y, z]: [i64; 3], width: usize, rows: &mut [f32]) -> Option<()> {
        let (Source::Noise(noise), step) = (self.source, self.steps[0] as f32) else { return None };
        if self.is_tile || self.dimensions == 1 || f64::from(step) != self.steps[0] {
            return None;
        }
        let run = self.batch(&noise).min(width);
        let xs = Vec::from_iter(
            (0..width).step_by(run).map(|column| self.position([x, y, z], column)[0]),
        );
        let ys =
            Vec::from_iter((y..).take(rows.len() / width).map(|y| self.position([x, y, z], 0)[1]));
        let z = (self.dimensions == 3).then(|| self.position([x, y, z], 0)[2]);
        let (grid, whole) = (Rows { xs: &xs, run: (run, step), ys: &ys, z }, xs.len() * run);
        if whole == width {
            return grid.fill(&noise, rows).then_some(());
        }
        let mut wider = vec![0.0; whole * ys.len()];
        grid.fill(&noise, &mut wider).then_some(())?;
        rows.chunks_mut(width)
            .zip(wider.chunks(whole))
            .for_each(|(row, all)| row.copy_from_slice(&all[..width]));
        Some(())
    }

    /// The pixels that are read from one origin.
    fn batch(&self, noise: &Noise) -> usize {
        let finest = libm::pow(noise.lacunarity.into(), f64::from(noise.octaves).ceil() - 1.0);
        ((BATCH_CELLS / (self.steps[0] * finest)) as usize).clamp(1, BATCH)
    }

    /// Fills `row` with the values from pixel `first` rightward. They may lie outside the picture.
    pub fn read(&self, first: [i64; 3], row: &mut [f32]) {
        match (self.source, self.tile()) {
            (_, Some(tile)) => {
                for (column, value) in row.iter_mut().enumerate() {
                    *value = tile.at(&self.position(first, column));
                }
            }
            (Source::Noise(noise), _) => self.read_noise(&noise, first, row),
            (Source::Pattern(pattern), _) => {
                for (column, value) in row.iter_mut().enumerate() {
                    let [x, y, z] = self.position(first, column).map(|cells| cells.floor() as i64);
                    *value = if self.dimensions == 3 {
                        pattern.at_3d([x, y, z])
                    } else {
                        pattern.at_2d([x, y])
                    };
                }
            }
        }
    }

    fn read_noise(&self, noise: &Noise, first: [i64; 3], row: &mut [f32]) {
        let batch = self.batch(noise);
        let xs: [f32; BATCH] = array::from_fn(|column| (column as f64 * self.steps[0]) as f32);
        let level = [0.0; BATCH];
        for (n, values) in row.chunks_mut(batch).enumerate() {
            let [x, y, z] = self.position(first, n * batch);
            match self.dimensions {
                1 => noise.fill_1d(x, &xs, values),
                2 => noise.fill_2d([x, y], &xs, &level, values),
                _ => noise.fill_3d([x, y, z], &xs, &level, &level, values),
            }
        }
    }

    fn position(&self, [x, y, z]: [i64; 3], column: usize) -> [f64; 3] {
        let pixel = [x + column as i64, y, z];
        array::from_fn(|axis| self.origin[axis] + pixel[axis] as f64 * self.steps[axis])
    }
}

#[cfg(test)]
mod tests {
    use sough_noise::{Curve, Fractal, Kind};

    use super::*;

    #[test]
    fn rows_that_share_cells_have_the_bits_of_rows_that_are_read_alone() {
        for (kind, dimensions, curve) in [
            (Kind::Value, 2, Curve::Quintic),
            (Kind::Value, 3, Curve::Hold),
            (Kind::Perlin, 2, Curve::Cubic),
            (Kind::Perlin, 3, Curve::Quintic),
        ] {
            let plain = Noise { curve, octaves: 5.0, ..Noise::new(kind, 3) };
            let ridged = Noise { fractal: Fractal::Ridged, octaves: 8.5, lacunarity: 2.1, ..plain };
            for (noise, width) in [(plain, 512), (plain, 21), (ridged, 301)] {
                let origin = [-3.3, 1e9 + 0.7, 5.1];
                let grid =
                    Grid { dimensions, origin, ..Grid::new(Source::Noise(noise), width, 70) };
                let (mut shared, mut alone) = (vec![0.0; 70 * width], vec![0.0; width]);
                grid.read_by_cell([-1, 5, 2], width, &mut shared).unwrap();
                for (y, row) in (5..).zip(shared.chunks(width)) {
                    grid.read([-1, y, 2], &mut alone);
                    assert_eq!(row, alone, "{noise:?}");
                }
            }
        }
    }
}
