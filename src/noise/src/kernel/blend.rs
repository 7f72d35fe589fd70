//! Blending the corners of a square cell along a curve.

use fearless_simd::prelude::*;

use crate::Curve;
use crate::simd::lerp;

/// The far corner's share at `t`.
#[inline(always)]
pub(super) fn share<S: Simd>(t: S::f32s, curve: Curve) -> S::f32s {
    match curve {
        Curve::Hold => S::f32s::splat(t.token(), 0.0),
        Curve::Linear => t,
        Curve::Cubic => t * t * (t * -2.0 + 3.0),
        Curve::Quintic => t * t * t * ((t * 6.0 - 15.0) * t + 10.0),
    }
}

/// Blends the first 2^D `corners`, in which bit `a` of the index is the step along axis `a`.
#[inline(always)]
pub(super) fn blend<S: Simd, const D: usize>(
    mut corners: [S::f32s; 8],
    fractions: [S::f32s; D],
    curve: Curve,
) -> S::f32s {
    for a in 0..D {
        let share = share::<S>(fractions[a], curve);
        for pair in 0..1 << (D - 1 - a) {
            corners[pair] = lerp::<S>(corners[2 * pair], corners[2 * pair + 1], share);
        }
    }
    corners[0]
}
