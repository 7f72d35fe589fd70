//! Mixes: several presets that play together, each at its own level and with its own noise.

use sough_noise::hash;
use toml::{Table, Value};

use crate::error::{Error, shorten};
use crate::params::table::{Global, MAX_SEED};
use crate::params::{Param, ParamId, Section};
use crate::preset::{Factory, MAX_PRESET_BYTES, Preset, simplified};

/// The most parts in a mix.
pub const MAX_PARTS: usize = 16;
/// The longest mix that is read.
pub const MAX_MIX_BYTES: usize = MAX_PARTS * MAX_PRESET_BYTES;
/// The version of the mix format that this release writes, and the newest that it reads.
const MIX_FORMAT: i64 = 1;

/// One preset of a [`Mix`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// What it is called in the mix.
    pub name: String,
    /// Its gain, on top of the preset's own volume.
    pub level_db: f32,
    /// The sound.
    pub preset: Preset,
}

impl Part {
    /// The levels that a part may have.
    pub const LEVELS_DB: std::ops::RangeInclusive<f32> = -96.0..=24.0;

    /// A part at 0 dB.
    pub fn new(name: impl Into<String>, preset: Preset) -> Self {
        Self { name: name.into(), level_db: 0.0, preset }
    }

    /// Its level as a factor.
    pub fn gain(&self) -> f32 {
        libm::powf(10.0, self.level_db / 20.0)
    }
}

/// Something in a [`Mix`] that can be set or automated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Knob {
    /// The trim on the sum of all parts.
    Volume,
    /// A parameter of a part, counted from 0.
    Part(usize, ParamId),
}

impl Knob {
    /// What gives its range and its unit.
    pub fn param(self) -> &'static Param {
        match self {
            Self::Volume => Global::Volume.of(0).param(),
            Self::Part(_, id) => id.param(),
        }
    }

    /// The part that it belongs to.
    pub fn part(self) -> Option<usize> {
        if let Self::Part(part, _) = self { Some(part) } else { None }
    }
}

/// Its key in full: `2.layer1.cutoff`.
impl std::fmt::Display for Knob {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.part().map_or(Ok(()), |part| write!(out, "{}.", part + 1))?;
        out.write_str(self.param().key())
    }
}

/// One or more presets. To play it, give each part an [`Engine`](crate::Engine), and sum their
/// outputs by each part's [`gain`](Part::gain).
#[derive(Clone, Debug, PartialEq)]
pub struct Mix {
    /// The trim on the sum of all parts.
    pub volume_db: f32,
    parts: Vec<Part>,
}

impl From<Part> for Mix {
    fn from(part: Part) -> Self {
        Self { volume_db: 0.0, parts: vec![part] }
    }
}

impl From<Preset> for Mix {
    fn from(preset: Preset) -> Self {
        Part::new(simplified(&preset.name), preset).into()
    }
}

impl Mix {
    /// There is always at least one.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The parts, to change them.
    pub fn parts_mut(&mut self) -> &mut [Part] {
        &mut self.parts
    }

    /// The preset of the first part.
    pub fn first(&self) -> &Preset {
        &self.parts[0].preset
    }

    /// Whether it is more than its first preset.
    pub fn is_mixed(&self) -> bool {
        self.parts.len() > 1 || self.parts[0].level_db != 0.0 || self.volume_db != 0.0
    }

    /// Sets a knob to the nearest value that it takes.
    pub fn set(&mut self, knob: Knob, value: f32) {
        match knob {
            Knob::Volume => self.volume_db = knob.param().domain().clamp(value),
            Knob::Part(part, id) => self.parts[part].preset.patch.set(id, value),
        }
    }

    /// Makes it so much louder, and returns what the knobs' ranges leave of that.
    pub fn amplify(&mut self, db: f32) -> f32 {
        let (domain, mut left_db) = (Knob::Volume.param().domain(), db);
        let mut turn = |value: &mut f32| {
            let turned = domain.clamp(((*value + left_db) * 100.0).round() / 100.0);
            left_db -= turned - std::mem::replace(value, turned);
        };
        if !self.is_mixed() {
            turn(&mut self.parts[0].preset.patch.values[Global::Volume.of(0)]);
        }
        turn(&mut self.volume_db);
        left_db
    }

    /// Adds all parts of `other`, each moved by `level_db`. An error changes nothing.
    pub fn add(&mut self, other: Self, level_db: f32) -> Result<(), Error> {
        if self.parts.len() + other.parts.len() > MAX_PARTS {
            return Err(Error::Other(format!("a mix may have {MAX_PARTS} parts")));
        }
        let ((min, max), level_db) = (Part::LEVELS_DB.into_inner(), level_db + other.volume_db);
        let moved =
            |part: Part| Part { level_db: (part.level_db + level_db).max(min).min(max), ..part };
        self.parts.extend(other.parts.into_iter().map(moved));
        Ok(())
    }

    /// The seed of the first part, which stands for the mix.
    pub fn seed(&self) -> u32 {
        self.first().patch.seed()
    }

    /// Gives the first part `seed`, and each other one a seed of its own that follows from it.
    pub fn set_seed(&mut self, seed: u32) {
        self.parts.iter_mut().for_each(|part| part.preset.patch.set_seed(0));
        self.parts[0].preset.patch.set_seed(seed);
        self.separate_seeds();
    }

