//! The power in each of a texture's bands, over time.

use std::f64::consts::FRAC_PI_2;

use realfft::num_complex::Complex32;
use sough_support::FftPlanner;
use sough_synth::texture::{BANDS, Bands, resonator_hz};

use crate::fft::fft;
use crate::stats::{mean, smooth};

/// How far a band's half-cosine reaches to each side, in resonators.
const REACH: f64 = 2.5;
/// A narrower band would smear a thump over more than the ear does.
const LEAST_REACH_HZ: f64 = 40.0;
/// Power further below a band's mean is taken to lie this far below: lossy files have holes.
const FLOOR: f32 = 1e-3;

#[derive(Clone)]
pub struct Cochleagram {
    pub frame_hz: f64,
    /// For each band, its power in each frame, with a mean of 1 as measured.
    pub bands: Vec<Vec<f32>>,
    /// Each band's noise bandwidth.
    pub bandwidths_hz: Bands,
    /// What each band's power was divided by.
    pub means: Bands,
}

impl Cochleagram {
    /// A frame is `hop` samples, which is a power of two.
    pub fn new(samples: &[f32], rate: f64, hop: usize, plans: &FftPlanner) -> Self {
        let size = samples.len().next_power_of_two();
        let (bin_hz, frames) = (rate / size as f64, samples.len() / hop);
        let mut padded = samples.to_vec();
        // A cut through loud bass would be a click in every other band.
        let fade = (0.01 * rate) as usize;
        for index in 0..fade {
            let gain = (FRAC_PI_2 * index as f64 / fade as f64).sin().powi(2) as f32;
            padded[index] *= gain;
            padded[samples.len() - 1 - index] *= gain;
        }
        padded.resize(size, 0.0);
        let spectrum = fft(plans, &mut padded);
        let mut result = Self {
            frame_hz: rate / hop as f64,
            bands: Vec::new(),
            bandwidths_hz: [0.0; BANDS],
            means: [0.0; BANDS],
        };
        for band in 0..BANDS {
            let middle = 2.0 * band as f64 + 0.5;
            let center_hz = resonator_hz(middle);
            let reach_hz = (resonator_hz(middle + REACH) - center_hz).max(LEAST_REACH_HZ);
            let first = (((center_hz - reach_hz) / bin_hz) as usize).max(1);
            let end = (((center_hz + reach_hz) / bin_hz) as usize).min(spectrum.len());
            let weighted = (first..end).map(|bin| {
                let offset = (bin as f64 * bin_hz - center_hz) / reach_hz;
                spectrum[bin] * ((FRAC_PI_2 * offset) as f32).cos() / size as f32
            });
            let mut analytic: Vec<Complex32> = weighted.collect();
            analytic.resize(analytic.len().next_power_of_two().max(size / hop), Complex32::ZERO);
            plans.complex_inverse(analytic.len()).process(&mut analytic);
            let mut power: Vec<f32> = (analytic.chunks(analytic.len() * hop / size).take(frames))
                .map(|part| part.iter().map(Complex32::norm_sqr).sum::<f32>() / part.len() as f32)
                .collect();
            // The faded ends are no part of the sound.
            let edge = 2 * fade / hop;
            power = power[edge..frames - edge].to_vec();
            let level = mean(&power).max(1e-30);
            power.iter_mut().for_each(|power| *power = *power / level + FLOOR);
            (result.bandwidths_hz[band], result.means[band]) = (reach_hz as f32, level);
            result.bands.push(power);
        }
        result
    }

    pub fn frames(&self) -> usize {
        self.bands[0].len()
    }

    pub fn seconds(&self) -> f64 {
        self.frames() as f64 / self.frame_hz
    }

    /// Makes steady each band that is not `live`.
    pub fn keep(mut self, live: &[bool; BANDS]) -> Self {
        self.bands
            .iter_mut()
            .zip(live)
            .filter(|(_, live)| !**live)
            .for_each(|(band, _)| band.fill(1.0));
        self
    }

    /// The independent values in so many frames of a band.
    pub fn averages(&self, band: usize, frames: usize) -> f32 {
        1.0 + self.bandwidths_hz[band] * (frames as f32 - 0.5) / self.frame_hz as f32
    }

    /// The mean power in cells of `width` bands and `length` frames, for each group of bands.
    pub fn pooled(&self, width: usize, length: usize) -> Vec<Vec<f32>> {
        let pool = |group: &[Vec<f32>]| {
            let mut sums = vec![0.0; self.frames() / length];
            for band in group {
                for (sum, cell) in sums.iter_mut().zip(band.chunks(length)) {
                    *sum += cell.iter().sum::<f32>() / (width * length) as f32;
                }
            }
            sums
        };
        self.bands.chunks(width).map(pool).collect()
    }

    /// Each band's level in dB about its mean, at half the frame rate. Smoothing first fills the
    /// nulls of narrow noise, which would dominate a logarithm.
    pub fn levels(&self) -> Vec<Vec<f32>> {
        let level = |(band, bandwidth_hz): (&Vec<f32>, f32)| {
            let reach = (0.5 * self.frame_hz as f32 / bandwidth_hz) as usize;
            let power = smooth(band, reach);
            centered_db(power.as_chunks::<2>().0.iter().map(|[a, b]| a + b).collect())
        };
        self.bands.iter().zip(self.bandwidths_hz).map(level).collect()
    }
}

/// Turns powers into decibels about their mean.
pub fn centered_db(mut values: Vec<f32>) -> Vec<f32> {
    values.iter_mut().for_each(|value| *value = 10.0 * std::f32::consts::LOG10_E * value.ln());
    let middle = mean(&values);
    values.iter_mut().for_each(|value| *value -= middle);
    values
}
