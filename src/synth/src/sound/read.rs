//! Reads a sound of any format so far, naming the line of any fault.
//!
//! The keys of a preset stand at the top of its text, and those of a scene's parts each in a
//! `[[part]]`. In format 1 such a part held its preset as text, under `preset`.

use std::collections::HashSet;

use sough_support::{nearest, shorten};
use toml::Value;
use toml::de::{DeTable, DeValue};

use super::{About, FORMAT, Factory, Lane, MAX_SOUND_BYTES, Part, Sound, simplified};
use crate::error::Error;
use crate::modulation::drawing::Drawing;
use crate::params::table::{Global, Mix, Mode};
use crate::params::{MAX_PARTS, Param, Section};
use crate::patch::DataKey;

/// Keys that a preset has beside its parameters.
const OWN_KEYS: [&str; 10] = [
    "dry",
    "duck",
    "format",
    "name",
    "category",
    "description",
    "tags",
    "macros",
    "tuning.scale",
    "tuning.keymap",
];

/// A value with its whole key in lower case, and the offset of that key in the text.
struct Entry<'a> {
    key: String,
    offset: usize,
    value: &'a DeValue<'a>,
}

/// A problem, and the offset in the text where it lies.
type Fault = (usize, String);

impl Sound {
    /// Reads a sound. Keys and choices may be in any letter case, and a number may be written as
    /// text with its unit, like `"250 ms"`.
    pub fn from_toml(text: &str) -> Result<Self, Error> {
        Self::from_recipe(text, None)
    }

