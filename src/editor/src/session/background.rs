//! Changes that another thread works out, and that arrive in a later frame: a match, and a variation.

use super::Session;
use crate::history::Snapshot;
use crate::matching::Matching;
use crate::variation::Variation;

impl Session {
    pub(super) fn finish_matching(&mut self) {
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
                    let parts = now.sound.parts_mut();
                    match layer.filter(|&(part, _)| part < parts.len()) {
                        Some((part, layer)) => {
                            parts[part].patch.take_learned(layer, &sound.first().patch)
                        }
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
    pub(super) fn abandon_variation(&mut self) {
        self.variation.iter_mut().for_each(|variation| variation.is_wanted = false);
    }

    pub(super) fn finish_variation(&mut self) {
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
}
