//! Tells whether a trial lacks pitches that the recording has: calls, voices, a melody.
//!
//! In a short spectrum of noise, however its level moves, each bin's power scatters about that of
//! its neighbors by a known amount. A pitch makes a few bins stand far out.

use std::f32::consts::PI;

use sough_support::FftPlanner;

use crate::periodogram::fft;
use crate::stats::smooth;

/// Short enough to follow a chirp, and long enough to part the harmonics of a voice.
const FRAME_SECONDS: f64 = 0.032;
/// A bin is compared with so many on either side.
const NEIGHBORS: usize = 8;
const LOWEST_HZ: f64 = 250.0;
const OCTAVES: usize = 5;
/// Pitches are lacking where they stand out by so much less in the mean, or in one octave that
/// lies within [`AUDIBLE_DB`] of the strongest.
const MEAN_LACK_DB: f64 = 0.45;
const OCTAVE_LACK_DB: f64 = 1.0;
const AUDIBLE_DB: f64 = 25.0;

/// What one octave sums over all frames.
#[derive(Clone, Copy, Default)]
struct Octave {
    squares: f64,
    weight: f64,
    power: f64,
}

/// Each sound comes with its sample rate.
pub fn are_lacking(recording: (&[f32], f64), trial: (&[f32], f64)) -> bool {
    let [real, made] = [recording, trial].map(|(samples, rate)| octaves(samples, rate));
    let strongest = real.iter().fold(0.0, |most, octave| octave.power.max(most));
    let (mut sum, mut total, mut worst_db) = (0.0, 1e-30, 0f64);
    for (real, made) in
        real.iter().zip(made).filter(|(real, made)| real.weight.min(made.weight) > 0.0)
    {
        let lack_db = 10.0 * (real.squares / real.weight * made.weight / made.squares).log10();
        let weight = real.power.cbrt();
        (sum, total) = (sum + weight * lack_db.max(0.0), total + weight);
        if 10.0 * (strongest / real.power).log10() < AUDIBLE_DB {
            worst_db = worst_db.max(lack_db);
        }
    }
    sum / total > MEAN_LACK_DB || worst_db > OCTAVE_LACK_DB
}

fn octaves(samples: &[f32], rate: f64) -> [Octave; OCTAVES] {
    let size = (FRAME_SECONDS * rate / 32.0).round() as usize * 32;
    let window: Vec<f32> =
        (0..size).map(|index| (PI * index as f32 / size as f32).sin().powi(2)).collect();
    let edge = |octave: usize| {
        ((LOWEST_HZ * (1 << octave) as f64 / rate).min(0.45) * size as f64) as usize
    };
    // Most sounds fall with frequency, and the difference of the samples levels that.
    let tilted: Vec<f32> = samples.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let mean_square = tilted.iter().map(|it| f64::from(it * it)).sum::<f64>() / tilted.len() as f64;
    let floor = (1e-7 * mean_square * size as f64) as f32 + f32::MIN_POSITIVE;
    let (planner, mut octaves) = (FftPlanner::default(), [Octave::default(); OCTAVES]);
    for frame in tilted.windows(size).step_by(size / 2) {
        let mut frame: Vec<f32> = frame.iter().zip(&window).map(|(x, w)| x * w).collect();
        let powers: Vec<f32> = fft(&planner, &mut frame).iter().map(|bin| bin.norm_sqr()).collect();
        let around = smooth(&powers, NEIGHBORS);
        for (index, octave) in octaves.iter_mut().enumerate() {
            for bin in edge(index)..edge(index + 1) {
                let (power, around) = (f64::from(powers[bin]), f64::from(around[bin] + floor));
                octave.squares += around.sqrt() * (power / around).powi(2);
                octave.weight += around.sqrt();
                octave.power += power;
            }
        }
    }
    octaves
}
