//! One trip around an orbit, as a band-limited table.
//!
//! Reading the field for each frame would alias, and raw cycles differ widely in level, offset
//! and fundamental. So a cycle is taken apart by FFT. The offset goes, the fundamental gets a
//! fixed phase, which it then keeps as the timbre moves, and the whole gets a fixed power.

use std::f32::consts::{PI, SQRT_2, TAU};
use std::sync::{Arc, LazyLock};

use realfft::num_complex::Complex32;
use realfft::{ComplexToReal, RealToComplex};
use sough_noise::{Curve, Kind};
use sough_support::FftPlanner;

use super::shape::{CycleShape, FEWEST_POINTS, POINTS};
use crate::dsp::{lerp, smoothstep};

const MAX_HARMONICS: usize = POINTS / 2 - 1;
const SHORTEST_TABLE: usize = 256;
pub const LONGEST_TABLE: usize = 8192;
/// Samples per period of the highest harmonic. A cubic B-spline's images are then 109 dB down.
const OVERSAMPLING: usize = 24;
/// Harmonics fade out over this share of the band, so that a glide adds none with a jolt.
const FADE: f32 = 0.12;
/// A field that jumps along the drift is read this often per cell, and blended in between.
const KEYFRAMES_PER_CELL: f64 = 2.0;

/// What is the same for every engine.
struct Plans {
    circle: [Vec<f32>; 2],
    /// A plan for each number of points, from the fewest up.
    forward: Vec<Arc<dyn RealToComplex<f32>>>,
    /// For each length of table from the shortest up: its plan, and the gain of each harmonic that
    /// undoes the B-spline's droop.
    inverse: Vec<(Arc<dyn ComplexToReal<f32>>, Vec<f32>)>,
}

static PLANS: LazyLock<Plans> = LazyLock::new(|| {
    let planner = FftPlanner::default();
    let around = |wave: fn(f32) -> f32| {
        (0..POINTS).map(|point| wave(TAU * point as f32 / POINTS as f32)).collect()
    };
    let lift = |harmonic: usize, bits: u32| {
        let angle = PI * harmonic.max(1) as f32 / (1 << bits) as f32;
        let droop = angle / libm::sinf(angle);
        (droop * droop) * (droop * droop)
    };
    Plans {
        circle: [around(libm::cosf), around(libm::sinf)],
        forward: (FEWEST_POINTS.ilog2()..=POINTS.ilog2())
            .map(|bits| planner.forward(1 << bits))
            .collect(),
        inverse: (SHORTEST_TABLE.ilog2()..=LONGEST_TABLE.ilog2())
            .map(|bits| {
                (
                    planner.inverse(1 << bits),
                    (0..=MAX_HARMONICS).map(|harmonic| lift(harmonic, bits)).collect(),
                )
            })
            .collect(),
    }
});

/// Makes the tables. All voices share one.
pub struct WavetableBuilder {
    plans: &'static Plans,
    points: [Vec<f32>; 3],
    cycles: [Vec<f32>; 2],
    spectrum: Vec<Complex32>,
    table: Vec<f32>,
    scratch: Vec<Complex32>,
}

impl Default for WavetableBuilder {
    fn default() -> Self {
        let inverse = PLANS.inverse.iter().map(|(plan, _)| plan.get_scratch_len());
        let scratch = inverse
            .chain(PLANS.forward.iter().map(|plan| plan.get_scratch_len()))
            .fold(0, usize::max);
        Self {
            plans: &PLANS,
            points: [(); 3].map(|()| vec![0.0; POINTS]),
            cycles: [(); 2].map(|()| vec![0.0; POINTS]),
            spectrum: vec![Complex32::ZERO; LONGEST_TABLE / 2 + 1],
            table: vec![0.0; LONGEST_TABLE],
            scratch: vec![Complex32::ZERO; scratch],
        }
    }
}

impl WavetableBuilder {
    /// The harmonics of a cycle with an RMS of 1, from DC up, as an inverse FFT takes them.
    pub fn harmonics(&mut self, shape: &CycleShape) -> &[Complex32] {
        let (count, points) = (shape.harmonics(), shape.points());
        let (mut fundamental, mut overtones, mut lost) = (0.0, 0.0, 0.0);
        if shape.body < 1.0 && count > 1 {
            self.read_field(shape, points);
            // The lengths are those of the plan, which is all that could fail.
            let _ = self.plans.forward[(points / FEWEST_POINTS).ilog2() as usize]
                .process_with_scratch(
                    &mut self.cycles[0][..points],
                    &mut self.spectrum[..=points / 2],
                    &mut self.scratch,
                );
            fundamental = self.spectrum[1].norm_sqr();
            for (harmonic, bin) in self.spectrum[..=count].iter_mut().enumerate().skip(2) {
                *bin *= smoothstep((1.0 - harmonic as f32 / shape.band) / FADE);
                overtones += bin.norm_sqr();
            }
            let audible = &self.spectrum[..(shape.full_band as usize).min(points / 2)];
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
        let count = self.harmonics(shape).len();
        let length =
            ((count - 1) * OVERSAMPLING).next_power_of_two().clamp(SHORTEST_TABLE, LONGEST_TABLE);
        let (plan, lift) = &self.plans.inverse[(length / SHORTEST_TABLE).ilog2() as usize];
        let spectrum = &mut self.spectrum[..=length / 2];
        spectrum[..count].iter_mut().zip(lift).for_each(|(bin, lift)| *bin *= lift);
        spectrum[count..].fill(Complex32::ZERO);
        // The FFT writes out of order, which is slow in a table that has left the cache.
        let _ = plan.process_with_scratch(spectrum, &mut self.table[..length], &mut self.scratch);
        table[1..=length].copy_from_slice(&self.table[..length]);
        table[0] = table[length];
        table.copy_within(1..3, length + 1);
        length.ilog2()
    }

    fn read_field(&mut self, shape: &CycleShape, count: usize) {
        let (noise, [x, y, z]) = shape.field();
        for (points, circle) in self.points.iter_mut().zip(&self.plans.circle) {
            points
                .iter_mut()
                .zip(circle.iter().step_by(POINTS / count))
                .for_each(|(point, unit)| *point = unit * shape.radius);
        }
        let [xs, ys, zs] = self.points.each_ref().map(|points| &points[..count]);
        let [cycle, next] = self.cycles.each_mut().map(|cycle| &mut cycle[..count]);
        if noise.kind != Kind::White && noise.curve != Curve::Hold {
            return noise.fill_3d([x, y, z], xs, ys, zs, cycle);
        }
        let keyframe = libm::floor(z * KEYFRAMES_PER_CELL);
        noise.fill_3d([x, y, keyframe / KEYFRAMES_PER_CELL], xs, ys, zs, cycle);
        noise.fill_3d([x, y, (keyframe + 1.0) / KEYFRAMES_PER_CELL], xs, ys, zs, next);
        let share = smoothstep((z * KEYFRAMES_PER_CELL - keyframe) as f32);
        cycle.iter_mut().zip(next).for_each(|(point, next)| *point = lerp(*point, *next, share));
    }
}
