//! Ways to move through time without playing all of it: seeking, tracing and closing a loop.

use super::looping::{LoopPlan, SHORTEST_LOOP_S};
use super::rounding::Rounded;
use super::{Engine, Stage};
use crate::dsp::TICK;
use crate::error::Error;
use crate::event::Transport;
use crate::params::table::Mode;
use crate::params::{MODULATORS, ROUTES};
use crate::patch::Patch;

impl Engine {
    /// Goes forward to where a full render would be at `frame`, with silence as the input.
    ///
    /// On an engine that has played nothing, this takes only as long as the filters and the reverb
    /// need to settle, unless the patch [needs its history](crate::Patch::needs_history).
    pub fn seek(&mut self, frame: u64) {
        self.seek_early(frame, 0);
    }

    /// Like [`seek`](Self::seek), but it stops so many frames short. From `frame` on, the bits are
    /// the same.
    pub(crate) fn seek_early(&mut self, frame: u64, early: u32) {
        let (frame, early) = (frame.min(i64::MAX as u64 / 4) as i64, i64::from(early));
        if let Some(plan) = self.looping {
            return self.discard((frame - early - self.frame).rem_euclid(plan.frames));
        }
        if self.stage == Stage::Fresh && self.can_skip() {
            let settled = (frame - self.memory_frames()[1]).max(0);
            self.frame = settled - settled % TICK as i64;
        }
        self.discard(frame - early - self.frame);
    }

    /// Lets `frames` pass unplayed. What sounds is cut off, and a drone then starts anew.
    pub(crate) fn skip(&mut self, frames: i64) {
        if std::mem::replace(&mut self.stage, Stage::Fresh) != Stage::Fresh {
            self.voices.silence();
            self.output.reset();
            self.context.follower.reset();
            self.context.input.reset();
        }
        self.frame += frames;
        self.context.knobs.retire(self.frame);
    }

    /// How long a drone's start would leave a trace with this patch, at the key that is held.
    pub(crate) fn memory_with(&self, patch: &Patch) -> [i64; 2] {
        let (config, semitones) =
            (&self.context.config, self.voices.global.state.pitch.at(self.frame));
        let [voice, reverb] = patch.memory_seconds(config.sample_rate, semitones);
        [voice, voice + reverb].map(|seconds| config.frames(seconds))
    }

    /// Moves on by `frames` in place of rendering them, and gives each modulator's value there
    /// for the left channel, from -1 to 1. It ends every voice, a drone too, so
    /// [`reset`](Self::reset) the engine before rendering again.
    ///
    /// A long step costs no more than a short one, unless the patch needs its history or sends
    /// controllers.
    pub fn trace(&mut self, frames: u64) -> [f32; MODULATORS] {
        // A chain of routes takes a tick for each link.
        const SETTLING_FRAMES: i64 = (2 * ROUTES * TICK) as i64;
        self.cc_output.clear();
        self.begin();
        self.voices.silence();
        let (start, end) = (self.frame, self.frame.saturating_add_unsigned(frames));
        let skips = end - start > SETTLING_FRAMES
            && self.can_skip()
            && self.context.last_event == i64::MIN
            && !(self.sends_controllers() || self.context.input.is_used());
        let first = if skips { end - SETTLING_FRAMES } else { start };
        for frame in (first + (-first).rem_euclid(TICK as i64)..end).step_by(TICK) {
            self.frame = frame;
            self.tick((frame - start) as usize);
        }
        self.frame = end;
        std::array::from_fn(|index| self.voices.global.modulation.value(index, &self.context, end))
    }

