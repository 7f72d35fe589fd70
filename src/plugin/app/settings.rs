//! What the app remembers between runs: `app.toml` and `last-sound.toml` in its settings folder.

use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use sough_plugin::Shared;
use sough_synth::Preset;

use crate::say;

/// The output that is JACK where a server runs, and else the system's default.
pub const AUTO: &str = "auto";
pub const BPM: std::ops::RangeInclusive<f64> = 20.0..=400.0;

const FILE: &str = "app.toml";
const SOUND_FILE: &str = "last-sound.toml";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub output: String,
    /// A port's name, or none for every port.
    pub midi_in: Option<String>,
    /// Where controllers go: a port's name, or none for a port of the app's own.
    pub midi_out: Option<String>,
    pub bpm: f64,
    pub window: Option<[f32; 2]>,
    /// Whether the last sound had unsaved changes.
    pub edited: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            output: AUTO.into(),
            midi_in: None,
            midi_out: None,
            bpm: 120.0,
            window: None,
            edited: false,
        }
    }
}

fn folder() -> PathBuf {
    let name = if cfg!(any(windows, target_os = "macos")) { "Sough" } else { "sough" };
    dirs::config_dir().unwrap_or_default().join(name)
}

impl Settings {
    /// The defaults, with a message, if the file cannot be read.
    pub fn load() -> Self {
        let path = folder().join(FILE);
        let read = match std::fs::read_to_string(&path) {
            Ok(text) => toml::from_str::<Self>(&text).map_err(|error| error.message().to_owned()),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(error.to_string()),
        };
        let mut settings = read.unwrap_or_else(|problem| {
            say(format!("warning: ignoring {}: {problem}", path.display()));
            keep_copy(FILE);
            Self::default()
        });
        settings.bpm = settings.bpm.max(*BPM.start()).min(*BPM.end());
        settings
    }

    /// Stores these settings with the sound and the window's size.
    pub fn save(mut self, shared: &Shared) -> Result<()> {
        (self.window, self.edited) = (*shared.window_size.lock(), shared.sound.is_edited());
        let folder = folder();
        let write = || -> Result<()> {
            std::fs::create_dir_all(&folder)?;
            sough_library::write_preset(&folder.join(SOUND_FILE), &shared.sound.preset())?;
            let mut file = tempfile::NamedTempFile::new_in(&folder)?;
            file.write_all(toml::to_string(&self)?.as_bytes())?;
            file.persist(folder.join(FILE))?;
            Ok(())
        };
        write().with_context(|| format!("cannot save the settings in {}", folder.display()))
    }
}

/// The sound that was playing when the window was last closed.
pub fn last_sound() -> Option<Preset> {
    let path = Some(folder().join(SOUND_FILE)).filter(|path| path.exists())?;
    let complain = |error| {
        say(format!("warning: ignoring {error}"));
        keep_last_sound();
    };
    sough_library::read_preset(&path).map_err(complain).ok()
}

pub fn keep_last_sound() {
    keep_copy(SOUND_FILE);
}

/// Closing the window overwrites the file, which may be the only copy of someone's work.
fn keep_copy(name: &str) {
    let copy = folder().join(format!("previous-{name}"));
    if std::fs::copy(folder().join(name), &copy).is_ok() {
        say(format!("A copy of {name} is kept as {}.", copy.display()));
    }
}
