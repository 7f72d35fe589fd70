//! Tells speech and melody from a texture, by their pitches that come and go.

use std::f32::consts::PI;

use sough_support::FftPlanner;

use crate::periodogram::fft;
use crate::stats::{mean, quantile};

const FRAME_SECONDS: f64 = 0.06;
const RANGE_HZ: [f64; 2] = [120.0, 3500.0];
/// A zone of this many bins holds a harmonic and the gap beside it.
const ZONE: usize = 16;

/// How far from flat the short spectra are where they are loud, in nepers. Gaussian noise has 0.55
/// and so has a steady hum, since each bin is taken relative to its own median.
pub fn peakiness(samples: &[f32], rate: f64) -> f32 {
    let size = (FRAME_SECONDS * rate / 64.0) as usize * 64;
    let [low, high] = RANGE_HZ.map(|hz| (hz / rate * size as f64) as usize);
    let window: Vec<f32> =
        (0..size).map(|index| (PI * index as f32 / size as f32).sin().powi(2)).collect();
    let planner = FftPlanner::default();
    let transform = |frame: &[f32]| -> Vec<f32> {
        let mut frame: Vec<f32> = frame.iter().zip(&window).map(|(x, w)| x * w).collect();
        fft(&planner, &mut frame)[low..high].iter().map(|bin| bin.norm_sqr() + 1e-12).collect()
    };
    let frames: Vec<Vec<f32>> = samples.chunks_exact(size).map(transform).collect();
    let usual = |bin: usize| {
        let mut powers: Vec<f32> = frames.iter().map(|frame| frame[bin]).collect();
        quantile(&mut powers, 0.5) + 0.01 * mean(&powers)
    };
    let usual: Vec<f32> = (0..high - low).map(usual).collect();
    let (mut sum, mut total) = (0.0, 1e-20);
    for (zone, usual) in
        frames.iter().flat_map(|frame| frame.chunks_exact(ZONE).zip(usual.chunks(ZONE)))
    {
        let ratios: [f32; ZONE] = std::array::from_fn(|bin| zone[bin] / usual[bin]);
        let weight = mean(zone).sqrt();
        sum += weight * (mean(&ratios).ln() - mean(&ratios.map(f32::ln)));
        total += weight;
    }
    sum / total
}
