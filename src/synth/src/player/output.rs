//! The player's last stage. It has no latency, and leaves all up to full scale untouched.
//!
//! A preset that passes full scale is soft-clipped, which is part of its sound. A sum of parts is
//! turned down instead. With nothing to look ahead to, the first peak that is too high can only be
//! held at full scale. So the gain then falls further, to leave room for the peaks that follow, and
//! comes back so slowly that it bends no waveform.
//!
//! A track in a DAW may pass full scale before it gets here, and should not be bent for that. So both begin
//! only above the input's highest peak, up to [`HIGHEST_KNEE`], until the input has fitted for a while.

use crate::dsp::clipper;
use crate::setup::Setup;

/// Where the highest recent peak is brought to.
const TARGET: f32 = 0.7;
/// The time constant with which the gain follows.
const GLIDE_S: f32 = 0.05;
/// A peak is remembered so long, and is then forgotten at so many dB a second.
const HOLD_S: f32 = 2.0;
const RELEASE_DB_PER_S: f32 = 2.0;

/// +5.6 dBFS, which leaves a little room to bend in.
const HIGHEST_KNEE: f32 = 1.9;

pub struct OutputStage {
    /// The largest magnitude since the last reset, before anything was done about it.
    pub peak: f32,
    setup: Setup,
    /// All up to here is left untouched, and for so many frames more if the input stays within full scale.
    knee: f32,
    knee_frames: u32,
    gain: f64,
    /// The recent peak while it turns down, or else 0, and the frames for which it still holds.
    held: (f64, u32),
}

impl OutputStage {
    pub fn new(setup: Setup) -> Self {
        Self { peak: 0.0, setup, knee: 1.0, knee_frames: 0, gain: 1.0, held: (0.0, 0) }
    }

    pub fn reset(&mut self) {
        *self = Self::new(self.setup);
    }

    /// `input` is what the `audio` was made of, if that passes through.
    pub fn process(
        &mut self,
        [left, right]: &mut [&mut [f32]; 2],
        input: Option<[&[f32]; 2]>,
        is_sum: bool,
    ) {
        if !self.setup.limits {
            return;
        }
        let (mut done, may_move) = (0, input.is_some() || self.knee > 1.0);
        for frame in (0..left.len()).take_while(|_| may_move) {
            let sizes = input.map(|sides| sides.map(|side| clipper::sanitize(side[frame]).abs()));
            let knee = self.next_knee(sizes.map_or(0.0, |[left, right]| left.max(right)));
            if knee != self.knee {
                self.hold_down(&mut [&mut left[done..frame], &mut right[done..frame]], is_sum);
                (self.knee, done) = (knee, frame);
            }
        }
        self.hold_down(&mut [&mut left[done..], &mut right[done..]], is_sum);
    }

    /// The knee on a frame where the input has this `size`.
    fn next_knee(&mut self, size: f32) -> f32 {
        let hold_frames = (HOLD_S * self.setup.sample_rate) as u32;
        self.knee_frames =
            if size > 1.0 { hold_frames } else { self.knee_frames.saturating_sub(1) };
        if self.knee_frames > 0 { self.knee.max(size.min(HIGHEST_KNEE)) } else { 1.0 }
    }

    fn hold_down(&mut self, audio: &mut [&mut [f32]; 2], is_sum: bool) {
        let knee = (!is_sum).then_some(self.knee);
        let peaks = audio.each_mut().map(|side| clipper::scale_and_clip(side, 1.0, knee));
        let peak = peaks[0].max(peaks[1]);
        self.peak = self.peak.max(peak);
        if is_sum && peak > self.knee || self.gain < 1.0 {
            self.turn_down(audio, is_sum);
        }
    }

    fn turn_down(&mut self, [left, right]: &mut [&mut [f32]; 2], is_sum: bool) {
        let rate = self.setup.sample_rate;
        let speed = f64::from(GLIDE_S * rate).recip();
        let release = 1.0 - f64::from(RELEASE_DB_PER_S / 20.0 / rate) * std::f64::consts::LN_10;
        for (left, right) in left.iter_mut().zip(&mut **right) {
            let size = f64::from(left.abs().max(right.abs())) / f64::from(self.knee);
            if self.gain == 1.0 && (size <= 1.0 || !is_sum) {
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
