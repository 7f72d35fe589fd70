//! One trip around an orbit, as a band-limited table.
//!
//! Reading the field for each frame would alias, and raw cycles differ widely in level, offset
//! and fundamental. So a cycle is taken apart by FFT. The offset goes, the fundamental gets a
//! fixed phase, which it then keeps as the timbre moves, and the whole gets a fixed power.

use std::f32::consts::{PI, SQRT_2};
use std::sync::LazyLock;

use num_complex::Complex32;
use sough_support::FftPlanner;

use super::field::FieldReader;
use super::shape::{CycleShape, POINTS};
use crate::dsp::inverse_fft::InverseFft;
use crate::dsp::{lerp, smoothstep};

const MAX_HARMONICS: usize = POINTS / 2 - 1;
const SHORTEST_TABLE: usize = 256;
pub const LONGEST_TABLE: usize = 8192;
/// Samples per period of the highest harmonic. A cubic B-spline's images are then 109 dB down.
const OVERSAMPLING: usize = 24;
/// Harmonics fade out over this share of the band, so that a glide adds none with a jolt.
const FADE: f32 = 0.12;

/// For each length of table from the shortest up: its plan, and the gain of each harmonic that
/// undoes the B-spline's droop.
static PLANS: LazyLock<Vec<(InverseFft, Vec<f32>)>> = LazyLock::new(|| {
    let planner = FftPlanner::default();
    let lift = |harmonic: usize, bits: u32| {
        let angle = PI * harmonic.max(1) as f32 / (1 << bits) as f32;
        let droop = angle / libm::sinf(angle);
        (droop * droop) * (droop * droop)
    };
    let plan = |bits: u32| {
        let lifts = (0..=MAX_HARMONICS).map(|harmonic| lift(harmonic, bits));
        (InverseFft::new(&planner, 1 << bits), lifts.collect())
    };
    (SHORTEST_TABLE.ilog2()..=LONGEST_TABLE.ilog2()).map(plan).collect()
});

/// Makes the tables. All voices share one.
pub struct WavetableBuilder {
    field: FieldReader,
    spectrum: Vec<Complex32>,
    /// The last table, which both channels need if they play alike, and its shape and length.
    table: Vec<f32>,
    built: Option<(CycleShape, usize)>,
    scratch: Vec<Complex32>,
}

impl Default for WavetableBuilder {
    fn default() -> Self {
        let scratch = PLANS.iter().map(|(plan, _)| plan.scratch_len()).fold(0, usize::max);
        Self {
            field: FieldReader::default(),
            spectrum: vec![Complex32::ZERO; LONGEST_TABLE / 2],
            table: vec![0.0; LONGEST_TABLE],
            built: None,
            scratch: vec![Complex32::ZERO; scratch],
        }
    }
}

impl WavetableBuilder {
    /// The harmonics of a cycle with an RMS of 1, from DC up, as an inverse FFT takes them.
    pub fn harmonics(&mut self, shape: &CycleShape) -> &[Complex32] {
        let count = shape.harmonics();
        let (mut fundamental, mut overtones, mut lost) = (0.0, 0.0, 0.0);
        if shape.body < 1.0 && count > 1 {
            let (raw, bins) = (self.field.spectrum(shape), &mut self.spectrum[2..=count]);
            for ((bin, raw), harmonic) in bins.iter_mut().zip(&raw[2..]).zip(2..i32::MAX) {
                *bin = raw * smoothstep((1.0 - harmonic as f32 / shape.band) / FADE);
            }
            (fundamental, overtones) =
                (raw[1].norm_sqr(), bins.iter().map(Complex32::norm_sqr).sum());
            let audible = &raw[..(shape.full_band as usize).min(raw.len() - 1)];
            lost = audible.iter().skip(count + 1).map(Complex32::norm_sqr).sum();
        }
        // The small term turns a flat cycle into a sine, and not into its rounding errors.
        let scale = (1.0 - shape.body) / (fundamental + overtones + 1e-3);
        self.spectrum[2..count + 1].iter_mut().for_each(|bin| *bin *= scale.sqrt() / SQRT_2);
        self.spectrum[0] = Complex32::ZERO;
        self.spectrum[1] = Complex32::new(0.0, -(1.0 - scale * overtones).max(0.0).sqrt() / SQRT_2);
        if lost > 0.0 {
            let kept = ((fundamental + overtones) / (fundamental + overtones + lost))
                .max(shape.white_trim);
            let gain = lerp(kept, 1.0, shape.body).sqrt();
            self.spectrum[..=count].iter_mut().for_each(|bin| *bin *= gain);
        }
        &self.spectrum[..=count]
    }

    /// Writes the B-spline coefficients of a cycle to the start of `table`, with the first three
    /// again at their end. It returns log₂ of their number.
    pub fn build(&mut self, shape: &CycleShape, table: &mut [f32]) -> u32 {
        let length = match self.built {
            Some((built, length)) if built == *shape => length,
            _ => self.transform(shape),
        };
        self.built = Some((*shape, length));
        table[1..=length].copy_from_slice(&self.table[..length]);
        table[0] = table[length];
        table.copy_within(1..3, length + 1);
        length.ilog2()
    }

    /// Fills its own table, and returns the length. The FFT writes out of order, which would be slow in
    /// a voice's table that has left the cache.
    fn transform(&mut self, shape: &CycleShape) -> usize {
        let count = self.harmonics(shape).len();
        let length =
            ((count - 1) * OVERSAMPLING).next_power_of_two().clamp(SHORTEST_TABLE, LONGEST_TABLE);
        let (plan, lift) = &PLANS[(length / SHORTEST_TABLE).ilog2() as usize];
        let spectrum = &mut self.spectrum[..length / 2];
        spectrum[..count].iter_mut().zip(lift).for_each(|(bin, lift)| *bin *= lift);
        plan.run(spectrum, count, &mut self.table[..length], &mut self.scratch);
        length
    }
}
