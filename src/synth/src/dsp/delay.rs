//! A delay line that can be read between its samples.

use std::sync::LazyLock;

use fearless_simd::{f32x8, prelude::*};

use super::lazy_buffer::LazyBuffer;
use super::windowed_sinc;

const TAPS: usize = 16;
const HALF: usize = TAPS / 2;
/// Kernels for each frame of delay. Blending neighbors leaves an error 96 dB down at 10 kHz.
const PHASES: usize = 128;

/// Kernels for every fraction of a frame. A short delay has too few newer samples for the full
/// kernel and takes a narrower one; all agree on whole frames, which is where they change.
pub struct Interpolator(Vec<[f32; TAPS]>);

impl Interpolator {
    pub fn shared() -> &'static Self {
        static SHARED: LazyLock<Interpolator> = LazyLock::new(Interpolator::new);
        &SHARED
    }

    fn new() -> Self {
        let kernels =
            (1..=HALF).flat_map(|half| (0..=PHASES).map(move |phase| kernel(half, phase)));
        Self(kernels.collect())
    }
}

/// Tap `i` weighs the sample that is `HALF - i` frames older than the whole part of the delay.
fn kernel(half: usize, phase: usize) -> [f32; TAPS] {
    let (fraction, reach) = (phase as f64 / PHASES as f64, half as i32);
    let ages = 1 - reach..=reach;
    let weight = |age: i32| match half {
        _ if !ages.contains(&age) => 0.0,
        // Lagrange's kernel never has a gain above 1, but is exact only at low frequencies.
        _ if half < HALF || phase.is_multiple_of(PHASES) => {
            let others = ages.clone().filter(|&other| other != age);
            others.map(|other| (fraction - f64::from(other)) / f64::from(age - other)).product()
        }
        _ => windowed_sinc(f64::from(age) - fraction, 1.0, HALF as f64, 10.0),
    };
    std::array::from_fn(|tap| weight(HALF as i32 - tap as i32) as f32)
}

pub struct Delay {
    /// A ring whose first `TAPS` samples stand again at its end, so that a read never wraps.
    samples: LazyBuffer,
    mask: usize,
    newest: usize,
}

impl Delay {
    pub fn new(longest_frames: usize) -> Self {
        let length = (longest_frames + TAPS).next_power_of_two();
        Self { samples: LazyBuffer::new(length + TAPS), mask: length - 1, newest: 0 }
    }

    /// Fills it with silence. This must come before its first use.
    pub fn clear(&mut self) {
        self.samples.release();
        self.samples.claim();
    }

    #[inline(always)]
    pub fn push(&mut self, sample: f32) {
        self.newest = (self.newest + 1) & self.mask;
        self.samples[self.newest] = sample;
        if self.newest < TAPS {
            self.samples[self.newest + self.mask + 1] = sample;
        }
    }

    /// The signal `delay` frames before the sample that was pushed `age` pushes ago. It uses none
    /// pushed after that one, and a whole delay gives the very sample.
    #[inline(always)]
    pub fn read<S: Simd>(
        &self,
        simd: S,
        age: usize,
        delay: f32,
        interpolator: &Interpolator,
    ) -> f32 {
        let whole = delay as i32 as usize;
        let (at, fraction) = (self.newest.wrapping_sub(age + whole), delay - whole as i32 as f32);
        if fraction <= 0.0 {
            return self.samples[at & self.mask];
        }
        let phase = fraction * PHASES as f32;
        let row = whole.min(HALF - 1) * (PHASES + 1) + (phase as i32 as usize).min(PHASES - 1);
        let (below, above) = (&interpolator.0[row], &interpolator.0[row + 1]);
        let share = phase - phase as i32 as f32;
        let samples = &self.samples[at.wrapping_sub(HALF) & self.mask..][..TAPS];
        let mut sums = f32x8::splat(simd, 0.0);
        for half in [0..HALF, HALF..TAPS] {
            let (below, above) = (
                f32x8::from_slice(simd, &below[half.clone()]),
                f32x8::from_slice(simd, &above[half.clone()]),
            );
            sums += f32x8::from_slice(simd, &samples[half]) * (below + (above - below) * share);
        }
        let (low, high) = sums.split();
        let sums = low + high;
        (sums[0] + sums[2]) + (sums[1] + sums[3])
    }
}
