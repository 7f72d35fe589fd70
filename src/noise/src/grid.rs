//! Reading a field on a regular grid.
//!
//! Value and Perlin noise place each row and column on the lattice once, and hash a cell's corners
//! once for all the rows that cross it. Any other field is read point by point.

use std::array::from_fn;
use std::ops::Range;

use fearless_simd::prelude::*;

use crate::blend::{anchor, blend, shares};
use crate::kernel::gradient::Perlin;
use crate::kernel::value::Value;
use crate::kernel::{Blended, Fold};
use crate::lattice::Lattice;
use crate::layer::{Layer, Sum};
use crate::simd::{Aligned, WIDEST, lane_numbers, signed, unrolled, vectorized};
use crate::{Curve, Kind, Noise, Phase};

/// The grid is cut into blocks of at most so many points along a side.
const SIDE: usize = 64;
/// How many offsets are held at once for a field that is read point by point.
const BATCH: usize = 1024;

impl Noise {
    /// Fills `out` row by row, `width` values to a row, with the noise at `origin + step · (x, y)`.
    ///
    /// The values are those that [`fill_2d`](Self::fill_2d) gives for the offsets `x as f32 * step[0]`
    /// and `y as f32 * step[1]`. What is left of `out` after its last whole row stays as it is.
    ///
    /// ```
    /// use sough_noise::{Kind, Noise};
    ///
    /// let (noise, mut heights) = (Noise::new(Kind::Perlin, 7), [0.0; 64 * 32]);
    /// noise.grid_2d([1000.0, -4.0], [0.125; 2], 64, &mut heights);
    /// assert_eq!(heights[64 * 2 + 3], noise.at_2d([1000.375, -3.75]));
    /// ```
    pub fn grid_2d(&self, origin: [f64; 2], step: [f32; 2], width: usize, out: &mut [f32]) {
        let height = out.len().checked_div(width).unwrap_or(0);
        Grid { origin, step, size: [width, height, 1] }.fill(self, out);
    }

    /// Like [`grid_2d`](Self::grid_2d), for as many whole slices of `size` as `out` holds, each one
    /// step further along z.
    pub fn grid_3d(&self, origin: [f64; 3], step: [f32; 3], size: [usize; 2], out: &mut [f32]) {
        let depth = out.len().checked_div(size[0].saturating_mul(size[1])).unwrap_or(0);
        Grid { origin, step, size: [size[0], size[1], depth] }.fill(self, out);
    }
}

/// A grid whose rows, and runs of columns, each have an origin of their own, so that no offset grows large.
pub struct Rows<'a> {
    /// Where each run of columns begins.
    pub xs: &'a [f64],
    /// The columns in a run, and the cells from one to the next.
    pub run: (usize, f32),
    /// Where each row lies.
    pub ys: &'a [f64],
    /// Where the slice lies, in 3D.
    pub z: Option<f64>,
}