    /// Replaces each later seed that is 0 or repeats an earlier one, so that no two parts play the
    /// same noise. The first part must have its seed already.
    pub fn separate_seeds(&mut self) {
        for index in 1..self.parts.len() {
            let mut seed = self.parts[index].preset.patch.seed();
            let mut stream = hash::mix(self.seed().into(), index as u64);
            let is_taken =
                |seed| self.parts[..index].iter().any(|part| part.preset.patch.seed() == seed);
            while seed == 0 || is_taken(seed) {
                stream = hash::mix(stream, u64::from_le_bytes(*b"mix part"));
                seed = 1 + (stream % u64::from(MAX_SEED)) as u32;
            }
            self.parts[index].preset.patch.set_seed(seed);
        }
    }

    /// Reads a mix, or a preset as a mix of one part.
    pub fn from_toml(text: &str) -> Result<Self, Error> {
        if text.len() > MAX_MIX_BYTES {
            return Err(Error::Other(format!("a mix may have at most {MAX_MIX_BYTES} bytes")));
        }
        if !Self::is_mix(text) {
            return Preset::from_toml(text).map(Self::from);
        }
        let table: Table = text.parse().map_err(|error: toml::de::Error| Error::Line {
            line: text[..error.span().map_or(0, |span| span.start)].split('\n').count(),
            problem: error.message().to_owned(),
        })?;
        let (mut parts, mut volume_db) = (Vec::new(), 0.0);
        for (key, value) in &table {
            match (key.to_lowercase().as_str(), value) {
                ("format", Value::Integer(1..=MIX_FORMAT)) => {}
                ("format", _) => {
                    return Err(Error::Other(format!(
                        "this Sough reads mixes of `format = {MIX_FORMAT}`; a higher one needs an update"
                    )));
                }
                ("volume", _) => volume_db = Knob::Volume.param().parse(&value.to_string())?,
                ("part", Value::Array(tables)) => parts.extend(tables),
                _ => {
                    return Err(Error::Other(format!(
                        "unknown key `{}`; a mix has `format`, and a [[part]] for each sound",
                        shorten(key)
                    )));
                }
            }
        }
        if !(1..=MAX_PARTS).contains(&parts.len()) {
            return Err(Error::Other(format!("a mix has from 1 to {MAX_PARTS} parts")));
        }
        let read = |(value, number)| {
            read_part(value).map_err(|problem| Error::Other(format!("part {number}: {problem}")))
        };
        Ok(Self {
            volume_db,
            parts: parts.into_iter().zip(1..).map(read).collect::<Result<_, _>>()?,
        })
    }

    /// Whether `text` is meant as a mix, and not as a preset.
    pub fn is_mix(text: &str) -> bool {
        let has_header = text.to_lowercase().lines().any(|line| {
            line.trim_start_matches('\u{feff}').replace([' ', '\t'], "").starts_with("[[part]]")
        });
        // A preset's description could hold such a line too.
        has_header && Preset::from_toml(text).is_err()
    }

    /// The mix as text, with every preset in full. One that [is not mixed](Self::is_mixed) is
    /// written as a plain preset.
    pub fn to_toml(&self) -> String {
        if !self.is_mixed() {
            return self.first().to_toml();
        }
        let part = |Part { name, level_db, preset }: &Part| {
            let [name, preset] = [name.clone(), preset.to_toml()].map(Value::from);
            format!("\n[[part]]\nname = {name}\nlevel = {level_db}\npreset = {preset}\n")
        };
        let volume = if self.volume_db == 0.0 {
            "".into()
        } else {
            format!("volume = {}\n", self.volume_db)
        };
        format!("format = {MIX_FORMAT}\n{volume}")
            + &self.parts.iter().map(part).collect::<String>()
    }
}

fn read_part(value: &Value) -> Result<Part, String> {
    const SOUND: &str = "give it either `factory = \"NAME\"` or a preset's text as `preset`";
    let (mut name, mut level_db, mut sounds) = (None, 0.0, Vec::new());
    for (key, value) in value.as_table().ok_or(SOUND)? {
        let text = || value.as_str().ok_or(format!("`{}` takes text in quotes", shorten(key)));
        match key.to_lowercase().as_str() {
            "name" => name = Some(text()?.to_owned()),
            "level" => {
                let number = value.as_float().or(value.as_integer().map(|whole| whole as f64));
                let (min, max) = Part::LEVELS_DB.into_inner();
                level_db = (number.map(|db| db as f32).filter(|db| Part::LEVELS_DB.contains(db)))
                    .ok_or(format!("`level` takes a number of dB from {min} to {max}"))?;
            }
            "factory" => {
                let factory = Factory::find(text()?);
                let unknown = format!("no factory preset is called `{}`", shorten(text()?));
                sounds.push(factory.ok_or(unknown)?.preset());
            }
            "preset" => sounds
                .push(Preset::from_toml(text()?).map_err(|error| format!("in `preset`, {error}"))?),
            _ => {
                return Err(format!(
                    "unknown key `{}`; a part has `name`, `level`, and `factory` or `preset`",
                    shorten(key)
                ));
            }
        }
    }
    let [preset]: [Preset; 1] = sounds.try_into().map_err(|_| SOUND)?;
    Ok(Part { name: name.unwrap_or_else(|| simplified(&preset.name)), level_db, preset })
}
