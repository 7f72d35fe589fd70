//! Writes a preset with only what differs from the defaults.

use toml::Value;

use super::{FORMAT, Preset};
use crate::params::{Domain, Param};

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
        let tuning = [("scale", self.scale()), ("keymap", self.keymap())]
            .into_iter()
            .filter_map(|(name, text)| Some(("tuning", name, Value::from(text?).to_string())));
        let mut open = "";
        for (section, name, value) in params.chain(tuning) {
            if section != std::mem::replace(&mut open, section) {
                lines.push(format!("\n[{section}]"));
            }
            lines.push(format!("{name} = {value}"));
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
