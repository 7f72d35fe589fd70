//! The `line` source: one-dimensional fractal noise, read at audio rate.

use fearless_simd::prelude::*;
use sough_noise::{Kind, Octave, Phase, hash};

use super::white::gaussian;
use super::{Basis, Streams};
use crate::dsp::ceiling::{Ceiling, LOWEST_BASE_HZ};
use crate::dsp::clocks::{Clocks, MAX_OCTAVES, octave_weights};
use crate::dsp::{Block, NOMINAL_RMS, TICK, lerp, share_of_tick, smoothstep, vectorized};

/// An octave gives way to white noise between these multiples of the sample rate. It must be gone
/// before 1, where every frame would fall on the same point of a cell.
const TOO_FAST: [f32; 2] = [0.5, 0.9];
/// Tags the white stream, after those of the octaves.
const WHITE: usize = MAX_OCTAVES;

/// What the parameters ask of a line.
#[derive(Clone, Copy, Default)]
pub struct Settings {
    pub rate_hz: f32,
    pub octaves: f32,
    pub lacunarity: f32,
    pub roughness: f32,
    /// Whether octaves that are too fast fade out, where they would turn white.
    pub drops: bool,
}

impl Settings {
    /// The RMS of each octave, and last that of the white noise.
    pub fn levels(&self, basis: Basis, ceiling: &Ceiling) -> [f32; MAX_OCTAVES + 1] {
        // One limit for all the usual rates keeps the audible band the same at each.
        let ordinary = ceiling.filters() || ceiling.base_rate <= 48_000.0;
        let limit_hz =
            if ordinary { ceiling.base_rate.min(LOWEST_BASE_HZ) } else { ceiling.base_rate };
        let weights = octave_weights(self.octaves, self.roughness);
        let scale = NOMINAL_RMS / weights.clone().map(|weight| weight * weight).sum::<f32>().sqrt();
        let (mut levels, mut white, mut speed) =
            ([0.0; MAX_OCTAVES + 1], 0.0, self.rate_hz / limit_hz);
        for (level, weight) in levels.iter_mut().zip(weights) {
            let lost = match basis.kind {
                Kind::White => 1.0,
                _ => smoothstep((speed - TOO_FAST[0]) / (TOO_FAST[1] - TOO_FAST[0])),
            };
            *level = scale * weight * (1.0 - lost).sqrt();
            white += weight * weight * lost;
            speed *= self.lacunarity;
        }
        if !self.drops || basis.kind == Kind::White {
            levels[WHITE] = scale * (white / ceiling.white_power()).sqrt();
        }
        levels
    }
}

#[derive(Clone)]
pub struct Line {
    basis: Basis,
    settings: Settings,
    levels: [f32; MAX_OCTAVES + 1],
    /// The gains at the end of the last block, for each stream.
    gains: Option<[[f32; MAX_OCTAVES + 1]; 2]>,
    clocks: Clocks,
}

impl Line {
    pub fn new(basis: Basis) -> Self {
        Self {
            basis,
            settings: Settings::default(),
            levels: [0.0; MAX_OCTAVES + 1],
            gains: None,
            clocks: Clocks::from_origin(0),
        }
    }

    pub fn tune(&mut self, settings: Settings, ceiling: &Ceiling) {
        (self.settings, self.levels) = (settings, settings.levels(self.basis, ceiling));
    }

    pub fn render(&mut self, block: i64, streams: &Streams, base_rate: f32, out: &mut Block) {
        let frame = block * TICK as i64;
        self.clocks.set_rate(
            frame,
            f64::from(self.settings.rate_hz) / f64::from(base_rate),
            self.settings.lacunarity,
        );
        self.clocks.run();
        let next = streams.gains.map(|gain| self.levels.map(|level| level * gain));
        let last = self.gains.replace(next).unwrap_or(next);
        out.fill(0.0);
        for (stream, seed) in streams.seeds.into_iter().enumerate() {
            for index in 0..=WHITE {
                let gains = [last[stream][index], next[stream][index]];
                if gains == [0.0; 2] {
                    continue;
                }
                let seed = hash::mix(seed, index as u64);
                if index == WHITE {
                    vectorized!(simd => add_white(simd, seed, frame, gains, out));
                } else {
                    let octave = self.basis.octave(seed);
                    let start = self.clocks.at(index, frame) + offset(&octave);
                    octave.add_run(
                        start,
                        self.clocks.step(index),
                        gains.map(|gain| gain / octave.deviation()),
                        out,
                    );
                }
            }
        }
    }
}

