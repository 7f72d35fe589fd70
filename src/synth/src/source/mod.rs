//! The sources, and the one place that hands each its parameters.
//!
//! A generated source renders one channel, a whole tick at a time, and can begin at any tick.

pub mod color;
pub mod cycle;
pub mod dust;
pub mod input;
pub mod line;
pub mod orbit;
pub mod palette;
mod pyramid;
pub mod shape;
mod white;

use std::f32::consts::FRAC_PI_2;

use sough_noise::{Curve, Fractal, Kind, Octave, hash};

use self::color::Color;
use self::cycle::Workshop;
use self::dust::Dust;
use self::line::Line;
use self::orbit::Orbit;
use self::shape::Shape;
use crate::dsp::ceiling::Upsampler;
use crate::dsp::{Block, NOMINAL_RMS, semitones_to_ratio};
use crate::kit::Band;
use crate::params::Fields;
use crate::params::table::{Layer, Limit, Source};

/// How far apart the channels' orbits lie at full width, in cells: enough to share nothing.
const CHANNEL_SPACING_CELLS: f32 = 2.5;

/// The choices that make a field of noise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Basis {
    pub kind: Kind,
    pub curve: Curve,
    pub fractal: Fractal,
}

impl Basis {
    pub fn from_values(kind: f32, curve: f32, fractal: f32) -> Self {
        Self {
            kind: Kind::ALL[kind as usize],
            curve: Curve::ALL[curve as usize],
            fractal: Fractal::ALL[fractal as usize],
        }
    }

    pub fn of(layer: Fields<Layer>) -> Self {
        Self::from_values(layer[Layer::Kind], layer[Layer::Curve], layer[Layer::Fractal])
    }

    pub fn octave(self, seed: u64) -> Octave {
        Octave { kind: self.kind, curve: self.curve, fractal: self.fractal, seed }
    }
}

/// The two streams of noise that a channel blends: the one that all share, and its own.
#[derive(Clone, Copy, Default)]
pub struct Streams {
    seeds: [u64; 2],
    channel: u32,
    width: f32,
    /// What the width makes of each stream.
    gains: [f32; 2],
}

impl Streams {
    pub fn new(seed: u64, channel: u32) -> Self {
        Self {
            seeds: [0, 1 + u64::from(channel)].map(|tag| hash::mix(seed, tag)),
            channel,
            width: 0.0,
            gains: [1.0, 0.0],
        }
    }

    /// The gains keep the power. The first channel is the shared stream, so that it sounds the
    /// same at any width and in a file with any number of channels.
    fn set_width(&mut self, width: f32) {
        if std::mem::replace(&mut self.width, width) == width {
            return;
        }
        self.gains = match width {
            _ if self.channel == 0 => [1.0, 0.0],
            0.0 => [1.0, 0.0],
            1.0 => [0.0, 1.0],
            width => [libm::cosf(width * FRAC_PI_2), libm::sinf(width * FRAC_PI_2)],
        };
    }
}

/// The cycle that a layer's parameters ask for, before any drift.
pub fn shape(layer: Fields<Layer>, seed: u64) -> Shape {
    Shape {
        basis: Basis::of(layer),
        seed,
        octaves: layer[Layer::Octaves],
        lacunarity: layer[Layer::Lacunarity],
        roughness: layer[Layer::Roughness],
        warp: layer[Layer::Warp],
        radius: layer[Layer::Radius],
        body: layer[Layer::Body],
        center: [0.0; 3],
        band: f32::MAX,
    }
}

/// The factor on a layer's rate or freq, for a key `semitones` above note 60.
pub fn transposition(layer: Fields<Layer>, semitones: f32) -> f32 {
    semitones_to_ratio(layer[Layer::Tune] + layer[Layer::Follow] * semitones)
}

pub fn line_settings(layer: Fields<Layer>, semitones: f32) -> line::Settings {
    line::Settings {
        rate_hz: layer[Layer::Rate] * transposition(layer, semitones),
        octaves: layer[Layer::Octaves],
        lacunarity: layer[Layer::Lacunarity],
        roughness: layer[Layer::Roughness],
        drops: Limit::from_value(layer[Layer::Limit]) == Limit::Drop,
    }
}

#[derive(Clone, Default)]
#[expect(
    clippy::large_enum_variant,
    reason = "the audio thread changes it, and cannot allocate a box"
)]
enum Unit {
    #[default]
    None,
    Color(Color),
    Line(Line),
    Orbit(Orbit),
    Dust(Dust),
}

