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
    let mut same_values = from.preset.clone();
    same_values.patch = to.preset.patch.clone();
    let mut preset = if same_values == to.preset { now.preset.clone() } else { to.preset.clone() };
    for id in Param::all().iter().map(Param::id) {
        let changed = from.preset.patch.get(id) != to.preset.patch.get(id);
        preset.patch.set(id, if changed { &to.preset } else { &now.preset }.patch.get(id));
    }
    let original = if from.original == to.original { now.original } else { to.original.clone() };
    Snapshot { preset, original }
}
