//! Learns a preset from a recording: a room's steady tone, or a texture such as rain or fire.
//!
//! It takes samples and knows no files. The work takes seconds, so keep it off the audio thread.
//!
//! ```
//! use std::ops::ControlFlow;
//! use sough_learn::{Learner, Method};
//!
//! let hiss: Vec<f32> = (0..48_000).map(|_| 0.01 * (fastrand::f32() - 0.5)).collect();
//! let mut learner = Learner::new(Method::Steady, 16_000.0, 1)?;
//! learner.push(&[hiss]);
//! let learned = learner.finish("Hiss", |_done| ControlFlow::Continue(()))?;
//! assert!(learned.preset.to_toml().contains("points"));
//! # Ok::<(), sough_learn::Error>(())
//! ```

mod error;
mod fit;
mod lines;
mod periodogram;
mod stats;
mod steady;
mod texture;

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use sough_analysis::{Spectrum, audible, decibels};
use sough_support::Threads;
use sough_synth::Preset;

pub use self::error::Error;
use self::fit::{Fit, Progress, audible_power};
use self::stats::SILENCE;
use self::steady::Survey;

/// The corner of the filter that takes away DC, which a spectrum would otherwise count as rumble.
const DC_CORNER_HZ: f64 = 1.5;
/// No sample counts as louder than this: +60 dBFS.
const LOUDEST: f32 = 1000.0;
/// Third octaves further below the strongest are left out of [`Match::band_error_db`].
const JUDGED_RANGE_DB: f64 = 60.0;

/// What to learn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// How the sound moves as well as its spectrum, from its first 40 seconds.
    Texture,
    /// The steady floor under speech, music and bumps, with its hum, from a stream of any length.
    Steady,
    /// That floor as a smooth curve of at most 32 points, to edit by hand.
    Density,
}

/// A preset, and how it compares with the recording.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Match {
    /// It plays the sound without end, as a drone.
    pub preset: Preset,
    /// Why the result may disappoint, such as that the recording is no texture.
    pub notice: Option<String>,
    /// How much of the recording the preset rests on.
    pub used_seconds: f64,
    /// How much the learner was given.
    pub total_seconds: f64,
    /// The spectrum of the part that was used.
    pub recording: Spectrum,
    /// The spectrum of a trial render of the preset.
    pub played: Spectrum,
    /// The largest difference between those in a third octave from 100 Hz to 16 kHz.
    pub band_error_db: f64,
    /// For a texture, the mean relative difference between a trial's statistics and the recording's.
    pub distance: Option<f64>,
}

impl Match {
    /// One line on how much was used and how close the result is.
    pub fn summary(&self) -> String {
        let (used, total, bands) = (self.used_seconds, self.total_seconds, self.band_error_db);
        let level = decibels(audible_power(&self.recording));
        let motion = self
            .distance
            .map(|distance| format!(", and its modulation within {:.0}%", 100.0 * distance));
        format!(
            "Used {used:.1} s of {total:.1} s, at {level:.1} dBFS. The preset's third octaves lie within {bands:.1} dB{}.",
            motion.unwrap_or_default()
        )
    }
}

/// Takes a recording block by block, and then learns from it.
pub struct Learner {
    method: Method,
    rate: f64,
    frames: u64,
    /// The frames since the sound began. Silence before it is passed over.
    sounding: u64,
    /// For each channel that is used, its last sample and the DC filter's last output.
    filters: Vec<[f64; 2]>,
    /// A texture's samples so far, or else the present block.
    samples: Vec<Vec<f32>>,
    survey: Survey,
    threads: Threads,
}

impl Learner {
    /// For a recording of this sample rate. Of more than two channels, it uses the first two.
    pub fn new(method: Method, rate: f64, channels: usize) -> Result<Self, Error> {
        if !(8000.0..=384_000.0).contains(&rate) {
            return Err(Error::Rate(rate));
        } else if channels == 0 {
            return Err(Error::Silent);
        }
        let used = channels.min(2);
        let (filters, samples) = (vec![[0.0; 2]; used], vec![Vec::new(); used]);
        Ok(Self {
            method,
            rate,
            frames: 0,
            sounding: 0,
            filters,
            samples,
            survey: Survey::new(rate, used),
            threads: Threads::new(None),
        })
    }

    /// Limits the threads that it uses, which by default are one for each core. The result stays the same.
    pub fn set_threads(&mut self, threads: Option<NonZeroUsize>) {
        self.threads = Threads::new(threads);
    }

    /// Whether it has all that it will use.
    pub fn is_full(&self) -> bool {
        self.room() == 0
    }

