//! Writes a preset with only what differs from the defaults.

use toml::Value;

use super::fields::{FORMAT, Preset};
use crate::params::{Domain, Param};
use crate::patch::DataKey;

impl Preset {
    /// The preset as text, which [`from_toml`](Self::from_toml) reads back unchanged.
    pub fn to_toml(&self) -> String {
        let mut lines = vec![format!("format = {FORMAT}")];
        let words = [
            ("name", &self.name),
            ("category", &self.category),
            ("description", &self.description),
        ];
        for (key, text) in words.into_iter().filter(|(_, text)| !text.is_empty()) {
            lines.push(format!("{key} = {}", Value::from(text.as_str())));
        }
        if self.macros.iter().any(|name| !name.is_empty()) {
            lines.push(format!("macros = {}", Value::from(self.macros.to_vec())));
        }

        let changed =
            Param::all().iter().filter(|param| self.patch.get(param.id()) != param.default());
        let params = changed.map(|param| {
            (param.section(), param.name(), literal(param, self.patch.get(param.id())))
        });
        let data = DataKey::all().filter_map(|key| {
            Some((key.section(), key.name(), self.patch.data[key.layer].write(key.source)?))
        });
        let (tables, lists): (Vec<_>, Vec<_>) = data.partition(|(.., value)| value.is_table());
        let lists = lists.iter().map(|(section, name, value)| (*section, *name, in_rows(value)));
        let tuning = [("scale", self.scale()), ("keymap", self.keymap())]
            .into_iter()
            .filter_map(|(name, text)| Some(("tuning", name, Value::from(text?).to_string())));

        // A section's parameters may lie apart in the table.
        let mut entries: Vec<_> = params.chain(lists).chain(tuning).collect();
        entries.sort_by_cached_key(|(section, ..)| {
            Param::all().iter().position(|param| param.section() == *section).unwrap_or(usize::MAX)
        });
        let mut open = "";
        for (section, name, value) in entries {
            if section != std::mem::replace(&mut open, section) {
                lines.push(format!("\n[{section}]"));
            }
            lines.push(format!("{name} = {value}"));
        }
        for (section, name, table) in &tables {
            lines.push(format!("\n[{section}.{name}]"));
            let fields = table.as_table().into_iter().flatten();
            lines.extend(fields.map(|(key, value)| format!("{key} = {}", in_rows(value))));
        }
        lines.join("\n") + "\n"
    }
}

fn literal(param: &Param, value: f32) -> String {
    match param.domain() {
        Domain::Choice { .. } | Domain::Target => {
            Value::from(param.format_exact(value)).to_string()
        }
        Domain::Toggle => (value > 0.0).to_string(),
        _ => param.format_exact(value),
    }
}

/// A list of more than a few lists gets a line for each.
fn in_rows(value: &Value) -> String {
    match value
        .as_array()
        .filter(|rows| rows.len() > 4 && rows.iter().all(|row| row.is_array() || row.is_table()))
    {
        Some(rows) => {
            format!("[\n{}]", rows.iter().map(|row| format!("  {row},\n")).collect::<String>())
        }
        None => value.to_string(),
    }
}
