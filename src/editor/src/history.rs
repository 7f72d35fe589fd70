//! Undo and redo.

use std::collections::VecDeque;

use sough_synth::Sound;

const MAX_STEPS: usize = 200;

/// The sound at one moment, with what it counts as an edit of.
#[derive(Clone, PartialEq)]
pub struct Snapshot {
    pub sound: Sound,
    pub original: Option<Sound>,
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
        if before.sound == after.sound {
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
    let [now, from, to] = [&now.sound, &from.sound, &to.sound];
    // A sound's data, such as its parts, a tuning or a curve, is whatever its knobs and words leave.
    let data_changed = with_knobs_and_words(from, [to; 3]) != *to;
    let data = if data_changed { to } else { now };
    let has_same_parts = [now, from].iter().all(|it| it.parts().len() == to.parts().len());
    let sound =
        if has_same_parts { with_knobs_and_words(data, [now, from, to]) } else { to.clone() };
    Snapshot { sound, original }
}

/// `base`, with the knobs and the words merged from three other sounds.
fn with_knobs_and_words(base: &Sound, [now, from, to]: [&Sound; 3]) -> Sound {
    let mut sound = base.clone();
    sound.knobs().for_each(|it| sound.set(it, merge(&now.get(it), &from.get(it), &to.get(it))));
    // The words of one sound are never mixed with those of another.
    let about = merge(now.about(), from.about(), to.about());
    if about != *sound.about() {
        sound.set_about(about);
    }
    sound
}

fn merge<T: Clone + PartialEq>(now: &T, from: &T, to: &T) -> T {
    if from == to { now } else { to }.clone()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seeded(seed: u32) -> Snapshot {
        let mut sound = Sound::default();
        sound.set_seed(seed);
        Snapshot { sound, original: None }
    }

    #[test]
    fn the_last_200_steps_are_kept() {
        let mut history = History::default();
        (1..=250).for_each(|seed| history.record(seeded(seed - 1), seeded(seed)));
        let undone = std::iter::successors(Some(seeded(250)), |now| history.undo(now.clone()));
        assert_eq!(undone.last().unwrap().sound.seed(), 50);
    }

    #[test]
    fn undoing_a_change_of_data_keeps_a_later_name_and_later_automation() {
        let mut tuned = seeded(1);
        tuned.sound.parts_mut()[0].set_scale(Some("Fifths\n1\n700.0\n")).unwrap();
        let mut history = History::default();
        history.record(seeded(1), tuned.clone());
        let mut expected = seeded(1);
        for later in [&mut tuned, &mut expected] {
            later
                .sound
                .set_about(sough_synth::About { title: "Saved".into(), ..Default::default() });
            later.sound.set_seed(2);
        }
        assert_eq!(history.undo(tuned).unwrap().sound, expected.sound);
    }
}
