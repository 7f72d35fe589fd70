//! `--set KEY=VALUE`: one change to a preset, by a parameter's key or by a macro's name.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use sough_synth::{Knob, LAYERS, Mix, ParamId, Preset, nearest};

use crate::files::invalid;
use crate::units::printable;
use crate::{Error, Scale, find_key, normalized, params, read_curve, simplified, table_and_scale};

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
    /// The table that it reads, if it gives a layer's `points` as a file.
    pub fn table(&self) -> Option<(PathBuf, Option<Scale>)> {
        let is_list = self.value.starts_with('[') && !Path::new(&self.value).is_file();
        self.curve_layer().filter(|_| !is_list).map(|_| table_and_scale(&self.value))
    }

    /// Makes the change where its key [leads](find_key), and tells which knob it reached. For a
    /// layer's `points` that is the layer's `source`. `on_note` hears how a table was read.
    pub fn apply(&self, mix: &mut Mix, on_note: &mut dyn FnMut(String)) -> Result<Knob, Error> {
        let wrong = |cause: sough_synth::Error| Error::Change { cause: cause.into(), macros: None };
        let Some(layer) = self.curve_layer() else {
            let knob = find_key(mix, &self.key)?;
            mix.set(knob, knob.param().parse(&self.value).map_err(wrong)?);
            return Ok(knob);
        };
        let key = self.key.trim().to_lowercase();
        let knob = find_key(mix, &format!("{}source", key.trim_end_matches("points")))?;
        let patch = &mut mix.parts_mut()[knob.part().unwrap_or(0)].preset.patch;
        if let Some((path, scale)) = self.table() {
            let curve = read_curve(&path, scale)?;
            patch.set_points(layer, &curve.points).map_err(invalid(&path))?;
            on_note(curve.reading);
        } else {
            patch.set_text(&curve_key(layer), &self.value).map_err(wrong)?;
        }
        Ok(knob)
    }

    /// The layer whose `points` it sets, which are no parameter.
    fn curve_layer(&self) -> Option<usize> {
        let typed = format!(".{}", self.key.trim().to_lowercase());
        (0..LAYERS).find(|&layer| typed.ends_with(&format!(".{}", curve_key(layer))))
    }
}

fn curve_key(layer: usize) -> String {
    format!("layer{}.points", layer + 1)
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
    let curves: [String; LAYERS] = std::array::from_fn(curve_key);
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
