//! A power spectrum and its third-octave bands.

use std::ops::RangeInclusive;

use crate::decibels;

/// A band of fewer bins than this is blurred into its neighbors by the window.
const MIN_BAND_BINS: f64 = 2.0;
/// Lets a nominal frequency, such as 20 Hz, stand for its exact one, 19.95 Hz.
const NOMINAL_SLACK: f64 = 1.02;

/// The range in which colors are judged: 20 Hz to 20 kHz, or below 44.1 kHz up to the same share of
/// the sample rate.
pub fn audible(rate: f64) -> RangeInclusive<f64> {
    20.0..=20_000.0 * (rate / 44_100.0).min(1.0)
}

/// Power in evenly spaced bins from 0 Hz to half the sample rate.
#[derive(Clone, Debug)]
pub struct Spectrum {
    power: Vec<f64>,
    bin_hz: f64,
    seconds: f64,
}

/// One third octave, on the base-ten grid through 1 kHz of IEC 61260.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    /// The exact center.
    pub hz: f64,
    /// The lower edge.
    pub low_hz: f64,
    /// The upper edge, or where the band was cut off.
    pub high_hz: f64,
    /// The power between the edges.
    pub db: f64,
}

impl Spectrum {
    /// A computed spectrum, which has no scatter. `power[k]` lies at `k · bin_hz`.
    pub fn exact(power: Vec<f64>, bin_hz: f64) -> Self {
        Self::measured(power, bin_hz, f64::INFINITY)
    }

    pub(crate) fn measured(power: Vec<f64>, bin_hz: f64, seconds: f64) -> Self {
        Self { power, bin_hz, seconds }
    }

    /// The power in each bin. The bins sum to the signal's mean square.
    pub fn power(&self) -> &[f64] {
        &self.power
    }

    /// The distance between bins.
    pub fn bin_hz(&self) -> f64 {
        self.bin_hz
    }

    /// The length of evenly weighted signal that would scatter as much as this measurement.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// The power between two frequencies. A bin on an edge counts in part.
    pub fn power_between(&self, low_hz: f64, high_hz: f64) -> f64 {
        self.integrate(low_hz, high_hz, |bin| self.power[bin])
    }

    /// The third octaves centered in `range` that the bins resolve, the last cut off at its end.
    pub fn bands(&self, range: RangeInclusive<f64>) -> Vec<Band> {
        let top_hz = range.end().min(self.bin_hz * self.power.len().saturating_sub(1) as f64);
        let at = |thirds: f64| 1000.0 * 10f64.powf(thirds / 10.0);
        (-40..=30)
            .map(f64::from)
            .filter(|&n| (range.start() / NOMINAL_SLACK..=top_hz * NOMINAL_SLACK).contains(&at(n)))
            .map(|n| (at(n), at(n - 0.5), at(n + 0.5).min(top_hz)))
            .filter(|(_, low_hz, high_hz)| high_hz - low_hz >= MIN_BAND_BINS * self.bin_hz)
            .map(|(hz, low_hz, high_hz)| Band {
                hz,
                low_hz,
                high_hz,
                db: decibels(self.power_between(low_hz, high_hz)),
            })
            .collect()
    }

    /// Points of (Hz, density in dB per Hz) to draw, each the mean of its part of an octave. Where
    /// bins lie further apart than that, there is a point for each bin.
    pub fn curve(&self, range: RangeInclusive<f64>, points_per_octave: f64) -> Vec<(f64, f64)> {
        let top_hz = range.end().min(self.bin_hz * self.power.len().saturating_sub(1) as f64);
        let step = points_per_octave.recip().exp2();
        let mut low_hz = range.start().max(1.5 * self.bin_hz);
        let mut points = Vec::new();
        while low_hz < top_hz {
            let high_hz = (low_hz * step).max(low_hz + self.bin_hz).min(top_hz);
            let density = self.power_between(low_hz, high_hz) / (high_hz - low_hz);
            points.push(((low_hz * high_hz).sqrt(), decibels(density)));
            low_hz = high_hz;
        }
        points
    }

    pub(crate) fn total(&self) -> f64 {
        self.power.iter().sum()
    }

    /// Sums `value` over the bins between two frequencies, each by its share of that span.
    pub(crate) fn integrate(&self, low_hz: f64, high_hz: f64, value: impl Fn(usize) -> f64) -> f64 {
        // On this scale bin k spans k to k + 1.
        let (low, high) = (low_hz / self.bin_hz + 0.5, high_hz / self.bin_hz + 0.5);
        let share = |bin: f64| (high.min(bin + 1.0) - low.max(bin)).max(0.0);
        let bins = low as usize..self.power.len().min(high.ceil() as usize);
        bins.map(|bin| share(bin as f64) * value(bin)).sum()
    }
}
