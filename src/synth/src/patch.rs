//! Everything that decides the sound.

use crate::error::Error;
use crate::params::table::{Global, Layer, MAX_SEED, Mode, Modulator, Response, Shape, Source};
use crate::params::{LAYERS, ParamId, Scope, Section, Values};

/// A value for every parameter, and the pitch of every key. It holds no heap memory, so the audio
/// thread can copy and drop it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Patch {
    pub(crate) values: Values,
    pub(crate) tuning: crate::Tuning,
}

impl Patch {
    /// A parameter's plain value.
    pub fn get(&self, id: ParamId) -> f32 {
        self.values[id]
    }

    /// Sets a parameter to the nearest value that it takes.
    pub fn set(&mut self, id: ParamId, value: f32) {
        self.values[id] = id.param().domain().clamp(value);
    }

    /// Sets a parameter from typed text, as in `set_text("layer1.cutoff", "1.2k")`.
    pub fn set_text(&mut self, key: &str, value: &str) -> Result<(), Error> {
        let id = ParamId::find(key)?;
        self.values[id] = id.param().parse(value)?;
        Ok(())
    }

    /// What turns the sound on.
    pub fn mode(&self) -> Mode {
        Mode::from_value(self.values[Global::Mode])
    }

    /// What each layer plays.
    pub fn sources(&self) -> [Source; LAYERS] {
        std::array::from_fn(|layer| Source::from_value(self.values[Layer::Source.of(layer)]))
    }

    /// The main seed. The engine draws nothing itself, so replace a 0 before playing.
    pub fn seed(&self) -> u32 {
        self.values[Global::Seed] as u32
    }

    /// Sets the main seed, up to [`MAX_SEED`].
    pub fn set_seed(&mut self, seed: u32) {
        self.values[Global::Seed.of(0)] = seed.min(MAX_SEED) as f32;
    }

    /// The pitch of every key.
    pub fn tuning(&self) -> &crate::Tuning {
        &self.tuning
    }

    /// Whether the parameter has any effect with the present source, filter, shape or mode.
    pub fn uses(&self, id: ParamId) -> bool {
        let layer = self.values.section(Layer::locate(id).map_or(0, |(copy, _)| copy));
        let modulator = self.values.section(Modulator::locate(id).map_or(0, |(copy, _)| copy));
        let source = Source::from_value(layer[Layer::Source]);
        match id.param().scope {
            Scope::Always => true,
            Scope::Keys => self.mode() == Mode::Keys,
            Scope::Sounding => source != Source::Off,
            Scope::Filtered => {
                source != Source::Off && Response::from_value(layer[Layer::Filter]) != Response::Off
            }
            Scope::Sources(sources) => sources.contains(&source),
            Scope::Shapes(shapes) => {
                shapes.contains(&Shape::from_value(modulator[Modulator::Shape]))
            }
            Scope::Unsynced => !modulator.is_on(Modulator::Sync),
        }
    }
}
