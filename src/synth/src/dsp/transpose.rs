//! Turns rows into columns within each half of a vector, which is cheaper than across the halves.

use fearless_simd::{f32x8, prelude::*};

/// Two transposes of four by four: that of the lower halves, and that of the upper ones.
#[inline(always)]
pub fn transpose_halves<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    let ([ac_low, ac_high], [bd_low, bd_high]) = (zip_in_halves(a, c), zip_in_halves(b, d));
    let ([a, b], [c, d]) = (zip_in_halves(ac_low, bd_low), zip_in_halves(ac_high, bd_high));
    [a, b, c, d]
}

#[inline(always)]
fn zip_in_halves<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> [f32x8<S>; 2] {
    let (early, late) = a.interleave(b);
    let (early, late) = (early.split(), late.split());
    [early.0.combine(late.0), early.1.combine(late.1)]
}
