//! What the editor remembers for the user across projects: the zoom, the favorite presets and a folder.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sough_library::Library;

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Preferences {
    /// The zoom that was last chosen, for instances that have none of their own.
    pub zoom: Option<f32>,
    /// Presets by the names that `sough render` takes.
    pub favorites: BTreeSet<String>,
    /// Where the last file was opened.
    pub folder: Option<PathBuf>,
    /// What a newer version stored.
    #[serde(flatten)]
    others: toml::Table,
}

impl Preferences {
    pub fn read(library: &Library) -> Result<Self, String> {
        let path = path(library);
        let read = match fs::read_to_string(&path) {
            Ok(text) => toml::from_str(&text).map_err(|error| error.message().to_owned()),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(error.to_string()),
        };
        read.map_err(|cause| format!("Cannot read {}: {cause}", path.display()))
    }

    /// Reads the file anew, since other instances share it, and writes it back changed.
    pub fn update(library: &Library, change: impl FnOnce(&mut Self)) -> Result<(), String> {
        let (mut preferences, path) = (Self::read(library)?, path(library));
        change(&mut preferences);
        let text = toml::to_string(&preferences).map_err(|error| error.to_string())?;
        fs::create_dir_all(library.folder())
            .and_then(|()| sough_audio::output::write(&path, text.as_bytes()))
            .map_err(|cause| format!("Your choice was not stored: {cause}"))
    }
}

/// It moves with the presets that it names. The dot keeps it out of their list.
fn path(library: &Library) -> PathBuf {
    library.folder().join(".editor.toml")
}
