//! Octaves of linear value noise, summed as a pyramid.
//!
//! Each level is white noise at half the rate of the one above, upsampled and added to it, so all
//! the octaves together take two random numbers per frame. The levels slower than a block are
//! read directly, which lets a new slope reach them at once.

use std::array::from_fn;

use fearless_simd::{Fallback, f32x8, prelude::*, u32x8};

use sough_noise::hash;

use super::palette::Recipe;
use super::white::gaussian;
use crate::dsp::{Block, TICK, vectorized};

/// Levels with at least one sample in each block, and those of them that fill a vector.
const FAST: usize = TICK.ilog2() as usize + 1;
const WIDE: usize = FAST - 3;
const SLOW: usize = 16;
pub const MAX_LEVELS: usize = FAST + SLOW;
/// Pairs of taps in the filter that corrects the top octaves.
pub const TAPS: usize = 8;
/// Random numbers for each block. A level with n samples has those from n up to 2n, and the
/// first goes to whichever slow level is due.
const DRAWS: usize = 2 * TICK;

/// What a level keeps from the last block: its last weighted draws, and the last sums below it.
#[derive(Clone, Copy, Default)]
struct Tail<T> {
    draws: T,
    below: T,
}

#[derive(Clone)]
pub struct Pyramid {
    seed: u64,
    /// The block that carries on from the state below.
    next: Option<i64>,
    /// The last three lattice values of each slow level, oldest first.
    knots: [[f32; SLOW]; 3],
    narrow: [Tail<f32>; FAST - WIDE],
    wide: [Tail<[f32; 8]>; WIDE],
    /// The sum of all levels: the end of the last block, then the present one.
    sums: [f32; 2 * TAPS + TICK],
}

impl Pyramid {
    pub fn new(seed: u64) -> Self {
        let (knots, narrow, wide) = Default::default();
        Self { seed, next: None, knots, narrow, wide, sums: [0.0; 2 * TAPS + TICK] }
    }

    /// Any block at all; those that follow one another cost least.
    pub fn render(&mut self, block: i64, recipe: &Recipe, out: &mut Block) {
        // The sums reach back by less than three blocks.
        let first = if self.next.replace(block + 1) == Some(block) { block } else { block - 3 };
        if first < block {
            self.find_knots(first);
        }
        for block in first..block + 1 {
            let mut bits = [0; DRAWS];
            hash::fill_bits(self.seed, block * DRAWS as i64, &mut bits);
            vectorized!(simd => self.sum(simd, block, &bits, recipe, out));
        }
    }

    /// Slow level j enters a new cell in the blocks that are odd multiples of 2ʲ, with a value drawn
    /// in the block before.
    fn find_knots(&mut self, block: i64) {
        for level in 0..SLOW {
            let period = 2 << level;
            let newest = block - 1 - (block - period / 2).rem_euclid(period);
            for (age, knots) in (0..).zip(self.knots.iter_mut().rev()) {
                let mut bits = [0; 8];
                hash::fill_bits(self.seed, (newest - age * period) * DRAWS as i64, &mut bits);
                knots[level] = gaussian(Fallback::new(), &bits)[0];
            }
        }
    }

    #[inline(always)]
    fn sum<S: Simd>(
        &mut self,
        simd: S,
        block: i64,
        bits: &[u32; DRAWS],
        recipe: &Recipe,
        out: &mut Block,
    ) {
        let (slow, draws) =
            (self.slow_sum(simd, block, recipe), &gaussian(simd, &bits[..8]).to_array());
        self.renew(block + 1, draws[0]);
        let sums = self.narrow_level([slow], draws, recipe);
        let sums: [_; 2] = self.doubled(sums);
        let sums = self.narrow_level(sums, draws, recipe);
        let sums: [_; 4] = self.doubled(sums);
        let sums = self.narrow_level(sums, draws, recipe);
        let sums = [f32x8::load_array(simd, self.doubled(sums))];
        let sums = self.wide_level(sums, bits, recipe);
        let sums: [_; 2] = self.doubled_wide(sums);
        let sums = self.wide_level(sums, bits, recipe);
        let sums: [_; 4] = self.doubled_wide(sums);
        let sums = self.wide_level(sums, bits, recipe);
        let sums: [_; 8] = self.doubled_wide(sums);
        let sums = self.wide_level(sums, bits, recipe);
        self.correct(sums, &recipe.taps, out);
    }

