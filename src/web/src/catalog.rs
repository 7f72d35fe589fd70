//! The sounds that the player offers.

use std::collections::BTreeMap;

use serde::Serialize;
use sough_synth::{
    About, BAND_HZ, Factory, Layer, MAX_PARTS, Mode, ParamId, SCENE_MACROS, Section, Sound,
};

use crate::exchange::Result;

/// Each sound's level in dB when it is first chosen, which gives all one loudness. `tests/levels.js` prints them.
const LEVELS: &str = include_str!("levels.txt");
/// The one sound that is no factory preset: pink noise under ten sliders.
const CUSTOM: &str = "custom";
const CUSTOM_PRESET: &str = "name = 'Your own noise'
    category = 'Colors'
    description = 'Shape it with ten sliders, from a deep rumble to a fine hiss.'
    mode = 'drone'
    layer1.source = 'spectrum'";

#[derive(Serialize)]
pub struct Card {
    id: String,
    name: String,
    category: String,
    description: String,
    knobs: Vec<Knob>,
    level: f32,
    /// What it takes of a mix's room for parts, and of that for scenes' macros, from 0 to 1.
    room: [f32; 2],
}

#[derive(Serialize)]
pub struct Knob {
    /// A link names the knob by this.
    pub key: &'static str,
    label: String,
    unit: &'static str,
    pub min: f32,
    pub max: f32,
    pub initial: f32,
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

fn card(id: &str, sound: &Sound) -> Card {
    let About { title: name, category, description, .. } = sound.about().clone();
    let level =
        LEVELS.lines().find_map(|line| line.strip_prefix(id)?.strip_prefix(' ')?.parse().ok());
    let macros = (0..SCENE_MACROS).filter(|&it| sound.uses_macro(it)).count();
    let room = [sound.parts().len() as f32 / MAX_PARTS as f32, macros as f32 / SCENE_MACROS as f32];
    Card {
        id: id.into(),
        name,
        category,
        description,
        knobs: knobs(id, sound),
        level: level.unwrap_or(0.0),
        room,
    }
}

/// The factory's sounds, and the listener's own.
#[derive(Default)]
pub struct Catalog {
    own: BTreeMap<String, Sound>,
}

impl Catalog {
    pub fn add(&mut self, id: &str, title: String, preset: &str) -> Result<Card> {
        let mut sound = Sound::from_toml(preset)?.named(id);
        sound.set_about(About {
            title,
            category: "Your own".into(),
            description: "Learned from your recording.".into(),
            tags: Vec::new(),
        });
        sound.set_seed(0);
        let card = card(id, &sound);
        self.own.insert(id.into(), sound);
        Ok(card)
    }

    pub fn sound(&self, id: &str) -> Result<Sound> {
        match self.own.get(id) {
            Some(sound) => Ok(sound.clone()),
            None if id == CUSTOM => Ok(Sound::from_toml(CUSTOM_PRESET)?.named(id)),
            None => Ok(Factory::find(id).ok_or("this mix has a sound that is not known")?.sound()),
        }
    }

    /// Every sound that plays by itself without end, the most lifelike first.
    fn offered(&self) -> impl Iterator<Item = (&str, Sound)> {
        let mut factory = Vec::from_iter(Factory::all().iter().map(|it| it.name()));
        factory.sort_by_key(|id| Factory::prominence(id));
        let ids = self.own.keys().map(String::as_str).chain([CUSTOM]).chain(factory);
        let sounds = ids.filter_map(|id| Some((id, self.sound(id).ok()?)));
        sounds
            .filter(|(_, sound)| sound.first().patch.mode() == Mode::Drone && !sound.needs_input())
    }

    pub fn cards(&self) -> Vec<Card> {
        self.offered().map(|(id, sound)| card(id, &sound)).collect()
    }

    /// The IDs of the sounds that these words find, the best first.
    pub fn search(&self, query: &str) -> Vec<&str> {
        let all = Vec::from_iter(self.offered().map(|(id, sound)| (id, sound.about().clone())));
        sough_synth::search(query, &all, |(id, about)| (id, about)).iter().map(|it| it.0).collect()
    }
}
