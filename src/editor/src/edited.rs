//! An instance's sound, which any thread may read or change.

use std::ops::Deref;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use atomic_float::AtomicF32;
use parking_lot::Mutex;
use sough_synth::{Factory, Global, Knob, Player, SharedSound, Sound, Switching, draw_seed};

/// Travel that a value may gain or lose on its way through a host's 32-bit floats.
const ROUNDING: f32 = 1e-6;

/// The shared sound, with what only an editor and a host add: the edited mark, and a host's modulation.
pub struct EditedSound {
    sound: SharedSound,
    /// Travel that a CLAP host's own modulators add to each knob. It is heard but never saved.
    host_offsets: Box<[AtomicF32]>,
    /// Counts the changes to the offsets and the original.
    revision: AtomicU64,
    /// The sound as it was last loaded or saved, where that is known.
    original: Mutex<Option<Sound>>,
}

impl Deref for EditedSound {
    type Target = SharedSound;

    fn deref(&self) -> &SharedSound {
        &self.sound
    }
}

impl EditedSound {
    pub(crate) fn new(original: Sound) -> Self {
        let sound = SharedSound::new(&original, Switching::AtOnce);
        if original.seed() == 0 {
            sound.set(Knob::Part(0, Global::Seed.into()), draw_seed() as f32);
        }
        let host_offsets = (0..Knob::COUNT).map(|_| AtomicF32::new(0.0)).collect();
        Self { sound, host_offsets, revision: AtomicU64::new(0), original: Some(original).into() }
    }

    /// Whether the sound differs from the one that was last loaded or saved.
    pub fn is_edited(&self) -> bool {
        let (Some(mut original), now) = (self.original(), self.sound()) else { return true };
        for knob in now.knobs() {
            let (domain, was) = (knob.param().domain(), original.get(knob));
            let moved = (domain.to_travel(now.get(knob)) - domain.to_travel(was)).abs();
            let is_drawn = knob.param().id() == Global::Seed.into() && was == 0.0;
            if is_drawn || domain.is_continuous() && moved <= ROUNDING {
                original.set(knob, now.get(knob));
            }
        }
        original != now
    }

    /// Names what [`is_edited`](Self::is_edited) compares with. `None` means that it is.
    pub fn set_original(&self, sound: Option<Sound>) {
        *self.original.lock() = sound;
        self.revision.fetch_add(1, Release);
    }

    pub(crate) fn original(&self) -> Option<Sound> {
        self.original.lock().clone()
    }

    /// A number that changes whenever the sound does.
    pub fn revision(&self) -> u64 {
        self.sound.revision() + self.revision.load(Acquire)
    }

    /// Takes the travel that a host's own modulators add to a knob.
    pub fn set_host_offset(&self, knob: impl Into<Knob>, travel: f32) {
        self.host_offsets[knob.into().index()].store(travel, Relaxed);
        self.revision.fetch_add(1, Release);
    }

    /// The value to play: the stored one, moved by the host's modulators.
    pub(crate) fn played(&self, knob: Knob) -> f32 {
        knob.param().domain().shift(self.get(knob), self.host_offsets[knob.index()].load(Relaxed))
    }

    /// Gives `player` the sound to play, and says whether that is done.
    pub(crate) fn apply(&self, player: &mut Player) -> bool {
        self.sound.apply(player, |knob, _| self.played(knob))
    }
}

/// Where a new sound starts: for the effect, with its input passing through.
pub fn blank_sound(has_input: bool) -> Sound {
    Factory::find("through").filter(|_| has_input).map_or_else(Sound::default, Factory::sound)
}
