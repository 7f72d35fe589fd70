//! The effect's input: its recent past for the `input` source, and its level for routes.

use crate::dsp::delay::{Delay, Interpolator};
use crate::dsp::{TICK, guard, lerp};
use crate::params::table::MAX_DELAY_S;

/// The level signal rises from 0 to 1 over this many dB below full scale.
const RANGE_DB: f32 = 60.0;
/// The power is averaged this long, and the level then falls back with the second time constant.
const AVERAGE_S: f32 = 0.01;
const FALL_S: f32 = 0.05;

pub struct Input {
    lines: [Delay; 2],
    /// The frame after the newest sample.
    end: i64,
    /// Whether anything was pushed since the last reset.
    used: bool,
    energy: f32,
    power: f32,
    held_power: f32,
    level: f32,
    /// The share of the way that `power` and `held_power` move in a tick.
    speeds: [f32; 2],
}

impl Input {
    /// `history_frames` is how far behind the present a reader may stand.
    pub fn new(sample_rate: f32, history_frames: usize) -> Self {
        let lines =
            [(); 2].map(|()| Delay::new((MAX_DELAY_S * sample_rate) as usize + history_frames));
        let speeds = [AVERAGE_S, FALL_S]
            .map(|seconds| -libm::expm1f(-(TICK as f32) / (seconds * sample_rate)));
        Self {
            lines,
            end: 0,
            used: false,
            energy: 0.0,
            power: 0.0,
            held_power: 0.0,
            level: 0.0,
            speeds,
        }
    }

    pub fn reset(&mut self) {
        self.used = false;
        (self.energy, self.power, self.held_power, self.level) = (0.0, 0.0, 0.0, 0.0);
    }

    /// Takes the samples from `frame` on.
    pub fn push(&mut self, frame: i64, left: &[f32], right: &[f32]) {
        if !self.used {
            self.lines.iter_mut().for_each(Delay::clear);
        }
        for (&left, &right) in left.iter().zip(right) {
            let (left, right) = (guard::admit(left), guard::admit(right));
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
            self.held_power = self.power.max(lerp(self.held_power, self.power, self.speeds[1]));
            self.level = (1.0 + 10.0 * libm::log10f(self.held_power) / RANGE_DB).clamp(0.0, 1.0);
        }
    }

    pub fn level(&self) -> f32 {
        self.level
    }

    #[inline(always)]
    pub fn read(
        &self,
        side: usize,
        frame: i64,
        delay_frames: f32,
        interpolator: &Interpolator,
    ) -> f32 {
        let age = (self.end - 1 - frame).max(0) as usize;
        if self.used { self.lines[side].read(age, delay_frames, interpolator) } else { 0.0 }
    }
}