    #[inline(always)]
    fn renew(&mut self, block: i64, draw: f32) {
        let (level, [oldest, from, to]) = (block.trailing_zeros() as usize, &mut self.knots);
        if level < SLOW {
            (oldest[level], from[level], to[level]) = (from[level], to[level], draw);
        }
    }

    #[inline(always)]
    fn slow_sum<S: Simd>(&self, simd: S, block: i64, recipe: &Recipe) -> f32 {
        let mut sum = f32x8::splat(simd, 0.0);
        for first in [0, 8] {
            // The block's place in each level's cell, shifted up to fill a word.
            let shifts = u32x8::load_array(simd, from_fn(|lane| 1 << (31 - first - lane)));
            let place = (shifts * block as u32) ^ (1 << 31);
            let share: f32x8<S> =
                (place >> 8).cast_signed().to_float::<f32x8<S>>() * (1.0 / (1 << 24) as f32);
            let load = |knots: &[f32; SLOW]| f32x8::from_slice(simd, &knots[first..first + 8]);
            let [a, b, c] = [load(&self.knots[0]), load(&self.knots[1]), load(&self.knots[2])];
            let (older, newer) = (a + (b - a) * share, b + (c - b) * share);
            let weights = f32x8::from_slice(simd, &recipe.weights[FAST + first..][..8]);
            sum += weights * if recipe.rising { (newer - older) * 0.5 } else { newer };
        }
        let x = sum.to_array();
        ((x[0] + x[4]) + (x[2] + x[6])) + ((x[1] + x[5]) + (x[3] + x[7]))
    }

    /// Adds the level with `N` samples in a block. Weighing before differencing keeps a moving
    /// slope from leaking into the low end.
    #[inline(always)]
    fn narrow_level<const N: usize>(
        &mut self,
        mut sums: [f32; N],
        draws: &[f32; 8],
        recipe: &Recipe,
    ) -> [f32; N] {
        let (weight, last) = (
            recipe.weights[(TICK / N).ilog2() as usize],
            &mut self.narrow[N.ilog2() as usize].draws,
        );
        for (sum, draw) in sums.iter_mut().zip(&draws[N..2 * N]) {
            let before = std::mem::replace(last, draw * weight);
            *sum += if recipe.rising { (*last - before) * 0.5 } else { *last };
        }
        sums
    }

    /// The same for a level of `N` vectors.
    #[inline(always)]
    fn wide_level<S: Simd, const N: usize>(
        &mut self,
        mut sums: [f32x8<S>; N],
        bits: &[u32; DRAWS],
        recipe: &Recipe,
    ) -> [f32x8<S>; N] {
        let (simd, weight) = (sums[0].simd, recipe.weights[(TICK / 8 / N).ilog2() as usize]);
        let tail = &mut self.wide[N.ilog2() as usize].draws;
        let mut last = f32x8::load_array(simd, *tail);
        for (sum, bits) in sums.iter_mut().zip(bits[8 * N..16 * N].chunks_exact(8)) {
            let before = std::mem::replace(&mut last, gaussian(simd, bits) * weight);
            *sum += if recipe.rising { (last - before.slide::<7>(last)) * 0.5 } else { last };
        }
        *tail = last.to_array();
        sums
    }

    /// Puts a mean before each sample.
    #[inline(always)]
    fn doubled<const HALF: usize, const N: usize>(&mut self, below: [f32; HALF]) -> [f32; N] {
        let (mut doubled, last) = ([0.0; N], &mut self.narrow[HALF.ilog2() as usize].below);
        for (pair, sample) in doubled.chunks_exact_mut(2).zip(below) {
            pair.copy_from_slice(&[(std::mem::replace(last, sample) + sample) * 0.5, sample]);
        }
        doubled
    }

