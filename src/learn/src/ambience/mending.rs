//! Fills one gap: a bed that meets the take at both edges, under the take's own hum.

use std::array::from_fn;
use std::f64::consts::TAU;
use std::ops::Range;

use realfft::num_complex::Complex64;

use sough_support::sort_by_number;

use super::bed::Bed;
use super::scout::{EDGE_SECONDS, Gap};
use super::snippet::{Snippet, Stock, distance, equalized};
use crate::hum::Track;
use crate::levels::{Bands, measure};
use crate::stats::{quantile, smooth};

/// A long gap is made in chunks of this length, and the last may have twice that.
const CHUNK_SECONDS: f64 = 4.0;
/// What meets an edge exactly gives way to the ambience's own movement over this time.
const RELAXING_SECONDS: f64 = 1.0;
/// Neighboring bands move each other, so an edge is measured and corrected so many times.
const CORRECTIONS: usize = 3;
/// The pauses of a steady noise seem to differ by this much.
const CHANCE_DB: f32 = 2.4;
/// Fewer pauses say too little of how the ambience moves, and it is then granted the second figure.
const LEAST_PAUSES: usize = 5;
const UNKNOWN_DB: f32 = 12.0;
/// A shorter gap is too short to measure.
const LEAST_MEASURED_SECONDS: f64 = 0.12;

/// One line of hum: its frequency, and its peak in each channel.
pub struct Hum {
    pub hz: f64,
    pub peaks: Vec<f64>,
}

pub struct Mending {
    pub gap: Gap,
    /// The gap with what the fill overlaps of the take.
    pub frames: Range<u64>,
    rate: f64,
    /// The spectrum at each edge, without the hum.
    ends: [Vec<Bands>; 2],
    /// For each channel and line: the complex peak at the start of `frames`, and the turns in a frame.
    hum: Vec<Vec<(Complex64, f64)>>,
    /// The fill from the frame `first` on: its bed, and its hum.
    chunk: Vec<Vec<f32>>,
    tones: Vec<Vec<f32>>,
    first: u64,
}

impl Mending {
    pub fn new(gap: Gap, hum: &[Hum], rate: f64, stock: &Stock) -> Self {
        let [before, after] =
            gap.edges.each_ref().map(|edge| edge.as_ref().map_or(0, |it| it.overlap as u64));
        let frames = gap.frames.start - before..gap.frames.end + after;
        let clean = |snippet: &Snippet| snippet.humless_levels(rate, stock).to_vec();
        let own = gap.edges.each_ref().map(|edge| edge.as_ref()?.pause.as_ref().map(clean));
        let usual =
            || usual(if stock.pauses.is_empty() { stock.lulls } else { stock.pauses }, clean);
        let pauses = || Vec::from_iter(stock.pauses.iter().map(clean));
        let ends = [0, 1].map(|side| {
            let calm = own[side].clone().or(own[1 - side].clone()).unwrap_or_else(usual);
            let guess = gap.edges[side].as_ref().and_then(|edge| edge.guess.as_ref());
            guess.map_or(calm.clone(), |guess| moved(&calm, &clean(guess), &pauses()))
        });
        // Each line starts in phase with the take, and drifts so as to end in phase with it too. Speech
        // would hide that phase, so it is read in the calmest moment at each edge.
        let tone = |channel: usize, line: &Hum| {
            let phase_at = |snippet: &Snippet, frame: u64| {
                let (track, middle) =
                    (Track::new(&snippet.channels[channel], line.hz, rate), snippet.frames() / 2);
                track.at(middle).arg() / TAU
                    + line.hz / rate * (frame as f64 - (snippet.start + middle as u64) as f64)
            };
            let sides = gap
                .edges
                .each_ref()
                .map(|edge| edge.as_ref().map(|it| it.guess.as_ref().unwrap_or(&it.beside)));
            let first = sides[0]
                .or(sides[1])
                .or(stock.pauses.first())
                .map_or(0.0, |it| phase_at(it, frames.start));
            let drift = sides[1].map_or(0.0, |it| phase_at(it, frames.start) - first);
            let drift = (drift - drift.round()) / (frames.end - frames.start) as f64;
            (Complex64::from_polar(line.peaks[channel], TAU * first), line.hz / rate + drift)
        };
        let channels = ends[0].len();
        let hum = (0..channels)
            .map(|channel| hum.iter().map(|line| tone(channel, line)).collect())
            .collect();
        let first = frames.start;
        Self {
            gap,
            frames,
            rate,
            ends,
            hum,
            chunk: vec![Vec::new(); channels],
            tones: Vec::new(),
            first,
        }
    }

