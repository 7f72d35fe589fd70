//! What an engine is built for.

use std::ops::RangeInclusive;

use crate::params::table::MAX_VOICES;

/// The sample rates that an engine accepts. It is made and tested for 8 to 384 kHz.
pub(crate) const SAMPLE_RATES: RangeInclusive<f32> = 1000.0..=768_000.0;

/// What an engine is built for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setup {
    /// Frames each second.
    pub sample_rate: f32,
    /// Which pair of a multichannel file this is: pair 1 renders channels 3 and 4.
    pub pair: u32,
    /// The most notes to reserve memory for. A drone that will stay one needs none.
    pub voices: usize,
    /// Whether what passes full scale is held down. Turn it off only to scale the sound afterward.
    pub limits: bool,
    /// Whether only the left channel will be heard. Pan is then ignored, so that no layer is lost.
    pub mono: bool,
    /// Whether it must meet deadlines. The largest part of its memory, for the sources and the reverb,
    /// is then claimed from the system at once, and not by the first notes that need it. A player's drones
    /// warm up at once too.
    pub live: bool,
    /// Whether a drone may have to cross over to another: after a jump, or in a loop. If not, and with
    /// no `voices`, memory is reserved for one drone alone.
    pub crossfades: bool,
}

impl Setup {
    /// For live stereo, with room for every voice.
    pub fn new(sample_rate: f32) -> Self {
        Self {
            sample_rate,
            pair: 0,
            voices: MAX_VOICES,
            limits: true,
            mono: false,
            live: true,
            crossfades: true,
        }
    }

    /// For a drone with no deadline, whose output is scaled afterward.
    pub fn offline(sample_rate: f32) -> Self {
        Self { voices: 0, limits: false, live: false, crossfades: false, ..Self::new(sample_rate) }
    }
}