    /// Makes the output of a drone that has played nothing repeat every `frames`, with no seam.
    ///
    /// It rounds rates and pitches in the engine's patch, and returns them. They stay rounded even
    /// after a [`reset`](Self::reset), until they are [`set`](Self::set) again.
    /// It then stands `early` frames before the loop's first, for up to [`SHORTEST_LOOP_S`].
    pub fn close_loop(&mut self, frames: u64, early: u32) -> Result<Vec<Rounded>, Error> {
        let refuse = |why: &str| Err(Error::Other(why.to_owned()));
        let frames = frames.min(1 << 50) as i64;
        if self.stage != Stage::Fresh {
            return refuse("a loop must be closed before anything is played");
        } else if self.context.patch().mode() == Mode::Keys {
            return refuse("only a drone can loop; set `mode` to `drone`");
        } else if frames < self.context.config.frames(SHORTEST_LOOP_S) {
            return refuse(&format!("a loop must last at least {SHORTEST_LOOP_S} s"));
        }
        self.set_transport(Transport { playing: true, frame: Some(0), ..Transport::default() });
        let (context, state) = (&mut *self.context, &mut self.voices.global.state);
        state.smooth_controls(context);
        let seconds = frames as f64 / f64::from(context.config.sample_rate);
        let rounded = context.knobs.patch.round_rates(seconds, context.timeline.bpm, state);
        self.lead_into_loop(frames);
        self.discard(-self.frame - i64::from(early));
        Ok(rounded)
    }

    /// Plays what comes before the loop's first frame, so that its tail rings into the beginning.
    fn lead_into_loop(&mut self, frames: i64) {
        let [voice_memory, memory] = self.memory_frames();
        let plan = LoopPlan::new(frames, voice_memory, &self.context);
        // A voice warms up by itself, so only the reverb needs more than one pass.
        let passes = if memory > voice_memory { (memory - voice_memory) / frames + 1 } else { 1 };
        let first = if self.context.patch().needs_history() || memory >= frames {
            -passes * frames - plan.lead
        } else {
            -(memory + plan.lead).min(frames + plan.lead - 1) - 1
        };
        (self.stage, self.frame, self.looping, self.warm) =
            (Stage::Running, first, Some(plan), None);
        plan.start_pass(-passes * frames, first, &mut self.voices, &mut self.context);
        if passes > 2 {
            self.discard(plan.lead);
            self.repeat_into_reverb(plan);
        }
    }

    /// Every pass gives the reverb the same input. So the voices play only the first and the last
    /// pass before the loop, and a recording of the first stands in between.
    fn repeat_into_reverb(&mut self, plan: LoopPlan) {
        let mut recording = [(); 2].map(|()| vec![0.0; plan.frames as usize]);
        let place = |frame: i64| frame.rem_euclid(plan.frames) as usize;
        self.discard_with(plan.frames, |frame, voices| {
            for (recording, voices) in recording.iter_mut().zip(voices) {
                recording[place(frame)..][..voices.len()].copy_from_slice(voices);
            }
        });
        let replay = |frame: i64, voices: &mut [&mut [f32]; 2]| {
            for (recording, voices) in recording.iter().zip(voices) {
                (frame..)
                    .zip(&mut **voices)
                    .for_each(|(frame, out)| *out = recording[place(frame)]);
            }
        };
        self.voices.silence();
        self.looping = None;
        self.discard_with(-plan.frames - plan.lead - self.frame, replay);
        self.looping = Some(plan);
        plan.start_pass(-plan.frames, self.frame, &mut self.voices, &mut self.context);
        self.discard_with(plan.lead, replay);
    }

    /// Whether the sound at a time can be found without all the time before it.
    fn can_skip(&self) -> bool {
        !self.context.patch().needs_history() && self.context.knobs.moving().is_empty()
    }

    /// How long a drone's start leaves a trace: in its voice, and with the reverb.
    fn memory_frames(&self) -> [i64; 2] {
        self.memory_with(self.context.patch())
    }

    fn discard(&mut self, frames: i64) {
        self.discard_with(frames, |_, _| {});
    }

    fn discard_with(&mut self, frames: i64, mut insert: impl FnMut(i64, &mut [&mut [f32]; 2])) {
        let ([mut left, mut right], end) = ([[0.0; 16 * TICK]; 2], self.frame + frames);
        while self.frame < end {
            let count = left.len().min((end - self.frame) as usize);
            self.run(&mut left[..count], &mut right[..count], (false, None), &mut insert);
        }
    }
}
