//! The spectra of standard program noises, each as its power relative to pink noise.
//! `docs/signals.md` gives the sources of the figures.

/// Table II of IEC 60268-1: the level in dB of each third octave from 20 Hz to 20 kHz.
const IEC_60268_DB: [f64; 31] = [
    -13.5, -10.2, -7.4, -5.2, -3.5, -2.3, -1.4, -0.9, -0.5, -0.2, -0.1, 0.0, 0.0, 0.0, 0.0, 0.0,
    0.0, -0.1, -0.3, -0.6, -1.0, -1.6, -2.5, -3.7, -5.1, -7.0, -9.4, -11.9, -14.8, -18.2, -21.6,
];
/// The first band of that table, where band n lies at 10^(n/10) Hz.
const FIRST_BAND: f64 = 13.0;

/// Straight in dB over log frequency between the bands' centers, and on at the last slope beyond.
pub fn iec_60268(hz: f64) -> f64 {
    let position = 10.0 * libm::log10(hz) - FIRST_BAND;
    let below = (position as usize).min(IEC_60268_DB.len() - 2);
    let (from, to) = (IEC_60268_DB[below], IEC_60268_DB[below + 1]);
    libm::exp10((from + (to - from) * (position - below as f64)) / 10.0)
}

/// Level up to 1 kHz and 3 dB per octave down from there, between a sixth-order Butterworth
/// high-pass at 40 Hz and a fourth-order low-pass at 10 kHz.
pub fn eia_426_b(hz: f64) -> f64 {
    (1000.0 / hz).min(1.0) / ((1.0 + (40.0 / hz).powi(12)) * (1.0 + (hz / 10_000.0).powi(8)))
}
