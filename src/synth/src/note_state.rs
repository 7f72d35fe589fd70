//! One voice's note: its key, glide, envelopes and controllers.

use crate::context::VoiceContext;
use crate::controllers::NoteControls;
use crate::dsp::envelope::Envelope;
use crate::dsp::{TICK, lerp};
use crate::event::NoteRef;
use crate::modulation::matrix::Signals;
use crate::params::table::Envelope as Key;
use crate::params::{ENVELOPES, Section, Values};

/// The time constant with which wheels and pressure are smoothed.
const SMOOTHING_S: f32 = 0.008;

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
pub struct NoteState {
    /// All `None` for a drone.
    pub note: NoteRef,
    pub velocity: f32,
    pub pitch: Pitch,
    pub envelopes: [Envelope; ENVELOPES],
    pub released: bool,
    /// What the host does to this note alone.
    pub expression: NoteControls,
    /// What its MPE channel does to it. That stops at the release, when the channel is free again.
    member: NoteControls,
    note_controls: Option<NoteControls>,
}

impl NoteState {
    pub fn note(note: NoteRef, velocity: f32, pitch: Pitch, oneshot: bool) -> Self {
        Self {
            note,
            velocity,
            pitch,
            envelopes: [Envelope::started(oneshot); ENVELOPES],
            ..Self::drone()
        }
    }

    /// For a drone: no key, full velocity, and envelopes that rest at their sustain.
    pub fn drone() -> Self {
        Self {
            note: NoteRef::default(),
            velocity: 1.0,
            pitch: Pitch::default(),
            envelopes: [Envelope::sustaining(); ENVELOPES],
            released: false,
            expression: NoteControls::default(),
            member: NoteControls::default(),
            note_controls: None,
        }
    }

    pub fn drone_at(pitch: Pitch) -> Self {
        Self { pitch, ..Self::drone() }
    }

    pub fn note_controls(&self) -> NoteControls {
        self.note_controls.unwrap_or_default()
    }

    /// Moves the controllers a tick toward their values, and says whether they changed.
    pub fn smooth_controls(&mut self, context: &VoiceContext) -> bool {
        let (shared, member) =
            context.controllers.note_controls(self.note.channel, &context.knobs.patch.values);
        if !self.released {
            self.member = member;
        }
        let goal = shared.with(self.member).with(self.expression);
        if self.note_controls == Some(goal) {
            return false;
        }
        let ticks = SMOOTHING_S * context.config.sample_rate / TICK as f32;
        self.note_controls = Some(
            self.note_controls
                .map_or(goal, |note_controls| note_controls.toward(goal, 1.0 / (1.0 + ticks))),
        );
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
        let NoteControls { wheel, pressure, timbre, .. } = self.note_controls();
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
