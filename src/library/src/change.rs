//! `--set KEY=VALUE`: one change to a preset, by a parameter's key or by a macro's name.

use std::str::FromStr;

use sough_synth::{ParamId, Preset};

use crate::units::printable;
use crate::{Error, simplified};

/// A change as it was typed.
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
        Ok(Self { key: key.to_owned(), value: value.trim().trim_matches('"').to_owned() })
    }
}

impl Change {
    /// Makes the change, and tells which parameter it reached.
    pub fn apply(&self, preset: &mut Preset) -> Result<ParamId, Error> {
        let is_named =
            |name: &String| !name.is_empty() && simplified(name) == simplified(&self.key);
        let id = ParamId::find(&self.key).or_else(|cause| {
            match preset.macros.iter().position(is_named) {
                Some(index) => ParamId::find(&format!("macro{}", index + 1)),
                None => Err(cause),
            }
        });
        let id = id.map_err(|cause| Error::Change {
            cause: cause.into(),
            macros: macro_keys(&preset.macros),
        })?;
        let set = preset.patch.set_text(id.param().key(), &self.value);
        set.map(|()| id).map_err(|cause| Error::Change { cause: cause.into(), macros: None })
    }
}

/// A list of what a [`Change`] takes for each named macro, unless there is none.
pub fn macro_keys(names: &[String]) -> Option<String> {
    let key = |(name, number): (&String, usize)| match simplified(name) {
        key if ParamId::find(&key).is_ok() => format!("macro{number} ({key})"),
        key => key,
    };
    let keys: Vec<_> =
        names.iter().zip(1..).filter(|(name, _)| !name.is_empty()).map(key).collect();
    (!keys.is_empty()).then(|| printable(keys.join(", ")))
}