    pub(super) fn parse(text: &str, may_have_parts: bool) -> Result<Self, Error> {
        if text.len() > MAX_SOUND_BYTES {
            return Err(Error::Other(format!("a sound may have {} MiB", MAX_SOUND_BYTES >> 20)));
        }
        let table = DeTable::parse(text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            (offset, pasting_hint(text, offset).unwrap_or(error.message()).to_owned())
        });
        if table.as_ref().is_ok_and(|table| table.get_ref().is_empty()) {
            return Err(Error::Other(format!(
                "it is empty; a sound opens with `format = {FORMAT}`"
            )));
        }
        table.and_then(|table| Self::read(table.get_ref(), may_have_parts)).map_err(
            |(offset, problem)| {
                let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
                Error::Line { line, problem }
            },
        )
    }

    fn read(table: &DeTable, may_have_parts: bool) -> Result<Self, Fault> {
        let mut entries = entries(table)?;
        let lanes = Vec::from_iter(entries.extract_if(.., |it| it.key.starts_with("timeline.")));
        let is_scene = may_have_parts && entries.iter().any(|it| it.key == "part");
        let links = entries.extract_if(.., |it| it.key == "link" && is_scene).next();
        let parts = entries.extract_if(.., |it| it.key == "part" && may_have_parts).next();
        let mut sound = Self::default();
        for entry in &entries {
            let taken = match entry.key.as_str() {
                "format" => entry.text().and_then(|text| check_format(&text)),
                "dry" | "duck" => sound.take(entry),
                _ if parts.is_some() => sound.take(entry),
                _ => sound.parts[0].take(entry, "name"),
            };
            taken.map_err(|error| entry.fault(error))?;
        }
        sound.parts[0].name = simplified(&sound.parts[0].about.title);
        if let Some(entry) = parts {
            let tables = entry.value.as_array().filter(|it| (1..=MAX_PARTS).contains(&it.len()));
            let form = || {
                entry
                    .fault(format_args!("a scene has from 1 to {MAX_PARTS} parts, each a [[part]]"))
            };
            sound.parts.clear();
            for (table, number) in tables.ok_or_else(form)?.iter().zip(1..) {
                let part = Part::read(
                    table.get_ref().as_table().ok_or_else(form)?,
                    number - 1,
                    table.span().start,
                );
                sound
                    .parts
                    .push(part.map_err(|(at, problem)| (at, format!("part {number}: {problem}")))?);
            }
        }
        links.iter().try_for_each(|links| sound.take_links(links))?;
        lanes.iter().try_for_each(|lane| sound.take_lane(lane).map_err(|it| lane.fault(it)))?;
        Ok(sound)
    }

    /// Takes a key of a scene as a whole.
    fn take(&mut self, entry: &Entry) -> Result<(), Error> {
        let key = if entry.key == "volume" { "scene.volume" } else { &entry.key };
        match Param::of_scene()[..self.values.len()].iter().find(|param| param.key() == key) {
            Some(param) => self.set(param.id(), param.parse(&entry.text()?)?),
            _ if self.about.take(entry, "name")? => {}
            _ if key == "macros" => self.macros = entry.names()?,
            _ => {
                let Some(name) = key.strip_prefix("modulators.") else {
                    let key = shorten(key);
                    return Err(Error::Other(format!(
                        "a scene has no key `{key}`; those of a part go under its [[part]]"
                    )));
                };
                self.add_modulator(name, &entry.text()?)?;
            }
        }
        Ok(())
    }

    fn take_links(&mut self, all: &Entry) -> Result<(), Fault> {
        let form = "a [[link]] takes `from`, `to` and `points`, like [[0, -20], [1, 0]]";
        for table in all.value.as_array().ok_or_else(|| all.fault(form))? {
            let fault = || (table.span().start, form.to_owned());
            let entries = entries(table.get_ref().as_table().ok_or_else(fault)?)?;
            let found = ["from", "to", "points"].map(|key| entries.iter().find(|it| it.key == key));
            let ([Some(from), Some(to), Some(points)], 3) = (found, entries.len()) else {
                return Err(fault());
            };
            let driver =
                from.text().and_then(|name| self.driver(&name)).map_err(|it| from.fault(it))?;
            let link =
                to.text().and_then(|key| self.find(&key)).and_then(|knob| self.link(driver, knob));
            let pairs = pairs(points.value).ok_or_else(|| points.fault(form))?;
            let pairs = pairs.iter().map(|pair| pair.each_ref().map(String::as_str));
            link.map_err(|it| to.fault(it))?.set_points(pairs).map_err(|it| points.fault(it))?;
        }
        Ok(())
    }

    fn take_lane(&mut self, entry: &Entry) -> Result<(), Error> {
        let mut lane = Lane::new(&entry.key["timeline.".len()..], self)?;
        let form =
            || Error::Other("a lane takes times with values, like [[0, -24], [20, 0]]".into());
        for [time, value] in pairs(entry.value).ok_or_else(form)? {
            lane.push(&time, &value, None).map_err(Error::Other)?;
        }
        if self.timeline.iter().any(|other| other.knob == lane.knob) {
            return Err(Error::Other(format!("`{}` has two lanes; keep one", lane.knob)));
        }
        self.timeline.push(lane);
        Ok(())
    }
}

impl Part {
    /// Reads the `[[part]]` that begins at `offset`.
    fn read(table: &DeTable, index: usize, offset: usize) -> Result<Self, Fault> {
        let (mut part, mut name, entries) = (Self::default(), None, entries(table)?);
        if entries.iter().all(|entry| ["name", "level"].contains(&entry.key.as_str())) {
            return Err((offset, "give it `factory = \"NAME\"`, or the keys of a preset".into()));
        }
        for entry in &entries {
            let mut take = || {
                match entry.key.as_str() {
                    "factory" | "preset" => part = entry.base()?,
                    "name" => name = Some(entry.text()?),
                    key => match Mix::FIELDS.iter().find(|it| it.of(index).param().name() == key) {
                        Some(&field) => {
                            part.mix[field as usize] =
                                field.of(index).param().parse(&entry.text()?)?
                        }
                        None => part.take(entry, "title")?,
                    },
                }
                Ok(())
            };
            take().map_err(|error: Error| entry.fault(error))?;
        }
        if part.mix[Mix::Key as usize] > 0.0 && entries.iter().all(|entry| entry.key != "mode") {
            part.patch.set(Global::Mode, Mode::Keys.into());
        }
        part.name = name.unwrap_or_else(|| simplified(&part.about.title));
        Ok(part)
    }

