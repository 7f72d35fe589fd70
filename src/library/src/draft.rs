//! A sound that is being put together from what a user names and types.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use sough_audio::Inputs;
use sough_support::{printable, units};
use sough_synth::no_effect::{self, Purpose};
use sough_synth::{Drawing, Driver, Global, Knob, LAYERS, Mix, Section, Sound, draw_seed};
use unicode_normalization::UnicodeNormalization;

use crate::files::invalid;
use crate::points::listed_curve;
use crate::{Error, Library, Location, Scale, automation, read_curve, table_and_scale};

/// `KEY=VALUE`, as it was typed.
#[derive(Clone, Debug)]
pub struct Change {
    key: String,
    value: String,
}

impl FromStr for Change {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (key, value) =
            text.split_once('=').ok_or("write KEY=VALUE, as in layer1.slope=-4.5")?;
        Ok(Self { key: key.nfc().collect(), value: value.trim().trim_matches('"').to_owned() })
    }
}

impl Change {
    /// The key in lower case, without its part, if it ends in a modulator's `points`.
    fn drawing_key(&self) -> Option<String> {
        let key = self.key.trim().to_lowercase();
        let own = &key[key.rfind("mod")?..];
        Drawing::modulator_of(own).map(|_| own.to_owned())
    }

    /// The layer whose `points` it sets.
    fn curve_layer(&self) -> Option<usize> {
        let typed = format!(".{}", self.key.trim().to_lowercase());
        (0..LAYERS).find(|layer| typed.ends_with(&format!(".layer{}.points", layer + 1)))
    }

    /// The part whose `points` it sets. They are no parameter, so it is found by a `neighbor` that is one.
    fn part_of_points(&self, neighbor: &str, sound: &Sound) -> Result<usize, Error> {
        let key = self.key.trim().to_lowercase();
        let knob = sound.find(&format!("{}{neighbor}", key.trim_end_matches("points")))?;
        Ok(knob.part().unwrap_or(0))
    }
}

/// Splits `PRESET[=DB]` into the sound and its level in a scene.
pub fn with_level(text: &str) -> Result<(PathBuf, f32), String> {
    let (min, max) = Mix::Level.of(0).param().domain().range();
    // A file may have an equals sign in its name.
    match text.rsplit_once('=').filter(|_| !Path::new(text).is_file()) {
        Some((name, level)) => units::number(min.into()..=max.into(), &["db"])(level)
            .map(|db| (name.into(), db as f32))
            .map_err(|problem| format!("for the level in dB after `=`, {problem}")),
        None => Ok((text.into(), 0.0)),
    }
}

/// A sound, with what has gone into it.
#[derive(Debug, Default)]
pub struct Draft {
    /// As it stands.
    pub sound: Sound,
    /// The file that it was first read from.
    pub file: Option<PathBuf>,
    /// The other files that were read for it.
    pub inputs: Inputs,
    /// What is worth knowing of how names and tables were read.
    pub notes: Vec<String>,
    /// The keys whose lanes on the timeline a change has replaced by one value.
    pub lost_lanes: Vec<String>,
    /// Each knob that the user set, in a file or by typing.
    settings: Vec<Knob>,
}

impl From<Sound> for Draft {
    fn from(sound: Sound) -> Self {
        Self { sound, ..Self::default() }
    }
}

impl Draft {
    /// The sound with this name or path.
    pub fn load(library: &Library, name: &Path, purpose: Purpose) -> Result<Self, Error> {
        let location = library.locate(name)?;
        let mut draft = Self::from(location.read()?);
        draft.notes.extend(library.shadowed(name).map(|path| {
            format!(
                "this is the factory's sound; for yours, rename {} or give its path",
                path.display()
            )
        }));
        if let Location::File(path) = location {
            let unused = no_effect::unused_settings(&draft.sound.first().patch, purpose);
            // A scene's parts may come from the factory, whose unused settings wait for a macro.
            let unused = unused.into_iter().filter(|_| !draft.sound.is_scene());
            (draft.settings, draft.file) =
                (unused.map(|id| Knob::Part(0, id)).collect(), Some(path));
        }
        Ok(draft)
    }

    /// A `sound` that was made from the recording at `path`.
    pub fn of_recording(sound: Sound, path: &Path) -> Self {
        let mut draft = Self::from(sound);
        draft.inputs.add("noise", path);
        draft
    }

    /// Counts the files that `other` was read from among its own inputs.
    pub fn keep_files_of(&mut self, other: &mut Self) {
        other.file.iter().for_each(|path| self.inputs.add("added preset", path));
        self.inputs.append(&mut other.inputs);
    }

    /// Adds the parts of `other`, each moved by `level_db`.
    pub fn add(&mut self, mut other: Self, level_db: f32) -> Result<(), Error> {
        let first = self.sound.parts().len();
        self.keep_files_of(&mut other);
        self.sound.add(other.sound, level_db)?;
        self.settings
            .extend(other.settings.iter().filter_map(|it| it.moved(|part| Some(first + part))));
        self.notes.extend(other.notes);
        Ok(())
    }

