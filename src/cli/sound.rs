//! The arguments that pick a sound, shared by every command that plays one.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sough_library::{Change, Draft, Library, with_level};
use sough_support::units;
use sough_synth::no_effect::Purpose;
use sough_synth::{MAX_SEED, Part};

use crate::role::Role;
use crate::{console, say};

#[derive(clap::Args)]
pub struct SoundArgs {
    /// A name from `sough presets`, or the TOML file of a preset or a scene; with --snr, a recording too
    #[arg(required = true)]
    preset: Option<PathBuf>,
    /// The same seed gives the same noise; 0 draws one [default: the preset's]
    #[arg(long, value_name = "N", value_parser = units::whole(0..=MAX_SEED), allow_hyphen_values = true)]
    seed: Option<u32>,
    /// Change a parameter from `sough params` or a macro by its name, as in layer1.slope=-4.5; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Change>,
}

#[derive(clap::Args)]
pub struct WithArgs {
    /// Mix in another preset; its name or number opens its keys, as in --set rain.volume=-3; may be repeated
    #[arg(long, value_name = "PRESET[=DB]", value_parser = with_level)]
    with: Vec<(PathBuf, f32)>,
}

impl WithArgs {
    pub fn add_to(&self, draft: &mut Draft, load: impl Fn(&Path) -> Result<Draft>) -> Result<()> {
        self.with
            .iter()
            .try_for_each(|(name, level_db)| draft.add(load(name)?, *level_db).context("--with"))
    }
}

pub fn load(name: &Path, purpose: Purpose) -> Result<Draft> {
    Role::Preset.check(name)?;
    Ok(Draft::load(&Library::user(), name, purpose)?)
}

/// Like [`load`], but a recording is played in grains.
pub fn load_noise(name: &Path) -> Result<Draft> {
    if Role::of(name) != Some(Role::Audio) {
        Role::Preset.check(name)?;
    }
    console::run(None, |status| sough_render::load_preset_or_recording(name, status))
}

/// Says how names and tables were read, and which settings have no effect on `purpose`.
pub fn report(draft: &Draft, purpose: Purpose) {
    draft.notes.iter().for_each(|note| say(format_args!("note: {note}")));
    draft.warnings(purpose).iter().for_each(|warning| say(format_args!("warning: {warning}")));
}

impl SoundArgs {
    pub fn name(&self) -> Result<&Path> {
        self.preset.as_deref().context("name a preset")
    }

    /// Applies `--set` and `--seed`. Returns the seed if it had to be drawn.
    pub fn change(&self, draft: &mut Draft) -> Result<Option<u32>> {
        self.set.iter().try_for_each(|change| draft.change(change)).context("--set")?;
        Ok(draft.seed(self.seed))
    }

    /// For a command that writes one part to `output`: that part, and its seed if it was drawn.
    pub fn first_part(&self, purpose: Purpose, output: &Path) -> Result<(Part, Option<u32>)> {
        let mut draft = load(self.name()?, purpose)?;
        let drawn_seed = self.change(&mut draft)?;
        draft.file.iter().for_each(|path| draft.inputs.add("preset", path));
        draft.inputs.protect_from(output)?;
        report(&draft, purpose);
        if let [first, _, ..] = draft.sound.parts() {
            say(format_args!("note: of this scene, only the first part is used: {:?}", first.name));
        }
        Ok((draft.sound.first().clone(), drawn_seed))
    }
}
