//! Catches a file that was given in the place of another kind.

use std::path::Path;

use anyhow::{Result, bail};
use sough_audio::paths;

/// What a file is to `render`.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Preset,
    Audio,
    Song,
    Scale,
    Keymap,
}

impl Role {
    /// Refuses a file whose extension is that of another role, and says where it belongs.
    pub fn check(self, path: &Path) -> Result<()> {
        let Some(role) = Self::of(path).filter(|&role| role != self && path.is_file()) else {
            return Ok(());
        };
        let ((is, place), (wanted, _)) = (role.words(), self.words());
        bail!("{} is {is}, not {wanted}; give it as {place}", path.display())
    }

    pub fn of(path: &Path) -> Option<Self> {
        Some(match paths::extension(path).as_str() {
            "toml" => Self::Preset,
            extension if sough_audio::EXTENSIONS.contains(&extension) => Self::Audio,
            "mid" | "midi" => Self::Song,
            "scl" => Self::Scale,
            "kbm" => Self::Keymap,
            _ => return None,
        })
    }

    /// Its name, and where it goes on the command line.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Preset => ("a preset", "the first argument"),
            Self::Audio => ("audio", "--input to an effect, as in `sough render through --input`"),
            Self::Song => ("a MIDI file", "--midi to `sough render PRESET`"),
            Self::Scale => ("a scale", "--scale to `sough render PRESET`"),
            Self::Keymap => ("a keyboard map", "--keymap to `sough render PRESET`"),
        }
    }
}
