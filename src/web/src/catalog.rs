//! The sounds that the player offers, and a mix of them as the page describes it.

use serde::{Deserialize, Serialize};
use sough_synth::{BAND_HZ, Factory, Mix, Mode, ParamId, Part, Preset, Source};

use crate::Result;

/// The one sound that is no factory preset: pink noise under ten sliders.
const CUSTOM: &str = "custom";
const CUSTOM_PRESET: &str = "name = 'Your own noise'
    category = 'Colors'
    description = 'Shape it with ten sliders, from a deep rumble to a fine hiss.'
    mode = 'drone'
    layer1.source = 'spectrum'";

#[derive(Serialize)]
pub struct Sound {
    id: &'static str,
    name: String,
    category: String,
    description: String,
    knobs: Vec<Knob>,
}

#[derive(Serialize)]
pub struct Knob {
    #[serde(skip)]
    pub id: ParamId,
    /// A link names the knob by this.
    pub key: &'static str,
    label: String,
    unit: &'static str,
    min: f32,
    max: f32,
    pub initial: f32,
}

pub fn preset(id: &str) -> Result<Preset> {
    match id {
        CUSTOM => Ok(Preset::from_toml(CUSTOM_PRESET)?),
        _ => Ok(Factory::find(id).ok_or("this mix has a sound that is not known")?.preset()),
    }
}

/// The named macros, or the ten sliders.
pub fn knobs(id: &str, preset: &Preset) -> Vec<Knob> {
    let band =
        |hz: f32| if hz < 1000.0 { format!("{hz:.0} Hz") } else { format!("{:.0} kHz", hz / 1e3) };
    let (prefix, labels) = match id {
        CUSTOM => ("layer1.band", BAND_HZ.map(band).to_vec()),
        _ => ("macro", preset.macros.to_vec()),
    };
    let knob = |(number, label): (usize, String)| {
        let id = ParamId::find(&format!("{prefix}{number}")).ok().filter(|_| !label.is_empty())?;
        let (key, domain) = (id.param().key(), id.param().domain());
        let ((min, max), unit) = (domain.range(), domain.unit().symbol());
        Some(Knob { id, key, label, unit, min, max, initial: preset.patch.get(id) })
    };
    (1..).zip(labels).filter_map(knob).collect()
}

/// Every sound that plays by itself without end.
pub fn sounds() -> Vec<Sound> {
    let sound = |id: &'static str| {
        let preset = preset(id).ok()?;
        let is_drone = preset.patch.mode() == Mode::Drone;
        let knobs = knobs(id, &preset);
        let Preset { name, category, description, patch, .. } = preset;
        (is_drone && !patch.sources().contains(&Source::Input)).then_some(Sound {
            id,
            name,
            category,
            description,
            knobs,
        })
    };
    [CUSTOM]
        .into_iter()
        .chain(Factory::all().iter().map(|it| it.name()))
        .filter_map(sound)
        .collect()
}

#[derive(Deserialize)]
pub struct MixSettings {
    pub seed: u32,
    pub parts: Vec<PartSettings>,
}

#[derive(Deserialize)]
pub struct PartSettings {
    pub id: String,
    pub level: f32,
    /// Only those that have been moved, by their keys.
    pub knobs: std::collections::HashMap<String, f32>,
}

impl MixSettings {
    /// The presets, with the seeds that `sough render --with` would give them.
    pub fn resolve(&self) -> Result<Option<Mix>> {
        let mut mix: Option<Mix> = None;
        for PartSettings { id, level, knobs } in &self.parts {
            let mut part = Part::new(id, preset(id)?);
            part.level_db = *level;
            for (key, &value) in knobs {
                part.preset.patch.set(ParamId::find(key)?, value);
            }
            match &mut mix {
                Some(mix) => mix.add(part.into(), 0.0)?,
                None => mix = Some(part.into()),
            }
        }
        mix.iter_mut().for_each(|mix| mix.set_seed(self.seed));
        Ok(mix)
    }
}
