//! Turns samples into integers, with triangular dither of ±1 step.
//!
//! Like the noise itself, the dither is a pure function of a seed, a channel and a frame. A sample
//! that already lies on a step has no rounding error to hide and gets none, so silence stays silent
//! and an input passes bit for bit.

use fearless_simd::{dispatch, f32x16, i32x16, prelude::*, u32x16};
use sough_noise::{hash, simd_level};

const LANES: usize = 16;

/// The seed of one channel's dither.
pub fn dither_seed(seed: u32, channel: usize) -> u64 {
    hash::mix(hash::mix(seed.into(), u64::from_le_bytes(*b"dithered")), channel as u64)
}

/// Fills `out` with `samples` as two's complement integers of so many `bits`, clipped at full
/// scale, and returns their largest magnitude. The first sample is frame `first`.
pub fn quantize(samples: &[f32], bits: u16, dither_seed: u64, first: u64, out: &mut [u32]) -> f32 {
    dispatch!(simd_level(), simd => {
        // The dither comes round after 2³² frames, which is a day at 48 kHz.
        let dither = hash::Run::new(simd, dither_seed, (first as i32).into());
        round_all(simd, samples, dither, bits, out)
    })
}

#[inline(always)]
fn round_all<S: Simd>(
    simd: S,
    samples: &[f32],
    mut dither: hash::Run<S>,
    bits: u16,
    words: &mut [u32],
) -> f32 {
    let (samples, last_samples) = samples.as_chunks::<LANES>();
    let (words, last_words) = words.as_chunks_mut::<LANES>();
    let last = f32x16::from_fn(simd, |lane| last_samples.get(lane).copied().unwrap_or(0.0));
    let mut peak = last.abs();
    for (words, &samples) in words.iter_mut().zip(samples) {
        let samples = f32x16::load_array(simd, samples);
        (*words, peak) = (round(samples, dither.draw_16(), bits), peak.max(samples.abs()));
    }
    last_words.copy_from_slice(&round(last, dither.draw_16(), bits)[..last_words.len()]);
    peak.reduce_max()
}

/// A float has too few digits to add dither to, so the fraction of a step is split off first, and
/// dithered as an integer of 16 bits.
#[inline(always)]
fn round<S: Simd>(samples: f32x16<S>, random: u32x16<S>, bits: u16) -> [u32; LANES] {
    let top = i32::MAX >> (32 - bits);
    let scale = (1u32 << (bits - 1)) as f32;
    let steps = (samples * scale).max(-scale).min(scale.next_down().floor());
    let whole: i32x16<S> = steps.to_int();
    let fraction = steps - whole.to_float::<f32x16<S>>();

    // The difference of two uniform values is triangular.
    let dither: i32x16<S> = ((random >> 16) - (random & 0xffff)).bitcast();
    let carry = ((fraction * 65_536.0).to_int::<i32x16<S>>() + dither + 0x8000) >> 16;
    fraction
        .simd_eq(0.0)
        .select(whole, whole + carry)
        .max(-top - 1)
        .min(top)
        .bitcast::<u32x16<S>>()
        .into()
}

#[cfg(test)]
mod tests {
    use super::*;

    const COUNT: usize = 1 << 18;

    fn errors(steps: f32, channel: usize) -> Vec<f64> {
        let mut out = vec![0; COUNT];
        quantize(&vec![steps / 32_768.0; COUNT], 16, dither_seed(7, channel), 0, &mut out);
        out.into_iter().map(|value| f64::from(value as i32) - f64::from(steps)).collect()
    }

    fn mean_product(a: &[f64], b: &[f64]) -> f64 {
        a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>() / COUNT as f64
    }

    /// Triangular dither leaves an error of mean 0 and variance 1/4, whatever the input. Each
    /// statistic here has a standard deviation of at most 0.5/√COUNT.
    #[test]
    fn the_error_is_white_and_independent_of_the_input_and_of_other_channels() {
        let bound = 4.0 * 0.5 / (COUNT as f64).sqrt();
        for steps in [0.01, 0.25, 0.5, -100.3] {
            let error = errors(steps, 0);
            assert!(mean_product(&error, &[1.0].repeat(COUNT)).abs() < bound);
            assert!((mean_product(&error, &error) - 0.25).abs() < bound);
            assert!(mean_product(&error, &errors(steps, 1)).abs() < bound);
            assert!((1..8).all(|lag| mean_product(&error, &error[lag..]).abs() < bound));
        }
    }

    #[test]
    fn exact_samples_stay_exact_and_overs_never_wrap() {
        for bits in [16, 24, 32] {
            let scale = 1i64 << (bits - 1);
            // At 32 bits, the highest float below full scale is 128 steps short of it.
            let top = scale - if bits == 32 { 128 } else { 1 };
            let mut out = [7; 7];
            quantize(
                &[0.0, -0.0, 0.5, -1.0, 1.0, 1e30, -2.0],
                bits,
                dither_seed(1, 0),
                9,
                &mut out,
            );
            assert_eq!(
                out.map(|word| i64::from(word as i32)),
                [0, 0, scale / 2, -scale, top, top, -scale]
            );
        }
    }
}
