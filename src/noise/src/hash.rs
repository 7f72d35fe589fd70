//! Random bits as a pure function of a seed and a 64-bit cell.
//!
//! Vectors multiply 32 bits at a time, so the cells are cut into blocks of 2³². The seed and the
//! block give two keys through a 64-bit mixer. One key enters before the 32-bit mixer and one in
//! the middle of it, so that no stream is another in a different order.

use fearless_simd::{Fallback, prelude::*, u32x8, u32x16};

use crate::simd::{lane_numbers, vectorized};

/// Derives an independent seed from a seed and a tag.
#[inline]
pub const fn mix(seed: u64, tag: u64) -> u64 {
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
    avalanche(avalanche(seed.wrapping_add(GOLDEN)).wrapping_add(tag.wrapping_mul(GOLDEN)))
}

/// A bijection in which each input bit flips half of the output bits (SplitMix64's constants).
#[inline]
const fn avalanche(x: u64) -> u64 {
    let x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

/// A uniform value, at least 0 and below 1: the top 24 of the cell's bits in [`fill_bits`].
#[inline]
pub fn unit(seed: u64, cell: i64) -> f32 {
    (bits(seed, cell) >> 8) as f32 / (1 << 24) as f32
}

/// Writes 32 random bits for each cell from `first_cell` on. Any part of them may be used alone.
pub fn fill_bits(seed: u64, first_cell: i64, out: &mut [u32]) {
    let (mut cell, mut rest) = (first_cell, out);
    while !rest.is_empty() {
        let (block, index) = split(cell);
        let count = (rest.len() - 1).min((u32::MAX - index) as usize) + 1;
        let (run, after) = rest.split_at_mut(count);
        let keys = Keys::new(seed, block);
        vectorized!(simd => fill_within_block(simd, keys, index, run));
        (cell, rest) = (cell.wrapping_add(count as i64), after);
    }
}

#[inline(always)]
fn fill_within_block<S: Simd>(simd: S, keys: Keys, first: u32, out: &mut [u32]) {
    let mut index = lane_numbers(simd) + first;
    let mut vectors = out.chunks_exact_mut(S::u32s::LEN);
    for vector in &mut vectors {
        keys.bits::<S>(index).store_slice(vector);
        index += S::u32s::LEN as u32;
    }
    let tail = vectors.into_remainder();
    if !tail.is_empty() {
        tail.copy_from_slice(&keys.bits::<S>(index).as_slice()[..tail.len()]);
    }
}

/// The bits of [`fill_bits`], eight cells at a time, for code that is already vectorized. At the
/// end of its block a run wraps round. It is for Sough's own crates, and may change.
pub struct Run<S: Simd> {
    spread: u32x8<S>,
    key: u32,
}

impl<S: Simd> Run<S> {
    /// Starts at a cell.
    #[inline(always)]
    pub fn new(simd: S, seed: u64, first_cell: i64) -> Self {
        let (block, index) = split(first_cell);
        let keys = Keys::new(seed, block);
        let lanes = u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]) * GOLDEN;
        Self {
            spread: lanes + index.wrapping_mul(GOLDEN).wrapping_add(keys.outer),
            key: keys.inner,
        }
    }

    /// The bits of the next eight cells.
    #[inline(always)]
    pub fn draw(&mut self) -> u32x8<S> {
        let bits = scramble(self.spread, self.key);
        self.spread += GOLDEN.wrapping_mul(8);
        bits
    }

    /// Two draws at once.
    #[inline(always)]
    pub fn draw_16(&mut self) -> u32x16<S> {
        let spread = self.spread.combine(self.spread + GOLDEN.wrapping_mul(8));
        self.spread += GOLDEN.wrapping_mul(16);
        scramble(spread, self.key)
    }
}

/// One cell's bits. The compiler drops the unused lanes, which leaves scalar code.
#[inline(always)]
pub(crate) fn bits(seed: u64, cell: i64) -> u32 {
    let (block, index) = split(cell);
    Keys::new(seed, block).bits::<Fallback>(index.simd_into(Fallback::new()))[0]
}

/// A cell's block and its index there. Cell 0 is in the middle of a block, far from any border.
#[inline(always)]
pub(crate) fn split(cell: i64) -> (u32, u32) {
    let shifted = cell.wrapping_add(1 << 31);
    ((shifted >> 32) as u32, shifted as u32)
}

/// 2³² divided by the golden ratio: its multiples spread evenly over all 32 bits.
pub(crate) const GOLDEN: u32 = 0x9e37_79b9;

/// The keys of one block of one stream.
#[derive(Clone, Copy)]
pub(crate) struct Keys {
    outer: u32,
    inner: u32,
}

impl Keys {
    #[inline(always)]
    pub(crate) fn new(seed: u64, block: u32) -> Self {
        // Callers derive seeds with small tags. These tags stay clear of them.
        let key = mix(seed, 0xb10c << 48 | u64::from(block));
        Self { outer: key as u32, inner: (key >> 32) as u32 }
    }

    #[inline(always)]
    pub(crate) fn bits<S: Simd>(self, index: S::u32s) -> S::u32s {
        scramble(index * GOLDEN + self.outer, self.inner)
    }
}

/// A keyed 32-bit bijection (the constants of Wellons's low-bias mixer).
#[inline(always)]
pub(crate) fn scramble<S: Simd, V: SimdInt<S, Element = u32>>(x: V, key: u32) -> V {
    let x = (x ^ (x >> 16)) * 0x7feb_352d;
    let x = (x ^ (x >> 15) ^ key) * 0x846c_a68b;
    x ^ (x >> 16)
}
