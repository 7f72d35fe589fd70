//! Reading and writing single files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use sough_audio::{output, paths};
use sough_synth::{MAX_SOUND_BYTES, Part, Sound};

use crate::Error;
use crate::names::normalized;

const MAX_TUNING_BYTES: usize = 256 << 10;
const MAX_PIPED_BYTES: usize = 16 << 20;

/// Reads a sound's file. The part of a preset is named after it.
pub fn read_sound(path: &Path) -> Result<Sound, Error> {
    let sound = Sound::from_toml(&read_text(path, MAX_SOUND_BYTES)?).map_err(invalid(path))?;
    Ok(sound.named(&normalized(&path.file_stem().unwrap_or_default().to_string_lossy())))
}

/// Stores a Scala `.scl` file in `part`. An error changes nothing.
pub fn load_scale(part: &mut Part, path: &Path) -> Result<(), Error> {
    part.set_scale(Some(&read_text(path, MAX_TUNING_BYTES)?)).map_err(invalid(path))
}

/// Stores a Scala `.kbm` file in `part`. An error changes nothing.
pub fn load_keymap(part: &mut Part, path: &Path) -> Result<(), Error> {
    part.set_keymap(Some(&read_text(path, MAX_TUNING_BYTES)?)).map_err(invalid(path))
}

/// Refuses a name that a user has typed for a sound's file, unless it ends in `.toml`.
pub fn check_sound_name(path: &Path) -> Result<(), Error> {
    if paths::extension(path) == "toml" {
        Ok(())
    } else {
        Err(Error::NotToml { path: path.into() })
    }
}

/// Writes a sound's file. If the sound `was_read` from there, the file keeps its comments. A failure
/// leaves an existing file as it was.
pub fn write_sound(path: &Path, sound: &Sound, was_read: bool) -> Result<(), Error> {
    let old = (was_read && path.is_file()).then(|| read_text(path, MAX_SOUND_BYTES).ok()).flatten();
    let text = old.map_or_else(|| sound.to_toml(), |old| sound.to_toml_over(&old));
    if text.len() > MAX_SOUND_BYTES {
        return Err(Error::TooLarge { path: path.to_owned(), limit: MAX_SOUND_BYTES });
    }
    output::write(path, text.as_bytes()).map_err(Error::Write)
}

pub(crate) fn read_text(path: &Path, limit: usize) -> Result<String, Error> {
    // A file says how long it is. A pipe or a device may never end, and is not worth all that memory.
    let size = path.metadata().ok().filter(|it| it.is_file()).map(|it| it.len());
    let limit = if size.is_some() { limit } else { limit.min(MAX_PIPED_BYTES) };
    if size.is_some_and(|size| size > limit as u64) {
        return Err(Error::TooLarge { path: path.to_owned(), limit });
    }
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
