//! All that the threads of one instance have in common.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use parking_lot::Mutex;
use sough_synth::Sound;

use crate::layout::MIN_SIZE;
use crate::{EditedSound, MidiMap, keys, monitor};

/// The size in points before the user picks one. It fits a screen of 1366 × 768.
const DEFAULT_SIZE: [f32; 2] = [1200.0, 640.0];

/// All that the threads of one instance have in common.
pub struct Shared {
    /// What is played.
    pub sound: EditedSound,
    /// The editor's width and height in points before zoom, once it has been resized.
    pub window_size: Mutex<Option<[f32; 2]>>,
    /// A problem for the editor to show.
    pub notice: Mutex<Option<String>>,
    /// The controllers that MIDI learn has assigned.
    pub midi_map: MidiMap,
    /// The zoom that was chosen for this instance.
    zoom: Mutex<Option<f32>>,
    /// Set when the host has loaded a state, until the editor has seen that.
    pub(crate) host_loaded: AtomicBool,
    pub(crate) keys: keys::Keys,
    pub(crate) monitor: monitor::Monitor,
}

impl Shared {
    /// The zooms that the editor offers.
    pub const ZOOMS: [f32; 8] = [0.75, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0];

    /// Plays `sound` in place of the present one, from outside the editor, which then forgets its
    /// steps of undo and any problem with the old sound.
    pub fn load(&self, sound: &Sound, is_edited: bool) {
        self.sound.replace(sound);
        self.sound.set_original((!is_edited).then(|| sound.clone()));
        *self.notice.lock() = None;
        self.host_loaded.store(true, std::sync::atomic::Ordering::Relaxed);
    }

    /// The size in points at which to open the window.
    pub fn opening_size(&self) -> [f32; 2] {
        let size = self.window_size.lock().unwrap_or(DEFAULT_SIZE);
        // In this order, a NaN from damaged state becomes the smallest size.
        [0, 1].map(|axis| size[axis].max(MIN_SIZE[axis]).min(8192.0))
    }

    /// The factor, from 0.75 to 2, by which the window should multiply the system's scale.
    pub fn zoom(&self) -> f32 {
        self.chosen_zoom().unwrap_or(1.0)
    }

    /// The zoom to store. An instance that has none takes the user's last when its editor is made.
    pub fn chosen_zoom(&self) -> Option<f32> {
        *self.zoom.lock()
    }

    /// Restores a stored zoom, or the nearest one that is allowed.
    pub fn set_zoom(&self, zoom: f32) {
        let [least, .., most] = Self::ZOOMS;
        *self.zoom.lock() = (!zoom.is_nan()).then(|| zoom.clamp(least, most));
    }

    /// An instance that opens on `sound`, with a seed of its own unless that has one.
    pub fn new(sound: Sound) -> Arc<Self> {
        Arc::new(Self {
            sound: EditedSound::new(sound),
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
