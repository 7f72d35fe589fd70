//! Mixes by name and in files, and keys that reach into one of their parts.

use std::path::{Path, PathBuf};

use sough_synth::{Knob, MAX_MIX_BYTES, MAX_PRESET_BYTES, Mix, Part};

use crate::files::{invalid, read_text};
use crate::units::{self, printable};
use crate::{Error, Library, Location, change, normalized, output};

/// Reads a mix's file, or a preset's as a mix of one part that is named after the file.
pub fn read_mix(path: &Path) -> Result<Mix, Error> {
    let text = read_text(path, MAX_MIX_BYTES)?;
    let is_preset = !Mix::is_mix(&text);
    if is_preset && text.len() > MAX_PRESET_BYTES {
        return Err(Error::TooLarge { path: path.to_owned(), limit: MAX_PRESET_BYTES });
    }
    let mut mix = Mix::from_toml(&text).map_err(invalid(path))?;
    if is_preset {
        mix.parts_mut()[0].name =
            normalized(&path.file_stem().unwrap_or_default().to_string_lossy());
    }
    Ok(mix)
}

/// Writes a mix's file, or a preset's if it is no more than that. A failure leaves an existing file
/// as it was.
pub fn write_mix(path: &Path, mix: &Mix) -> Result<(), Error> {
    let text = mix.to_toml();
    // What could not be read back must not be written.
    Mix::from_toml(&text).map_err(invalid(path))?;
    output::replace(path, text.as_bytes())
        .map_err(|cause| Error::Write { path: path.to_owned(), cause })
}

pub(crate) fn holds_mix(path: &Path) -> bool {
    read_text(path, MAX_MIX_BYTES).is_ok_and(|text| Mix::is_mix(&text))
}

impl Location {
    /// Reads the mix, or the preset as a mix of one part.
    pub fn read_mix(&self) -> Result<Mix, Error> {
        match self {
            Self::Factory(factory) => Ok(Part::new(factory.name(), factory.preset()).into()),
            Self::File(path) => read_mix(path),
        }
    }
}

impl Library {
    /// Like [`load`](Self::load), for a mix or a preset.
    pub fn load_mix(&self, name_or_path: impl AsRef<Path>) -> Result<Mix, Error> {
        self.locate(name_or_path)?.read_mix()
    }

    /// The user's mixes, each with its name and its file. [`entries`](Self::entries) leaves them out.
    pub fn mixes(&self) -> Vec<(String, PathBuf)> {
        self.files().into_iter().filter(|(_, path)| holds_mix(path)).collect()
    }

    /// Saves `mix` in the file [for](Self::path_for) `name`, replacing what is there.
    pub fn save_mix(&self, name: &str, mix: &Mix) -> Result<PathBuf, Error> {
        self.create_folder()?;
        let path = self.path_for(name);
        write_mix(&path, mix).map(|()| path)
    }
}

/// Splits `PRESET[=DB]` into the preset and its level in a mix.
pub fn with_level(text: &str) -> Result<(PathBuf, f32), String> {
    let (min, max) = Part::LEVELS_DB.into_inner();
    // A file may have an equals sign in its name.
    match text.rsplit_once('=').filter(|_| !Path::new(text).is_file()) {
        Some((name, level)) => units::number(min.into()..=max.into(), &["db"])(level)
            .map(|db| (name.into(), db as f32))
            .map_err(|problem| format!("for the level in dB after `=`, {problem}")),
        None => Ok((text.into(), 0.0)),
    }
}

/// The knob that a key or a macro's name stands for. It may open with a part's name or its number
/// from 1, as in `rain.volume` or `2.volume`. Without either it belongs to the first part, except that
/// the `volume` of a mix is that of the whole.
pub fn find_key(mix: &Mix, key: &str) -> Result<Knob, Error> {
    if mix.is_mixed() && key.trim().eq_ignore_ascii_case("volume") {
        return Ok(Knob::Volume);
    }
    let unprefixed = change::find(mix.first(), key);
    let Err(error) = unprefixed else { return unprefixed.map(|id| Knob::Part(0, id)) };
    // A part's name may hold dots too.
    for (dot, _) in key.rmatch_indices('.') {
        let (prefix, rest) = (normalized(&key[..dot]), &key[dot + 1..]);
        let parts = || mix.parts().iter().enumerate();
        let numbered = parts().find(|(index, _)| (index + 1).to_string() == prefix);
        let named: Vec<_> = parts().filter(|(_, part)| normalized(&part.name) == prefix).collect();
        match (numbered, &named[..]) {
            (Some((index, part)), _) | (None, &[(index, part)]) => {
                return change::find(&part.preset, rest).map(|id| Knob::Part(index, id));
            }
            (None, [_, (second, _), ..]) => {
                let (name, number, rest) = (printable(&prefix), second + 1, printable(rest));
                return Err(Error::Part(format!(
                    "several parts are called `{name}`; use a number, as in `{number}.{rest}`"
                )));
            }
            (None, []) => {}
        }
    }
    if mix.parts().len() == 1 {
        return Err(error);
    }
    let names: Vec<_> = mix.parts().iter().map(|part| printable(normalized(&part.name))).collect();
    Err(Error::Part(format!(
        "{error}\nFor a part after the first, put its name or number in front, as in `2.volume`. \
         The parts are {}.",
        names.join(", ")
    )))
}