    #[inline(always)]
    fn doubled_wide<S: Simd, const HALF: usize, const N: usize>(
        &mut self,
        below: [f32x8<S>; HALF],
    ) -> [f32x8<S>; N] {
        let (mut doubled, tail) = ([below[0]; N], &mut self.wide[HALF.ilog2() as usize].below);
        let mut last =
            f32x8::load_array(below[0].simd, std::mem::replace(tail, below[HALF - 1].to_array()));
        for (pair, samples) in doubled.chunks_exact_mut(2).zip(below) {
            let means = (std::mem::replace(&mut last, samples).slide::<7>(samples) + samples) * 0.5;
            (pair[0], pair[1]) = means.interleave(samples);
        }
        doubled
    }

    /// A symmetric filter whose taps add up to 1, so that it passes the bass as it is.
    #[inline(always)]
    fn correct<S: Simd>(&mut self, sums: [f32x8<S>; 8], taps: &[f32; TAPS], out: &mut Block) {
        self.sums.copy_within(TICK.., 0);
        for (slots, sums) in self.sums[2 * TAPS..].chunks_exact_mut(8).zip(sums) {
            sums.store_slice(slots);
        }
        let (simd, middle) = (sums[0].simd, 1.0 - 2.0 * taps.iter().sum::<f32>());
        for (vector, out) in out.chunks_exact_mut(8).enumerate() {
            let window = &self.sums[8 * vector..][..2 * TAPS + 8];
            let mut sum = f32x8::from_slice(simd, &window[TAPS..][..8]) * middle;
            for reach in 1..TAPS + 1 {
                let pair = f32x8::from_slice(simd, &window[TAPS - reach..][..8])
                    + f32x8::from_slice(simd, &window[TAPS + reach..][..8]);
                sum += pair * taps[reach - 1];
            }
            sum.store_slice(out);
        }
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;
    use realfft::RealFftPlanner;

    use super::*;
    use crate::kit::Band;

    /// The pyramid is linear in its draws, so its exact spectrum is the sum of its responses to one
    /// draw of each level, each counted as often as that level draws.
    #[test]
    fn the_formula_for_the_spectrum_is_that_of_the_running_code() {
        const FRAMES: usize = 1 << 17;
        const WORD: u32 = 1 << 31;
        let size = gaussian(Fallback::new(), &[WORD; 8])[0];
        let palette = Band::new(48_000.0, false).palette;
        let plan = RealFftPlanner::<f64>::new().plan_fft_forward(FRAMES);
        for slope in [-6.02, -4.4, -3.01, -0.7, 0.0, 0.05, 3.01, 6.02] {
            let recipe = palette.recipe(slope);
            let mut density = vec![0.0; FRAMES / 2 + 1];
            for level in (0..MAX_LEVELS).filter(|&level| recipe.weights[level] > 0.0) {
                let (hit, slot) =
                    if level < FAST { (1, TICK >> level) } else { ((1 << (level - FAST)) - 1, 0) };
                let (mut pyramid, mut response) = (Pyramid::new(0), Vec::new());
                for block in 0..(FRAMES / TICK) as i64 {
                    let (draws, mut out) = (
                        from_fn(|i| if (block, i) == (hit, slot) { WORD } else { 0 }),
                        [0.0; TICK],
                    );
                    pyramid.sum(Fallback::new(), block, &draws, &recipe, &mut out);
                    response.extend(out.map(|sample| f64::from(sample / size)));
                }
                let mut bins = plan.make_output_vec();
                plan.process(&mut response, &mut bins).unwrap();
                for (density, bin) in density.iter_mut().zip(bins) {
                    *density += 2.0 * bin.norm_sqr() / f64::from(1 << level);
                }
            }
            for bin in (48..FRAMES / 2).step_by(23) {
                let db = 10.0 * (density[bin] / recipe.density(bin as f64 / FRAMES as f64)).log10();
                assert_abs_diff_eq!(db, 0.0, epsilon = 0.001);
            }
        }
    }
}
