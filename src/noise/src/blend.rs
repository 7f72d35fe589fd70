//! Blending the corners of a square cell along a curve.

use fearless_simd::prelude::*;

use crate::Curve;
use crate::simd::unrolled;

/// The far corner's share along each axis.
#[inline(always)]
pub(crate) fn shares<S: Simd, const D: usize>(t: [S::f32s; D], curve: Curve) -> [S::f32s; D] {
    let mut shares = t;
    match curve {
        Curve::Hold => shares = [S::f32s::splat(t[0].token(), 0.0); D],
        Curve::Linear => {}
        Curve::Cubic => {
            for a in 0..D {
                shares[a] = t[a] * t[a] * t[a].mul_add(-2.0, 3.0);
            }
        }
        Curve::Quintic => {
            for a in 0..D {
                shares[a] = t[a] * t[a] * t[a] * ((t[a] * 6.0 - 15.0) * t[a] + 10.0);
            }
        }
    }
    shares
}

#[inline(always)]
pub(crate) fn lerp<S: Simd>(near: S::f32s, far: S::f32s, share: S::f32s) -> S::f32s {
    near + (far - near) * share
}

/// Blends the first 2^D `corners`, in which bit `a` of the index is the step along axis `a`.
#[inline(always)]
pub(crate) fn blend<S: Simd, const D: usize>(
    mut corners: [S::f32s; 8],
    shares: [S::f32s; D],
) -> S::f32s {
    unrolled!(for a in 0..D => {
        for pair in 0..1 << (D - 1 - a) {
            corners[pair] = lerp::<S>(corners[2 * pair], corners[2 * pair + 1], shares[a]);
        }
    });
    corners[0]
}

/// Where in its cell a ramp crosses zero. A held ramp is centered, so that it has no DC.
#[inline(always)]
pub(crate) fn anchor(curve: Curve) -> f32 {
    if curve == Curve::Hold { 0.5 } else { 0.0 }
}
