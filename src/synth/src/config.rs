//! What is worked out once for a sample rate, and shared by every voice.

use std::sync::Arc;

use crate::dsp::delay::Interpolator;
use crate::setup::Setup;
use crate::source::band::Band;

pub struct AudioConfig {
    pub sample_rate: f32,
    /// The numbers of the left and the right channel, from 0.
    pub channels: [u32; 2],
    pub mono: bool,
    pub interpolator: &'static Interpolator,
    audible: Arc<Band>,
    /// Only where it differs from the audible one.
    wide: Option<Arc<Band>>,
}

impl AudioConfig {
    pub fn new(Setup { sample_rate, pair, mono, .. }: Setup) -> Self {
        // Its first call reads the environment, which the audio thread must not.
        sough_noise::simd_level();
        let audible = Band::shared(sample_rate, false);
        let wide = audible.upsampling.filters().then(|| Band::shared(sample_rate, true));
        let channels = [0, 1].map(|side| pair.wrapping_mul(2) + side);
        Self { sample_rate, channels, mono, interpolator: Interpolator::shared(), audible, wide }
    }

    pub fn band(&self, wideband: bool) -> &Band {
        self.wide.as_ref().filter(|_| wideband).unwrap_or(&self.audible)
    }

    pub fn frames(&self, seconds: f32) -> i64 {
        (seconds * self.sample_rate) as i64
    }
}
