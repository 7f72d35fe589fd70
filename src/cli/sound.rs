//! The arguments that pick a sound, shared by every command that plays a preset.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sough_library::no_effect::{self, Purpose};
use sough_library::{Change, Inputs, Library, Location, draw_seed};
use sough_synth::{Knob, Mix, Preset};

use crate::role::Role;
use crate::{parse, say};

#[derive(clap::Args)]
pub struct SoundArgs {
    /// A name from `sough presets`, or the TOML file of a preset or a mix
    #[arg(required = true)]
    preset: Option<PathBuf>,
    /// The same seed gives the same noise; 0 draws one [default: the preset's]
    #[arg(long, value_name = "N", value_parser = parse::seed, allow_hyphen_values = true)]
    seed: Option<u32>,
    /// Change a parameter from `sough params` or a macro by its name, as in layer1.slope=-4.5; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Change>,
}

/// A mix that is being put together.
pub struct Sound {
    pub mix: Mix,
    /// Each knob that the user set, in a file or with `--set`.
    pub settings: Vec<Knob>,
    /// The file that it was read from.
    pub file: Option<PathBuf>,
}

impl Sound {
    pub fn load(name: &Path, purpose: Purpose) -> Result<Self> {
        Role::Preset.check(name)?;
        let library = Library::user();
        let location = library.locate(name)?;
        let mix = location.read_mix()?;
        if let Some(path) = library.shadowed(name) {
            say(format_args!(
                "note: this is the factory's sound; for yours, rename {} or give its path",
                path.display()
            ));
        }
        // A mix's presets were checked when it was made.
        let is_typed = matches!(location, Location::File(_)) && !mix.is_mixed();
        let unused = no_effect::unused_settings(&mix.first().patch, purpose);
        Ok(Self {
            mix,
            file: if let Location::File(path) = location { Some(path) } else { None },
            settings: unused.into_iter().filter(|_| is_typed).map(|id| Knob::Part(0, id)).collect(),
        })
    }

    pub fn add(&mut self, other: Self, level_db: f32) -> Result<()> {
        let before = self.mix.parts().len();
        let moved = |knob: Knob| Some(Knob::Part(before + knob.part()?, knob.param().id()));
        self.settings.extend(other.settings.into_iter().filter_map(moved));
        Ok(self.mix.add(other.mix, level_db)?)
    }

    /// Warns of each setting that has no effect on `purpose`.
    pub fn warn(&self, purpose: Purpose) {
        for (index, part) in self.mix.parts().iter().enumerate() {
            let own = self.settings.iter().filter(|knob| knob.part() == Some(index));
            let warnings = no_effect::warnings(
                &part.preset.patch,
                &Vec::from_iter(own.map(|knob| knob.param().id())),
                purpose,
            );
            let name = if self.mix.is_mixed() {
                format!("{}: ", part.name.escape_debug())
            } else {
                String::new()
            };
            for warning in warnings.into_iter().chain(part.preset.warnings()) {
                say(format_args!("warning: {name}{warning}"));
            }
        }
    }
}

impl SoundArgs {
    /// The preset or the mix that was named.
    pub fn named(&self, purpose: Purpose) -> Result<Sound> {
        Sound::load(self.preset.as_deref().context("name a preset")?, purpose)
    }

    /// Applies `--set` and `--seed`. Returns the seed if it had to be drawn.
    pub fn change(&self, Sound { mix, settings, .. }: &mut Sound) -> Result<Option<u32>> {
        for change in &self.set {
            let knob = change
                .apply(mix, &mut |note| say(format_args!("note: {note}")))
                .context("--set")?;
            settings.push(knob);
        }
        let drawn_seed = (self.seed.unwrap_or(mix.seed()) == 0).then(draw_seed);
        // A seed that is printed must give the same sound when it is typed.
        if let Some(seed) = drawn_seed.or(self.seed) {
            let before = mix.clone();
            mix.set_seed(seed);
            let seeded = settings.iter().filter(|knob| knob.param().key() == "seed");
            for part in seeded.filter_map(|knob| knob.part()).filter(|&part| part > 0) {
                mix.parts_mut()[part].clone_from(&before.parts()[part]);
            }
        }
        mix.separate_seeds();
        Ok(drawn_seed)
    }

    /// Adds the tables that `--set` reads.
    pub fn add_tables(&self, inputs: &mut Inputs) {
        self.set.iter().filter_map(Change::table).for_each(|(path, _)| inputs.add("table", &path));
    }

    /// For a command that writes one preset to `output`: that preset, changed, and its seed if it
    /// was drawn.
    pub fn load(&self, purpose: Purpose, output: &Path) -> Result<(Preset, Option<u32>)> {
        let (mut sound, mut inputs) = (self.named(purpose)?, Inputs::default());
        sound.file.iter().for_each(|path| inputs.add("preset", path));
        self.add_tables(&mut inputs);
        inputs.protect_from(output)?;
        let drawn_seed = self.change(&mut sound)?;
        sound.warn(purpose);
        if let [first, _, ..] = sound.mix.parts() {
            say(format_args!("note: of this mix, only the first part is used: {:?}", first.name));
        }
        Ok((sound.mix.first().clone(), drawn_seed))
    }
}