    /// Replaces what it covers of a block that begins at the frame `first`.
    pub fn apply(&mut self, block: &mut [Vec<f32>], first: u64, bed: &mut Bed, stock: &Stock) {
        for frame in
            self.frames.start.max(first)..self.frames.end.min(first + block[0].len() as u64)
        {
            if frame == self.first + self.chunk[0].len() as u64 {
                self.make(frame, bed, stock);
            }
            let ([kept, added, hum], at) = (self.gains(frame), (frame - self.first) as usize);
            for (samples, (chunk, tones)) in
                block.iter_mut().zip(self.chunk.iter().zip(&self.tones))
            {
                let sample = &mut samples[(frame - first) as usize];
                *sample = kept * *sample + added * chunk[at] + hum * tones[at];
            }
        }
    }

    /// Of the take, the bed and the hum. With any fade that the take has, the first two add up to 1 in
    /// power, and the first and the last in amplitude.
    fn gains(&self, frame: u64) -> [f32; 3] {
        let (side, outside) = match frame < self.gap.frames.start {
            true => (0, self.gap.frames.start - frame),
            false => (1, (frame + 1).saturating_sub(self.gap.frames.end)),
        };
        let Some(edge) = self.gap.edges[side].as_ref().filter(|_| outside > 0) else {
            return [0.0, 1.0, 1.0];
        };
        let share = (outside as f32 - 0.5) / edge.overlap as f32;
        let (kept, added) = (std::f32::consts::FRAC_PI_2 * share).sin_cos();
        if edge.is_faded {
            [1.0, (1.0 - share * share).sqrt(), 1.0 - share]
        } else {
            [kept, added, 1.0 - kept]
        }
    }

    fn make(&mut self, first: u64, bed: &mut Bed, stock: &Stock) {
        let (left, usual) = (self.frames.end - first, (CHUNK_SECONDS * self.rate) as u64);
        let (count, done) =
            (if left <= 2 * usual { left } else { usual }, first - self.frames.start);
        let wanted = |ahead: usize| {
            let share = ((done + ahead as u64) as f64 / (done + left) as f64).min(1.0) as f32;
            let blend = |(from, to): (&Bands, &Bands)| {
                from_fn(|band| from[band] + (to[band] - from[band]) * share)
            };
            self.ends[0].iter().zip(&self.ends[1]).map(blend).collect()
        };
        let place = self.gap.edges.iter().any(Option::is_some).then_some(first);
        (self.chunk, self.first) = (bed.take(count as usize, place, stock, wanted), first);
        let is_measured = (self.gap.frames.end - self.gap.frames.start) as f64
            > LEAST_MEASURED_SECONDS * self.rate;
        for _ in (0..CORRECTIONS).filter(|_| is_measured) {
            for (side, is_here) in [done == 0, count == left].into_iter().enumerate() {
                if is_here && self.gap.edges[side].is_some() {
                    self.meet(side, stock);
                }
            }
        }
        self.tones = vec![vec![0.0; count as usize]; self.chunk.len()];
        for (samples, tones) in self.tones.iter_mut().zip(&self.hum) {
            for &(peak, turns) in tones {
                let (mut tone, turn) =
                    (peak * Complex64::cis(TAU * turns * done as f64), Complex64::cis(TAU * turns));
                for sample in &mut *samples {
                    *sample += tone.re as f32;
                    tone *= turn;
                }
            }
        }
    }

