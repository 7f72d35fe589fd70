//! What every method of learning hands back, and how it sets a layer and reports its progress.

use std::ops::ControlFlow;

use sough_analysis::{Spectrum, decibels};
use sough_synth::{Engine, Global, Layer, Mode, Patch, Section, Setup, Source};

use crate::Error;
use crate::periodogram::{Periodogram, Stereo};
use crate::stats::round;

/// The power of a source at a level of 0 dB.
pub const NOMINAL_POWER: f64 = 0.01;

pub struct Fit {
    pub patch: Patch,
    pub used_seconds: f64,
    pub recording: Spectrum,
    pub played: Spectrum,
    pub distance: Option<f64>,
    pub notice: Option<String>,
    pub examples: Option<usize>,
}

pub struct Progress<'a>(pub &'a mut dyn FnMut(f32) -> ControlFlow<()>);

impl Progress<'_> {
    pub fn report(&mut self, done: f32) -> Result<(), Error> {
        self.0(done).continue_value().ok_or(Error::Canceled)
    }
}

pub fn audible_power(spectrum: &Spectrum) -> f64 {
    spectrum.power_between(20.0, 20_000.0).max(1e-30)
}

/// Makes a layer play `source` at a `gain` in power, and with the recording's width and balance.
/// Returns the gain that it has, which the range of its level may limit.
pub fn set_layer(
    patch: &mut Patch,
    layer: usize,
    source: Source,
    gain: f64,
    stereo: Stereo,
) -> f64 {
    patch.set(Layer::Source.of(layer), source.into());
    // Up to these, a balance or an opposite phase is the measurement's own chance.
    let pan = if stereo.pan.abs() > 0.02 { stereo.pan } else { 0.0 };
    let correlation = if stereo.correlation < -0.05 { stereo.correlation } else { 0.0 };
    for (name, value) in [
        (Layer::Level, decibels(gain)),
        (Layer::Width, stereo.width()),
        (Layer::Correlation, correlation),
        (Layer::Pan, pan),
        (Layer::LowCut, 0.0),
    ] {
        patch.set(name.of(layer), round(value, 2) as f32);
    }
    10f64.powf(f64::from(patch.get(Layer::Level.of(layer))) / 10.0)
}

/// The spectrum of a patch as a drone.
pub fn trial(patch: &Patch, rate: f64, seconds: f64) -> Result<Spectrum, Error> {
    let (mut patch, setup) = (patch.clone(), Setup::offline(rate.min(48_000.0) as f32));
    patch.set(Global::Mode, Mode::Drone.into());
    patch.set_seed(1);
    let mut sides = [(); 2].map(|()| vec![0.0; (seconds * f64::from(setup.sample_rate)) as usize]);
    let [left, right] = &mut sides;
    Engine::new(setup, &patch)?.render(left, right);
    Ok(Periodogram::of(&sides, setup.sample_rate.into()).spectrum())
}
