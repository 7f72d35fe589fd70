//! Reading and writing single files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use sough_synth::{MAX_PRESET_BYTES, Mix, Preset};

use crate::{Error, output};

/// A quarter of a preset's limit, so that a preset can always hold a scale and a keyboard map.
const MAX_TUNING_BYTES: usize = MAX_PRESET_BYTES / 4;

/// Reads a preset's file.
pub fn read_preset(path: &Path) -> Result<Preset, Error> {
    let text = read_text(path, MAX_PRESET_BYTES)?;
    Preset::from_toml(&text).map_err(|cause| match Mix::is_mix(&text) {
        true => Error::Mix { path: path.to_owned() },
        false => invalid(path)(cause),
    })
}

/// Stores a Scala `.scl` file in `preset`. An error changes nothing.
pub fn load_scale(preset: &mut Preset, path: &Path) -> Result<(), Error> {
    preset.set_scale(Some(&read_text(path, MAX_TUNING_BYTES)?)).map_err(invalid(path))
}

/// Stores a Scala `.kbm` file in `preset`. An error changes nothing.
pub fn load_keymap(preset: &mut Preset, path: &Path) -> Result<(), Error> {
    preset.set_keymap(Some(&read_text(path, MAX_TUNING_BYTES)?)).map_err(invalid(path))
}

/// Writes a preset's file. A failure leaves an existing file as it was.
pub fn write_preset(path: &Path, preset: &Preset) -> Result<(), Error> {
    let text = preset.to_toml();
    if text.len() > MAX_PRESET_BYTES {
        return Err(Error::TooLarge { path: path.to_owned(), limit: MAX_PRESET_BYTES });
    }
    output::replace(path, text.as_bytes())
        .map_err(|cause| Error::Write { path: path.to_owned(), cause })
}

pub(crate) fn read_text(path: &Path, limit: usize) -> Result<String, Error> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::Read { path: path.to_owned(), cause })?;
    if bytes.len() > limit {
        return Err(Error::TooLarge { path: path.to_owned(), limit });
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

pub(crate) fn invalid(path: &Path) -> impl FnOnce(sough_synth::Error) -> Error {
    move |cause| Error::Invalid { path: path.to_owned(), cause }
}
