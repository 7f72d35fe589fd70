//! An antialiased soft clip that keeps the level.
//!
//! The curve is x / √(1 + k²x²). Its mean between two samples, (x₀ + x₁) / (√(1 + k²x₀²) +
//! √(1 + k²x₁²)), aliases far less than the curve itself but also averages the clean signal.
//! Adding half the difference of the samples undoes that, so at k = 0 nothing changes.

use std::f64::consts::SQRT_2;
use std::ops::Range;

use super::spline::Spline;
use super::svf::{Pair, Svf, Tuned, prewarp};
use super::{Stereo, TICK, db_to_gain};

/// Slower motion goes around the clipper. Brown noise has so much that it would gate the rest.
pub const BYPASS_BELOW_HZ: f32 = 10.0;

#[derive(Clone)]
pub struct Drive {
    hardness: [Spline; 2],
    makeup: [Spline; 2],
    split: Svf,
    tuned: Tuned,
    last: Pair,
}

impl Drive {
    pub fn new(sample_rate: f32) -> Self {
        let tuned = Tuned::new(
            Pair::both(prewarp(BYPASS_BELOW_HZ, sample_rate).into()),
            Pair::both(SQRT_2),
        );
        let [hardness, makeup] = Default::default();
        Self { hardness, makeup, split: Svf::default(), tuned, last: Pair::default() }
    }

    pub fn restart(&mut self) {
        [self.hardness, self.makeup] = Default::default();
        (self.split, self.last) = Default::default();
    }

    /// `rms` is the level to keep: that of the signal while it sounds.
    pub fn tune(&mut self, channel: usize, drive_db: f32, rms: f32) {
        let hardness = 2.0 * (db_to_gain(drive_db) - 1.0);
        // Between the loss of a sine and that of Gaussian noise, and within 0.6 dB of both.
        let depth = hardness * rms;
        self.hardness[channel].push(hardness);
        self.makeup[channel].push((1.0 + depth * (0.65 + depth)).sqrt());
    }

    #[inline]
    pub fn process(&mut self, audio: &mut Stereo, frames: Range<usize>) {
        if !self.hardness.iter().all(Spline::is_zero) {
            self.clip(audio, frames);
        }
    }

    fn clip(&mut self, audio: &mut Stereo, frames: Range<usize>) {
        let ends_tick = frames.end == TICK;
        for frame in frames {
            let (input, hardness) = (Pair::read(audio, frame), Pair::of(&self.hardness, frame));
            let fast = self.split.step(input, &self.tuned).high;
            let root = |x: Pair| (x * hardness).map(|x| (1.0 + x * x).sqrt());
            let gain = Pair::of(&self.makeup, frame) / (root(fast) + root(self.last));
            (input + (fast + self.last) * (gain - Pair::both(0.5))).write(audio, frame);
            self.last = fast;
        }
        if ends_tick {
            self.split.flush();
        }
    }
}
