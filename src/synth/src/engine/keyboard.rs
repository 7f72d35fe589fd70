//! Gives notes to voices: stealing, the three triggers, glide and the sustain pedal.

use super::{Engine, Stage};
use crate::controllers::within;
use crate::event::{Event, NoteRef};
use crate::layer::Birth;
use crate::params::table::{Global, Mode, Trigger};
use crate::player::{Pitch, Player};
use crate::seeds;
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

impl Engine {
    /// Takes effect on the next frame. Split a block at the frame of each event.
    pub fn play(&mut self, event: Event) {
        self.scene.last_event = self.frame;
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
                let notes = self
                    .voices
                    .iter_mut()
                    .filter(|voice| voice.sounding && note.matches(voice.player.note));
                notes.for_each(|voice| voice.player.expression.express(expression));
            }
            Event::PitchBend { channel, value } => self.scene.controllers.bend(channel, value),
            Event::Pressure { channel, value } => self.scene.controllers.press(channel, value),
            Event::Controller { channel, number, value } => {
                self.scene.controllers.control(channel, number, value);
                let channels = self.scene.controllers.reach(channel, self.values());
                let all = |note: NoteRef| channels.contains(&note.channel.unwrap_or(0));
                match number {
                    120 => self.choke(all),
                    // A panic button sends this, and should not be defeated by a pedal.
                    123..=127 => {
                        self.scene.controllers.control(channel, 64, 0.0);
                        self.note_off(all, true);
                    }
                    _ => {}
                }
                self.release_unpedaled();
            }
        }
    }

    /// Plays one MIDI 1.0 message: what [`Event::from_midi`] reads, or a system exclusive message
    /// from its `F0` on. Of those it follows master tuning, the MIDI Tuning Standard, the master
    /// and scale tuning of GS and XG, and the GM, GS and XG resets. It ignores all others.
    pub fn play_midi(&mut self, message: &[u8]) {
        if let Some(event) = Event::from_midi(message) {
            self.play(event);
        } else if message.first() == Some(&0xf0) {
            self.scene.last_event = self.frame;
            if self.scene.controllers.system_exclusive(message) {
                self.retune_sounding_notes();
                self.release_unpedaled();
            }
        }
    }

    fn retune_sounding_notes(&mut self) {
        let (patch, frames) = (&self.scene.knobs.patch, self.scene.kit.frames(RETUNING_S));
        let tuned = |note| self.scene.controllers.semitones(note, &patch.tuning, &patch.values);
        let retune = |pitch: &mut Pitch, note| {
            tuned(note).into_iter().for_each(|to| pitch.redirect(to, self.frame, frames))
        };
        for (note, semitones) in &mut self.keyboard.held {
            *semitones = tuned(*note).unwrap_or(*semitones);
        }
        // A drone has no note of its own, and follows the last one.
        let mut followed = NoteRef::default();
        if let Some(last) = &mut self.keyboard.last {
            followed = self.keyboard.last_note;
            retune(last, followed);
            retune(&mut self.master.player.pitch, followed);
        }
        for voice in self.voices.iter_mut().filter(|voice| voice.sounding) {
            let note = if voice.is_note() { voice.player.note } else { followed };
            retune(&mut voice.player.pitch, note);
        }
    }

    fn trigger(&self) -> Trigger {
        Trigger::from_value(self.values()[Global::Trigger])
    }

    fn glide(&self, from: Pitch, to: f32) -> Pitch {
        from.slide(to, self.frame, self.scene.kit.frames(self.newest().1.live()[0][Global::Glide]))
    }

    fn note_on(&mut self, note: NoteRef, velocity: f32) {
        let tuning = &self.scene.knobs.patch.tuning;
        let semitones = self.scene.controllers.semitones(note, tuning, self.values());
        let Some((key, semitones)) = note.key.zip(semitones) else { return };
        let is_drone = self.scene.knobs.patch.mode() != Mode::Keys;
        // A drone that has yet to start here takes the key as its own from the beginning.
        let starts_on_it = is_drone && (self.stage != Stage::Running || self.entering_mode);
        if !starts_on_it {
            self.begin();
        }
        let glides_from = self.keyboard.last.filter(|_| !starts_on_it);
        let pitch =
            glides_from.map_or(Pitch::steady(semitones), |last| self.glide(last, semitones));
        self.master.player.pitch = pitch;
        self.keyboard.last = Some(pitch);
        self.keyboard.press(note, semitones);
        self.scene.controllers.hear_note(note.channel);
        if starts_on_it {
            return;
        }

        let song_frame = self.frame - self.scene.timeline.song_origin.frames;
        let is_twin = |voice: &&Voice| {
            voice.sounding && voice.born == self.frame && voice.player.note.key == note.key
        };
        let seed = seeds::note(key, song_frame, self.voices.iter().filter(is_twin).count());
        let origins = &mut self.master.modulation.origins;
        (origins.note, origins.note_seed) = (self.scene.timeline.at(self.frame), seed);
        if is_drone {
            for voice in self.voices.iter_mut().filter(|voice| voice.is_alive()) {
                (voice.player.pitch, voice.modulation.origins) = (pitch, *origins);
            }
            return;
        }

        let trigger = self.trigger();
        if trigger != Trigger::Legato {
            self.start_note(
                Player::note(note, velocity, pitch, trigger == Trigger::Oneshot),
                seed,
                song_frame,
            );
        } else if !self.hand_over(note, pitch) {
            self.keyboard.last = Some(Pitch::steady(semitones));
            self.start_note(
                Player::note(note, velocity, Pitch::steady(semitones), false),
                seed,
                song_frame,
            );
        }
    }

    /// Moves the newest voice that is still held to another key, if there is one.
    fn hand_over(&mut self, note: NoteRef, pitch: Pitch) -> bool {
        let held =
            self.voices.iter_mut().filter(|voice| voice.is_alive() && !voice.player.released);
        let Some(voice) = held.max_by_key(|voice| voice.born) else { return false };
        (voice.player.note, voice.player.pitch, voice.pedaled) = (note, pitch, false);
        voice.player.expression = Default::default();
        (self.keyboard.last, self.keyboard.last_note) = (Some(pitch), note);
        true
    }

    fn start_note(&mut self, player: Player, seed: u64, song_frame: i64) {
        let room = ((self.voices.len() - super::SPARE_VOICES) / 2).max(1);
        let limit = if self.trigger() == Trigger::Legato {
            1
        } else {
            room.min(self.values()[Global::Voices] as usize)
        };
        while self.voices.iter().filter(|voice| voice.is_alive()).count() >= limit {
            let fade = self.quick_fade();
            let alive = self.voices.iter_mut().filter(|voice| voice.is_alive());
            if let Some(stolen) =
                alive.min_by_key(|voice| (!voice.player.released, !voice.pedaled, voice.born))
            {
                stolen.dismiss(fade);
            }
        }
        let slot = self.free_slot();
        let birth = Birth {
            note_seed: Some(seed),
            key: player.note.key.unwrap_or(0),
            song_frame,
            lap_frames: None,
        };
        self.voices[slot].start(player, &self.master.modulation, birth, self.frame);
    }

    /// Ends every note that matches, since leaving one of two on a key could leave it stuck.
    /// A oneshot ignores its own key's release, but not that of all keys.
    fn note_off(&mut self, matches: impl Fn(NoteRef) -> bool, is_for_all_keys: bool) {
        self.keyboard.held.retain(|&(held, _)| !matches(held));
        let ends = |voice: &Voice| {
            voice.is_note()
                && voice.sounding
                && !voice.player.released
                && matches(voice.player.note)
        };
        if self.trigger() == Trigger::Legato
            && self.voices.iter().any(|voice| voice.is_alive() && ends(voice))
            && let (Some(&(held, semitones)), Some(last)) =
                (self.keyboard.held.last(), self.keyboard.last)
        {
            self.hand_over(held, self.glide(last, semitones));
        }
        let heeds = |voice: &Voice| is_for_all_keys || !voice.player.envelopes[0].is_oneshot();
        self.voices
            .iter_mut()
            .filter(|voice| ends(voice) && heeds(voice))
            .for_each(|voice| voice.pedaled = true);
        self.release_unpedaled();
    }

    fn release_unpedaled(&mut self) {
        let (controllers, values) = (&self.scene.controllers, &self.scene.knobs.patch.values);
        for voice in self.voices.iter_mut().filter(|voice| voice.sounding && voice.pedaled) {
            if !controllers.sustains(voice.player.note.channel, values) {
                voice.release(self.frame);
            }
        }
    }

    fn choke(&mut self, matches: impl Fn(NoteRef) -> bool) {
        self.keyboard.held.retain(|&(held, _)| !matches(held));
        self.fade_out_where(|voice| voice.is_note() && matches(voice.player.note));
    }
}