    /// Takes a key of a preset, whose title stands under `title_key`.
    fn take(&mut self, entry: &Entry, title_key: &str) -> Result<(), Error> {
        let Entry { key, value, .. } = entry;
        let within = |error: Error| Error::Other(format!("in `{key}`, {error}"));
        match key.as_str() {
            _ if self.about.take(entry, title_key)? => {}
            "macros" => self.macros = entry.names()?,
            "tuning.scale" => self.set_scale(Some(&entry.text()?)).map_err(within)?,
            "tuning.keymap" => self.set_keymap(Some(&entry.text()?)).map_err(within)?,
            _ => match (Drawing::modulator_of(key), DataKey::find(key)) {
                (Some(index), _) => {
                    self.patch.set_drawing(index, Drawing::read(&owned(value)).map_err(within)?)
                }
                (_, Some(data)) => self.patch.set_data(data, &owned(value))?,
                _ => {
                    // A misspelled key is the likelier fault in a line with a list.
                    let set = self.patch.set_text(key, &as_text(value).unwrap_or_default());
                    if !matches!(set, Err(Error::Key { .. })) {
                        entry.text()?;
                    }
                    set.map_err(suggest_own_keys)?
                }
            },
        }
        Ok(())
    }
}

impl About {
    /// Takes the entry if it is one of its keys, and says whether it was.
    fn take(&mut self, entry: &Entry, title_key: &str) -> Result<bool, Error> {
        match entry.key.as_str() {
            "category" => self.category = entry.text()?,
            "description" => self.description = entry.text()?,
            "tags" => {
                let form = || Error::Other("`tags` takes words, like [\"sea\", \"beach\"]".into());
                self.tags = texts(entry.value).ok_or_else(form)?
            }
            key if key == title_key => self.title = entry.text()?,
            _ => return Ok(false),
        }
        Ok(true)
    }
}

impl Entry<'_> {
    fn fault(&self, problem: impl ToString) -> Fault {
        (self.offset, problem.to_string())
    }

    fn text(&self) -> Result<String, Error> {
        let single = || Error::Other(format!("`{}` takes a single value", shorten(&self.key)));
        as_text(self.value).ok_or_else(single)
    }

    fn names<const MOST: usize>(&self) -> Result<[String; MOST], Error> {
        let names = texts(self.value).filter(|names| names.len() <= MOST).ok_or_else(|| {
            Error::Other(format!(
                "`macros` takes up to {MOST} names, like [\"Gusts\", \"Distance\"]"
            ))
        })?;
        Ok(std::array::from_fn(|at| names.get(at).cloned().unwrap_or_default()))
    }

    /// The preset that a part starts from, by its name in the factory or as text.
    fn base(&self) -> Result<Part, Error> {
        let text = self.text()?;
        let unknown = || Error::Other(format!("no factory preset is called `{}`", shorten(&text)));
        let mut sound = match self.key.as_str() {
            "factory" => Factory::find(&text).ok_or_else(unknown)?.sound(),
            _ => Sound::parse(&text, false)
                .map_err(|it| Error::Other(format!("in `preset`, {it}")))?,
        };
        match sound.is_scene() {
            true => Err(Error::Other("a part holds one preset, and this is a scene".into())),
            false => Ok(sound.parts.swap_remove(0)),
        }
    }
}

/// The entries of a table and of its sections. What all others depend on comes first.
fn entries<'a>(table: &'a DeTable<'a>) -> Result<Vec<Entry<'a>>, Fault> {
    let (mut entries, mut seen) = (Vec::new(), HashSet::new());
    flatten(table, "", &mut entries);
    let is_later = |entry: &Entry| !["format", "factory", "preset"].contains(&entry.key.as_str());
    entries.sort_by_key(|it| (is_later(it), it.offset));
    match entries.iter().find(|entry| !seen.insert(entry.key.replace("preset", "factory"))) {
        Some(entry) => {
            Err(entry.fault(format_args!("`{}` is set twice; keep one", shorten(&entry.key))))
        }
        None => Ok(entries),
    }
}

