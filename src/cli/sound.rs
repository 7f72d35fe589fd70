//! The arguments that pick a sound, shared by every command that plays a preset.

use std::path::PathBuf;

use anyhow::{Context, Result};
use sough_library::no_effect::{self, Purpose};
use sough_library::{Change, Library, Location, draw_seed};
use sough_synth::Preset;

use crate::role::Role;
use crate::{parse, say};

#[derive(clap::Args)]
pub struct SoundArgs {
    /// A name from `sough presets`, or a preset's TOML file
    preset: PathBuf,
    /// The same seed gives the same noise; 0 draws one [default: the preset's]
    #[arg(long, value_name = "N", value_parser = parse::seed, allow_hyphen_values = true)]
    seed: Option<u32>,
    /// Change a parameter from `sough params` or a macro by its name, as in layer1.slope=-4.5; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Change>,
}

/// A preset that is ready to play.
pub struct Sound {
    pub preset: Preset,
    /// The seed, if neither the preset nor `--seed` gave it.
    pub drawn_seed: Option<u32>,
}

impl SoundArgs {
    /// Loads and changes the preset, and warns of each setting that has no effect on `purpose`.
    pub fn load(&self, purpose: Purpose) -> Result<Sound> {
        Role::Preset.check(&self.preset)?;
        let library = Library::user();
        let location = library.locate(&self.preset)?;
        let mut preset = location.read()?;
        if let Some(path) = library.shadowed(&self.preset) {
            say(format_args!(
                "note: this is the factory's sound; for yours, rename {} or give its path",
                path.display()
            ));
        }
        let mut settings = match location {
            Location::Factory(_) => Vec::new(),
            _ => no_effect::unused_settings(&preset.patch, purpose),
        };
        for change in &self.set {
            settings.push(change.apply(&mut preset).context("--set")?);
        }
        let warnings = no_effect::warnings(&preset.patch, &settings, purpose);
        for warning in warnings.into_iter().chain(preset.warnings()) {
            say(format_args!("warning: {warning}"));
        }
        let seed = self.seed.unwrap_or(preset.patch.seed());
        let drawn_seed = (seed == 0).then(draw_seed);
        preset.patch.set_seed(drawn_seed.unwrap_or(seed));
        Ok(Sound { preset, drawn_seed })
    }
}
