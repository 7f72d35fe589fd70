//! What the app remembers between runs: `app.toml` and `last-sound.toml` in its settings folder.

use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use sough_editor::Shared;
use sough_synth::Sound;

use crate::log::say;
use crate::midi_clients::without_address;

/// The output that is JACK where a server runs, and else the system's default.
pub const AUTO: &str = "auto";
pub const BPM: std::ops::RangeInclusive<f64> = 20.0..=400.0;

const FILE: &str = "app.toml";
const SOUND_FILE: &str = "last-sound.toml";
/// A file with no version names MIDI ports with their ALSA addresses.
const VERSION: u32 = 1;

/// The MIDI ports to listen to.
#[derive(Clone, Debug, PartialEq)]
pub enum MidiInput {
    None,
    All,
    Port(String),
}

impl MidiInput {
    pub fn includes(&self, port: &str) -> bool {
        *self == Self::All || matches!(self, Self::Port(name) if name == port)
    }
}

impl From<&str> for MidiInput {
    fn from(name: &str) -> Self {
        match name.to_lowercase().as_str() {
            "none" => Self::None,
            "all" => Self::All,
            _ => Self::Port(name.into()),
        }
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    #[serde(default)]
    version: u32,
    pub output: String,
    /// The remembered output, while it is unplugged and `auto` stands in for it.
    #[serde(skip)]
    pub missing_output: Option<String>,
    /// A port's name, or none for every port.
    midi_in: Option<String>,
    #[serde(default)]
    midi_in_off: bool,
    /// Where controllers go: a port's name, or none for a port of the app's own.
    pub midi_out: Option<String>,
    pub bpm: f64,
    pub window: Option<[f32; 2]>,
    /// Whether the last sound had unsaved changes.
    pub edited: bool,
    /// The controllers that have been assigned to knobs.
    pub midi_learn: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            output: AUTO.into(),
            missing_output: None,
            midi_in: None,
            // On Windows only one program at a time can have a port.
            midi_in_off: cfg!(windows),
            midi_out: None,
            bpm: 120.0,
            window: None,
            edited: false,
            midi_learn: String::new(),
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
            Ok(text) => Self::parse(&text).map_err(|error| error.message().to_owned()),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(error.to_string()),
        };
        read.unwrap_or_else(|problem| {
            say(format!("warning: ignoring {}: {problem}", path.display()));
            keep_copy(FILE);
            Self::default()
        })
    }

    fn parse(text: &str) -> Result<Self, toml::de::Error> {
        let mut settings: Self = toml::from_str(text)?;
        if std::mem::replace(&mut settings.version, VERSION) == 0 {
            for name in [&mut settings.midi_in, &mut settings.midi_out].into_iter().flatten() {
                *name = without_address(name).to_owned();
            }
        }
        settings.bpm = settings.bpm.max(*BPM.start()).min(*BPM.end());
        Ok(settings)
    }

    pub fn midi_input(&self) -> MidiInput {
        match &self.midi_in {
            _ if self.midi_in_off => MidiInput::None,
            Some(name) => MidiInput::Port(name.clone()),
            None => MidiInput::All,
        }
    }

    pub fn set_midi_input(&mut self, input: MidiInput) {
        self.midi_in_off = input == MidiInput::None;
        self.midi_in = if let MidiInput::Port(name) = input { Some(name) } else { None };
    }

    /// Takes over what the editor holds: the window's size, and what is known of the sound.
    pub fn with_state_of(self, shared: &Shared) -> Self {
        Self {
            output: self
                .missing_output
                .clone()
                .filter(|_| self.output == AUTO)
                .unwrap_or(self.output),
            window: *shared.window_size.lock(),
            edited: shared.sound.is_edited(),
            midi_learn: shared.midi_map.to_text(),
            ..self
        }
    }

    pub fn save(&self, sound: &Sound) -> Result<()> {
        let folder = folder();
        let write = || -> Result<()> {
            std::fs::create_dir_all(&folder)?;
            sough_library::write_sound(&folder.join(SOUND_FILE), sound, false)?;
            Ok(sough_audio::output::write(&folder.join(FILE), toml::to_string(self)?.as_bytes())?)
        };
        write().with_context(|| format!("cannot save the settings in {}", folder.display()))
    }
}

/// The sound that the window last played.
pub fn last_sound() -> Option<Sound> {
    let path = Some(folder().join(SOUND_FILE)).filter(|path| path.exists())?;
    let complain = |error| {
        say(format!("warning: ignoring {error}"));
        keep_last_sound();
    };
    sough_library::read_sound(&path).map_err(complain).ok()
}

pub fn keep_last_sound() {
    keep_copy(SOUND_FILE);
}

/// The next save overwrites the file, which may be the only copy of someone's work.
fn keep_copy(name: &str) {
    let copy = folder().join(format!("previous-{name}"));
    if std::fs::copy(folder().join(name), &copy).is_ok() {
        say(format!("A copy of {name} is kept as {}.", copy.display()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn released_settings_open_whole_and_a_port_loses_its_alsa_address_once() {
        let released = "output = \"pulse\"\nmidi_in = \"Pads:Out 1:2 24:0\"\nbpm = 90.0\n\
            window = [1100.0, 700.0]\nedited = true\n";
        let settings = Settings::parse(released).unwrap();
        let port = if cfg!(target_os = "linux") { "Pads:Out 1:2" } else { "Pads:Out 1:2 24:0" };
        assert_eq!(settings.midi_input(), MidiInput::Port(port.into()));
        assert_eq!((settings.output.as_str(), settings.bpm), ("pulse", 90.0));
        assert_eq!((settings.window, settings.edited), (Some([1100.0, 700.0]), true));
        assert!(Settings::parse(&toml::to_string(&settings).unwrap()).unwrap() == settings);
        assert_eq!(Settings::parse("output = 'auto'").unwrap().midi_input(), MidiInput::All);
    }

    #[test]
    fn settings_of_version_1_open_whole() {
        let settings = Settings::parse(include_str!("../tests/frozen/app-1.toml")).unwrap();
        assert_eq!(settings.midi_input(), MidiInput::None);
        assert_eq!(settings.midi_out.as_deref(), Some("Pads:Out 1:2"));
        assert_eq!((settings.output.as_str(), settings.bpm), (AUTO, 90.0));
        assert_eq!((settings.window, settings.edited), (Some([1100.0, 700.0]), true));
        assert_eq!(settings.midi_learn, "volume=21 layer1.cutoff=74");
    }

    #[test]
    fn each_choice_of_midi_input_is_remembered() {
        for (name, hears_keys, hears_pads) in
            [("None", false, false), ("all", true, true), ("Keys", true, false)]
        {
            let mut settings = Settings::default();
            settings.set_midi_input(name.into());
            let input = Settings::parse(&toml::to_string(&settings).unwrap()).unwrap().midi_input();
            assert_eq!((input.includes("Keys"), input.includes("Pads")), (hears_keys, hears_pads));
        }
    }
}
