//! The statistics by which a trial is compared with the recording.
//!
//! They are not those that the source stores. At several scales of time and frequency they say how
//! much the level changes, and how far it jumps up and down at the extremes, in the louder and in
//! the quieter half of the sound. That tells a wash from
//! a patter, a click from a chirp, and a sound from its reverse.

use sough_synth::texture::{BANDS, Bands};

use super::cochleagram::{Cochleagram, centered_db};
use super::rhythm::{Pulse, autocovariance};
use crate::stats::{mean, quantile, running_median, smooth};

/// The bands and the frames in a cell: up to a quarter of the range, and from 3 to 170 ms.
const WIDTHS: [usize; 3] = [1, 4, 16];
const LENGTHS: [usize; 4] = [2, 8, 32, 128];
/// Bands whose statistics are taken together.
const REGION: usize = 8;
/// Changes much smaller than this many dB are all alike to the ear.
const LEAST_DB: f32 = 0.5;

/// The middles of the wide bands in which the waveform's kurtosis is taken, and the time over which its
/// level is evened out first.
const KURTOSIS_HZ: [f64; 4] = [400.0, 1000.0, 2500.0, 6000.0];
const EVENING_SECONDS: f64 = 0.03;
const KURTOSIS_WEIGHT: f32 = 0.2;

/// For each of those bands, the logarithm of the kurtosis, and the power.
pub type Kurtoses = [(f32, f32); KURTOSIS_HZ.len()];

/// A click that is shorter than the cochleagram's frames shows only in the waveform, as a high kurtosis.
pub fn kurtoses(samples: &[f32], rate: f64) -> Kurtoses {
    let gains = KURTOSIS_HZ.map(|hz| (std::f64::consts::PI * (hz / rate).min(0.4)).tan() as f32);
    let scales = gains.map(|gain| 1.0 / (1.0 + gain * (gain + 1.0)));
    let (mut states, mut sums) = ([[[0.0; 4]; 2]; 2], [[1e-30; 3]; 4]);
    for span in samples.chunks_exact((EVENING_SECONDS * rate) as usize) {
        let [mut squares, mut fourths] = [[1e-20f32; 4]; 2];
        for &sample in span {
            // Two band-pass stages, on a scale that keeps fourth powers in range.
            let mut signal = [1e3 * sample + 1e-6; 4];
            for [band, low] in &mut states {
                for at in 0..4 {
                    signal[at] = scales[at] * (band[at] + gains[at] * (signal[at] - low[at]));
                    (band[at], low[at]) =
                        (2.0 * signal[at] - band[at], low[at] + 2.0 * gains[at] * signal[at]);
                }
            }
            for at in 0..4 {
                let square = signal[at] * signal[at] + 1e-12;
                (squares[at], fourths[at]) = (squares[at] + square, fourths[at] + square * square);
            }
        }
        for (sums, (square, fourth)) in
            sums.iter_mut().zip(squares.map(f64::from).into_iter().zip(fourths))
        {
            let (kurtosis, weight) =
                (f64::from(fourth) * span.len() as f64 / (square * square), square.cbrt());
            *sums = [sums[0] + weight * kurtosis, sums[1] + weight, sums[2] + square];
        }
    }
    sums.map(|[sum, weight, power]| ((sum / weight).ln() as f32, power as f32))
}

pub struct Summary {
    kurtoses: Kurtoses,
    /// Each statistic's logarithm, and its weight.
    values: Vec<(f32, f32)>,
    /// The correlation after one period of the recording's rhythm, less that after half of one.
    repetition: f32,
}

