//! What is worked out once for a sample rate, and shared by every voice.

use crate::Setup;
use crate::dsp::ceiling::Ceiling;
use crate::dsp::delay::Interpolator;
use crate::source::palette::Palette;

/// What the sources need to fill the audible band, or everything up to half the sample rate.
pub struct Band {
    pub sample_rate: f32,
    pub ceiling: Ceiling,
    pub palette: Palette,
}

impl Band {
    pub fn new(sample_rate: f32, wideband: bool) -> Self {
        let ceiling = Ceiling::new(sample_rate, wideband);
        Self { sample_rate, palette: Palette::new(&ceiling, sample_rate), ceiling }
    }
}

pub struct Kit {
    pub sample_rate: f32,
    /// The numbers of the left and the right channel, from 0.
    pub channels: [u32; 2],
    pub mono: bool,
    pub interpolator: &'static Interpolator,
    audible: Band,
    /// Only where it differs from the audible one.
    wide: Option<Band>,
}

impl Kit {
    pub fn new(Setup { sample_rate, pair, mono, .. }: Setup) -> Self {
        // Its first call reads the environment, which the audio thread must not.
        sough_noise::simd_level();
        let audible = Band::new(sample_rate, false);
        let wide = audible.ceiling.filters().then(|| Band::new(sample_rate, true));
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
