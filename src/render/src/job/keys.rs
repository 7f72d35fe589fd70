//! `--note` and `--hold`: the keys that are played when there is no MIDI file.

use sough_audio::require;
use sough_synth::{Cue, Event, Global, Layer, Mode, NoteRef, Patch, Section, Signal, Trigger};

use super::Render;
use crate::song::Song;
use crate::{OnStatus, Result, Status};

/// The keys to press, each once, in the order given.
pub fn held(job: &Render) -> Vec<u8> {
    let mut keys = Vec::new();
    for key in &job.options.note {
        if !keys.contains(key) {
            keys.push(*key);
        }
    }
    if keys.is_empty() && job.sound.needs_notes() && job.options.midi.is_none() {
        keys.extend(NoteRef::MIDDLE_C.key);
    }
    keys
}

/// Presses the keys at the beginning, and lifts them after `--hold`.
pub fn song(job: &Render, rate: u32, on_status: OnStatus) -> Result<Song> {
    let (keys, has_keys) = (held(job), job.sound.has_keys());
    let hold = job.options.seconds(job.options.hold, rate)?;
    require!(
        job.options.hold.is_none() || has_keys,
        "<hold> needs a preset that ends with its key; add `<set> mode=keys`, or use <fade>"
    );
    for &key in &keys {
        let is_mapped = job.played_patches().any(|patch| patch.tuning().semitones(key).is_some());
        require!(is_mapped, "the keyboard map leaves key {key} silent; choose another with <note>");
    }
    let changes = job.played_patches().map(|patch| change_for_chord(patch, keys.len()));
    // In a mix it is enough that one part plays the whole chord.
    if let Some(change) = changes.min().flatten() {
        let warning = format!("not all of these notes sound at once; add `<set> {change}`");
        on_status(Status::Warning(warning));
    }
    let notes = || keys.iter().map(|&key| NoteRef::key(key));
    let mut cues: Vec<_> = notes().map(|note| (0.0, Cue::Play(Event::NoteOn(note, 1.0)))).collect();
    if let Some(seconds) = hold {
        cues.extend(notes().map(|note| (seconds, Cue::Play(Event::NoteOff(note)))));
    }
    Ok(Song { cues, seconds: hold.unwrap_or(0.0), channels: Vec::new() })
}

/// Why a tuning, or a drone's key, has no effect.
pub fn no_effect_warning(job: &Render) -> Option<String> {
    let has_notes = !held(job).is_empty();
    let is_tuned = job.sound.parts().iter().any(|it| it.scale().or(it.keymap()).is_some());
    let transposes_drone = has_notes && !job.sound.has_keys();
    let option = if is_tuned {
        "the tuning"
    } else if transposes_drone {
        "<note>"
    } else {
        return None;
    };
    let follows_keys = job.played_patches().any(|patch| {
        let mut tracking = Layer::Follow.each().chain(Layer::Keytrack.each());
        tracking.any(|id| patch.uses(id) && patch.get(id) > 0.0) || patch.reads(Signal::Key)
    });
    let cause = match (follows_keys, has_notes || job.options.midi.is_some()) {
        (false, _) => "nothing in this preset follows the key",
        (true, false) => "no key is played; add <note> or <midi>",
        (true, true) => return None,
    };
    Some(format!("{option} has no effect on the pitch, because {cause}"))
}

/// The setting that the patch lacks to play `count` notes together.
fn change_for_chord(patch: &Patch, count: usize) -> Option<String> {
    match (patch.mode(), Trigger::from_value(patch.get(Global::Trigger))) {
        _ if count < 2 => None,
        (Mode::Keys, Trigger::Legato) => Some("trigger=retrigger".into()),
        (Mode::Keys, _) => {
            (count > patch.get(Global::Voices) as usize).then(|| format!("voices={count}"))
        }
        _ => Some("mode=keys".into()),
    }
}
