//! Data for pictures and wavetables, from the same code that makes the sound. These allocate.
//!
//! Layers, modulators and routes count from 0, and an index past the last wraps round.

use std::ops::Range;

use num_complex::Complex32;
use sough_support::FftPlanner;

use crate::config::AudioConfig;
use crate::dsp::cuts::Edge;
use crate::dsp::svf::prewarp;
use crate::dsp::{NOMINAL_RMS, db_to_gain, envelope};
use crate::engine::Readout;
use crate::layer::structure::{ShapingCache, filter_topology, is_wideband};
use crate::modulation::matrix::Connection;
use crate::params::table::{Global, Layer};
use crate::params::{LAYERS, MODULATORS, ROUTES};
use crate::patch::Patch;
use crate::seeds;
use crate::setup::Setup;
use crate::source::generator::Controls;
use crate::source::orbit::shape::CycleShape;
use crate::source::orbit::wavetable::WavetableBuilder;
pub use crate::source::spectrum::curve::curve_db;
use crate::source::streams::Streams;

/// Fills `out` with a modulator's values over these seconds around its playhead, both ends
/// included, as they are if nothing is changed. Channel 0 is the left.
pub fn modulator(
    readout: &Readout,
    index: usize,
    channel: usize,
    seconds: Range<f64>,
    out: &mut [f32],
) {
    let Some((modulator, timeline, now)) = readout.modulators[index % MODULATORS].0 else {
        return out.fill(0.0);
    };
    let step = (seconds.end - seconds.start) / (out.len().max(2) - 1) as f64;
    for (point, out) in out.iter_mut().enumerate() {
        let frames = (seconds.start + point as f64 * step) * f64::from(timeline.sample_rate);
        let moment = timeline.at(now + frames.clamp(-1e15, 1e15) as i64);
        *out = modulator.value(
            (readout.live.values.section(index % MODULATORS), readout.live.drawing(index)),
            moment,
            channel as u32,
            0.0,
        );
    }
}

fn shape(patch: &Patch, layer: usize, drift: f64) -> CycleShape {
    let shape = CycleShape::of(
        patch.values.section(layer % LAYERS),
        seeds::layer(&patch.values, layer % LAYERS),
    );
    CycleShape { center: [0.0, 0.0, drift], ..shape }
}

/// The field that a layer's orbit reads after `drift` cells, as rows of `size` values in -1…1.
/// The picture is centered on the orbit and reaches `reach` cells each way.
pub fn field(patch: &Patch, layer: usize, drift: f64, reach: f32, size: usize) -> Vec<f32> {
    let (noise, center) = shape(patch, layer, drift).field();
    let place = |pixel: usize| reach * ((2 * pixel + 1) as f32 / size as f32 - 1.0);
    let (xs, ys): (Vec<_>, Vec<_>) =
        (0..size * size).map(|pixel| (place(pixel % size), place(pixel / size))).unzip();
    let mut values = vec![0.0; size * size];
    noise.fill_3d(center, &xs, &ys, &vec![0.0; size * size], &mut values);
    values
}

/// One cycle of a layer's tone after `drift` cells: band-limited, without DC, with an RMS of 1.
pub fn cycle(patch: &Patch, layer: usize, drift: f64, samples: usize) -> Vec<f32> {
    let mut cycle = vec![0.0; samples];
    if samples >= 4 {
        let shape = CycleShape { band: (samples / 2) as f32 - 0.5, ..shape(patch, layer, drift) };
        let mut spectrum = WavetableBuilder::default().harmonics(&shape).to_vec();
        spectrum.resize(samples / 2 + 1, Complex32::ZERO);
        let plan = FftPlanner::default().inverse(samples);
        plan.process(&mut spectrum, &mut cycle)
            .expect("the lengths are the plan's, and both ends are real");
    }
    cycle
}

/// The spectra that patches should have at one sample rate. It takes some milliseconds to make.
pub struct ExpectedSpectrum(AudioConfig);

impl ExpectedSpectrum {
    /// Works out the colors.
    pub fn new(sample_rate: f32) -> Self {
        Self(AudioConfig::new(Setup::new(sample_rate)))
    }

    /// The power per Hz that one channel should have at each frequency, with no key and no drive.
    /// It covers the layers whose source [has a spectrum](crate::SourceInfo::has_spectrum), and is
    /// `None` if there are none.
    pub fn density(&self, patch: &Patch, hz: &[f32]) -> Option<Vec<f32>> {
        let densities = (0..LAYERS).filter_map(|index| self.layer_density(patch, index, hz));
        let sum =
            densities.reduce(|sum, next| sum.iter().zip(next).map(|(a, b)| a + b).collect())?;
        let volume = db_to_gain(patch.values[Global::Volume]);
        Some(sum.into_iter().map(|density| density * volume * volume).collect())
    }

    fn layer_density(&self, patch: &Patch, index: usize, hz: &[f32]) -> Option<Vec<f32>> {
        let layer = patch.values.section(index);
        let (band, sample_rate) = (self.0.band(is_wideband(layer)), self.0.sample_rate);
        let mut shaping =
            ShapingCache::default().get(layer, filter_topology(layer), 0.0, sample_rate);
        shaping.drive_db = 0.0;
        let (streams, input_rms) = (Streams::default(), NOMINAL_RMS);
        let controls =
            Controls { layer, semitones: 0.0, streams, band, shaping: &shaping, input_rms };
        let per_cycle = patch.data[index].density(patch.sources()[index], &controls)?;
        let base_rate = f64::from(band.upsampling.base_rate);
        let gain = db_to_gain(layer[Layer::Level]) * layer[Layer::Gain];
        let density = |&hz: &f32| {
            let cycles = f64::from(hz) / base_rate;
            let source = if cycles <= 0.5 {
                per_cycle(cycles) * band.upsampling.power(cycles) / base_rate
            } else {
                0.0
            };
            source as f32
                * gain
                * gain
                * shaping.filter.power(&shaping.tuning, hz, sample_rate)
                * Edge::power(shaping.edges, prewarp(hz, sample_rate))
        };
        Some(hz.iter().map(density).collect())
    }
}

/// The least and the most of its target's travel that a route adds.
pub fn route_reach(patch: &Patch, route: usize) -> (f32, f32) {
    Connection::of(&patch.values, route % ROUTES).map_or((0.0, 0.0), |connection| {
        let [low, high] = [0.0, 1.0]
            .map(|share| connection.travel(patch.values.section(connection.route), share));
        (low.min(high), low.max(high))
    })
}

/// An envelope's level after `share` of a stage's time, as the share of the way that it has come.
pub fn envelope_curve(share: f32, bend: f32, is_attack: bool) -> f32 {
    1.0 - if is_attack {
        envelope::attack_remaining(share, bend)
    } else {
        envelope::remaining(share, bend)
    }
}
