//! Adding one octave of a field to a batch of points.

use fearless_simd::prelude::*;

use crate::kernel::{Fold, Kernel, with_kernel};
use crate::lattice::{Cells, Lattice};
use crate::simd::{WIDEST, lanes, vectorized};
use crate::site::Site;
use crate::{Curve, Fractal, Kind, Phase};

/// One octave of a field.
pub(crate) struct Layer<const D: usize> {
    pub(crate) kind: Kind,
    pub(crate) curve: Curve,
    pub(crate) fractal: Fractal,
    pub(crate) seed: u64,
    /// Cells per unit of position.
    pub(crate) frequency: f32,
    pub(crate) amplitude: f32,
    /// Moves the lattice, so that octaves share no lattice point.
    pub(crate) shift: [Phase; D],
}

/// What an octave does with the values that are there already.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sum {
    Replace,
    Add,
}

impl Sum {
    /// The first octave replaces them.
    pub(crate) fn of_octave(index: usize) -> Self {
        if index == 0 { Self::Replace } else { Self::Add }
    }

    /// Adding to 0 turns −0 into 0, as it would for any later octave.
    #[inline(always)]
    pub(crate) fn store<S: Simd>(self, value: S::f32s, sums: &mut [f32]) {
        let before = match self {
            Self::Replace => S::f32s::splat(value.token(), 0.0),
            Self::Add => S::f32s::from_slice(value.token(), sums),
        };
        (before + value).store_slice(sums);
    }
}

impl<const D: usize> Layer<D> {
    /// Its lattice as seen from `origin`, for a kernel with this [skew](Kernel::SKEW).
    #[inline(always)]
    pub(crate) fn lattice(&self, origin: [Phase; D], skew: f64) -> Lattice<D> {
        let sum = origin.into_iter().fold(Phase(0), |sum, coordinate| sum + coordinate);
        let skew = if skew == 0.0 { Phase(0) } else { sum.times(Phase::from_f64(skew)) };
        let frequency = Phase::from_f64(self.frequency.into());
        let mut place = self.shift;
        for a in 0..D {
            place[a] = place[a] + (origin[a] + skew).times(frequency);
        }
        Lattice::new(self.seed, place)
    }

    /// Makes it ready to be read around `origin`.
    #[inline(always)]
    pub(crate) fn pass(&self, origin: [Phase; D], sum: Sum) -> Pass<D> {
        let (skew, peak, kernel): (_, _, Run<D>) = with_kernel!(self.kind, K => {
            (K::SKEW[D - 1], K::peak(D, self.curve), Pass::run_with::<K>)
        });
        // A power of two scales exactly, so it can wait until the lattice adds its fraction.
        let is_exact = self.frequency.to_bits() << 9 == 0;
        Pass {
            lattice: self.lattice(origin, skew),
            early_scale: if is_exact { None } else { Some(self.frequency) },
            late_scale: if is_exact { self.frequency } else { 1.0 },
            curve: self.curve,
            fold: Fold::new(self.fractal, peak, self.amplitude),
            sum,
            kernel,
        }
    }
}

/// An octave made ready for one origin.
#[derive(Clone, Copy)]
pub(crate) struct Pass<const D: usize> {
    lattice: Lattice<D>,
    /// The frequency, applied before the skew or after it.
    early_scale: Option<f32>,
    late_scale: f32,
    curve: Curve,
    fold: Fold,
    sum: Sum,
    kernel: Run<D>,
}

type Run<const D: usize> = fn(&Pass<D>, [&[f32]; D], &mut [f32]);

impl<const D: usize> Pass<D> {
    /// Reads the octave at `offsets` from its origin. No list of offsets is shorter than `out`.
    pub(crate) fn read(&self, offsets: [&[f32]; D], out: &mut [f32]) {
        let whole = out.len() - out.len() % WIDEST;
        let (body, tail) = out.split_at_mut(whole);
        if !body.is_empty() {
            (self.kernel)(self, offsets, body);
        }
        if !tail.is_empty() {
            let mut points = [[0.0; WIDEST]; D];
            let mut sums = [0.0; WIDEST];
            for (n, &sum) in tail.iter().enumerate() {
                sums[n] = sum;
                for a in 0..D {
                    points[a][n] = offsets[a][whole + n];
                }
            }
            let lanes = tail.len().next_multiple_of(lanes());
            (self.kernel)(self, points.each_ref().map(|axis| &axis[..]), &mut sums[..lanes]);
            tail.copy_from_slice(&sums[..tail.len()]);
        }
    }

    /// `out` holds a whole number of vectors, and at least one.
    fn run_with<K: Kernel>(&self, offsets: [&[f32]; D], out: &mut [f32]) {
        vectorized!(simd => self.run_vectors::<_, K>(simd, offsets, out));
    }

    /// Each step of a point waits for the one before. So while the kernel works on one vector of
    /// points, the next is hashed, and the cells of the one after that are found.
    #[inline(always)]
    fn run_vectors<S: Simd, K: Kernel>(self, simd: S, offsets: [&[f32]; D], out: &mut [f32]) {
        let (width, count) = (S::f32s::LEN, out.len());
        let mut offsets = offsets;
        for a in 0..D {
            offsets[a] = &offsets[a][..count];
        }
        let last = count - width;
        let is_plain = self.sum == Sum::Replace && self.fold.crease.is_none();
        let mut site = self.site::<S, K>(self.cells::<S, K>(simd, offsets, 0));
        let mut cells = self.cells::<S, K>(simd, offsets, last.min(width));
        for (n, sums) in out.chunks_exact_mut(width).enumerate() {
            let raw = K::at(&site, self.curve);
            if is_plain {
                // Adding 0 rounds nothing, so it makes no difference whether this is fused.
                raw.mul_add(self.fold.gain, 0.0).store_slice(sums);
            } else {
                self.sum.store::<S>(self.fold.apply::<S>(raw), sums);
            }
            site = self.site::<S, K>(cells);
            cells = self.cells::<S, K>(simd, offsets, last.min((n + 2) * width));
        }
    }

    #[inline(always)]
    fn cells<S: Simd, K: Kernel>(
        &self,
        simd: S,
        offsets: [&[f32]; D],
        first: usize,
    ) -> Cells<S, D> {
        let mut point = [S::f32s::splat(simd, 0.0); D];
        for a in 0..D {
            point[a] = S::f32s::from_slice(simd, &offsets[a][first..first + S::f32s::LEN]);
        }
        if let Some(scale) = self.early_scale {
            for a in 0..D {
                point[a] *= scale;
            }
        }
        self.lattice.cells(skewed::<S, D>(point, K::SKEW[D - 1] as f32), self.late_scale)
    }

    #[inline(always)]
    fn site<S: Simd, K: Kernel>(&self, cells: Cells<S, D>) -> Site<S, D> {
        let site = self.lattice.site(cells);
        if const { D > 1 && K::BLENDS } { site.blended(self.curve) } else { site }
    }
}

#[inline(always)]
fn skewed<S: Simd, const D: usize>(mut point: [S::f32s; D], skew: f32) -> [S::f32s; D] {
    if skew != 0.0 {
        let mut sum = point[0];
        for a in 1..D {
            sum += point[a];
        }
        for a in 0..D {
            point[a] += sum * skew;
        }
    }
    point
}
