//! Every change that the editor makes: to the sound, reported to the host, and open to undo.

use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use sough_synth::{Knob, ParamId, Part, Patch, Sound};

use crate::Host;
use crate::Shared;
use crate::history::{History, Snapshot};
use crate::matching::Matching;
use crate::variation::Variation;

/// A control that is being dragged.
struct Gesture {
    /// The parameter with its travel, which is kept apart from a value that may be rounded to a
    /// whole number. `None` for the sound's data, such as a curve.
    param: Option<(Knob, f32)>,
    before: Snapshot,
    held_this_frame: bool,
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
    /// A copy of the sound, whether it is edited, and the revision of both.
    copy: (Sound, bool, Option<u64>),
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

    fn finish_matching(&mut self) {
        // A new sound must not arrive under a control that is being dragged.
        let matching = self.matching.as_mut().filter(|_| self.gesture.is_none());
        let Some(outcome) = matching.and_then(Matching::take_outcome) else { return };
        let layer = self.matching.take().and_then(|it| it.layer);
        match outcome {
            Ok((mut sound, summary)) => {
                if self.has_input {
                    sound.keep_input();
                }
                self.step(|now| {
                    match layer.and_then(|(part, layer)| {
                        Some((now.sound.parts_mut().get_mut(part)?, layer))
                    }) {
                        Some((part, layer)) => part.patch.take_learned(layer, &sound.first().patch),
                        // With no original, it shows as edited until it is saved.
                        None => *now = Snapshot { sound, original: None },
                    }
                });
                self.dismiss_notice();
                self.status = Some(summary);
            }
            Err(problem) => self.report(problem),
        }
    }

    /// Starts to look for a related sound, unless it is looking already. The sound changes a moment
    /// later, if the user has not changed it meanwhile.
    pub fn vary(&mut self, amount: f32) {
        if !self.is_varying() {
            match Variation::start(self.patch().clone(), amount) {
                Ok(variation) => self.variation = Some(variation),
                Err(error) => self.report(format!("Cannot vary the sound: {error}")),
            }
        }
    }

    pub fn is_varying(&self) -> bool {
        self.variation.is_some()
    }

    /// It is left to finish, since dropping it would wait for its thread.
    fn abandon_variation(&mut self) {
        self.variation.iter_mut().for_each(|variation| variation.is_wanted = false);
    }

    fn finish_variation(&mut self) {
        let Some(Variation { is_wanted, task }) = &mut self.variation else { return };
        let Some(outcome) = task.take_outcome() else { return };
        match outcome {
            Ok(changes) if *is_wanted => self.edit(|part| {
                changes.into_iter().for_each(|(id, value)| part.patch.set(id, value));
            }),
            Ok(_) => {}
            Err(problem) => self.report(format!("Cannot vary the sound: {problem}")),
        }
        self.variation = None;
    }

    /// Ends a gesture whose control was released, or is no longer shown.
    pub fn end_frame(&mut self) {
        if self.gesture.as_mut().is_some_and(|it| !std::mem::take(&mut it.held_this_frame)) {
            self.end_gesture();
        }
    }

    pub fn sound(&self) -> &Sound {
        &self.copy.0
    }

