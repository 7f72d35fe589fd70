//! Makes noise at a base rate near 48 kHz and raises it to the sample rate.
//!
//! This is what rolls off the content above 24 kHz. It also keeps the audible band the same at
//! 48, 96 and 192 kHz, aliases included, and the cost nearly so.

use super::{Block, TICK, vectorized, windowed_sinc};

const MAX_FACTOR: usize = 8;
const CEILING_HZ: f32 = 24_000.0;
/// The lowest base rate that still holds the audible band.
pub const LOWEST_BASE_HZ: f32 = 44_100.0;

/// The filter between a base rate and the sample rate.
pub struct Upsampling {
    pub sample_rate: f32,
    pub base_rate: f32,
    /// Ticks at the sample rate for each block at the base rate.
    pub factor: usize,
    /// A kernel for each output frame between two base frames. There are none where the sample
    /// rate needs no filter.
    phases: Vec<Block>,
}

impl Upsampling {
    pub fn new(sample_rate: f32, wideband: bool) -> Self {
        if wideband || sample_rate <= 2.0 * CEILING_HZ {
            return Self { sample_rate, base_rate: sample_rate, factor: 1, phases: Vec::new() };
        }
        let factor = ((sample_rate / LOWEST_BASE_HZ) as usize).min(MAX_FACTOR);
        let base_rate = sample_rate / factor as f32;
        let band = f64::from((2.0 * CEILING_HZ / base_rate).min(1.0));
        // At a base of 44.1 kHz this is flat to 20 kHz and 90 dB down from 24.1 kHz.
        let phase = |phase: usize| {
            let middle = (TICK / 2) as f64 - phase as f64 / factor as f64;
            std::array::from_fn(|age| {
                windowed_sinc(age as f64 - middle, band, (TICK / 2) as f64, 9.0) as f32
            })
        };
        Self { sample_rate, base_rate, factor, phases: (0..factor).map(phase).collect() }
    }

    pub fn filters(&self) -> bool {
        !self.phases.is_empty()
    }

    /// The share of white noise's power that passes.
    pub fn white_power(&self) -> f32 {
        let energy: f32 = self.phases.as_flattened().iter().map(|tap| tap * tap).sum();
        if self.filters() { energy / self.factor as f32 } else { 1.0 }
    }

    /// The power that comes out, images included, for `cycles` per base frame.
    pub fn power(&self, cycles: f64) -> f64 {
        let twice_cosine = 2.0 * libm::cos(std::f64::consts::TAU * cycles);
        let goertzel = |kernel: &Block| {
            let (a, b) = kernel
                .iter()
                .fold((0.0, 0.0), |(a, b), &tap| (f64::from(tap) + twice_cosine * a - b, a));
            a * a + b * b - twice_cosine * a * b
        };
        if self.filters() {
            self.phases.iter().map(goertzel).sum::<f64>() / self.factor as f64
        } else {
            1.0
        }
    }
}

#[derive(Clone)]
pub struct Upsampler {
    /// The last block and the present one.
    history: [Block; 2],
    output: [Block; MAX_FACTOR],
}

impl Default for Upsampler {
    fn default() -> Self {
        Self { history: [[0.0; TICK]; 2], output: [[0.0; TICK]; MAX_FACTOR] }
    }
}

impl Upsampler {
    pub fn push(&mut self, block: &Block, upsampling: &Upsampling) {
        self.history = [self.history[1], *block];
        for (phase, kernel) in upsampling.phases.iter().enumerate() {
            let frames = vectorized!(convolve(self.history.as_flattened(), kernel));
            let slots =
                self.output.as_flattened_mut()[phase..].iter_mut().step_by(upsampling.factor);
            slots.zip(frames).for_each(|(slot, frame)| *slot = frame);
        }
    }

    /// One of the `factor` ticks that the last block became.
    pub fn tick(&self, part: usize) -> &Block {
        &self.output[part]
    }
}

#[inline(always)]
fn convolve(history: &[f32], kernel: &Block) -> Block {
    let mut sums = [0.0; TICK];
    for (age, tap) in kernel.iter().enumerate() {
        for (sum, sample) in sums.iter_mut().zip(&history[TICK - age..][..TICK]) {
            *sum += tap * sample;
        }
    }
    sums
}
