//! Reads ahead in a take, in constant memory: it finds the gaps, what lies at their edges, and the pauses.

use std::collections::VecDeque;
use std::ops::Range;

use sough_support::{FftPlanner, sort_by_number};

use super::pauses::Pauses;
use super::snippet::Snippet;
use crate::periodogram::{Periodogram, mask};
use crate::stats::{dot, mean, quantile};

/// A take is studied in stretches this long, with the second time before and after each.
const STRETCH_SECONDS: f64 = 20.0;
const CONTEXT_SECONDS: f64 = 4.0;
/// Zeros are a gap from the first length on, and mere dither from the second.
const LEAST_GAP_SECONDS: [f64; 2] = [0.003, 0.05];
/// The fill meets so much of the take on each side of a gap, and changes less than that.
pub const EDGE_SECONDS: f64 = 0.25;
/// The crossfade at an edge that has no fade.
const CROSSFADE_SECONDS: f64 = 0.02;
/// The ambience shows between two syllables for about this long.
const LULL_SECONDS: f64 = 0.045;
/// An edge that lies further above its quietest moment holds more than ambience.
const EVEN_DB: f32 = 6.0;
/// Longer pauses are kept in pieces.
const LONGEST_PIECE_SECONDS: f64 = 2.0;
/// The hum is found anew from so many seconds of pauses, since a take may move to another room.
const HUM_SECONDS: f64 = 40.0;

/// What lies on one side of a gap.
pub struct Edge {
    /// The frames of the take that the fill reaches into, and whether the take fades over them.
    pub overlap: usize,
    pub is_faded: bool,
    /// What lies right beside those, and the nearest that surely holds no speech.
    pub beside: Snippet,
    pub pause: Option<Snippet>,
    /// If those differ: what comes nearest to the ambience right there.
    pub guess: Option<Snippet>,
}

pub struct Gap {
    pub frames: Range<u64>,
    /// A gap at an end of the take lacks one.
    pub edges: [Option<Edge>; 2],
}

pub struct Scout {
    rate: f64,
    /// Samples up to this size are silence.
    dither: f32,
    /// The ranges to replace, or `None` for all the silences.
    asked: Option<Vec<Range<u64>>>,
    /// The audio from the frame `first` on, and the silences in it.
    audio: Vec<Vec<f32>>,
    first: u64,
    silences: Vec<Range<u64>>,
    /// How many of the last frames were zero, and how many silent.
    still: [u64; 2],
    /// All before this frame has been studied.
    pub studied: u64,
    pub has_ended: bool,
    /// In order. The last may still be open, and then ends at `u64::MAX`.
    pub gaps: VecDeque<Gap>,
    pub pauses: Vec<Snippet>,
    /// The quietest moments of late, for a take with no pauses.
    pub lulls: Vec<Snippet>,
    /// Of the recent pauses, with their seconds. The first is the one to use.
    pub spectra: [(Periodogram, f64); 2],
    plans: FftPlanner,
}

impl Scout {
    pub fn new(rate: f64, channels: usize, dither: f32, asked: Option<Vec<Range<u64>>>) -> Self {
        Self {
            rate,
            dither,
            asked,
            audio: vec![Vec::new(); channels],
            first: 0,
            silences: Vec::new(),
            still: [0; 2],
            studied: 0,
            has_ended: false,
            gaps: VecDeque::new(),
            pauses: Vec::new(),
            lulls: Vec::new(),
            spectra: [(); 2].map(|()| (Periodogram::new(rate), 0.0)),
            plans: FftPlanner::default(),
        }
    }

    fn frames(&self, seconds: f64) -> usize {
        (seconds * self.rate) as usize
    }

    fn end(&self) -> u64 {
        self.first + self.audio[0].len() as u64
    }

    pub fn push(&mut self, block: &[Vec<f32>]) {
        let least = LEAST_GAP_SECONDS.map(|seconds| self.frames(seconds) as u64);
        for (at, end) in (0..block[0].len()).zip(self.end() + 1..) {
            let size = block.iter().fold(0.0, |size, samples| samples[at].abs().max(size));
            let [zeros, silent] = self.still;
            self.still = [
                if size == 0.0 { zeros + 1 } else { 0 },
                if size <= self.dither { silent + 1 } else { 0 },
            ];
            if let Some(kind) = (0..2).rfind(|&kind| self.still[kind] >= least[kind]) {
                let start = end - self.still[kind];
                while self.silences.pop_if(|last| last.start >= start).is_some() {}
                self.silences.push(start..end);
            }
        }
        self.audio.iter_mut().zip(block).for_each(|(all, new)| all.extend(new));
        while self.end() >= self.studied + self.frames(STRETCH_SECONDS + CONTEXT_SECONDS) as u64 {
            self.study(self.studied + self.frames(STRETCH_SECONDS) as u64);
        }
    }