    /// Makes a change where its key [leads](Sound::find). That knob leaves the timeline.
    pub fn change(&mut self, change: &Change) -> Result<(), Error> {
        if let Some(key) = change.drawing_key() {
            let part = change.part_of_points("shape", &self.sound)?;
            let set = self.sound.parts_mut()[part].patch.set_text(&key, &change.value);
            return Ok(
                set.map_err(|problem| sough_synth::Error::Other(format!("`{key}`: {problem}")))?
            );
        }
        if let Some(layer) = change.curve_layer() {
            let part = change.part_of_points("source", &self.sound)?;
            return self.set_curve(part, layer, &change.value);
        }
        let knob = self.sound.find(&change.key)?;
        self.sound.set(knob, knob.param().parse(&change.value)?);
        if let Some((part, Mix::Key)) = Mix::locate(knob.param().id()) {
            self.sound.set_trigger_key(part, self.sound.get(knob) as u8);
        }
        if self.sound.timeline.iter().any(|lane| lane.knob == knob) {
            let key = printable(change.key.trim());
            self.notes
                .push(format!("`{key}` is set to one value, so the timeline no longer moves it"));
            self.lost_lanes.push(key);
        }
        self.claim(knob);
        Ok(())
    }

    /// Gives a layer the points of a list or of a table, either of which may be followed by its scale.
    fn set_curve(&mut self, part: usize, layer: usize, text: &str) -> Result<(), Error> {
        let (path, scale) = table_and_scale(text);
        let patch = &mut self.sound.parts_mut()[part].patch;
        let points = if text.starts_with('[') && !path.is_file() {
            let Some(scale) = scale else {
                return Ok(patch.set_text(&format!("layer{}.points", layer + 1), text)?);
            };
            listed_curve(&path.to_string_lossy(), scale).map_err(sough_synth::Error::Other)?
        } else {
            let curve = read_curve(&path, scale)?;
            self.inputs.add("table", &path);
            self.notes.push(curve.reading);
            curve.points
        };
        match scale {
            Some(Scale::Absolute) => Ok(patch.set_absolute_points(layer, &points)?),
            _ => patch.set_points(layer, &points).map_err(invalid(&path)),
        }
    }

    /// Puts lanes on the timeline: `KEY=VALUE@TIME,…`, `KEY=FILE.csv` with a time and a value in each
    /// row, or `FILE.csv` whose header names a key for each other column. Bars and beats need a `bpm`.
    pub fn automate(&mut self, texts: &[String], bpm: Option<f64>) -> Result<(), Error> {
        let mut lanes = Vec::new();
        for text in texts {
            automation::lane_table(text).into_iter().for_each(|it| self.inputs.add("table", it.1));
            lanes.extend(automation::load(text, &self.sound, bpm)?);
        }
        for (index, lane) in lanes.iter().enumerate() {
            if lanes[..index].iter().any(|other| other.knob == lane.knob) {
                let key = lane.knob.param().key();
                let problem = format!("`{key}` is automated twice; give all its points at once");
                return Err(sough_synth::Error::Other(problem).into());
            }
            self.claim(lane.knob);
        }
        self.sound.timeline.extend(lanes);
        Ok(())
    }

    fn claim(&mut self, knob: Knob) {
        self.sound.timeline.retain(|lane| lane.knob != knob);
        self.settings.push(knob);
    }

    /// The later parts whose seeds the user has set.
    pub fn seeded_parts(&self) -> Vec<usize> {
        let is_set = |&part: &usize| self.settings.contains(&Knob::Part(part, Global::Seed.into()));
        (1..self.sound.parts().len()).filter(is_set).collect()
    }

    /// Gives every part a seed, by default from the sound's own. Returns the seed if it had to be drawn.
    pub fn seed(&mut self, seed: Option<u32>) -> Option<u32> {
        let drawn = (seed.unwrap_or(self.sound.seed()) == 0).then(draw_seed);
        // A seed that is printed must give the same sound when it is typed.
        if let Some(seed) = drawn.or(seed) {
            let before = self.sound.clone();
            self.sound.set_seed(seed);
            for part in self.seeded_parts() {
                self.sound.parts_mut()[part].clone_from(&before.parts()[part]);
            }
        }
        self.sound.separate_seeds();
        drawn
    }

    /// Like [`seed`](Self::seed), but a seed of 0 stays, so that each render draws its own. That
    /// replaces the seeds of all parts, so it returns a warning if the user has set one of those.
    pub fn seed_without_drawing(&mut self, seed: Option<u32>) -> Option<String> {
        match seed {
            Some(0) => self.sound.parts_mut().iter_mut().for_each(|part| part.patch.set_seed(0)),
            Some(_) => _ = self.seed(seed),
            None => {}
        }
        let part = *self.seeded_parts().first().filter(|_| self.sound.seed() == 0)?;
        Some(format!(
            "`{}.seed` has no effect, because each render draws a seed for every part; add <seed>, \
             or set a layer's `seed`",
            part + 1
        ))
    }

    /// One sentence for each setting that has no effect on `purpose`.
    pub fn warnings(&self, purpose: Purpose) -> Vec<String> {
        let of_part = |(index, part): (usize, &sough_synth::Part)| {
            let own = Vec::from_iter(self.settings.iter().filter_map(|knob| knob.in_part(index)));
            let name = if self.sound.is_scene() { printable(&part.name) + ": " } else { "".into() };
            no_effect::warnings(&part.patch, &own, purpose)
                .into_iter()
                .map(move |it| name.clone() + &it)
        };
        let is_idle = |knob: &&Knob| {
            knob.scene_macro().is_some_and(|index| {
                self.sound.links().iter().all(|link| link.from != Driver::Macro(index))
            })
        };
        let idle = self
            .settings
            .iter()
            .filter(is_idle)
            .map(|knob| format!("`{knob}` has no effect, because no link reads it"));
        self.sound.parts().iter().enumerate().flat_map(of_part).chain(idle).collect()
    }
}
