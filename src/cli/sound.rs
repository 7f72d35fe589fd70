//! The arguments that pick a sound, shared by every command that plays a preset.

mod idle;

use std::path::PathBuf;

use anyhow::{Context, Result};
use sough_library::{Change, Library, draw_seed};
use sough_synth::{Engine, Factory, MAX_SEED, Param, Patch, Preset, Transport};

use crate::audio::Settings;
use crate::role::Role;
use crate::say;

/// The key that is held when a preset needs one and none is named: middle C.
pub const DEFAULT_NOTE: u8 = 60;

#[derive(clap::Args)]
pub struct SoundArgs {
    /// A name from `sough presets`, or a preset's TOML file
    preset: PathBuf,
    /// The same seed gives the same noise; 0 draws one [default: the preset's]
    #[arg(long, value_name = "N", value_parser = seed, allow_hyphen_values = true)]
    seed: Option<u32>,
    /// Change a parameter from `sough params` or a macro by its name, as in layer1.slope=-4.5; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Change>,
}

/// A preset that is ready to play.
pub struct Sound {
    pub preset: Preset,
    is_seed_drawn: bool,
}

impl SoundArgs {
    /// The sound, for a command that plays it.
    pub fn load(&self) -> Result<Sound> {
        self.load_with(idle::cause)
    }

    /// The sound, for a command that writes its modulators whether or not a route reads them.
    pub fn load_for_tracing(&self) -> Result<Sound> {
        self.load_with(|patch, param| {
            let is_traced = idle::is_modulator(param) && patch.uses(param.id());
            idle::cause(patch, param).filter(|_| !is_traced)
        })
    }

    fn load_with(&self, idle_cause: fn(&Patch, &Param) -> Option<String>) -> Result<Sound> {
        Role::Preset.check(&self.preset)?;
        let library = Library::user();
        let mut preset = library.load(&self.preset)?;
        let namesake = Factory::find(&self.preset.to_string_lossy())
            .map(|factory| library.folder().join(format!("{}.toml", factory.name())));
        if let Some(path) = namesake.filter(|path| path.is_file()) {
            say(format_args!(
                "note: this is the factory's sound; for yours, rename {} or give its path",
                path.display()
            ));
        }
        let mut changed = Vec::new();
        for change in &self.set {
            changed.push(change.apply(&mut preset).context("--set")?.param());
        }
        let idle = changed.into_iter().filter_map(|param| {
            let cause = idle_cause(&preset.patch, param)?;
            Some(format!("`{}` has no effect, because {cause}", param.key()))
        });
        for warning in idle.chain(preset.warnings()) {
            say(format_args!("warning: {warning}"));
        }
        let seed = self.seed.unwrap_or(preset.patch.seed());
        preset.patch.set_seed(if seed == 0 { draw_seed() } else { seed });
        Ok(Sound { preset, is_seed_drawn: seed == 0 })
    }
}

impl Sound {
    /// Tells a seed that was drawn, so that the sound can be had again.
    pub fn announce_seed(&self) {
        if self.is_seed_drawn {
            say(format_args!("seed {}", self.preset.patch.seed()));
        }
    }

    /// The record for a file made by `command`.
    pub fn settings(&self, command: String) -> Settings {
        Settings { seed: self.preset.patch.seed(), command, preset: Some(self.preset.to_toml()) }
    }
}

/// Every parameter whose key ends in `.name`, such as each layer's `pan`.
pub fn params_named(name: &str) -> impl Iterator<Item = &'static Param> {
    Param::all().iter().filter(move |param| param.name() == name && !param.section().is_empty())
}

/// Whether any parameter whose key ends in `.name` has this choice.
pub fn any_is(patch: &Patch, name: &str, choice: &str) -> bool {
    params_named(name).any(|param| param.format_exact(patch.get(param.id())) == choice)
}

/// Whether any route names `signal` as its source, or scales by it.
pub fn is_routed(patch: &Patch, signal: &str) -> bool {
    any_is(patch, "from", signal) || any_is(patch, "via", signal)
}

/// Changes the tempo of the song that `engine` is playing.
pub fn set_tempo(engine: &mut Engine, bpm: f64) {
    engine.set_transport(Transport { playing: true, bpm: Some(bpm), ..Transport::default() });
}

pub fn seed(text: &str) -> Result<u32, String> {
    let seed = text.trim().parse().ok().filter(|&seed| seed <= MAX_SEED);
    seed.ok_or(format!("it takes a whole number from 0 to {MAX_SEED}"))
}
