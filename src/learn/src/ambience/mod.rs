//! Fills the gaps in a take with the ambience from between its words.

mod bed;
mod mending;
mod pauses;
mod scout;
mod snippet;

use std::ops::Range;

use sough_noise::hash;
use sough_support::{FftPlanner, sort_by_number};
use sough_synth::recording::MAX_HUM;

use self::bed::Bed;
use self::mending::{Hum, Mending};
pub use self::pauses::calmest;
use self::scout::{EDGE_SECONDS, Gap, Scout};
use self::snippet::{Snippet, Stock};
use crate::hum::Track;
use crate::stats::quantile;
use crate::{Error, lines};

/// The pauses that are kept at most, and those that are enough for a gap.
const KEPT_SECONDS: f64 = 60.0;
const ENOUGH_SECONDS: f64 = 8.0;
/// With too few pauses, it looks this far beyond a gap for more.
const MOST_AHEAD_SECONDS: f64 = 120.0;

/// One gap that has been filled.
#[derive(Clone, Debug, PartialEq)]
pub struct Filled {
    /// Where it was.
    pub frames: Range<u64>,
    /// The share of the fill that is the steady floor, for lack of pauses.
    pub steady_share: f64,
}

/// Takes a take twice, block by block: [ahead](Self::look) to study it, and then to [mend](Self::mend) it.
/// Its memory does not grow with the take.
pub struct Filler {
    rate: f64,
    scout: Scout,
    bed: Bed,
    mending: Option<Mending>,
    /// The hum, and how far the take had been studied when it was found. It changes only between gaps.
    hum: Vec<Hum>,
    hum_studied: u64,
    /// The next frame to mend, and where the last gap ended.
    frame: u64,
    last_end: u64,
    tone_frames: Option<u64>,
    plans: FftPlanner,
}

impl Filler {
    /// It fills the `ranges` of frames, or with none every digital silence. Samples up to the size of
    /// `dither` are silent.
    pub fn new(
        rate: f64,
        channels: usize,
        dither: f32,
        ranges: &[Range<u64>],
        seed: u32,
    ) -> Result<Self, Error> {
        if !(8000.0..=384_000.0).contains(&rate) {
            return Err(Error::Rate(rate));
        }
        let mut merged = Vec::from_iter(ranges.iter().filter(|it| !it.is_empty()).cloned());
        sort_by_number(&mut merged, |range| range.start as f64);
        merged.dedup_by(|next, last| {
            (next.start <= last.end).then(|| last.end = last.end.max(next.end)).is_some()
        });
        Ok(Self {
            rate,
            scout: Scout::new(rate, channels, dither, Some(merged).filter(|_| !ranges.is_empty())),
            bed: Bed::new(rate, channels, seed.into()),
            mending: None,
            hum: Vec::new(),
            hum_studied: 0,
            frame: 0,
            last_end: 0,
            tone_frames: None,
            plans: FftPlanner::default(),
        })
    }

    /// Makes it give so many frames of the ambience alone, in place of the take. It then studies all of
    /// the take first, and mends blocks of silence.
    pub fn for_tone(self, frames: u64) -> Self {
        Self { tone_frames: Some(frames), ..self }
    }

    /// Whether it must [`look`](Self::look) further before it can mend so many more frames.
    pub fn needs_more(&self, frames: usize) -> bool {
        let (scout, seconds) = (&self.scout, |seconds: f64| (seconds * self.rate) as u64);
        let reach = self.frame + frames as u64 + seconds(EDGE_SECONDS);
        let lacks_pauses = self.kept_seconds() < ENOUGH_SECONDS;
        let ahead = seconds(if lacks_pauses { MOST_AHEAD_SECONDS } else { ENOUGH_SECONDS });
        let is_unready = |gap: &Gap| {
            gap.frames.start < reach && scout.studied < gap.frames.end.saturating_add(ahead)
        };
        !scout.has_ended
            && (self.tone_frames.is_some()
                || scout.studied < reach
                || scout.gaps.iter().any(is_unready))
    }

    /// Studies the next block ahead, or with `None` learns that the take has ended.
    pub fn look(&mut self, block: Option<&[Vec<f32>]>) {
        match block {
            Some(block) => self.scout.push(block),
            None => self.scout.finish(),
        }
        if let Some(frames) = self.tone_frames {
            self.scout.gaps.clear();
            self.scout
                .gaps
                .extend(block.is_none().then_some(Gap { frames: 0..frames, edges: [None, None] }));
        }
        // A tone keeps a fair sample of the pauses, and a take the latest.
        while self.kept_seconds() > KEPT_SECONDS {
            let pauses = &mut self.scout.pauses;
            let drawn = (0..pauses.len()).max_by_key(|&at| hash::mix(0, pauses[at].start));
            let oldest = (pauses[0].start < self.frame).then_some(0);
            let Some(at) = (if self.tone_frames.is_some() { drawn } else { oldest }) else { break };
            pauses.remove(at);
        }
    }

