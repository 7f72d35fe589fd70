//! A recording's measurements, and the fitting of one variant to them.

use sough_analysis::Spectrum;
use sough_support::FftPlanner;
use sough_synth::texture::{Bands, SLOTS, Statistics};

use super::cochleagram::{Cochleagram, centered_db};
use super::modulation::{self, Spectra};
use super::summary::{Kurtoses, kurtoses};
use super::{clicks, events, resonators, rhythm};
use crate::Error;
use crate::fit::{Progress, audible_power};
use crate::periodogram::{Periodogram, Stereo};
use crate::stats::{dot, round, smooth};

/// The rows of all matrices together. As Base64 they take 82 kB, and a preset under 100.
const ROWS: usize = 950;
/// A trial is as long as this lets its FFT be, whatever the recording's length: 44 s at 48 kHz.
const TRIAL_FRAMES: usize = 1 << 21;

/// What every variant is fitted to and compared with.
pub struct Study {
    pub plans: FftPlanner,
    /// The recording's rate, or the multiple of it by a power of two that is nearest to 48 kHz.
    pub trial_rate: f64,
    /// The whole recording, and then what is left of it once more and more clicks are taken out.
    pub beds: Vec<Bed>,
    /// Of the recording's waveform.
    pub kurtoses: Kurtoses,
    pub weights: Bands,
    pub pulse: Option<rhythm::Pulse>,
}

pub struct Bed {
    /// The power in each resonator's cell, without the partials.
    pub cells: Vec<f64>,
    pub steady: Statistics,
    pub cochleagram: Cochleagram,
    /// What was taken out.
    pub clicks: clicks::Found,
}

/// One way to describe a recording.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Variant {
    pub rhythm: bool,
    /// Which of the beds it starts from.
    pub bed: usize,
    /// Raises the clicks, for the faint ones that were not found.
    pub emphasis_db: f64,
    /// The thresholds for long and for short events.
    pub long: Option<f32>,
    pub short: Option<f32>,
    /// How far the events follow the bands' gains.
    pub follow: f32,
    /// How much of the difference between neighboring bands is added, or taken away.
    pub sharpness: f32,
    /// A factor on the quantiles.
    pub depth: f32,
}

impl Study {
    pub fn fit(&self, variant: Variant, flicker: &Spectra) -> Statistics {
        let bed = &self.beds[variant.bed];
        let (mut rest, mut statistics) = (bed.cochleagram.clone(), bed.steady.clone());
        statistics.clicks = bed.clicks.kinds(&self.beds[0].cells, &bed.cells, variant.follow);
        statistics
            .clicks
            .iter_mut()
            .for_each(|click| click.energy = round(click.energy + variant.emphasis_db, 1));
        let pulse = self.pulse.as_ref().filter(|_| variant.rhythm);
        statistics.rhythm = pulse.and_then(|pulse| rhythm::extract(&mut rest, pulse));
        let found: Vec<_> = [(events::SHORT, variant.short), (events::LONG, variant.long)]
            .into_iter()
            .filter_map(|(size, threshold)| {
                Some(events::extract(&mut rest, size, threshold?, variant.follow))
            })
            .collect();
        statistics.events = found.into_iter().flat_map(|found| found.kinds(&rest)).collect();
        let rhythm_rows = statistics.rhythm.as_ref().map_or(0, |rhythm| rhythm.shape.rows().len());
        let rows =
            ROWS - SLOTS * statistics.events.len() - rhythm_rows - 6 * statistics.clicks.len();
        let mut gains = modulation::gains(&rest, flicker, &self.plans);
        modulation::sharpen(&mut gains, variant.sharpness);
        gains.iter_mut().flatten().for_each(|db| *db *= variant.depth);
        let (quantiles, modulation) =
            modulation::fit(gains, rest.frame_hz / 2.0, rows, &self.plans);
        Statistics { quantiles, modulation, follow: variant.follow.into(), ..statistics }
    }

    pub fn render(&self, statistics: &Statistics) -> Result<(Cochleagram, Kurtoses), Error> {
        let (live, trial) = (self.weights.map(|weight| weight > 0.0), self.trial(statistics)?);
        Ok((
            Cochleagram::new(&trial, self.trial_rate, 64, &self.plans).keep(&live),
            kurtoses(&trial, self.trial_rate),
        ))
    }

    pub fn trial(&self, statistics: &Statistics) -> Result<Vec<f32>, Error> {
        let samples = statistics.trial(1, self.trial_rate as f32, TRIAL_FRAMES);
        Ok(samples.map_err(sough_synth::Error::Other)?)
    }

    /// Corrects the resonators for what fast gains lose or spill into other bands, and returns the
    /// spectrum that then plays. `noise` is the goal's power in each cell without the partials.
    pub fn calibrate(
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
        statistics.spectrum = resonators::levels(&cells, statistics.cutoff);
        measure(statistics)
    }

    /// How far another channel's levels lie from this one's, as a width.
    pub fn parting(&self, other: &Cochleagram) -> f64 {
        let levels = |of: &Cochleagram| -> Vec<f32> {
            let groups = of.pooled(8, 64).into_iter().map(centered_db).zip(self.weights.chunks(8));
            groups
                .flat_map(|(level, weights)| level.into_iter().map(|db| db * weights[4]))
                .collect()
        };
        let (ours, theirs) = (levels(&self.beds[0].cochleagram), levels(other));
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
