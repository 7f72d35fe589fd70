//! Undo and redo.

use std::collections::VecDeque;

use sough_synth::{Param, Preset};

const MAX_STEPS: usize = 200;

/// The sound at one moment, with what it counts as an edit of.
#[derive(Clone, PartialEq)]
pub struct Snapshot {
    pub preset: Preset,
    pub original: Option<Preset>,
}

struct Step {
    before: Snapshot,
    after: Snapshot,
}

#[derive(Default)]
pub struct History {
    done: VecDeque<Step>,
    undone: Vec<Step>,
}

impl History {
    pub fn record(&mut self, before: Snapshot, after: Snapshot) {
        if before.preset == after.preset {
            return;
        }
        self.undone.clear();
        self.done.push_back(Step { before, after });
        if self.done.len() > MAX_STEPS {
            self.done.pop_front();
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    /// `now` with the last step taken back.
    pub fn undo(&mut self, now: Snapshot) -> Option<Snapshot> {
        let step = self.undone.push_mut(self.done.pop_back()?);
        Some(replay(now, &step.after, &step.before))
    }

    pub fn redo(&mut self, now: Snapshot) -> Option<Snapshot> {
        let step = self.done.push_back_mut(self.undone.pop()?);
        Some(replay(now, &step.before, &step.after))
    }
}

/// Changes in `now` only what differs between `from` and `to`, so that what a host has automated
/// since, or a name given by saving, stays.
fn replay(now: Snapshot, from: &Snapshot, to: &Snapshot) -> Snapshot {
    let original = merge(&now.original, &from.original, &to.original);
    let [now, from, to] = [&now.preset, &from.preset, &to.preset];
    // A preset's data, such as its tuning or a curve, is whatever its values and names leave.
    let data_changed = with_values_and_names(from, [to; 3]) != *to;
    let data = if data_changed { to } else { now };
    Snapshot { preset: with_values_and_names(data, [now, from, to]), original }
}

/// `base`, with the values and the names merged from three other presets.
fn with_values_and_names(base: &Preset, [now, from, to]: [&Preset; 3]) -> Preset {
    let mut preset = base.clone();
    for id in Param::all().iter().map(Param::id) {
        preset.patch.set(id, merge(&now.patch.get(id), &from.patch.get(id), &to.patch.get(id)));
    }
    // The names of one sound are never mixed with those of another.
    let names = |it: &Preset| [&it.name, &it.category, &it.description].map(String::clone);
    [preset.name, preset.category, preset.description] =
        merge(&names(now), &names(from), &names(to));
    preset.macros = merge(&now.macros, &from.macros, &to.macros);
    preset
}

fn merge<T: Clone + PartialEq>(now: &T, from: &T, to: &T) -> T {
    if from == to { now } else { to }.clone()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seeded(seed: u32) -> Snapshot {
        let mut preset = Preset::default();
        preset.patch.set_seed(seed);
        Snapshot { preset, original: None }
    }

    #[test]
    fn the_last_200_steps_are_kept() {
        let mut history = History::default();
        (1..=250).for_each(|seed| history.record(seeded(seed - 1), seeded(seed)));
        let undone = std::iter::successors(Some(seeded(250)), |now| history.undo(now.clone()));
        assert_eq!(undone.last().unwrap().preset.patch.seed(), 50);
    }

    #[test]
    fn undoing_a_change_of_data_keeps_a_later_name_and_later_automation() {
        let mut tuned = seeded(1);
        tuned.preset.set_scale(Some("Fifths\n1\n700.0\n")).unwrap();
        let mut history = History::default();
        history.record(seeded(1), tuned.clone());
        let mut expected = seeded(1);
        for later in [&mut tuned, &mut expected] {
            later.preset.name = "Saved".into();
            later.preset.patch.set_seed(2);
        }
        assert_eq!(history.undo(tuned).unwrap().preset, expected.preset);
    }
}
