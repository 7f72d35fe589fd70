//! An antialiased soft clip that keeps the level.
//!
//! The curve is x / √(1 + k²x²). Its mean between two samples, (x₀ + x₁) / (√(1 + k²x₀²) +
//! √(1 + k²x₁²)), aliases far less than the curve itself but also averages the clean signal.
//! Adding half the difference of the samples undoes that, so at k = 0 nothing changes.

use std::f64::consts::SQRT_2;
use std::ops::Range;

use super::spline::Spline;
use super::svf::{StereoPair, Svf, SvfCoefficients, prewarp};
use super::{Stereo, TICK, db_to_gain, over, vectorized};

/// Slower motion goes around the clipper. Brown noise has so much that it would gate the rest.
pub const BYPASS_BELOW_HZ: f32 = 10.0;

/// The k of the curve.
pub fn hardness(drive_db: f32) -> f32 {
    if drive_db == 0.0 { 0.0 } else { 2.0 * (db_to_gain(drive_db) - 1.0) }
}

/// What drive adds to the spectrum of Gaussian noise, as fitted to a simulation within 3 dB.
pub struct Distortion {
    /// The share of the power that spreads evenly, even below a spectrum that rises.
    pub floor: f32,
    /// The share by which the treble of brown noise grows, since the curve is steep around 0.
    pub treble: f32,
}

impl Distortion {
    pub fn of(drive_db: f32, rms: f32) -> Self {
        let depth = hardness(drive_db) * rms;
        let clipped = depth * depth / (depth * (depth + 1.1) + 0.75);
        Self { floor: 0.16 * clipped * clipped, treble: 0.7 * depth * clipped }
    }
}

#[derive(Clone)]
pub struct Drive {
    hardness: [Spline; 2],
    makeup: [Spline; 2],
    split: Svf,
    tuned: SvfCoefficients,
    last: StereoPair,
}

impl Drive {
    pub fn new(sample_rate: f32) -> Self {
        let tuned = SvfCoefficients::new(
            StereoPair::both(prewarp(BYPASS_BELOW_HZ, sample_rate).into()),
            StereoPair::both(SQRT_2),
        );
        let [hardness, makeup] = Default::default();
        Self { hardness, makeup, split: Svf::default(), tuned, last: StereoPair::default() }
    }

    pub fn restart(&mut self) {
        [self.hardness, self.makeup] = Default::default();
        (self.split, self.last) = Default::default();
    }

    /// `rms` is the level to keep: that of the signal while it sounds.
    pub fn tune(&mut self, channel: usize, drive_db: f32, rms: f32) {
        let hardness = hardness(drive_db);
        // Between the loss of a sine and that of Gaussian noise, and within 0.6 dB of both.
        let depth = hardness * rms;
        self.hardness[channel].push(hardness);
        self.makeup[channel].push((1.0 + depth * (0.65 + depth)).sqrt());
    }

    #[inline]
    pub fn process(&mut self, audio: &mut Stereo, frames: Range<usize>) {
        if !self.hardness.iter().all(Spline::is_zero) {
            self.run(audio, frames);
        }
    }

    #[inline(never)]
    fn run(&mut self, audio: &mut Stereo, frames: Range<usize>) {
        vectorized!(self.clip(audio, frames));
    }

    #[inline(always)]
    fn clip(&mut self, audio: &mut Stereo, frames: Range<usize>) {
        // Only the filter has to go frame by frame. Each side begins with the frame before the tick.
        let (mut fast, mut split) = ([[0.0; TICK + 1]; 2], self.split);
        [fast[0][frames.start], fast[1][frames.start]] = self.last.0;
        for frame in frames.start..frames.end.min(TICK) {
            self.last = split.step(StereoPair::read(audio, frame), &self.tuned).high;
            [fast[0][frame + 1], fast[1][frame + 1]] = self.last.0;
        }
        if frames.end == TICK {
            split.flush();
        }
        self.split = split;
        for (side, (audio, fast)) in audio.iter_mut().zip(&fast).enumerate() {
            let (hardness, makeup) = (self.hardness[side], self.makeup[side]);
            over(
                frames.clone(),
                #[inline(always)]
                |frame| {
                    let (k, last, now) =
                        (f64::from(hardness.at(frame)), fast[frame], fast[frame + 1]);
                    let root = |x: f64| (1.0 + (x * k) * (x * k)).sqrt();
                    let gain = f64::from(makeup.at(frame)) / (root(now) + root(last));
                    audio[frame] = (f64::from(audio[frame]) + (now + last) * (gain - 0.5)) as f32;
                },
            );
        }
    }
}