/// One channel of a generated source.
#[derive(Clone, Default)]
pub struct Generator {
    unit: Unit,
    streams: Streams,
    /// The seed of an orbit's field, which all voices and channels share.
    field_seed: u64,
    upsampler: Upsampler,
    primed: bool,
}

impl Generator {
    /// `always_on` says that the sound has no beginning.
    pub fn restart(
        &mut self,
        layer: Fields<Layer>,
        field_seed: u64,
        streams: Streams,
        start: orbit::Start,
        always_on: bool,
    ) {
        self.unit = match Source::from_value(layer[Layer::Source]) {
            Source::Color => Unit::Color(Color::new(&streams)),
            Source::Line => Unit::Line(Line::new(Basis::of(layer))),
            Source::Orbit => Unit::Orbit(Orbit::new(start)),
            Source::Dust => Unit::Dust(Dust::new(always_on)),
            Source::Off | Source::Input => Unit::None,
        };
        (self.streams, self.field_seed, self.primed) = (streams, field_seed, false);
    }

    pub fn tune(&mut self, layer: Fields<Layer>, semitones: f32, band: &Band) {
        self.streams.set_width(layer[Layer::Width]);
        let freq_hz = || layer[Layer::Freq] * transposition(layer, semitones);
        match &mut self.unit {
            Unit::None => {}
            Unit::Color(color) => color.tune(layer[Layer::Slope], &band.palette),
            Unit::Line(line) => line.tune(line_settings(layer, semitones), &band.ceiling),
            Unit::Orbit(orbit) => {
                let mut shape = shape(layer, self.field_seed);
                let apart = self.streams.width * self.streams.width * CHANNEL_SPACING_CELLS;
                shape.center[0] = f64::from(apart * self.streams.channel as f32);
                let (drift_hz, detune_cents) = (layer[Layer::Drift], layer[Layer::Detune]);
                orbit.tune(
                    orbit::Settings { shape, freq_hz: freq_hz(), drift_hz, detune_cents },
                    band.sample_rate,
                );
            }
            Unit::Dust(dust) => {
                let settings = dust::Settings {
                    density_hz: layer[Layer::Density],
                    scatter: layer[Layer::Scatter],
                    ring_s: layer[Layer::Ring],
                    freq_hz: freq_hz(),
                    spread_octaves: layer[Layer::Spread],
                    grit: layer[Layer::Grit],
                    variety_db: layer[Layer::Variety],
                    chirp_octaves: layer[Layer::Chirp],
                    clump: layer[Layer::Clump],
                };
                dust.tune(settings, band.ceiling.base_rate);
            }
        }
    }

    /// The level of the signal while it sounds.
    pub fn sounding_rms(&self, band: &Band) -> f32 {
        match &self.unit {
            Unit::Dust(dust) => dust.sounding_rms(band.ceiling.base_rate),
            _ => NOMINAL_RMS,
        }
    }

    pub fn orbit(&self) -> Option<&Orbit> {
        if let Unit::Orbit(orbit) = &self.unit { Some(orbit) } else { None }
    }

    pub fn orbit_mut(&mut self) -> Option<&mut Orbit> {
        if let Unit::Orbit(orbit) = &mut self.unit { Some(orbit) } else { None }
    }

    /// `room` is where an orbit keeps its tables.
    pub fn render(
        &mut self,
        tick: i64,
        band: &Band,
        room: &mut [f32],
        workshop: &mut Workshop,
        out: &mut Block,
    ) {
        if let Unit::Orbit(orbit) = &mut self.unit {
            return orbit.render(tick, room, workshop, band.sample_rate, out);
        }
        if !band.ceiling.filters() {
            return self.render_at_base_rate(tick, band, out);
        }
        let factor = band.ceiling.factor as i64;
        let (block, part) = (tick.div_euclid(factor), tick.rem_euclid(factor));
        let due = if std::mem::replace(&mut self.primed, true) { i64::from(part == 0) } else { 2 };
        for block in block + 1 - due..=block {
            self.render_at_base_rate(block, band, out);
            self.upsampler.push(out, &band.ceiling);
        }
        *out = *self.upsampler.tick(part as usize);
    }

    fn render_at_base_rate(&mut self, block: i64, band: &Band, out: &mut Block) {
        match &mut self.unit {
            Unit::Color(color) => color.render(block, &self.streams, out),
            Unit::Line(line) => line.render(block, &self.streams, band.ceiling.base_rate, out),
            Unit::Dust(dust) => dust.render(block, &self.streams, band.ceiling.base_rate, out),
            Unit::None | Unit::Orbit(_) => out.fill(0.0),
        }
    }
}
