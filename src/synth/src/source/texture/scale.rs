//! Where a texture's resonators and bands lie: evenly on the ERB scale of Glasberg and Moore.

/// Narrow bands of noise, which make the spectrum.
pub const RESONATORS: usize = 128;
/// Bands with a gain of their own. Band n has the resonators 2n and 2n + 1.
pub const BANDS: usize = RESONATORS / 2;
/// One number for each band.
pub type Bands = [f32; BANDS];

/// The ERB number is the logarithm of the frequency plus this.
const CORNER_HZ: f64 = 228.8;
const LOWEST_HZ: f64 = 14.0;
/// The natural logarithm of the step from one resonator to the next. The last lies at 20 kHz.
const STEP: f64 = 0.034_824;
/// Half the bandwidth of each of a resonator's three stages, in steps. The sum of all resonators
/// then ripples by ±0.2 dB.
const HALF_WIDTH_STEPS: f64 = 1.13;

/// The frequency of a resonator, or of a place between two.
pub fn resonator_hz(index: f64) -> f64 {
    (LOWEST_HZ + CORNER_HZ) * libm::exp(STEP * index) - CORNER_HZ
}

/// The inverse of [`resonator_hz`].
pub fn resonator_at(hz: f64) -> f64 {
    libm::log((hz + CORNER_HZ) / (LOWEST_HZ + CORNER_HZ)) / STEP
}

/// The band that holds a frequency.
pub fn band_at(hz: f64) -> usize {
    (((resonator_at(hz) + 0.5) / 2.0) as usize).min(BANDS - 1)
}

pub(super) fn half_width_hz(center_hz: f64) -> f64 {
    (center_hz + CORNER_HZ) * STEP * HALF_WIDTH_STEPS
}

/// The noise bandwidth of three stages, over the half bandwidth of one.
pub(super) const NOISE_BANDWIDTH: f64 = 3.0 * std::f64::consts::PI / 8.0;

/// The share of a resonator's power that lies in one hertz at `hz`.
pub fn response(center_hz: f64, hz: f64) -> f64 {
    let half_width = half_width_hz(center_hz);
    let detuning = (hz * hz - center_hz * center_hz) / (2.0 * half_width * hz.max(1e-3));
    let stage = 1.0 + detuning * detuning;
    1.0 / (stage * stage * stage * NOISE_BANDWIDTH * half_width)
}
