//! A short stretch of a take with its spectrum, and the filters that reshape one.

use std::f32::consts::TAU;
use std::sync::OnceLock;

use realfft::num_complex::Complex32;
use sough_noise::hash;
use sough_support::FftPlanner;

use crate::fft::fft;
use crate::hum::Track;
use crate::levels::{BANDS, Bands, bands_within, edge_hz, measure};

/// No band is moved further, so that nothing faint is ever raised into hearing.
const MOST_DB: f32 = 18.0;
/// Nothing this near to a line of hum is raised, since what is left of the line there would beat against the fill's own.
const HUM_SKIRT_HZ: f64 = 8.0;
/// Room for a filter to ring into.
const PADDING: usize = 4096;

#[derive(Clone)]
pub struct Snippet {
    /// Its first frame in the take.
    pub start: u64,
    pub channels: Vec<Vec<f32>>,
    /// For each channel, in dB.
    pub levels: Vec<Bands>,
    /// The same without the hum, once they have been asked for.
    humless_levels: OnceLock<Vec<Bands>>,
}

/// What a bed is made of.
pub struct Stock<'a> {
    pub pauses: &'a [Snippet],
    /// What stands in for the floor where there are no pauses at all.
    pub lulls: &'a [Snippet],
    /// The lines that are taken out of both.
    pub hum_hz: &'a [f64],
    pub plans: &'a FftPlanner,
}

impl Snippet {
    pub fn new(start: u64, channels: Vec<Vec<f32>>, rate: f64, plans: &FftPlanner) -> Self {
        let levels = channels.iter().map(|samples| measure(samples, rate, plans)).collect();
        Self { start, channels, levels, humless_levels: OnceLock::new() }
    }

    pub fn frames(&self) -> usize {
        self.channels[0].len()
    }

    /// A copy without the stock's hum.
    pub fn without_hum(&self, rate: f64, &Stock { hum_hz, plans, .. }: &Stock) -> Self {
        if hum_hz.is_empty() {
            return self.clone();
        }
        let mut channels = self.channels.clone();
        for samples in &mut channels {
            hum_hz.iter().for_each(|&hz| Track::new(samples, hz, rate).subtract(samples));
        }
        Self::new(self.start, channels, rate, plans)
    }

    /// The levels of that copy. Every gap asks for them, so they are kept until [`Self::forget_hum`].
    pub fn humless_levels(&self, rate: f64, stock: &Stock) -> &[Bands] {
        self.humless_levels.get_or_init(|| self.without_hum(rate, stock).levels)
    }

    pub fn forget_hum(&mut self) {
        self.humless_levels.take();
    }

    /// So many frames of steady noise with its spectrum and its stereo image. Nothing in it can be recognized.
    pub fn blurred(&self, frames: usize, seed: u64, plans: &FftPlanner) -> Vec<Vec<f32>> {
        // An excerpt has a coarser spectrum, and another each time, so no chance peak becomes a lasting note.
        let count = self.frames().min(frames / 8);
        let first = (hash::mix(seed, 0) % (self.frames() - count + 1) as u64) as usize;
        let (size, length) = (frames.next_power_of_two(), count as f32);
        // A sine window halves the power, and the transform spreads that over more frames.
        let gain = (2.0 * size as f32 / length).sqrt();
        let blur = |samples: &Vec<f32>| {
            let window = |(at, sample): (usize, &f32)| {
                sample * (TAU / 2.0 * (at as f32 + 0.5) / length).sin()
            };
            let turn = |bin: usize| Complex32::from_polar(gain, TAU * hash::unit(seed, bin as i64));
            filtered(
                samples[first..first + count].iter().enumerate().map(window).collect(),
                size,
                turn,
                plans,
            )[..frames]
                .to_vec()
        };
        self.channels.iter().map(blur).collect()
    }
}

/// The RMS difference of two spectra in dB, over the bands that matter most.
pub fn distance(a: &[Bands], b: &[Bands]) -> f32 {
    let bands = bands_within(80.0..9000.0);
    let pairs =
        a.iter().zip(b).flat_map(|(a, b)| bands.clone().map(|band| (a[band] - b[band]).powi(2)));
    (pairs.sum::<f32>() / (a.len() * bands.len()) as f32).sqrt()
}

/// The samples with each band raised by so many dB, and no delay.
pub fn equalized(
    samples: &[f32],
    gains_db: &Bands,
    rate: f64,
    &Stock { hum_hz, plans, .. }: &Stock,
) -> Vec<f32> {
    let size = (samples.len() + PADDING).next_power_of_two();
    let middles: Bands = std::array::from_fn(|band| {
        ((edge_hz(band) * edge_hz(band + 1)).sqrt() / rate * size as f64) as f32
    });
    let gains = gains_db.map(|db| 10f32.powf(db.clamp(-MOST_DB, MOST_DB) / 20.0));
    let mut above = 1;
    let gain = |bin: usize| {
        above += usize::from(above + 1 < BANDS && bin as f32 > middles[above]);
        let share = ((bin as f32 - middles[above - 1]) / (middles[above] - middles[above - 1]))
            .clamp(0.0, 1.0);
        let gain = gains[above - 1] + (gains[above] - gains[above - 1]) * share;
        let away_hz = hum_hz
            .iter()
            .map(|hz| (hz - bin as f64 * rate / size as f64).abs())
            .fold(f64::MAX, f64::min);
        let freedom = (away_hz / HUM_SKIRT_HZ - 1.0).clamp(0.0, 1.0) as f32;
        gain.min(1.0 + (gain - 1.0) * freedom).into()
    };
    filtered(samples.to_vec(), size, gain, plans)[..samples.len()].to_vec()
}

/// Pads the samples to `size`, and multiplies each bin in turn.
fn filtered(
    mut samples: Vec<f32>,
    size: usize,
    mut gain: impl FnMut(usize) -> Complex32,
    plans: &FftPlanner,
) -> Vec<f32> {
    samples.resize(size, 0.0);
    let mut bins = fft(plans, &mut samples);
    bins.iter_mut().enumerate().for_each(|(at, bin)| *bin *= gain(at) / size as f32);
    (bins[0].im, bins[size / 2].im) = (0.0, 0.0);
    plans.inverse(size).process(&mut bins, &mut samples).expect("the lengths are the plan's");
    samples
}
