//! OpenSimplex noise in its smooth form: wavelets that reach the neighboring lattice points, on a
//! triangular lattice in 2D and a body-centered cubic one in 3D.

use fearless_simd::prelude::*;

use super::simplex::{Simplex, line_wavelet, unskew, unskewed, wavelet};
use super::{Kernel, Line};
use crate::Curve;
use crate::simd::unrolled;
use crate::site::Site;

/// In 2D: the cell's corners, and the point across each of its sides.
pub(crate) const IN_REACH: [[i32; 2]; 8] =
    [[0, 0], [1, 0], [0, 1], [1, 1], [-1, 0], [0, -1], [2, 1], [1, 2]];
pub(crate) const RADIUS_SQUARED_2D: f32 = 2.0 / 3.0;

pub(crate) struct OpenSimplex;

impl Kernel for OpenSimplex {
    /// In 3D the skew is a reflection, which turns the cubes away from the planes of the axes.
    const SKEW: [f64; 3] = [0.0, Simplex::SKEW[1], -2.0 / 3.0];

    /// The maximum over the cell when every gradient points the best way.
    fn peak(dimensions: usize, _: Curve) -> f32 {
        [16.0, 0.060_323, 0.110_546][dimensions - 1]
    }

    #[inline(always)]
    fn line<S: Simd>(line: &Line<S>, _: Curve) -> S::f32s {
        let mut sum = S::f32s::splat(line.simd, 0.0);
        for n in 0..4 {
            sum += line_wavelet::<S>(line.bits[n], line.fraction - (n as f32 - 1.0), 1.5 * 1.5);
        }
        sum
    }

    #[inline(always)]
    fn field<S: Simd, const D: usize>(site: &Site<S, D>, _: Curve) -> S::f32s {
        if const { D == 2 } { triangles(site) } else { centered_cubes(site) }
    }
}

#[inline(always)]
fn triangles<S: Simd, const D: usize>(site: &Site<S, D>) -> S::f32s {
    let near = unskewed::<S, D>(site.fractions);
    let mut sum = S::f32s::splat(site.simd, 0.0);
    unrolled!(for n in 0..IN_REACH.len() => {
        let [i, j] = IN_REACH[n];
        let shift = (i + j) as f32 * unskew(2);
        let offset = [near[0] + (shift - i as f32), near[1] + (shift - j as f32)];
        sum += wavelet::<S, 2>(site.word(0, i) ^ site.word(1, j), offset, RADIUS_SQUARED_2D);
    });
    sum
}

#[inline(always)]
fn centered_cubes<S: Simd, const D: usize>(site: &Site<S, D>) -> S::f32s {
    const RADIUS_SQUARED: f32 = 0.75;
    /// Sets the word of a cube's center apart from that of its first corner.
    const CENTER: u32 = 0x5bd1_e995;

    let mut sum = S::f32s::splat(site.simd, 0.0);
    unrolled!(for corner in 0..1 << D => {
        let (mut from_corner, mut from_center) = (site.fractions, site.fractions);
        let mut center = S::u32s::splat(site.simd, 0);
        unrolled!(for a in 0..D => {
            let step = corner as i32 >> a & 1;
            from_corner[a] -= step as f32;
            // The centers around the point start in this cell or in the one before.
            let early = site.fractions[a].simd_lt(0.5);
            let half = S::f32s::splat(site.simd, 0.5);
            from_center[a] = from_corner[a] + early.select(half, -half);
            center ^= early.select(site.word(a, step - 1), site.word(a, step));
        });
        sum += wavelet::<S, D>(site.corner(corner), from_corner, RADIUS_SQUARED)
            + wavelet::<S, D>(center * CENTER, from_center, RADIUS_SQUARED);
    });
    sum
}
