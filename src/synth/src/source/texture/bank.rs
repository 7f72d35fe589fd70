//! Narrow bands of noise, each from a resonator of three equal two-pole stages.
//!
//! A stage is the coupled form `low += f·band; band = r·band + k·x − f·low`, which keeps its
//! precision at low frequencies. With `f² = 2(1 + r)·sin²(ω/2)` and `k = (1 − r)·cos(ω/2)` its gain
//! at ω is 1, so it can be retuned while it rings.

use std::f32::consts::TAU;

use fearless_simd::{f32x8, f32x16, prelude::*};
use sough_noise::hash;

use super::blend::Blend;
use super::common::Channel;
use super::model::Model;
use super::scale::{Bands, NOISE_BANDWIDTH, RESONATORS};
use crate::dsp::white::{gaussian, uniforms};
use crate::dsp::{Block, TICK, audible, sine, vectorized};

const STAGES: usize = 3;
/// No stage gets narrower at a low pitch, which bounds how long the bank remembers.
const LEAST_HALF_WIDTH_HZ: f32 = 9.0;
/// The tags of the random streams. They are frozen.
const NOISE_TAG: u64 = 1;
const START_TAG: u64 = 2;

type Row = [f32; RESONATORS];

pub struct Bank {
    /// The pitch, the width and the blend that the coefficients are for.
    tuned: (f32, f32, [f32; 2]),
    f: Row,
    r: Row,
    k: Row,
    /// What brings noise with a variance of 1 to the same variance at the output.
    drive: Row,
    /// How much each takes of the stream that all channels share, and of this channel's own.
    blend: [Row; 2],
    rms: Row,
    /// The `low` and the `band` of each stage.
    state: [[Row; 2]; STAGES],
}

impl Default for Bank {
    fn default() -> Self {
        let row = [0.0; RESONATORS];
        let (blend, state) = ([row; 2], [[row; 2]; STAGES]);
        Self {
            tuned: (-1.0, -1.0, [0.0; 2]),
            f: row,
            r: row,
            k: row,
            drive: row,
            blend,
            rms: row,
            state,
        }
    }
}

impl Bank {
    #[inline(always)]
    pub fn tune(
        &mut self,
        model: &Model,
        blend: &Blend,
        pitch: f32,
        channel: &Channel,
        sample_rate: f32,
    ) {
        let width = channel.width;
        let (last_pitch, last_width, last_place) =
            std::mem::replace(&mut self.tuned, (pitch, width, blend.place));
        if (pitch, blend.place) != (last_pitch, last_place) {
            let [centers, half_widths] = &model.resonators;
            for index in 0..RESONATORS {
                let hz = centers[index] * pitch;
                let turns = (hz / sample_rate).clamp(1e-5, 0.49) / 2.0;
                let half_width = (half_widths[index] * pitch).max(LEAST_HALF_WIDTH_HZ);
                let half_width = (half_width / sample_rate).min(0.05);
                let r = (1.0 - TAU * half_width) / (1.0 + TAU * half_width);
                self.f[index] = (2.0 * (1.0 + r)).sqrt() * sine(turns);
                self.k[index] = (1.0 - r) * sine(turns + 0.25);
                self.r[index] = r;
                self.drive[index] = (0.5 / (NOISE_BANDWIDTH as f32 * half_width)).sqrt();
                self.rms[index] = blend.rms[index] * audible(hz, sample_rate);
            }
        }
        if width != last_width {
            let turns = model.width_exponents.map(|power| channel.turns(power));
            for index in 0..RESONATORS {
                // Every eighth resonator hears the same noise. At a low pitch they overlap, and
                // these signs keep them from adding up in phase.
                let sign = if hash::mix(0, index as u64) & 1 == 0 { 1.0 } else { -1.0 };
                self.blend[0][index] = sign * sine(0.25 - turns[index / 2]);
                self.blend[1][index] = sign * sine(turns[index / 2]);
            }
        }
    }

    /// Sets each resonator ringing as if it had always run. The lowest would take 60 ms to fill.
    #[inline(always)]
    pub fn prime(&mut self, simd: impl Simd, channel: &Channel) {
        let mut state = [[0.0; RESONATORS]; 2];
        for (seed, blend) in channel.seeds.into_iter().zip(&self.blend) {
            let mut run = hash::Run::new(simd, hash::mix(seed, START_TAG), 0);
            for row in &mut state {
                for first in (0..RESONATORS).step_by(8) {
                    let noise = gaussian(run.draw(), 1.0);
                    for (lane, index) in (first..first + 8).enumerate() {
                        // Only where it is slow do the two states lie a quarter turn apart.
                        let slow = f32::from(u8::from(self.f[index] < 0.5));
                        row[index] += noise[lane] * blend[index] * slow;
                    }
                }
            }
        }
        self.state = [state; STAGES];
    }

