//! Turns keys into notes: the three triggers, glide, retuning and the sustain pedal.

use super::voices::VoicePool;
use crate::context::VoiceContext;
use crate::controllers::within;
use crate::event::{Event, NoteRef};
use crate::note_state::{NoteState, Pitch};
use crate::params::table::{Global, Mode, Trigger};
use crate::seeds;
use crate::source::generator::VoiceStart;
use crate::voice::Voice;

/// The most keys that are remembered as down. Past that, the oldest is forgotten.
const MOST_HELD: usize = 128;
/// A sounding note slides this long to a new tuning.
const RETUNING_S: f32 = 0.005;

pub struct Keyboard {
    /// The keys that are down, oldest first, each with its pitch.
    held: Vec<(NoteRef, f32)>,
    /// The pitch of the last note, from which the next one glides.
    last: Option<Pitch>,
    last_note: NoteRef,
}

impl Keyboard {
    pub fn new() -> Self {
        Self { held: Vec::with_capacity(MOST_HELD), last: None, last_note: NoteRef::default() }
    }

    pub fn reset(&mut self) {
        self.held.clear();
        self.last = None;
    }

    /// Forgets the last pitch unless a key is still down, and says whether it did.
    pub fn forget_if_idle(&mut self) -> bool {
        self.last.take_if(|_| self.held.is_empty());
        self.held.is_empty()
    }

    fn press(&mut self, note: NoteRef, semitones: f32) {
        if self.held.len() == MOST_HELD {
            self.held.remove(0);
        }
        self.held.push((note, semitones));
        self.last_note = note;
    }
}

/// Applies what is played at one frame to the voices.
pub struct NoteHandler<'a> {
    pub keyboard: &'a mut Keyboard,
    pub voices: &'a mut VoicePool,
    pub context: &'a mut VoiceContext,
    pub frame: i64,
    /// Whether a drone has yet to start on this frame. It takes a key as its own from the beginning.
    pub drone_is_due: bool,
}

