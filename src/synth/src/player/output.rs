//! The player's last stage. It has no latency, and leaves all up to full scale untouched.
//!
//! A preset that passes full scale is soft-clipped, which is part of its sound. A sum of parts is
//! turned down instead. With nothing to look ahead to, the first peak that is too high can only be
//! held at full scale. So the gain then falls further, to leave room for the peaks that follow, and
//! comes back so slowly that it bends no waveform.

use crate::dsp::clipper;
use crate::setup::Setup;

/// Where the highest recent peak is brought to.
const TARGET: f32 = 0.7;
/// The time constant with which the gain follows.
const GLIDE_S: f32 = 0.05;
/// A peak is remembered so long, and is then forgotten at so many dB a second.
const HOLD_S: f32 = 2.0;
const RELEASE_DB_PER_S: f32 = 2.0;

pub struct OutputStage {
    /// The largest magnitude since the last reset, before anything was done about it.
    pub peak: f32,
    setup: Setup,
    gain: f64,
    /// The recent peak while it turns down, or else 0, and the frames for which it still holds.
    held: (f64, u32),
}

impl OutputStage {
    pub fn new(setup: Setup) -> Self {
        Self { peak: 0.0, setup, gain: 1.0, held: (0.0, 0) }
    }

    pub fn reset(&mut self) {
        *self = Self::new(self.setup);
    }

    pub fn process(&mut self, audio: &mut [&mut [f32]; 2], is_sum: bool) {
        if self.setup.limits {
            let peaks = audio.each_mut().map(|side| clipper::scale_and_clip(side, 1.0, !is_sum));
            let peak = peaks[0].max(peaks[1]);
            self.peak = self.peak.max(peak);
            if is_sum && peak > 1.0 || self.gain < 1.0 {
                self.turn_down(audio);
            }
        }
    }

    fn turn_down(&mut self, [left, right]: &mut [&mut [f32]; 2]) {
        let rate = self.setup.sample_rate;
        let speed = f64::from(GLIDE_S * rate).recip();
        let release = 1.0 - f64::from(RELEASE_DB_PER_S / 20.0 / rate) * std::f64::consts::LN_10;
        for (left, right) in left.iter_mut().zip(&mut **right) {
            let size = f64::from(left.abs().max(right.abs()));
            if self.gain == 1.0 && size <= 1.0 {
                continue;
            }
            self.held = match self.held {
                // Once all fits again, nothing keeps the gain down.
                (peak, _) if size > peak.max(1.0) => (size, (HOLD_S * rate) as u32),
                (peak, 0) => (peak * release, 0),
                (peak, frames) => (peak, frames - 1),
            };
            // It aims a little past 1, so that it arrives there.
            let goal = (f64::from(TARGET) / self.held.0).min(1.001);
            self.gain = (self.gain + (goal - self.gain) * speed).min(size.max(1.0).recip());
            [*left, *right] = [*left, *right].map(|sample| (f64::from(sample) * self.gain) as f32);
        }
    }
}
