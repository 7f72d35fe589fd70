//! MIDI learn: which controller moves which parameter.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicUsize};

use sough_synth::{Param, ParamId};

const NO_CONTROLLER: u8 = u8::MAX;
const NOT_LEARNING: usize = usize::MAX;

/// The MIDI controller, on any channel, that moves each continuous parameter. It belongs to the
/// instance and not to the preset, and the audio thread uses it without a lock.
pub struct MidiMap {
    /// One for each parameter.
    controllers: Box<[AtomicU8]>,
    /// The index of the parameter that takes the next controller to move.
    learning: AtomicUsize,
}

impl Default for MidiMap {
    fn default() -> Self {
        Self {
            controllers: Param::all().iter().map(|_| AtomicU8::new(NO_CONTROLLER)).collect(),
            learning: AtomicUsize::new(NOT_LEARNING),
        }
    }
}

impl MidiMap {
    /// The map for storing, as in `volume=7 layer1.cutoff=74`. It is empty if nothing is mapped.
    pub fn to_text(&self) -> String {
        let pair = |param: &Param| Some(format!("{}={}", param.key(), self.get(param.id())?));
        Param::all().iter().filter_map(pair).collect::<Vec<_>>().join(" ")
    }

    /// Replaces the map with one that [`to_text`](Self::to_text) wrote. Pairs that this version
    /// cannot use, such as those of a newer version's parameters, are left out.
    pub fn set_text(&self, text: &str) {
        let read = |pair: &str| {
            let (key, number) = pair.split_once('=')?;
            let id = ParamId::find(key).ok().filter(|id| id.param().domain().is_continuous())?;
            Some((id, number.parse().ok().filter(|&number| is_learnable(number))?))
        };
        self.clear();
        for (id, number) in text.split_whitespace().filter_map(read) {
            self.controllers[id.index()].store(number, Relaxed);
        }
    }

    /// The number of the controller that moves a parameter.
    pub fn get(&self, id: ParamId) -> Option<u8> {
        Some(self.controllers[id.index()].load(Relaxed)).filter(|&number| number != NO_CONTROLLER)
    }

    pub(crate) fn remove(&self, id: ParamId) {
        self.controllers[id.index()].store(NO_CONTROLLER, Relaxed);
    }

    pub(crate) fn clear(&self) {
        Param::all().iter().for_each(|param| self.remove(param.id()));
    }

    /// Gives the next controller that moves to this parameter. `None` cancels that.
    pub(crate) fn learn(&self, id: Option<ParamId>) {
        self.learning.store(id.map_or(NOT_LEARNING, ParamId::index), Relaxed);
    }

    /// The parameter that is waiting for a controller.
    pub(crate) fn learning(&self) -> Option<ParamId> {
        Param::all().get(self.learning.load(Relaxed)).map(Param::id)
    }

    /// Called by the audio thread when a controller has moved. Returns the parameters to move.
    pub(crate) fn receive(&self, number: u8) -> impl Iterator<Item = ParamId> {
        if is_learnable(number)
            && let Some(slot) = self.controllers.get(self.learning.swap(NOT_LEARNING, Relaxed))
        {
            slot.store(number, Relaxed);
        }
        Param::all().iter().map(Param::id).filter(move |&id| self.get(id) == Some(number))
    }
}

/// Bank select, data entry, parameter numbers and mode messages come from no knob.
fn is_learnable(number: u8) -> bool {
    !matches!(number, 0 | 6 | 32 | 38 | 96..=101 | 120..)
}
