//! Sampling and statistics that the tests share.

use std::f64::consts::PI;

use realfft::RealFftPlanner;
use sough_noise::{Curve, Fractal, Kind, Noise, Octave, Phase};

/// Samples in each transform of [`Spectrum`].
pub const SEGMENT: usize = 8192;

/// Every kind, with each curve that it responds to.
pub fn shapes() -> impl Iterator<Item = (Kind, Curve)> {
    let all = Kind::ALL
        .iter()
        .copied()
        .flat_map(|kind| Curve::ALL.iter().map(move |&curve| (kind, curve)));
    all.filter(|&(kind, curve)| {
        curve == Curve::Quintic || matches!(kind, Kind::Value | Kind::Gradient | Kind::Perlin)
    })
}

/// The shapes that have no steps.
pub fn continuous_shapes() -> impl Iterator<Item = (Kind, Curve)> {
    shapes().filter(|&(kind, curve)| kind != Kind::White && curve != Curve::Hold)
}

/// Every shape with every fold.
pub fn octaves(seed: u64) -> impl Iterator<Item = Octave> {
    shapes().flat_map(move |(kind, curve)| {
        Fractal::ALL.iter().map(move |&fractal| Octave { kind, curve, fractal, seed })
    })
}

/// An octave less its mean.
pub fn run(octave: Octave, start: Phase, step: f64, count: usize) -> Vec<f32> {
    let mut out = vec![0.0; count];
    octave.add_run(start, Phase::from_f64(step), [1.0; 2], &mut out);
    out
}

/// A field of 1, 2 or 3 `dimensions` at `origin + offset(n)`, ignoring spare coordinates.
pub fn read(
    noise: &Noise,
    dimensions: usize,
    origin: [f64; 3],
    count: usize,
    offset: impl Fn(usize) -> [f32; 3],
) -> Vec<f32> {
    let [xs, ys, zs] = [0, 1, 2].map(|a| (0..count).map(|n| offset(n)[a]).collect::<Vec<_>>());
    let mut out = vec![f32::NAN; count];
    match dimensions {
        1 => noise.fill_1d(origin[0], &xs, &mut out),
        2 => noise.fill_2d([origin[0], origin[1]], &xs, &ys, &mut out),
        _ => noise.fill_3d(origin, &xs, &ys, &zs, &mut out),
    }
    out
}

pub fn mean(values: &[f32]) -> f64 {
    values.iter().map(|&value| f64::from(value)).sum::<f64>() / values.len() as f64
}

pub fn deviation(values: &[f32]) -> f64 {
    let mean = mean(values);
    let squares = values.iter().map(|&value| (f64::from(value) - mean).powi(2));
    (squares.sum::<f64>() / values.len() as f64).sqrt()
}

pub fn largest_difference(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).max_by(f32::total_cmp).unwrap()
}

pub fn db(power: f64) -> f64 {
    10.0 * power.log10()
}

/// The correlation of two signals at every circular lag, in standard errors of white noise.
pub fn correlations(a: &[f32], b: &[f32]) -> Vec<f64> {
    let mut planner = RealFftPlanner::<f64>::new();
    let forward = planner.plan_fft_forward(a.len());
    let transform = |signal: &[f32]| {
        let (mean, deviation) = (mean(signal), deviation(signal));
        let mut input: Vec<_> = signal.iter().map(|&x| (f64::from(x) - mean) / deviation).collect();
        let mut bins = forward.make_output_vec();
        forward.process(&mut input, &mut bins).unwrap();
        bins
    };
    let scale = (a.len() as f64).powf(-1.5);
    let pairs = transform(a).into_iter().zip(transform(b));
    let mut product: Vec<_> = pairs.map(|(a, b)| a * b.conj() * scale).collect();
    let mut lags = vec![0.0; a.len()];
    planner.plan_fft_inverse(a.len()).process(&mut product, &mut lags).unwrap();
    lags
}

/// A two-sided power density per cycle per sample, averaged over Hann-windowed segments.
pub struct Spectrum {
    pub density: Vec<f64>,
    segments: usize,
    cells: f64,
}

impl Spectrum {
    /// `step` is the cells per sample of the slowest octave.
    pub fn of(signal: &[f32], step: f64) -> Self {
        let fft = RealFftPlanner::<f64>::new().plan_fft_forward(SEGMENT);
        let window: Vec<f64> =
            (0..SEGMENT).map(|n| (PI * n as f64 / SEGMENT as f64).sin().powi(2)).collect();
        let segments = signal.len() / SEGMENT;
        let scale = 1.0 / (window.iter().map(|w| w * w).sum::<f64>() * segments as f64);
        let (mut density, mut bins) = (vec![0.0; SEGMENT / 2 + 1], fft.make_output_vec());
        for segment in signal.chunks_exact(SEGMENT) {
            let mut input: Vec<_> =
                segment.iter().zip(&window).map(|(&x, w)| f64::from(x) * w).collect();
            fft.process(&mut input, &mut bins).unwrap();
            density.iter_mut().zip(&bins).for_each(|(sum, bin)| *sum += bin.norm_sqr() * scale);
        }
        Self { density, segments, cells: signal.len() as f64 * step.min(1.0) }
    }

    /// The worst miss of `expected`, a density by cycles per sample, over the octaves of bins from
    /// 32 up to `top` cycles per sample. It is a share of the allowed scatter, so 1 or less passes.
    pub fn miss(&self, top: f64, expected: impl Fn(f64) -> f64) -> f64 {
        let firsts = (5..12).map(|octave| 1 << octave);
        let misses =
            firsts.filter(|first| (2 * first) as f64 <= top * SEGMENT as f64).map(|first| {
                let truth: Vec<f64> =
                    (first..2 * first).map(|bin| expected(bin as f64 / SEGMENT as f64)).collect();
                let error =
                    self.density[first..2 * first].iter().sum::<f64>() - truth.iter().sum::<f64>();
                // Each bin's variance is its square. The window makes that 1.94 times as much for a
                // sum of bins, and a lattice's mirror images at most double it again.
                let variance =
                    3.9 * truth.iter().map(|bin| bin * bin).sum::<f64>() / self.segments as f64;
                // Far above its rate, a cell's random weight moves all bins together. The square of a
                // difference of uniform weights has a relative variance of 1.4, or 2 with its overlap.
                let variance = variance + 2.0 * truth.iter().sum::<f64>().powi(2) / self.cells;
                error.abs() / (4.0 * variance.sqrt())
            });
        misses.max_by(f64::total_cmp).unwrap()
    }
}
