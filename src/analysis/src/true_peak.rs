//! The true peak after ITU-R BS.1770: the largest magnitude of the waveform between the samples too.
//!
//! The standard asks for at least four points to a sample, and gives a filter of 12 taps for each as
//! an example. That filter droops toward half the sample rate, and reads white noise up to 1 dB
//! low. This one has eight points and 32 taps.

use std::array::from_fn;
use std::f64::consts::PI;

const OVERSAMPLING: usize = 8;
const TAPS: usize = 32;
/// The Kaiser window's β, for a ripple of 0.02 dB up to 90% of half the sample rate.
const KAISER_BETA: f64 = 5.0;
/// The points that are interpolated side by side.
const LANES: usize = 32;
/// A band-limited wave stays above cos(π/4) of its peak for a quarter of a sample on each side. So
/// no new peak lies where the samples and their midpoints are all below this share of the old one.
const NEAR_PEAK: f32 = 0.7;

/// Measures the true peak of a stream that has silence before and after it.
#[derive(Clone, Debug)]
pub struct TruePeak {
    /// One filter for each position between two samples.
    phases: [[f32; TAPS]; OVERSAMPLING],
    /// For each channel, the samples that a filter has yet to pass.
    pending: Vec<Vec<f32>>,
    peak: f32,
}

impl TruePeak {
    /// A meter for this many channels.
    pub fn new(channels: usize) -> Self {
        let half = (TAPS / 2) as f64;
        let weight = |phase: usize, tap: usize| {
            let offset = tap as f64 - (half - 1.0) - phase as f64 / OVERSAMPLING as f64;
            let sinc = if offset == 0.0 { 1.0 } else { (PI * offset).sin() / (PI * offset) };
            let window = bessel_i0(KAISER_BETA * (1.0 - (offset / half).powi(2)).sqrt());
            (sinc * window / bessel_i0(KAISER_BETA)) as f32
        };
        let phases = from_fn(|phase| from_fn(|tap| weight(phase, tap)));
        Self { phases, pending: vec![vec![0.0; TAPS]; channels], peak: 0.0 }
    }

    /// The true peak of one period of a signal that repeats without end.
    pub fn of_period(period: &[f32]) -> f64 {
        let mut meter = Self::new(1);
        let mut repeated = period.iter().copied().cycle();
        meter.pending[0] = repeated.by_ref().take(TAPS).collect();
        meter.push(&[repeated.take(period.len() + LANES).collect::<Vec<_>>()]);
        meter.peak.into()
    }

    /// Adds a block: one slice for each channel, all of one length.
    pub fn push(&mut self, channels: &[impl AsRef<[f32]>]) {
        assert_eq!(channels.len(), self.pending.len(), "one slice for each channel");
        for (pending, channel) in self.pending.iter_mut().zip(channels) {
            for part in channel.as_ref().chunks(256 * LANES) {
                pending.extend_from_slice(part);
                let windows = pending.windows(LANES + TAPS).step_by(LANES);
                let passed = windows.len() * LANES;
                self.peak = windows.fold(self.peak, |peak, it| raise(peak, it, &self.phases));
                pending.drain(..passed);
            }
        }
    }

    /// The true peak so far, with full scale as 1.
    pub fn peak(&self) -> f64 {
        let mut ended = self.clone();
        ended.push(&vec![[0.0; LANES + TAPS]; self.pending.len()]);
        // Samples near the largest float overflow between them.
        ended.peak.min(f32::MAX).into()
    }
}

/// `peak`, or the largest magnitude between the middle samples of `window` if that is more.
fn raise(peak: f32, window: &[f32], phases: &[[f32; TAPS]; OVERSAMPLING]) -> f32 {
    let interpolated = |taps: &[f32; TAPS]| {
        let mut points = [0.0; LANES];
        for (tap, samples) in taps.iter().zip(window.windows(LANES)) {
            points.iter_mut().zip(samples).for_each(|(point, sample)| *point += tap * sample);
        }
        largest(&points)
    };
    let middle = OVERSAMPLING / 2;
    let coarse = largest(&window[TAPS / 2 - 1..][..=LANES]).max(interpolated(&phases[middle]));
    if coarse <= NEAR_PEAK * peak {
        return peak;
    }
    let others = phases[1..middle].iter().chain(&phases[middle + 1..]);
    others.map(interpolated).fold(peak.max(coarse), f32::max)
}

/// Magnitudes order as their bits do, and a maximum of integers is vectorized.
fn largest(values: &[f32]) -> f32 {
    f32::from_bits(
        values.iter().fold(0, |most, value| most.max(value.abs().to_bits() as i32)) as u32
    )
}

/// The modified Bessel function I₀, by its power series.
fn bessel_i0(x: f64) -> f64 {
    (1..24).rev().fold(1.0, |sum, k| 1.0 + sum * (x / f64::from(2 * k)).powi(2))
}
