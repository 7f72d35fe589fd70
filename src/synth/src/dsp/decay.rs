//! A layer's own exponential fade.

use super::{Block, NEPERS_IN_60_DB, TICK, smoothstep};

/// The time that stands for no fade at all.
pub const DECAY_OFF_S: f32 = 30.0;
/// A fade that has come this far down is over.
const OVER: f32 = 1e-6;

pub struct Decay {
    seconds: f32,
    /// The course over a tick, from 1.
    curve: Block,
    /// Where this tick and the next begin.
    levels: [f32; 2],
}

impl Default for Decay {
    fn default() -> Self {
        Self { seconds: DECAY_OFF_S, curve: [1.0; TICK], levels: [1.0; 2] }
    }
}

impl Decay {
    /// Over the last fifth of its range, the time grows without end.
    pub fn tune(&mut self, seconds: f32, sample_rate: f32) {
        if std::mem::replace(&mut self.seconds, seconds) != seconds {
            let nepers = NEPERS_IN_60_DB / (seconds * sample_rate)
                * smoothstep(5.0 * (1.0 - seconds / DECAY_OFF_S));
            let step = libm::exp((-nepers).into());
            let levels = std::iter::successors(Some(1.0), |level| Some(level * step));
            self.curve.iter_mut().zip(levels).for_each(|(slot, level)| *slot = level as f32);
        }
    }

    pub fn begin_tick(&mut self) {
        let level = self.levels[1];
        self.levels = [
            level,
            if level > OVER { level * self.curve[TICK - 1] * self.curve[1] } else { level },
        ];
    }

    pub fn is_over(&self) -> bool {
        self.levels[0] <= OVER
    }

    /// The level, if it holds for the whole tick.
    pub fn steady(&self) -> Option<f32> {
        (self.levels[0] == self.levels[1]).then_some(self.levels[0])
    }

    #[inline(always)]
    pub fn at(&self, frame: usize) -> f32 {
        self.levels[0] * self.curve[frame]
    }
}
