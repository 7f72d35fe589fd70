//! A mix as the page describes it, and how fast it may change under a sleeper's ears.

use std::collections::HashMap;

use serde::Deserialize;
use sough_synth::{Mix, Section, Sound};

use crate::catalog::{Catalog, knobs};
use crate::exchange::Result;

/// The fastest that a level or the volume rises.
pub const RISE_DB_PER_SECOND: f32 = 11.0;
/// Any other slider may make the sound louder in either direction, so it takes this long from end to end.
const TRAVEL_SECONDS: f32 = 5.0;

#[derive(Clone, Deserialize, PartialEq)]
pub struct MixSettings {
    pub seed: u32,
    parts: Vec<PartSettings>,
}

#[derive(Clone, Deserialize, PartialEq)]
struct PartSettings {
    id: String,
    level: f32,
    /// Only those that have been moved, by their keys.
    knobs: HashMap<String, f32>,
}

impl MixSettings {
    /// The presets, with the seeds that `sough render --with` would give them.
    pub fn resolve(&self, catalog: &Catalog) -> Result<Sound> {
        let mut mix: Option<Sound> = None;
        for PartSettings { id, level, knobs } in &self.parts {
            let mut part = catalog.sound(id)?;
            // A scene's part keeps its engine by its name, and must not take that of a sound of the same name.
            if part.is_scene() {
                part.parts_mut().iter_mut().for_each(|it| it.name = format!("{id}.{}", it.name));
            }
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
        let mut mix = mix.ok_or("the mix is empty")?;
        mix.set_seed(self.seed);
        Ok(mix)
    }

    /// As near to this mix as the sliders of the one `before` get in so many seconds.
    pub fn approached(&self, before: &Self, seconds: f32, catalog: &Catalog) -> Result<Self> {
        let mut next = self.clone();
        for part in next.parts.iter_mut().filter(|_| self.seed == before.seed) {
            let Some(old) = before.parts.iter().find(|old| old.id == part.id && *old != part)
            else {
                continue;
            };
            part.level = part.level.min(old.level + RISE_DB_PER_SECOND * seconds);
            for knob in knobs(&part.id, &catalog.sound(&part.id)?) {
                let [from, to] =
                    [old, &*part].map(|it| it.knobs.get(knob.key).copied().unwrap_or(knob.initial));
                let most = (knob.max - knob.min) * seconds / TRAVEL_SECONDS;
                if (to - from).abs() > most {
                    part.knobs.insert(knob.key.into(), from + most.copysign(to - from));
                }
            }
        }
        Ok(next)
    }
}
