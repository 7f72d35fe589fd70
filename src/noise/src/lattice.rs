//! Hashing the lattice of a field.
//!
//! Each axis turns its cell into a word, and a lattice point's word is the XOR of its axes' words.
//! Most of the hashing is thus shared among corners: each needs only one more multiplication for
//! each random number that it draws.

use fearless_simd::prelude::*;

use crate::Phase;
use crate::hash::{GOLDEN, mix, split};
use crate::simd::unrolled;

/// Adding this to a whole number within ±2²² leaves that number in the sum's low bits. Unlike a
/// conversion to integer, it also gives the same bits on every processor for greater numbers.
const WHOLE_TO_BITS: f32 = (3 << 22) as f32;

/// The farthest that a kernel looks from the cell that holds its point.
const NEIGHBORS: usize = 2;
const SPAN: usize = 2 * NEIGHBORS + 1;

/// Odd strides with no small relation among them: the fractions of φ, √2 and √3.
const STRIDES: [u32; 3] = [GOLDEN, 0x6a09_e667, 0xbb67_ae85];

/// One octave's lattice, seen from a batch's origin.
#[derive(Clone, Copy)]
pub(crate) struct Lattice<const D: usize> {
    axes: [Axis; D],
    /// The XOR of the axes' keys, unless a border between blocks is near enough to change them.
    only_key: Option<u32>,
}

impl<const D: usize> Lattice<D> {
    pub(crate) fn new(seed: u64, origin: [Phase; D]) -> Self {
        let mut axes = [Axis::default(); D];
        let mut only_key = Some(0);
        for a in 0..D {
            axes[a] = Axis::new(seed, a, origin[a]);
            only_key = only_key.zip(axes[a].only_key()).map(|(key, own)| key ^ own);
        }
        Self { axes, only_key }
    }
}

#[derive(Clone, Copy, Default)]
struct Axis {
    fraction: f32,
    /// The origin's cell times the stride, plus a key.
    start: u32,
    /// The nearest border between blocks of 2³² cells, counted from the origin's cell.
    border: i32,
    key_below_border: u32,
    key_from_border: u32,
}

impl Axis {
    #[inline]
    fn new(seed: u64, axis: usize, origin: Phase) -> Self {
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

    fn only_key(&self) -> Option<u32> {
        let key = if self.border > 0 { self.key_below_border } else { self.key_from_border };
        (self.border.unsigned_abs() > 1 << 23).then_some(key)
    }

    #[inline(always)]
    fn key<S: Simd>(&self, cell: S::u32s) -> S::u32s {
        let below = S::u32s::splat(cell.token(), self.key_below_border);
        let from = S::u32s::splat(cell.token(), self.key_from_border);
        cell.cast_signed().simd_lt(self.border).select(below, from)
    }
}

/// A vector of points, placed on the lattice.
#[derive(Clone, Copy)]
pub(crate) struct Site<S: Simd, const D: usize> {
    pub(crate) simd: S,
    /// How far into its cell each point lies, 0…1.
    pub(crate) fractions: [S::f32s; D],
    words: [[S::u32s; SPAN]; D],
}

impl<S: Simd, const D: usize> Site<S, D> {
    /// `offsets` are in cells from the lattice's origin. Words that no kernel reads cost nothing.
    #[inline(always)]
    pub(crate) fn new(simd: S, lattice: &Lattice<D>, offsets: [S::f32s; D]) -> Self {
        let zero = S::u32s::splat(simd, 0);
        let (mut fractions, mut cells, mut words) = (offsets, [zero; D], [[zero; SPAN]; D]);
        // Turns the bits of a floor into the cell of `words[_][n]`.
        let to_cell =
            |n: usize| (n as u32).wrapping_sub(NEIGHBORS as u32 + WHOLE_TO_BITS.to_bits());
        unrolled!(for a in 0..D => {
            let axis = &lattice.axes[a];
            let position = offsets[a] + axis.fraction;
            let floor = position.floor();
            fractions[a] = position - floor;
            cells[a] = (floor + WHOLE_TO_BITS).to_bits();
            unrolled!(for n in 0..SPAN => {
                let start = axis.start.wrapping_add(to_cell(n).wrapping_mul(STRIDES[a]));
                let word = cells[a] * STRIDES[a] + start;
                words[a][n] = word ^ (word >> 15);
            });
        });
        if let Some(key) = lattice.only_key {
            unrolled!(for n in 0..SPAN => { words[0][n] ^= key });
        } else {
            unrolled!(for a in 0..D => {
                unrolled!(for n in 0..SPAN => {
                    words[a][n] ^= lattice.axes[a].key::<S>(cells[a] + to_cell(n));
                });
            });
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

/// The words of single cells within 2³¹ of the origin, for code that is not vectorized.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CellHash {
    pub(crate) starts: [u32; 3],
    pub(crate) key: u32,
}

impl CellHash {
    pub(crate) fn new(seed: u64, dimensions: usize) -> Self {
        let axes = [0, 1, 2].map(|axis| Axis::new(seed, axis, Phase(0)));
        let key =
            axes[..dimensions].iter().filter_map(Axis::only_key).fold(0, |all, own| all ^ own);
        Self { starts: axes.map(|axis| axis.start), key }
    }

    /// One axis's share of a lattice point's word.
    pub(crate) fn word(&self, axis: usize, cell: i64) -> u32 {
        let word = (cell as u32).wrapping_mul(STRIDES[axis]).wrapping_add(self.starts[axis]);
        word ^ (word >> 15) ^ if axis == 0 { self.key } else { 0 }
    }
}

impl<S: Simd, const D: usize> Site<S, D> {
    /// One point in every lane. `word` gives the word of the cell so many steps along an axis.
    #[inline(always)]
    pub(crate) fn splat(simd: S, fractions: [f32; D], word: impl Fn(usize, i64) -> u32) -> Self {
        let word = |axis, n: usize| word(axis, n as i64 - NEIGHBORS as i64).simd_into(simd);
        let words = std::array::from_fn(|axis| std::array::from_fn(|n| word(axis, n)));
        Self { simd, fractions: fractions.map(|fraction| fraction.simd_into(simd)), words }
    }
}
