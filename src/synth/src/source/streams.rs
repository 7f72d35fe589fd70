//! The two streams of noise that a channel blends: the one that all channels share, and its own.

use std::f32::consts::FRAC_PI_2;

use sough_noise::hash;

#[derive(Clone, Copy, Default)]
pub struct Streams {
    /// Of the shared stream, and of the channel's own.
    pub seeds: [u64; 2],
    /// Counted from 0 over all pairs.
    pub channel: u32,
    pub width: f32,
    pub correlation: f32,
    /// The gain of each stream. Their squares add up to 1.
    pub gains: [f32; 2],
}

impl Streams {
    pub fn new(seed: u64, channel: u32) -> Self {
        Self {
            seeds: [0, 1 + u64::from(channel)].map(|tag| hash::mix(seed, tag)),
            channel,
            width: 0.0,
            correlation: 0.0,
            gains: [1.0, 0.0],
        }
    }

    /// The first channel is the shared stream, so that it sounds the same at any width and in a
    /// file with any number of channels. The width moves each other channel's correlation with it
    /// from 1 to `correlation`.
    pub fn tune(&mut self, width: f32, correlation: f32) {
        if (self.width, self.correlation) == (width, correlation) {
            return;
        }
        (self.width, self.correlation) = (width, correlation);
        let [shared, own] = match width {
            _ if self.channel == 0 => return,
            0.0 => [1.0, 0.0],
            1.0 => [0.0, 1.0],
            width => [libm::cosf(width * FRAC_PI_2), libm::sinf(width * FRAC_PI_2)],
        };
        let shared = shared + correlation * (1.0 - shared);
        let own = if correlation == 0.0 { own } else { (1.0 - shared * shared).max(0.0).sqrt() };
        self.gains = [shared, own];
    }
}