    pub fn finish(&mut self) {
        self.study(self.end() + 1);
        self.studied -= 1;
        self.gaps
            .back_mut()
            .into_iter()
            .for_each(|gap| gap.frames.end = gap.frames.end.min(self.studied));
        self.gaps.retain(|gap| !gap.frames.is_empty());
        self.has_ended = true;
    }

    /// Takes up all that lies from `studied` to `until`.
    fn study(&mut self, until: u64) {
        let (first, end, stretch) = (self.first, self.end(), self.studied..until);
        let local = |frame: u64| (frame.clamp(first, end) - first) as usize;
        let holes = self.silences.iter().chain(self.asked.iter().flatten());
        let holes = Vec::from_iter(
            holes.map(|it| local(it.start)..local(it.end)).filter(|it| !it.is_empty()),
        );
        // For each side of each hole: the take's samples up to the next, and the frames that it fades over.
        let sides = Vec::from_iter(holes.iter().map(|hole| {
            let before =
                holes.iter().map(|it| it.end).filter(|&it| it <= hole.start).max().unwrap_or(0);
            let after = holes
                .iter()
                .map(|it| it.start)
                .filter(|&it| it >= hole.end)
                .min()
                .unwrap_or(local(end));
            [(before..hole.start, true), (hole.end..after, false)]
                .map(|(span, is_before)| (span.clone(), self.fade(span, is_before)))
        }));
        let widened = holes
            .iter()
            .zip(&sides)
            .map(|(hole, [before, after])| hole.start - before.1..hole.end + after.1);
        let found = Pauses::find(&self.audio, self.rate, &Vec::from_iter(widened), &self.plans);

        for gap in self.asked.clone().unwrap_or_else(|| self.silences.clone()) {
            let hole = holes.iter().position(|hole| *hole == (local(gap.start)..local(gap.end)));
            let edge = |scout: &Self, side: usize| {
                scout.edge(sides[hole?][side].clone(), side == 0, &found)
            };
            if stretch.contains(&gap.start) {
                self.gaps
                    .push_back(Gap { frames: gap.start..u64::MAX, edges: [edge(self, 0), None] });
            }
            if stretch.contains(&gap.end) {
                let edge = edge(self, 1);
                if let Some(open) = self.gaps.back_mut() {
                    (open.frames.end, open.edges[1]) = (gap.end, edge);
                }
            }
        }
        let own = |runs: &[Range<usize>]| {
            let clipped = runs
                .iter()
                .map(|run| run.start.max(local(stretch.start))..run.end.min(local(until)));
            Vec::from_iter(clipped.filter(|run| !run.is_empty()))
        };
        self.keep(&own(&found.safe), &own(&found.lulls));

        let dropped = local(until.saturating_sub(self.frames(CONTEXT_SECONDS) as u64));
        self.audio.iter_mut().for_each(|samples| _ = samples.drain(..dropped));
        (self.first, self.studied) = (first + dropped as u64, until);
        self.silences.retain(|silence| silence.end > self.first);
    }

    fn keep(&mut self, pauses: &[Range<usize>], lulls: &[Range<usize>]) {
        let least = self.frames(0.15);
        for run in pauses.iter().filter(|run| run.len() > least) {
            let count = run.len().div_ceil(self.frames(LONGEST_PIECE_SECONDS));
            let edge = |piece: usize| run.start + run.len() * piece / count;
            let pieces =
                Vec::from_iter((0..count).map(|piece| self.snippet(edge(piece)..edge(piece + 1))));
            self.pauses.extend(pieces);
        }
        let mut lulls = Vec::from_iter(lulls.iter().filter(|run| run.len() > least / 4));
        sort_by_number(&mut lulls, |run| -(run.len() as f64));
        if !lulls.is_empty() {
            self.lulls = lulls
                .iter()
                .take(16)
                .map(|run| self.snippet(run.start..run.end.min(run.start + 4 * least)))
                .collect();
        }
        let (pair, mask) =
            (&self.audio[..self.audio.len().min(2)], mask(self.audio[0].len(), pauses, least / 2));
        let mut new = Periodogram::new(self.rate);
        new.add(pair, &mask);
        for (spectrum, seconds) in &mut self.spectra {
            spectrum.merge(&new);
            *seconds += pauses.iter().map(Range::len).sum::<usize>() as f64 / self.rate;
        }
        if self.spectra[1].1 > HUM_SECONDS {
            self.spectra[0] =
                std::mem::replace(&mut self.spectra[1], (Periodogram::new(self.rate), 0.0));
        }
    }

