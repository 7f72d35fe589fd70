//! `--from`: the render that made a file, from its recipe.

use std::path::Path;

use sough_audio::{Audio, Recipe};
use sough_synth::{Error, Lane, Sound};

use super::{Options, Render};
use crate::{Result, recipe};

impl Render {
    /// The render that made the file at `path`, with the `given` options on top, for a file at
    /// `destination`. A recipe holds no recording, so any that the sound plays must be in `holder`.
    pub fn recall(
        path: &Path,
        holder: Option<&Sound>,
        given: Options,
        destination: &Path,
    ) -> Result<Self> {
        recipe::read(path, "render", |recipe, broadcast| {
            let sound = recorded_sound(&recipe, holder)?;
            let mut options = recorded_options(&recipe.command, &given, destination)?;
            if options.input.as_ref().is_none_or(lacks_timecode) {
                options.file.keep_broadcast(broadcast, destination);
            }
            Ok(Self::new(sound, options))
        })
    }
}

fn recorded_sound(recipe: &Recipe, holder: Option<&Sound>) -> Result<Sound, String> {
    let preset = recipe.preset.as_ref().ok_or("it has no preset")?;
    let mut sound = Sound::from_recipe(preset, holder).map_err(|error| match (error, holder) {
        (Error::Withheld, None) => "it plays a recording that it does not hold; name the preset \
                                    with that recording beside <from>"
            .into(),
        (Error::Withheld, _) => "it plays another recording than those in this preset; if it plays several, name a scene that holds them all".into(),
        (error, _) => error.to_string(),
    })?;
    for text in &recipe.automation {
        sound.timeline.push(Lane::parse(text, &sound, None).map_err(|it| it.to_string())?);
    }
    Ok(sound)
}

fn recorded_options(command: &str, given: &Options, destination: &Path) -> Result<Options, String> {
    let mut options = given.clone();
    recipe::fill(&mut options, command, destination)?;
    // A true peak that is given alone is a level, and no ceiling for the recorded one.
    if given.true_peak.is_some() && given.ceiling_db().is_none() {
        (options.rms, options.lufs) = (None, None);
    }
    // A recipe names the channels unless all were played.
    let plays_song = command.contains("--midi FILE") && options.midi.is_some();
    if plays_song && options.midi_channels.is_empty() {
        options.midi_channels.extend(1..=16);
    }
    // A recipe only marks that a file was read, so each must be given again.
    let files = [
        ("song", "midi", options.midi == given.midi),
        ("input", "input", options.input == given.input),
        ("sidechain", "sidechain", options.sidechain == given.sidechain),
    ];
    match files.into_iter().find(|(.., is_given)| !is_given) {
        Some((file, option, _)) => Err(format!("it lacks its {file}; add <{option}> FILE")),
        None => Ok(options),
    }
}

/// A pipe cannot be looked into, so it counts as having one.
fn lacks_timecode(input: &Audio) -> bool {
    !input.is_piped() && input.open().is_ok_and(|it| it.info.take.time_reference().is_none())
}