    /// Gives the chunk's quarter second at one edge the spectrum of the take's.
    fn meet(&mut self, side: usize, stock: &Stock) {
        let length = (self.gap.frames.end - self.gap.frames.start) as f64 / self.rate;
        let (held, relaxing) = (
            EDGE_SECONDS.min(length / 3.0),
            RELAXING_SECONDS.min((length - 2.0 * EDGE_SECONDS).max(length / 3.0)),
        );
        let overlap = self.gap.edges[side].as_ref().map_or(0, |edge| edge.overlap);
        let [measured, held, relaxing] =
            [EDGE_SECONDS.min(length / 2.0), held, relaxing].map(|it| (it * self.rate) as usize);
        for (samples, wanted) in self.chunk.iter_mut().zip(&self.ends[side]) {
            // Turned round, the second edge is a first one.
            if side == 1 {
                samples.reverse();
            }
            let count = samples.len().min(overlap + held + relaxing);
            let own = measure(
                &samples[overlap..samples.len().min(overlap + measured)],
                self.rate,
                stock.plans,
            );
            let met = equalized(
                &samples[..count],
                &from_fn(|band| wanted[band] - own[band]),
                self.rate,
                stock,
            );
            for (at, (sample, met)) in samples.iter_mut().zip(met).enumerate() {
                *sample +=
                    (met - *sample) * ((count - at) as f32 / relaxing as f32).min(1.0).powi(2);
            }
            if side == 1 {
                samples.reverse();
            }
        }
    }
}

/// The median spectrum of the most typical snippets, as `levels` measures them.
fn usual(snippets: &[Snippet], levels: impl Fn(&Snippet) -> Vec<Bands>) -> Vec<Bands> {
    let median = |all: &[Vec<Bands>]| {
        let of = |channel: usize| {
            from_fn(|band| {
                quantile(&mut Vec::from_iter(all.iter().map(|it| it[channel][band])), 0.5)
            })
        };
        Vec::from_iter((0..all[0].len()).map(of))
    };
    let middle = median(&Vec::from_iter(snippets.iter().map(|it| it.levels.clone())));
    let mut ranked = Vec::from_iter(snippets);
    sort_by_number(&mut ranked, |it| distance(&it.levels, &middle));
    median(&Vec::from_iter(ranked.into_iter().take(15).map(levels)))
}

/// Moves a spectrum that was measured some way off toward a `guess` from the edge itself. That may hold
/// soft speech, so it moves only as far as the `pauses` differ among themselves by more than chance.
fn moved(calm: &[Bands], guess: &[Bands], pauses: &[Vec<Bands>]) -> Vec<Bands> {
    let is_known = pauses.len() >= LEAST_PAUSES;
    let channel =
        |(channel, (calm, guess)): (usize, (&Bands, &Bands))| {
            let apart = |other: &Bands, reach| {
                smooth(&Vec::from_iter(other.iter().zip(calm).map(|(a, b)| a - b)), reach)
            };
            let (errors, others) =
                (apart(guess, 1), Vec::from_iter(pauses.iter().map(|it| apart(&it[channel], 2))));
            from_fn(|band| {
                let mut all = Vec::from_iter(others.iter().map(|it| it[band]).chain([0.0]));
                let [low, middle, high] = [0.03, 0.5, 0.97].map(|share| quantile(&mut all, share));
                let reach = (1.5 * (high - middle).max(middle - low) - CHANCE_DB)
                    .max(if is_known { 0.0 } else { UNKNOWN_DB });
                calm[band] + errors[band].clamp(-reach, reach)
            })
        };
    calm.iter().zip(guess).enumerate().map(channel).collect()
}
