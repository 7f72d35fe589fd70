//! A preset that any thread may change while an engine plays it.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::fields::Preset;
use crate::engine::Engine;
use crate::params::{Param, ParamId};
use crate::patch::Patch;

/// A preset that any thread may change while an engine plays it.
///
/// [`get`](Self::get), [`set`](Self::set), [`revision`](Self::revision) and [`apply`](Self::apply)
/// suit the audio thread. The other methods allocate and lock.
#[derive(Debug)]
pub struct SharedPreset {
    /// The bits of each parameter's value.
    values: Box<[AtomicU32]>,
    revision: AtomicU64,
    stored: Mutex<Stored>,
    /// The tuning and the data for the audio thread. It is locked while a new preset is written,
    /// so that an engine takes those together with the values.
    playing: Mutex<Patch>,
}

#[derive(Debug)]
struct Stored {
    /// Its parameter values are stale.
    preset: Preset,
    /// Those for which data is prepared.
    sample_rates: Vec<f32>,
}

impl SharedPreset {
    /// Starts as a copy of `preset`.
    pub fn new(preset: &Preset) -> Self {
        let bits = |param: &Param| AtomicU32::new(preset.patch.get(param.id()).to_bits());
        Self {
            values: Param::all().iter().map(bits).collect(),
            revision: AtomicU64::new(0),
            stored: Mutex::new(Stored { preset: preset.clone(), sample_rates: Vec::new() }),
            playing: Mutex::new(preset.patch.clone()),
        }
    }

    /// A parameter's plain value.
    pub fn get(&self, id: ParamId) -> f32 {
        f32::from_bits(self.values[id.index()].load(Relaxed))
    }

    /// Sets a parameter to the nearest value that it takes.
    pub fn set(&self, id: ParamId, value: f32) {
        self.values[id.index()].store(id.param().domain().clamp(value).to_bits(), Relaxed);
        self.revision.fetch_add(1, Release);
    }

    /// A number that changes whenever the preset does.
    pub fn revision(&self) -> u64 {
        self.revision.load(Acquire)
    }

    /// The preset as it stands.
    pub fn preset(&self) -> Preset {
        let mut preset = lock(&self.stored).preset.clone();
        Param::all().iter().for_each(|param| preset.patch.set(param.id(), self.get(param.id())));
        preset
    }

    /// Takes over all of `preset`, except a seed of 0.
    pub fn replace(&self, preset: &Preset) {
        let mut stored = lock(&self.stored);
        stored.sample_rates.iter().for_each(|&sample_rate| preset.patch.prepare(sample_rate));
        stored.preset.clone_from(preset);
        let mut playing = lock(&self.playing);
        playing.clone_from(&preset.patch);
        let keeps = |param: &Param| param.key() == "seed" && preset.patch.seed() == 0;
        for id in Param::all().iter().filter(|param| !keeps(param)).map(Param::id) {
            self.set(id, preset.patch.get(id));
        }
    }

    /// Prepares the present data, and all that comes later, for an engine at this sample rate.
    pub fn prepare(&self, sample_rate: f32) {
        let mut stored = lock(&self.stored);
        if !stored.sample_rates.contains(&sample_rate) {
            stored.sample_rates.push(sample_rate);
            stored.preset.patch.prepare(sample_rate);
        }
    }

    /// Gives `engine` the whole preset, each value by way of `adjust`. It never waits: while a new
    /// preset is being written, it does nothing and returns `false`.
    pub fn apply(&self, engine: &mut Engine, adjust: impl Fn(ParamId, f32) -> f32) -> bool {
        let Ok(playing) = self.playing.try_lock() else { return false };
        Param::all().iter().map(Param::id).for_each(|id| engine.set(id, adjust(id, self.get(id))));
        engine.set_data(&playing);
        true
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
