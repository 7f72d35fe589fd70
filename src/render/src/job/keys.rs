//! `--note` and `--hold`: the keys that are played when there is no MIDI file.

use sough_library::params::{choice, is_routed, named};
use sough_synth::{Event, Mode, NoteRef, Param, ParamId, Patch};

use super::Render;
use crate::error::require;
use crate::song::{Cue, Song};
use crate::transport::DEFAULT_NOTE;
use crate::{OnStatus, Result, Status};

/// The keys to press, each once, in the order given.
pub fn held(job: &Render) -> Vec<u8> {
    let mut keys = Vec::new();
    for key in &job.notes {
        if !keys.contains(key) {
            keys.push(*key);
        }
    }
    if keys.is_empty() && job.has_keys() && job.midi.is_none() {
        keys.push(DEFAULT_NOTE);
    }
    keys
}

/// Presses the keys at the beginning, and lifts them after `--hold`.
pub fn song(job: &Render, on_status: OnStatus) -> Result<Song> {
    let (keys, has_keys) = (held(job), job.has_keys());
    let played = || job.patches().filter(|patch| job.hears_notes(patch));
    require!(
        job.hold.is_none() || has_keys,
        "hold",
        "--hold needs a preset that ends with its key; add `--set mode=keys`, or use --fade"
    );
    for &key in &keys {
        let is_mapped = played().any(|patch| patch.tuning().semitones(key).is_some());
        require!(
            is_mapped,
            "notes",
            "the keyboard map leaves key {key} silent; choose another with --note"
        );
    }
    let changes: Vec<_> =
        played().map(|patch| change_for_chord(patch, keys.len())).collect::<Result<_>>()?;
    // In a mix it is enough that one part plays the whole chord.
    if let Some(change) = changes.into_iter().min().flatten() {
        let warning = format!("not all of these notes sound at once; add `--set {change}`");
        on_status(Status::Warning(warning));
    }
    let notes = || keys.iter().map(|&key| NoteRef::key(key));
    let mut cues: Vec<_> = notes().map(|note| (0.0, Cue::Play(Event::NoteOn(note, 1.0)))).collect();
    if let Some(seconds) = job.hold {
        cues.extend(notes().map(|note| (seconds, Cue::Play(Event::NoteOff(note)))));
    }
    Ok(Song { cues, seconds: job.hold.unwrap_or(0.0) })
}

/// Why a tuning, or a drone's key, has no effect.
pub fn no_effect_warning(job: &Render) -> Option<String> {
    let has_notes = !held(job).is_empty();
    let is_tuned =
        job.mix.parts().iter().any(|it| it.preset.scale().or(it.preset.keymap()).is_some());
    let transposes_drone = has_notes && !job.has_keys();
    let option = if is_tuned {
        "the tuning"
    } else if transposes_drone {
        "--note"
    } else {
        return None;
    };
    let follows_keys = job.patches().filter(|patch| job.hears_notes(patch)).any(|patch| {
        let mut tracking = named("follow").chain(named("keytrack")).map(Param::id);
        tracking.any(|id| patch.uses(id) && patch.get(id) > 0.0) || is_routed(patch, "key")
    });
    let cause = match (follows_keys, has_notes || job.midi.is_some()) {
        (false, _) => "nothing in this preset follows the key",
        (true, false) => "no key is played; add --note or --midi",
        (true, true) => return None,
    };
    Some(format!("{option} has no effect on the pitch, because {cause}"))
}

/// The setting that the patch lacks to play `count` notes together.
fn change_for_chord(patch: &Patch, count: usize) -> Result<Option<String>> {
    let voices = ParamId::find("voices")?;
    Ok(if count < 2 {
        None
    } else if patch.mode() != Mode::Keys {
        Some("mode=keys".into())
    } else if choice(patch, "trigger") == "legato" {
        Some("trigger=retrigger".into())
    } else {
        (count > patch.get(voices) as usize).then(|| format!("voices={count}"))
    })
}
