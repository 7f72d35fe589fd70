//! A- and C-weighted levels after IEC 61672-1.
//!
//! The weights are applied to a spectrum, so they are the standard's formulas at every frequency and
//! sample rate. Sine windows that overlap by half weigh every instant alike, the ends too.

use std::f64::consts::PI;

use crate::transform::Transform;

/// Shorter frames would blur the A curve where it is steep, below 50 Hz.
const FRAME_SECONDS: f64 = 1.0;
/// The poles that both weightings have twice, and those that only A has (annex E).
const LOW_POLE_HZ: f64 = 20.598_997;
const HIGH_POLE_HZ: f64 = 12_194.217;
const A_POLES_HZ: [f64; 2] = [107.652_65, 737.862_23];

/// A frequency weighting of a sound level meter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weighting {
    /// Follows the ear at low levels.
    A,
    /// Level from about 31.5 Hz to 8 kHz.
    C,
}

impl Weighting {
    /// The factor by which it weighs power at `hz`. At 1 kHz that is 1.
    pub(crate) fn power_gain(self, hz: f64) -> f64 {
        self.response(hz) / self.response(1000.0)
    }

    fn response(self, hz: f64) -> f64 {
        let high_pass = |pole_hz: f64| hz * hz / (hz * hz + pole_hz * pole_hz);
        let c = (high_pass(LOW_POLE_HZ) * (1.0 - high_pass(HIGH_POLE_HZ))).powi(2);
        match self {
            Self::A => c * high_pass(A_POLES_HZ[0]) * high_pass(A_POLES_HZ[1]),
            Self::C => c,
        }
    }
}

/// Measures the weighted mean square of all channels of a stream.
pub struct WeightedLevels {
    rate: f64,
    transform: Transform,
    /// For each channel, the frame being filled. The first begins with half a frame of silence.
    pending: Vec<Vec<f32>>,
    sum: Vec<f64>,
    frames: u64,
}

impl WeightedLevels {
    /// A meter for this many channels.
    pub fn new(rate: f64, channels: usize) -> Self {
        let size = ((FRAME_SECONDS * rate) as usize).max(16).next_power_of_two();
        Self {
            rate,
            transform: Transform::new(size, |position| (PI * position).sin()),
            pending: vec![vec![0.0; size / 2]; channels],
            sum: vec![0.0; size / 2 + 1],
            frames: 0,
        }
    }

    /// Adds a block: one slice for each channel, all of one length.
    pub fn push(&mut self, channels: &[impl AsRef<[f32]>]) {
        assert_eq!(channels.len(), self.pending.len(), "one slice for each channel");
        let size = self.transform.size();
        for (pending, channel) in self.pending.iter_mut().zip(channels) {
            let mut rest = channel.as_ref();
            while let Some((part, later)) = rest.split_at_checked(size - pending.len()) {
                pending.extend_from_slice(part);
                self.transform.add_power(0, pending, &mut self.sum);
                pending.drain(..size / 2);
                rest = later;
            }
            pending.extend_from_slice(rest);
        }
        self.frames += channels.first().map_or(0, |channel| channel.as_ref().len() as u64);
    }

    /// The weighted mean square so far, on the scale of [`Levels::power`](crate::Levels::power).
    pub fn power(&mut self, weighting: Weighting) -> f64 {
        let (size, mut sum) = (self.transform.size(), self.sum.clone());
        for pending in &self.pending {
            self.transform.add_power(0, pending, &mut sum);
            self.transform.add_power(0, &pending[size / 2..], &mut sum);
        }
        // The last bin has no mirror image among the negative frequencies, and the first no weight.
        sum[size / 2] /= 2.0;
        let gain = |bin: usize| weighting.power_gain(bin as f64 * self.rate / size as f64);
        let weighted: f64 = sum.iter().enumerate().map(|(bin, power)| power * gain(bin)).sum();
        2.0 * weighted * size as f64 / (self.frames * self.pending.len() as u64).max(1) as f64
    }
}