impl Rows<'_> {
    /// Fills `out` row by row with what [`Noise::fill_2d`] or [`Noise::fill_3d`] gives for each run. It
    /// returns false, and fills nothing, unless `out` holds all rows and it can be quicker than those.
    pub fn fill(&self, noise: &Noise, out: &mut [f32]) -> bool {
        let width = self.xs.len() * self.run.0;
        match (noise.kind, self.z) {
            _ if width == 0 || out.len() < width * self.ys.len() => return false,
            _ if noise.is_warped() || self.run.0 < WIDEST => return false,
            (Kind::Value, None) => self.fill_by_cell::<Value, 2>(noise, out),
            (Kind::Value, _) => self.fill_by_cell::<Value, 3>(noise, out),
            (Kind::Perlin, None) => self.fill_by_cell::<Perlin, 2>(noise, out),
            (Kind::Perlin, _) => self.fill_by_cell::<Perlin, 3>(noise, out),
            _ => return false,
        }
        true
    }

    fn fill_by_cell<K: Blended, const D: usize>(&self, noise: &Noise, out: &mut [f32]) {
        let ((run, step), z) = (self.run, self.z.unwrap_or(0.0));
        let (width, mut lone) = (self.xs.len() * run, Marks::default());
        let mut axes: [Marks; D] = from_fn(|_| Marks::default());
        for (ys, out) in self.ys.chunks(SIDE).zip(out.chunks_mut(SIDE * width)) {
            for (index, layer) in noise.layers::<D>().enumerate() {
                let place =
                    |marks: &mut Marks, axis: usize, origin: f64, indices: &Range<usize>| {
                        let lattice = layer.lattice([Phase::from_f64(origin); D], 0.0).along(axis);
                        marks.place(&lattice, indices, [step, layer.frequency], layer.curve);
                    };
                place(&mut axes[D - 1], D - 1, z, &(0..1));
                for (row, &y) in ys.iter().enumerate() {
                    place(&mut lone, 1, y, &(0..1));
                    axes[1].copy_first(&lone, row);
                }
                for (first, &x) in (0..).step_by(run).zip(self.xs) {
                    for columns in spans(run) {
                        place(&mut axes[0], 0, x, &columns);
                        let counts = [columns.len(), ys.len(), 1];
                        let cells = SharedCells::new::<K>(&axes, counts, [width, 0], &layer, index);
                        cells.fill::<K>(&mut out[first + columns.start..]);
                    }
                }
            }
        }
    }
}

struct Grid<const D: usize> {
    origin: [f64; D],
    step: [f32; D],
    size: [usize; 3],
}

/// The columns, rows and slices of a part of the grid.
type Block = [Range<usize>; 3];

impl<const D: usize> Grid<D> {
    fn fill(&self, noise: &Noise, out: &mut [f32]) {
        let [width, height, depth] = self.size;
        let shares_cells = !noise.is_warped() && width >= WIDEST;
        match noise.kind {
            _ if height.min(depth) == 0 => {}
            Kind::Value if shares_cells => self.fill_by_cell::<Value>(noise, out),
            Kind::Perlin if shares_cells => self.fill_by_cell::<Perlin>(noise, out),
            _ => self.fill_by_point(noise, &mut out[..width * height * depth]),
        }
    }

    fn fill_by_point(&self, noise: &Noise, out: &mut [f32]) {
        let mut offsets = [const { Aligned([0.0; BATCH + WIDEST]) }; D];
        noise.around(self.origin, |reader| {
            for (first, out) in (0..).step_by(BATCH).zip(out.chunks_mut(BATCH)) {
                let points = first..first + out.len();
                vectorized!(simd => self.write_offsets(simd, points, &mut offsets));
                reader.read(offsets.each_ref().map(|axis| &axis.0[..]), out);
            }
        });
    }

    /// The offsets of these points, and up to a vector more.
    #[inline(always)]
    fn write_offsets<S: Simd>(
        &self,
        simd: S,
        points: Range<usize>,
        offsets: &mut [Aligned<[f32; BATCH + WIDEST]>; D],
    ) {
        let ([width, height, _], step, lanes) = (self.size, self.step, S::f32s::LEN);
        let (mut x, row) = (points.start % width, points.start / width);
        let (mut y, mut z, mut done) = (row % height, row / height, 0);
        while done < points.len() {
            let end = (done + width - x).min(points.len()).min(BATCH);
            let mut point = [S::f32s::splat(simd, z as u32 as f32 * step[D - 1]); D];
            point[1] = S::f32s::splat(simd, y as u32 as f32 * step[1]);
            let mut columns = lane_numbers(simd) + x as u32;
            while done < end {
                point[0] = signed::<S>(columns) * step[0];
                for a in 0..D {
                    point[a].store_slice(&mut offsets[a].0[done..done + lanes]);
                }
                (done, columns) = (done + lanes, columns + lanes as u32);
            }
            (x, done) = (0, end);
            (y, z) = if y + 1 < height { (y + 1, z) } else { (0, z + 1) };
        }
    }

