//! Everything that decides the sound.

use sough_support::{nearest, units};

use crate::dsp::NOMINAL_RMS;
use crate::dsp::upsampling::Upsampling;
use crate::error::Error;
use crate::modulation::drawing::Drawing;
use crate::modulation::matrix::Connection;
use crate::params::table::{
    Global, Layer, MAX_SEED, Mode, Modulator, Response, Shape, Signal, Source,
};
use crate::params::{LAYERS, MODULATORS, ParamId, ROUTES, Scope, Section, Values};
use crate::setup::SAMPLE_RATES;
use crate::source::data::Shared;
use crate::source::recording::Recording;
use crate::source::recording::stored::Take;
use crate::source::registry::LayerData;
use crate::source::spectrum::curve::Curve;
use crate::source::texture::statistics::{Second, Statistics};
use crate::tuning::Tuning;

/// Names the data that one source has in one layer: `layer1.points`.
#[derive(Clone, Copy)]
pub(crate) struct DataKey {
    pub layer: usize,
    pub source: Source,
}

impl DataKey {
    pub fn all() -> impl Iterator<Item = Self> {
        let sources = Source::ALL.iter().filter(|source| source.data_key().is_some());
        (0..LAYERS)
            .flat_map(move |layer| sources.clone().map(move |&source| Self { layer, source }))
    }

    pub fn find(key: &str) -> Option<Self> {
        let name = key.trim().rsplit('.').next()?;
        Self::all().find(|data| {
            data.name().eq_ignore_ascii_case(name) && data.key().eq_ignore_ascii_case(key.trim())
        })
    }

    pub fn section(self) -> &'static str {
        Layer::Source.of(self.layer).param().section()
    }

    pub fn name(self) -> &'static str {
        self.source.data_key().unwrap_or_default()
    }

    pub fn key(self) -> String {
        format!("{}.{}", self.section(), self.name())
    }

    fn error(self, problem: String) -> Error {
        Error::Other(format!("in `{}`, {problem}", self.key()))
    }
}

/// A value for every parameter, the pitch of every key, and the sources' data, such as a curve.
///
/// Clones share the data, and dropping one never frees it, so the audio thread can copy and drop
/// a patch.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Patch {
    pub(crate) values: Values,
    pub(crate) tuning: Tuning,
    pub(crate) data: [LayerData; LAYERS],
    pub(crate) drawings: [Drawing; MODULATORS],
}

impl Patch {
    /// A parameter's plain value.
    pub fn get(&self, id: impl Into<ParamId>) -> f32 {
        self.values[id.into()]
    }

    /// Sets a parameter to the nearest value that it takes.
    pub fn set(&mut self, id: impl Into<ParamId>, value: f32) {
        let id = id.into();
        self.values[id] = id.param().domain().clamp(value);
    }

    /// Sets a parameter from typed text, as in `set_text("layer1.cutoff", "1.2k")`. Data
    /// is written as in a preset: `set_text("layer1.points", "[[100, 0], [1000, -6]]")`.
    pub fn set_text(&mut self, key: &str, value: &str) -> Result<(), Error> {
        // What is not TOML reaches the reader as text, whose error says what it takes.
        let data = || value.trim().parse().unwrap_or_else(|_| value.into());
        if let Some(key) = DataKey::find(key) {
            return self.set_data(key, &data());
        } else if let Some(index) = Drawing::modulator_of(key) {
            return Drawing::read(&data()).map(|drawing| self.set_drawing(index, drawing));
        }
        let id = ParamId::find(key).map_err(suggest_data_keys)?;
        self.values[id] = id.param().parse(value)?;
        Ok(())
    }

    pub(crate) fn set_data(&mut self, key: DataKey, value: &toml::Value) -> Result<(), Error> {
        self.data[key.layer].read(key.source, value).map_err(|problem| key.error(problem))
    }

    /// What a modulator plays if its shape is `drawn`. An index past the last wraps round.
    pub fn drawing(&self, modulator: usize) -> &Drawing {
        &self.drawings[modulator % MODULATORS]
    }

    /// Replaces that.
    pub fn set_drawing(&mut self, modulator: usize, drawing: Drawing) {
        self.drawings[modulator % MODULATORS] = drawing;
    }

    /// The curve of a layer's `spectrum` source, as Hz and dB against pink noise, by rising
    /// frequency. Layers count from 0, and an index past the last wraps round.
    pub fn points(&self, layer: usize) -> &[[f32; 2]] {
        self.data[layer % LAYERS].spectrum.as_ref().map_or(&[], |curve| curve.data().points())
    }

    /// Sets that curve from up to [`MAX_POINTS`](crate::MAX_POINTS) points in any order. Two at
    /// one frequency make an edge. It allocates, and an error changes nothing.
    pub fn set_points(&mut self, layer: usize, points: &[[f32; 2]]) -> Result<(), Error> {
        let key = DataKey { layer: layer % LAYERS, source: Source::Spectrum };
        let curve = Curve::new(points).map_err(|problem| key.error(problem))?;
        self.data[key.layer].spectrum = Shared::unless_default(curve);
        Ok(())
    }

    /// Like [`set_points`](Self::set_points), and sets the layer's level so that 0 dB at 1 kHz is 0 dBFS per
    /// Hz. The layer is then silent outside the points, and outside 20 Hz to 20 kHz.
    pub fn set_absolute_points(&mut self, layer: usize, points: &[[f32; 2]]) -> Result<(), Error> {
        let key = DataKey { layer: layer % LAYERS, source: Source::Spectrum };
        let absolute = Curve::new(points).and_then(|curve| curve.absolute());
        let (curve, rms_db) = absolute.map_err(|problem| key.error(problem))?;
        let (level, nominal_db) = (Layer::Level.of(key.layer), 20.0 * libm::log10f(NOMINAL_RMS));
        let least = level.param().domain().range().0 + nominal_db;
        if !(least..=0.0).contains(&rms_db) {
            return Err(key.error(format!(
                "these spectrum levels sum to {rms_db:.1} dBFS, and {least:.0} to 0 can be played; give them in \
                dBFS per Hz, which is dB SPL less the SPL of full scale"
            )));
        }
        self.set(level, rms_db - nominal_db);
        self.data[key.layer].spectrum = Shared::unless_default(curve);
        Ok(())
    }