impl NoteHandler<'_> {
    pub fn play(&mut self, event: Event) {
        self.context.last_event = self.frame;
        match event {
            Event::NoteOn(note, velocity) if velocity > 0.0 => {
                self.note_on(note, within(velocity, 0.0, 1.0))
            }
            Event::NoteOn(note, _) | Event::NoteOff(note) => {
                let is_for_all_keys = note.key.is_none() && note.id.is_none();
                self.note_off(|other| note.matches(other), is_for_all_keys)
            }
            Event::Choke(note) => self.choke(|other| note.matches(other)),
            Event::Expression(note, expression) => {
                let notes = self.voices.sounding().filter(|voice| note.matches(voice.state.note));
                notes.for_each(|voice| voice.state.expression.express(expression));
            }
            Event::PitchBend { channel, value } => self.context.controllers.bend(channel, value),
            Event::Pressure { channel, value } => self.context.controllers.press(channel, value),
            Event::Controller { channel, number, value } => {
                let VoiceContext { controllers, knobs, .. } = self.context;
                controllers.control(channel, number, value, &knobs.patch.values);
                let channels = controllers.reach(channel, &knobs.patch.values);
                let all = |note: NoteRef| channels.contains(&note.channel.unwrap_or(0));
                match number {
                    120 => self.choke(all),
                    // A panic button sends this, and should not be defeated by a pedal.
                    123..=127 => {
                        controllers.control(channel, 64, 0.0, &knobs.patch.values);
                        self.note_off(all, true);
                    }
                    _ => {}
                }
                self.release_unpedaled();
            }
        }
    }

    pub fn system_exclusive(&mut self, message: &[u8]) {
        self.context.last_event = self.frame;
        if self.context.controllers.system_exclusive(message) {
            self.retune_sounding_notes();
            self.release_unpedaled();
        }
    }

    fn retune_sounding_notes(&mut self) {
        let (context, frame, frames) =
            (&*self.context, self.frame, self.context.config.frames(RETUNING_S));
        let retune = |pitch: &mut Pitch, note| {
            context.semitones(note).into_iter().for_each(|to| pitch.redirect(to, frame, frames))
        };
        for (note, semitones) in &mut self.keyboard.held {
            *semitones = context.semitones(*note).unwrap_or(*semitones);
        }
        // A drone has no note of its own, and follows the last one.
        let mut followed = NoteRef::default();
        if let Some(last) = &mut self.keyboard.last {
            followed = self.keyboard.last_note;
            retune(last, followed);
            retune(&mut self.voices.global.state.pitch, followed);
        }
        for voice in self.voices.sounding() {
            let note = if voice.is_note() { voice.state.note } else { followed };
            retune(&mut voice.state.pitch, note);
        }
    }

    fn trigger(&self) -> Trigger {
        Trigger::from_value(self.context.values()[Global::Trigger])
    }

    fn glide(&self, from: Pitch, to: f32) -> Pitch {
        let seconds = self.voices.newest().1.live()[0][Global::Glide];
        from.slide(to, self.frame, self.context.config.frames(seconds))
    }

    fn note_on(&mut self, note: NoteRef, velocity: f32) {
        let Some((key, semitones)) = note.key.zip(self.context.semitones(note)) else { return };
        let glides_from = self.keyboard.last.filter(|_| !self.drone_is_due);
        let mut pitch =
            glides_from.map_or(Pitch::steady(semitones), |last| self.glide(last, semitones));
        self.voices.global.state.pitch = pitch;
        self.keyboard.last = Some(pitch);
        self.keyboard.press(note, semitones);
        self.context.controllers.hear_note(note.channel);
        if self.drone_is_due {
            return;
        }

        let song_frame = self.frame - self.context.timeline.song_origin.frames;
        let doubles = self
            .voices
            .sounding()
            .filter(|voice| voice.start_frame == self.frame && voice.state.note.key == note.key);
        let seed = seeds::note(key, song_frame, doubles.count());
        let origins = &mut self.voices.global.modulation.origins;
        (origins.note, origins.note_seed) = (self.context.timeline.at(self.frame), seed);
        if self.context.patch().mode() != Mode::Keys {
            let origins = *origins;
            for voice in self.voices.alive() {
                (voice.state.pitch, voice.modulation.origins) = (pitch, origins);
            }
            return;
        }

        let (trigger, mut limit) = (self.trigger(), self.context.values()[Global::Voices] as usize);
        if trigger == Trigger::Legato {
            if self.move_held_voice(note, pitch) {
                return;
            }
            (pitch, limit) = (Pitch::steady(semitones), 1);
            self.keyboard.last = Some(pitch);
        }
        let state = NoteState::note(note, velocity, pitch, trigger == Trigger::Oneshot);
        let voice_start = VoiceStart { note_seed: Some(seed), key, song_frame, loop_frames: None };
        self.voices.start_note(state, voice_start, limit, self.frame);
    }

    /// Moves the newest voice that is still held to another key, if there is one.
    fn move_held_voice(&mut self, note: NoteRef, pitch: Pitch) -> bool {
        let held = self.voices.alive().filter(|voice| !voice.state.released);
        let Some(voice) = held.max_by_key(|voice| voice.start_frame) else { return false };
        (voice.state.note, voice.state.pitch, voice.pedaled) = (note, pitch, false);
        voice.state.expression = Default::default();
        (self.keyboard.last, self.keyboard.last_note) = (Some(pitch), note);
        true
    }

    /// Ends every note that matches, since leaving one of two on a key could leave it stuck.
    /// A oneshot ignores its own key's release, but not that of all keys.
    fn note_off(&mut self, matches: impl Fn(NoteRef) -> bool, is_for_all_keys: bool) {
        self.keyboard.held.retain(|&(held, _)| !matches(held));
        let ends =
            |voice: &Voice| voice.is_note() && !voice.state.released && matches(voice.state.note);
        if self.trigger() == Trigger::Legato
            && self.voices.alive().any(|voice| ends(voice))
            && let (Some(&(held, semitones)), Some(last)) =
                (self.keyboard.held.last(), self.keyboard.last)
        {
            self.move_held_voice(held, self.glide(last, semitones));
        }
        let heeds = |voice: &Voice| is_for_all_keys || !voice.state.envelopes[0].is_oneshot();
        let ending = self.voices.sounding().filter(|voice| ends(voice) && heeds(voice));
        ending.for_each(|voice| voice.pedaled = true);
        self.release_unpedaled();
    }

    fn release_unpedaled(&mut self) {
        for voice in self.voices.sounding().filter(|voice| voice.pedaled) {
            if !self.context.controllers.sustains(voice.state.note.channel, self.context.values()) {
                voice.release(self.frame);
            }
        }
    }

    fn choke(&mut self, matches: impl Fn(NoteRef) -> bool) {
        self.keyboard.held.retain(|&(held, _)| !matches(held));
        self.voices
            .fade_out_where(self.frame, |voice| voice.is_note() && matches(voice.state.note));
    }
}
