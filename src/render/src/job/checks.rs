//! What a render refuses or warns of before it has opened any file.

use sough_audio::{Audio, invalid, require};
use sough_synth::{Mode, Patch, Source};

use super::{NamedLayout, Options, Render};
use crate::{Length, Result};

/// Refuses settings that cannot go together.
pub fn check_combination(job: &Render) -> Result<()> {
    let Options { note, hold, midi, midi_channels, fade, start, .. } = &job.options;
    let has_keys = !note.is_empty() || hold.is_some();
    require!(midi.is_none() || !has_keys, "<midi> cannot go with <note> or <hold>");
    require!(
        midi.is_some() || midi_channels.is_empty(),
        "<midi-channels> needs a song; add <midi>"
    );
    if job.options.looped {
        let is_played =
            has_keys || job.options.midi.is_some() || job.options.leading_audio().is_some();
        require!(
            !is_played && fade.or(*start).is_none(),
            "<loop> cannot go with <fade>, <start>, <note>, <hold>, <midi>, <sidechain> or <input>"
        );
        let needs_notes = |(part, patch): (usize, &Patch)| {
            patch.mode() == Mode::Keys && job.sound.trigger_key(part).is_none()
        };
        if let Some(index) = job.patches().enumerate().position(needs_notes) {
            let part = if index == 0 { String::new() } else { format!("{}.", index + 1) };
            return Err(invalid!("<loop> needs a drone; add `<set> {part}mode=drone`"));
        }
    }
    require!(
        job.options.layout != Some(NamedLayout::Ambix) || job.options.input.is_none(),
        "<layout> ambix makes a diffuse field, which an <input> is not"
    );

    require!(
        !job.options.sidechain.as_ref().is_some_and(Audio::is_piped),
        "<sidechain> is read twice, so it must be a file"
    );
    require!(
        job.options.snr.is_some() || !job.options.active_speech,
        "<active-speech> says how <snr> measures the input; add <snr>"
    );
    if job.options.snr.is_some() {
        require!(
            !job.sound.has_dry(),
            "<snr> adds the input itself; add `<set> dry=off`, or leave out <snr>"
        );
        require!(job.options.input.is_some(), "<snr> needs an <input> to add the preset to");
        require!(
            !job.sound.is_effect(),
            "<snr> adds the input itself, and this preset's `input` layer would count as noise; \
             set that layer's `source` to off, or leave out <snr>"
        );
    }
    let measured = job
        .options
        .level()
        .map(|level| level.to_string())
        .or(job.options.snr.map(|_| "<snr>".into()));
    let measured = measured
        .or((job.options.file.duration == Some(Length::Auto)).then(|| "<duration> auto".into()));
    if let Some((option, input)) = measured.zip(job.options.input.as_ref()) {
        require!(!input.is_piped(), "{option}: the input is read twice, so it must be a file");
    }
    Ok(())
}

/// Why the sound and its input or sidechain are probably not what was meant.
pub fn input_warning(job: &Render) -> Option<&'static str> {
    let Render { sound, options: Options { input, sidechain, snr, midi, .. } } = job;
    let is_followed = sound.follows() && !sound.has_sidechain();
    let is_used = sound.is_effect() || sound.has_dry() || is_followed || snr.is_some();
    Some(match (input, sidechain) {
        (_, Some(_)) if !sound.follows() => {
            "nothing in this sound follows the sidechain; to duck it, add `<set> duck=12`"
        }
        (Some(_), _) if !is_used => {
            "this preset does not use its input; to hear it, add <snr> or `<set> dry=0`, or give a \
             layer `source=input`"
        }
        (Some(_), _) if !sound.needs_input() && !sound.has_dry() && snr.is_none() => {
            "the input ducks this sound, and is not heard; to hear it, add `<set> dry=0`, or else \
             give it as the <sidechain>"
        }
        (Some(_), _) if snr.is_some() && sound.needs_notes() && midi.is_none() => {
            "this noise is one held key, and may die away before the input ends; for a steady one, \
             add `<set> mode=drone`"
        }
        (Some(_), None) if sound.follows() && sound.has_sidechain() => {
            "this sound follows a sidechain, and has none; add <sidechain>, or \
             `<set> follower.source=input`"
        }
        (None, _) if sound.is_effect() && job.patches().all(only_passes_input) => {
            "this preset is an effect, and without <input> the result is silent"
        }
        (None, _) if sound.is_effect() => {
            "this preset is an effect, and without <input> that layer is silent"
        }
        (None, None) if sound.needs_input() => {
            "this preset is an effect, and without <input> it has nothing to follow"
        }
        _ => return None,
    })
}

pub fn only_passes_input(patch: &Patch) -> bool {
    patch.sources().iter().all(|source| matches!(source, Source::Input | Source::Off))
}
