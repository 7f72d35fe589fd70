//! Every change that the editor makes: to the sound, reported to the host, and open to undo.
//!
//! `gesture` has the changes that a control makes, and `background` those that another thread works out.

mod background;
mod gesture;

use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use sough_synth::{Error, Knob, ParamId, Part, Patch, Sound};

use crate::history::{History, Snapshot};
use crate::matching::Matching;
use crate::variation::Variation;
use crate::{Host, Shared};
use gesture::Gesture;

/// The shared sound as it was at one revision, so that a frame reads it without a lock.
#[derive(Default)]
struct SoundCopy {
    sound: Sound,
    is_edited: bool,
    revision: Option<u64>,
}

pub struct Session {
    pub shared: Arc<Shared>,
    pub has_input: bool,
    /// The patch after modulation, while the engine is running.
    pub modulated: Option<Patch>,
    /// The recording that is being matched. Its result becomes the sound, or one of its layers.
    pub matching: Option<Matching>,
    /// A message that is no problem.
    pub status: Option<String>,
    /// The part that is being edited.
    part: usize,
    host: Arc<dyn Host>,
    history: History,
    gesture: Option<Gesture>,
    variation: Option<Variation>,
    /// The last error about a typed value.
    typo: Option<String>,
    /// The MIDI map as the host last knew it.
    midi_map: String,
    copy: SoundCopy,
}

impl Session {
    pub fn new(shared: Arc<Shared>, has_input: bool) -> Self {
        Self {
            shared,
            has_input,
            modulated: None,
            matching: None,
            status: None,
            part: 0,
            host: Arc::new(()),
            history: History::default(),
            gesture: None,
            variation: None,
            typo: None,
            midi_map: String::new(),
            copy: Default::default(),
        }
    }

    pub fn open(&mut self, host: Arc<dyn Host>) {
        self.host = host;
        self.midi_map = self.shared.midi_map.to_text();
        self.shared.monitor.set_open(true);
    }

    pub fn close(&mut self) {
        self.end_gesture();
        (self.matching, self.variation) = (None, None);
        self.host = Arc::new(());
        self.shared.keys.hold(0, 0);
        self.shared.midi_map.learn(None);
        self.shared.monitor.set_open(false);
    }

    pub fn begin_frame(&mut self) {
        // The steps were taken on another sound, and undoing them would mix the two.
        if self.shared.host_loaded.swap(false, Relaxed) {
            self.end_gesture();
            self.abandon_variation();
            (self.history, self.matching) = (History::default(), None);
            self.midi_map = self.shared.midi_map.to_text();
        }
        self.refresh();
        self.finish_matching();
        self.finish_variation();
        let midi_map = self.shared.midi_map.to_text();
        if midi_map != self.midi_map {
            self.midi_map = midi_map;
            self.host.mark_dirty();
        }
    }

    pub fn sound(&self) -> &Sound {
        &self.copy.sound
    }

    /// The place of the part that is being edited.
    pub fn selected(&self) -> usize {
        self.part
    }

    pub fn select(&mut self, part: usize) {
        self.end_gesture();
        self.abandon_variation();
        self.part = part;
        self.refresh();
    }

    pub fn part(&self) -> &Part {
        &self.sound().parts()[self.selected()]
    }

    pub fn patch(&self) -> &Patch {
        &self.part().patch
    }

    /// A parameter of that part, or of the scene.
    pub fn knob(&self, id: ParamId) -> Knob {
        Knob::of(self.selected(), id)
    }

    pub fn get(&self, id: ParamId) -> f32 {
        self.sound().get(self.knob(id))
    }

    pub fn is_edited(&self) -> bool {
        self.copy.is_edited
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// Makes any change to the part as one step of undo.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Part) -> T) -> T {
        let part = self.selected();
        self.edit_sound(|sound| change(part_mut(sound, part)))
    }

    /// The same for the whole sound.
    pub fn edit_sound<T>(&mut self, change: impl FnOnce(&mut Sound) -> T) -> T {
        self.step(|snapshot| change(&mut snapshot.sound))
    }

    /// A sound without a seed keeps the present one.
    pub fn load(&mut self, sound: Sound) {
        self.step(|snapshot| *snapshot = Snapshot { original: Some(sound.clone()), sound });
        self.dismiss_notice();
    }

    /// Loads a sound that the user has picked. In the effect it lies over the track.
    pub fn load_picked(&mut self, mut sound: Sound) {
        if self.has_input {
            sound.keep_input();
        }
        self.load(sound);
    }

    /// Adds the parts of `added` to the scene, and selects the last of them.
    pub fn add_parts(&mut self, added: Sound) -> Result<(), Error> {
        self.edit_sound(|sound| sound.add(added, 0.0))?;
        self.select(self.sound().parts().len() - 1);
        Ok(())
    }

    /// The selection and a match that is under way stay with their parts, as later ones move up.
    pub fn remove_part(&mut self, removed: usize) {
        let moved = |part: usize| part - usize::from(part > removed);
        self.matching.take_if(|it| it.layer.is_some_and(|(part, _)| part == removed));
        if let Some((part, _)) = self.matching.as_mut().and_then(|it| it.layer.as_mut()) {
            *part = moved(*part);
        }
        self.select(moved(self.part));
        self.edit_sound(|sound| sound.remove(removed));
    }

    pub fn undo(&mut self) {
        self.step_history(History::undo);
    }

    pub fn redo(&mut self) {
        self.step_history(History::redo);
    }

    pub fn notice(&self) -> Option<String> {
        self.shared.notice.lock().clone()
    }

    pub fn report(&self, problem: impl Display) {
        *self.shared.notice.lock() = Some(problem.to_string());
    }

    pub fn dismiss_notice(&mut self) {
        self.status = None;
        *self.shared.notice.lock() = None;
    }

    fn step<T>(&mut self, change: impl FnOnce(&mut Snapshot) -> T) -> T {
        self.end_gesture();
        let before = self.snapshot();
        let mut after = before.clone();
        let result = change(&mut after);
        self.apply(&before.sound, after);
        self.history.record(before, self.snapshot());
        result
    }

    fn step_history(&mut self, go: fn(&mut History, Snapshot) -> Option<Snapshot>) {
        self.end_gesture();
        let now = self.snapshot();
        if let Some(then) = go(&mut self.history, now.clone()) {
            self.apply(&now.sound, then);
            self.dismiss_notice();
        }
    }

    fn apply(&mut self, before: &Sound, after: Snapshot) {
        self.abandon_variation();
        self.shared.sound.replace(&after.sound);
        self.shared.sound.set_original(after.original);
        self.refresh();
        if self.sound() != before {
            self.host.mark_dirty();
        }
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot { sound: self.shared.sound.sound(), original: self.shared.sound.original() }
    }

    fn refresh(&mut self) {
        let (shared, revision) = (&self.shared.sound, Some(self.shared.sound.revision()));
        if self.copy.revision != revision {
            self.copy =
                SoundCopy { sound: shared.sound(), is_edited: shared.is_edited(), revision };
        }
        self.part = self.part.min(self.sound().parts().len() - 1);
        self.shared.monitor.part.store(self.part, Relaxed);
    }
}

/// The part at this place, or else the last. A host may load a smaller sound at any moment.
fn part_mut(sound: &mut Sound, place: usize) -> &mut Part {
    let place = place.min(sound.parts().len() - 1);
    &mut sound.parts_mut()[place]
}
