//! Learns a room's tone: a `spectrum` layer for its noise, and sinusoids for its hum.

mod curve;
mod floor;
mod survey;

use sough_analysis::Spectrum;
use sough_synth::texture::Statistics;
use sough_synth::{Layer, Patch, Section, Source};

pub use self::survey::{Gathered, LEAST_SECONDS, Survey};
use crate::Error;
use crate::fit::{Fit, NOMINAL_POWER, Progress, audible_power, set_layer, trial};
use crate::lines::{self, Line};

/// A trial this long measures the level of a rumble 30 Hz wide to 0.1 dB.
const TRIAL_SECONDS: f64 = 60.0;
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
    let (lines, noise) =
        lines::split(fine, |_, width_hz| !smooth && width_hz < lines::WIDEST_HUM_HZ);
    let shares = noise.iter().zip(fine.power()).map(|(noise, all)| (noise / all).min(1.0));
    let stereo = fine.stereo(shares.enumerate().skip((LOWEST_HZ / fine.bin_hz) as usize));
    let noise = Spectrum::exact(noise, fine.bin_hz);
    let points = if smooth { curve::coarse } else { curve::fine }(&noise, floor.seconds);

    let mut patch = Patch::default();
    patch.set_points(0, &points.iter().map(|point| point.map(|x| x as f32)).collect::<Vec<_>>())?;
    set_layer(&mut patch, 0, Source::Spectrum, 1.0, stereo);
    let gain = audible_power(&noise) / audible_power(&trial(&patch, rate, TRIAL_SECONDS)?);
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
    let (recording, played) = (fine.spectrum(), trial(&patch, rate, TRIAL_SECONDS)?);
    let notice = floor.notice.clone();
    Ok(Fit {
        patch,
        used_seconds: floor.seconds,
        recording,
        played,
        distance: None,
        notice,
        examples: None,
    })
}
