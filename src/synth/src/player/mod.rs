//! The one player: it gives each part of a sound an engine, and sums them through one output stage.

mod beside;
mod channel;
mod fade;
mod output;
mod pipeline;
mod score;
mod shared;
mod steering;
mod threads;
mod track;

use std::sync::Arc;

pub use shared::{SharedSound, Switching};
pub use threads::{Workers, spread};

use self::beside::Beside;
use self::channel::Channel;
use self::fade::Fade;
use self::output::OutputStage;
use self::score::Score;
use self::track::Track;
use crate::dsp::TICK;
use crate::engine::{ControllerOut, Readout, Rounded, Sidechain};
use crate::error::Error;
use crate::event::{Cue, DEFAULT_BPM, Event, NoteRef, Transport};
use crate::follower::Feeds;
use crate::params::MAX_PARTS;
use crate::setup::Setup;
use crate::sound::{Knob, Sound};
use crate::timeline::Timeline;

/// The most frames that are mixed at once.
const CHUNK: usize = 1024;
/// Parts that are fading out still hold a channel.
const CHANNELS: usize = 3 * MAX_PARTS;
/// Enough for a block of several seconds.
const MOST_CONTROLLERS: usize = 8192;

/// Plays a [`Sound`] in stereo. It starts at song position 0, playing, at 120 beats a minute.
///
/// The output never depends on how it is cut into blocks. Apart from [`new`](Self::new),
/// [`seek`](Self::seek) and [`close_loop`](Self::close_loop), no method allocates, locks or waits.
/// To change the sound while it plays, get the player from a [`SharedSound`].
pub struct Player {
    score: Score,
    /// In the order of their parts, after those that are leaving.
    channels: Vec<Channel>,
    beside: Beside,
    output: OutputStage,
    always_turns_down: bool,
    fade: Fade,
    timeline: Timeline,
    /// The frames that have been played since the last reset.
    frame: i64,
    controllers: Vec<ControllerOut>,
    /// The input, and a later part's audio.
    scratch: Box<[[[f32; CHUNK]; 2]; 2]>,
}

impl Player {
    /// Reserves all the memory that it will use. A later part whose seed is 0 gets one from the first's.
    pub fn new(setup: Setup, sound: &Sound) -> Result<Self, Error> {
        let score = Score::new(setup, sound);
        let mut channels = Vec::with_capacity(CHANNELS);
        for part in 0..sound.parts().len() {
            let mut track = Track::new(setup, &score.sound, part)?;
            if setup.live {
                track.warm_up_ahead(&score, part);
            }
            channels.push(Channel::new(track, part));
        }
        Ok(Self {
            score,
            channels,
            beside: Beside::new(setup.sample_rate),
            output: OutputStage::new(setup),
            always_turns_down: false,
            fade: Fade::new(setup.sample_rate),
            timeline: Timeline::new(setup.sample_rate, DEFAULT_BPM),
            frame: 0,
            controllers: Vec::with_capacity(MOST_CONTROLLERS),
            scratch: Box::new([[[0.0; CHUNK]; 2]; 2]),
        })
    }

    /// The sound, with its knobs where they were last set.
    pub fn sound(&self) -> &Sound {
        &self.score.sound
    }

    /// Ends every note and tail, and starts over with its present sound and tempo.
    pub fn reset(&mut self) {
        self.channels.iter_mut().for_each(Channel::reset);
        self.score.settle();
        self.beside = Beside::new(self.timeline.sample_rate);
        self.output.reset();
        (self.timeline, self.frame) =
            (Timeline::new(self.timeline.sample_rate, self.timeline.bpm), 0);
    }

    /// Glides a knob of the sound to a value, or jumps if nothing has been played yet. One that the
    /// timeline moves stays with that.
    pub fn set(&mut self, knob: Knob, value: f32) {
        if value.is_nan() {
            return;
        }
        self.score.sound.set(knob, value);
        match knob {
            Knob::Part(part, id) => tracks(&mut self.channels)
                .filter(|it| it.0 == part)
                .for_each(|it| it.1.set(&self.score, part, id)),
            _ => self.score.glide(self.frame),
        }
    }

    /// Follows a song. A host calls this before each block.
    pub fn set_transport(&mut self, transport: Transport) {
        self.timeline.follow(transport, self.frame, self.frame == 0);
        // After a jump the parts take turns to warm up, since all of them would not fit into one block.
        for (part, track) in tracks(&mut self.channels) {
            track.engine.follow_song(transport, (part * TICK) as i64);
        }
    }

