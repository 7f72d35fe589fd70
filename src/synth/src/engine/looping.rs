//! Makes a drone repeat with no seam.
//!
//! Each pass through the loop is a new voice that plays the same song positions, so the output is
//! periodic by construction, and the reverb follows. What remains is to hide the crossfade.
//! Modulators and drift wrap, so both voices move alike. Tones are drawn into phase and cross at
//! equal gain, and noise crosses at equal power.

use super::voices::VoicePool;
use crate::context::VoiceContext;
use crate::dsp::TICK;

/// The shortest loop that [`Engine::close_loop`](crate::Engine::close_loop) takes, in seconds.
pub const SHORTEST_LOOP_S: f32 = 0.1;
/// The longest crossfade, and the longest time before it in which tones are drawn into phase.
const FADE_S: f32 = 0.5;
const APPROACH_S: f32 = 8.0;

/// When the voices of a loop start and cross. Times are in frames.
#[derive(Clone, Copy)]
pub struct LoopPlan {
    pub frames: i64,
    fade: i64,
    /// How long before its pass a voice starts.
    pub lead: i64,
    warm_up: i64,
}

impl LoopPlan {
    /// `memory` is how long a voice takes to forget its start.
    pub fn new(frames: i64, memory: i64, context: &VoiceContext) -> Self {
        let (fade, approach) =
            (context.config.frames(FADE_S).min(frames / 4), context.config.frames(APPROACH_S));
        Self { frames, fade, lead: fade + approach.min(frames / 2), warm_up: memory.min(approach) }
    }

    /// Starts the voice of the pass that begins at `origin`, and returns its slot.
    pub fn start_pass(
        &self,
        origin: i64,
        frame: i64,
        voices: &mut VoicePool,
        context: &mut VoiceContext,
    ) -> usize {
        context.timeline.song_origin = context.timeline.at(origin);
        voices.global.prime(context, frame);
        voices.start_drone(context, frame, self.warm_up, Some(self.frames))
    }

    /// Starts the next voice if it is due at `frame`, and gives the frames until one is due again.
    pub fn advance(&self, frame: i64, voices: &mut VoicePool, context: &mut VoiceContext) -> usize {
        let origin = context.timeline.song_origin.frames + self.frames;
        if frame < origin - self.lead {
            return (origin - self.lead - frame) as usize;
        }
        let last = voices.all.iter().position(|voice| voice.is_alive()).unwrap_or(0);
        let next = self.start_pass(origin, frame, voices, context);
        let Ok([last, next]) = voices.all.get_disjoint_mut([last, next]) else { return 1 };
        let fade = origin - self.fade..origin;
        (last.fade_out, next.fade_in) = (Some(fade.clone()), Some(fade));
        let frames_left = [&last, &next].map(|voice| (TICK - voice.offset(frame)) % TICK);
        for (last, next) in last.layers.iter_mut().zip(&next.layers) {
            let ticks = (self.lead - self.fade) / TICK as i64 - 1;
            last.source.align_phase(&next.source, frames_left, ticks);
        }
        self.frames as usize
    }
}
