//! Data for pictures and wavetables, from the same code that makes the sound. These allocate.
//!
//! Layers, modulators and routes count from 0, and an index past the last wraps round.

use std::ops::Range;

use realfft::RealFftPlanner;
use realfft::num_complex::Complex32;

use crate::dsp::cuts::Edge;
use crate::dsp::svf::prewarp;
use crate::dsp::{db_to_gain, envelope};
use crate::kit::Kit;
use crate::layer::{edges, filter_form};
use crate::modulation::wiring::Wire;
use crate::params::table::{Global, Layer, Source};
use crate::params::{Fields, LAYERS, MODULATORS, ROUTES};
use crate::source::cycle::Workshop;
use crate::source::shape::Shape;
use crate::source::{self, Basis, line};
use crate::{Patch, Readout, Setup, seeds};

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
            readout.live.values.section(index % MODULATORS),
            moment,
            channel as u32,
            0.0,
        );
    }
}

fn shape(patch: &Patch, layer: usize, drift: f64) -> Shape {
    let shape = source::shape(
        patch.values.section(layer % LAYERS),
        seeds::layer(&patch.values, layer % LAYERS),
    );
    Shape { center: [0.0, 0.0, drift], ..shape }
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
        let shape = Shape { band: (samples / 2) as f32 - 0.5, ..shape(patch, layer, drift) };
        let mut spectrum = Workshop::new().harmonics(&shape).to_vec();
        spectrum.resize(samples / 2 + 1, Complex32::ZERO);
        let plan = RealFftPlanner::new().plan_fft_inverse(samples);
        plan.process(&mut spectrum, &mut cycle)
            .expect("the lengths are the plan's, and both ends are real");
    }
    cycle
}

/// The spectra that patches should have at one sample rate. It takes some milliseconds to make.
pub struct Falloff(Kit);

impl Falloff {
    /// Works out the colors.
    pub fn new(sample_rate: f32) -> Self {
        Self(Kit::new(Setup::new(sample_rate)))
    }

    /// The power per Hz that one channel should have at each frequency, with no key and no drive.
    /// It covers the `color` and `line` layers, and is `None` if there are none.
    pub fn density(&self, patch: &Patch, hz: &[f32]) -> Option<Vec<f32>> {
        let sources = patch.sources().into_iter().enumerate();
        let layers = sources.filter(|(_, source)| matches!(source, Source::Color | Source::Line));
        let densities =
            layers.map(|(index, _)| layer_density(patch.values.section(index), &self.0, hz));
        let sum =
            densities.reduce(|sum, next| sum.iter().zip(next).map(|(a, b)| a + b).collect())?;
        let volume = db_to_gain(patch.values[Global::Volume]);
        Some(sum.into_iter().map(|density| density * volume * volume).collect())
    }
}

fn layer_density(layer: Fields<Layer>, kit: &Kit, hz: &[f32]) -> Vec<f32> {
    let (band, sample_rate) = (kit.band(layer.is_on(Layer::Wideband)), kit.sample_rate);
    let (edges, form) = (edges(layer, sample_rate), filter_form(layer));
    let base_rate = f64::from(band.ceiling.base_rate);
    let mut gain = db_to_gain(layer[Layer::Level]);
    let per_cycle: Box<dyn Fn(f64) -> f64> = if Source::from_value(layer[Layer::Source])
        == Source::Color
    {
        gain *= band.palette.makeup(layer[Layer::Slope], edges);
        let recipe = band.palette.recipe(layer[Layer::Slope]);
        Box::new(move |cycles| recipe.density(cycles))
    } else {
        Box::new(line::density(&source::line_settings(layer, 0.0), Basis::of(layer), &band.ceiling))
    };
    let tuning = form.tuning(layer[Layer::Cutoff], layer[Layer::Resonance], sample_rate);
    let density = |&hz: &f32| {
        let cycles = f64::from(hz) / base_rate;
        let source = if cycles <= 0.5 {
            per_cycle(cycles) * band.ceiling.power(cycles) / base_rate
        } else {
            0.0
        };
        source as f32
            * gain
            * gain
            * form.power(&tuning, hz, sample_rate)
            * Edge::power(edges, prewarp(hz, sample_rate))
    };
    hz.iter().map(density).collect()
}

/// The least and the most of its target's travel that a route adds.
pub fn route_reach(patch: &Patch, route: usize) -> (f32, f32) {
    Wire::of(&patch.values, route % ROUTES).map_or((0.0, 0.0), |wire| {
        let [low, high] =
            [0.0, 1.0].map(|share| wire.travel(patch.values.section(wire.route), share));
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
