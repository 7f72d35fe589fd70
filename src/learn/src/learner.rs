//! Gathers the part of a recording that is used, and hands it to a method.

use std::f32::consts::FRAC_PI_2;
use std::num::NonZeroUsize;
use std::ops::{ControlFlow, Range};

use sough_support::Threads;
use sough_synth::{About, Global, Mode, Part, Sound};

use crate::cleaner::{Cleaner, bounded};
use crate::fit::{Fit, Progress};
use crate::steady::{self, Survey};
use crate::tracks::Tracks;
use crate::{Error, Match, Method, Selection, macros, sampled, texture, verdict};

/// The crossfade where something was skipped. A plain cut would be learned as a click.
const SPLICE_SECONDS: f64 = 0.02;

/// Takes a recording block by block, and then learns from it.
pub struct Learner {
    method: Method,
    rate: f64,
    /// The frames that it has been given, those of them that are to be used, and how many of those came.
    read: u64,
    selected: Vec<Range<u64>>,
    frames: u64,
    /// Where the selection begins, even if that is skipped.
    start: u64,
    /// The `frames` before which something was skipped.
    splices: Vec<u64>,
    /// The frames since the sound began. Silence before it is passed over.
    sounding: u64,
    /// The `frames` before that.
    silent: u64,
    tracks: Tracks,
    cleaners: [Cleaner; 2],
    /// The samples so far, or of a stream the present block.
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
            read: 0,
            selected: Selection::default().frames(rate),
            frames: 0,
            start: 0,
            splices: Vec::new(),
            sounding: 0,
            silent: 0,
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

    /// Uses only a part of what it is given. Call it before the first block.
    pub fn select(&mut self, selection: &Selection) {
        self.selected = selection.frames(self.rate);
        self.start = (selection.span.start * self.rate).round() as u64;
    }

    /// Whether it has all that it will use.
    pub fn is_full(&self) -> bool {
        self.room() == 0 || self.selected.last().is_none_or(|last| self.read >= last.end)
    }

    fn room(&self) -> usize {
        let most = self.method.seconds().1;
        most.map_or(usize::MAX, |seconds| (seconds * self.rate) as usize - self.samples[0].len())
    }

    /// Adds a block: one slice for each channel, all of one length. A sample that is not a finite
    /// number counts as silence.
    pub fn push(&mut self, channels: &[impl AsRef<[f32]>]) {
        assert_eq!(channels.len(), self.tracks.count(), "one slice for each channel");
        let first = self.read;
        self.read += channels[0].as_ref().len() as u64;
        for index in 0..self.selected.len() {
            let Range { start, end } = self.selected[index];
            let [from, to] =
                [start, end].map(|frame| (frame.clamp(first, self.read) - first) as usize);
            if from < to {
                self.splices.extend((index > 0 && start >= first).then_some(self.frames));
                self.admit(channels.iter().map(|channel| &channel.as_ref()[from..to]).collect());
            }
        }
    }

    fn admit(&mut self, channels: Vec<&[f32]>) {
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
            // A filter would drag a tail behind each hit.
            let next = |&sample| {
                if self.method == Method::Shots { bounded(sample) } else { cleaner.next(sample) }
            };
            samples.iter().map(next).collect()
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
        if self.sounding == 0 {
            self.silent = self.frames - (frames - first) as u64;
        }
        self.sounding += count as u64;
        if self.method.seconds().1.is_none() {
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
        let (least, most) = self.method.seconds();
        let splices = if most.is_some() { self.tidy() } else { Vec::new() };
        let seconds = self.sounding as f64 / self.rate;
        if self.selected.is_empty() {
            return Err(Error::AllSkipped);
        } else if self.start >= self.read.max(1) {
            return Err(Error::PastEnd(self.read as f64 / self.rate));
        } else if self.selected[0].start >= self.read.max(1) {
            return Err(if self.read == 0 { Error::Silent } else { Error::AllSkipped });
        } else if self.sounding == 0 {
            return Err(Error::Silent);
        } else if seconds < least {
            return Err(Error::TooShort { seconds, least });
        }
        let (samples, rate) = (self.samples, self.rate);
        let Fit { mut patch, used_seconds, recording, played, distance, notice, examples } =
            match self.method {
                Method::Texture => texture::learn(&samples, rate, self.threads, &mut progress)?,
                Method::Grains => sampled::grains::learn(samples, rate, &splices, &mut progress)?,
                Method::Shots => sampled::shots::learn(samples, rate)?,
                method => steady::learn(
                    &self.survey.finish(self.threads)?,
                    rate,
                    method == Method::Density,
                    &mut progress,
                )?,
            };
        progress.report(1.0)?;
        if self.method != Method::Shots {
            patch.set(Global::Mode, Mode::Drone.into());
        }
        let mut part = Part::from(patch);
        macros::add(&mut part);
        let mut sound = Sound::from(part);
        sound.set_about(About {
            title: name.into(),
            description: self.method.description().into(),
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
            examples,
        })
    }

    /// Drops the silence after the sound, and crossfades each splice. Returns where those then lie.
    fn tidy(&mut self) -> Vec<usize> {
        let end = |samples: &Vec<f32>| {
            samples.iter().rposition(|&it| it != 0.0).map_or(0, |last| last + 1)
        };
        let end = self.samples.iter().map(end).max().unwrap_or(0);
        self.samples.iter_mut().for_each(|samples| samples.truncate(end));
        let (length, mut splices) = ((SPLICE_SECONDS * self.rate) as usize, Vec::new());
        for frame in &self.splices {
            let at =
                (frame.saturating_sub(self.silent) as usize).saturating_sub(splices.len() * length);
            if at < length || at + length > self.samples[0].len() {
                continue;
            }
            for samples in &mut self.samples {
                for (step, next) in
                    Vec::from_iter(samples.drain(at..at + length)).into_iter().enumerate()
                {
                    let (rising, falling) =
                        (FRAC_PI_2 * (step as f32 + 0.5) / length as f32).sin_cos();
                    samples[at - length + step] =
                        falling * samples[at - length + step] + rising * next;
                }
            }
            splices.push(at - length / 2);
        }
        self.sounding = self.samples[0].len() as u64;
        splices
    }
}
