//! Sough as a VST3 and CLAP plugin, and the parts of it that `sough-app` shares.
//!
//! One [`Shared`] joins the threads of an instance. The host and the editor write its [`Sound`],
//! and a [`Player`] on the audio thread follows that without ever waiting.

mod editor;
mod host;
mod keys;
mod midi_map;
mod monitor;
mod player;
mod sound;
mod unwind;
mod window;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use parking_lot::Mutex;
use sough_synth::Preset;

pub use editor::{Devices, Editor, Host};
pub use midi_map::MidiMap;
pub use player::Player;
pub use sound::Sound;
pub use window::AppWindow;

/// All that the threads of one instance have in common.
pub struct Shared {
    /// What is played.
    pub sound: Sound,
    /// The editor's width and height in points before zoom, once it has been resized.
    pub window_size: Mutex<Option<[f32; 2]>>,
    /// A problem for the editor to show.
    pub notice: Mutex<Option<String>>,
    /// The controllers that MIDI learn has assigned.
    pub midi_map: MidiMap,
    /// The zoom that was chosen for this instance.
    zoom: Mutex<Option<f32>>,
    /// Set when the host has loaded a state, until the editor has seen that.
    host_loaded: AtomicBool,
    keys: keys::Keys,
    monitor: monitor::Monitor,
}

impl Shared {
    /// Plays `preset` in place of the present sound, from outside the editor, which then forgets
    /// its steps of undo.
    pub fn load(&self, preset: &Preset) {
        self.sound.replace(preset);
        self.sound.set_original(Some(preset.clone()));
        self.host_loaded.store(true, std::sync::atomic::Ordering::Relaxed);
    }

    /// An instance that opens on `preset`, with a seed of its own unless the preset has one.
    pub fn new(preset: Preset) -> Arc<Self> {
        Arc::new(Self {
            sound: Sound::new(preset),
            window_size: Mutex::default(),
            notice: Mutex::default(),
            midi_map: MidiMap::default(),
            zoom: Mutex::default(),
            host_loaded: AtomicBool::new(false),
            keys: keys::Keys::default(),
            monitor: monitor::Monitor::default(),
        })
    }
}
