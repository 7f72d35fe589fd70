//! Learns a texture: fits several variants, renders each, and keeps the closest.

mod clusters;
mod cochleagram;
mod covariance;
mod events;
mod loudest;
mod modulation;
mod pitch;
mod resonators;
mod rhythm;
mod search;
mod study;
mod summary;

use std::array::from_fn;

use sough_analysis::Spectrum;
use sough_support::{FftPlanner, Threads};
use sough_synth::texture::{BANDS, Bands, Statistics, resonator_at, resonator_hz};
use sough_synth::{Patch, Source};

use self::cochleagram::Cochleagram;
use self::study::Study;
use crate::Error;
use crate::fit::{Fit, Progress, audible_power, set_layer};
use crate::lines::{self, Line};
use crate::periodogram::Periodogram;
use crate::stats::{dot, round};

/// The least and the most of a recording that is learned from.
pub const LEAST_SECONDS: f64 = 2.0;
pub const MOST_SECONDS: f64 = 40.0;

pub fn learn(
    channels: &[Vec<f32>],
    rate: f64,
    threads: Threads,
    progress: &mut Progress,
) -> Result<Fit, Error> {
    let fine = Periodogram::of(channels, rate);
    let (lines, noise) = lines::split(&fine, is_partial(&channels[0], rate));
    let cells = resonators::cells(&Spectrum::exact(noise, fine.bin_hz));
    let spectrum = fine.spectrum();
    let stereo = fine.stereo((8..spectrum.power().len()).map(|bin| (bin, 1.0)));
    let steady = Statistics {
        spectrum: resonators::levels(&cells),
        partials: lines.iter().map(Line::partial).collect(),
        ..Statistics::default()
    };
    // The first channel speaks for both, unless it is much the weaker.
    let main = usize::from(stereo.pan > 0.4).min(channels.len() - 1);
    let octaves = (rate / 45_000.0).log2().round();
    let (trial_rate, hop) = (rate / octaves.exp2(), (64.0 * octaves.exp2()) as usize);
    let plans = FftPlanner::default();
    let cochleagram = Cochleagram::new(&channels[main], rate, hop, &plans);
    let weights = audibility(&cochleagram.means);
    let cochleagram = cochleagram.keep(&weights.map(|weight| weight > 0.0));
    let period = rhythm::period(&rhythm::outline(&cochleagram), cochleagram.frame_hz);
    let study = Study { plans, trial_rate, steady, cochleagram, weights, period };

    let (mut statistics, distance) = search::best(&study, threads, progress)?;
    if let Some(other) = channels.get(1 - main).filter(|_| stereo.width() > 0.01) {
        let other = Cochleagram::new(other, rate, hop, &study.plans);
        statistics.spread = round((study.parting(&other) / stereo.width()).min(1.0), 2);
        if stereo.correlation > 0.0 {
            statistics.width = width_exponents(&fine, stereo.width());
        }
    }
    let played = study.calibrate(&mut statistics, &spectrum, &cells, progress)?;
    let wanted = audible_power(&spectrum) / audible_power(&played);
    let ceiling = |gain: f64| Some(loudest::ceiling(channels, rate, gain, stereo.pan));
    let held = Statistics { ceiling: ceiling(wanted), ..statistics.clone() };
    let trials = threads.map([&statistics, &held], |statistics| study.trial(statistics));
    let trials: Vec<Vec<f32>> = trials.into_iter().collect::<Result<_, _>>()?;
    // The level makes up for what the ceiling takes away.
    let kept = f64::from(dot(&trials[1], &trials[1]) / dot(&trials[0], &trials[0]));
    let gain = (wanted / kept).min(loudest::highest_gain(stereo.pan));
    let mut patch = Patch::default();
    patch.set_texture(0, Statistics { ceiling: ceiling(gain), ..statistics })?;
    let gain = kept * set_layer(&mut patch, 0, Source::Texture, gain, stereo);
    let notice = pitch::are_lacking((&channels[main], rate), (&trials[1], trial_rate)).then(|| {
        "it has pitches that come and go, as speech, a melody or birdsong has, so it is no texture; \
         the preset lacks them, and keeps only its color and its pace, where <grains> keeps them all"
            .to_owned()
    });
    let played =
        Spectrum::exact(played.power().iter().map(|power| power * gain).collect(), played.bin_hz());
    let used_seconds = channels[0].len() as f64 / rate;
    Ok(Fit {
        patch,
        used_seconds,
        recording: spectrum,
        played,
        distance: Some(distance),
        notice,
        examples: None,
    })
}

/// The samples at which the cycles of a rhythm start, if there is one. It starts anew after each of the `splices`.
pub fn beats(samples: &[f32], rate: f64, splices: &[usize], plans: &FftPlanner) -> Vec<usize> {
    let hop = (64.0 * (rate / 45_000.0).log2().round().exp2()) as usize;
    let cochleagram = Cochleagram::new(samples, rate, hop, plans);
    let live = audibility(&cochleagram.means).map(|weight| weight > 0.0);
    let edge = (samples.len() / hop - cochleagram.frames()) / 2;
    let splices = Vec::from_iter(splices.iter().map(|sample| (sample / hop).saturating_sub(edge)));
    rhythm::beats(&cochleagram.keep(&live), &splices)
        .into_iter()
        .map(|frame| (frame + edge) * hop)
        .collect()
}

/// Whether a line of some frequency and width is too narrow for a resonator, and there in every
/// third of the recording. One loud drip makes a line too, but must not become a lasting note.
fn is_partial(samples: &[f32], rate: f64) -> impl Fn(f64, f64) -> bool {
    let measure = |part: &[f32]| Periodogram::of(&[part], rate).spectrum();
    let thirds: Vec<Spectrum> = samples.chunks(samples.len().div_ceil(3)).map(measure).collect();
    move |hz, width_hz| {
        let stands_out = |third: &Spectrum| {
            let density = |reach: f64| third.power_between(hz - reach, hz + reach) / reach;
            density(0.6 * width_hz) > 1.7 * density(6.0 * width_hz)
        };
        width_hz < (resonator_hz(resonator_at(hz) + 1.0) - hz) / 3.0
            && thirds.iter().all(stands_out)
    }
}

/// How much each band counts, from 0 to 1: less as it lies from 40 to 80 dB below the loudest, and
/// less at both ends of hearing.
fn audibility(powers: &Bands) -> Bands {
    let loudest = powers.iter().fold(1e-20, |most, power| power.max(most));
    from_fn(|band| {
        let hz = resonator_hz(2.0 * band as f64) as f32;
        let level = (2.0 + (powers[band] / loudest).log10() / 4.0).clamp(0.0, 1.0);
        level * (hz / 100.0).min(1.0) * (8000.0 / hz).powi(2).min(1.0)
    })
}

/// The powers of the layer's width that give each band the correlation that it had.
fn width_exponents(fine: &Periodogram, width: f64) -> Vec<f64> {
    let exponent = |band: usize| {
        let [low, high] =
            [-2.5, 3.5].map(|edge| (resonator_hz(2.0 * band as f64 + edge) / fine.bin_hz) as usize);
        let own = fine.stereo((low.max(8)..high).map(|bin| (bin, 1.0))).width();
        round((own.clamp(0.005, 0.995).ln() / width.min(0.97).ln()).clamp(0.01, 100.0), 3)
    };
    (0..BANDS).map(exponent).collect()
}
