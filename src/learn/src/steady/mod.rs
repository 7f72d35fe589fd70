//! Learns a room's tone: a `spectrum` layer for its noise, and sinusoids for its hum.

mod curve;
mod floor;
mod survey;

use sough_analysis::Spectrum;
use sough_synth::texture::Statistics;
use sough_synth::{Engine, Global, Layer, Mode, Patch, Section, Setup, Source};

pub use self::survey::{Gathered, LEAST_SECONDS, Survey};
use crate::Error;
use crate::fit::{Fit, NOMINAL_POWER, Progress, audible_power, set_layer};
use crate::lines::{self, Line};
use crate::periodogram::Periodogram;

/// A trial this long measures the level of a rumble 30 Hz wide to 0.1 dB.
const TRIAL_SECONDS: f64 = 60.0;
/// A wider peak is left to the curve.
const WIDEST_LINE_HZ: f64 = 4.0;
/// The `spectrum` source has nothing lower, so that has no say in the width.
const LOWEST_HZ: f64 = 7.0;

/// With `smooth`, the curve has few points and takes in the hum.
pub fn learn(
    floor: &Gathered,
    rate: f64,
    smooth: bool,
    progress: &mut Progress,
) -> Result<Fit, Error> {
    progress.report(0.2)?;
    let fine = &floor.spectrum;
    let (lines, noise) = lines::split(fine, |_, width_hz| !smooth && width_hz < WIDEST_LINE_HZ);
    let shares = noise.iter().zip(fine.power()).map(|(noise, all)| (noise / all).min(1.0));
    let stereo = fine.stereo(shares.enumerate().skip((LOWEST_HZ / fine.bin_hz) as usize));
    let noise = Spectrum::exact(noise, fine.bin_hz);
    let points = if smooth { curve::coarse } else { curve::fine }(&noise, floor.seconds);

    let mut patch = Patch::default();
    patch.set_points(0, &points.iter().map(|point| point.map(|x| x as f32)).collect::<Vec<_>>())?;
    set_layer(&mut patch, 0, Source::Spectrum, 1.0, stereo);
    let gain = audible_power(&noise) / audible_power(&trial(&patch, rate)?);
    set_layer(&mut patch, 0, Source::Spectrum, gain, stereo);
    progress.report(0.6)?;
    if !lines.is_empty() {
        let partials = lines.iter().map(Line::partial).collect();
        patch.set_texture(1, Statistics { partials, ..Statistics::default() })?;
        let stereo =
            fine.stereo(lines.iter().map(|line| ((line.hz / fine.bin_hz).round() as usize, 1.0)));
        let power: f64 = lines.iter().map(|line| line.power).sum();
        set_layer(&mut patch, 1, Source::Texture, power / NOMINAL_POWER, stereo);
        // Mains hum stays where it is, whatever key is held.
        patch.set(Layer::Follow.of(1), 0.0);
    }
    let (recording, played) = (fine.spectrum(), trial(&patch, rate)?);
    Ok(Fit { patch, used_seconds: floor.seconds, recording, played, distance: None, notice: None })
}

/// The spectrum of a patch as a drone.
fn trial(patch: &Patch, rate: f64) -> Result<Spectrum, Error> {
    let (mut patch, setup) =
        (patch.clone(), Setup { mono: true, ..Setup::offline(rate.min(48_000.0) as f32) });
    patch.set(Global::Mode, Mode::Drone.into());
    patch.set_seed(1);
    let mut left = vec![0.0; (TRIAL_SECONDS * f64::from(setup.sample_rate)) as usize];
    let (mut engine, mut right) = (Engine::new(setup, &patch)?, [0.0; 4096]);
    for block in left.chunks_mut(right.len()) {
        let right = &mut right[..block.len()];
        engine.render(block, right);
    }
    Ok(Periodogram::of(&[left], setup.sample_rate.into()).spectrum())
}
