//! How the bands' gains are distributed, and how they move together at each rate.
//!
//! A band's level is its gain plus the flicker that any narrow noise has. The source's own noise
//! will flicker again, so that part is taken from the covariance at each rate. What is left gives
//! the quantiles, is made Gaussian by rank, and gives the factors that are stored.

use std::array::from_fn;
use std::ops::Range;

use realfft::num_complex::Complex32;
use sough_support::{FftPlanner, sort_by_number};
use sough_synth::texture::{BANDS, Bands, MAX_RANK, Matrix, Modulation, QUANTILE_STEP, QUANTILES};

use super::cochleagram::Cochleagram;
use super::covariance::{Covariance, Vector};
use crate::fft::fft;
use crate::stats::round;

/// The flicker's spectrum is smooth, so its covariance is taken over at least this many hertz.
const FLICKER_SPAN_HZ: f64 = 4.0;
/// A factor that adds less than this to the variance of all bands together is left out.
const LEAST_VARIANCE: f32 = 0.004;

/// The modulation spectrum of every band. The squares of its bins sum to the variance.
pub struct Spectra {
    bins: Vec<Vector>,
    bin_hz: f64,
    frames: usize,
}

impl Spectra {
    pub fn of(cochleagram: &Cochleagram, plans: &FftPlanner) -> Self {
        Self::new(cochleagram.levels(), cochleagram.frame_hz / 2.0, plans)
    }

    fn new(levels: Vec<Vec<f32>>, frame_hz: f64, plans: &FftPlanner) -> Self {
        let frames = levels[0].len() / 64 * 64;
        let mut bins = vec![[Complex32::ZERO; BANDS]; frames / 2 + 1];
        for (band, mut level) in levels.into_iter().enumerate() {
            for (bin, value) in bins.iter_mut().zip(fft(plans, &mut level[..frames])) {
                bin[band] = value * (std::f32::consts::SQRT_2 / frames as f32);
            }
        }
        Self { bins, bin_hz: frame_hz / frames as f64, frames }
    }

    fn levels(&self, plans: &FftPlanner) -> Vec<Vec<f32>> {
        let plan = plans.inverse(self.frames);
        let level = |band: usize| {
            let mut bins: Vec<_> =
                self.bins.iter().map(|bin| bin[band] * std::f32::consts::FRAC_1_SQRT_2).collect();
            (bins[0], bins[self.frames / 2]) = (Complex32::ZERO, Complex32::ZERO);
            let mut level = plan.make_output_vec();
            plan.process(&mut bins, &mut level).expect("the lengths are the plan's");
            level
        };
        (0..BANDS).map(level).collect()
    }

    /// The bins of each band of rates: third octaves, but no narrower than a tenth of a hertz.
    fn rates(&self) -> Vec<Range<usize>> {
        let (mut rates, mut first) = (Vec::new(), 1);
        while first < self.frames / 2 {
            let width = (0.26 * first as f64).max(0.1 / self.bin_hz).round().max(1.0) as usize;
            rates.push(first..(first + width).min(self.frames / 2));
            first += width;
        }
        rates
    }

    /// Leaves what exceeds the flicker.
    fn remove(&mut self, flicker: &Self) {
        for bins in self.rates() {
            let to_theirs = |hz: f64| ((hz / flicker.bin_hz) as usize).min(flicker.bins.len() - 1);
            let low_hz = bins.start as f64 * self.bin_hz;
            let high_hz = (bins.end as f64 * self.bin_hz).max(low_hz + FLICKER_SPAN_HZ);
            let theirs = to_theirs(low_hz).min(flicker.bins.len() - 2)..to_theirs(high_hz);
            let scale = bins.len() as f64 * self.bin_hz / (theirs.len() as f64 * flicker.bin_hz);
            let noise = Covariance::of(&flicker.bins[theirs]).of_neighbors(scale as f32);
            keep_excess(&mut self.bins[bins], &noise);
        }
    }
}

/// Filters these bins so that their covariance is what it was less the noise's, as far as that can
/// be told from chance.
fn keep_excess(bins: &mut [Vector], noise: &Covariance) {
    let count = bins.len() as f32;
    let whole = Covariance::of(bins);
    // The floor keeps a band with no flicker at this rate from claiming every factor.
    let mean_noise = noise.diagonal().iter().sum::<f32>() / BANDS as f32;
    let scales = noise.diagonal().map(|noise| (noise + 0.3 * mean_noise + 1e-9).sqrt().recip());
    let (whole, noise) = (whole.scaled(&scales), noise.scaled(&scales));
    let mut excess = whole.minus(&noise);
    // The edge of the Marchenko–Pastur law: the largest eigenvalue that noise alone would have.
    let chance = (1.0 + (BANDS as f32 / count).sqrt()).powi(2) - 1.0;
    let factors = excess.take_factors(MAX_RANK, chance);
    let shared: Vec<(Vector, f32)> = (factors.into_iter())
        .map(|(variance, vector)| (vector, (variance / whole.along(&vector)).min(1.0).sqrt()))
        .collect();
    let mut rests = Vec::new();
    for bin in bins.iter_mut() {
        let mut rest: Vector = from_fn(|band| bin[band] * scales[band]);
        *bin = [Complex32::ZERO; BANDS];
        for (vector, gain) in &shared {
            let amount: Complex32 = vector.iter().zip(&rest).map(|(v, x)| v.conj() * x).sum();
            for band in 0..BANDS {
                rest[band] -= vector[band] * amount;
                bin[band] += vector[band] * amount * gain;
            }
        }
        rests.push(rest);
    }
    let (left, noise) = (excess.diagonal(), noise.diagonal());
    for band in 0..BANDS {
        let there: f32 = rests.iter().map(|rest| rest[band].norm_sqr()).sum();
        let own = if left[band] > 2.0 * noise[band] / count.sqrt() { left[band] } else { 0.0 };
        let gain = (own / there.max(1e-20)).min(1.0).sqrt();
        for (bin, rest) in bins.iter_mut().zip(&rests) {
            bin[band] = (bin[band] + rest[band] * gain) / scales[band];
        }
    }
}

