//! What a source declares and does. Everything else in the engine learns of a source from here.

use std::ops::Range;

use super::band::Band;
use super::data::SourceData;
use super::streams::Streams;
use crate::dsp::shaping::Shaping;
use crate::dsp::{NOMINAL_RMS, Stereo, semitones_to_ratio};
use crate::input::InputHistory;
use crate::params::Fields;
use crate::params::table::Layer;

/// The most entries in [`SourceInfo::corrected`].
pub const MOST_CORRECTED: usize = 10;

/// The display that suits a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Picture {
    /// The output's spectrum.
    Spectrum,
    /// The spectrum, with the layer's [points](crate::Patch::points) to edit.
    Curve,
    /// The [field](crate::preview::field) and one [cycle](crate::preview::cycle).
    Orbit,
}

/// The kind of signal, which decides how the engine runs and treats it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Rendered at the base rate and upsampled. Two voices are unrelated, so they cross at equal
    /// power, and a band filter keeps the power as it narrows.
    Noise,
    /// Rendered at the sample rate. Voices cross at equal gain, and a filter keeps its peak.
    Tone,
    /// Treated like a tone, but it exists only up to the present, so it is rendered in parts of a tick.
    Input,
}

/// What is known of a [`Source`](crate::Source).
#[derive(Debug)]
pub struct SourceInfo {
    /// Whether the key moves it, by as much as `follow` says.
    pub has_pitch: bool,
    /// Whether [`ExpectedSpectrum`](crate::preview::ExpectedSpectrum) covers it.
    pub has_spectrum: bool,
    /// The display that suits it.
    pub picture: Picture,
    pub(crate) class: Class,
    /// The parameters that it reads, beyond those that every layer has, in the order to show.
    pub(crate) params: &'static [Layer],
    /// Those of them that it reads only when it starts. Changing one dips and restarts the layer.
    pub(crate) restarts_on: &'static [Layer],
    /// Those that set how fast it moves through its noise. A route to one makes the position an
    /// integral, so that seeking has to start from zero.
    pub(crate) rates: &'static [Layer],
    /// Those for which it corrects its level, each with the dB by which a change of 1 can move a
    /// part of its spectrum. While one moves fast, a limiter keeps the correction from overshooting.
    pub(crate) corrected: &'static [(Layer, f32)],
    /// Whether [`Generator::makeup`] allows for the filter's resonance. If not, a limiter does.
    pub(crate) allows_for_resonance: bool,
    /// Whether it may start far from zero, which the low cut then takes as its resting level.
    pub(crate) has_offset: bool,
    /// Whether it repeats in a loop by itself, as long as no route moves one of its `rates`.
    pub(crate) closes_loops: bool,
    /// The length of [`Render::buffer`] in a note, and in a drone.
    pub(crate) buffer_samples: [usize; 2],
}

impl SourceInfo {
    /// Noise with nothing special about it. A source declares how it differs from this.
    pub(crate) const PLAIN: Self = Self {
        has_pitch: false,
        has_spectrum: false,
        picture: Picture::Spectrum,
        class: Class::Noise,
        params: &[],
        restarts_on: &[],
        rates: &[],
        corrected: &[],
        allows_for_resonance: false,
        has_offset: false,
        closes_loops: false,
        buffer_samples: [0; 2],
    };

    /// The parameters that only some sources have and this one does, in the order to show.
    pub fn params(&self) -> &'static [Layer] {
        self.params
    }
}

/// What a voice tells its layers when it starts.
#[derive(Clone, Copy, Default)]
pub struct VoiceStart {
    /// Only a note has one. A drone has no beginning.
    pub note_seed: Option<u64>,
    pub key: u8,
    pub song_frame: i64,
    /// The length of the loop that a drone must close.
    pub loop_frames: Option<i64>,
}

/// How a source starts.
pub struct Start<'a> {
    pub layer: Fields<'a, Layer>,
    /// Which layer it is, from 0.
    pub index: usize,
    pub voice: VoiceStart,
    /// The same in every voice.
    pub layer_seed: u64,
    /// Differs from note to note.
    pub voice_seed: u64,
    /// Whether a new preset has brought it into a voice that sounds. It may then take a few blocks to join in.
    pub is_switch: bool,
    pub streams: &'a [Streams; 2],
    pub band: &'a Band,
}

impl Start<'_> {
    /// For a source that plays both sides as one. Further pairs have their own, unless all are to be alike.
    pub fn pair_seed(&self) -> u64 {
        let first = self.streams[0];
        first.seeds[usize::from(first.channel > 0 && self.layer[Layer::Width] > 0.0)]
    }
}

