//! One part's engine, with its place in the song's cues and on the timeline.

use sough_support::units::frames;

use super::score::Score;
use crate::engine::{ControllerOut, Engine};
use crate::error::Error;
use crate::event::{Cue, Transport};
use crate::params::table::{Global, Mode};
use crate::params::{Param, ParamId};
use crate::setup::Setup;
use crate::sound::{Knob, Sound};

pub struct Track {
    pub engine: Engine,
    /// The arguments of [`seek`](Self::seek), if it was called.
    pub sought: Option<(u64, u32)>,
    next_cue: usize,
    /// The song position at which it goes on, unless its lanes must be taken up anew.
    position: Option<i64>,
    /// The position of the next point on any of them.
    next_point: i64,
}

/// The notes that a part's engine needs room for. A host may turn the first part to keys at any time.
pub fn voices(setup: Setup, sound: &Sound, part: usize) -> usize {
    let patch = &sound.parts()[part].patch;
    match (setup.live, patch.mode() == Mode::Keys) {
        (true, has_keys) if has_keys || part == 0 => setup.voices,
        (false, true) => setup.voices.min(patch.get(Global::Voices) as usize),
        _ => 0,
    }
}

impl Track {
    pub fn new(setup: Setup, sound: &Sound, part: usize) -> Result<Box<Self>, Error> {
        let setup = Setup { voices: voices(setup, sound, part), limits: false, ..setup };
        let engine = Engine::new(setup, &sound.parts()[part].patch)?;
        Ok(Box::new(Self { engine, sought: None, next_cue: 0, position: None, next_point: 0 }))
    }

    pub fn reset(&mut self) {
        self.engine.reset();
        (self.sought, self.next_cue, self.position) = (None, 0, None);
    }

    /// Takes a parameter from the score, unless the timeline moves it.
    pub fn set(&mut self, score: &Score, part: usize, id: ParamId) {
        if score.lane(Knob::Part(part, id)).is_none() {
            self.engine.set(id, score.sound.parts()[part].patch.get(id));
        }
    }

    /// Takes all of its part from the score. `is_new` says that the timeline may be another.
    pub fn follow(&mut self, score: &Score, part: usize, is_new: bool) {
        Param::all().iter().for_each(|param| self.set(score, part, param.id()));
        self.engine.set_data(&score.sound.parts()[part].patch);
        self.position.take_if(|_| is_new);
    }

    /// Goes to `early` frames before `frame` at once, if its part [can](Score::can_seek).
    pub fn seek(&mut self, score: &Score, part: usize, frame: u64, early: u32) {
        self.sought = Some((frame, early));
        self.take_cues(score, part, 0);
        self.engine.seek_early(frame, early);
    }

    /// Overwrites `audio`, which begins at `position` in the song and holds the input if there is one.
    /// A track that has lost its `part` only plays on.
    pub fn play(
        &mut self,
        (score, part): (&Score, Option<usize>),
        position: i64,
        [left, right]: &mut [&mut [f32]; 2],
        has_input: bool,
        send: &mut dyn FnMut(ControllerOut),
    ) {
        let run = if has_input { Engine::process } else { Engine::render };
        let mut done = 0;
        while done < left.len() {
            let now = position + done as i64;
            let next =
                |part| self.take_points(score, part, now).min(self.take_cues(score, part, now));
            let until = part.map_or(i64::MAX, next).saturating_sub(now);
            let span = done..done + until.min((left.len() - done) as i64) as usize;
            run(&mut self.engine, &mut left[span.clone()], &mut right[span.clone()]);
            self.engine
                .controllers()
                .iter()
                .for_each(|it| send(ControllerOut { offset: done + it.offset, ..*it }));
            (self.position, done) = (Some(now + span.len() as i64), span.end);
        }
    }

    /// Hands over the cues whose time has come, and returns the position of the next.
    fn take_cues(&mut self, score: &Score, part: usize, now: i64) -> i64 {
        while let Some((seconds, cue)) = score.cues.get(self.next_cue) {
            let position = frames(*seconds, score.setup.sample_rate as u32) as i64;
            match cue {
                _ if position > now => return position,
                Cue::Tempo(bpm) => self.engine.set_transport(Transport::at_tempo(*bpm)),
                _ if !score.sound.hears_notes(part) => {}
                Cue::Play(event) => self.engine.play(*event),
                Cue::SysEx(message) => self.engine.play_midi(message),
            }
            self.next_cue += 1;
        }
        i64::MAX
    }

    /// Starts each ramp of the timeline that is due, as early as the engine needs it, and returns the
    /// position of the next.
    fn take_points(&mut self, score: &Score, part: usize, now: i64) -> i64 {
        let (has_jumped, rate) = (self.position != Some(now), score.setup.sample_rate);
        if !has_jumped && now < self.next_point {
            return self.next_point;
        }
        self.next_point = i64::MAX;
        for lane in score.lanes() {
            let Some(id) = lane.knob.in_part(part) else { continue };
            let heard = now + Engine::lag_frames(id) as i64;
            let (reached, before) = (lane.reached(heard, rate), lane.reached(heard - 1, rate));
            if has_jumped || reached > before + 1 {
                self.engine.ramp(id, lane.value(heard, rate), 0);
            }
            if reached < lane.points.len() {
                let frames = lane.frame(reached, rate) - heard;
                if reached > 0 && (has_jumped || reached > before) {
                    self.engine.ramp(id, lane.points[reached].1, frames as u64);
                }
                self.next_point = self.next_point.min(now + frames);
            }
        }
        self.next_point
    }
}
