//! The long-run mean and deviation of one octave along a line.

use crate::{Curve, Fractal, Kind};

/// The means of n, n² and |n| for an unfolded octave n, integrated numerically over the position
/// in the cell and the random numbers of the cells around it.
const fn plain(kind: Kind, curve: Curve) -> [f32; 3] {
    match (kind, curve) {
        (Kind::Value, Curve::Hold) | (Kind::White, _) => [0.0, 0.33333, 0.5],
        (Kind::Value, Curve::Linear) => [0.0, 0.22222, 0.39772],
        (Kind::Value, Curve::Cubic) => [0.0, 0.24762, 0.42213],
        (Kind::Value, Curve::Quintic) => [0.0, 0.26118, 0.43477],
        (Kind::Gradient, Curve::Hold) => [0.0, 0.11111, 0.25],
        (Kind::Gradient, Curve::Linear) => [0.0, 0.08889, 0.22222],
        (Kind::Gradient, Curve::Cubic) => [0.0, 0.08042, 0.21012],
        (Kind::Gradient, Curve::Quintic) => [0.0, 0.07918, 0.21045],
        (Kind::Perlin, Curve::Hold) => [0.0, 0.20833, 0.375],
        (Kind::Perlin, Curve::Linear) => [0.0, 0.16667, 0.29167],
        (Kind::Perlin, Curve::Cubic) => [0.0, 0.15079, 0.28934],
        (Kind::Perlin, Curve::Quintic) => [0.0, 0.14846, 0.29569],
        (Kind::Simplex, _) => [0.0, 0.10498, 0.25463],
        (Kind::OpenSimplex, _) => [0.0, 0.09101, 0.23348],
        (Kind::Worley, _) => [-0.41667, 0.33333, 0.5],
        (Kind::Worley2, _) => [0.0, 0.11111, 0.27083],
        (Kind::WorleyEdge, _) => [-0.38889, 0.29876, 0.46693],
    }
}

#[inline]
pub(crate) fn mean(kind: Kind, curve: Curve, fractal: Fractal) -> f32 {
    let [mean, _, size] = plain(kind, curve);
    match fractal {
        Fractal::Fbm => mean,
        Fractal::Ridged => 1.0 - 2.0 * size,
        Fractal::Billow => 2.0 * size - 1.0,
    }
}

#[inline]
pub(crate) fn deviation(kind: Kind, curve: Curve, fractal: Fractal) -> f32 {
    let [mean, square, size] = plain(kind, curve);
    match fractal {
        Fractal::Fbm => (square - mean * mean).sqrt(),
        Fractal::Ridged | Fractal::Billow => 2.0 * (square - size * size).sqrt(),
    }
}
