//! A [`Phase`] in each lane of a vector, stepped exactly with 32-bit arithmetic.

use fearless_simd::prelude::*;

use crate::Phase;
use crate::hash::{self, GOLDEN};
use crate::kernel::Line;
use crate::simd::{lane_numbers, signed};

/// How many positions a cursor can visit before its carries overflow.
pub(crate) const MAX_STEPS: usize = 256;

const LIMB: u32 = (1 << 24) - 1;

/// The cell's index in its block of the hash, then the fraction in limbs of 24, 24 and 16 bits.
/// Carries pile up in each limb's spare bits, and are passed on only when the cursor is read.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<S: Simd>([S::u32s; 4]);

#[inline(always)]
fn limbs(cell: u32, phase: Phase) -> [u32; 4] {
    let fraction = phase.0 as u64;
    [cell, (fraction >> 40) as u32, (fraction >> 16) as u32 & LIMB, fraction as u32 & 0xffff]
}

impl<S: Simd> Cursor<S> {
    /// The same position in every lane.
    #[inline(always)]
    pub(crate) fn splat(simd: S, position: Phase) -> Self {
        Self::spread(simd, position, Phase(0))
    }

    /// `start` in the first lane, and one `step` more in each of the others.
    #[inline(always)]
    pub(crate) fn spread(simd: S, start: Phase, step: Phase) -> Self {
        let start = limbs(hash::split(start.cell()).1, start);
        let step = limbs(step.cell() as u32, step);
        let mut lanes = [lane_numbers(simd); 4];
        for n in 0..4 {
            lanes[n] = lanes[n] * step[n] + start[n];
        }
        Self(lanes)
    }

    /// The way from one vector of positions to the next.
    #[inline(always)]
    pub(crate) fn stride(simd: S, step: Phase) -> Self {
        let step = limbs(step.cell() as u32, step);
        let mut lanes = [S::u32s::splat(simd, S::u32s::LEN as u32); 4];
        for n in 0..4 {
            lanes[n] *= step[n];
        }
        Self(lanes)
    }

    #[inline(always)]
    pub(crate) fn advance(&mut self, stride: Self) {
        for n in 0..4 {
            self.0[n] += stride.0[n];
        }
    }

    #[inline(always)]
    fn carried(self) -> [S::u32s; 4] {
        let [index, high, middle, low] = self.0;
        let middle = middle + (low >> 16);
        let high = high + (middle >> 24);
        [index + (high >> 24), high & LIMB, middle & LIMB, low & 0xffff]
    }

    /// Each lane's cell, as an index into its block of the hash.
    #[inline(always)]
    pub(crate) fn index(self) -> S::u32s {
        self.carried()[0]
    }

    /// The positions as a kernel takes them, given the `bits` of the cells around them.
    #[inline(always)]
    pub(crate) fn line(self, bits: [S::u32s; 4]) -> Line<S> {
        let [_, high, middle, low] = self.carried();
        Line {
            simd: high.token(),
            fraction: signed::<S>(high) * (1.0 / (1 << 24) as f32),
            fraction_bits: (high * GOLDEN + middle) * GOLDEN + low,
            bits,
        }
    }
}
