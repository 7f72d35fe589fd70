//! Which parts of a sound the notes reach, and a phrase to hear it by.

use sough_support::sort_by_number;

use super::Sound;
use crate::event::{Cue, Event, NoteRef};
use crate::params::Section;
use crate::params::table::{Envelope, Global, Mix, Mode, Trigger};

impl Sound {
    /// Whether a part is played with keys.
    pub fn has_keys(&self) -> bool {
        self.parts.iter().any(|part| part.patch.mode() == Mode::Keys)
    }

    /// Whether a part is played with keys, other than one that waits for its [trigger](Self::trigger_key) or for transients.
    pub fn needs_notes(&self) -> bool {
        (0..self.parts.len()).any(|part| {
            let patch = &self.parts[part].patch;
            patch.mode() == Mode::Keys
                && self.trigger_key(part).is_none()
                && patch.get(Global::FollowerTrigger) == 0.0
        })
    }

    /// The one key that a part answers to, if it has one.
    pub fn trigger_key(&self, part: usize) -> Option<u8> {
        Some(self.get(Mix::Key.of(part)) as u8).filter(|&key| key > 0)
    }

    /// Gives a part the key that triggers it, which makes it wait for keys.
    pub fn set_trigger_key(&mut self, part: usize, key: u8) {
        self.set(Mix::Key.of(part), key.into());
        if key > 0 {
            self.parts[part].patch.set(Global::Mode, Mode::Keys.into());
        }
    }

    /// Whether notes reach a part. Beside one that is played with keys, a drone keeps its pitch.
    pub fn hears_notes(&self, part: usize) -> bool {
        self.parts[part].patch.mode() == Mode::Keys || !self.has_keys()
    }

    /// What a part hears of an event. A key that triggers a part plays it as middle C, and plays no other.
    pub(crate) fn heard(&self, part: usize, mut event: Event) -> Option<Event> {
        let (Event::NoteOn(note, _)
        | Event::NoteOff(note)
        | Event::Choke(note)
        | Event::Expression(note, _)) = &mut event
        else {
            return self.hears_notes(part).then_some(event);
        };
        let is_trigger = || (0..self.parts.len()).any(|part| self.trigger_key(part) == note.key);
        match self.trigger_key(part) {
            _ if note.key.is_none() => {}
            own if own == note.key => note.key = NoteRef::MIDDLE_C.key,
            None if !is_trigger() => {}
            _ => return None,
        }
        self.hears_notes(part).then_some(event)
    }

    /// A few notes that show a sound which [needs them](Self::needs_notes), each with its time in seconds:
    /// a broken chord and then the whole one, or a single note if that is slow.
    pub fn phrase(&self) -> Vec<(f64, Cue)> {
        let mut patches = self.parts.iter().map(|part| &part.patch);
        let Some(patch) = patches.find(|it| it.mode() == Mode::Keys).filter(|_| self.needs_notes())
        else {
            return Vec::new();
        };
        let attack = f64::from(patch.get(Envelope::Attack.of(0)));
        let is_shot = Trigger::from_value(patch.get(Global::Trigger)) == Trigger::Oneshot;
        let step = attack.max(0.4);
        let notes = match attack >= 2.0 || is_shot && patch.tail_seconds() > 3.0 {
            true => vec![(60, 0.0, attack + 1.0)],
            false => {
                let broken = [60, 64, 67]
                    .into_iter()
                    .zip(0..)
                    .map(|(key, at)| (key, f64::from(at) * step, 0.9 * step));
                broken.chain([55, 64, 72].map(|key| (key, 3.0 * step, step + 1.0))).collect()
            }
        };
        let mut cues = Vec::from_iter(notes.into_iter().flat_map(|(key, start, length)| {
            let note = NoteRef::key(key);
            [
                (start, Cue::Play(Event::NoteOn(note, 0.8))),
                (start + length, Cue::Play(Event::NoteOff(note))),
            ]
        }));
        sort_by_number(&mut cues, |cue| cue.0);
        cues
    }
}
