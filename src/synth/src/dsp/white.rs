//! White noise from random words.

use fearless_simd::{f32x8, f32x16, prelude::*, u32x8, u32x16};

/// Lifts the tails of a triangular distribution until its kurtosis is 3. Its sixth moment is then
/// 14.9 where a Gaussian has 15, and it ends at 3.7 standard deviations.
const TAIL: f32 = 0.601_271_3;
/// The standard deviation of x + TAIL·x⁹ for a triangular x in −1…1.
const DEVIATION: f32 = 0.432_191_84;

/// Eight samples that are close to Gaussian, yet bounded.
#[inline(always)]
pub fn gaussian<S: Simd>(words: u32x8<S>, deviation: f32) -> f32x8<S> {
    lift_tails(((words >> 16) - (words & 0xffff)).cast_signed().to_float::<f32x8<S>>(), deviation)
}

/// Sixteen of them.
#[inline(always)]
pub fn gaussian_16<S: Simd>(words: u32x16<S>, deviation: f32) -> f32x16<S> {
    lift_tails(((words >> 16) - (words & 0xffff)).cast_signed().to_float::<f32x16<S>>(), deviation)
}

/// `triangular` lies within ±2¹⁶.
#[inline(always)]
fn lift_tails<S: Simd, V: SimdFloat<S, Element = f32>>(triangular: V, deviation: f32) -> V {
    let x = triangular * (1.0 / 65_536.0);
    let (fourth, scale) = ((x * x) * (x * x), deviation * (1.0 / DEVIATION));
    x * (fourth * fourth * (TAIL * scale) + scale)
}

/// Sixteen uniform samples, at a quarter of the cost. The second vector is made of the first one's
/// lowest bits, so they correlate by 2⁻¹⁶.
#[inline(always)]
pub fn uniforms<S: Simd>(words: u32x8<S>, deviation: f32) -> [f32x8<S>; 2] {
    const SQRT_3: f32 = 1.732_050_8;
    let words = words.cast_signed();

    let scale = deviation * (SQRT_3 / (1u32 << 31) as f32);
    [words.to_float::<f32x8<S>>() * scale, (words << 16).to_float::<f32x8<S>>() * scale]
}
