//! An instance's sound, which any thread may read or change.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use atomic_float::AtomicF32;
use parking_lot::Mutex;
use sough_library::draw_seed;
use sough_synth::{Engine, Factory, Param, ParamId, Preset, SharedPreset};

/// Travel that a value may gain or lose on its way through a host's 32-bit floats.
const ROUNDING: f32 = 1e-6;

/// The shared preset, with what only a plugin adds: a host's modulation, and the edited mark.
pub struct Sound {
    preset: SharedPreset,
    /// Travel that a CLAP host's own modulators add. It is heard but never saved.
    host_offsets: Box<[AtomicF32]>,
    /// Counts the changes to the offsets and the original.
    revision: AtomicU64,
    /// The preset as it was last loaded or saved, where that is known.
    original: Mutex<Option<Preset>>,
}

impl Sound {
    pub(crate) fn new(preset: Preset) -> Self {
        let sound = Self {
            preset: SharedPreset::new(&preset),
            host_offsets: Param::all().iter().map(|_| AtomicF32::new(0.0)).collect(),
            revision: AtomicU64::new(0),
            original: Mutex::default(),
        };
        sound.set(seed_id(), draw_seed() as f32);
        sound.replace(&preset);
        sound.set_original(Some(preset));
        sound
    }

    /// A parameter's plain value.
    pub fn get(&self, id: ParamId) -> f32 {
        self.preset.get(id)
    }

    /// Sets a parameter to the nearest value that it takes.
    pub fn set(&self, id: ParamId, value: f32) {
        self.preset.set(id, value);
    }

    /// The sound as it stands.
    pub fn preset(&self) -> Preset {
        self.preset.preset()
    }

    /// Takes over all of `preset`, except a seed of 0.
    pub fn replace(&self, preset: &Preset) {
        self.preset.replace(preset);
    }

    /// Whether the sound differs from the preset that was last loaded or saved.
    pub fn is_edited(&self) -> bool {
        let Some(mut original) = self.original() else { return true };
        let now = self.preset();
        for id in Param::all().iter().map(Param::id) {
            let travel = |preset: &Preset| id.param().domain().to_travel(preset.patch.get(id));
            let only_rounded = id.param().domain().is_continuous()
                && (travel(&now) - travel(&original)).abs() <= ROUNDING;
            if only_rounded || (id == seed_id() && original.patch.seed() == 0) {
                original.patch.set(id, now.patch.get(id));
            }
        }
        original != now
    }

    /// Names what [`is_edited`](Self::is_edited) compares with. `None` means that it is.
    pub fn set_original(&self, preset: Option<Preset>) {
        *self.original.lock() = preset;
        self.revision.fetch_add(1, Release);
    }

    pub(crate) fn original(&self) -> Option<Preset> {
        self.original.lock().clone()
    }

    /// A number that changes whenever the sound does.
    pub fn revision(&self) -> u64 {
        self.preset.revision() + self.revision.load(Acquire)
    }

    pub(crate) fn set_host_offset(&self, id: ParamId, travel: f32) {
        self.host_offsets[id.index()].store(travel, Relaxed);
        self.revision.fetch_add(1, Release);
    }

    /// The value to play: the stored one, moved by the host's modulators.
    pub(crate) fn played(&self, id: ParamId) -> f32 {
        id.param().domain().shift(self.get(id), self.host_offsets[id.index()].load(Relaxed))
    }

    /// Prepares the preset's data, now and in future, for an engine at this sample rate.
    pub(crate) fn prepare(&self, sample_rate: f32) {
        self.preset.prepare(sample_rate);
    }

    /// Gives `engine` the sound to play. It returns `false` rather than wait for a new preset.
    pub(crate) fn apply(&self, engine: &mut Engine) -> bool {
        self.preset.apply(engine, |id, _| self.played(id))
    }
}

/// Where a new sound starts: for the effect, with its input passing through.
pub(crate) fn blank_preset(has_input: bool) -> Preset {
    Factory::find("through").filter(|_| has_input).map_or_else(Preset::default, Factory::preset)
}

pub(crate) fn seed_id() -> ParamId {
    id_of("seed")
}

/// The parameter with a key that is written in this crate's code.
pub(crate) fn id_of(key: &str) -> ParamId {
    ParamId::find(key).expect("keys in the code are in the table")
}
