//! The one document: a sound of one or more parts, as TOML that a person can write.

mod factory;
mod knob;
mod lane;
mod link;
mod notes;
mod part;
mod read;
mod recipe;
mod search;
mod write;

pub use factory::{Factory, simplified};
pub use knob::Knob;
pub use lane::Lane;
pub use link::{Driver, Link, SlowNoise};
pub use part::{About, Part};
pub use search::search;
use sough_noise::hash;

use crate::error::Error;
use crate::params::table::{Followed, Global, MAX_SEED, Mix, SILENT_DB, Scene, Whole};
use crate::params::{MAX_PARTS, Param, SCENE_MACROS, Section};

/// The version of the format that is written, and the newest that is read.
const FORMAT: u32 = 2;
/// The longest text of a sound that is read. It holds eight recordings of the greatest length.
pub const MAX_SOUND_BYTES: usize = 128 << 20;

/// What a [`Player`](crate::Player) plays: a preset, or a scene of several parts.
#[derive(Clone, Debug, PartialEq)]
pub struct Sound {
    /// The knobs that move with time, each once.
    pub timeline: Vec<Lane>,
    /// What each macro of a scene does, or nothing for one that is unused.
    pub macros: [String; SCENE_MACROS],
    links: Vec<Link>,
    modulators: Vec<SlowNoise>,
    /// A scene's own words. Those of a preset are its part's.
    about: About,
    /// The parameters of any sound as a whole, and then those of a scene.
    values: [f32; Whole::ALL.len() + Scene::ALL.len()],
    parts: Vec<Part>,
}

impl From<Part> for Sound {
    fn from(part: Part) -> Self {
        let (timeline, macros, links, modulators, about) = Default::default();
        Self {
            timeline,
            macros,
            links,
            modulators,
            about,
            values: std::array::from_fn(|index| Param::of_scene()[index].default()),
            parts: vec![part],
        }
    }
}

impl Default for Sound {
    fn default() -> Self {
        Part::default().into()
    }
}

impl Sound {
    /// There is always at least one.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The parts, to change them.
    pub fn parts_mut(&mut self) -> &mut [Part] {
        &mut self.parts
    }

    /// The first part, which is all of a preset.
    pub fn first(&self) -> &Part {
        &self.parts[0]
    }

    /// Whether it is more than a preset.
    pub fn is_scene(&self) -> bool {
        self.parts.len() > 1
            || self.parts[0]
                .mix
                .iter()
                .chain(&self.values[Whole::ALL.len()..])
                .any(|&value| value != 0.0)
            || !self.about.title.is_empty()
            || !(self.links.is_empty() && self.modulators.is_empty())
            || self.macros.iter().any(|name| !name.is_empty())
    }

    /// The words of a scene, or of a preset.
    pub fn about(&self) -> &About {
        if self.is_scene() { &self.about } else { &self.parts[0].about }
    }

    /// Replaces those words.
    pub fn set_about(&mut self, about: About) {
        if self.is_scene() {
            self.about = about;
        } else {
            (self.parts[0].name, self.parts[0].about) = (simplified(&about.title), about.clone());
        }
    }

    /// The name to show. A scene without one goes by its parts.
    pub fn title(&self) -> String {
        let names = || Vec::from_iter(self.parts.iter().map(|part| &*part.name)).join(" + ");
        Some(self.about().title.clone()).filter(|title| !title.is_empty()).unwrap_or_else(names)
    }

    /// The same sound, with this name for a preset's part.
    pub fn named(mut self, name: &str) -> Self {
        if !self.is_scene() {
            self.parts[0].name = simplified(name);
        }
        self
    }

    /// Whether a part plays the input.
    pub fn is_effect(&self) -> bool {
        self.parts.iter().any(|part| part.patch.is_effect())
    }

    /// Whether `dry` passes the input.
    pub fn has_dry(&self) -> bool {
        self.get(Whole::Dry.of(0)) > SILENT_DB
    }

    /// Whether anything in it listens to the input or the sidechain, other than to pass it.
    pub fn follows(&self) -> bool {
        self.get(Whole::Duck.of(0)) > 0.0 || self.parts.iter().any(|part| part.patch.follows())
    }

    /// Whether it is made for an input: a layer plays that, or a part listens to it.
    pub fn needs_input(&self) -> bool {
        self.is_effect() || self.parts.iter().any(|part| part.patch.follows())
    }

    /// Whether any part's follower listens to the sidechain.
    pub fn has_sidechain(&self) -> bool {
        self.parts
            .iter()
            .any(|part| part.patch.get(Global::FollowerSource) == Followed::Sidechain.into())
    }

    /// Has every follower listen to the sidechain, unless the sound has chosen some that do.
    pub fn use_sidechain(&mut self) {
        if !self.has_sidechain() {
            self.parts.iter_mut().for_each(|part| {
                part.patch.set(Global::FollowerSource, Followed::Sidechain.into())
            });
        }
    }

