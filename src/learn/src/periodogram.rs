//! A fine spectrum of the chosen parts of one or two channels, and how the channels correlate.

use std::f32::consts::{FRAC_PI_2, PI};

use sough_analysis::Spectrum;
use sough_support::FftPlanner;

use crate::fft::fft;

/// Frames at least this long tell lines apart that lie 2 Hz from each other.
const FRAME_SECONDS: f64 = 2.0;
/// The samples for which a mask has one weight.
pub const MASK_STEP: usize = 64;
/// The points of the kernel in each bin.
const KERNEL_POINTS: usize = 8;

/// Sums of squares over frames, in bins from 0 Hz to half the sample rate.
#[derive(Clone)]
pub struct Periodogram {
    pub bin_hz: f64,
    /// Of the left channel, the right one, and their product. One channel stands for both.
    sums: Vec<[f64; 3]>,
    /// How the window and the mask spread a sinusoid, from its own frequency up.
    kernel: Vec<f64>,
    /// The frames' weights, and their squares.
    weights: [f64; 2],
}

/// A mask for `frames` samples that is 1 over each run and fades within it, for `fade` samples.
pub fn mask(frames: usize, runs: &[std::ops::Range<usize>], fade: usize) -> Vec<f32> {
    let mut mask = vec![0.0; frames / MASK_STEP + 2];
    for run in runs {
        let fade = fade.min(run.len() / 2).max(1) as f32;
        let steps = mask.iter_mut().enumerate().take(run.end / MASK_STEP + 1);
        for (step, weight) in steps.skip(run.start.div_ceil(MASK_STEP)) {
            let inside = (step * MASK_STEP - run.start).min(run.end - step * MASK_STEP);
            *weight = (FRAC_PI_2 * (inside as f32 / fade).min(1.0)).sin().powi(2);
        }
    }
    mask
}

impl Periodogram {
    pub fn new(rate: f64) -> Self {
        let size = ((FRAME_SECONDS * rate) as usize).next_power_of_two();
        Self {
            bin_hz: rate / size as f64,
            sums: vec![[0.0; 3]; size / 2 + 1],
            kernel: vec![0.0; size / MASK_STEP * KERNEL_POINTS / 2 + 1],
            weights: [0.0; 2],
        }
    }

    /// Measures all of a sound.
    pub fn of(channels: &[impl AsRef<[f32]>], rate: f64) -> Self {
        let (mut all, frames) = (Self::new(rate), channels[0].as_ref().len());
        all.add(channels, &mask(frames, std::slice::from_ref(&(0..frames)), (0.1 * rate) as usize));
        all
    }

    /// Adds what the mask lets through. Every instant counts by its weight alone, since the squares
    /// of the windows (those of Vorbis) sum to 1.
    pub fn add(&mut self, channels: &[impl AsRef<[f32]>], mask: &[f32]) {
        let size = 2 * (self.sums.len() - 1);
        let (steps, frames) = (size / MASK_STEP, channels[0].as_ref().len());
        let window =
            |step: usize| (FRAC_PI_2 * (PI * step as f32 / steps as f32).sin().powi(2)).sin();
        let planner = FftPlanner::default();
        for end in (steps / 2..mask.len() + steps).step_by(steps / 2) {
            let masked = |step: usize| (end + step).checked_sub(steps).and_then(|at| mask.get(at));
            let mut taper: Vec<f32> =
                (0..=steps).map(|step| masked(step).map_or(0.0, |m| m * window(step))).collect();
            let weight = taper.iter().map(|&w| f64::from(w * w)).sum::<f64>() / steps as f64;
            if weight == 0.0 {
                continue;
            }
            let transform = |channel: &[f32]| {
                let mut frame = vec![0.0; size];
                for (step, part) in frame.chunks_mut(MASK_STEP).enumerate() {
                    let Some(first) = (end + step).checked_sub(steps) else { continue };
                    let (from, slope) =
                        (taper[step], (taper[step + 1] - taper[step]) / MASK_STEP as f32);
                    let samples = &channel[(first * MASK_STEP).min(frames)..];
                    for (index, (out, sample)) in part.iter_mut().zip(samples).enumerate() {
                        *out = sample * (from + slope * index as f32) / size as f32;
                    }
                }
                fft(&planner, &mut frame)
            };
            let spectra: Vec<_> =
                channels.iter().map(|channel| transform(channel.as_ref())).collect();
            let pairs = spectra[0].iter().zip(&spectra[spectra.len() - 1]);
            for (sums, (left, right)) in self.sums.iter_mut().zip(pairs) {
                let products = [left.norm_sqr(), right.norm_sqr(), (left * right.conj()).re];
                sums.iter_mut().zip(products).for_each(|(sum, x)| *sum += 2.0 * f64::from(x));
            }
            taper.resize(steps * KERNEL_POINTS, 0.0);
            for (sum, bin) in self.kernel.iter_mut().zip(fft(&planner, &mut taper)) {
                *sum += f64::from(bin.norm_sqr()) / (steps * steps) as f64;
            }
            self.weights = [self.weights[0] + weight, self.weights[1] + weight * weight];
        }
    }

    /// Adds what another of the same rate holds.
    pub fn merge(&mut self, other: &Self) {
        let own = self
            .sums
            .as_flattened_mut()
            .iter_mut()
            .chain(&mut self.kernel)
            .chain(&mut self.weights);
        let new = other.sums.as_flattened().iter().chain(&other.kernel).chain(&other.weights);
        own.zip(new).for_each(|(own, new)| *own += new);
    }

    /// The power in each bin, as a mean of the channels.
    pub fn power(&self) -> Vec<f64> {
        self.sums.iter().map(|[left, right, _]| (left + right) / (2.0 * self.weights[0])).collect()
    }

    pub fn spectrum(&self) -> Spectrum {
        Spectrum::exact(self.power(), self.bin_hz)
    }

    /// The independent values of which a bin is the mean, at least.
    pub fn averages(&self) -> f64 {
        (0.75 * self.weights[0] * self.weights[0] / self.weights[1]).max(1.0)
    }

    /// The share of a sinusoid's power that falls in a bin this many bins away.
    pub fn leakage(&self, bins: f64) -> f64 {
        let point = (bins.abs() * KERNEL_POINTS as f64).round() as usize;
        self.kernel.get(point).map_or(0.0, |sum| sum / self.weights[0])
    }

    /// How the channels relate, with each bin counted by the weight that is given for it.
    pub fn stereo(&self, weights: impl IntoIterator<Item = (usize, f64)>) -> Stereo {
        let mut total = [1e-40; 3];
        for (bin, weight) in weights {
            let sums = self.sums.get(bin).unwrap_or(&[0.0; 3]);
            total.iter_mut().zip(sums).for_each(|(total, sum)| *total += weight * sum);
        }
        let [left, right, product] = total;
        Stereo {
            correlation: (product / (left * right).sqrt()).clamp(-1.0, 1.0),
            pan: (right / left).sqrt().atan() / std::f64::consts::FRAC_PI_4 - 1.0,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Stereo {
    pub correlation: f64,
    /// The layer's pan that gives the channels' balance.
    pub pan: f64,
}

impl Stereo {
    /// The layer's width that gives the correlation, if that is not negative.
    pub fn width(self) -> f64 {
        self.correlation.max(0.0).acos() / std::f64::consts::FRAC_PI_2
    }
}
