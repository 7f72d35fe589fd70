//! The `line` source: one-dimensional fractal noise, read at audio rate.

use fearless_simd::prelude::*;
use sough_noise::{Kind, Octave, Phase, hash, octave_weights};

use super::basis::Basis;
use super::generator::{Controls, Density, Generator, Render, SourceInfo, Start, transposition};
use super::streams::Streams;
use crate::choices::Limit;
use crate::dsp::clocks::{Clocks, MAX_OCTAVES};
use crate::dsp::upsampling::{LOWEST_BASE_HZ, Upsampling};
use crate::dsp::white::gaussian;
use crate::dsp::{Block, NOMINAL_RMS, Stereo, TICK, lerp, share_of_tick, smoothstep, vectorized};
use crate::params::table::Layer;

/// An octave gives way to white noise between these multiples of the sample rate. It must be gone
/// before 1, where every frame would fall on the same point of a cell.
const TOO_FAST: [f32; 2] = [0.5, 0.9];
/// Tags the white stream, after those of the octaves.
const WHITE: usize = MAX_OCTAVES;

pub struct Line([Channel; 2]);

impl Generator for Line {
    const INFO: SourceInfo = SourceInfo {
        has_pitch: true,
        has_spectrum: true,
        params: &[
            Layer::Kind,
            Layer::Curve,
            Layer::Fractal,
            Layer::Rate,
            Layer::Octaves,
            Layer::Lacunarity,
            Layer::Roughness,
            Layer::Limit,
            Layer::Tune,
            Layer::Follow,
            Layer::Correlation,
            Layer::ChannelDelay,
            Layer::Seed,
            Layer::Wideband,
        ],
        restarts_on: &[Layer::Kind, Layer::Curve, Layer::Fractal],
        rates: &[Layer::Rate, Layer::Lacunarity, Layer::Tune, Layer::Follow],
        has_offset: true,
        ..SourceInfo::PLAIN
    };
    type Data = ();
    type Scratch = ();

    fn new(start: &Start) -> Self {
        Self([(); 2].map(|()| Channel::new(Basis::of(start.layer))))
    }

    fn tune(&mut self, side: usize, controls: &Controls, _: &()) {
        self.0[side].tune(Settings::of(controls), &controls.band.upsampling);
    }

    fn render(&mut self, context: Render<Self>, out: &mut Stereo) {
        for ((channel, streams), out) in self.0.iter_mut().zip(context.streams).zip(out) {
            channel.render(context.block, streams, context.band.upsampling.base_rate, out);
        }
    }

    fn density<'a>(controls: &Controls<'a>, _: &'a ()) -> Option<Density<'a>> {
        let (settings, basis) = (Settings::of(controls), Basis::of(controls.layer));
        Some(Box::new(density(&settings, basis, &controls.band.upsampling)))
    }
}

/// What the parameters ask of a line.
#[derive(Clone, Copy, Default)]
struct Settings {
    rate_hz: f32,
    octaves: f32,
    lacunarity: f32,
    roughness: f32,
    /// Whether octaves that are too fast fade out, where they would turn white.
    drops: bool,
    /// The share of the white noise's power to keep.
    white_trim: f32,
}

impl Settings {
    fn of(&Controls { layer, semitones, band, shaping, .. }: &Controls) -> Self {
        Self {
            rate_hz: layer[Layer::Rate] * transposition(layer, semitones),
            octaves: layer[Layer::Octaves],
            lacunarity: layer[Layer::Lacunarity],
            roughness: layer[Layer::Roughness],
            drops: Limit::from_value(layer[Layer::Limit]) == Limit::Drop,
            white_trim: band.white_trim(shaping),
        }
    }

    /// The RMS of each octave, and last that of the white noise.
    fn levels(&self, basis: Basis, upsampling: &Upsampling) -> [f32; MAX_OCTAVES + 1] {
        // One limit for all the usual rates keeps the audible band the same at each.
        let ordinary = upsampling.filters() || upsampling.base_rate <= 48_000.0;
        let limit_hz =
            if ordinary { upsampling.base_rate.min(LOWEST_BASE_HZ) } else { upsampling.base_rate };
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
            levels[WHITE] = scale * (white * self.white_trim / upsampling.white_power()).sqrt();
        }
        levels
    }
}

struct Channel {
    basis: Basis,
    settings: Settings,
    levels: [f32; MAX_OCTAVES + 1],
    /// The gains at the end of the last block, for each stream.
    gains: Option<[[f32; MAX_OCTAVES + 1]; 2]>,
    clocks: Clocks,
}

impl Channel {
    fn new(basis: Basis) -> Self {
        Self {
            basis,
            settings: Settings::default(),
            levels: [0.0; MAX_OCTAVES + 1],
            gains: None,
            clocks: Clocks::from_origin(0),
        }
    }

    fn tune(&mut self, settings: Settings, upsampling: &Upsampling) {
        (self.settings, self.levels) = (settings, settings.levels(self.basis, upsampling));
    }

    fn render(&mut self, block: i64, streams: &Streams, base_rate: f32, out: &mut Block) {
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
fn density(
    settings: &Settings,
    basis: Basis,
    upsampling: &Upsampling,
) -> impl Fn(f64) -> f64 + use<> {
    const POINTS_PER_CELL: usize = 32;
    const POINTS: usize = 32 * POINTS_PER_CELL;
    const RUNS: i64 = 256;
    let (octave, step) = (basis.octave(0), Phase::from_f64(1.0 / POINTS_PER_CELL as f64));
    let plan = sough_support::FftPlanner::default().forward(POINTS);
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
        (settings.levels(basis, upsampling).map(f64::from), f64::from(settings.lacunarity));
    let first_rate = f64::from(settings.rate_hz / upsampling.base_rate);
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
