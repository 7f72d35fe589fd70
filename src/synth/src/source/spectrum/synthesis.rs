//! Noise with a stored spectrum, by overlap-add of inverse FFTs.
//!
//! Each frame's bins are Gaussian numbers, hashed from the frame's number and scaled by the stored
//! amplitudes, so any time is reached at once and nothing is delayed. Frames overlap by half under
//! the Vorbis window, whose squares add up to 1, so the power does not ripple.

use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::LazyLock;

use fearless_simd::{f32x8, prelude::*};
use num_complex::Complex32;
use sough_noise::hash;
use sough_support::FftPlanner;

use crate::dsp::inverse_fft::InverseFft;
use crate::dsp::white::gaussian_16;
use crate::dsp::{Block, TICK, vectorized};

/// For a note, which must start cheaply, and for a drone: bins of 2.9 and 0.73 Hz at 48 kHz.
pub const FRAME_SIZES: [usize; 2] = [1 << 14, 1 << 16];
/// The variance, in squared bins, of the window's power spectrum: π²/32.
pub const WINDOW_VARIANCE: f64 = 0.308_425;

struct Plan {
    inverse: InverseFft,
    /// The rising half.
    window: Vec<f32>,
}

static PLANS: LazyLock<[Plan; 2]> = LazyLock::new(|| {
    let planner = FftPlanner::default();
    FRAME_SIZES.map(|size| {
        let window = |frame: usize| {
            let sine = libm::sinf(PI * (frame as f32 + 0.5) / size as f32);
            libm::sinf(FRAC_PI_2 * sine * sine)
        };
        Plan {
            inverse: InverseFft::new(&planner, size),
            window: (0..size / 2).map(window).collect(),
        }
    })
});

/// The memory in which a frame is made. It is reserved at once, and filled when first needed.
pub struct FftBuffers {
    bins: Vec<Complex32>,
    frame: Vec<f32>,
    scratch: Vec<Complex32>,
}

impl Default for FftBuffers {
    fn default() -> Self {
        let scratch = PLANS.iter().map(|plan| plan.inverse.scratch_len()).fold(0, usize::max);
        Self {
            bins: Vec::with_capacity(FRAME_SIZES[1] / 2),
            frame: Vec::with_capacity(FRAME_SIZES[1]),
            scratch: Vec::with_capacity(scratch),
        }
    }
}

impl FftBuffers {
    /// Makes them large enough for one of the [`FRAME_SIZES`]. That does not allocate.
    pub fn claim(&mut self, size: usize) {
        let scratch = PLANS[size].inverse.scratch_len();
        self.bins.resize(self.bins.len().max(FRAME_SIZES[size] / 2), Complex32::ZERO);
        self.frame.resize(self.frame.len().max(FRAME_SIZES[size]), 0.0);
        self.scratch.resize(self.scratch.len().max(scratch), Complex32::ZERO);
    }
}

/// One stream. Its buffer holds the finished samples of a hop, and then the last frame's second half.
pub struct NoiseStream {
    seed: u64,
    /// Which of [`FRAME_SIZES`] it uses.
    size: usize,
    /// The hop that the buffer holds.
    hop: Option<i64>,
}

impl NoiseStream {
    pub fn new(seed: u64, size: usize) -> Self {
        Self { seed, size, hop: None }
    }

    pub fn has_begun(&self) -> bool {
        self.hop.is_some()
    }

    fn buffer_samples(&self) -> usize {
        FRAME_SIZES[self.size]
    }

    /// A block's hop, and its first sample there. The seed sets the streams' hops apart, which
    /// spreads their FFTs over time.
    fn locate(&self, block: i64) -> (i64, usize) {
        let blocks = (self.buffer_samples() / 2 / TICK) as i64;
        let block = block + (self.seed % blocks as u64) as i64;
        (block.div_euclid(blocks), block.rem_euclid(blocks) as usize * TICK)
    }

    /// Gives up what was made with the last amplitudes, and returns this block of it if it has any.
    /// Where a hop begins, the last frame's second half stands nearly alone.
    pub fn invalidate(&mut self, block: i64, buffer: &[f32]) -> Option<Block> {
        let (hop, first) = self.locate(block);
        let start = match hop - self.hop.take()? {
            0 => first,
            1 if first == 0 => buffer.len() / 2,
            _ => return None,
        };
        buffer[start..].first_chunk().copied()
    }

    /// `amplitudes` has the standard deviation of each bin's two parts.
    pub fn read(
        &mut self,
        block: i64,
        amplitudes: &[f32],
        buffer: &mut [f32],
        work: &mut FftBuffers,
    ) -> Block {
        let (hop, first) = self.locate(block);
        let from = match self.hop.replace(hop) {
            Some(held) if held == hop || held == hop - 1 => held + 1,
            _ => hop - 1,
        };
        (from..=hop).for_each(|frame| self.add_frame(frame, amplitudes, buffer, work));
        std::array::from_fn(|frame| buffer[first + frame])
    }

    fn add_frame(
        &self,
        number: i64,
        amplitudes: &[f32],
        buffer: &mut [f32],
        work: &mut FftBuffers,
    ) {
        let (Plan { inverse, window }, half) = (&PLANS[self.size], buffer.len() / 2);
        work.claim(self.size);
        let (bins, frame) = (&mut work.bins[..half], &mut work.frame[..2 * half]);
        let seed = hash::mix(self.seed, number as u64);
        vectorized!(widest simd => draw(simd, seed, amplitudes, bytemuck::cast_slice_mut(bins)));
        inverse.run(bins, half, frame, &mut work.scratch);
        vectorized!(overlap(frame, window, buffer));
    }
}

/// Fills the real and the imaginary `parts` of the bins.
#[inline(always)]
fn draw(simd: impl Simd, seed: u64, amplitudes: &[f32], parts: &mut [f32]) {
    let mut run = hash::Run::new(simd, seed, 0);
    for (parts, &amplitudes) in parts.as_chunks_mut().0.iter_mut().zip(amplitudes.as_chunks().0) {
        let amplitudes = f32x8::load_array(simd, amplitudes);
        let (low, high) = amplitudes.interleave(amplitudes);
        *parts = (gaussian_16(run.draw_16(), 1.0) * low.combine(high)).to_array();
    }
}

/// Finishes a hop with the frame's first half, and keeps its second half.
#[inline(always)]
fn overlap(frame: &[f32], window: &[f32], buffer: &mut [f32]) {
    let half = window.len();
    let ((finished, tail), (early, late)) = (buffer.split_at_mut(half), frame.split_at(half));
    let (tail, late) = (&mut tail[..half], &late[..half]);
    for at in 0..half {
        finished[at] = tail[at] + early[at] * window[at];
        tail[at] = late[at] * window[half - 1 - at];
    }
}
