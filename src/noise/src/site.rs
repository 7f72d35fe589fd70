//! Points that have been placed on a lattice, as kernels take them.

use fearless_simd::prelude::*;

use crate::Curve;
use crate::blend::{anchor, shares};

/// The steps along an axis to the cells that kernels read. Most read only the first two.
pub(crate) const STEPS: [i32; 5] = [0, 1, -1, 2, -2];

/// A vector of points, placed on the lattice.
#[derive(Clone, Copy)]
pub(crate) struct Site<S: Simd, const D: usize> {
    pub(crate) simd: S,
    /// How far into its cell each point lies, 0…1.
    pub(crate) fractions: [S::f32s; D],
    /// The far corner's share along each axis, once the site is [blended](Self::blended).
    pub(crate) shares: [S::f32s; D],
    /// For each of the [`STEPS`]. Words that nothing reads cost nothing.
    pub(crate) words: [[S::u32s; STEPS.len()]; D],
}

impl<S: Simd, const D: usize> Site<S, D> {
    /// One point in every lane. `word` gives the word of the cell so many steps along an axis.
    #[inline(always)]
    pub(crate) fn splat(simd: S, fractions: [f32; D], word: impl Fn(usize, i64) -> u32) -> Self {
        let words = |axis| STEPS.map(|step| word(axis, step.into()).simd_into(simd));
        let fractions = fractions.map(|fraction| fraction.simd_into(simd));
        Self { simd, fractions, shares: fractions, words: std::array::from_fn(words) }
    }

    /// Works out the shares, and measures the fractions from where a ramp crosses zero.
    #[inline(always)]
    pub(crate) fn blended(mut self, curve: Curve) -> Self {
        self.shares = shares::<S, D>(self.fractions, curve);
        if curve == Curve::Hold {
            for a in 0..D {
                self.fractions[a] -= anchor(curve);
            }
        }
        self
    }

    /// The word of the cell `step` cells along one axis, for a `step` within ±2.
    #[inline(always)]
    pub(crate) fn word(&self, axis: usize, step: i32) -> S::u32s {
        self.words[axis][(2 * step.abs() - i32::from(step > 0)) as usize]
    }

    /// The word of a corner of the cell. Bit `a` of `corner` is its step along axis `a`.
    #[inline(always)]
    pub(crate) fn corner(&self, corner: usize) -> S::u32s {
        let mut word = self.word(0, corner as i32 & 1);
        for a in 1..D {
            word ^= self.word(a, corner as i32 >> a & 1);
        }
        word
    }
}