    fn fill_by_cell<K: Blended>(&self, noise: &Noise, out: &mut [f32]) {
        let [width, height, depth] = self.size;
        let mut axes: [Marks; D] = from_fn(|_| Marks::default());
        for zs in spans(depth) {
            for ys in spans(height) {
                for xs in spans(width) {
                    let out = &mut out[(zs.start * height + ys.start) * width + xs.start..];
                    let block = [xs, ys.clone(), zs.clone()];
                    for (index, layer) in noise.layers().enumerate() {
                        self.read_block::<K>(&layer, index, &block, &mut axes, out);
                    }
                }
            }
        }
    }

    /// `out` begins at the block's first point.
    fn read_block<K: Blended>(
        &self,
        layer: &Layer<D>,
        octave: usize,
        block: &Block,
        axes: &mut [Marks; D],
        out: &mut [f32],
    ) {
        let lattice = layer.lattice(self.origin.map(Phase::from_f64), 0.0);
        for (a, marks) in axes.iter_mut().enumerate() {
            marks.place(&lattice.along(a), &block[a], [self.step[a], layer.frequency], layer.curve);
        }
        let (counts, [width, height, _]) = (block.each_ref().map(Range::len), self.size);
        SharedCells::new::<K>(axes, counts, [width, width * height], layer, octave).fill::<K>(out);
    }
}

/// Cuts a side into spans that are no shorter than a vector, unless the side is.
fn spans(length: usize) -> impl Iterator<Item = Range<usize>> {
    let border =
        move |at: usize| if at < length { at.min(length.saturating_sub(WIDEST)) } else { length };
    (0..length).step_by(SIDE).map(move |at| border(at)..border(at + SIDE))
}

/// Where a block's columns, rows or slices lie on one axis of the lattice.
#[repr(align(64))]
struct Marks {
    /// For the near and the far side of each one's cell: its word, and the way from it.
    words: [[u32; SIDE]; 2],
    offsets: [[f32; SIDE]; 2],
    /// The far side's share of the blend.
    shares: [f32; SIDE],
}

impl Default for Marks {
    fn default() -> Self {
        Self { words: [[0; SIDE]; 2], offsets: [[0.0; SIDE]; 2], shares: [0.0; SIDE] }
    }
}

impl Marks {
    fn copy_first(&mut self, other: &Self, to: usize) {
        self.shares[to] = other.shares[0];
        for side in 0..2 {
            (self.words[side][to], self.offsets[side][to]) =
                (other.words[side][0], other.offsets[side][0]);
        }
    }

    /// Each index is multiplied by both `factors` in turn, as a point's offset would be.
    #[inline(never)]
    fn place(
        &mut self,
        axis: &Lattice<1>,
        indices: &Range<usize>,
        factors: [f32; 2],
        curve: Curve,
    ) {
        vectorized!(simd => self.place_vectors(simd, axis, indices, factors, curve));
    }

    #[inline(always)]
    fn place_vectors<S: Simd>(
        &mut self,
        simd: S,
        axis: &Lattice<1>,
        indices: &Range<usize>,
        [step, frequency]: [f32; 2],
        curve: Curve,
    ) {
        for first in (0..indices.len()).step_by(S::f32s::LEN) {
            let lanes = first..first + S::f32s::LEN;
            let index = signed::<S>(lane_numbers(simd) + (indices.start + first) as u32);
            let site = axis.site(axis.cells::<S>([index * step * frequency], 1.0));
            shares::<S, 1>(site.fractions, curve)[0].store_slice(&mut self.shares[lanes.clone()]);
            for (side, corner) in [anchor(curve), 1.0].into_iter().enumerate() {
                site.word(0, side as i32).store_slice(&mut self.words[side][lanes.clone()]);
                (site.fractions[0] - corner).store_slice(&mut self.offsets[side][lanes.clone()]);
            }
        }
    }
}

