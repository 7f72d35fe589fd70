//! MIDI learn: which controller moves which parameter.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicUsize};

use sough_synth::Knob;

const NO_CONTROLLER: u8 = u8::MAX;
const NOT_LEARNING: usize = usize::MAX;

/// The MIDI controller, on any channel, that moves each continuous knob. It belongs to the instance and
/// not to the sound, and the audio thread uses it without a lock.
pub struct MidiMap {
    /// One for each knob.
    controllers: Box<[AtomicU8]>,
    /// No knob from this index on has ever had a controller.
    end: AtomicUsize,
    /// The index of the knob that takes the next controller to move.
    learning: AtomicUsize,
}

impl Default for MidiMap {
    fn default() -> Self {
        Self {
            controllers: (0..Knob::COUNT).map(|_| AtomicU8::new(NO_CONTROLLER)).collect(),
            end: AtomicUsize::new(0),
            learning: AtomicUsize::new(NOT_LEARNING),
        }
    }
}

impl MidiMap {
    /// The map for storing, as in `volume=7 2.layer1.cutoff=74`. It is empty if nothing is mapped.
    pub fn to_text(&self) -> String {
        Vec::from_iter(self.pairs().map(|(knob, number)| format!("{}={number}", key(knob))))
            .join(" ")
    }

    /// Replaces the map with one that [`to_text`](Self::to_text) wrote. Pairs that this version
    /// cannot use, such as those of a newer version's parameters, are left out.
    pub fn set_text(&self, text: &str) {
        let knobs = (0..Knob::COUNT).map(Knob::at).filter(|it| it.param().domain().is_continuous());
        let knobs =
            LazyCell::new(|| HashMap::<_, _>::from_iter(knobs.map(|knob| (key(knob), knob))));
        let read = |pair: &str| {
            let (key, number) = pair.split_once('=')?;
            Some((*knobs.get(key)?, number.parse().ok().filter(|&number| is_learnable(number))?))
        };
        self.clear();
        text.split_whitespace()
            .filter_map(read)
            .for_each(|(knob, number)| self.assign(knob, number));
    }

    /// The number of the controller that moves a knob.
    pub fn get(&self, knob: Knob) -> Option<u8> {
        Some(self.controllers[knob.index()].load(Relaxed)).filter(|&number| number != NO_CONTROLLER)
    }

    fn pairs(&self) -> impl Iterator<Item = (Knob, u8)> {
        (0..self.end.load(Relaxed)).map(Knob::at).filter_map(|knob| Some((knob, self.get(knob)?)))
    }

    fn assign(&self, knob: Knob, number: u8) {
        self.controllers[knob.index()].store(number, Relaxed);
        self.end.fetch_max(knob.index() + 1, Relaxed);
    }

    pub(crate) fn remove(&self, knob: Knob) {
        self.assign(knob, NO_CONTROLLER);
    }

    pub(crate) fn clear(&self) {
        self.pairs().for_each(|(knob, _)| self.remove(knob));
    }

    /// Gives the next controller that moves to this knob. `None` cancels that.
    pub(crate) fn learn(&self, knob: Option<Knob>) {
        self.learning.store(knob.map_or(NOT_LEARNING, Knob::index), Relaxed);
    }

    /// The knob that is waiting for a controller.
    pub(crate) fn learning(&self) -> Option<Knob> {
        Some(self.learning.load(Relaxed)).filter(|&index| index != NOT_LEARNING).map(Knob::at)
    }

    /// Called by the audio thread when a controller has moved. Returns the knobs to move.
    pub(crate) fn receive(&self, number: u8) -> impl Iterator<Item = Knob> {
        if let Some(knob) = self.learning().filter(|_| is_learnable(number)) {
            self.learn(None);
            self.assign(knob, number);
        }
        self.pairs().filter(move |pair| pair.1 == number).map(|pair| pair.0)
    }
}

/// A key of the first part has no number.
fn key(knob: Knob) -> String {
    knob.to_string().trim_start_matches("1.").to_owned()
}

/// Bank select, data entry, parameter numbers and mode messages come from no knob.
fn is_learnable(number: u8) -> bool {
    !matches!(number, 0 | 6 | 32 | 38 | 96..=101 | 120..)
}
