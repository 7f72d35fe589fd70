//! Small statistics and rounding that the other modules share.

use sough_support::sort_by_number;

/// Less power than this is digital silence: −150 dBFS.
pub const SILENCE: f32 = 1e-15;

/// The value below which `share` of them lie. It reorders them, and there must be some.
pub fn quantile<T: Copy + Into<f64>>(values: &mut [T], share: f64) -> T {
    let index = ((share * values.len() as f64) as usize).min(values.len() - 1);
    *values.select_nth_unstable_by(index, |&a, &b| a.into().total_cmp(&b.into())).1
}

pub fn mean(values: &[f32]) -> f32 {
    (values.iter().map(|&value| f64::from(value)).sum::<f64>() / values.len().max(1) as f64) as f32
}

/// The mean of this many independent powers of Gaussian noise, at `deviations` from its median and
/// relative to its expectation (the approximation of Wilson and Hilferty).
pub fn noise_power(averages: f64, deviations: f64) -> f64 {
    (1.0 - 1.0 / (9.0 * averages) + deviations / (3.0 * averages.sqrt())).powi(3)
}

/// The sums of the first 0, 1, 2, … values.
pub fn running_sums(values: impl IntoIterator<Item = f32>) -> Vec<f64> {
    let sums = values.into_iter().scan(0.0, |sum, value| {
        *sum += f64::from(value);
        Some(*sum)
    });
    std::iter::once(0.0).chain(sums).collect()
}

/// Each value's mean with those up to `reach` places away.
pub fn smooth(values: &[f32], reach: usize) -> Vec<f32> {
    let sums = running_sums(values.iter().copied());
    let around = |index: usize| {
        let (from, to) = (index.saturating_sub(reach), values.len().min(index + reach + 1));
        ((sums[to] - sums[from]) / (to - from) as f64) as f32
    };
    (0..values.len()).map(around).collect()
}

/// For each value, a quantile of those up to `reach` places away.
pub fn running_quantile(values: &[f32], reach: usize, share: f64) -> Vec<f32> {
    let mut near = Vec::new();
    let at = |at: usize| {
        near.clear();
        near.extend(&values[at.saturating_sub(reach)..values.len().min(at + reach + 1)]);
        quantile(&mut near, share)
    };
    (0..values.len()).map(at).collect()
}

/// For each value, the median of the means of its block of `length` and `reach` blocks each way.
pub fn running_median(values: &[f32], length: usize, reach: usize) -> Vec<f32> {
    let blocks = Vec::from_iter(values.chunks(length).map(mean));
    let medians = running_quantile(&blocks, reach, 0.5).into_iter();
    medians.flat_map(|median| std::iter::repeat_n(median, length)).take(values.len()).collect()
}

/// The places of the strongest `candidates`, in order, without any that lie within `reach` of a
/// stronger one. Each is a strength and a place below `length`.
pub fn pick_peaks(mut candidates: Vec<(f32, usize)>, reach: usize, length: usize) -> Vec<usize> {
    sort_by_number(&mut candidates, |it| -it.0);
    let (mut is_taken, mut peaks) = (vec![false; length], Vec::new());
    for (_, at) in candidates {
        if !is_taken[at] {
            is_taken[at.saturating_sub(reach)..length.min(at + reach)].fill(true);
            peaks.push(at);
        }
    }
    sort_by_number(&mut peaks, |&at| at as f64);
    peaks
}

/// The range in dB over which a kind of event must vary evenly to scatter as these levels do.
pub fn variety_db(levels_db: &[f32]) -> f64 {
    let middle = mean(levels_db);
    let deviation = mean(&Vec::from_iter(levels_db.iter().map(|db| (db - middle).powi(2)))).sqrt();
    // A uniform distribution is √12 deviations wide.
    round(f64::from(deviation * 12f32.sqrt()).clamp(3.0, 30.0), 1)
}

/// The sum of the products, in an order that suits vectors.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<16>(), b[..length].as_chunks::<16>());
    let mut sums = [0.0; 16];
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

/// Rounds a number for a preset's text.
pub fn round(value: f64, decimals: i32) -> f64 {
    (value * 10f64.powi(decimals)).round() / 10f64.powi(decimals) + 0.0
}
