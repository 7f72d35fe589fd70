//! The effect's input: its recent past for the `input` source, and its level for drive.

use fearless_simd::Simd;

use crate::dsp::delay::{Delay, Interpolator};
use crate::dsp::{NOMINAL_RMS, TICK, clipper, lerp};
use crate::params::table::MAX_DELAY_S;

/// The power is averaged this long.
const AVERAGE_S: f32 = 0.01;
/// Slow enough that the gain which drive takes from it neither pumps nor ripples.
const SLOW_S: f32 = 0.1;
const PAUSE_POWER: f32 = 1e-6;
const NOMINAL_POWERS: [f32; 2] = [NOMINAL_RMS * NOMINAL_RMS; 2];

pub struct InputHistory {
    lines: [Delay; 2],
    /// The frame after the newest sample.
    end: i64,
    /// Whether anything was pushed since the last reset.
    used: bool,
    energy: f32,
    power: f32,
    /// The power after one and after two slow averages.
    slow_powers: [f32; 2],
    /// The share of the way that `power` and `slow_powers` move in a tick.
    speeds: [f32; 2],
}

impl InputHistory {
    /// `history_frames` is how far behind the present a reader may stand.
    pub fn new(sample_rate: f32, history_frames: usize) -> Self {
        let lines =
            [(); 2].map(|()| Delay::new((MAX_DELAY_S * sample_rate) as usize + history_frames));
        let speeds = [AVERAGE_S, SLOW_S]
            .map(|seconds| -libm::expm1f(-(TICK as f32) / (seconds * sample_rate)));
        Self {
            lines,
            end: 0,
            used: false,
            energy: 0.0,
            power: 0.0,
            slow_powers: NOMINAL_POWERS,
            speeds,
        }
    }

    pub fn reset(&mut self) {
        self.used = false;
        self.slow_powers = NOMINAL_POWERS;
        (self.energy, self.power) = (0.0, 0.0);
    }

    /// Takes the samples from `frame` on.
    pub fn push(&mut self, frame: i64, left: &[f32], right: &[f32]) {
        if !self.used {
            self.lines.iter_mut().for_each(Delay::clear);
        }
        for (&left, &right) in left.iter().zip(right) {
            let (left, right) = (clipper::sanitize(left), clipper::sanitize(right));
            self.lines[0].push(left);
            self.lines[1].push(right);
            self.energy += left * left + right * right;
        }
        (self.end, self.used) = (frame + left.len() as i64, true);
    }

    /// Takes silence, which costs nothing if there never was any input.
    pub fn push_silence(&mut self, frame: i64, frames: usize) {
        if self.used {
            self.push(frame, &[0.0; TICK][..frames], &[0.0; TICK]);
        }
    }

    /// Brings the level up to date. Call it once in each tick.
    pub fn measure(&mut self) {
        if self.used {
            // The floor keeps a long silence from ending in subnormal numbers.
            let power = (std::mem::take(&mut self.energy) / (2 * TICK) as f32).max(1e-12);
            self.power = lerp(self.power, power, self.speeds[0]);
            // It holds through a pause, so that the next phrase begins at the right gain.
            if self.power > PAUSE_POWER {
                self.slow_powers[0] = lerp(self.slow_powers[0], self.power, self.speeds[1]);
                self.slow_powers[1] =
                    lerp(self.slow_powers[1], self.slow_powers[0], self.speeds[1]);
            }
        }
    }

    pub fn is_used(&self) -> bool {
        self.used
    }

    /// The RMS over the last few tenths of a second of sound.
    pub fn rms(&self) -> f32 {
        self.slow_powers[1].sqrt()
    }

    /// The sample of one side that came `delay_frames` before `frame`.
    #[inline(always)]
    pub fn read(
        &self,
        simd: impl Simd,
        side: usize,
        frame: i64,
        delay_frames: f32,
        interpolator: &Interpolator,
    ) -> f32 {
        let age = (self.end - 1 - frame).max(0) as usize;
        if self.used { self.lines[side].read(simd, age, delay_frames, interpolator) } else { 0.0 }
    }
}
