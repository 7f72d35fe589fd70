//! White noise that is close to Gaussian, yet bounded.

use sough_noise::hash;

/// Lifts the tails of a triangular distribution until its kurtosis is 3. Its sixth moment is then
/// 14.9 where a Gaussian has 15, and it ends at 3.7 standard deviations.
const TAIL: f32 = 0.601_271_3;
/// The standard deviation of x + TAIL·x⁹ for a triangular x in −1…1.
const DEVIATION: f32 = 0.432_191_84;

/// The samples from `first` on, with a variance of 1.
#[inline(always)]
pub fn gaussian<const N: usize>(seed: u64, first: i64) -> [f32; N] {
    let mut bits = [0; N];
    hash::fill_bits(seed, first, &mut bits);
    let mut samples = [0.0; N];
    for (sample, bits) in samples.iter_mut().zip(bits) {
        let x = ((bits >> 16) as i32 - (bits & 0xffff) as i32) as f32 * (1.0 / 65_536.0);
        let fourth = (x * x) * (x * x);
        *sample = x * (1.0 / DEVIATION + TAIL / DEVIATION * (fourth * fourth));
    }
    samples
}
