//! Learns a preset from a recording: a room's steady tone, or a texture such as rain or fire.
//!
//! It takes samples and knows no files. The work takes seconds, so keep it off the audio thread.
//!
//! ```
//! use std::ops::ControlFlow;
//! use sough_learn::{Learner, Method};
//!
//! let hiss: Vec<f32> = (0..48_000).map(|_| 0.01 * (fastrand::f32() - 0.5)).collect();
//! let mut learner = Learner::new(Method::Steady, 16_000.0, 1, &[])?;
//! learner.push(&[hiss]);
//! let learned = learner.finish("Hiss", |_done| ControlFlow::Continue(()))?;
//! assert!(learned.sound.to_toml().contains("points"));
//! # Ok::<(), sough_learn::Error>(())
//! ```

mod cleaner;
mod error;
mod fit;
mod lines;
mod periodogram;
mod stats;
mod steady;
mod texture;
mod tracks;
mod verdict;

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use sough_analysis::{Spectrum, decibels};
use sough_support::Threads;
use sough_synth::{About, Global, Mode, Part, Sound};

use self::cleaner::Cleaner;
pub use self::error::Error;
use self::fit::{Fit, Progress};
use self::steady::Survey;
use self::tracks::Tracks;
pub use self::verdict::WorstBand;

/// What to learn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
pub struct Match {
    /// It plays the sound without end, as a drone.
    pub sound: Sound,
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
    /// Where those differ most, from 100 Hz to 16 kHz and where the recording has sound.
    pub worst_band: WorstBand,
    /// The tracks that were used, counted from 1, unless those were all.
    pub tracks: Vec<usize>,
    /// For a texture, the mean relative difference between a trial's statistics and the recording's.
    pub distance: Option<f64>,
}

impl Match {
    /// One line on how much was used and how close the result is.
    pub fn summary(&self) -> String {
        let (used, total, WorstBand { hz, db }) =
            (self.used_seconds, self.total_seconds, self.worst_band);
        let level = decibels(self.recording.power().iter().sum());
        let tracks = match self.tracks[..] {
            [only] => format!(" from track {only}"),
            [first, second] => format!(" from tracks {first} and {second}"),
            _ => String::new(),
        };
        let band = if hz < 999.0 { format!("{hz:.0} Hz") } else { format!("{:.1} kHz", hz / 1e3) };
        let band = if hz > 0.0 { format!(" (the worst is at {band})") } else { String::new() };
        let motion = self
            .distance
            .map(|distance| format!(", and its modulation within {:.0}%", 100.0 * distance));
        format!(
            "Used {used:.1} s of {total:.1} s{tracks}, at {level:.1} dBFS. The preset's third octaves lie within {db:.1} dB{band}{}.",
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
    tracks: Tracks,
    cleaners: [Cleaner; 2],
    /// A texture's samples so far, or else the present block.
    samples: Vec<Vec<f32>>,
    survey: Survey,
    threads: Threads,
}

impl Learner {
    /// For a recording of this sample rate. Of its `channels` it uses the one or two `tracks`, counted
    /// from 1, or with none the first two that carry sound.
    pub fn new(
        method: Method,
        rate: f64,
        channels: usize,
        tracks: &[usize],
    ) -> Result<Self, Error> {
        if !(8000.0..=384_000.0).contains(&rate) {
            return Err(Error::Rate(rate));
        } else if channels == 0 {
            return Err(Error::Silent);
        }
        Ok(Self {
            method,
            rate,
            frames: 0,
            sounding: 0,
            tracks: Tracks::new(channels, tracks)?,
            cleaners: [(); 2].map(|()| Cleaner::new(rate)),
            samples: vec![Vec::new()],
            survey: Survey::new(rate),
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
        assert_eq!(channels.len(), self.tracks.count(), "one slice for each channel");
        let channels: Vec<&[f32]> = channels.iter().map(AsRef::as_ref).collect();
        self.frames += channels[0].len() as u64;
        if !self.tracks.chosen.is_empty() {
            self.take(Vec::from_iter(self.tracks.chosen.iter().map(|&track| channels[track])));
        } else if self.tracks.wait(&channels) {
            self.choose_tracks();
        }
    }

    fn choose_tracks(&mut self) {
        let waited = self.tracks.choose();
        self.take(waited.iter().map(Vec::as_slice).collect());
    }

    /// Adds a block of the chosen tracks.
    fn take(&mut self, channels: Vec<&[f32]>) {
        let clean = |(samples, cleaner): (&[f32], &mut Cleaner)| {
            samples.iter().map(|&sample| cleaner.next(sample)).collect()
        };
        let block: Vec<Vec<f32>> =
            channels.into_iter().zip(&mut self.cleaners).map(clean).collect();
        let frames = block[0].len();
        let sounds = |&frame: &usize| block.iter().any(|samples| samples[frame] != 0.0);
        let first = if self.sounding > 0 { 0 } else { (0..frames).find(sounds).unwrap_or(frames) };
        let count = (frames - first).min(self.room());
        self.samples.resize(block.len(), Vec::new());
        self.samples
            .iter_mut()
            .zip(&block)
            .for_each(|(all, new)| all.extend(&new[first..first + count]));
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
        if self.tracks.chosen.is_empty() {
            self.choose_tracks();
        }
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
        let description = if is_texture {
            "A texture, learned from a recording."
        } else {
            "The steady floor of a recording."
        };
        let mut part = Part::from(patch);
        part.patch.set(Global::Mode, Mode::Drone.into());
        let mut sound = Sound::from(part);
        sound.set_about(About {
            title: name.into(),
            description: description.into(),
            ..About::default()
        });
        let worst_band = verdict::worst_band(&recording, &played, self.rate)?;
        let is_choice = self.tracks.chosen.len() < self.tracks.count();
        let tracks =
            self.tracks.chosen.iter().filter(|_| is_choice).map(|track| track + 1).collect();
        let total_seconds = self.frames as f64 / self.rate;
        Ok(Match {
            sound,
            notice,
            used_seconds,
            total_seconds,
            recording,
            played,
            worst_band,
            tracks,
            distance,
        })
    }

    /// Drops the silence after a texture, which is no part of it.
    fn trim_end(&mut self) {
        let end = |samples: &Vec<f32>| {
            samples.iter().rposition(|&it| it != 0.0).map_or(0, |last| last + 1)
        };
        let end = self.samples.iter().map(end).max().unwrap_or(0);
        self.samples.iter_mut().for_each(|samples| samples.truncate(end));
        self.sounding = end as u64;
    }
}