    fn kept_seconds(&self) -> f64 {
        self.scout.pauses.iter().map(Snippet::frames).sum::<usize>() as f64 / self.rate
    }

    /// Mends the take's next block, and returns the gaps that ended in it.
    pub fn mend(&mut self, block: &mut [Vec<f32>]) -> Result<Vec<Filled>, Error> {
        let (first, mut filled) = (self.frame, Vec::new());
        self.frame += block[0].len() as u64;
        while let Some(mut mending) =
            self.mending.take().map_or_else(|| self.begin(), |it| Ok(Some(it)))?
        {
            let (Scout { pauses, lulls, .. }, hum_hz) = (&self.scout, &self.hum_hz());
            mending.apply(
                block,
                first,
                &mut self.bed,
                &Stock { pauses, lulls, hum_hz, plans: &self.plans },
            );
            if mending.frames.end > self.frame {
                self.mending = Some(mending);
                break;
            }
            let [pauses, steady] = self.bed.frames.map(|frames| frames as f64);
            filled.push(Filled {
                frames: mending.gap.frames,
                steady_share: steady / (pauses + steady),
            });
        }
        Ok(filled)
    }

    /// Starts on the next gap, if its fill begins before the present frame.
    fn begin(&mut self) -> Result<Option<Mending>, Error> {
        let is_due = |gap: &mut Gap| {
            gap.frames.start - gap.edges[0].as_ref().map_or(0, |it| it.overlap as u64) < self.frame
        };
        let Some(gap) = self.scout.gaps.pop_front_if(is_due) else { return Ok(None) };
        if self.scout.pauses.is_empty() && self.scout.lulls.is_empty() {
            return Err(Error::Silent);
        } else if self.hum_studied != self.scout.studied {
            (self.hum, self.hum_studied) = (self.find_hum(), self.scout.studied);
            self.scout.pauses.iter_mut().chain(&mut self.scout.lulls).for_each(Snippet::forget_hum);
        }
        let last_end = std::mem::replace(&mut self.last_end, gap.frames.end);
        self.bed.restart((gap.frames.start - last_end).min(u32::MAX.into()) as usize);
        let (Scout { pauses, lulls, .. }, hum_hz) = (&self.scout, &self.hum_hz());
        Ok(Some(Mending::new(
            gap,
            &self.hum,
            self.rate,
            &Stock { pauses, lulls, hum_hz, plans: &self.plans },
        )))
    }

    fn hum_hz(&self) -> Vec<f64> {
        self.hum.iter().map(|line| line.hz).collect()
    }

    /// The lines that stand clear of the noise in the longest pauses. A fainter one is not heard to dip.
    fn find_hum(&self) -> Vec<Hum> {
        let (spectrum, seconds) = &self.scout.spectra[0];
        let mut longest = Vec::from_iter(self.scout.pauses.iter().filter(|_| *seconds > 1.0));
        if longest.is_empty() {
            return Vec::new();
        }
        sort_by_number(&mut longest, |pause| -(pause.frames() as f64));
        longest.truncate(7);
        let (mut lines, _) = lines::split(spectrum, |_, width_hz| width_hz < lines::WIDEST_HUM_HZ);
        sort_by_number(&mut lines, |line| -line.power);
        let mut found: Vec<Hum> = Vec::new();
        for line in lines {
            let tracks = |channel: usize| {
                longest.iter().map(move |it| Track::new(&it.channels[channel], line.hz, self.rate))
            };
            let powers =
                |channel: usize| Vec::from_iter(tracks(channel).map(|track| track.power()));
            let peaks = Vec::from_iter(
                (0..longest[0].channels.len()).map(|it| quantile(&mut powers(it), 0.5).sqrt()),
            );
            let power = peaks.iter().take(2).map(|peak| peak * peak / 2.0).sum::<f64>()
                / peaks.len().min(2) as f64;
            // The gaps between the pauses give a strong line sidebands.
            let is_apart = found.iter().all(|other| (other.hz - line.hz).abs() > 8.0);
            let is_steady = || {
                (0..peaks.len().min(2))
                    .any(|it| 2 * tracks(it).filter(Track::is_steady).count() > longest.len())
            };
            if is_apart
                && (0.6..1.5).contains(&(power / line.power))
                && found.len() < MAX_HUM
                && is_steady()
            {
                found.push(Hum { hz: line.hz, peaks });
            }
        }
        found
    }
}
