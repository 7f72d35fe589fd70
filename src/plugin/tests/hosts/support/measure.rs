//! Levels and pitches.

use sough_analysis::{Spectrum, decibels};

pub const RATE: usize = 48_000;

/// A sine at the pitch of its key, which ends within 10 ms of the note.
pub const SINE: &str = "seed = 5
    env1 = { attack = 0, release = 0.005 }
    layer1 = { source = 'orbit', body = 1, width = 0 }";

pub fn peak_db(samples: &[f32]) -> f64 {
    assert!(samples.iter().all(|sample| sample.is_finite()));
    decibels(samples.iter().map(|&sample| f64::from(sample).powi(2)).fold(0.0, f64::max))
}

pub fn rms_db(samples: &[f32]) -> f64 {
    let energy: f64 = samples.iter().map(|&sample| f64::from(sample).powi(2)).sum();
    decibels(energy / samples.len() as f64)
}

/// The strongest tone as a fractional MIDI key, from the centroid of the bins under its window.
pub fn pitch(samples: &[f32]) -> f64 {
    let spectrum = Spectrum::of(samples, RATE as f64).unwrap();
    let power = spectrum.power();
    let top = (3..power.len() - 3).max_by(|&a, &b| power[a].total_cmp(&power[b])).unwrap();
    let sum = |weight: fn(usize) -> f64| -> f64 {
        (top - 3..=top + 3).map(|bin| power[bin] * weight(bin)).sum()
    };
    let hz = sum(|bin| bin as f64) / sum(|_| 1.0) * spectrum.bin_hz();
    69.0 + 12.0 * (hz / 440.0).log2()
}