/// What copying from a web page or a word processor has left in the line at `offset`, where the
/// parser's own message would puzzle, since the line looks right.
fn pasting_hint(text: &str, offset: usize) -> Option<&'static str> {
    let start = text.get(..offset)?.rfind('\n').map_or(0, |end| end + 1);
    let line = text[start..].lines().next()?.split(['#', '"']).next()?;
    line.chars().find_map(|character| match character {
        '`' => Some("remove the backticks; they are Markdown, and no part of the preset"),
        '“' | '”' | '‘' | '’' | '„' => {
            Some("there is a curly quote here; type a straight one, \"")
        }
        '−' | '–' => Some("there is a dash here in place of a minus; type -"),
        _ if character.is_whitespace() && !character.is_ascii() => {
            Some("there is a no-break or other special space here; type a plain one")
        }
        _ => None,
    })
}

fn flatten<'a>(table: &'a DeTable<'a>, prefix: &str, entries: &mut Vec<Entry<'a>>) {
    for (name, value) in table {
        let key = format!("{prefix}{}", name.get_ref().to_lowercase());
        match value.get_ref() {
            DeValue::Table(inner)
                if key != "part" && (prefix.is_empty() || key.starts_with("timeline.")) =>
            {
                flatten(inner, &format!("{}.", shorten(&key)), entries)
            }
            value => entries.push(Entry { key, offset: name.span().start, value }),
        }
    }
}

fn texts(value: &DeValue) -> Option<Vec<String>> {
    value.as_array()?.iter().map(|item| as_text(item.get_ref())).collect()
}

fn pairs(value: &DeValue) -> Option<Vec<[String; 2]>> {
    let pairs = value.as_array().filter(|pairs| !pairs.is_empty())?;
    pairs.iter().map(|pair| texts(pair.get_ref())?.try_into().ok()).collect()
}

fn as_text(value: &DeValue) -> Option<String> {
    Some(match value {
        DeValue::String(text) => text.to_string(),
        DeValue::Integer(number) => {
            i64::from_str_radix(number.as_str(), number.radix()).ok()?.to_string()
        }
        DeValue::Float(number) => number.as_str().to_owned(),
        DeValue::Boolean(on) => on.to_string(),
        _ => return None,
    })
}

/// A number that is out of range becomes NaN, which whoever reads it refuses. Keys are in lower case.
fn owned(value: &DeValue) -> Value {
    match value {
        DeValue::String(text) => Value::String(text.to_string()),
        DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
            .map_or(Value::Float(f64::NAN), Value::Integer),
        DeValue::Float(number) => Value::Float(number.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::Boolean(on) => Value::Boolean(*on),
        DeValue::Datetime(time) => Value::Datetime(*time),
        DeValue::Array(items) => {
            Value::Array(items.iter().map(|item| owned(item.get_ref())).collect())
        }
        DeValue::Table(table) => Value::Table(
            table
                .iter()
                .map(|(key, item)| (key.get_ref().to_lowercase(), owned(item.get_ref())))
                .collect(),
        ),
    }
}

fn check_format(text: &str) -> Result<(), Error> {
    match text.trim().parse::<f64>() {
        Ok(format) if (1..=FORMAT).any(|known| format == f64::from(known)) => Ok(()),
        Ok(format) if format > f64::from(FORMAT) => Err(Error::Other(format!(
            "format {format} comes from a newer Sough; this one reads format {FORMAT}, so update it"
        ))),
        _ => Err(Error::Other(format!("`format` should be {FORMAT}"))),
    }
}

fn suggest_own_keys(error: Error) -> Error {
    let Error::Key { key, nearest: parameter } = error else { return error };
    let name = key.rsplit('.').next().unwrap_or_default();
    let top_level = |other: &str| other == name && other != key;
    if OWN_KEYS.into_iter().chain(Param::all().iter().map(Param::key)).any(top_level) {
        return Error::Other(format!("`{name}` belongs at the top, before the first [section]"));
    }
    let own = nearest(&key, parameter.as_deref().into_iter().chain(OWN_KEYS));
    let own =
        own.filter(|own| OWN_KEYS.contains(own) && Param::all().iter().all(|it| it.name() != key));
    Error::Key { nearest: own.map(str::to_owned).or(parameter), key }
}
