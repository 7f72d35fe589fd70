//! One octave along a line, read at fixed-point positions.

use fearless_simd::{Fallback, prelude::*};

use crate::cursor::{Cursor, MAX_STEPS};
use crate::hash::{self, Keys};
use crate::kernel::{Fold, Kernel, with_kernel};
use crate::simd::{lane_numbers, signed, vectorized};
use crate::{Curve, Fractal, Kind, Phase, moments};

/// One octave of 1D noise within −1…1, with a lattice point on every whole [`Phase`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Octave {
    /// What lies at the lattice points.
    pub kind: Kind,
    /// The blend between them, for the kinds that have one.
    pub curve: Curve,
    /// The fold.
    pub fractal: Fractal,
    /// Different seeds give unrelated noise.
    pub seed: u64,
}

impl Octave {
    /// The noise at one position.
    pub fn at(&self, position: Phase) -> f32 {
        let cell = position.cell();
        with_kernel!(self.kind, K => {
            self.among::<K>(position, [cell.wrapping_sub(1), cell, cell.wrapping_add(1), cell.wrapping_add(2)])
        })
    }

    /// The noise on a lattice that repeats after `period_cells`, with no seam. 0 never repeats.
    pub fn at_wrapped(&self, position: Phase, period_cells: u32) -> f32 {
        if period_cells == 0 {
            return self.at(position);
        }
        let period = i64::from(period_cells);
        let after = |cell| if cell + 1 == period { 0 } else { cell + 1 };
        let cell = position.cell().rem_euclid(period);
        let before = if cell == 0 { period - 1 } else { cell - 1 };
        with_kernel!(self.kind, K => {
            self.among::<K>(position, [before, cell, after(cell), after(after(cell))])
        })
    }

    /// Adds `g · (self.at(start + step · i) − self.mean())` to each `out[i]`.
    ///
    /// The gain g starts at `gain[0]` and moves linearly, to reach `gain[1]` on the sample after
    /// the last, where the next run begins.
    pub fn add_run(&self, start: Phase, step: Phase, gain: [f32; 2], out: &mut [f32]) {
        let gain_step = (gain[1] - gain[0]) / out.len() as f32;
        for (n, out) in out.chunks_mut(MAX_STEPS).enumerate() {
            let done = n * MAX_STEPS;
            let start = start + step * done as i64;
            let run = Run { start, step, gain: gain[0] + gain_step * done as f32, gain_step };
            match run.block(out.len()) {
                Some(block) => {
                    with_kernel!(self.kind, K => self.add_in_block::<K>(&run, block, out))
                }
                None => self.add_by_sample(&run, out),
            }
        }
    }

    /// The long-run mean, to within 0.001.
    #[inline]
    pub fn mean(&self) -> f32 {
        moments::mean(self.kind, self.curve, self.fractal)
    }

    /// The long-run standard deviation, to within 0.05 dB.
    #[inline]
    pub fn deviation(&self) -> f32 {
        moments::deviation(self.kind, self.curve, self.fractal)
    }

    #[inline(always)]
    fn fold<K: Kernel>(&self) -> Fold {
        Fold::new(self.fractal, K::peak(1, self.curve), 1.0)
    }

    /// The vector kernel on one lane. The compiler drops the other lanes and the unused cells.
    #[inline(always)]
    fn among<K: Kernel>(&self, position: Phase, cells: [i64; 4]) -> f32 {
        let simd = Fallback::new();
        let mut bits = [0.simd_into(simd); 4];
        for n in 0..4 {
            bits[n] = hash::bits(self.seed, cells[n]).simd_into(simd);
        }
        let line = Cursor::splat(simd, position).line(bits);
        self.fold::<K>().apply::<Fallback>(K::line(&line, self.curve))[0]
    }

    #[cold]
    fn add_by_sample(&self, run: &Run, out: &mut [f32]) {
        for (i, sum) in out.iter_mut().enumerate() {
            let noise = self.at(run.start + run.step * i as i64) - self.mean();
            *sum += noise * (i as f32 * run.gain_step + run.gain);
        }
    }

    fn add_in_block<K: Kernel>(&self, run: &Run, block: u32, out: &mut [f32]) {
        let keys = Keys::new(self.seed, block);
        vectorized!(simd => self.add_vectors::<_, K>(simd, run, keys, out));
    }

    #[inline(always)]
    fn add_vectors<S: Simd, K: Kernel>(self, simd: S, run: &Run, keys: Keys, out: &mut [f32]) {
        let (fold, mean, width) = (self.fold::<K>(), self.mean(), S::f32s::LEN);
        let one_cell = run.start.cell() == run.last(out.len()).cell();
        let mut cursor = Cursor::spread(simd, run.start, run.step);
        let stride = Cursor::stride(simd, run.step);
        let mut bits = neighbors::<S>(keys, cursor.index());
        let mut samples = signed::<S>(lane_numbers(simd));
        let mut rest = out;
        loop {
            let noise = fold.apply::<S>(K::line(&cursor.line(bits), self.curve)) - mean;
            let scaled = noise * (samples * run.gain_step + run.gain);
            if rest.len() < width {
                return rest.iter_mut().zip(scaled.to_array()).for_each(|(sum, x)| *sum += x);
            }
            let (sums, after) = rest.split_at_mut(width);
            (S::f32s::from_slice(simd, sums) + scaled).store_slice(sums);
            if after.is_empty() {
                return;
            }
            rest = after;
            samples += width as f32;
            cursor.advance(stride);
            if !one_cell {
                bits = neighbors::<S>(keys, cursor.index());
            }
        }
    }
}

#[inline(always)]
fn neighbors<S: Simd>(keys: Keys, index: S::u32s) -> [S::u32s; 4] {
    [
        keys.bits::<S>(index - 1),
        keys.bits::<S>(index),
        keys.bits::<S>(index + 1),
        keys.bits::<S>(index + 2),
    ]
}

/// Evenly spaced positions under a ramp of gain.
struct Run {
    start: Phase,
    step: Phase,
    gain: f32,
    gain_step: f32,
}

impl Run {
    #[inline(always)]
    fn last(&self, count: usize) -> Phase {
        self.start + self.step * (count as i64 - 1)
    }

    /// The block of the hash that holds every cell that `count` samples read, if one does.
    #[inline(always)]
    fn block(&self, count: usize) -> Option<u32> {
        let (first, last) = (self.start.cell(), self.last(count).cell());
        let (low, _) = hash::split(first.min(last).wrapping_sub(1));
        let (high, _) = hash::split(first.max(last).wrapping_add(2));
        (low == high && i32::try_from(self.step.cell()).is_ok()).then_some(low)
    }
}