/// Each band's gain in dB at half the frame rate: its level without the `flicker`, which
/// is from steady noise of the same spectrum.
pub fn gains(cochleagram: &Cochleagram, flicker: &Spectra, plans: &FftPlanner) -> Vec<Vec<f32>> {
    let mut spectra = Spectra::of(cochleagram, plans);
    spectra.remove(flicker);
    spectra.levels(plans)
}

/// Moves each band's gain away from the mean of its neighbors'. The bands that measure overlap more
/// than those that play, which blurs what happens in a single one, such as a bubble.
pub fn sharpen(gains: &mut [Vec<f32>], amount: f32) {
    let before = gains.to_vec();
    for (gain, near) in gains[1..].iter_mut().zip(before.windows(3)) {
        for (gain, (low, high)) in gain.iter_mut().zip(near[0].iter().zip(&near[2])) {
            *gain += amount * (*gain - (low + high) / 2.0);
        }
    }
}

/// The quantiles of these levels, and their modulation in at most `rows` rows of factors.
pub fn fit(
    mut levels: Vec<Vec<f32>>,
    frame_hz: f64,
    rows: usize,
    plans: &FftPlanner,
) -> (Matrix, Vec<Modulation>) {
    let scores = normal_scores(levels[0].len());
    let mut quantiles = vec![[0.0; BANDS]; QUANTILES];
    for (band, level) in levels.iter_mut().enumerate() {
        let order = order(level);
        for (index, row) in quantiles.iter_mut().enumerate() {
            let rank = scores.partition_point(|&score| score < deviations(index));
            row[band] = level[order[rank.min(order.len() - 1)]].clamp(-60.0, 60.0);
        }
        // A band that hardly moves has little say in the factors.
        let weight = ((quantiles[QUANTILES - 3][band] - quantiles[2][band]) / 10.0).min(1.0);
        order.iter().zip(&scores).for_each(|(&at, score)| level[at] = score * weight);
    }
    let modulation = factorize(&Spectra::new(levels, frame_hz, plans), rows);
    (Matrix::new(&quantiles), modulation)
}

/// How far from the median a row of quantiles lies.
fn deviations(row: usize) -> f32 {
    (row as f32 - (QUANTILES / 2) as f32) * QUANTILE_STEP
}

/// The places of the values, from the lowest up.
fn order(values: &[f32]) -> Vec<usize> {
    let mut pairs: Vec<(f32, usize)> = values.iter().copied().zip(0..).collect();
    pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    pairs.into_iter().map(|pair| pair.1).collect()
}

/// The expected value of each of so many Gaussian numbers, in order.
fn normal_scores(count: usize) -> Vec<f32> {
    let (mut scores, mut z) = (Vec::new(), -5.0f64);
    for rank in 0..count {
        let share = (rank as f64 + 0.5) / count as f64;
        while 0.5 * libm::erfc(-z / std::f64::consts::SQRT_2) < share {
            z += 0.001;
        }
        scores.push(z as f32);
    }
    scores
}

fn factorize(spectra: &Spectra, rows: usize) -> Vec<Modulation> {
    let analyze = |bins: Range<usize>| {
        let mut rest = Covariance::of(&spectra.bins[bins.clone()]);
        let factors = rest.take_factors(MAX_RANK, LEAST_VARIANCE);
        (bins, factors, rest.diagonal())
    };
    let rates: Vec<_> = spectra.rates().into_iter().map(analyze).collect();
    // The strongest factors of all rates share the rows that there are.
    let mut variances: Vec<f32> =
        rates.iter().flat_map(|(_, factors, _)| factors).map(|factor| factor.0).collect();
    sort_by_number(&mut variances, |it| -it);
    let least = variances.get(rows.saturating_sub(rates.len()) / 2).copied().unwrap_or(0.0);
    let store = |(bins, factors, mut own): (Range<usize>, Vec<(f32, Vector)>, Bands)| {
        let mut rows = vec![[0.0; BANDS]];
        for (variance, vector) in factors {
            let vector = vector.map(|value| value * variance.sqrt());
            if variance > least {
                rows.extend([vector.map(|value| value.re), vector.map(|value| value.im)]);
            } else {
                own = from_fn(|band| own[band] + vector[band].norm_sqr());
            }
        }
        rows[0] = own.map(|variance| variance.max(0.0).sqrt());
        let hz = [bins.start, bins.end].map(|bin| round((bin as f64 - 0.5) * spectra.bin_hz, 3));
        let moves =
            rows.as_flattened().iter().map(|value| value * value).sum::<f32>() > LEAST_VARIANCE;
        moves.then(|| Modulation { hz, factors: Matrix::new(&rows) })
    };
    rates.into_iter().filter_map(store).collect()
}
