//! Applies a scene's links to one part, and finds when that part need not be played at all.
//!
//! Links are read on a grid of song positions and joined by straight ramps, so blocks play no part.

use super::score::Score;
use crate::dsp::lerp;
use crate::engine::Engine;
use crate::params::table::Mode;
use crate::sound::Knob;

/// The frames from one point of the grid to the next.
const STEP: i64 = 2048;

pub struct Steering {
    /// The song position at which the present step began.
    start: i64,
    /// What the links make of the part's gain at both ends of that step.
    gains: [f32; 2],
    /// Whether the part is a drone that will not be heard during it.
    pub rests: bool,
    /// In a loop, whose engine has rounded its rates, the knobs are left alone.
    holds: bool,
}

impl Default for Steering {
    fn default() -> Self {
        Self { start: i64::MIN, gains: [1.0; 2], rests: false, holds: false }
    }
}

impl Steering {
    /// Takes up the step in which `now` lies, and returns the position at which that ends.
    pub fn advance(
        &mut self,
        engine: &mut Engine,
        (score, part): (&Score, usize),
        now: [i64; 2],
        has_jumped: bool,
    ) -> i64 {
        if !score.sound.is_scene() && self.gains == [1.0; 2] && !self.rests {
            return i64::MAX;
        }
        let (position, start) = (now[1], now[1] - now[1].rem_euclid(STEP));
        let (end, is_new) =
            (start + STEP, std::mem::replace(&mut self.start, start) != start || has_jumped);
        if is_new {
            let from = if has_jumped { score.linked_gain(part, start) } else { self.gains[1] };
            self.gains = [from, score.linked_gain(part, end)];
        }
        let has_rested = self.rests;
        // A part that is unmuted wakes on that very frame.
        if is_new || has_rested {
            self.rests = engine.patch().mode() != Mode::Keys
                && (self.gains == [0.0; 2] || score.is_muted(part, now, end - position));
        }
        for id in
            score.linked_ids(part).filter(|_| !self.rests && !self.holds && (is_new || has_rested))
        {
            let at = |frame: i64| {
                score.linked(Knob::Part(part, id), frame + Engine::lag_frames(id) as i64)
            };
            if has_jumped || has_rested {
                engine.ramp(id, at(position), 0);
            }
            if let Some(value) = Some(at(end)).filter(|&value| value != engine.patch().get(id)) {
                engine.ramp(id, value, (end - position) as u64);
            }
        }
        end
    }

    pub fn hold(&mut self) {
        self.holds = true;
    }

    /// Scales audio that begins at `position`. Beyond its step, the gain holds.
    pub fn apply(&self, position: i64, audio: [&mut [f32]; 2]) {
        let [from, to] = self.gains;
        for side in audio.into_iter().filter(|_| self.gains != [1.0; 2]) {
            let first = position.saturating_sub(self.start).clamp(0, STEP) as u32;
            for (sample, frame) in side.iter_mut().zip(first..) {
                *sample *= lerp(from, to, (frame as f32 / STEP as f32).min(1.0));
            }
        }
    }
}