    /// Gives a layer's `texture` source these statistics. It allocates, and an error changes nothing.
    pub fn set_texture(&mut self, layer: usize, statistics: Statistics) -> Result<(), Error> {
        let key = DataKey { layer: layer % LAYERS, source: Source::Texture };
        statistics.check().map_err(|problem| key.error(problem))?;
        self.data[key.layer].texture = Shared::unless_default(statistics);
        Ok(())
    }

    /// Makes the texture that `other` plays the second one of a layer, at the level that it has there.
    /// It allocates, and an error changes nothing.
    pub fn set_second_texture(&mut self, layer: usize, other: &Self) -> Result<(), Error> {
        let [own, theirs] = [(&*self, Some(layer % LAYERS)), (other, other.texture_layer())].map(
            |(patch, layer)| {
                let statistics = patch.data[layer?].texture.as_ref()?.data().clone();
                let level_db = patch.get(Layer::Level.of(layer?)) + patch.get(Global::Volume);
                Some((Statistics { second: None, ..statistics }, f64::from(level_db)))
            },
        );
        let none = || Error::Other("a morph needs a texture at each end".into());
        let ((first, from_db), (texture, to_db)) = own.zip(theirs).ok_or_else(none)?;
        let second = Second { level: units::rounded(to_db - from_db, 2), texture };
        self.set_texture(layer, Statistics { second: Some(Box::new(second)), ..first })
    }

    /// The first layer that plays a learned texture, other than one of mere hum.
    pub fn texture_layer(&self) -> Option<usize> {
        let has_noise = |layer: usize| {
            self.data[layer].texture.as_ref().is_some_and(|it| !it.data().spectrum.is_empty())
        };
        (0..LAYERS).find(|&layer| self.sources()[layer] == Source::Texture && has_noise(layer))
    }

    /// Gives a layer's `grains` source a recording. It allocates, and an error changes nothing.
    pub fn set_recording(&mut self, layer: usize, take: Take) -> Result<(), Error> {
        let key = DataKey { layer: layer % LAYERS, source: Source::Grains };
        let recording = Recording::new(take).map_err(|problem| key.error(problem))?;
        self.data[key.layer].grains = Shared::unless_default(recording);
        Ok(())
    }

    /// The same for the `shots` source, which takes each piece for one example.
    pub fn set_examples(&mut self, layer: usize, take: Take) -> Result<(), Error> {
        let key = DataKey { layer: layer % LAYERS, source: Source::Shots };
        let examples = Recording::new(take).map_err(|problem| key.error(problem))?;
        self.data[key.layer].shots = Shared::unless_default(examples);
        Ok(())
    }

    /// Whether a layer's source plays recorded audio, and has none.
    pub fn lacks_audio(&self, layer: usize) -> bool {
        match self.sources()[layer % LAYERS] {
            Source::Grains => self.data[layer % LAYERS].grains.is_none(),
            Source::Shots => self.data[layer % LAYERS].shots.is_none(),
            _ => false,
        }
    }

    /// Works out the tables that its data needs at a sample rate, for this patch and all its clones.
    /// Call it before handing the patch to [`Engine::set_patch`](crate::Engine::set_patch) on an
    /// audio thread, which would otherwise have to.
    pub fn prepare(&self, sample_rate: f32) {
        if SAMPLE_RATES.contains(&sample_rate) {
            let upsampling = Upsampling::new(sample_rate, false);
            self.data.iter().for_each(|data| data.prepare(&upsampling));
        }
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
    pub fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    /// Whether a layer plays the input.
    pub fn is_effect(&self) -> bool {
        self.sources().contains(&Source::Input)
    }

    /// Whether a route reads the follower, or its transients play notes.
    pub fn follows(&self) -> bool {
        self.reads(Signal::Input)
            || self.mode() == Mode::Keys && self.get(Global::FollowerTrigger) > 0.0
    }

    pub(crate) fn routes(&self) -> impl Iterator<Item = Connection> {
        (0..ROUTES).filter_map(|route| Connection::of(&self.values, route))
    }

    /// Whether a connected route reads `signal`, as its source or to scale its depth.
    pub fn reads(&self, signal: Signal) -> bool {
        self.routes().any(|route| route.from == signal || route.via == signal)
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
            Scope::Declared => Layer::locate(id).is_some_and(|(_, param)| source.declares(param)),
            Scope::Shapes(shapes) => {
                shapes.contains(&Shape::from_value(modulator[Modulator::Shape]))
            }
            Scope::Unsynced => !modulator.is_on(Modulator::Sync),
        }
    }
}

fn suggest_data_keys(error: Error) -> Error {
    let Error::Key { key, nearest: parameter } = error else { return error };
    let keys: Vec<String> = DataKey::all().map(DataKey::key).collect();
    let candidates = parameter.as_deref().into_iter().chain(keys.iter().map(String::as_str));
    let in_first_layer = DataKey::all().find(|data| data.name().eq_ignore_ascii_case(&key));
    let best = parameter.as_ref().filter(|_| !key.contains('.')).cloned();
    let best = in_first_layer
        .map(DataKey::key)
        .or(best)
        .or_else(|| nearest(&key, candidates).map(str::to_owned));
    Error::Key { key, nearest: best }
}
