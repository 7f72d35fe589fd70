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
mod summary;

use std::array::from_fn;

use sough_analysis::Spectrum;
use sough_support::{FftPlanner, Threads};
use sough_synth::texture::{BANDS, Bands, SLOTS, Statistics, resonator_at, resonator_hz};
use sough_synth::{Patch, Source};

use self::cochleagram::{Cochleagram, centered_db};
use self::modulation::Spectra;
use self::search::Variant;
use crate::Error;
use crate::fit::{Fit, Progress, audible_power, set_layer};
use crate::lines::{self, Line};
use crate::periodogram::{Periodogram, Stereo};
use crate::stats::{dot, round, smooth};

/// The rows of all matrices together. As Base64 they take 85 kB, and a preset under 100.
const ROWS: usize = 980;
/// A trial is as long as this lets its FFT be, whatever the recording's length: 44 s at 48 kHz.
const TRIAL_FRAMES: usize = 1 << 21;

/// What every variant is fitted to and compared with.
struct Study {
    plans: FftPlanner,
    /// The recording's rate, or the multiple of it by a power of two that is nearest to 48 kHz.
    trial_rate: f64,
    steady: Statistics,
    cochleagram: Cochleagram,
    weights: Bands,
    period: Option<usize>,
}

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
    let gain = kept * set_layer(&mut patch, 0, Source::Texture, gain, stereo)?;
    let notice = pitch::are_lacking((&channels[main], rate), (&trials[1], trial_rate)).then(|| {
        "it has pitches that come and go, as speech, a melody or birdsong has, so it is no texture; \
         the preset lacks them, and keeps only its color and its pace"
            .to_owned()
    });
    let played =
        Spectrum::exact(played.power().iter().map(|power| power * gain).collect(), played.bin_hz());
    let used_seconds = channels[0].len() as f64 / rate;
    Ok(Fit { patch, used_seconds, recording: spectrum, played, distance: Some(distance), notice })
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

impl Study {
    fn fit(&self, variant: Variant, flicker: &Spectra) -> Statistics {
        let (mut rest, mut statistics) = (self.cochleagram.clone(), self.steady.clone());
        let period = self.period.filter(|_| variant.rhythm);
        statistics.rhythm = period.and_then(|period| rhythm::extract(&mut rest, period));
        let found: Vec<_> = [(events::SHORT, variant.short), (events::LONG, variant.long)]
            .into_iter()
            .filter_map(|(size, threshold)| {
                Some(events::extract(&mut rest, size, threshold?, variant.follow))
            })
            .collect();
        statistics.events = found.into_iter().flat_map(|found| found.kinds(&rest)).collect();
        let rhythm_rows = statistics.rhythm.as_ref().map_or(0, |rhythm| rhythm.shape.rows().len());
        let rows = ROWS - SLOTS * statistics.events.len() - rhythm_rows;
        let mut gains = modulation::gains(&rest, flicker, &self.plans);
        modulation::sharpen(&mut gains, variant.sharpness);
        gains.iter_mut().flatten().for_each(|db| *db *= variant.depth);
        let (quantiles, modulation) =
            modulation::fit(gains, rest.frame_hz / 2.0, rows, &self.plans);
        Statistics { quantiles, modulation, follow: variant.follow.into(), ..statistics }
    }

    fn render(&self, statistics: &Statistics) -> Result<Cochleagram, Error> {
        let live = self.weights.map(|weight| weight > 0.0);
        Ok(Cochleagram::new(&self.trial(statistics)?, self.trial_rate, 64, &self.plans).keep(&live))
    }

    fn trial(&self, statistics: &Statistics) -> Result<Vec<f32>, Error> {
        let samples = statistics.trial(1, self.trial_rate as f32, TRIAL_FRAMES);
        Ok(samples.map_err(sough_synth::Error::Other)?)
    }

    /// Corrects the resonators for what fast gains lose or spill into other bands, and returns the
    /// spectrum that then plays. `noise` is the goal's power in each cell without the partials.
    fn calibrate(
        &self,
        statistics: &mut Statistics,
        goal: &Spectrum,
        noise: &[f64],
        progress: &mut Progress,
    ) -> Result<Spectrum, Error> {
        let measure = |statistics: &Statistics| -> Result<Spectrum, Error> {
            Ok(Periodogram::of(&[self.trial(&hurried(statistics))?], self.trial_rate).spectrum())
        };
        let played = measure(statistics)?;
        progress.report(0.95)?;
        let scale = audible_power(&played) / audible_power(goal);
        let pairs = resonators::cells(goal).into_iter().zip(resonators::cells(&played));
        let errors: Vec<f32> = pairs
            .map(|(goal, played)| (scale * goal / played).clamp(0.25, 4.0).ln() as f32)
            .collect();
        let cells: Vec<f64> = noise
            .iter()
            .zip(smooth(&errors, 1))
            .map(|(power, error)| power * f64::from(error.exp()))
            .collect();
        statistics.spectrum = resonators::levels(&cells);
        measure(statistics)
    }

    /// How far another channel's levels lie from this one's, as a width.
    fn parting(&self, other: &Cochleagram) -> f64 {
        let levels = |of: &Cochleagram| -> Vec<f32> {
            let groups = of.pooled(8, 64).into_iter().map(centered_db).zip(self.weights.chunks(8));
            groups
                .flat_map(|(level, weights)| level.into_iter().map(|db| db * weights[4]))
                .collect()
        };
        let (ours, theirs) = (levels(&self.cochleagram), levels(other));
        let correlation =
            dot(&ours, &theirs) / (dot(&ours, &ours) * dot(&theirs, &theirs)).sqrt().max(1e-9);
        Stereo { correlation: f64::from(correlation).min(1.0), pan: 0.0 }.width()
    }
}

/// The same texture with its slowest changes sped up, so that a short trial has its long-term mean.
fn hurried(statistics: &Statistics) -> Statistics {
    let mut hurried = statistics.clone();
    for rate in hurried.modulation.iter_mut().filter(|rate| rate.hz[0] < 4.0) {
        rate.hz = [4.0, 12.0];
    }
    for event in hurried.events.iter_mut().filter(|event| event.seconds > 0.5) {
        (event.hz, event.seconds) = (event.hz * 4.0, event.seconds / 4.0);
    }
    hurried
}
