//! The true peak after ITU-R BS.1770: the largest magnitude of the waveform between the samples too.
//!
//! The standard asks for at least four points to a sample, and gives a filter of 12 taps for each as
//! an example. That filter droops toward half the sample rate, and reads white noise up to 1 dB
//! low. This one has eight points and 32 taps.

use std::array::from_fn;
use std::f64::consts::PI;

use crate::largest;

const OVERSAMPLING: usize = 8;
const TAPS: usize = 32;
/// The Kaiser window's β, for a ripple of 0.02 dB up to 90% of half the sample rate.
const KAISER_BETA: f64 = 5.0;
/// The points that are interpolated side by side.
const LANES: usize = 32;
/// A band-limited wave stays above cos(π/4) of its peak for a quarter of a sample on each side. So
/// no new peak lies where the samples and their midpoints are all below this share of the old one.
const NEAR_PEAK: f32 = 0.7;

/// One filter for each position between two samples.
type Phases = [[f32; TAPS]; OVERSAMPLING];

/// Measures the true peak of a stream that has silence before and after it.
#[derive(Clone, Debug)]
pub struct TruePeak {
    phases: Phases,
    /// For each channel, the samples that a filter has yet to pass.
    pending: Vec<Vec<f32>>,
    /// How many samples of each channel it has passed.
    passed: i64,
    peak: f32,
}

impl TruePeak {
    /// How far it may lag behind what it was given.
    pub const LAG_FRAMES: usize = LANES + TAPS;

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
        Self { phases, pending: vec![vec![0.0; TAPS]; channels], passed: 0, peak: 0.0 }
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
        let mut peak = self.peak;
        self.scan(channels, |_, window, phases| {
            peak = magnitudes(window, phases, peak).map_or(peak, |all| largest(&all).max(peak));
        });
        self.peak = peak;
    }

    /// In place of [`push`](Self::push), tells `found` of each frame after which the waveform passes
    /// `threshold`, and how high it goes. Frames count from the first that was given, and the last
    /// [`LAG_FRAMES`](Self::LAG_FRAMES) may have to wait for the next block.
    pub fn find_overs(
        &mut self,
        channels: &[impl AsRef<[f32]>],
        threshold: f32,
        found: &mut dyn FnMut(i64, f32),
    ) {
        self.scan(channels, |first, window, phases| {
            let frames = (first..).zip(magnitudes(window, phases, threshold).into_iter().flatten());
            frames
                .filter(|&(_, peak)| peak > threshold)
                .for_each(|(frame, peak)| found(frame, peak));
        });
    }

    /// Shows `look` each window, with the frame of the first sample that it has in its middle.
    fn scan(&mut self, channels: &[impl AsRef<[f32]>], mut look: impl FnMut(i64, &[f32], &Phases)) {
        assert_eq!(channels.len(), self.pending.len(), "one slice for each channel");
        let before = self.passed;
        for (pending, channel) in self.pending.iter_mut().zip(channels) {
            self.passed = before;
            for part in channel.as_ref().chunks(256 * LANES) {
                pending.extend_from_slice(part);
                let windows = pending.windows(LANES + TAPS).step_by(LANES);
                let count = windows.len() * LANES;
                for window in windows {
                    look(self.passed - (TAPS / 2 + 1) as i64, window, &self.phases);
                    self.passed += LANES as i64;
                }
                pending.drain(..count);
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

/// The largest magnitude from each of the middle samples of `window` to the next, unless none can
/// pass `floor`.
fn magnitudes(window: &[f32], phases: &Phases, floor: f32) -> Option<[f32; LANES]> {
    let raised = |most: [f32; LANES], taps: &[f32; TAPS]| {
        let mut points = [0.0f32; LANES];
        for (tap, samples) in taps.iter().zip(window.windows(LANES)) {
            points.iter_mut().zip(samples).for_each(|(point, sample)| *point += tap * sample);
        }
        from_fn(
            |lane| if points[lane].abs() > most[lane] { points[lane].abs() } else { most[lane] },
        )
    };
    let (middle, samples) = (OVERSAMPLING / 2, &window[TAPS / 2 - 1..][..=LANES]);
    let coarse = raised(from_fn(|lane| samples[lane].abs()), &phases[middle]);
    let others = phases[1..middle].iter().chain(&phases[middle + 1..]);
    (largest(&coarse).max(samples[LANES].abs()) > NEAR_PEAK * floor)
        .then(|| others.fold(coarse, raised))
}

/// The modified Bessel function I₀, by its power series.
fn bessel_i0(x: f64) -> f64 {
    (1..24).rev().fold(1.0, |sum, k| 1.0 + sum * (x / f64::from(2 * k)).powi(2))
}