/// One channel's settings at a control point.
pub struct Controls<'a> {
    /// After the routes.
    pub layer: Fields<'a, Layer>,
    /// The key and its bend, from note 60.
    pub semitones: f32,
    pub streams: Streams,
    pub band: &'a Band,
    pub shaping: &'a Shaping,
    /// The level of the effect's input.
    pub input_rms: f32,
}

/// What a source renders from.
pub struct Render<'a, G: Generator> {
    /// Counts blocks of `TICK` frames from the voice's origin, at the base rate for noise. The
    /// first may be any at all, even below zero, and the others follow in order.
    pub block: i64,
    pub streams: &'a [Streams; 2],
    pub band: &'a Band,
    pub tables: &'a Tables<G>,
    /// Whether they differ from those of the last block, for data that crossfades.
    pub tables_changed: bool,
    /// The layer's own memory. At the start it holds whatever was left there.
    pub buffer: &'a mut [f32],
    pub scratch: &'a mut G::Scratch,
    /// Which sides to render: both, unless the source [splits](Generator::SPLITS).
    pub sides: [bool; 2],
    /// For [`Class::Input`]: the input, the engine's frame at the block's start, and the part to fill.
    pub input: &'a InputHistory,
    pub first_frame: i64,
    pub frames: Range<usize>,
}

/// A rate that must fit a whole number of cycles into a loop.
pub struct LoopRate {
    /// The parameter to scale.
    pub param: Layer,
    pub hz: f32,
    /// A pitch keeps its intervals with other pitches, and a pulse its rhythm with other pulses.
    pub is_pitch: bool,
}

pub type Tables<G> = <<G as Generator>::Data as SourceData>::Tables;
/// Power per cycle per frame of the base rate, for the positive frequencies.
pub type Density<'a> = Box<dyn Fn(f64) -> f64 + 'a>;

/// Both channels of a source. Its sound is a function of the seeds and the block's number, with an
/// RMS of [`NOMINAL_RMS`]. `new` and every method with `self` run on the audio thread.
pub trait Generator: Sized {
    const INFO: SourceInfo;
    /// Whether it is so slow that two threads should each render a side. It then heeds [`Render::sides`].
    const SPLITS: bool = false;
    /// What a preset stores for it beside the parameters, or `()`.
    type Data: SourceData;
    /// Working memory that all voices share, or `()`.
    type Scratch: Default;

    /// Has the system provide the working memory now, for an engine with deadlines.
    fn prefault(_: &mut Self::Scratch) {}

    fn new(start: &Start) -> Self;

    /// Takes one channel's settings: before the first block, and then whenever they may have moved.
    fn tune(&mut self, side: usize, controls: &Controls, tables: &Tables<Self>);

    /// Overwrites `out`.
    fn render(&mut self, context: Render<Self>, out: &mut Stereo);

    /// Its expected spectrum with its makeup gain, if [`SourceInfo::has_spectrum`].
    fn density<'a>(_: &Controls<'a>, _: &'a Tables<Self>) -> Option<Density<'a>> {
        None
    }

    /// How long its past is heard, so that a seek starts early enough. Half a second is granted
    /// anyway. `range` gives the least and the most that routes make of a parameter.
    fn memory_seconds(_range: &dyn Fn(Layer) -> [f32; 2]) -> f32 {
        0.0
    }

    /// What has to be rounded so that it repeats in a loop. Noise needs only the loop's crossfade.
    fn loop_rate(_layer: Fields<Layer>, _semitones: f32) -> Option<LoopRate> {
        None
    }

    /// The level of the signal while it sounds, which drive keeps.
    fn sounding_rms(&self, _side: usize, _controls: &Controls) -> f32 {
        NOMINAL_RMS
    }

    /// A gain behind the cuts, which makes up for what the layer does to the level. It is asked
    /// for right after each [`tune`](Self::tune).
    fn makeup(&mut self, _controls: &Controls) -> f32 {
        1.0
    }

    /// By how many dB its power before the layer's filters may exceed the nominal while a
    /// [corrected](SourceInfo::corrected) parameter moves. With the makeup gain, that bounds an overshoot.
    fn excess_db(&self, _controls: &Controls) -> f32 {
        0.0
    }

    /// For a tone in a loop: reaches the phase of `next` in `ticks`. Each of the two has
    /// `frames_left` in its present tick.
    fn align_phase(&mut self, _next: &Self, _frames_left: [usize; 2], _ticks: i64) {}

    /// How far its picture has moved, for [`Readout::drift`](crate::Readout::drift).
    fn drift(&self) -> f64 {
        0.0
    }
}

/// The factor on a layer's rate or freq, for a key `semitones` above note 60.
pub fn transposition(layer: Fields<Layer>, semitones: f32) -> f32 {
    semitones_to_ratio(layer[Layer::Tune] + layer[Layer::Follow] * semitones)
}
