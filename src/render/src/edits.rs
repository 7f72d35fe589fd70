//! What is done to a sound before it is rendered. A recipe records the sound that results, and not
//! these options, which may name files.

use std::path::{Path, PathBuf};

use sough_audio::{invalid, require};
use sough_library::{Draft, Library, load_keymap, load_scale};
use sough_support::units;
use sough_synth::no_effect::Purpose;

use crate::{OnStatus, Options, Render, Result, recording_as_sound};

/// The sound with this name or path, which may also be a recording to play in grains.
pub fn load_preset_or_recording(name: &Path, on_status: OnStatus) -> Result<Draft> {
    match recording_as_sound(name, on_status)? {
        Some(sound) => Ok(Draft::of_recording(sound, name)),
        None => Draft::load(&Library::user(), name, Purpose::Audio).map_err(|it| invalid!("{it}")),
    }
}

/// The changes to a sound that only a render takes.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Edits {
    /// Move a knob over time, as in volume=-24@0,0@20s or volume=FILE.csv; may be repeated
    #[arg(long, value_name = "KEY=VALUE@TIME,…")]
    pub automate: Vec<String>,
    /// Nudge the knobs by the seed, from 0 to 1, for a related sound
    #[arg(long, value_name = "AMOUNT", value_parser = units::number(0.0..=1.0, &[]))]
    pub vary: Option<f64>,
    /// Tune the keys to a Scala scale
    #[arg(long, value_name = "FILE.scl")]
    pub scale: Option<PathBuf>,
    /// Lay the scale out with a Scala keyboard map
    #[arg(long, value_name = "FILE.kbm")]
    pub keymap: Option<PathBuf>,
}

impl Edits {
    /// Tunes and automates `draft` for a render with these `options`.
    pub fn apply(&self, draft: &mut Draft, options: &Options) -> Result<()> {
        require!(
            !options.looped || self.automate.is_empty(),
            "<loop> cannot go with <automate>, which does not repeat; a modulator does"
        );
        let refuse = |error| invalid!("{error}");
        for part in draft.sound.parts_mut() {
            self.scale.iter().try_for_each(|path| load_scale(part, path)).map_err(refuse)?;
            self.keymap.iter().try_for_each(|path| load_keymap(part, path)).map_err(refuse)?;
        }
        self.scale.iter().chain(&self.keymap).for_each(|path| draft.inputs.add("tuning", path));
        let automated = draft.automate(&self.automate, options.steady_bpm());
        automated.map_err(|error| invalid!("<automate>: {error}"))
    }

    /// The render of the file with this `number`, counted from 1, in a series that opens with `first`.
    /// Each has its own seed, and is varied by that.
    pub fn variation(&self, first: &Render, number: u32) -> Render {
        let mut job = first.with_later_seed(number - 1);
        self.vary.into_iter().for_each(|amount| job.vary(amount as f32));
        job
    }
}