    /// Has it play these cues, each at its time in seconds. They must be in order.
    pub fn schedule(&mut self, cues: Arc<[(f64, Cue)]>) {
        self.score.cues = cues;
    }

    /// Takes effect on the next frame, in the parts that [hear notes](Sound::hears_notes).
    pub fn play(&mut self, event: Event) {
        tracks(&mut self.channels)
            .for_each(|(part, track)| track.hear(&self.score.sound, part, event));
    }

    /// Like [`play`](Self::play), for what [`Engine::play_midi`](crate::Engine::play_midi) takes.
    pub fn play_midi(&mut self, message: &[u8]) {
        if let Some(event) = Event::from_midi(message) {
            return self.play(event);
        }
        let listening = tracks(&mut self.channels).filter(|it| self.score.sound.hears_notes(it.0));
        listening.for_each(|(_, track)| track.engine.play_midi(message));
    }

    /// Plays middle C in one part alone, with a velocity from 0 to 1. A velocity of 0 releases it.
    pub fn trigger(&mut self, part: usize, velocity: f32) {
        let own = tracks(&mut self.channels).filter(|it| it.0 == part);
        own.for_each(|(_, track)| track.engine.play(Event::NoteOn(NoteRef::MIDDLE_C, velocity)));
    }

    /// Has it turn down a preset that passes full scale, as it does a scene, for an output that clips there.
    pub fn always_turn_down(&mut self) {
        self.always_turns_down = true;
    }

    /// Fades in over so many seconds. If it was paused, it goes on where it was.
    pub fn resume(&mut self, seconds: f32) {
        self.fade.head_for(1.0, seconds);
    }

    /// Fades out over so many seconds, and then stands still.
    pub fn pause(&mut self, seconds: f32) {
        self.fade.head_for(0.0, seconds);
    }

    /// Whether it has come to stand, by a pause or by the timer.
    pub fn is_paused(&self) -> bool {
        self.fade.is_silent()
    }

    /// Sets a sleep timer of so many `seconds`, of which `elapsed` are over, or with `None` cancels it.
    /// The sound fades over the last quarter, or the last two minutes, and then pauses.
    pub fn set_timer(&mut self, seconds: Option<f64>, elapsed: f64) {
        self.fade.set_timer(seconds, elapsed);
    }

    /// Overwrites both slices with the next frames. The input is silent.
    pub fn render(&mut self, left: &mut [f32], right: &mut [f32]) {
        self.run(left, right, false, None);
    }

    /// Like [`render`](Self::render), with the slices holding the input, which every part gets.
    pub fn process(&mut self, left: &mut [f32], right: &mut [f32]) {
        self.run(left, right, true, None);
    }

    /// Like [`process`](Self::process), with both sides of a sidechain that is at least as long.
    pub fn process_with(&mut self, left: &mut [f32], right: &mut [f32], sidechain: [&[f32]; 2]) {
        self.run(
            left,
            right,
            true,
            Some(sidechain).filter(|it| it.iter().all(|side| side.len() >= left.len())),
        );
    }

    fn run(&mut self, left: &mut [f32], right: &mut [f32], has_input: bool, sidechain: Sidechain) {
        self.controllers.clear();
        let (total, mut done) = (left.len().min(right.len()), 0);
        while done < total && !self.is_paused() {
            let span = done..total.min(done + CHUNK);
            let mut audio = [&mut left[span.clone()], &mut right[span.clone()]];
            self.mix(
                &mut audio,
                (has_input, sidechain.map(|sides| sides.map(|side| &side[span.clone()]))),
                done,
            );
            let sound = &self.score.sound;
            let passes_input =
                has_input && !self.always_turns_down && (sound.is_effect() || sound.has_dry());
            let is_sum = self.channels.len() > 1 || sound.is_scene();
            let input =
                passes_input.then(|| self.scratch[0].each_ref().map(|side| &side[..span.len()]));
            self.output.process(&mut audio, input, is_sum || self.always_turns_down);
            self.fade.process(&mut audio);
            (self.frame, done) = (self.frame + span.len() as i64, span.end);
        }
        [left, right].into_iter().for_each(|side| side[done..total].fill(0.0));
    }

