//! White noise that is close to Gaussian, yet bounded.

use fearless_simd::{f32x8, prelude::*, u32x8};
use sough_noise::hash;

/// Lifts the tails of a triangular distribution until its kurtosis is 3. Its sixth moment is then
/// 14.9 where a Gaussian has 15, and it ends at 3.7 standard deviations.
const TAIL: f32 = 0.601_271_3;
/// The standard deviation of x + TAIL·x⁹ for a triangular x in −1…1.
const DEVIATION: f32 = 0.432_191_84;

/// The samples from `first` on, with a variance of 1. `N` is a multiple of 8.
#[inline(always)]
pub fn gaussian<S: Simd, const N: usize>(simd: S, seed: u64, first: i64) -> [f32; N] {
    let (mut bits, mut samples) = ([0; N], [0.0; N]);
    hash::fill_bits(seed, first, &mut bits);
    for (samples, bits) in samples.chunks_exact_mut(8).zip(bits.chunks_exact(8)) {
        let bits = u32x8::from_slice(simd, bits);
        let x = ((bits >> 16) - (bits & 0xffff)).cast_signed().to_float::<f32x8<S>>()
            * (1.0 / 65_536.0);
        let fourth = (x * x) * (x * x);
        (x * (fourth * fourth * (TAIL / DEVIATION) + 1.0 / DEVIATION)).store_slice(samples);
    }
    samples
}
