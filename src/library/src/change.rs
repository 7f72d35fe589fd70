//! `--set KEY=VALUE`: one change to a preset, by a parameter's key or by a macro's name.

use std::str::FromStr;

use sough_synth::{LAYERS, Mix, ParamId, Preset, nearest};

use crate::units::printable;
use crate::{Error, find_key, normalized, params, points, simplified};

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
    /// Makes the change, and tells which parameter it reached. For a layer's `points`, which take
    /// a list or the path of a table, that is the layer's `source`.
    pub fn apply(&self, preset: &mut Preset) -> Result<ParamId, Error> {
        let id = find(preset, &self.parameter_key())?;
        self.set(preset, id).map(|()| id)
    }

    /// Makes the change in the part of `mix` that its key [leads to](find_key), and tells which part
    /// and parameter it reached.
    pub fn apply_to_mix(&self, mix: &mut Mix) -> Result<(usize, ParamId), Error> {
        let (part, id) = find_key(mix, &self.parameter_key())?;
        self.set(&mut mix.parts_mut()[part].preset, id).map(|()| (part, id))
    }

    /// The key, with a layer's `source` in place of its `points`, which are no parameter.
    fn parameter_key(&self) -> String {
        let key = self.key.trim().to_lowercase();
        match key.strip_suffix("points").filter(|_| points::layer_of(&key).is_some()) {
            Some(section) => format!("{section}source"),
            None => self.key.clone(),
        }
    }

    fn set(&self, preset: &mut Preset, id: ParamId) -> Result<(), Error> {
        if let Some(layer) = points::layer_of(&self.key) {
            return points::change(preset, layer, &self.value);
        }
        let set = preset.patch.set_text(id.param().key(), &self.value);
        set.map_err(|cause| Error::Change { cause: cause.into(), macros: None })
    }
}

/// The parameter with this key, or else the macro with this name.
pub(crate) fn find(preset: &Preset, key: &str) -> Result<ParamId, Error> {
    find_or_suggest(preset, key)
        .map_err(|cause| Error::Change { cause: cause.into(), macros: macro_keys(&preset.macros) })
}

fn find_or_suggest(preset: &Preset, key: &str) -> Result<ParamId, sough_synth::Error> {
    let found = ParamId::find(key);
    let Err(sough_synth::Error::Key { key, nearest: nearest_key }) = found else { return found };
    let (typed, names) = (normalized(&key), preset.macros.clone().map(|name| normalized(&name)));
    if let Some(index) = names.iter().position(|name| !name.is_empty() && *name == typed) {
        return ParamId::find(&format!("macro{}", index + 1));
    }
    // `cutoff` lacks only its section, so it is no mistyped macro.
    let is_unqualified = params::named(&typed).next().is_some();
    let curves: [String; LAYERS] = std::array::from_fn(points::key);
    let candidates = names.iter().chain(&nearest_key).chain(&curves).map(String::as_str);
    let closer = nearest(&typed, candidates).filter(|_| !is_unqualified).map(printable);
    Err(sough_synth::Error::Key { key, nearest: closer.or(nearest_key) })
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