/// One octave over one block.
struct SharedCells<'a, const D: usize> {
    axes: &'a [Marks; D],
    /// The block's columns, rows and slices.
    counts: [usize; 3],
    /// The values from one row of the whole grid to the next, and from one slice to the next.
    pitches: [usize; 2],
    fold: Fold,
    sum: Sum,
}

impl<'a, const D: usize> SharedCells<'a, D> {
    fn new<K: Blended>(
        axes: &'a [Marks; D],
        counts: [usize; 3],
        pitches: [usize; 2],
        layer: &Layer<D>,
        octave: usize,
    ) -> Self {
        let fold = Fold::new(layer.fractal, K::peak(D, layer.curve), layer.amplitude);
        Self { axes, counts, pitches, fold, sum: Sum::of_octave(octave) }
    }

    /// `out` begins at the block's first point.
    #[inline(never)]
    fn fill<K: Blended>(&self, out: &mut [f32]) {
        vectorized!(simd => self.read::<_, K>(simd, out));
    }

    #[inline(always)]
    fn read<S: Simd, K: Blended>(&self, simd: S, out: &mut [f32]) {
        let Self { axes, counts, pitches, fold, sum } = *self;
        let (lanes, [columns, rows, slices]) = (S::f32s::LEN, counts.map(|count| count.min(SIDE)));
        let mut first_row = 0;
        while first_row < rows {
            let words = &axes[1].words[0];
            let mut end = first_row + 1;
            while end < rows && words[end] == words[first_row] {
                end += 1;
            }
            for next in (0..columns).step_by(lanes) {
                // The last vector ends with the row, and must not add to any column twice.
                let x = next.min(columns - lanes);
                let done = if sum == Sum::Add { next - x } else { 0 };
                let is_new = lane_numbers(simd).simd_ge(done as u32);
                for z in 0..slices {
                    let (levels, slopes) = self.corners::<S, K>(simd, [x, first_row, z]);
                    let mut shares = [S::f32s::splat(simd, axes[D - 1].shares[z]); D];
                    shares[0] = S::f32s::from_slice(simd, &axes[0].shares[x..x + lanes]);
                    for y in first_row..end.min(SIDE) {
                        let mut corners = levels;
                        unrolled!(for corner in 0..1 << D => {
                            if let Some(slope) = slopes[corner] {
                                let offset = axes[1].offsets[corner >> 1 & 1][y];
                                corners[corner] = slope.mul_add(offset, levels[corner]);
                            }
                        });
                        shares[1] = S::f32s::splat(simd, axes[1].shares[y]);
                        let value = fold.apply::<S>(blend::<S, D>(corners, shares));
                        let value = is_new.select(value, S::f32s::splat(simd, 0.0));
                        let at = z * pitches[1] + y * pitches[0] + x;
                        sum.store::<S>(value, &mut out[at..at + lanes]);
                    }
                }
            }
            first_row = end;
        }
    }

    /// [`Blended::corner`] for each corner of the cells that hold a vector of points.
    #[inline(always)]
    fn corners<S: Simd, K: Blended>(
        &self,
        simd: S,
        first: [usize; 3],
    ) -> ([S::f32s; 8], [Option<S::f32s>; 8]) {
        let (axes, lanes) = (self.axes, first[0]..first[0] + S::f32s::LEN);
        let (mut levels, mut slopes) = ([S::f32s::splat(simd, 0.0); 8], [None; 8]);
        unrolled!(for corner in 0..1 << D => {
            let (words, offsets) = (&axes[0].words[corner & 1], &axes[0].offsets[corner & 1]);
            let mut word = S::u32s::from_slice(simd, &words[lanes.clone()]);
            let mut offset = [S::f32s::from_slice(simd, &offsets[lanes.clone()]); D];
            for a in 1..D {
                word ^= axes[a].words[corner >> a & 1][first[a]];
                offset[a] = S::f32s::splat(simd, axes[a].offsets[corner >> a & 1][first[a]]);
            }
            (levels[corner], slopes[corner]) = K::corner::<S, D>(word, offset);
        });
        (levels, slopes)
    }
}
