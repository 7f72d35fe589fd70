//! The sounds that the player offers, and a mix of them as the page describes it.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use sough_synth::{
    About, BAND_HZ, Factory, Layer, MAX_PARTS, Mix, Mode, ParamId, SCENE_MACROS, Section, Sound,
};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The one sound that is no factory preset: pink noise under ten sliders.
const CUSTOM: &str = "custom";
const CUSTOM_PRESET: &str = "name = 'Your own noise'
    category = 'Colors'
    description = 'Shape it with ten sliders, from a deep rumble to a fine hiss.'
    mode = 'drone'
    layer1.source = 'spectrum'";

#[derive(Serialize)]
pub struct Card {
    id: &'static str,
    name: String,
    category: String,
    description: String,
    knobs: Vec<Knob>,
    /// What it takes of a mix's room for parts, and of that for scenes' macros, from 0 to 1.
    room: [f32; 2],
}

#[derive(Serialize)]
pub struct Knob {
    /// A link names the knob by this.
    key: &'static str,
    label: String,
    unit: &'static str,
    min: f32,
    max: f32,
    initial: f32,
}

pub fn preset(id: &str) -> Result<Sound> {
    match id {
        CUSTOM => Ok(Sound::from_toml(CUSTOM_PRESET)?.named(id)),
        _ => Ok(Factory::find(id).ok_or("this mix has a sound that is not known")?.sound()),
    }
}

/// The named macros, or the ten sliders.
pub fn knobs(id: &str, sound: &Sound) -> Vec<Knob> {
    let band =
        |hz: f32| if hz < 1000.0 { format!("{hz:.0} Hz") } else { format!("{:.0} kHz", hz / 1e3) };
    let (ids, labels) = match id {
        CUSTOM => (Layer::BANDS.map(|band| band.of(0)).to_vec(), BAND_HZ.map(band).to_vec()),
        _ => sound
            .named_macros()
            .into_iter()
            .map(|(knob, name)| (knob.param().id(), name.to_owned()))
            .unzip(),
    };
    let knob = |(id, label): (ParamId, String)| {
        let (key, domain) = (id.param().key(), id.param().domain());
        let ((min, max), unit) = (domain.range(), domain.unit().symbol());
        Knob { key, label, unit, min, max, initial: sound.get(id) }
    };
    ids.into_iter().zip(labels).map(knob).collect()
}

/// Every sound that plays by itself without end, the most lifelike first.
pub fn sounds() -> Vec<Card> {
    let sound = |id: &'static str| {
        let sound = preset(id).ok()?;
        let (about, knobs) = (sound.about().clone(), knobs(id, &sound));
        let card = Card {
            id,
            name: about.title,
            category: about.category,
            description: about.description,
            knobs,
            room: [
                sound.parts().len() as f32 / MAX_PARTS as f32,
                (0..SCENE_MACROS).filter(|&it| sound.uses_macro(it)).count() as f32
                    / SCENE_MACROS as f32,
            ],
        };
        (sound.first().patch.mode() == Mode::Drone && !sound.needs_input()).then_some(card)
    };
    let mut ids = Vec::from_iter(Factory::all().iter().map(|it| it.name()));
    ids.sort_by_key(|id| Factory::prominence(id));
    [CUSTOM].into_iter().chain(ids).filter_map(sound).collect()
}

/// The IDs of the sounds that these words find, the best first.
pub fn search(query: &str) -> Vec<&'static str> {
    static ALL: LazyLock<Vec<(&str, About)>> = LazyLock::new(|| {
        Vec::from_iter(
            sounds()
                .iter()
                .filter_map(|card| Some((card.id, preset(card.id).ok()?.about().clone()))),
        )
    });
    sough_synth::search(query, ALL.iter(), |(id, about)| (id, about))
        .iter()
        .map(|it| it.0)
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
    /// The presets, with the seeds that `sough render --with` would give them. `find` gives each by its ID.
    pub fn resolve(&self, mut find: impl FnMut(&str) -> Result<Sound>) -> Result<Option<Sound>> {
        let mut mix: Option<Sound> = None;
        for PartSettings { id, level, knobs } in &self.parts {
            let mut part = find(id)?;
            for knob in Mix::Level.each().take(part.parts().len()) {
                part.set(knob, part.get(knob) + level);
            }
            for (key, &value) in knobs {
                part.set(part.find(key)?, value);
            }
            match &mut mix {
                Some(mix) => mix.add(part, 0.0)?,
                None => mix = Some(part),
            }
        }
        mix.iter_mut().for_each(|mix| mix.set_seed(self.seed));
        Ok(mix)
    }
}
