//! Holds the short-term power of one channel under a threshold, with one tick of look-ahead.
//!
//! It measures the signal before its makeup gain, and caps that gain. So a gain that is meant for
//! a weak signal waits until the signal is weak, and the limiter lets go as soon as the gain falls.

use super::spline::Spline;
use super::{Block, TICK, lerp, share_of_tick, sum_lanes, vectorized};

/// The time constant of the power's average: long enough to bridge the zero crossings of 20 Hz,
/// and short against the 100 ms over which loudness is judged.
const AVERAGE_S: f32 = 0.025;
/// A reference falls this many times more slowly, which covers the delay of a filter.
const HOLD: f32 = 4.0;
/// A peak may have this many times the threshold's power. It catches what rises too fast for the average.
const CREST: f32 = 10.0;
/// The highest cap, far above any makeup gain, and the lowest power, which keeps subnormals out.
const OPEN: f32 = 1e6;
const SILENCE: f32 = 1e-20;

/// The running power and peak of a signal.
#[derive(Clone, Copy, Default)]
pub struct PowerMeter {
    average: f32,
    /// The square of the highest sample, falling as the average would.
    peak: f32,
    held: f32,
}

impl PowerMeter {
    /// The share of the way that the average moves in a tick.
    pub fn speed(sample_rate: f32) -> f32 {
        -libm::expm1f(-(TICK as f32) / (AVERAGE_S * sample_rate))
    }

    /// Takes a tick, and returns the square of its highest sample.
    pub fn push(&mut self, audio: &Block, speed: f32) -> f32 {
        let (power, peak) = vectorized!(power_and_peak(audio));
        self.average = lerp(self.average, power.max(SILENCE), speed);
        self.peak = peak.max(self.peak * (1.0 - speed)).max(SILENCE);
        self.held = self.power().max(self.held * (1.0 - speed / HOLD));
        peak
    }

    fn power(&self) -> f32 {
        self.average.max(self.peak / CREST)
    }

    /// The highest power of late.
    pub fn held(&self) -> f32 {
        self.held
    }
}

/// The mean square, and the largest square.
#[inline(always)]
pub fn power_and_peak(audio: &Block) -> (f32, f32) {
    let (mut sums, mut peak) = ([0.0; 16], 0);
    for samples in audio.as_chunks::<16>().0 {
        for (sum, sample) in sums.iter_mut().zip(samples) {
            *sum += sample * sample;
            peak = peak.max((sample * sample).to_bits());
        }
    }
    (sum_lanes(sums) / TICK as f32, f32::from_bits(peak))
}

#[derive(Clone, Copy)]
pub struct Limiter {
    meter: PowerMeter,
    /// The highest gain allowed at the end of the last tick.
    cap: f32,
}

impl Default for Limiter {
    fn default() -> Self {
        Self { meter: PowerMeter::default(), cap: OPEN }
    }
}

impl Limiter {
    /// Scales `audio` so that its power stays under `threshold` once `makeup` is applied. Below
    /// that, it changes no bit.
    pub fn process(&mut self, audio: &mut Block, makeup: &Spline, threshold: f32, speed: f32) {
        let peak = self.meter.push(audio, speed).max(SILENCE);
        let from = self.cap.min((threshold * CREST / peak).sqrt());
        self.cap = (threshold / self.meter.power()).sqrt().min(OPEN);
        if from.min(self.cap) < makeup.highest() {
            for (frame, sample) in audio.iter_mut().enumerate() {
                let cap = lerp(from, self.cap, share_of_tick(frame));
                *sample *= (cap / makeup.at(frame)).min(1.0);
            }
        }
    }
}
