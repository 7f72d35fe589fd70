//! Hashing the lattice of a field.
//!
//! Each axis turns its cell into a word, and a lattice point's word is the XOR of its axes' words.
//! Most of the hashing is thus shared among corners: each needs only one more multiplication for
//! each random number that it draws.

use fearless_simd::prelude::*;

use crate::Phase;
use crate::hash::{GOLDEN, mix, split};
use crate::site::{STEPS, Site};

/// Adding this to a whole number within ±2²² leaves that number in the sum's low bits. Unlike a
/// conversion to integer, it also gives the same bits on every processor for greater numbers.
const WHOLE_TO_BITS: f32 = (3 << 22) as f32;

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
    #[inline(always)]
    pub(crate) fn new(seed: u64, origin: [Phase; D]) -> Self {
        let mut axes = [Axis::default(); D];
        let mut only_key = Some(0);
        for a in 0..D {
            axes[a] = Axis::new(seed, a, origin[a]);
            only_key = only_key.zip(axes[a].only_key()).map(|(key, own)| key ^ own);
        }
        Self { axes, only_key }
    }

    /// Finds the cells of the points that lie `offsets · scale` from the origin. `scale` is a power
    /// of two, so that it makes no difference whether the product is fused.
    #[inline(always)]
    pub(crate) fn cells<S: Simd>(&self, offsets: [S::f32s; D], scale: f32) -> Cells<S, D> {
        let mut cells = Cells { fractions: offsets, strided: [offsets[0].to_bits(); D] };
        for a in 0..D {
            let position = offsets[a].mul_add(scale, self.axes[a].fraction);
            let floor = position.floor();
            cells.fractions[a] = position - floor;
            cells.strided[a] = (floor + WHOLE_TO_BITS).to_bits() * self.axes[a].stride;
        }
        cells
    }

    /// Hashes those cells and their neighbors.
    #[inline(always)]
    pub(crate) fn site<S: Simd>(&self, Cells { fractions, strided }: Cells<S, D>) -> Site<S, D> {
        let mut words = [[strided[0]; STEPS.len()]; D];
        // Turns the bits of a floor into the cell of `words[_][n]`.
        let to_cell = |n: usize| (STEPS[n] as u32).wrapping_sub(WHOLE_TO_BITS.to_bits());
        for a in 0..D {
            let Axis { start, stride, .. } = self.axes[a];
            for n in 0..STEPS.len() {
                let word = strided[a] + start.wrapping_add(to_cell(n).wrapping_mul(stride));
                words[a][n] = word ^ (word >> 15);
            }
        }
        if let Some(key) = self.only_key {
            for n in 0..STEPS.len() {
                words[0][n] ^= key;
            }
        } else {
            // This is rare, so what it needs must not be kept in registers.
            let axes = std::hint::black_box(self.axes);
            for a in 0..D {
                let floor = strided[a] * axes[a].inverse_stride();
                for n in 0..STEPS.len() {
                    words[a][n] ^= axes[a].key::<S>(floor + to_cell(n));
                }
            }
        }
        Site { simd: strided[0].token(), fractions, shares: fractions, words }
    }

    /// One axis alone, whose words are its share of this lattice's.
    pub(crate) fn along(&self, axis: usize) -> Lattice<1> {
        let own = self.axes[axis];
        Lattice { axes: [own], only_key: self.only_key.and(own.only_key()) }
    }
}

/// The cells that hold a vector of points.
#[derive(Clone, Copy)]
pub(crate) struct Cells<S: Simd, const D: usize> {
    fractions: [S::f32s; D],
    /// The bits of each floor with [`WHOLE_TO_BITS`] added, times its axis's stride.
    strided: [S::u32s; D],
}

#[derive(Clone, Copy, Default)]
struct Axis {
    fraction: f32,
    stride: u32,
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
            stride: STRIDES[axis],
            start: index.wrapping_mul(STRIDES[axis]).wrapping_add(key(1 << 32)),
            border,
            key_below_border: key(upper.wrapping_sub(1).into()),
            key_from_border: key(upper.into()),
        }
    }

    /// Modulo 2³², an odd number to the power 2³¹ − 1 is its inverse.
    #[inline(always)]
    fn inverse_stride(&self) -> u32 {
        const INVERSES: [u32; 3] = {
            let ([x, y, z], power) = (STRIDES, u32::MAX / 2);
            [x.wrapping_pow(power), y.wrapping_pow(power), z.wrapping_pow(power)]
        };
        INVERSES
            [usize::from(self.stride == STRIDES[1]) + 2 * usize::from(self.stride == STRIDES[2])]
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
