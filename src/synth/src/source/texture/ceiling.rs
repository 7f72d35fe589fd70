//! Holds one channel of a texture to the loudest moment and the highest peak of its recording.
//!
//! A distribution has longer tails than the few seconds that it was learned from, so within minutes
//! a texture would get much louder than its recording ever was.

use super::statistics::Ceiling;
use crate::dsp::limiter::power_and_peak;
use crate::dsp::{Block, NOMINAL_RMS, TICK, db_to_gain, lerp, share_of_tick};

/// Loudness is judged over this time, which is kept in at most so many bins.
const WINDOW_S: f32 = 0.1;
const BINS: usize = 20;
/// A sudden sound is through before the window knows of it. So a window may pass this many times
/// the loudest one, and a block this share of what is left of that.
const OVERSHOOT: f32 = 1.6;
const SHARE: f32 = 0.5;
/// The gain recovers by this factor in a block, and never falls below the second: in 0.4 s at most.
const RECOVERY: f32 = 1.02;
const LEAST_GAIN: f32 = 0.003;

pub struct Limiter {
    /// The energy that came, and that which was passed.
    bins: [[f32; 2]; BINS],
    gain: f32,
}

impl Default for Limiter {
    fn default() -> Self {
        Self { bins: [[0.0; 2]; BINS], gain: 1.0 }
    }
}

impl Limiter {
    /// A `contrast` above 1 raises the ceiling, as it does the peaks. So do knobs that add `more_db`.
    #[inline(always)]
    pub fn process(
        &mut self,
        ceiling: Ceiling,
        (contrast, more_db): (f32, f32),
        block: i64,
        rate: f32,
        audio: &mut Block,
    ) {
        let blocks = (WINDOW_S * rate / TICK as f32) as i64 + 1;
        let per_bin = blocks / (BINS as i64 - 1) + 1;
        let bins = &mut self.bins[..((blocks + per_bin - 1) / per_bin + 1) as usize];
        let bin = block.div_euclid(per_bin).rem_euclid(bins.len() as i64) as usize;
        if block.rem_euclid(per_bin) == 0 {
            bins[bin] = [0.0; 2];
        }
        let (power, square) = power_and_peak(audio);
        let (energy, peak) = (power * TICK as f32 + 1e-20, square.sqrt() + 1e-10);
        bins[bin][0] += energy;
        let [came, passed] = [0, 1].map(|which| bins.iter().map(|bin| bin[which]).sum::<f32>());

        let raised_db = ceiling.loudest as f32 * (contrast.max(1.0) - 1.0) + more_db;
        let [loudest, highest] = [ceiling.loudest, ceiling.peak]
            .map(|db| NOMINAL_RMS * db_to_gain(db as f32 + raised_db));
        let most = loudest * loudest * WINDOW_S * rate;
        let left = SHARE * (OVERSHOOT * most - passed).max(0.0);
        let at_once = (highest / peak).min((left / energy).sqrt()).max(LEAST_GAIN);
        let from = self.gain.min(at_once);
        self.gain = (from * RECOVERY).min(at_once).min((most / came).sqrt()).clamp(LEAST_GAIN, 1.0);
        if from.min(self.gain) < 1.0 {
            for (frame, sample) in audio.iter_mut().enumerate() {
                *sample *= lerp(from, self.gain, share_of_tick(frame));
            }
        }
        bins[bin][1] += energy * from.max(self.gain).powi(2);
    }
}
