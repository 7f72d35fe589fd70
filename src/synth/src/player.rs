//! What a player does to one voice: its key, glide, envelopes and touch.

use crate::controllers::Touch;
use crate::dsp::envelope::Envelope;
use crate::dsp::{TICK, lerp};
use crate::event::NoteRef;
use crate::modulation::Signals;
use crate::params::table::Envelope as Key;
use crate::params::{ENVELOPES, Section, Values};
use crate::scene::Scene;

/// The time constant with which wheels and pressure are smoothed.
const TOUCH_S: f32 = 0.008;

/// A pitch that may be sliding, in semitones from note 60.
#[derive(Clone, Copy, Default)]
pub struct Pitch {
    from: f32,
    to: f32,
    start: i64,
    frames: i64,
}

impl Pitch {
    pub fn steady(semitones: f32) -> Self {
        Self { from: semitones, to: semitones, start: 0, frames: 0 }
    }

    pub fn slide(self, to: f32, start: i64, frames: i64) -> Self {
        Self { from: self.at(start), to, start, frames }
    }

    /// Heads for `to` instead, in the rest of its slide or in `frames`, whichever is longer.
    pub fn redirect(&mut self, to: f32, frame: i64, frames: i64) {
        if to != self.to {
            *self = self.slide(to, frame, frames.max(self.start + self.frames - frame));
        }
    }

    pub fn slides_at(&self, frame: i64) -> bool {
        self.frames > 0 && frame <= self.start + self.frames
    }

    pub fn at(&self, frame: i64) -> f32 {
        let elapsed = (frame - self.start).max(0);
        if elapsed >= self.frames {
            self.to
        } else {
            lerp(self.from, self.to, elapsed as f32 / self.frames as f32)
        }
    }
}

#[derive(Clone, Copy)]
pub struct Player {
    /// All `None` for a drone.
    pub note: NoteRef,
    pub velocity: f32,
    pub pitch: Pitch,
    pub envelopes: [Envelope; ENVELOPES],
    pub released: bool,
    /// What the host does to this note alone.
    pub expression: Touch,
    /// What its MPE channel does to it. That stops at the release, when the channel is free again.
    member: Touch,
    touch: Option<Touch>,
}

impl Player {
    pub fn note(note: NoteRef, velocity: f32, pitch: Pitch, oneshot: bool) -> Self {
        Self {
            note,
            velocity,
            pitch,
            envelopes: [Envelope::started(oneshot); ENVELOPES],
            ..Self::drone()
        }
    }

    /// Nobody: no key, full velocity, and envelopes that rest at their sustain.
    pub fn drone() -> Self {
        Self {
            note: NoteRef::default(),
            velocity: 1.0,
            pitch: Pitch::default(),
            envelopes: [Envelope::sustaining(); ENVELOPES],
            released: false,
            expression: Touch::default(),
            member: Touch::default(),
            touch: None,
        }
    }

    pub fn drone_at(pitch: Pitch) -> Self {
        Self { pitch, ..Self::drone() }
    }

    pub fn touch(&self) -> Touch {
        self.touch.unwrap_or_default()
    }

    /// Moves the touch on by a tick, and says whether it changed.
    pub fn feel(&mut self, scene: &Scene) -> bool {
        let (shared, member) =
            scene.controllers.touch(self.note.channel, &scene.knobs.patch.values);
        if !self.released {
            self.member = member;
        }
        let goal = shared.with(self.member).with(self.expression);
        if self.touch == Some(goal) {
            return false;
        }
        let ticks = TOUCH_S * scene.kit.sample_rate / TICK as f32;
        self.touch = Some(self.touch.map_or(goal, |touch| touch.toward(goal, 1.0 / (1.0 + ticks))));
        true
    }

    pub fn tune_envelopes(&mut self, values: &Values, sample_rate: f32) {
        for (index, envelope) in self.envelopes.iter_mut().enumerate() {
            let keys = values.section(index);
            envelope.tune(
                [keys[Key::Attack], keys[Key::Decay], keys[Key::Release]],
                keys[Key::Bend],
                sample_rate,
            );
        }
    }

    /// The route sources `ahead` frames after `frame`, which is where the envelopes stand.
    pub fn signals(&self, values: &Values, frame: i64, ahead: i64) -> Signals {
        let envelope = |index: usize| {
            let (mut envelope, sustain) = (self.envelopes[index], values[Key::Sustain.of(index)]);
            // Even no time at all ends an attack of 0.
            envelope.skip(ahead.max(0) as u64 + 1, sustain);
            envelope.level(sustain)
        };
        let Touch { wheel, pressure, timbre, .. } = self.touch();
        let key = Signals::key(self.pitch.at(frame + ahead));
        Signals {
            envelopes: [envelope(0), envelope(1)],
            velocity: self.velocity,
            key,
            wheel,
            pressure,
            timbre,
        }
    }
}
