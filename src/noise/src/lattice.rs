//! Hashing the lattice of a field.
//!
//! Each axis turns its cell into a word, and a lattice point's word is the XOR of its axes' words.
//! Most of the hashing is thus shared among corners: each needs only one more multiplication for
//! each random number that it draws.

use fearless_simd::prelude::*;

use crate::Phase;
use crate::hash::{GOLDEN, mix, split};

/// The farthest that a point may lie from its batch's origin, in cells.
const REACH: i32 = 1 << 28;

/// The farthest that a kernel looks from the cell that holds its point.
const NEIGHBORS: usize = 2;

/// Odd strides with no small relation among them: the fractions of φ, √2 and √3.
const STRIDES: [u32; 3] = [GOLDEN, 0x6a09_e667, 0xbb67_ae85];

/// One axis of one octave's lattice, seen from a batch's origin.
#[derive(Clone, Copy, Default)]
pub(crate) struct Axis {
    fraction: f32,
    /// The origin's cell times the stride, plus a key.
    start: u32,
    /// The nearest border between blocks of 2³² cells, counted from the origin's cell.
    border: i32,
    key_below_border: u32,
    key_from_border: u32,
}

impl Axis {
    pub(crate) fn new(seed: u64, axis: usize, origin: Phase) -> Self {
        let (block, index) = split(origin.cell());
        let border = index.wrapping_neg() as i32;
        let upper = block.wrapping_add(u32::from(border > 0));
        let key = |tag: u64| mix(seed, (axis as u64 + 1) << 48 | tag) as u32;
        Self {
            fraction: origin.fraction(),
            start: index.wrapping_mul(STRIDES[axis]).wrapping_add(key(1 << 32)),
            border,
            key_below_border: key(upper.wrapping_sub(1).into()),
            key_from_border: key(upper.into()),
        }
    }

    fn border_in_reach(&self) -> bool {
        self.border.unsigned_abs() <= 2 * REACH as u32
    }

    fn key_at_origin(&self) -> u32 {
        if self.border > 0 { self.key_below_border } else { self.key_from_border }
    }
}

/// A vector of points, placed on the lattice.
pub(crate) struct Site<S: Simd, const D: usize> {
    pub(crate) simd: S,
    /// How far into its cell each point lies, 0…1.
    pub(crate) fractions: [S::f32s; D],
    words: [[S::u32s; 2 * NEIGHBORS + 1]; D],
}

impl<S: Simd, const D: usize> Site<S, D> {
    /// `offsets` are in cells from the axes' origin. Words that no kernel reads cost nothing.
    #[inline(always)]
    pub(crate) fn new(simd: S, axes: &[Axis; D], offsets: [S::f32s; D]) -> Self {
        let mut fractions = offsets;
        let mut words = [[S::u32s::splat(simd, 0); 2 * NEIGHBORS + 1]; D];
        for a in 0..D {
            let axis = &axes[a];
            let position = (offsets[a] + axis.fraction).max(-REACH as f32).min(REACH as f32);
            let floor = position.floor();
            fractions[a] = position - floor;
            let cell: S::i32s = floor.to_int();

            let mut keys = [S::u32s::splat(simd, axis.key_at_origin()); 2 * NEIGHBORS + 1];
            if axis.border_in_reach() {
                let below = S::u32s::splat(simd, axis.key_below_border);
                let from = S::u32s::splat(simd, axis.key_from_border);
                for n in 0..keys.len() {
                    let border = axis.border - (n as i32 - NEIGHBORS as i32);
                    keys[n] = cell.simd_lt(border).select(below, from);
                }
            }
            let own = cell.cast_unsigned() * STRIDES[a];
            for n in 0..keys.len() {
                let step = (n as u32).wrapping_sub(NEIGHBORS as u32).wrapping_mul(STRIDES[a]);
                let word = own + axis.start.wrapping_add(step);
                words[a][n] = word ^ (word >> 15) ^ keys[n];
            }
        }
        Self { simd, fractions, words }
    }

    /// The word of the cell `step` cells along one axis, for a `step` within ±2.
    #[inline(always)]
    pub(crate) fn word(&self, axis: usize, step: i32) -> S::u32s {
        self.words[axis][(step + NEIGHBORS as i32) as usize]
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

/// The first, second or third random number of a lattice point. Its high bits are the good ones.
#[inline(always)]
pub(crate) fn draw<S: Simd>(word: S::u32s, which: usize) -> S::u32s {
    // Successive states of a congruential generator whose triples fill the cube evenly.
    const A: u32 = 0x915f_77f5;
    const POWERS: [u32; 3] = [A, A.wrapping_pow(2), A.wrapping_pow(3)];
    word * POWERS[which]
}
