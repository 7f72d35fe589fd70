//! The tempo and the key at which a sound plays when there is no host.

use sough_synth::{Engine, Transport};

/// The tempo of a MIDI file, and of the engine, until one is set.
pub const DEFAULT_BPM: f64 = 120.0;
/// The key that is held when a preset needs one and none is named: middle C.
pub const DEFAULT_NOTE: u8 = 60;
/// The most events in a MIDI file that is read or written.
pub const MAX_EVENTS: usize = 1_000_000;

/// Changes the tempo of the song that `engine` is playing.
pub fn set_tempo(engine: &mut Engine, bpm: f64) {
    engine.set_transport(Transport { playing: true, bpm: Some(bpm), ..Transport::default() });
}
