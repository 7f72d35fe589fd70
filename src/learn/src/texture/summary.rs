//! The statistics by which a trial is compared with the recording.
//!
//! They are not those that the source stores. At several scales of time and frequency they say how
//! much the level changes, and how far it jumps up and down at the extremes, in the louder and in
//! the quieter half of the sound. That tells a wash from
//! a patter, a click from a chirp, and a sound from its reverse.

use sough_synth::texture::{BANDS, Bands};

use super::cochleagram::{Cochleagram, centered_db};
use super::rhythm::{autocovariance, outline};
use crate::stats::{mean, quantile, running_median, smooth};

/// The bands and the frames in a cell: up to a quarter of the range, and from 3 to 170 ms.
const WIDTHS: [usize; 3] = [1, 4, 16];
const LENGTHS: [usize; 4] = [2, 8, 32, 128];
/// Bands whose statistics are taken together.
const REGION: usize = 8;
/// Changes much smaller than this many dB are all alike to the ear.
const LEAST_DB: f32 = 0.5;

pub struct Summary {
    /// Each statistic's logarithm, and its weight.
    values: Vec<(f32, f32)>,
    /// The correlation after one period of the recording's rhythm, less that after half of one.
    repetition: f32,
}

impl Summary {
    pub fn new(cochleagram: &Cochleagram, weights: &Bands, period: Option<usize>) -> Self {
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
        let repetition = period.map_or(0.0, |period| {
            let outline = outline(cochleagram);
            let near = |lag: usize| {
                let lags = lag - lag / 50..=lag + lag / 50;
                mean(&lags.map(|lag| autocovariance(&outline, lag)).collect::<Vec<_>>())
            };
            (near(period) - near(period / 2)) / autocovariance(&outline, 0).max(1e-9)
        });
        Self { values, repetition }
    }

    /// Roughly the mean relative difference.
    pub fn distance(&self, other: &Self) -> f32 {
        let pairs = self.values.iter().zip(&other.values);
        let sum: f32 = pairs.map(|(ours, theirs)| ours.1 * (ours.0 - theirs.0).abs()).sum();
        let weight: f32 = self.values.iter().map(|value| value.1).sum();
        sum / weight.max(1e-9) + 0.15 * (self.repetition - other.repetition).abs()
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