    /// The place of the part that is being edited.
    pub fn selected(&self) -> usize {
        self.part.min(self.sound().parts().len() - 1)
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
        self.copy.1
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// Moves a parameter by a share of its travel. Calls in successive frames make one gesture.
    pub fn drag(&mut self, id: ParamId, travel: f32) {
        let (knob, domain) = (self.knob(id), id.param().domain());
        let start = domain.to_travel(self.get(id));
        if let Some((_, position)) = &mut self.hold(Some((knob, start))).param
            && travel != 0.0
        {
            *position = (*position + travel).clamp(0.0, 1.0);
            let value = domain.at_travel(*position);
            self.move_held(knob, value);
        }
    }

    /// Changes the sound's data and no parameter. Calls in successive frames make one gesture.
    pub fn drag_data<T>(&mut self, change: impl FnOnce(&mut Part) -> T) -> T {
        self.hold(None);
        let before = self.shared.sound.sound();
        let mut sound = before.clone();
        let result = change(&mut sound.parts_mut()[self.selected()]);
        if sound != before {
            self.shared.sound.replace(&sound);
            self.refresh();
        }
        result
    }

    pub fn is_dragging(&self) -> bool {
        self.gesture.is_some()
    }

    /// Continues the gesture on this parameter, or starts one.
    fn hold(&mut self, param: Option<(Knob, f32)>) -> &mut Gesture {
        self.abandon_variation();
        self.forget_typo();
        let id = |param: Option<(Knob, f32)>| param.map(|(id, _)| id);
        let continued = self.gesture.take_if(|gesture| id(gesture.param) == id(param));
        let gesture = continued.unwrap_or_else(|| {
            self.end_gesture();
            id(param).and_then(for_host).into_iter().for_each(|id| self.host.begin(id));
            Gesture { param, before: self.snapshot(), held_this_frame: true }
        });
        self.gesture.insert(Gesture { held_this_frame: true, ..gesture })
    }

    /// A whole gesture at once, such as a click on a choice.
    pub fn set(&mut self, id: ParamId, value: f32) {
        self.end_gesture();
        if id.param().domain().clamp(value) != self.get(id) {
            self.hold(Some((self.knob(id), 0.0)));
            self.move_held(self.knob(id), value);
            self.end_gesture();
        }
    }

    /// The same for a typed value. Its error stays until a control is next used.
    pub fn set_typed(&mut self, id: ParamId, text: &str) {
        self.forget_typo();
        match id.param().parse(text) {
            Ok(value) => self.set(id, value),
            Err(error) => {
                let problem = error.to_string().replacen(
                    &format!("`{}`", id.param().key()),
                    id.param().label(),
                    1,
                );
                self.report(&problem);
                self.typo = Some(problem);
            }
        }
    }

    fn forget_typo(&mut self) {
        let typo = self.typo.take();
        self.shared.notice.lock().take_if(|notice| typo.as_ref() == Some(notice));
    }

    fn move_held(&mut self, knob: Knob, value: f32) {
        self.shared.sound.set(knob, value);
        for_host(knob).inspect(|&id| self.host.set(id, self.shared.sound.get(id)));
        self.refresh();
    }

    /// Makes any change to the part as one step of undo.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Part) -> T) -> T {
        let part = self.selected();
        self.edit_sound(|sound| change(&mut sound.parts_mut()[part]))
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

    fn end_gesture(&mut self) {
        let Some(Gesture { param, before, .. }) = self.gesture.take() else { return };
        // The host may have automated other parameters meanwhile. They are not this step's.
        let mut after = before.clone();
        if let Some((knob, _)) = param {
            for_host(knob).into_iter().for_each(|id| self.host.end(id));
            after.sound.set(knob, self.shared.sound.get(knob));
        } else {
            after.sound = self.shared.sound.sound();
            before.sound.knobs().for_each(|knob| after.sound.set(knob, before.sound.get(knob)));
        }
        if param.and_then(|(knob, _)| for_host(knob)).is_none() && after != before {
            self.host.mark_dirty();
        }
        self.history.record(before, after);
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot { sound: self.shared.sound.sound(), original: self.shared.sound.original() }
    }

    fn refresh(&mut self) {
        let (sound, revision) = (&self.shared.sound, Some(self.shared.sound.revision()));
        if self.copy.2 != revision {
            self.copy = (sound.sound(), sound.is_edited(), revision);
        }
        self.shared.monitor.part.store(self.selected(), Relaxed);
    }
}

/// The parameter that a host knows a knob as. It knows those of the first part and of the scene.
fn for_host(knob: Knob) -> Option<ParamId> {
    Some(knob.param().id()).filter(|&id| knob == id.into() && id.param().is_automatable())
}
