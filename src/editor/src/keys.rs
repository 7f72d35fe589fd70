//! Notes played in the editor, on their way to the audio thread.
//!
//! They are passed as the state of each key rather than as a queue of events, so that none can be
//! dropped and leave a note stuck.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64};

use sough_synth::{Event, NoteRef};

/// One bit for each MIDI key.
#[derive(Default)]
struct KeySet([AtomicU64; 2]);

impl KeySet {
    fn update(&self, keys: u128, with: impl Fn(&AtomicU64, u64) -> u64) -> u128 {
        let (low, high) = (with(&self.0[0], keys as u64), with(&self.0[1], (keys >> 64) as u64));
        u128::from(high) << 64 | u128::from(low)
    }

    fn swap(&self, keys: u128) -> u128 {
        self.update(keys, |half, bits| half.swap(bits, Relaxed))
    }

    fn insert(&self, keys: u128) -> u128 {
        self.update(keys, |half, bits| half.fetch_or(bits, Relaxed))
    }

    fn get(&self) -> u128 {
        self.insert(0)
    }
}

#[derive(Default)]
pub(crate) struct Keys {
    held: KeySet,
    /// Pressed since the audio thread last looked, even if released since.
    pressed: KeySet,
    velocity: AtomicU8,
}

impl Keys {
    /// Holds just `keys`. The new ones among them are pressed with a MIDI `velocity`.
    pub fn hold(&self, keys: u128, velocity: u8) {
        self.velocity.store(velocity, Relaxed);
        let before = self.held.swap(keys);
        self.pressed.insert(keys & !before);
    }

    /// Drops the presses of keys that are up again, which piled up while no audio ran.
    pub fn discard_stale_presses(&self) {
        self.pressed.swap(self.held.get());
    }

    /// Plays what has changed since the keys in `sounding` were started, and updates that set.
    pub fn play(&self, sounding: &mut u128, mut play: impl FnMut(Event)) {
        let pressed = self.pressed.swap(0);
        let released = *sounding & (!self.held.get() | pressed);
        let velocity = f32::from(self.velocity.load(Relaxed)) / 127.0;
        keys_in(released).for_each(|key| play(Event::NoteOff(NoteRef::key(key))));
        keys_in(pressed).for_each(|key| play(Event::NoteOn(NoteRef::key(key), velocity)));
        *sounding = *sounding & !released | pressed;
    }
}

fn keys_in(keys: u128) -> impl Iterator<Item = u8> {
    (0..128 - keys.leading_zeros() as u8).filter(move |key| keys >> key & 1 == 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_tried_while_no_audio_ran_do_not_sound_later() {
        let (keys, mut events) = (Keys::default(), Vec::new());
        (60..70).for_each(|key| keys.hold(1 << key, 127));
        keys.discard_stale_presses();
        keys.play(&mut 0, |event| events.push(event));
        assert_eq!(events, [Event::NoteOn(NoteRef::key(69), 1.0)]);
    }

    #[test]
    fn a_click_shorter_than_a_block_starts_and_ends_its_note() {
        let (keys, mut sounding, mut events) = (Keys::default(), 0, Vec::new());
        keys.hold(1 << 100, 127);
        keys.hold(0, 127);
        for _ in 0..3 {
            keys.play(&mut sounding, |event| events.push(event));
        }
        let note = NoteRef::key(100);
        assert_eq!(events, [Event::NoteOn(note, 1.0), Event::NoteOff(note)]);
    }
}
