//! Finds how loud a recording gets, so that its texture gets no louder.

use sough_analysis::decibels;
use sough_synth::texture::Ceiling;

use crate::fit::NOMINAL_POWER;
use crate::stats::{dot, round};

const WINDOW_SECONDS: f64 = 0.1;
/// Peaks are held here, which leaves room for those between the samples.
const HIGHEST_PEAK_DB: f64 = -1.5;
/// Holding the peaks of noise any closer to its mean would be heard.
const LEAST_CREST_DB: f64 = 6.0;

/// The ceiling of a layer that plays at a `gain` in power, and with a `pan`.
pub fn ceiling(channels: &[Vec<f32>], rate: f64, gain: f64, pan: f64) -> Ceiling {
    let length = (WINDOW_SECONDS * rate) as usize;
    let power = |first: usize| {
        let parts = channels.iter().map(|samples| &samples[first..first + length]);
        f64::from(parts.map(|part| dot(part, part)).sum::<f32>()) / (length * channels.len()) as f64
    };
    // Where the windows begin decides whether one holds all of a bang, so the lower reading counts.
    let loudest = |offset: usize| {
        (offset..=channels[0].len() - length).step_by(length).map(power).fold(0.0, f64::max)
    };
    let mean_db = decibels(gain * NOMINAL_POWER);
    Ceiling {
        loudest: round(
            (decibels(loudest(0).min(loudest(length / 2))) - mean_db).clamp(0.0, 100.0),
            2,
        ),
        peak: round((LEAST_CREST_DB + decibels(highest_gain(pan) / gain)).clamp(0.0, 100.0), 2),
    }
}

/// The highest gain in power at which that ceiling keeps the peaks under full scale.
pub fn highest_gain(pan: f64) -> f64 {
    let side = 2.0 * (std::f64::consts::FRAC_PI_4 * (1.0 + pan.abs())).sin().powi(2);
    10f64.powf((HIGHEST_PEAK_DB - LEAST_CREST_DB) / 10.0) / side / NOMINAL_POWER
}
