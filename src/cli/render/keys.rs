//! `--note` and `--hold`: the keys that are played when there is no MIDI file.

use anyhow::{Result, ensure};
use sough_synth::{Event, Mode, NoteRef, Param, ParamId, Patch};

use super::Args;
use crate::midi::{Cue, Song};
use crate::say;
use crate::sound::{DEFAULT_NOTE, is_routed, params_named};

/// The keys to press, each once, in the order given.
pub fn held(args: &Args, patch: &Patch) -> Vec<u8> {
    let mut keys = Vec::new();
    for key in &args.note {
        if !keys.contains(key) {
            keys.push(*key);
        }
    }
    if keys.is_empty() && patch.mode() == Mode::Keys && args.midi.is_none() {
        keys.push(DEFAULT_NOTE);
    }
    keys
}

/// Presses the keys at the beginning, and lifts them after `--hold`.
pub fn song(args: &Args, patch: &Patch) -> Result<Song> {
    let (keys, has_keys) = (held(args, patch), patch.mode() == Mode::Keys);
    ensure!(
        args.hold.is_none() || has_keys,
        "--hold needs a preset that ends with its key; add `--set mode=keys`, or use --fade"
    );
    for &key in &keys {
        let is_mapped = patch.tuning().semitones(key).is_some();
        ensure!(is_mapped, "the keyboard map leaves key {key} silent; choose another with --note");
    }
    if let Some(change) = change_for_chord(patch, keys.len())? {
        say(format_args!("warning: not all of these notes sound at once; add `--set {change}`"));
    }
    let notes = || keys.iter().map(|&key| NoteRef::key(key));
    let mut cues: Vec<_> = notes().map(|note| (0.0, Cue::Play(Event::NoteOn(note, 1.0)))).collect();
    if let Some(seconds) = args.hold {
        cues.extend(notes().map(|note| (seconds, Cue::Play(Event::NoteOff(note)))));
    }
    Ok(Song { cues, seconds: args.hold.unwrap_or(0.0) })
}

/// Why a tuning, or a drone's key, has no effect.
pub fn idle_option(args: &Args, patch: &Patch) -> Option<String> {
    let has_notes = !held(args, patch).is_empty();
    let is_tuned = args.scale.is_some() || args.keymap.is_some();
    let transposes_drone = has_notes && patch.mode() != Mode::Keys;
    let option = if is_tuned {
        "the tuning"
    } else if transposes_drone {
        "--note"
    } else {
        return None;
    };
    let mut tracking = params_named("follow").chain(params_named("keytrack")).map(Param::id);
    let follows_keys =
        tracking.any(|id| patch.uses(id) && patch.get(id) > 0.0) || is_routed(patch, "key");
    let cause = match (follows_keys, has_notes || args.midi.is_some()) {
        (false, _) => "nothing in this preset follows the key",
        (true, false) => "no key is played; add --note or --midi",
        (true, true) => return None,
    };
    Some(format!("{option} has no effect on the pitch, because {cause}"))
}

/// The setting that the patch lacks to play `count` notes together.
fn change_for_chord(patch: &Patch, count: usize) -> Result<Option<String>> {
    let (trigger, voices) = (ParamId::find("trigger")?, ParamId::find("voices")?);
    Ok(if count < 2 {
        None
    } else if patch.mode() != Mode::Keys {
        Some("mode=keys".into())
    } else if trigger.param().format_exact(patch.get(trigger)) == "legato" {
        Some("trigger=retrigger".into())
    } else {
        (count > patch.get(voices) as usize).then(|| format!("voices={count}"))
    })
}

/// Reads a key's number, or a name such as `C4`, `F#3` or `Bb-1`.
pub fn parse(text: &str) -> Result<u8, &'static str> {
    let text = text.trim().to_lowercase();
    let key = text.parse().ok().or_else(|| from_name(&text)).filter(|&key| key <= 127);
    key.ok_or("it takes a key from 0 to 127, or a name from C-1 to G9, such as F#3; 60 is C4")
}

fn from_name(name: &str) -> Option<u8> {
    let (letter, rest) = name.split_at_checked(1)?;
    let step = [0, 2, 4, 5, 7, 9, 11]["cdefgab".find(letter)?];
    let (shift, octave) = match (rest.strip_prefix(['#', '♯']), rest.strip_prefix(['b', '♭'])) {
        (Some(octave), _) => (1, octave),
        (_, Some(octave)) => (-1, octave),
        _ => (0, rest),
    };
    u8::try_from(12 * (i32::from(octave.parse::<i8>().ok()?) + 1) + step + shift).ok()
}