    /// Adds a block. `gains` has the three points of the quadratic B-spline that shapes it.
    #[inline(never)]
    pub fn add(&mut self, channel: &Channel, block: i64, gains: &[Bands; 3], out: &mut Block) {
        vectorized!(widest simd => self.ring(simd, channel, block, gains, out));
    }

    #[inline(always)]
    fn ring<S: Simd>(
        &mut self,
        simd: S,
        channel: &Channel,
        block: i64,
        gains: &[Bands; 3],
        out: &mut Block,
    ) {
        let zero = f32x8::splat(simd, 0.0);
        let mut noise = [[zero; TICK]; 2];
        let streams = if channel.width == 0.0 { 1 } else { 2 };
        for (noise, seed) in noise.iter_mut().zip(channel.seeds).take(streams) {
            let first = block.wrapping_mul(4 * TICK as i64);
            let mut run = hash::Run::new(simd, hash::mix(seed, NOISE_TAG), first);
            for pair in noise.as_chunks_mut::<2>().0 {
                *pair = uniforms(run.draw(), 1.0);
            }
        }
        let (mut sums, wide) = ([zero; TICK], f32x16::splat(simd, 0.0));
        // Two groups of eight run side by side, since each has to wait for its own last frame.
        for first in (0..RESONATORS).step_by(16) {
            let sounds = [first, first + 8].map(|first| self.rms[first..first + 8] != [0.0; 8]);
            if sounds == [false; 2] {
                continue;
            }
            let rms = load(simd, &self.rms, first);
            let mut points = [wide; 3];
            for (point, gains) in points.iter_mut().zip(gains) {
                // Each band has two resonators.
                let bands = f32x8::from_slice(simd, &gains[first / 2..first / 2 + 8]);
                let (low, high) = bands.interleave(bands);
                *point = low.combine(high) * rms;
            }
            let [a, b, c] = points;
            let bend = ((c - b) - (b - a)) * (1.0 / (TICK * TICK) as f32);
            let (mut gain, mut slope) = ((a + b) * 0.5, (b - a) * (1.0 / TICK as f32) + bend * 0.5);

            let (f, r, k) = (
                load(simd, &self.f, first),
                load(simd, &self.r, first),
                load(simd, &self.k, first),
            );
            let shared = load(simd, &self.blend[0], first) * load(simd, &self.drive, first) * k;
            let own = load(simd, &self.blend[1], first) * load(simd, &self.drive, first) * k;
            let mut state = [[wide; 2]; STAGES];
            for (state, [low, band]) in state.iter_mut().zip(&self.state) {
                *state = [load(simd, low, first), load(simd, band, first)];
            }
            for (frame, sum) in sums.iter_mut().enumerate() {
                let (common, apart) = (noise[0][frame], noise[1][frame]);
                let mut input = common.combine(common) * shared + apart.combine(apart) * own;
                for [low, band] in &mut state {
                    *low += f * *band;
                    *band = (r * *band + input) - f * *low;
                    input = k * *band;
                }
                let (lower, upper) = (gain * state[STAGES - 1][1]).split();
                *sum = (*sum + lower) + upper;
                gain += slope;
                slope += bend;
            }
            // A group that is silent stands still.
            for (state, row) in state.as_flattened().iter().zip(self.state.as_flattened_mut()) {
                let (lower, upper) = state.split();
                if sounds[0] {
                    lower.store_slice(&mut row[first..first + 8]);
                }
                if sounds[1] {
                    upper.store_slice(&mut row[first + 8..first + 16]);
                }
            }
        }
        for (out, sum) in out.iter_mut().zip(sums) {
            *out +=
                ((sum[0] + sum[4]) + (sum[2] + sum[6])) + ((sum[1] + sum[5]) + (sum[3] + sum[7]));
        }
    }
}

/// Sixteen resonators' values, from the `first` on.
#[inline(always)]
fn load<S: Simd>(simd: S, row: &Row, first: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &row[first..first + 16])
}
