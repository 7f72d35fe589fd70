//! Reads the field around an orbit, and takes that cycle apart by FFT.

use std::f32::consts::TAU;
use std::sync::{Arc, LazyLock};

use num_complex::Complex32;
use realfft::RealToComplex;
use sough_noise::{Curve, Kind};
use sough_support::FftPlanner;

use super::shape::{CycleShape, FEWEST_POINTS, POINTS};
use crate::dsp::{lerp, smoothstep};
use crate::params::LAYERS;

/// A field that jumps along the drift is read this often per cell, and blended in between.
const KEYFRAMES_PER_CELL: f64 = 2.0;
/// The spectra that are kept: one for each channel of each layer, and as many again for other numbers of points.
const KEPT: usize = 4 * LAYERS;

/// What one number of points needs.
struct Plan {
    circle: [Vec<f32>; 2],
    forward: Arc<dyn RealToComplex<f32>>,
}

/// From the fewest points up.
static PLANS: LazyLock<Vec<Plan>> = LazyLock::new(|| {
    let planner = FftPlanner::default();
    let plan = |bits: u32| {
        let around = |wave: fn(f32) -> f32| {
            (0..1 << bits).map(|point| wave(TAU * point as f32 / (1 << bits) as f32)).collect()
        };
        Plan {
            circle: [around(libm::cosf), around(libm::sinf)],
            forward: planner.forward(1 << bits),
        }
    };
    (FEWEST_POINTS.ilog2()..=POINTS.ilog2()).map(plan).collect()
});

/// It keeps its last spectra, since the notes of a chord often read the same circle.
pub struct FieldReader {
    points: [Vec<f32>; 3],
    cycles: [Vec<f32>; 2],
    scratch: Vec<Complex32>,
    /// What each spectrum was read for, and with how many points.
    read: [Option<(CycleShape, usize)>; KEPT],
    spectra: [Vec<Complex32>; KEPT],
    oldest: usize,
}

impl Default for FieldReader {
    fn default() -> Self {
        let scratch = PLANS.iter().map(|plan| plan.forward.get_scratch_len()).fold(0, usize::max);
        Self {
            points: [(); _].map(|()| vec![0.0; POINTS]),
            cycles: [(); _].map(|()| vec![0.0; POINTS]),
            scratch: vec![Complex32::ZERO; scratch],
            read: [None; _],
            spectra: [(); _].map(|()| vec![Complex32::ZERO; POINTS / 2 + 1]),
            oldest: 0,
        }
    }
}

impl FieldReader {
    /// The bins of the raw cycle, from DC up to half its points.
    pub fn spectrum(&mut self, shape: &CycleShape) -> &[Complex32] {
        let (circle, count) = (shape.circle(), shape.points());
        if let Some(kept) = self.read.iter().position(|it| *it == Some((circle, count))) {
            return &self.spectra[kept][..=count / 2];
        }
        let (plan, slot) = (&PLANS[(count / FEWEST_POINTS).ilog2() as usize], self.oldest);
        (self.read[slot], self.oldest) = (Some((circle, count)), (slot + 1) % KEPT);
        self.read_cycle(shape, &plan.circle);
        let (cycle, bins) = (&mut self.cycles[0][..count], &mut self.spectra[slot][..=count / 2]);
        // The lengths are those of the plan, which is all that could fail.
        let _ = plan.forward.process_with_scratch(cycle, bins, &mut self.scratch);
        bins
    }

    fn read_cycle(&mut self, shape: &CycleShape, circle: &[Vec<f32>; 2]) {
        let ((noise, [x, y, z]), count) = (shape.field(), circle[0].len());
        for (points, circle) in self.points.iter_mut().zip(circle) {
            points.iter_mut().zip(circle).for_each(|(point, unit)| *point = unit * shape.radius);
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
