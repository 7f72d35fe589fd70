//! Where one octave's lattice lies in space, as plain numbers that tiles and shaders share.
//!
//! A tile holds a whole number of the lattice's repeat units along each axis, so each octave is
//! stretched a little. A skewed lattice repeats along no axis as it stands, so a tile turns it until
//! its rows run along the axes.

use std::array;

use crate::kernel::{Fold, Kernel, with_kernel};
use crate::lattice::CellHash;
use crate::layer::Layer;
use crate::{Curve, Kind};

/// The period of an axis that should not repeat. A shader's integers allow no more.
pub(crate) const ENDLESS: i64 = 1 << 30;

/// The box of which a lattice is built, and which a tile holds a whole number of.
struct RepeatUnit {
    /// Its sides, in cells.
    lengths: [f64; 3],
    /// Each side as a step on the lattice.
    sides: [[f64; 3]; 3],
    /// The layers of lattice points that it holds along each side.
    rows: i64,
}

const CUBE: RepeatUnit = RepeatUnit {
    lengths: [1.0; 3],
    sides: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
    rows: 1,
};
/// The rectangle around the two diagonals of a pair of triangles: √⅔ by √2.
const TRIANGLES: RepeatUnit = RepeatUnit {
    lengths: [0.816_496_580_927_726, std::f64::consts::SQRT_2, 1.0],
    sides: [[1.0, 1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 0.0, 1.0]],
    rows: 2,
};
/// The corners of the tetrahedra form cubes with a point at each center.
const TETRAHEDRA: RepeatUnit = RepeatUnit {
    lengths: [1.0; 3],
    sides: [[0.0, 1.0, 1.0], [1.0, 0.0, 1.0], [1.0, 1.0, 0.0]],
    rows: 2,
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    pub(crate) kind: Kind,
    pub(crate) curve: Curve,
    pub(crate) fold: Fold,
    pub(crate) hash: CellHash,
    /// The cells for each unit of position, before any stretch.
    pub(crate) frequency: f64,
    /// A point's place on the lattice is `matrix · point + shift`.
    pub(crate) matrix: [[f64; 3]; 3],
    pub(crate) shift: [f64; 3],
    /// Along each axis of a tile: the rows after which the lattice repeats, and the factor by which
    /// its frequency was changed.
    pub(crate) periods: [i64; 3],
    pub(crate) stretch: [f64; 3],
}

/// Whether a kind's lattice is one of triangles or tetrahedra.
pub(crate) fn is_simplicial(kind: Kind, dimensions: usize) -> bool {
    matches!((kind, dimensions), (Kind::Simplex, 2 | 3) | (Kind::OpenSimplex, 2))
}

impl Placement {
    /// As [`Noise`](crate::Noise) has it, or for a tile of `size`, in which 0 does not repeat.
    pub(crate) fn new(layer: &Layer<3>, dimensions: usize, size: Option<[f64; 3]>) -> Self {
        let Layer { kind, curve, fractal, seed, amplitude, .. } = *layer;
        let (skew, peak) =
            with_kernel!(kind, K => (K::SKEW[dimensions - 1], K::peak(dimensions, curve)));
        let frequency = f64::from(layer.frequency);
        let entry = |row: usize, column: usize| frequency * (f64::from(row == column) + skew);
        let mut this = Self {
            kind,
            curve,
            fold: Fold::new(fractal, peak, amplitude),
            hash: CellHash::new(seed, dimensions),
            frequency,
            matrix: array::from_fn(|row| array::from_fn(|column| entry(row, column))),
            shift: layer.shift.map(|shift| shift.to_f64()),
            periods: [ENDLESS; 3],
            stretch: [1.0; 3],
        };
        if let Some(size) = size {
            this.fit(&size[..dimensions]);
        }
        this
    }

    fn fit(&mut self, size: &[f64]) {
        let unit = match size.len() {
            dimensions if !is_simplicial(self.kind, dimensions) => CUBE,
            2 => TRIANGLES,
            _ => TETRAHEDRA,
        };
        // With one height value noise would be flat, and with two its own mirror image.
        let fewest = if self.kind == Kind::Value { 3.0 } else { 1.0 };
        for (axis, &length) in size.iter().enumerate() {
            let natural = self.frequency / unit.lengths[axis];
            let count = libm::round(length * natural).max(fewest);
            if length > 0.0 && count * (unit.rows as f64) < ENDLESS as f64 {
                self.periods[axis] = count as i64 * unit.rows;
                self.stretch[axis] = count / (length * natural);
            }
            for row in 0..3 {
                self.matrix[row][axis] = unit.sides[axis][row] * natural * self.stretch[axis];
            }
        }
    }
}
