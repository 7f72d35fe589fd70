//! Simplex noise: the sum of a wavelet from each corner of the triangle or tetrahedron that holds
//! the point. At an offset d from its corner, a wavelet is (r² − |d|²)⁴ · (gradient · d).

use fearless_simd::prelude::*;

use super::directions::{Any, Directions, Fixed};
use super::{Kernel, Line};
use crate::Curve;
use crate::simd::unrolled;
use crate::site::Site;

/// The square of a simplex's height, so that a wavelet has died out where it stops being summed.
pub(crate) const RADIUS_SQUARED: f32 = 0.5;

pub(crate) struct Simplex;

impl Kernel for Simplex {
    /// (√(D + 1) − 1) / D
    const SKEW: [f64; 3] = [0.0, 0.366_025_403_784_438_65, 1.0 / 3.0];

    /// The maximum over the cell when every gradient points the best way.
    fn peak(dimensions: usize, _: Curve) -> f32 {
        [0.316_407, 0.011_054_5, 0.013_007_2][dimensions - 1]
    }

    #[inline(always)]
    fn line<S: Simd>(line: &Line<S>, _: Curve) -> S::f32s {
        let ([_, own, next, _], t) = (line.bits, line.fraction);
        line_wavelet::<S>(own, t, 1.0) + line_wavelet::<S>(next, t - 1.0, 1.0)
    }

    #[inline(always)]
    fn field<S: Simd, const D: usize>(site: &Site<S, D>, _: Curve) -> S::f32s {
        let near = unskewed::<S, D>(site.fractions);
        let mut far = near;
        for a in 0..D {
            far[a] += D as f32 * unskew(D) - 1.0;
        }
        let mut sum = wavelet::<S, D>(site.corner(0), near, RADIUS_SQUARED)
            + wavelet::<S, D>(site.corner((1 << D) - 1), far, RADIUS_SQUARED);

        sum += middle_corner(site, near, 1);
        if const { D == 3 } {
            sum += middle_corner(site, near, 2);
        }
        sum
    }
}

/// The wavelet of the corner that lies one step along the `steps` axes with the greatest fractions.
#[inline(always)]
fn middle_corner<S: Simd, const D: usize>(
    site: &Site<S, D>,
    near: [S::f32s; D],
    steps: usize,
) -> S::f32s {
    let shift = S::f32s::splat(site.simd, steps as f32 * unskew(D));
    let (mut word, mut offset) = (S::u32s::splat(site.simd, 0), near);
    unrolled!(for a in 0..D => {
        let leads_next = leads::<S, D>(site.fractions, a, (a + 1) % D);
        let leads_last = leads::<S, D>(site.fractions, a, (a + D - 1) % D);
        let stepped = if steps == 1 { leads_next & leads_last } else { leads_next | leads_last };
        word ^= stepped.select(site.word(a, 1), site.word(a, 0));
        offset[a] += stepped.select(shift - 1.0, shift);
    });
    wavelet::<S, D>(word, offset, RADIUS_SQUARED)
}

/// Whether axis `a` has a greater fraction than axis `b`. The lower axis wins a tie.
#[inline(always)]
fn leads<S: Simd, const D: usize>(t: [S::f32s; D], a: usize, b: usize) -> S::mask32s {
    if a < b { t[a].simd_ge(t[b]) } else { t[a].simd_gt(t[b]) }
}

/// The share of the sum of the coordinates that undoes the skew: (1 − 1/√(D + 1)) / D.
pub(super) const fn unskew(dimensions: usize) -> f32 {
    if dimensions == 2 { 0.211_324_87 } else { 1.0 / 6.0 }
}

/// Turns an offset on the square lattice into a true one.
#[inline(always)]
pub(crate) fn unskewed<S: Simd, const D: usize>(mut offset: [S::f32s; D]) -> [S::f32s; D] {
    let mut sum = offset[0];
    for a in 1..D {
        sum += offset[a];
    }
    for a in 0..D {
        offset[a] -= sum * unskew(D);
    }
    offset
}

#[inline(always)]
pub(crate) fn wavelet<S: Simd, const D: usize>(
    word: S::u32s,
    offset: [S::f32s; D],
    radius_squared: f32,
) -> S::f32s {
    window::<S, D>(offset, radius_squared) * Fixed::dot::<S, D>(word, offset)
}

#[inline(always)]
pub(super) fn line_wavelet<S: Simd>(
    bits: S::u32s,
    offset: S::f32s,
    radius_squared: f32,
) -> S::f32s {
    window::<S, 1>([offset], radius_squared) * (Any::slope::<S>(bits) * offset)
}

#[inline(always)]
fn window<S: Simd, const D: usize>(offset: [S::f32s; D], radius_squared: f32) -> S::f32s {
    let mut room = S::f32s::splat(offset[0].token(), radius_squared);
    for a in 0..D {
        room -= offset[a] * offset[a];
    }
    let room = room.max(0.0);
    (room * room) * (room * room)
}