/// Sets the octaves' lattices apart. An odd eighth of a cell keeps a rate of half the sample rate
/// from reading only the loudest or the quietest part of each cell.
fn offset(octave: &Octave) -> Phase {
    Phase(i128::from((octave.seed >> 62) * 2 + 1) << 61)
}

#[inline(always)]
fn add_white(simd: impl Simd, seed: u64, first: i64, [from, to]: [f32; 2], out: &mut Block) {
    let (mut run, mut white) = (hash::Run::new(simd, seed, first), [0.0; TICK]);
    for white in white.chunks_exact_mut(8) {
        gaussian(run.draw(), 1.0).store_slice(white);
    }
    for (frame, out) in out.iter_mut().enumerate() {
        *out += white[frame] * lerp(from, to, share_of_tick(frame));
    }
}

/// The power per cycle per frame that a line should have, aliases left out. The kinds share no
/// formula, so one octave's spectrum is measured, and then scaled to each rate.
pub fn density(
    settings: &Settings,
    basis: Basis,
    ceiling: &Ceiling,
) -> impl Fn(f64) -> f64 + use<> {
    const POINTS_PER_CELL: usize = 32;
    const POINTS: usize = 32 * POINTS_PER_CELL;
    const RUNS: i64 = 256;
    let (octave, step) = (basis.octave(0), Phase::from_f64(1.0 / POINTS_PER_CELL as f64));
    let plan = realfft::RealFftPlanner::new().plan_fft_forward(POINTS);
    let window: Vec<f32> = (0..POINTS)
        .map(|point| 1.0 - libm::cosf(std::f32::consts::TAU * point as f32 / POINTS as f32))
        .collect();
    let (mut spectrum, mut powers) = (plan.make_output_vec(), vec![0.0; POINTS / 2 + 1]);
    for run in 0..RUNS {
        let mut samples = vec![0.0; POINTS];
        octave.add_run(
            offset(&octave) + step * (run * POINTS as i64),
            step,
            [1.0; 2],
            &mut samples,
        );
        samples.iter_mut().zip(&window).for_each(|(sample, window)| *sample *= window);
        plan.process(&mut samples, &mut spectrum).expect("the lengths are the plan's");
        powers
            .iter_mut()
            .zip(&spectrum)
            .for_each(|(power, bin)| *power += f64::from(bin.norm_sqr()));
    }
    let bins_per_cycle = (POINTS / POINTS_PER_CELL) as f64;
    let scale = bins_per_cycle / (powers.iter().sum::<f64>() - powers[0] / 2.0).max(1e-30);
    let (levels, lacunarity) =
        (settings.levels(basis, ceiling).map(f64::from), f64::from(settings.lacunarity));
    let first_rate = f64::from(settings.rate_hz / ceiling.base_rate);
    move |cycles| {
        let rates = std::iter::successors(Some(first_rate), |rate| Some(rate * lacunarity));
        let octave = |(level, rate): (&f64, f64)| {
            let bin = cycles / rate * bins_per_cycle;
            let Some(&[below, above]) = powers.get(bin as usize..).and_then(<[f64]>::first_chunk)
            else {
                return 0.0;
            };
            level * level * scale / rate * (below + (above - below) * bin.fract())
        };
        levels[..WHITE].iter().zip(rates).map(octave).sum::<f64>()
            + 2.0 * levels[WHITE] * levels[WHITE]
    }
}