    /// Overwrites `sum`, which lies `offset` frames into the block.
    fn mix(
        &mut self,
        sum: &mut [&mut [f32]; 2],
        feed @ (has_input, sidechain): (bool, Sidechain),
        offset: usize,
    ) {
        let (frames, now) = (sum[0].len(), [self.frame, self.position()]);
        let [mut input, mut own] =
            self.scratch.each_mut().map(|pair| pair.each_mut().map(|it| &mut it[..frames]));
        let copy = |to: &mut [&mut [f32]; 2], from: &[&mut [f32]; 2]| {
            to.iter_mut()
                .zip(from)
                .filter(|_| has_input)
                .for_each(|(to, from)| to.copy_from_slice(from))
        };
        copy(&mut input, sum);
        for (index, channel) in self.channels.iter_mut().enumerate() {
            let room = self.controllers.capacity() - self.controllers.len();
            let sends = if channel.part == Some(0) { room } else { 0 };
            let mut sent = self.controllers.len()..self.controllers.len() + sends;
            let mut send = |it: ControllerOut| {
                self.controllers
                    .extend(sent.next().map(|_| ControllerOut { offset: offset + it.offset, ..it }))
            };
            if index == 0 {
                channel.play(&self.score, now, sum, feed, &mut send);
                continue;
            }
            copy(&mut own, &input);
            channel.play(&self.score, now, &mut own, feed, &mut send);
            for (sums, samples) in sum.iter_mut().zip(&own) {
                sums.iter_mut().zip(&**samples).for_each(|(sum, sample)| *sum += sample);
            }
        }
        let input = has_input.then(|| input.each_ref().map(|side| &**side));
        self.beside.process(&self.score, now, sum, Feeds { input, sidechain });
    }

    /// Where the song stands, in frames.
    fn position(&self) -> i64 {
        self.frame - self.timeline.song_origin.frames
    }

    fn set_position(&mut self, position: i64) {
        self.timeline.song_origin.frames = self.frame - position;
    }

    /// Whether [`seek`](Self::seek) need not play all that comes before.
    pub fn can_seek(&self) -> bool {
        (0..self.sound().parts().len()).all(|part| self.score.can_seek(part))
    }

    /// Goes forward to `early` frames before `frame`, with silence as the input. From `frame` on, the
    /// bits do not depend on `early`.
    pub fn seek(&mut self, frame: u64, early: u32) {
        let target = frame.min(1 << 60) as i64 - i64::from(early);
        if self.score.is_loop || self.can_seek() {
            tracks(&mut self.channels)
                .for_each(|(part, track)| track.seek(&self.score, part, frame, early));
            self.set_position(target);
        }
        let [mut left, mut right] = [[0.0; CHUNK]; 2];
        while let frames @ 1.. = (target - self.position()).clamp(0, CHUNK as i64) as usize
            && !self.is_paused()
        {
            self.render(&mut left[..frames], &mut right[..frames]);
        }
    }

    /// Makes a sound of drones that has played nothing repeat every `frames` with no seam, and stands
    /// `early` frames before the loop's first. Returns what was rounded for that in each part.
    pub fn close_loop(&mut self, frames: u64, early: u32) -> Result<Vec<Vec<Rounded>>, Error> {
        self.score.is_loop = true;
        self.set_position(-i64::from(early));
        tracks(&mut self.channels)
            .map(|(part, track)| track.close_loop(&self.score, part, frames, early))
            .collect()
    }

    /// Whether a voice or a reverb still sounds. A drone always does.
    pub fn is_sounding(&self) -> bool {
        self.channels.iter().any(|it| it.track().is_none_or(|track| track.engine.is_sounding()))
    }

    /// The largest magnitude since the last reset, before the output stage held it down.
    pub fn peak(&self) -> f32 {
        self.output.peak
    }

    /// The controller changes that the first part made during the last `render` or `process`.
    pub fn controllers(&self) -> &[ControllerOut] {
        &self.controllers
    }

    /// Copies out what a display needs of a part. It is cheap enough for the audio thread.
    pub fn readout(&self, part: usize) -> Option<Readout> {
        Some(self.channels.iter().find(|it| it.part == Some(part))?.track()?.engine.readout())
    }
}

/// The tracks that play a part on this thread, each with its part.
fn tracks(channels: &mut [Channel]) -> impl Iterator<Item = (usize, &mut Track)> {
    channels.iter_mut().filter_map(|channel| Some((channel.part?, channel.track_mut()?)))
}
