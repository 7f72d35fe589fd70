//! Measurements of audio: spectra, third-octave bands, slope, levels, true peak and loudness.
//!
//! Every meter takes blocks of any length, one slice per channel, and needs the same memory however
//! much it is given. Samples must be finite. Powers are mean squares, so a full-scale square wave
//! is 0 dB.
//!
//! ```
//! use sough_analysis::{Spectrum, audible, power_law};
//!
//! let white: Vec<f32> = (0..480_000).map(|_| fastrand::f32() - 0.5).collect();
//! let spectrum = Spectrum::of(&white, 48_000.0).unwrap();
//! assert!(spectrum.slope(audible(48_000.0)).unwrap().db_per_octave.abs() < 0.2);
//!
//! let against_pink = spectrum.compare(audible(48_000.0), power_law(-3.0103)).unwrap();
//! assert!(against_pink.error_db > 10.0);
//! ```

mod active_speech;
mod colors;
mod compare;
mod levels;
mod loudness;
mod spectrum;
mod transform;
mod true_peak;
mod weighting;
mod welch;

pub use active_speech::ActiveSpeech;
pub use colors::{COLORS, color_name};
pub use compare::{Comparison, Deviation, Slope, power_law};
pub use levels::Levels;
pub use loudness::Loudness;
pub use spectrum::{Band, Spectrum, audible};
pub use true_peak::TruePeak;
pub use weighting::{WeightedLevels, Weighting};
pub use welch::Welch;

/// The slope of a density proportional to frequency, in dB per octave: 10·log₁₀ 2.
pub const DB_PER_OCTAVE: f64 = 10.0 * std::f64::consts::LOG10_2;

/// A power in decibels. No power at all reads −300 dB, so the result is always a number.
pub fn decibels(power: f64) -> f64 {
    10.0 * power.max(1e-30).log10()
}

/// The largest magnitude. Magnitudes order as their bits do, and a maximum of integers is vectorized.
#[inline]
pub fn largest(samples: &[f32]) -> f32 {
    f32::from_bits(samples.iter().fold(0, |most, it| most.max(it.abs().to_bits() as i32)) as u32)
}
