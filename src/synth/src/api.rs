//! The engine's interface, with white noise behind it.
#![allow(unused_variables, missing_docs, dead_code)]
use crate::*;

/// What an engine is built for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setup {
    /// From 8000 to 384000 (up to 768000 is accepted).
    pub sample_rate: f32,
    /// Which pair of a multichannel file: pair 1 renders channels 3 and 4, independent at width 1.
    pub pair: u32,
    /// Notes to reserve memory for. Pass 0 for a drone that will stay one.
    pub voices: usize,
}
impl Setup {
    pub fn new(sample_rate: f32) -> Self {
        Self { sample_rate, pair: 0, voices: MAX_VOICES }
    }
}

/// What the engine is doing, for a display. No heap memory.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Readout {
    /// The patch after modulation, in the newest voice.
    pub live: Patch,
    /// Each modulator's clock; hand it to `preview::modulator` to read its past and future.
    pub modulators: [preview::Playhead; MODULATORS],
    /// Cells that each layer's orbit has drifted.
    pub drift: [f64; LAYERS],
    /// Voices sounding.
    pub voices: usize,
    pub bpm: f64,
}

/// A rate or pitch that was moved so that a loop closes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rounded {
    pub id: ParamId,
    pub from: f64,
    pub to: f64,
}

/// A MIDI controller change to send.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ControllerOut {
    pub offset: usize,
    pub number: u8,
    pub value: u8,
}

/// Starts at song position 0, playing, at 120 bpm. Only `new`, `seek` and `close_loop` are unfit for the audio thread.
pub struct Engine {
    patch: Patch,
    n: u64,
    setup: Setup,
}
impl Engine {
    pub fn new(setup: Setup, patch: &Patch) -> Result<Self, Error> {
        Ok(Self { patch: patch.clone(), n: 0, setup })
    }
    /// Glides from the next frame on; jumps if nothing was rendered since `new` or `reset`. Cheap when unchanged.
    pub fn set(&mut self, id: ParamId, value: f32) {
        self.patch.set(id, value)
    }
    /// `set` for every parameter, and the tuning.
    pub fn set_patch(&mut self, patch: &Patch) {
        self.patch = patch.clone()
    }
    pub fn set_tuning(&mut self, tuning: &Tuning) {
        self.patch.tuning = *tuning
    }
    /// As new, with the present patch.
    pub fn reset(&mut self) {
        self.n = 0
    }
    /// Call before each block in a host, and at tempo changes offline (`Transport { playing: true, bpm: Some(..), ..Default::default() }`).
    pub fn set_transport(&mut self, transport: Transport) {}
    /// Call between blocks, split at the event's frame.
    pub fn play(&mut self, event: Event) {}
    /// Overwrites both slices, of any equal length. Input is silence.
    pub fn render(&mut self, left: &mut [f32], right: &mut [f32]) {
        for (l, r) in left.iter_mut().zip(right) {
            self.n += 1;
            let h = (self.n ^ u64::from(self.patch.seed()) << 40).wrapping_mul(0x9e3779b97f4a7c15);
            let h = (h ^ h >> 29).wrapping_mul(0xbf58476d1ce4e5b9);
            let h = (h ^ h >> 32).wrapping_mul(0x9e3779b97f4a7c15);
            (*l, *r) = ((h >> 32) as i32 as f32 * 8e-11, (h >> 8) as i32 as f32 * 8e-11);
        }
    }
    /// Like `render`, with the slices holding the effect's input.
    pub fn process(&mut self, left: &mut [f32], right: &mut [f32]) {}
    /// On a fresh engine with no notes or input: goes to where a full render would be. Instant unless `patch.needs_history()`.
    pub fn seek(&mut self, frame: u64) {
        self.n = frame
    }
    /// On a fresh drone engine: from now on the output repeats every `frames` with no seam.
    pub fn close_loop(&mut self, frames: u64) -> Result<Vec<Rounded>, Error> {
        Ok(Vec::new())
    }
    /// Whether a voice or the reverb still sounds. A drone always does.
    pub fn is_sounding(&self) -> bool {
        self.n < 48_000
    }
    /// Controller changes made during the last `render` or `process`, with offsets into it.
    pub fn controllers(&self) -> &[ControllerOut] {
        &[]
    }
    pub fn readout(&self) -> Readout {
        Readout::default()
    }
    /// In place of rendering: moves on by `frames` and gives the modulators there, left channel, in -1..1 (`controllers` is filled too).
    pub fn trace(&mut self, frames: u64) -> [f32; MODULATORS] {
        [0.0; MODULATORS]
    }
}

impl Patch {
    /// Whether `Engine::seek` has to run forward from zero.
    pub fn needs_history(&self) -> bool {
        false
    }
    /// How long sound goes on after the last note ends: release and reverb.
    pub fn tail_seconds(&self) -> f32 {
        0.2
    }
}

/// Data for pictures and wavetables. These allocate.
pub mod preview {
    use crate::*;
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Playhead;
    impl Playhead {
        pub fn cells_per_second(&self) -> f64 {
            1.0
        }
    }
    /// Fills `out` with modulator `index` from `seconds.start` to `seconds.end` around the playhead; channel 0 or 1.
    pub fn modulator(
        readout: &Readout,
        index: usize,
        channel: usize,
        seconds: std::ops::Range<f64>,
        out: &mut [f32],
    ) {
    }
    /// The field that a layer's orbit reads, as a square picture of `size` x `size` values in -1..1, centered on the orbit and reaching `reach` cells each way. The orbit is the circle of `radius` cells.
    pub fn field(patch: &Patch, layer: usize, drift: f64, reach: f32, size: usize) -> Vec<f32> {
        vec![0.0; size * size]
    }
    /// One cycle of the layer's tone after `drift` cells: band-limited, no DC, RMS 1. `samples` is a power of two.
    pub fn cycle(patch: &Patch, layer: usize, drift: f64, samples: usize) -> Vec<f32> {
        vec![0.0; samples]
    }
    /// Expected power density of the output (full scale squared per Hz, one channel) at each frequency, from the color and line layers with their filters, cuts and levels. `None` if there are no such layers.
    pub fn expected_density(patch: &Patch, sample_rate: f32, hz: &[f32]) -> Option<Vec<f32>> {
        None
    }
    /// The least and the most of its target's travel that a route adds.
    pub fn route_reach(patch: &Patch, route: usize) -> (f32, f32) {
        (0.0, 0.0)
    }
}
