//! White noise that is close to Gaussian, yet bounded.

use fearless_simd::{f32x8, prelude::*, u32x8};

/// Lifts the tails of a triangular distribution until its kurtosis is 3. Its sixth moment is then
/// 14.9 where a Gaussian has 15, and it ends at 3.7 standard deviations.
const TAIL: f32 = 0.601_271_3;
/// The standard deviation of x + TAIL·x⁹ for a triangular x in −1…1.
const DEVIATION: f32 = 0.432_191_84;

/// Turns eight random words into samples with a variance of 1.
#[inline(always)]
pub fn gaussian<S: Simd>(simd: S, bits: &[u32]) -> f32x8<S> {
    let bits = u32x8::from_slice(simd, bits);
    let x =
        ((bits >> 16) - (bits & 0xffff)).cast_signed().to_float::<f32x8<S>>() * (1.0 / 65_536.0);
    let fourth = (x * x) * (x * x);
    x * (fourth * fourth * (TAIL / DEVIATION) + 1.0 / DEVIATION)
}
