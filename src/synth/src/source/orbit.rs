//! The `orbit` source: a tone whose cycle is one trip around a circle in a field of noise.

mod field;
mod oscillator;
pub mod shape;
pub mod wavetable;

use sough_noise::hash;

use self::oscillator::{Oscillator, Settings, Setup, TABLE_SAMPLES};
use self::shape::CycleShape;
use self::wavetable::WavetableBuilder;
use super::generator::{
    Class, Controls, Generator, LoopRate, Picture, Render, SourceInfo, Start, transposition,
};
use crate::dsp::Stereo;
use crate::params::Fields;
use crate::params::table::Layer;

/// How far apart the channels' orbits lie at full width, in cells: enough to share nothing.
const CHANNEL_SPACING_CELLS: f32 = 2.5;
/// A note that does not restart begins somewhere in this much drift.
const DRIFT_SPREAD_S: f32 = 64.0;

pub struct Orbit {
    oscillators: [Oscillator; 2],
    /// All voices and channels share the field.
    field_seed: u64,
}

impl Generator for Orbit {
    const INFO: SourceInfo = SourceInfo {
        has_pitch: true,
        picture: Picture::Orbit,
        class: Class::Tone,
        params: &[
            Layer::Kind,
            Layer::Curve,
            Layer::Fractal,
            Layer::Freq,
            Layer::Radius,
            Layer::Octaves,
            Layer::Lacunarity,
            Layer::Roughness,
            Layer::Warp,
            Layer::Drift,
            Layer::Body,
            Layer::Unison,
            Layer::Detune,
            Layer::Restart,
            Layer::Tune,
            Layer::Follow,
            Layer::Seed,
            Layer::Wideband,
        ],
        restarts_on: &[Layer::Kind, Layer::Curve, Layer::Fractal, Layer::Unison],
        rates: &[Layer::Freq, Layer::Tune, Layer::Follow, Layer::Drift, Layer::Detune],
        buffer_samples: [2 * TABLE_SAMPLES; 2],
        ..SourceInfo::PLAIN
    };
    const SPLITS: bool = true;
    type Data = ();
    type Scratch = WavetableBuilder;

    fn new(&Start { layer, index, voice, layer_seed, voice_seed, band, .. }: &Start) -> Self {
        let restarts = layer.is_on(Layer::Restart);
        let spread =
            (DRIFT_SPREAD_S * hash::unit(voice_seed, 0) * band.upsampling.sample_rate) as i64;
        let setup = Setup {
            unison: layer[Layer::Unison] as usize,
            wideband: layer.is_on(Layer::Wideband),
            phase_seed: (!restarts).then_some(voice_seed),
            drifted_frames: if restarts || voice.note_seed.is_none() {
                0
            } else {
                voice.song_frame.wrapping_add(spread)
            },
            stagger: i64::from(voice.key) + 3 * index as i64,
            loop_frames: voice.loop_frames,
        };
        Self { oscillators: [setup; 2].map(Oscillator::new), field_seed: layer_seed }
    }

    fn tune(&mut self, side: usize, controls: &Controls, _: &()) {
        let Controls { layer, streams, band, .. } = *controls;
        let mut shape = CycleShape::of(layer, self.field_seed);
        let apart = streams.width * streams.width * CHANNEL_SPACING_CELLS;
        shape.center[0] = f64::from(apart * streams.channel as f32);
        let settings = Settings {
            shape,
            freq_hz: freq_hz(layer, controls.semitones),
            drift_hz: layer[Layer::Drift],
            detune_cents: layer[Layer::Detune],
            white_trim: band.white_trim(controls.shaping),
        };
        self.oscillators[side].tune(settings, band.upsampling.sample_rate);
    }

    fn render(&mut self, context: Render<Self>, out: &mut Stereo) {
        let Render { block, band, buffer, scratch, sides, .. } = context;
        for (side, tables) in buffer
            .chunks_exact_mut(TABLE_SAMPLES)
            .take(2)
            .enumerate()
            .filter(|(side, _)| sides[*side])
        {
            let rate = band.upsampling.sample_rate;
            self.oscillators[side].render(block, tables, scratch, rate, &mut out[side]);
        }
    }

    fn loop_rate(layer: Fields<Layer>, semitones: f32) -> Option<LoopRate> {
        Some(LoopRate { param: Layer::Freq, hz: freq_hz(layer, semitones), is_pitch: true })
    }

    fn align_phase(&mut self, next: &Self, [left, next_left]: [usize; 2], ticks: i64) {
        for (last, next) in self.oscillators.iter_mut().zip(&next.oscillators) {
            last.align_phase(left, (next, next_left), ticks);
        }
    }

    fn drift(&self) -> f64 {
        self.oscillators[0].drifted()
    }
}

fn freq_hz(layer: Fields<Layer>, semitones: f32) -> f32 {
    layer[Layer::Freq] * transposition(layer, semitones)
}