    fn snippet(&self, span: Range<usize>) -> Snippet {
        let channels = self.audio.iter().map(|samples| samples[span.clone()].to_vec()).collect();
        Snippet::new(self.first + span.start as u64, channels, self.rate, &self.plans)
    }

    /// The frames over which an editor has faded the end of `span` that touches a hole, or 0.
    fn fade(&self, span: Range<usize>, is_before: bool) -> usize {
        let step = self.frames(0.004);
        // The difference of the samples has many independent values even in so short a step.
        let power = |nth: usize| {
            let first =
                if is_before { span.end - (nth + 1) * step } else { span.start + nth * step };
            let parts = self.audio.iter().map(|samples| &samples[first..first + step]);
            let steps =
                Vec::from_iter(parts.flat_map(|part| part.windows(2).map(|it| it[1] - it[0])));
            dot(&steps, &steps)
        };
        let powers = Vec::from_iter(
            (0..span.len().min(self.frames(CONTEXT_SECONDS / 2.0)) / step).map(power),
        );
        let far = (powers.len() / 2).min(self.frames(EDGE_SECONDS) / step);
        let Some(far) = powers.get(far..).filter(|far| !far.is_empty()) else { return 0 };
        // The end of a word falls only to the ambience, and a fade falls below it.
        let usual = quantile(&mut far.to_vec(), 0.1);
        // A straight fade has a quarter of the power half way up.
        let half = powers.iter().take_while(|&&power| power < usual / 4.0).count();
        // It also keeps on falling, where the ambience after a word is level.
        let midway = powers[(2 * half).div_ceil(3).min(powers.len() - 1)];
        let is_fade = half > 0 && powers[0] < (usual / 4.0).min(4.0 * midway / half as f32);
        if is_fade {
            (2 * half * step + step).min(self.frames(0.98 * EDGE_SECONDS)).min(span.len() / 2)
        } else {
            0
        }
    }

    /// `span` is the take on one side of a gap, which fades over so many frames.
    fn edge(
        &self,
        (span, fade): (Range<usize>, usize),
        is_before: bool,
        found: &Pauses,
    ) -> Option<Edge> {
        let (length, least) = (self.frames(EDGE_SECONDS), self.frames(0.4 * EDGE_SECONDS));
        let nearest = |run: Range<usize>| match is_before {
            true => run.end.saturating_sub(length).max(run.start)..run.end,
            false => run.start..run.end.min(run.start + length),
        };
        let whole =
            if is_before { span.start..span.end - fade } else { span.start + fade..span.end };
        let beside = Some(nearest(whole.clone())).filter(|it| it.len() > 1)?;
        let nearest_in = |runs: &[Range<usize>]| {
            let runs = runs.iter().map(|run| run.start.max(whole.start)..run.end.min(whole.end));
            let mut runs = runs.filter(|run| run.len() >= least);
            let run = nearest(if is_before { runs.next_back() } else { runs.next() }?);
            // Frames end a little short of a gap.
            let is_beside =
                run.start.abs_diff(beside.start).max(run.end.abs_diff(beside.end)) < least / 2;
            Some(if is_beside { beside.clone() } else { run })
        };
        let (pause, moment) =
            (nearest_in(&found.safe), self.frames(LULL_SECONDS).min(beside.len()));
        let loudness = |it: &Snippet| mean(it.levels.as_flattened());
        let moments = (beside.start..=beside.end - moment).step_by(moment.div_ceil(4));
        let moments = moments.map(|at| self.snippet(at..at + moment));
        let quietest = moments.min_by(|a, b| loudness(a).total_cmp(&loudness(b)))?;
        let whole = self.snippet(beside.clone());
        let guess = match nearest_in(&found.calm) {
            _ if pause.as_ref() == Some(&beside) => None,
            Some(calm) if calm == beside && loudness(&whole) < loudness(&quietest) + EVEN_DB => {
                Some(whole.clone())
            }
            _ => Some(quietest),
        };
        let overlap =
            if fade > 0 { fade } else { self.frames(CROSSFADE_SECONDS).min(span.len() / 2) };
        Some(Edge {
            overlap,
            is_faded: fade > 0,
            beside: whole,
            pause: pause.map(|it| self.snippet(it)),
            guess,
        })
    }
}
