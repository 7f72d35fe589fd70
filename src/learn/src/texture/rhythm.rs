//! Finds a pattern that comes round, as in a train, a pump or a cricket, and takes it out.

use std::array::from_fn;

use sough_synth::texture::{BANDS, Bands, Matrix, Rhythm};

use super::cochleagram::{Cochleagram, centered_db};
use crate::stats::{dot, mean, round, smooth};

/// The frames in a step of the search.
const POOL: usize = 2;
const PERIOD_SECONDS: [f64; 2] = [0.02, 5.0];
/// The mean of fewer cycles would be a copy of them and no statistic.
const LEAST_CYCLES: usize = 4;
/// How far the autocorrelation must rise again, as a share of the variance.
const LEAST_PROMINENCE: f32 = 0.05;
/// Chance passes this at none of the lags that are tried.
const CHANCE_DEVIATIONS: f32 = 4.0;
/// How much longer or shorter than the period a cycle may be.
const SLACK: f64 = 0.15;
const STEPS: usize = 128;

/// The levels of wide bands without their slow drift.
pub fn outline(cochleagram: &Cochleagram) -> Vec<Vec<f32>> {
    let reach = (1.5 * cochleagram.frame_hz) as usize / POOL;
    let detrend = |power: Vec<f32>| {
        let level = centered_db(smooth(&power, 1));
        level.iter().zip(smooth(&level, reach)).map(|(level, trend)| level - trend).collect()
    };
    cochleagram.pooled(8, POOL).into_iter().map(detrend).collect()
}

/// An outline's covariance with itself `lag` steps later.
pub fn autocovariance(outline: &[Vec<f32>], lag: usize) -> f32 {
    outline.iter().map(|level| dot(level, &level[lag..]) / level.len() as f32).sum()
}

/// The lag in steps at which an outline most clearly repeats.
pub fn period(outline: &[Vec<f32>], frame_hz: f64) -> Option<usize> {
    let [shortest, longest] = PERIOD_SECONDS.map(|seconds| (seconds * frame_hz) as usize / POOL);
    let longest = longest.min(outline[0].len() / LEAST_CYCLES);
    let covariances: Vec<f32> = (0..=longest).map(|lag| autocovariance(outline, lag)).collect();
    let prominence = |lag: usize| {
        let trough = covariances[lag / 2..lag].iter().fold(f32::MAX, |least, &x| x.min(least));
        (covariances[lag] - trough).min(2.0 * covariances[lag]) / covariances[0].max(1e-9)
    };
    // By Bartlett's formula, how far a covariance strays by chance.
    let chance = |lag: usize| {
        let near = &covariances[..lag / 2];
        (2.0 * dot(near, near) / outline[0].len() as f32).sqrt()
    };
    let is_peak = |&lag: &usize| {
        covariances[lag]
            >= covariances[lag - 1].max(covariances[lag + 1]).max(CHANCE_DEVIATIONS * chance(lag))
    };
    let peaks: Vec<(usize, f32)> =
        (shortest..longest).filter(is_peak).map(|lag| (lag, prominence(lag))).collect();
    let best = peaks.iter().fold(LEAST_PROMINENCE, |best, peak| peak.1.max(best));
    // Each multiple of the period is a peak too.
    peaks.iter().find(|peak| peak.1 >= (0.9 * best).max(LEAST_PROMINENCE)).map(|peak| peak.0)
}

/// The frame at which each cycle starts, if any come round. Their phase may jump at the `splices`.
pub fn beats(cochleagram: &Cochleagram, splices: &[usize]) -> Vec<usize> {
    let (outline, splices) =
        (outline(cochleagram), Vec::from_iter(splices.iter().map(|it| it / POOL)));
    let starts =
        period(&outline, cochleagram.frame_hz).map(|period| track(&outline, period, &splices));
    starts.into_iter().flatten().map(|step| step * POOL).collect()
}