    /// Turns `dry` on, unless a layer passes the input. An effect does this to a sound that it loads.
    pub fn keep_input(&mut self) {
        if !self.is_effect() && !self.has_dry() {
            self.set(Whole::Dry.of(0), 0.0);
        }
    }

    /// A part's gain in the sum, by its level, mute and solo, where `value` gives each knob.
    pub fn gain(&self, part: usize, value: impl Fn(Knob) -> f32) -> f32 {
        let of = |field: Mix, part| value(field.of(part).into());
        let solo = (0..self.parts.len()).map(|part| of(Mix::Solo, part)).fold(0.0, f32::max);
        let level = libm::powf(10.0, (of(Mix::Level, part) + value(Scene::Volume.into())) / 20.0);
        let level = if of(Mix::Level, part) > SILENT_DB { level } else { 0.0 };
        level * (1.0 - of(Mix::Mute, part)) * (1.0 - solo + of(Mix::Solo, part))
    }

    /// How long it can go on after the last note ends, with each automated knob at its highest.
    pub fn tail_seconds(&self) -> f32 {
        let mut raised = self.clone();
        for Lane { knob, points } in &self.timeline {
            raised.set(*knob, points.iter().map(|point| point.1).fold(f32::MIN, f32::max));
        }
        self.parts.iter().chain(&raised.parts).map(|it| it.patch.tail_seconds()).fold(0.0, f32::max)
    }

    /// Makes it so much louder, and returns what the knobs' ranges leave of that.
    pub fn amplify(&mut self, db: f32) -> f32 {
        let own = (!self.is_scene()).then_some(Knob::Part(0, Global::Volume.into()));
        let is_free = |knob: &Knob| self.timeline.iter().all(|lane| lane.knob != *knob);
        let knobs = Vec::from_iter(own.into_iter().chain([Scene::Volume.into()]).filter(is_free));
        if self.has_dry() {
            self.set(Whole::Dry.of(0), self.get(Whole::Dry.of(0)) + db);
        }
        knobs.into_iter().fold(db, |left_db, knob| {
            let before = self.get(knob);
            self.set(knob, ((before + left_db) * 100.0).round() / 100.0);
            left_db - (self.get(knob) - before)
        })
    }

    /// Adds all parts of `other` with all that moves them, each moved by `level_db`. An error changes nothing.
    pub fn add(&mut self, other: Self, level_db: f32) -> Result<(), Error> {
        let first = self.parts.len();
        if first + other.parts.len() > MAX_PARTS {
            return Err(Error::Other(format!("a scene may have {MAX_PARTS} parts")));
        }
        let (mut sum, level_db) = (self.clone(), level_db + other.get(Scene::Volume));
        sum.adopt(&other, first)?;
        for id in Whole::ALL.iter().map(|field| field.of(0)) {
            sum.set(id, self.get(id).max(other.get(id)));
        }
        sum.parts.extend(other.parts);
        for level in (first..sum.parts.len()).map(|part| Mix::Level.of(part)) {
            sum.set(level, sum.get(level) + level_db);
        }
        *self = sum;
        Ok(())
    }

    /// Removes a part, unless it is the only one. The others keep their noise.
    pub fn remove(&mut self, part: usize) {
        if self.parts.len() > 1 {
            self.separate_seeds();
            self.parts.remove(part);
            let place = |old: usize| (old != part).then(|| old - usize::from(old > part));
            let keep = |knob: &mut Knob| knob.moved(place).map(|moved| *knob = moved).is_some();
            self.timeline.retain_mut(|lane| keep(&mut lane.knob));
            self.links.retain_mut(|link| keep(&mut link.to));
        }
    }

    /// The seed of the first part, which stands for the sound.
    pub fn seed(&self) -> u32 {
        self.parts[0].patch.seed()
    }

    /// Gives the first part `seed`, and each other one a seed of its own that follows from it.
    pub fn set_seed(&mut self, seed: u32) {
        self.parts.iter_mut().for_each(|part| part.patch.set_seed(0));
        self.parts[0].patch.set_seed(seed);
        self.separate_seeds();
    }

    /// Replaces each later seed that is 0 or repeats an earlier one, so that no two parts play the
    /// same noise. The first part must have its seed already.
    pub fn separate_seeds(&mut self) {
        for index in 1..self.parts.len() {
            let mut seed = self.parts[index].patch.seed();
            let mut stream = hash::mix(self.seed().into(), index as u64);
            let is_taken = |seed| self.parts[..index].iter().any(|part| part.patch.seed() == seed);
            while seed == 0 || is_taken(seed) {
                stream = hash::mix(stream, u64::from_le_bytes(*b"mix part"));
                seed = 1 + (stream % u64::from(MAX_SEED)) as u32;
            }
            self.parts[index].patch.set_seed(seed);
        }
    }
}

/// A seed for a sound whose own is 0.
pub fn draw_seed() -> u32 {
    fastrand::u32(1..=MAX_SEED)
}
