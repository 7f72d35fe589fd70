//! Ways to move through time without playing all of it.

use super::{Engine, Stage};
use crate::dsp::TICK;
use crate::params::MODULATORS;

impl Engine {
    /// Goes forward to where a full render would be at `frame`, with silence as the input.
    ///
    /// On an engine that has played nothing, this takes only as long as the filters and the reverb
    /// need to settle, unless the patch [needs its history](crate::Patch::needs_history).
    pub fn seek(&mut self, frame: u64) {
        let frame = frame.min(i64::MAX as u64 / 4) as i64;
        if let Some(lap) = self.lap_frames {
            return self.discard((frame - self.frame).rem_euclid(lap));
        }
        if self.stage == Stage::Fresh && !self.scene.knobs.patch.needs_history() {
            let settled = (frame - self.memory_frames()).max(0);
            self.frame = settled - settled % TICK as i64;
        }
        self.discard(frame - self.frame);
    }

    pub(super) fn memory_frames(&self) -> i64 {
        let (kit, semitones) = (&self.scene.kit, self.master.player.pitch.at(self.frame));
        kit.frames(self.scene.knobs.patch.memory_seconds(kit.sample_rate, semitones))
    }

    pub(super) fn discard(&mut self, frames: i64) {
        let ([mut left, mut right], end) = ([[0.0; 16 * TICK]; 2], self.frame + frames);
        while self.frame < end {
            let count = left.len().min((end - self.frame) as usize);
            self.render(&mut left[..count], &mut right[..count]);
        }
    }

    /// Moves on by `frames` in place of rendering them, and gives each modulator's value there
    /// for the left channel, from -1 to 1. It ends every voice, a drone too, so
    /// [`reset`](Self::reset) the engine before rendering again.
    pub fn trace(&mut self, frames: u64) -> [f32; MODULATORS] {
        self.outlet.clear();
        self.begin();
        self.voices.iter_mut().for_each(|voice| voice.sounding = false);
        let (start, end) = (self.frame, self.frame.saturating_add_unsigned(frames));
        for frame in (start + (-start).rem_euclid(TICK as i64)..end).step_by(TICK) {
            self.frame = frame;
            self.tick((frame - start) as usize);
        }
        self.frame = end;
        std::array::from_fn(|index| self.master.modulation.value(index, &self.scene, end))
    }
}
