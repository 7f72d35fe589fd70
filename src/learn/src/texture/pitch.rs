//! Tells whether a trial lacks pitches that the recording has: calls, voices, a melody.
//!
//! In a short spectrum of noise, however its level moves, each bin's power scatters about that of
//! its neighbors by a known amount. A pitch makes a few bins stand far out. So does a lossy codec
//! that is short of bits, but it keeps other bins in each frame, where a pitch draws a line.

use sough_analysis::decibels;
use sough_support::FftPlanner;

use crate::fft::stft;
use crate::stats::smooth;

/// Short enough to follow a chirp, and long enough to part the harmonics of a voice.
const FRAME_SECONDS: f64 = 0.032;
/// A bin is compared with so many on either side, and a pitch may glide as far from frame to frame.
const NEIGHBORS: usize = 8;
const LOWEST_HZ: f64 = 250.0;
const OCTAVES: usize = 5;
/// By how much less the bins of a trial must stand out for it to lack pitches, and its lines too.
const PEAKS: Lack = Lack { mean_db: 0.45, octave_db: 1.0 };
const LINES: Lack = Lack { mean_db: 0.22, octave_db: 0.8 };
const AUDIBLE_DB: f64 = 25.0;

/// Two limits, of which either may be passed.
struct Lack {
    /// For the mean of all octaves.
    mean_db: f64,
    /// For any one that lies within [`AUDIBLE_DB`] of the strongest.
    octave_db: f64,
}

/// What one octave sums over all frames. A bin's contrast is its power over that of its neighbors.
#[derive(Clone, Copy, Default)]
struct Octave {
    /// The squares of the contrasts.
    peaks: f64,
    /// The products of three contrasts on a straight line through three frames. Where the frames
    /// are unrelated their mean is 1, however uneven each frame is.
    lines: f64,
    /// The weights in both sums.
    weight: f64,
    power: f64,
}

/// Each sound comes with its sample rate.
pub fn are_lacking(recording: (&[f32], f64), trial: (&[f32], f64)) -> bool {
    let [real, made] = [recording, trial].map(|(samples, rate)| octaves(samples, rate));
    let strongest = real.iter().fold(0.0, |most, octave| octave.power.max(most));
    let lacks = |limit: Lack, sum_of: fn(&Octave) -> f64| {
        let (mut sum, mut total, mut worst_db) = (0.0, 1e-30, 0f64);
        for (real, made) in
            real.iter().zip(&made).filter(|(real, made)| real.weight.min(made.weight) > 0.0)
        {
            let lack_db =
                decibels(sum_of(real) / real.weight) - decibels(sum_of(made) / made.weight);
            let weight = real.power.cbrt();
            (sum, total) = (sum + weight * lack_db.max(0.0), total + weight);
            if decibels(strongest / real.power) < AUDIBLE_DB {
                worst_db = worst_db.max(lack_db);
            }
        }
        sum / total > limit.mean_db || worst_db > limit.octave_db
    };
    lacks(PEAKS, |octave| octave.peaks) && lacks(LINES, |octave| octave.lines)
}

/// One short spectrum, bin by bin.
#[derive(Default)]
struct Frame {
    contrasts: Vec<f32>,
    /// The mean power of the neighbors.
    surroundings: Vec<f32>,
}

fn octaves(samples: &[f32], rate: f64) -> [Octave; OCTAVES] {
    let size = (FRAME_SECONDS * rate / 32.0).round() as usize * 32;
    let edge = |octave: usize| {
        ((LOWEST_HZ * (1 << octave) as f64 / rate).min(0.45) * size as f64) as usize
    };
    // Most sounds fall with frequency, and the difference of the samples levels that.
    let tilted: Vec<f32> = samples.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let mean_square = tilted.iter().map(|it| f64::from(it * it)).sum::<f64>() / tilted.len() as f64;
    let floor = (4e-7 * mean_square / size as f64) as f32 + f32::MIN_POSITIVE;
    let (mut octaves, mut frames) = ([Octave::default(); OCTAVES], <[Frame; 3]>::default());
    stft(&tilted, size / 2, &FftPlanner::default(), |number, bins| {
        let powers = Vec::from_iter(bins.iter().map(|bin| bin.norm_sqr()));
        let surroundings = Vec::from_iter(smooth(&powers, NEIGHBORS).iter().map(|it| it + floor));
        let contrasts = powers.iter().zip(&surroundings).map(|(own, near)| own / near).collect();
        frames.rotate_left(1);
        frames[2] = Frame { contrasts, surroundings };
        for (index, octave) in octaves.iter_mut().enumerate().filter(|_| number >= 2) {
            (edge(index)..edge(index + 1)).for_each(|bin| octave.add(&frames, bin));
        }
    });
    octaves
}

impl Octave {
    /// Adds one bin of the middle frame.
    fn add(&mut self, [before, frame, after]: &[Frame; 3], bin: usize) {
        let reach = NEIGHBORS.min(bin);
        let [from, to] = [before, after].map(|it| &it.contrasts[bin - reach..=bin + reach]);
        let ends: f32 = from.iter().zip(to.iter().rev()).map(|(from, to)| from * to).sum();
        let [contrast, surrounding] =
            [frame.contrasts[bin], frame.surroundings[bin]].map(f64::from);
        let weight = surrounding.sqrt();
        self.peaks += weight * contrast * contrast;
        self.lines += weight * contrast * f64::from(ends) / from.len() as f64;
        self.weight += weight;
        self.power += contrast * surrounding;
    }
}
