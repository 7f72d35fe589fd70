//! Changes by a control. From taking hold of it to letting go, they make one step of undo, and one
//! gesture that a host may record.

use sough_synth::{Knob, ParamId, Part};

use super::{Session, part_mut};
use crate::history::Snapshot;

/// A control that is being held.
pub(super) struct Gesture {
    /// `None` for the sound's data, such as a curve.
    knob: Option<Knob>,
    /// The knob's travel so far, kept apart from a value that may be rounded to a whole number.
    travel: Option<f32>,
    before: Snapshot,
    held_this_frame: bool,
}

impl Session {
    /// Moves a parameter by a share of its travel. Calls in successive frames make one gesture.
    pub fn drag(&mut self, id: ParamId, by: f32) {
        let (knob, domain) = (self.knob(id), id.param().domain());
        let start = domain.to_travel(self.get(id));
        let travel = self.hold(Some(knob)).travel.get_or_insert(start);
        if by != 0.0 {
            *travel = (*travel + by).clamp(0.0, 1.0);
            let value = domain.at_travel(*travel);
            self.move_held(knob, value);
        }
    }

    /// Changes the sound's data and no parameter. Calls in successive frames make one gesture.
    pub fn drag_data<T>(&mut self, change: impl FnOnce(&mut Part) -> T) -> T {
        self.hold(None);
        let before = self.shared.sound.sound();
        let mut sound = before.clone();
        let result = change(part_mut(&mut sound, self.part));
        if sound != before {
            self.shared.sound.replace(&sound);
            self.refresh();
        }
        result
    }

    pub fn is_dragging(&self) -> bool {
        self.gesture.is_some()
    }

    /// A whole gesture at once, such as a click on a choice.
    pub fn set(&mut self, id: ParamId, value: f32) {
        self.end_gesture();
        if id.param().domain().clamp(value) != self.get(id) {
            self.hold(Some(self.knob(id)));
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
                let key = format!("`{}`", id.param().key());
                let problem = error.to_string().replacen(&key, id.param().label(), 1);
                self.report(&problem);
                self.typo = Some(problem);
            }
        }
    }

    /// Ends a gesture whose control was released, or is no longer shown.
    pub fn end_frame(&mut self) {
        if self.gesture.as_mut().is_some_and(|it| !std::mem::take(&mut it.held_this_frame)) {
            self.end_gesture();
        }
    }

    pub(super) fn end_gesture(&mut self) {
        let Some(Gesture { knob, before, .. }) = self.gesture.take() else { return };
        // The host may have automated other parameters meanwhile. They are not this step's.
        let mut after = before.clone();
        if let Some(knob) = knob {
            after.sound.set(knob, self.shared.sound.get(knob));
        } else {
            after.sound = self.shared.sound.sound();
            before.sound.knobs().for_each(|knob| after.sound.set(knob, before.sound.get(knob)));
        }
        match knob.and_then(for_host) {
            Some(id) => self.host.end(id),
            None if after != before => self.host.mark_dirty(),
            None => {}
        }
        self.history.record(before, after);
    }

    /// Continues the gesture on this knob, or starts one.
    fn hold(&mut self, knob: Option<Knob>) -> &mut Gesture {
        self.abandon_variation();
        self.forget_typo();
        let gesture = self.gesture.take_if(|it| it.knob == knob).unwrap_or_else(|| {
            self.end_gesture();
            if let Some(id) = knob.and_then(for_host) {
                self.host.begin(id);
            }
            Gesture { knob, travel: None, before: self.snapshot(), held_this_frame: true }
        });
        self.gesture.insert(Gesture { held_this_frame: true, ..gesture })
    }

    fn move_held(&mut self, knob: Knob, value: f32) {
        self.shared.sound.set(knob, value);
        if let Some(id) = for_host(knob) {
            self.host.set(id, self.shared.sound.get(id));
        }
        self.refresh();
    }

    fn forget_typo(&mut self) {
        let typo = self.typo.take();
        self.shared.notice.lock().take_if(|notice| typo.as_ref() == Some(notice));
    }
}

/// The parameter that a host knows a knob as. It knows those of the first part and of the scene.
fn for_host(knob: Knob) -> Option<ParamId> {
    Some(knob.param().id()).filter(|&id| knob == id.into() && id.param().is_automatable())
}
