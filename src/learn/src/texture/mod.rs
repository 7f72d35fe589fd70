//! Learns a texture: fits several variants, renders each, and keeps the closest.

mod clicks;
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
use self::rhythm::Pulse;
use self::study::{Bed, Study};
use crate::Error;
use crate::fit::{Fit, Progress, audible_power, set_layer};
use crate::hum::Track;
use crate::lines::{self, Line};
use crate::periodogram::{Periodogram, mask};
use crate::stats::{dot, round};
use crate::verdict;

/// The least and the most of a recording that is learned from.
pub const LEAST_SECONDS: f64 = 2.0;
pub const MOST_SECONDS: f64 = 40.0;

/// The resonators end by themselves above this.
const HIGHEST_CUTOFF_HZ: f64 = 20_500.0;
/// A click has so many times the power before it: first only the clear ones, and then the faint ones too.
const CLICK_RATIOS: [f32; 2] = [14.0, 4.0];
/// The short rests of a rhythm widen a line by about this much.
const NEAR_HZ: f64 = 25.0;
/// Fewer are no statistic.
const LEAST_CLICKS: usize = 6;

pub fn learn(
    channels: &[Vec<f32>],
    rate: f64,
    threads: Threads,
    progress: &mut Progress,
) -> Result<Fit, Error> {
    let fine = Periodogram::of(channels, rate);
    let spectrum = fine.spectrum();
    let stereo = fine.stereo((8..spectrum.power().len()).map(|bin| (bin, 1.0)));
    // The first channel speaks for both, unless it is much the weaker.
    let main = usize::from(stereo.pan > 0.4).min(channels.len() - 1);
    let octaves = (rate / 45_000.0).log2().round();
    let (trial_rate, hop) = (rate / octaves.exp2(), (64.0 * octaves.exp2()) as usize);
    let plans = FftPlanner::default();
    let cochleagram = Cochleagram::new(&channels[main], rate, hop, &plans);
    let weights = audibility(&cochleagram.means);
    let cochleagram = cochleagram.keep(&weights.map(|weight| weight > 0.0));
    let pulse = Pulse::find(&cochleagram);
    let edge = (channels[0].len() / hop - cochleagram.frames()) / 2;
    let beats = Vec::from_iter(
        pulse.iter().flat_map(|it| it.beats(&cochleagram, &[])).map(|frame| (frame + edge) * 64),
    );
    let between_beats = pulse.as_ref().map(|pulse| {
        let rests = rhythm::rests(&cochleagram, pulse).into_iter();
        let rests =
            Vec::from_iter(rests.map(|rest| (rest.start + edge) * hop..(rest.end + edge) * hop));
        let mut between = Periodogram::new(rate);
        between.add(channels, &mask(channels[0].len(), &rests, usize::MAX));
        between.spectrum()
    });
    // A line that rings with each beat belongs to the rhythm.
    let lasts = |hz: f64| {
        let near = |of: &Spectrum| of.power_between(hz - NEAR_HZ, hz + NEAR_HZ);
        between_beats.as_ref().is_none_or(|between| near(between) > 0.4 * near(&spectrum))
    };
    let is_partial = is_partial(&channels[0], rate);
    let (lines, noise) = lines::split(&fine, |hz, width_hz| lasts(hz) && is_partial(hz, width_hz));
    let cells = resonators::cells(&Spectrum::exact(noise, fine.bin_hz));
    let cutoff =
        verdict::cutoff_hz(&spectrum).filter(|&hz| hz < HIGHEST_CUTOFF_HZ).map(|hz| round(hz, 0));
    let steady = |cells: &[f64]| Statistics {
        spectrum: resonators::levels(cells, cutoff),
        partials: lines.iter().map(Line::partial).collect(),
        cutoff,
        ..Statistics::default()
    };
    let octaves = clicks::Octaves::new(&channels[main], rate, trial_rate, &plans);
    let own_cells = |samples: &[f32], rate: f64| {
        resonators::cells(&Periodogram::of(&[samples], rate).spectrum())
    };
    let whole = own_cells(&channels[main], rate);
    let without_clicks = threads.map(CLICK_RATIOS, |least| {
        let (clicks, rest) = octaves.extract(least, &beats);
        let shares = own_cells(&rest, trial_rate)
            .into_iter()
            .zip(&whole)
            .map(|(rest, whole)| (rest / whole).min(1.0));
        let cells = Vec::from_iter(cells.iter().zip(shares).map(|(cell, share)| cell * share));
        let cochleagram = Cochleagram::new(&rest, trial_rate, 64, &plans)
            .keep(&weights.map(|weight| weight > 0.0));
        (clicks.count() >= LEAST_CLICKS).then(|| Bed {
            steady: steady(&cells),
            cells,
            cochleagram,
            clicks,
        })
    });
    let whole = Bed { steady: steady(&cells), cells, cochleagram, clicks: Default::default() };
    let beds = [whole].into_iter().chain(without_clicks.into_iter().flatten()).collect();
    let study = Study {
        plans,
        trial_rate,
        beds,
        kurtoses: summary::kurtoses(&channels[main], rate),
        weights,
        pulse,
    };

    let (mut statistics, bed, distance) = search::best(&study, threads, progress)?;
    if let Some(other) = channels.get(1 - main).filter(|_| stereo.width() > 0.01) {
        let other = Cochleagram::new(other, rate, hop, &study.plans);
        statistics.spread = round((study.parting(&other) / stereo.width()).min(1.0), 2);
        if stereo.correlation > 0.0 {
            statistics.width = width_exponents(&fine, stereo.width());
        }
    }
    let played = study.calibrate(&mut statistics, &spectrum, &study.beds[bed].cells, progress)?;
    if let Some((rhythm, between)) = statistics.rhythm.as_mut().zip(between_beats) {
        let [between, all] =
            [&between, &spectrum].map(|it| resonators::levels(&resonators::cells(it), cutoff));
        // The resonators may have been raised for what a short beat loses between the steps of its shape.
        let raised = statistics
            .spectrum
            .iter()
            .zip(&study.beds[bed].steady.spectrum)
            .map(|(now, before)| now - before);
        rhythm.rest = between
            .iter()
            .zip(all)
            .zip(raised)
            .map(|((between, all), raised)| {
                round((between - all - raised.max(0.0)).clamp(-100.0, 10.0), 1)
            })
            .collect();
    }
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
    let cochleagram = cochleagram.keep(&live);
    Pulse::find(&cochleagram)
        .iter()
        .flat_map(|pulse| pulse.beats(&cochleagram, &splices))
        .map(|frame| (frame + edge) * hop)
        .collect()
}

/// Whether a line of some frequency and width is too narrow for a resonator, and there in every
/// third of the recording. One loud drip makes a line too, and so do a clock's ticks, but
/// neither must become a lasting note.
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
            && (width_hz > lines::WIDEST_HUM_HZ || Track::new(samples, hz, rate).is_steady())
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
