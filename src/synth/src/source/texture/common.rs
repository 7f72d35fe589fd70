//! What the parts of a texture share: the channel, and time.

use sough_noise::Phase;

/// The seconds in one cell of a texture's clocks. Any multiple of its inverse is then a frequency
/// whose phase is a whole multiple of the clock, and exact at any time.
pub const CLOCK_SECONDS: f64 = 65_536.0;

/// Which noise a channel plays.
#[derive(Clone, Copy)]
pub struct Channel {
    /// The stream that all channels share, and this one's own.
    pub seeds: [u64; 2],
    pub index: u32,
    /// Its angle to the first channel, in quarter turns: 1 is independent and 2 opposite.
    pub width: f32,
}

impl Channel {
    /// Its angle in turns, in a band that raises the width to this power.
    pub fn turns(&self, exponent: f32) -> f32 {
        let turns = libm::powf(self.independence(), exponent) / 4.0;
        if self.width > 1.0 { 0.5 - turns } else { turns }
    }

    /// From 0 if it is the first channel or its opposite, to 1.
    pub fn independence(&self) -> f32 {
        self.width.min(2.0 - self.width).max(0.0)
    }
}

/// Moves a frequency to the nearest that has `extra` over a whole number of cycles in a loop of so
/// many seconds, if there is a loop.
#[inline(always)]
pub fn fit_to_loop(hz: f64, loop_seconds: Option<f64>, extra: f64) -> f64 {
    loop_seconds.map_or(hz, |seconds| ((hz * seconds - extra).round().max(1.0) + extra) / seconds)
}

/// The cycles of a frequency up to a clock's time.
#[inline(always)]
pub fn cycles(time: Phase, hz: f64) -> Phase {
    time * (hz * CLOCK_SECONDS + 0.5) as i64
}
