//! Finds a pattern that comes round, as in a train, a pump or a cricket, and takes it out.

use std::array::from_fn;
use std::ops::Range;

use sough_synth::texture::{BANDS, Bands, Matrix, Rhythm};

use super::cochleagram::{Cochleagram, centered_db};
use crate::stats::{dot, mean, quantile, round, running_sums, smooth};

/// The frames in a step of the search.
const POOL: usize = 2;
const PERIOD_SECONDS: [f64; 2] = [0.02, 5.0];
/// The mean of fewer cycles would be a copy of them and no statistic.
const LEAST_CYCLES: usize = 4;
/// How far the autocorrelation must rise again, as a share of the variance.
const LEAST_PROMINENCE: f32 = 0.05;
/// The same for one band by itself.
const LEAST_ALONE: f32 = 0.2;
/// Chance passes this at none of the lags that are tried.
const CHANCE_DEVIATIONS: f32 = 4.0;
/// A period is taken for up to so many shorter ones if each of those has this share of its prominence.
const MOST_PARTS: usize = 12;
const SUBMULTIPLE: f32 = 0.7;
/// How much longer or shorter than the period a cycle may be.
const SLACK: f64 = 0.15;
const STEPS: usize = 128;
/// The share of a cycle that counts as its rest.
const REST_SHARE: f64 = 0.4;
/// A step with so many times the power of the usual one holds a beat.
const BEAT: f32 = 3.0;

/// How a sound comes round.
pub struct Pulse {
    /// In steps.
    pub period: usize,
    /// How far the autocorrelation rises again, as a share of the variance.
    pub prominence: f32,
    /// The wide bands in which it shows.
    bands: Range<usize>,
}

impl Pulse {
    /// In all bands together, or in one that repeats more clearly, as where a clock ticks in the rain.
    pub fn find(cochleagram: &Cochleagram) -> Option<Self> {
        let outline = outline(cochleagram);
        let [shortest, longest] =
            PERIOD_SECONDS.map(|seconds| (seconds * cochleagram.frame_hz) as usize / POOL);
        let (steps, lags) = (outline[0].len(), 0..=longest.min(outline[0].len() / LEAST_CYCLES));
        let own = Vec::from_iter(
            outline
                .chunks(1)
                .map(|band| Vec::from_iter(lags.clone().map(|lag| autocovariance(band, lag)))),
        );
        let of = |bands: Range<usize>| {
            let sums = Vec::from_iter(
                lags.clone().map(|lag| own[bands.clone()].iter().map(|it| it[lag]).sum()),
            );
            period(&sums, shortest, steps).map(|(period, prominence)| Self {
                period,
                prominence,
                bands,
            })
        };
        let whole = of(0..outline.len());
        let least = whole.as_ref().map_or(0.0, |it| 1.5 * it.prominence).max(LEAST_ALONE);
        let alone = (1..outline.len())
            .filter_map(|band| of(band..band + 1))
            .filter(|it| it.prominence > least);
        alone.max_by(|a, b| a.prominence.total_cmp(&b.prominence)).or(whole)
    }

    pub fn outline(&self, cochleagram: &Cochleagram) -> Vec<Vec<f32>> {
        outline(cochleagram).drain(self.bands.clone()).collect()
    }

    /// The frame at which each cycle starts. Their phase may jump at the `splices`.
    pub fn beats(&self, cochleagram: &Cochleagram, splices: &[usize]) -> Vec<usize> {
        let splices = Vec::from_iter(splices.iter().map(|it| it / POOL));
        track(&self.outline(cochleagram), self.period, &splices)
            .iter()
            .map(|step| step * POOL)
            .collect()
    }
}

