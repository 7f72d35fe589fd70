//! Delays one channel against the other by any fraction of a frame, with a flat response.
//!
//! The windowed sinc is flat within 0.01 dB up to 20 kHz at 44.1 kHz. It reaches half a tick both
//! ways, so both channels are late by that much besides.

use std::array::from_fn;
use std::sync::LazyLock;

use super::lazy_buffer::LazyBuffer;
use super::spline::Spline;
use super::{Block, Stereo, TICK, lerp, sum_lanes, vectorized, windowed_sinc};

/// Kernels for each frame of delay. Blending neighbors loses 0.009 dB at most.
const PHASES: usize = 32;

/// Oldest sample first.
static KERNELS: LazyLock<[Block; PHASES + 1]> = LazyLock::new(|| {
    let half = (TICK / 2) as f64;
    from_fn(|phase| {
        let middle = half - phase as f64 / PHASES as f64;
        from_fn(|tap| windowed_sinc(tap as f64 - middle, 1.0, half, 9.0) as f32)
    })
});

pub struct ChannelDelay {
    kernels: &'static [Block; PHASES + 1],
    /// Oldest sample first, and ending with this tick.
    histories: [LazyBuffer; 2],
    delay_frames: [Spline; 2],
}

impl ChannelDelay {
    pub fn new(longest_frames: f32) -> Self {
        Self {
            kernels: &KERNELS,
            histories: [(); 2].map(|()| LazyBuffer::new(longest_frames as usize + 1 + 2 * TICK)),
            delay_frames: Default::default(),
        }
    }

    /// This must come before its first use.
    pub fn restart(&mut self) {
        self.delay_frames = Default::default();
        for history in &mut self.histories {
            history.release();
            history.claim();
        }
    }

    pub fn tune(&mut self, channel: usize, delay_frames: f32) {
        self.delay_frames[channel].push(delay_frames);
    }

    pub fn process(&mut self, audio: &mut Stereo) {
        for ((history, audio), delay) in self.histories.iter_mut().zip(audio).zip(self.delay_frames)
        {
            let present = history.len() - TICK;
            history.copy_within(TICK.., 0);
            history[present..].copy_from_slice(audio);
            vectorized!(read(history, self.kernels, delay, audio));
        }
    }
}

#[inline(always)]
fn read(history: &[f32], kernels: &[Block; PHASES + 1], delay: Spline, out: &mut Block) {
    let undelayed = history.len() - 2 * TICK + 1;
    for (frame, out) in out.iter_mut().enumerate() {
        let phase = delay.at(frame).max(0.0) * PHASES as f32;
        let (whole, row) = (phase as usize / PHASES, phase as usize % PHASES);
        let samples = &history[(undelayed + frame).saturating_sub(whole)..][..TICK];
        let (share, mut sums) = (phase - (phase as usize) as f32, [0.0; 16]);
        for first in (0..TICK).step_by(16) {
            for (sum, tap) in sums.iter_mut().zip(first..) {
                *sum += samples[tap] * lerp(kernels[row][tap], kernels[row + 1][tap], share);
            }
        }
        *out = sum_lanes(sums);
    }
}
