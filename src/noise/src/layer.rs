//! Adding one octave of a field to a batch of points.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*};

use crate::kernel::{Fold, Kernel, Line, with_kernel};
use crate::lattice::{Lattice, Site, draw};
use crate::simd::{WIDEST, lanes, simd_level};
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

impl<const D: usize> Layer<D> {
    /// Adds the octave at `origin + offsets` to `out`. No list of offsets is shorter than `out`.
    pub(crate) fn add(&self, origin: [Phase; D], offsets: [&[f32]; D], out: &mut [f32]) {
        with_kernel!(self.kind, K => self.add_with::<K>(origin, offsets, out));
    }

    fn add_with<K: Kernel>(&self, origin: [Phase; D], offsets: [&[f32]; D], out: &mut [f32]) {
        let sum = origin.into_iter().fold(Phase(0), |sum, coordinate| sum + coordinate);
        let skew = sum.times(Phase::from_f64(K::SKEW[D - 1]));
        let frequency = Phase::from_f64(self.frequency.into());
        let pass = Pass {
            lattice: Lattice::new(
                self.seed,
                std::array::from_fn(|a| (origin[a] + skew).times(frequency) + self.shift[a]),
            ),
            frequency: self.frequency,
            curve: self.curve,
            fold: Fold::new(self.fractal, K::peak(D, self.curve), self.amplitude),
        };

        let whole = out.len() - out.len() % WIDEST;
        let (body, tail) = out.split_at_mut(whole);
        pass.add::<K>(offsets, body);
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
            pass.add::<K>(points.each_ref().map(|axis| &axis[..]), &mut sums[..lanes]);
            tail.copy_from_slice(&sums[..tail.len()]);
        }
    }
}

/// An octave made ready for one origin.
#[derive(Clone, Copy)]
struct Pass<const D: usize> {
    lattice: Lattice<D>,
    frequency: f32,
    curve: Curve,
    fold: Fold,
}

impl<const D: usize> Pass<D> {
    /// `out` holds a whole number of vectors.
    #[inline(never)]
    fn add<K: Kernel>(&self, offsets: [&[f32]; D], out: &mut [f32]) {
        if !out.is_empty() {
            dispatch!(simd_level(), simd => self.add_vectors::<_, K>(simd, offsets, out));
        }
    }

    #[inline(always)]
    fn add_vectors<S: Simd, K: Kernel>(self, simd: S, offsets: [&[f32]; D], out: &mut [f32]) {
        let (width, count) = (S::f32s::LEN, out.len());
        let mut offsets = offsets;
        for a in 0..D {
            offsets[a] = &offsets[a][..count];
        }
        let mut lanes = 0..width;
        let mut ahead = self.site::<S, K>(simd, offsets, lanes.clone());
        while lanes.end <= count {
            let next = lanes.end..lanes.end + width;
            let site = if const { D > K::LIGHT_UP_TO } {
                self.site::<S, K>(simd, offsets, lanes.clone())
            } else if next.end <= count {
                std::mem::replace(&mut ahead, self.site::<S, K>(simd, offsets, next.clone()))
            } else {
                ahead
            };
            let raw = if const { D == 1 } {
                K::line(&line(&site), self.curve)
            } else {
                K::field(&site, self.curve)
            };
            let sums = &mut out[lanes];
            (S::f32s::from_slice(simd, sums) + self.fold.apply::<S>(raw)).store_slice(sums);
            lanes = next;
        }
    }

    #[inline(always)]
    fn site<S: Simd, K: Kernel>(
        &self,
        simd: S,
        offsets: [&[f32]; D],
        lanes: Range<usize>,
    ) -> Site<S, D> {
        let mut point = [S::f32s::splat(simd, 0.0); D];
        for a in 0..D {
            point[a] = S::f32s::from_slice(simd, &offsets[a][lanes.clone()]) * self.frequency;
        }
        Site::new(simd, &self.lattice, skewed::<S, D>(point, K::SKEW[D - 1] as f32))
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

#[inline(always)]
pub(crate) fn line<S: Simd, const D: usize>(site: &Site<S, D>) -> Line<S> {
    let mut bits = [site.word(0, 0); 4];
    for n in 0..4 {
        // With no other axis to mix with, a word needs a second round.
        let once = draw::<S>(site.word(0, n as i32 - 1), 0);
        bits[n] = draw::<S>(once ^ (once >> 16), 1);
    }
    let fraction = site.fractions[0];
    Line { simd: site.simd, fraction, fraction_bits: fraction.to_bits(), bits }
}
