//! Follows one line of hum through a stretch of audio, and takes it out.
//!
//! Two pieces of a recording hold its hum at different phases, so it would dip where they cross.

use std::f64::consts::TAU;

use realfft::num_complex::Complex64;

use crate::stats::{dot, quantile};

const BLOCK_SECONDS: f64 = 0.02;
/// A line is followed over so many blocks to each side, which leaves all beyond 2 Hz from it alone.
const REACH: usize = 25;
/// So many blocks at each end count for less.
const TAPER: usize = 4;

/// A line's complex peak in each block, with its phase at the first sample.
pub struct Track {
    /// In a sample.
    turns: f64,
    block: usize,
    raw: Vec<Complex64>,
    pub peaks: Vec<Complex64>,
}

impl Track {
    pub fn new(samples: &[f32], hz: f64, rate: f64) -> Self {
        let (turns, block) =
            (hz / rate, ((BLOCK_SECONDS * rate) as usize).min(samples.len().max(1)));
        let [cos, sin] = waves(turns, block);
        let sum = |(at, part): (usize, &[f32])| {
            let sum = Complex64::new(dot(part, &cos).into(), (-dot(part, &sin)).into());
            2.0 * sum * Complex64::cis(-TAU * turns * (at * block) as f64) / block as f64
        };
        // A part of a block would let in other lines, and this one's mirror image. So would an abrupt end.
        let raw = Vec::from_iter(samples.chunks_exact(block).enumerate().map(sum));
        let taper = |near: usize| (near + 1).min(raw.len() - near).min(TAPER).pow(2) as f64;
        let smoothed = |at: usize| {
            let (mut sum, mut total) = (Complex64::ZERO, 0.0);
            for (near, peak) in
                raw.iter().enumerate().take(at + REACH).skip(at.saturating_sub(REACH))
            {
                let weight =
                    taper(near) * (1.0 - (near.abs_diff(at) as f64 / REACH as f64).powi(2)).powi(2);
                sum += weight * peak;
                total += weight;
            }
            sum / total
        };
        Self {
            turns,
            block,
            peaks: (0..samples.len().div_ceil(block)).map(smoothed).collect(),
            raw,
        }
    }

    /// The mean square of its peak.
    pub fn power(&self) -> f64 {
        self.peaks.iter().map(Complex64::norm_sqr).sum::<f64>() / self.peaks.len() as f64
    }

    /// Whether it is there all the time and at one level. A clock's ticks make lines too, which are not.
    pub fn is_steady(&self) -> bool {
        let present = |(raw, peaks): (&[Complex64], &[Complex64])| {
            (raw.iter().sum::<Complex64>() / peaks.iter().sum::<Complex64>()).re
        };
        let mut shares = Vec::from_iter(self.raw.chunks(4).zip(self.peaks.chunks(4)).map(present));
        let mut powers = Vec::from_iter(self.peaks.iter().map(Complex64::norm_sqr));
        quantile(&mut shares, 0.5) > 0.7 && quantile(&mut powers, 0.15) > 0.3 * self.power()
    }

    /// Its mean frequency, in turns a sample.
    pub fn mean_turns(&self) -> f64 {
        let steps = self.peaks.windows(2).map(|pair| pair[1] * pair[0].conj());
        self.turns + steps.sum::<Complex64>().arg() / TAU / self.block as f64
    }

    /// Its complex peak, turned to its phase at a sample.
    pub fn at(&self, sample: usize) -> Complex64 {
        self.peaks[(sample / self.block).min(self.peaks.len() - 1)]
            * Complex64::cis(TAU * self.turns * sample as f64)
    }

    pub fn subtract(&self, samples: &mut [f32]) {
        let [cos, sin] = waves(self.turns, self.block);
        for (at, part) in samples.chunks_mut(self.block).enumerate() {
            let turn = Complex64::cis(TAU * self.turns * (at * self.block) as f64);
            let [from, to] = [at.saturating_sub(1), (at + 1).min(self.peaks.len() - 1)]
                .map(|near| (self.peaks[near] + self.peaks[at]) / 2.0 * turn);
            let slope = (to - from) / self.block as f64;
            let [re, im, re_slope, im_slope] =
                [from.re, from.im, slope.re, slope.im].map(|it| it as f32);
            for (step, (sample, (cos, sin))) in
                (0i32..).zip(part.iter_mut().zip(cos.iter().zip(&sin)))
            {
                *sample -=
                    (re + re_slope * step as f32) * cos - (im + im_slope * step as f32) * sin;
            }
        }
    }
}

fn waves(turns: f64, length: usize) -> [Vec<f32>; 2] {
    [f64::cos, f64::sin]
        .map(|wave| (0..length).map(|at| wave(TAU * turns * at as f64) as f32).collect())
}