/// The step at which each cycle starts: where it best matches the mean of the cycles.
fn track(outline: &[Vec<f32>], period: usize, splices: &[usize]) -> Vec<usize> {
    let (steps, slack) = (outline[0].len(), (SLACK * period as f64).ceil() as usize);
    let mut template: Vec<Vec<f32>> =
        outline.iter().map(|level| level[..period].to_vec()).collect();
    let mut starts = Vec::new();
    for _ in 0..2 {
        starts.clear();
        let mut range = 0..=slack;
        while *range.start() + slack + period <= steps {
            let score = |start: usize| -> f32 {
                outline.iter().zip(&template).map(|(level, mean)| dot(&level[start..], mean)).sum()
            };
            let scored = range.map(|start| (score(start), start));
            let start = scored.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |best| best.1);
            for (sums, level) in template.iter_mut().zip(outline) {
                sums.iter_mut().zip(&level[start..]).for_each(|(sum, level)| *sum += level);
            }
            starts.push(start);
            range = match splices
                .iter()
                .find(|&&splice| (start + 1..=start + period + slack).contains(&splice))
            {
                Some(&splice) => splice..=splice + period,
                None => start + period - slack..=start + period + slack,
            };
        }
    }
    starts
}

/// Divides the mean cycle out of the cochleagram and returns it.
pub fn extract(cochleagram: &mut Cochleagram, period: usize) -> Option<Rhythm> {
    let starts: Vec<usize> =
        track(&outline(cochleagram), period, &[]).iter().map(|step| step * POOL).collect();
    if starts.len() < LEAST_CYCLES {
        return None;
    }
    let steps = STEPS.min(period);
    // The cycles before the first start and after the last are taken to have the usual length.
    let length = (period * POOL) as f32;
    let step_of = |frame: usize| {
        let next = starts.partition_point(|&start| start <= frame);
        let share = match (next.checked_sub(1).map(|last| starts[last]), starts.get(next)) {
            (Some(from), Some(&to)) => (frame - from) as f32 / (to - from) as f32,
            (from, _) => {
                ((frame as f32 - from.unwrap_or(starts[0]) as f32) / length).rem_euclid(1.0)
            }
        };
        (share * steps as f32) as usize % steps
    };
    let places: Vec<usize> = (0..cochleagram.frames()).map(step_of).collect();
    let mut shape = vec![[0.0; BANDS]; steps];
    for (band, level) in cochleagram.levels().into_iter().enumerate() {
        // Even and odd cycles are summed apart. What the two means share is the pattern.
        let mut sums = vec![[[0.0f32; 2]; 2]; steps];
        for (frame, &step) in places.iter().enumerate().take(2 * level.len()) {
            let [sum, count] = &mut sums[step][starts.partition_point(|&start| start <= frame) % 2];
            (*sum, *count) = (*sum + level[frame / 2], *count + 1.0);
        }
        let [even, odd]: [Vec<f32>; 2] = from_fn(|half| {
            let means: Vec<f32> =
                sums.iter().map(|sums| sums[half][0] / sums[half][1].max(1.0)).collect();
            let middle = mean(&means);
            means.iter().map(|level| level - middle).collect()
        });
        let both: Vec<f32> = even.iter().zip(&odd).map(|(even, odd)| (even + odd) / 2.0).collect();
        let trust = (dot(&even, &odd) / dot(&both, &both).max(1e-9)).clamp(0.0, 1.0).sqrt();
        let gains: Vec<f32> = both.iter().map(|db| 10f32.powf(-trust * db / 10.0)).collect();
        shape
            .iter_mut()
            .zip(both)
            .for_each(|(row, db): (&mut Bands, f32)| row[band] = (trust * db).clamp(-60.0, 60.0));
        cochleagram.bands[band]
            .iter_mut()
            .zip(&places)
            .for_each(|(power, &step)| *power *= gains[step]);
    }
    let lengths: Vec<f32> = starts.windows(2).map(|pair| (pair[1] - pair[0]) as f32).collect();
    let usual = mean(&lengths);
    let variance =
        mean(&lengths.iter().map(|length| (length / usual - 1.0).powi(2)).collect::<Vec<_>>());
    Some(Rhythm {
        seconds: round(f64::from(usual) / cochleagram.frame_hz, 5),
        // Two uniform errors differ by their range over √6.
        jitter: round(f64::from(6.0 * variance).sqrt().min(0.8), 3),
        shape: Matrix::new(&shape),
    })
}
