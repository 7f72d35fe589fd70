//! One part's engine, with its place in the song's cues and on the timeline.

use sough_support::units::frames;

use super::score::Score;
use super::steering::Steering;
use crate::dsp::TICK;
use crate::engine::{ControllerOut, Engine, Rounded, Sidechain};
use crate::error::Error;
use crate::event::{Cue, Event, Transport};
use crate::params::table::{Global, Mode};
use crate::params::{Param, ParamId};
use crate::setup::Setup;
use crate::sound::{Knob, Sound};

pub struct Track {
    pub engine: Engine,
    /// The arguments of [`seek`](Self::seek), if it was called.
    pub sought: Option<(u64, u32)>,
    steering: Steering,
    next_cue: usize,
    /// The song position at which it goes on, once it has begun.
    position: Option<i64>,
    /// The position of the next point on any of its lanes, unless those must be taken up anew.
    next_point: Option<i64>,
    /// The frames for which it has yet to stay silent.
    waits: i64,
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
        let (sought, steering, next_cue, position, next_point) = Default::default();
        Ok(Box::new(Self { engine, sought, steering, next_cue, position, next_point, waits: 0 }))
    }

    /// Has a drone warm up now for the song's start, and not in the first block.
    pub fn warm_up_ahead(&mut self, score: &Score, part: usize) {
        self.steering.advance(&mut self.engine, (score, part), [0; 2], true);
        self.take_points(score, part, 0, true);
        if !self.steering.rests {
            self.engine.warm_up_ahead();
        }
        self.reset();
        self.engine.set_patch(&score.sound.parts()[part].patch);
    }

    pub fn reset(&mut self) {
        self.engine.reset();
        (self.sought, self.steering, self.next_cue, self.position, self.waits) = Default::default();
    }

    /// For a track that is faded in: its drone starts after so many `frames`, with no warm-up. The starts of a
    /// whole scene would not fit into one block.
    pub fn start_cold(&mut self, frames: i64) {
        self.engine.start_cold();
        self.waits = if self.engine.patch().mode() == Mode::Drone { frames } else { 0 };
    }

    /// Takes a parameter from the score, unless the timeline or a link moves it.
    pub fn set(&mut self, score: &Score, part: usize, id: ParamId) {
        let knob = Knob::Part(part, id);
        if score.lane(knob).is_none() && score.links_to(knob).next().is_none() {
            self.engine.set(id, score.sound.parts()[part].patch.get(id));
        }
    }

    /// Takes all of its part from the score. `is_new` says that the timeline and the links may be others.
    pub fn follow(&mut self, score: &Score, part: usize, is_new: bool) {
        Param::all().iter().for_each(|param| self.set(score, part, param.id()));
        self.engine.set_data(&score.sound.parts()[part].patch);
        if let Some(position) = self.position.filter(|_| is_new) {
            score
                .linked_ids(part)
                .for_each(|id| self.engine.set(id, score.linked(Knob::Part(part, id), position)));
            self.next_point = None;
        }
    }

    /// Goes to `early` frames before `frame` at once, if its part [can](Score::can_seek).
    pub fn seek(&mut self, score: &Score, part: usize, frame: u64, early: u32) {
        self.sought = Some((frame, early));
        self.take_cues(score, part, 0);
        if score.is_loop {
            return self.engine.seek_early(frame, early);
        }
        let (mut position, frame) = (self.position.unwrap_or(0), frame.min(1 << 60) as i64);
        let settled = frame - self.memory(score, part);
        if let skipped @ 1.. = settled - settled.rem_euclid(TICK as i64) - position {
            self.engine.skip(skipped);
            position += skipped;
        }
        let [mut left, mut right] = [[0.0; super::CHUNK]; 2];
        while let count @ 1.. =
            (frame - i64::from(early) - position).clamp(0, left.len() as i64) as usize
        {
            let audio = &mut [&mut left[..count], &mut right[..count]];
            self.play(
                (score, Some(part)),
                [i64::MAX / 2, position],
                audio,
                (false, None),
                &mut |_| {},
            );
            position += count as i64;
        }
    }

    /// The frames in which its part forgets how it began, wherever its knobs may move.
    fn memory(&self, score: &Score, part: usize) -> i64 {
        let (mut patch, moving) = score.course(part);
        for id in moving {
            let mut memory_at = |value: &f32| {
                patch.set(id, *value);
                self.engine.memory_with(&patch)[1]
            };
            let longest =
                score.extremes(Knob::Part(part, id)).into_iter().max_by_key(&mut memory_at);
            longest.into_iter().for_each(|value| patch.set(id, value));
        }
        self.engine.memory_with(&patch)[1]
    }

    /// Makes its part repeat, unless that is silent or only waits for a key.
    pub fn close_loop(
        &mut self,
        score: &Score,
        part: usize,
        frames: u64,
        early: u32,
    ) -> Result<Vec<Rounded>, Error> {
        self.steering.advance(&mut self.engine, (score, part), [0; 2], true);
        if self.steering.rests
            || score.sound.trigger_key(part).is_some() && self.engine.patch().mode() == Mode::Keys
        {
            return Ok(Vec::new());
        }
        self.steering.hold();
        self.engine.close_loop(frames, early)
    }

    /// Plays what its part hears of an event.
    pub fn hear(&mut self, sound: &Sound, part: usize, event: Event) {
        sound.heard(part, event).into_iter().for_each(|event| self.engine.play(event));
    }

    /// Overwrites `audio`, which begins at the player's frame and the song position in `start`, and holds the input if there is one.
    /// A track that has lost its `part` only plays on.
    pub fn play(
        &mut self,
        (score, part): (&Score, Option<usize>),
        start: [i64; 2],
        [left, right]: &mut [&mut [f32]; 2],
        (has_input, sidechain): (bool, Sidechain),
        send: &mut dyn FnMut(ControllerOut),
    ) {
        let mut done = 0;
        while done < left.len() {
            let [frame, now] = start.map(|it| it + done as i64);
            let has_jumped = self.position != Some(now);
            let next = |part| {
                let step = self.steering.advance(
                    &mut self.engine,
                    (score, part),
                    [frame, now],
                    has_jumped,
                );
                step.min(self.take_points(score, part, now, has_jumped))
                    .min(self.take_cues(score, part, now))
            };
            let until = part.map_or(i64::MAX, next).saturating_sub(now);
            let is_waiting = self.waits > 0;
            let until = if is_waiting { until.min(self.waits) } else { until };
            let span = done..done + until.min((left.len() - done) as i64) as usize;
            let [left, right] = [&mut left[span.clone()], &mut right[span.clone()]];
            (self.position, done) = (Some(now + span.len() as i64), span.end);
            self.waits = (self.waits - span.len() as i64).max(0);
            if self.steering.rests || is_waiting {
                self.engine.skip(span.len() as i64);
                [left, right].into_iter().for_each(|side| side.fill(0.0));
                continue;
            }
            self.engine.play_with(
                [left, right],
                has_input,
                sidechain.map(|sides| sides.map(|side| &side[span.clone()])),
            );
            self.steering.apply(now, [left, right]);
            self.engine
                .controllers()
                .iter()
                .for_each(|it| send(ControllerOut { offset: span.start + it.offset, ..*it }));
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
                Cue::Play(event) => self.hear(&score.sound, part, *event),
                Cue::SysEx(message) => self.engine.play_midi(message),
            }
            self.next_cue += 1;
        }
        i64::MAX
    }

    /// Starts each ramp of the timeline that is due, as early as the engine needs it, and returns the
    /// position of the next.
    fn take_points(&mut self, score: &Score, part: usize, now: i64, has_jumped: bool) -> i64 {
        let (has_jumped, rate) = (has_jumped || self.next_point.is_none(), score.setup.sample_rate);
        if let Some(next) = self.next_point.filter(|&next| !has_jumped && now < next) {
            return next;
        }
        let mut next = i64::MAX;
        for lane in score.lanes().filter(|lane| score.links_to(lane.knob).next().is_none()) {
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
                next = next.min(now + frames);
            }
        }
        *self.next_point.insert(next)
    }
}
