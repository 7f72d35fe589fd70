//! Reads a preset, naming the line of any fault.

use std::collections::HashSet;

use toml::Value;
use toml::de::{DeTable, DeValue};

use super::fields::{FORMAT, MAX_PRESET_BYTES, Preset};
use crate::error::{Error, nearest, shorten};
use crate::params::table::Route;
use crate::params::{MACROS, Param, ROUTES, Section};
use crate::patch::DataKey;

/// Keys that a preset has beside its parameters.
const OWN_KEYS: [&str; 7] =
    ["format", "name", "category", "description", "macros", "tuning.scale", "tuning.keymap"];

/// A value with its whole key in lower case, and the offset of that key in the text.
struct Entry<'a> {
    key: String,
    offset: usize,
    value: &'a DeValue<'a>,
}

impl Preset {
    /// Reads a preset. Keys and choices may be in any letter case, and a number may be written as
    /// text with its unit, like `"250 ms"`.
    pub fn from_toml(text: &str) -> Result<Self, Error> {
        if text.len() > MAX_PRESET_BYTES {
            return Err(Error::Other(format!(
                "a preset may have at most {MAX_PRESET_BYTES} bytes"
            )));
        }
        let at = |offset: usize, problem: String| {
            let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
            Error::Line { line, problem }
        };
        let table = DeTable::parse(text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            at(offset, pasting_hint(text, offset).unwrap_or(error.message()).to_owned())
        })?;
        let mut entries = Vec::new();
        flatten(table.get_ref(), "", &mut entries);
        if entries.is_empty() {
            return Err(Error::Other(format!(
                "the preset is empty; it should open with `format = {FORMAT}`"
            )));
        }
        // The format comes first, since a newer one explains whatever else is unknown.
        entries.sort_by_key(|entry| (entry.key != "format", entry.offset));

        let (mut preset, mut seen) = (Self::default(), HashSet::new());
        for entry in &entries {
            if !seen.insert(&entry.key) {
                return Err(at(entry.offset, format!("`{}` is set twice; keep one", entry.key)));
            }
            preset.take(entry).map_err(|error| at(entry.offset, error.to_string()))?;
        }
        Ok(preset)
    }

    fn take(&mut self, Entry { key, value, .. }: &Entry) -> Result<(), Error> {
        let text = |value| {
            as_text(value)
                .ok_or_else(|| Error::Other(format!("`{}` takes a single value", shorten(key))))
        };
        let within = |error: Error| Error::Other(format!("in `{key}`, {error}"));
        match key.as_str() {
            "format" => check_format(&text(value)?)?,
            "name" => self.name = text(value)?,
            "category" => self.category = text(value)?,
            "description" => self.description = text(value)?,
            "macros" => {
                let names =
                    value.as_array().filter(|names| names.len() <= MACROS).ok_or_else(|| {
                        Error::Other(format!(
                            "`macros` takes up to {MACROS} names, like [\"Gusts\", \"Distance\"]"
                        ))
                    })?;
                for (slot, name) in self.macros.iter_mut().zip(names) {
                    *slot = text(name.get_ref())?;
                }
            }
            "tuning.scale" => self.set_scale(Some(&text(value)?)).map_err(within)?,
            "tuning.keymap" => self.set_keymap(Some(&text(value)?)).map_err(within)?,
            _ => match DataKey::find(key) {
                Some(data) => self.patch.set_data(data, &owned(value))?,
                None => {
                    // A misspelled key is the likelier fault in a line with a list.
                    let set = self.patch.set_text(key, &as_text(value).unwrap_or_default());
                    if !matches!(set, Err(Error::Key { .. })) {
                        text(value)?;
                    }
                    set.map_err(suggest_own_keys)?
                }
            },
        }
        Ok(())
    }

    /// Routes that name only one end and so do nothing, as messages for the preset's author.
    pub fn warnings(&self) -> Vec<String> {
        let warning = |index: usize| {
            let route = self.patch.values.section(index);
            let missing = match (route.is_on(Route::From), route.is_on(Route::To)) {
                (true, false) => Route::To,
                (false, true) => Route::From,
                _ => return None,
            };
            Some(format!(
                "route{} does nothing until `{}` is set",
                index + 1,
                missing.of(index).param().key()
            ))
        };
        (0..ROUTES).filter_map(warning).collect()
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
            DeValue::Table(inner) if prefix.is_empty() => {
                flatten(inner, &format!("{}.", shorten(&key)), entries)
            }
            value => entries.push(Entry { key, offset: name.span().start, value }),
        }
    }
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
    let own = nearest(&key, OWN_KEYS).filter(|own| strsim::damerau_levenshtein(own, &key) <= 2);
    Error::Key { nearest: own.map(str::to_owned).or(parameter), key }
}