/// The levels of wide bands without their slow drift.
fn outline(cochleagram: &Cochleagram) -> Vec<Vec<f32>> {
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

/// The lag at which an outline of so many `steps` most clearly repeats, and how clearly.
fn period(covariances: &[f32], shortest: usize, steps: usize) -> Option<(usize, f32)> {
    let prominence = |lag: usize| {
        let trough = covariances[lag / 2..lag].iter().fold(f32::MAX, |least, &x| x.min(least));
        (covariances[lag] - trough).min(2.0 * covariances[lag]) / covariances[0].max(1e-9)
    };
    // By Bartlett's formula, how far a covariance strays by chance.
    let chance = |lag: usize| {
        let near = &covariances[..lag / 2];
        (2.0 * dot(near, near) / steps as f32).sqrt()
    };
    let is_peak = |&lag: &usize| {
        covariances[lag]
            >= covariances[lag - 1].max(covariances[lag + 1]).max(CHANCE_DEVIATIONS * chance(lag))
    };
    let peaks: Vec<(usize, f32)> = (shortest..covariances.len() - 1)
        .filter(is_peak)
        .map(|lag| (lag, prominence(lag)))
        .collect();
    let best = peaks.iter().fold(LEAST_PROMINENCE, |best, peak| peak.1.max(best));
    // Each multiple of the period is a peak too, and by chance or by its fit to the steps may be the higher.
    let lag = peaks.iter().find(|peak| peak.1 >= (0.9 * best).max(LEAST_PROMINENCE))?.0;
    let is_period = |&parts: &usize| {
        let is_strong = |at: usize| {
            peaks.iter().any(|peak| peak.0.abs_diff(at) <= 1 && peak.1 >= SUBMULTIPLE * best)
        };
        (1..parts).all(|part| is_strong((part * lag + parts / 2) / parts))
    };
    (1..=MOST_PARTS).rfind(is_period).map(|parts| ((lag + parts / 2) / parts, best))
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

/// The frames of each cycle's quietest part.
pub fn rests(cochleagram: &Cochleagram, pulse: &Pulse) -> Vec<Range<usize>> {
    let (outline, period) = (pulse.outline(cochleagram), pulse.period);
    let starts = track(&outline, period, &[]);
    let level = |step: usize| {
        outline
            .iter()
            .flat_map(|levels| starts.iter().map(move |start| levels[start + step % period]))
            .sum()
    };
    let (sums, length) =
        (running_sums((0..2 * period).map(level)), (REST_SHARE * period as f64).ceil() as usize);
    let total = |first: &usize| sums[first + length] - sums[*first];
    let first = (0..period).min_by(|a, b| total(a).total_cmp(&total(b))).unwrap_or(0);
    starts.iter().map(|start| (start + first) * POOL..(start + first + length) * POOL).collect()
}

/// Divides the mean cycle out of the cochleagram and returns it.
pub fn extract(cochleagram: &mut Cochleagram, pulse: &Pulse) -> Option<Rhythm> {
    let (starts, period) = (pulse.beats(cochleagram, &[]), pulse.period);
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
        // A mean of decibels misses a short beat that comes a little early or late, and would leave it behind.
        let mut powers = vec![Vec::new(); steps];
        cochleagram.bands[band]
            .iter()
            .zip(&places)
            .for_each(|(&power, &step)| powers[step].push(power));
        let means = Vec::from_iter(powers.iter().map(|powers| mean(powers)));
        let usual = quantile(&mut means.clone(), 0.5);
        let usual_db = quantile(&mut Vec::from_iter(shape.iter().map(|row| row[band])), 0.5);
        let is_beat = Vec::from_iter(
            powers.iter_mut().map(|it| !it.is_empty() && quantile(it, 0.8) > 2.0 * BEAT * usual),
        );
        for step in (0..steps).filter(|&step| is_beat[step] && means[step] > BEAT * usual) {
            shape[step][band] = (usual_db + 10.0 * (means[step] / usual).log10()).min(60.0);
        }
        for (power, &step) in cochleagram.bands[band].iter_mut().zip(&places) {
            let rest = usual * 10f32.powf(-usual_db / 10.0);
            *power = if is_beat[step] && means[step] > BEAT * usual {
                rest * (*power / means[step]).clamp(0.5, 2.0)
            } else {
                *power * gains[step]
            };
        }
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
        rest: Vec::new(),
    })
}