    fn room(&self) -> usize {
        match self.method {
            Method::Texture => (texture::MOST_SECONDS * self.rate) as usize - self.samples[0].len(),
            _ => usize::MAX,
        }
    }

    /// Adds a block: one slice for each channel, all of one length. A sample that is not a finite
    /// number counts as silence.
    pub fn push(&mut self, channels: &[impl AsRef<[f32]>]) {
        assert!(channels.len() >= self.samples.len(), "one slice for each channel");
        let channels = || channels.iter().map(AsRef::as_ref);
        let frames = channels().map(<[f32]>::len).min().unwrap_or(0);
        self.frames += frames as u64;
        let sounds =
            |&frame: &usize| channels().take(2).any(|channel| channel[frame].powi(2) > SILENCE);
        let first = if self.sounding > 0 { 0 } else { (0..frames).find(sounds).unwrap_or(frames) };
        let count = (frames - first).min(self.room());
        let keep = 1.0 - std::f64::consts::TAU * DC_CORNER_HZ / self.rate;
        for ((channel, out), [last, level]) in
            channels().zip(&mut self.samples).zip(&mut self.filters)
        {
            let clean =
                |&x: &f32| f64::from(if x.is_finite() { x.clamp(-LOUDEST, LOUDEST) } else { 0.0 });
            let block = &channel[first..first + count];
            if self.sounding == 0 {
                *last = block.first().map_or(0.0, clean);
            }
            out.extend(block.iter().map(clean).map(|sample| {
                // The tiny offset keeps digital silence from decaying into denormal numbers.
                *level = keep * *level + (sample - std::mem::replace(last, sample) + 1e-18);
                *level as f32
            }));
        }
        self.sounding += count as u64;
        if self.method != Method::Texture {
            self.survey.push(&self.samples, self.threads);
            self.samples.iter_mut().for_each(Vec::clear);
        }
    }

    /// Learns a preset of this name. It calls `progress` with the share that is done, a few times a
    /// second, and gives up with [`Error::Canceled`] if that breaks.
    pub fn finish(
        mut self,
        name: &str,
        mut progress: impl FnMut(f32) -> ControlFlow<()>,
    ) -> Result<Match, Error> {
        let mut progress = Progress(&mut progress);
        progress.report(0.0)?;
        let is_texture = self.method == Method::Texture;
        if is_texture {
            self.trim_end();
        }
        let least = if is_texture { texture::LEAST_SECONDS } else { steady::LEAST_SECONDS };
        let seconds = self.sounding as f64 / self.rate;
        if self.sounding == 0 {
            return Err(Error::Silent);
        } else if seconds < least {
            return Err(Error::TooShort { seconds, least });
        }
        let Fit { patch, used_seconds, recording, played, distance, notice } = if is_texture {
            texture::learn(&self.samples, self.rate, self.threads, &mut progress)?
        } else {
            let floor = self.survey.finish(self.threads)?;
            steady::learn(&floor, self.rate, self.method == Method::Density, &mut progress)?
        };
        progress.report(1.0)?;
        let mut preset = Preset::default();
        (preset.name, preset.patch) = (name.to_owned(), patch);
        preset.description = if is_texture {
            "A texture, learned from a recording."
        } else {
            "The steady floor of a recording."
        }
        .into();
        preset.patch.set_text("mode", "drone")?;
        let band_error_db = band_error_db(&recording, &played, self.rate);
        let total_seconds = self.frames as f64 / self.rate;
        Ok(Match {
            preset,
            notice,
            used_seconds,
            total_seconds,
            recording,
            played,
            band_error_db,
            distance,
        })
    }

    /// Drops the silence after a texture, which is no part of it.
    fn trim_end(&mut self) {
        let end = |samples: &Vec<f32>| {
            samples
                .windows(2)
                .rposition(|pair| (pair[1] - pair[0]).powi(2) > SILENCE)
                .map_or(0, |last| last + 2)
        };
        let end = self.samples.iter().map(end).max().unwrap_or(0);
        self.samples.iter_mut().for_each(|samples| samples.truncate(end));
        self.sounding = end as u64;
    }
}

fn band_error_db(recording: &Spectrum, played: &Spectrum, rate: f64) -> f64 {
    let bands = recording.bands(100.0..=audible(rate).end().min(17_800.0));
    let least = bands.iter().fold(f64::MIN, |most, band| band.db.max(most)) - JUDGED_RANGE_DB;
    let errors = (bands.iter().filter(|band| band.db > least))
        .map(|band| (decibels(played.power_between(band.low_hz, band.high_hz)) - band.db).abs());
    errors.fold(0.0, f64::max)
}