impl Summary {
    pub fn new(
        cochleagram: &Cochleagram,
        kurtoses: Kurtoses,
        weights: &Bands,
        pulse: Option<&Pulse>,
    ) -> Self {
        let mut values = Vec::new();
        let loud = loud_frames(cochleagram, weights);
        for width in WIDTHS {
            for length in LENGTHS {
                let levels: Vec<_> =
                    cochleagram.pooled(width, length).into_iter().map(audible_db).collect();
                let region = REGION.max(width);
                for (levels, weights) in levels.chunks(region / width).zip(weights.chunks(region)) {
                    let weight = weights.iter().sum::<f32>() / BANDS as f32;
                    for half in [false, true] {
                        let pairs = levels
                            .iter()
                            .flat_map(|level| level.windows(2).zip(loud.iter().step_by(length)));
                        let changes = pairs
                            .filter(|(_, loud)| **loud == half)
                            .map(|(pair, _)| pair[1] - pair[0]);
                        values.extend(moments(changes).into_iter().zip([
                            2.0 * weight,
                            weight,
                            weight,
                        ]));
                    }
                    if width == 1 {
                        // Bands that move by themselves sound like water, even where that is slight.
                        let pairs = levels
                            .iter()
                            .zip(&levels[2..])
                            .flat_map(|(low, high)| low.iter().zip(high));
                        values
                            .push((moments(pairs.map(|(low, high)| high - low))[0], 8.0 * weight));
                    }
                    if length == 32 {
                        values.extend(
                            moments(levels.iter().flatten().copied())
                                .map(|moment| (moment, weight)),
                        );
                    }
                }
            }
        }
        let repetition = pulse.map_or(0.0, |pulse| {
            let (outline, period) = (pulse.outline(cochleagram), pulse.period);
            let near = |lag: usize| {
                let lags = lag - lag / 50..=lag + lag / 50;
                mean(&lags.map(|lag| autocovariance(&outline, lag)).collect::<Vec<_>>())
            };
            (near(period) - near(period / 2)) / autocovariance(&outline, 0).max(1e-9)
        });
        Self { kurtoses, values, repetition }
    }

    /// Roughly the mean relative difference.
    pub fn distance(&self, other: &Self) -> f32 {
        let pairs = self.values.iter().zip(&other.values);
        let sum: f32 = pairs.map(|(ours, theirs)| ours.1 * (ours.0 - theirs.0).abs()).sum();
        let weight: f32 = self.values.iter().map(|value| value.1).sum();
        let bands = self
            .kurtoses
            .iter()
            .zip(&other.kurtoses)
            .map(|(ours, theirs)| (ours.1.powf(0.2), (ours.0 - theirs.0).abs()));
        let [sharpness, total] = bands.fold([0.0, 1e-9], |sums, (weight, error)| {
            [sums[0] + weight * error, sums[1] + weight]
        });
        sum / weight.max(1e-9)
            + KURTOSIS_WEIGHT * sharpness / total
            + 0.3 * (self.repetition - other.repetition).abs()
    }
}

/// Whether each frame lies in the louder half of the sound.
fn loud_frames(cochleagram: &Cochleagram, weights: &Bands) -> Vec<bool> {
    let mut sums = vec![0.0; cochleagram.frames()];
    for (group, weights) in cochleagram.pooled(REGION, 1).into_iter().zip(weights.chunks(REGION)) {
        sums.iter_mut()
            .zip(centered_db(group))
            .for_each(|(sum, db)| *sum += db * weights[REGION / 2]);
    }
    let slow = running_median(&sums, 32, 5);
    let middle = quantile(&mut slow.clone(), 0.5);
    slow.iter().map(|&level| level > middle).collect()
}

/// Levels as they are heard: a dip is masked by what surrounds it. Otherwise the holes in a lossy
/// file would count for more than the sound.
fn audible_db(powers: Vec<f32>) -> Vec<f32> {
    let levels = centered_db(powers);
    let power = |db: f32| (db * (0.1 * std::f32::consts::LN_10)).exp();
    let masked =
        levels.iter().zip(smooth(&levels, 8)).map(|(&db, around)| power(db) + 0.5 * power(around));
    centered_db(masked.collect())
}

/// The logarithms of the mean size, and of the fourth-power means upward and downward.
fn moments(values: impl Iterator<Item = f32>) -> [f32; 3] {
    let (mut sums, mut count) = ([0.0f64; 3], 0.0);
    for value in values {
        let terms = [value.abs(), value.max(0.0).powi(4), value.min(0.0).powi(4)];
        sums = std::array::from_fn(|index| sums[index] + f64::from(terms[index]));
        count += 1.0;
    }
    let [size, up, down] = sums.map(|sum| (sum / f64::max(count, 1.0)) as f32);
    [size, up.powf(0.25), down.powf(0.25)].map(|moment| (moment + LEAST_DB).ln())
}
