//! Octaves of linear value noise, summed as a pyramid.
//!
//! Each level is white noise at half the rate of the one above, upsampled and added to it, so the
//! cost does not grow with the number of octaves. The levels too slow to fill a vector are read
//! directly, which lets a new slope reach them at once.
//!
//! A block is held as columns: each lane is an eighth of the block, and each vector one moment in
//! all the eighths. A sample's neighbor is then simply the next vector, so upsampling and filtering
//! hardly move anything between lanes.

use std::array::from_fn;

use fearless_simd::{Fallback, f32x8, prelude::*, u32x8};
use sough_noise::hash;

use super::transpose::transpose_halves;
use super::white::{gaussian, uniforms};
use super::{Block, TICK, vectorized};

/// Levels with at least one sample in each block, and those of them that fill a vector.
const FAST: usize = TICK.ilog2() as usize + 1;
const WIDE: usize = FAST - 3;
const SLOW: usize = 16;
pub const MAX_LEVELS: usize = FAST + SLOW;
/// The earlier samples that the filter which corrects the top octaves reaches.
pub const TAPS: usize = 5;
/// The cells of the hash that are set aside for each block. It draws up to 13 vectors of them.
const CELLS: i64 = 2 * TICK as i64;

pub type Taps = [f32; TAPS + 1];

/// How to make one slope at the nominal level.
#[derive(Clone, Copy, Default)]
pub struct ColorCoefficients {
    /// Whether each octave is differenced, which takes away its low end.
    pub rising: bool,
    /// Whether the fastest octave has only a small share of the power: a fifth for pink, or less.
    pub bass_heavy: bool,
    /// The standard deviation of each octave, fastest first.
    pub weights: [f32; MAX_LEVELS],
    /// Of the filter that straightens the top octaves, from the present sample back.
    pub taps: Taps,
}

/// Keeps a vector from straddling two cache lines.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Lanes([f32; 8]);

impl Lanes {
    /// Stores `column`, and returns the sample before each of its own.
    #[inline(always)]
    fn shift<S: Simd>(&mut self, column: f32x8<S>) -> f32x8<S> {
        self.replace(column).slide::<7>(column)
    }

    #[inline(always)]
    fn replace<S: Simd>(&mut self, vector: f32x8<S>) -> f32x8<S> {
        f32x8::load_array(vector.simd, std::mem::replace(&mut self.0, vector.to_array()))
    }
}

/// What the next block needs of the last.
#[derive(Clone, Default)]
struct Tails {
    /// The last column of each wide level's weighted draws, and of its sums.
    draws: [Lanes; WIDE],
    sums: [Lanes; WIDE - 1],
    /// The narrow levels' weighted draws, and what they still add to the next block.
    narrow_draws: Lanes,
    narrow_sum: Lanes,
    /// Their sum joins a block late, so that the wide levels need not wait for it.
    waiting: Lanes,
    /// The last columns before the filter, newest first.
    unfiltered: [Lanes; TAPS],
}

#[derive(Clone)]
pub struct Pyramid {
    seed: u64,
    /// The block that carries on from the state below.
    next: Option<i64>,
    /// The last three lattice values of each slow level, oldest first.
    knots: [[Lanes; SLOW / 8]; 3],
    tails: Tails,
}

impl Pyramid {
    pub fn new(seed: u64) -> Self {
        Self { seed, next: None, knots: Default::default(), tails: Tails::default() }
    }

    /// Any block at all; those that follow one another cost least.
    pub fn render(&mut self, block: i64, coefficients: &ColorCoefficients, out: &mut Block) {
        if self.next != Some(block) {
            self.approach(block, coefficients, out);
        }
        self.next = Some(block + 1);
        vectorized!(widest simd => {
            let mut run = hash::Run::new(simd, self.seed, block * CELLS);
            match coefficients.rising {
                false => self.sum::<_, false>(block, #[inline(always)] || run.draw(), coefficients, out),
                true => self.sum::<_, true>(block, #[inline(always)] || run.draw(), coefficients, out),
            }
        });
    }

    /// Finds the state before `block`. The sums reach back by less than four blocks.
    #[cold]
    fn approach(&mut self, block: i64, coefficients: &ColorCoefficients, scratch: &mut Block) {
        self.next = Some(block - 4);
        self.find_knots(block - 4);
        (block - 4..block).for_each(|block| self.render(block, coefficients, scratch));
    }

    /// Slow level j enters a new cell in the blocks that are odd multiples of 2ʲ, with a value drawn
    /// in the block before.
    fn find_knots(&mut self, block: i64) {
        for level in 0..SLOW {
            let period = 2 << level;
            let newest = block - 1 - (block - period / 2).rem_euclid(period);
            for (age, knots) in (0..).zip(self.knots.iter_mut().rev()) {
                let cell = (newest - age * period) * CELLS;
                let words = hash::Run::new(Fallback::new(), self.seed, cell).draw();
                knots[level / 8].0[level % 8] = gaussian(words, 1.0)[0];
            }
        }
    }

    /// The first `draw` is for the narrow levels, and for whichever slow level is due.
    #[inline(always)]
    fn sum<S: Simd, const RISING: bool>(
        &mut self,
        block: i64,
        mut draw: impl FnMut() -> u32x8<S>,
        coefficients: &ColorCoefficients,
        out: &mut Block,
    ) {
        let (weights, narrow) = (&coefficients.weights, gaussian(draw(), 1.0));
        let sums = [f32x8::load_array(narrow.simd, self.tails.waiting.0)];

        // A sum of many levels is Gaussian though its draws are not. The top level, and with some
        // slopes the narrow ones, can stand nearly alone.
        let sums = self.tails.add::<_, RISING, 1>(sums, [uniforms(draw(), weights[3])[0]]);
        let sums = self.tails.doubled(sums);
        let sums = self.tails.add::<_, RISING, 2>(sums, uniforms(draw(), weights[2]));
        let sums = self.tails.doubled(sums);
        let ([a, b], [c, d]) = (uniforms(draw(), weights[1]), uniforms(draw(), weights[1]));
        let sums = self.tails.add::<_, RISING, 4>(sums, [a, b, c, d]);
        let sums = self.tails.doubled(sums);
        let mut top = sums;
        if !RISING && coefficients.bass_heavy {
            for pair in top.as_chunks_mut().0 {
                *pair = uniforms(draw(), weights[0]);
            }
        } else {
            for column in &mut top {
                *column = gaussian(draw(), weights[0]);
            }
        }
        let sums = self.tails.add::<_, RISING, 8>(sums, top);

        let slow = self.slow_sum::<_, RISING>(narrow.simd, block, coefficients);
        self.renew(block + 1, narrow[0]);
        self.tails.waiting.0 =
            self.tails.narrow_sum::<_, RISING>(narrow, slow, coefficients).to_array();
        store_columns(self.tails.corrected(sums, &coefficients.taps), out);
    }

    #[inline(always)]
    fn renew(&mut self, block: i64, draw: f32) {
        let level = block.trailing_zeros() as usize;
        if level < SLOW {
            let [oldest, from, to] = self.knots.each_mut().map(|k| &mut k[level / 8].0[level % 8]);
            (*oldest, *from, *to) = (*from, *to, draw);
        }
    }

    #[inline(always)]
    fn slow_sum<S: Simd, const RISING: bool>(
        &self,
        simd: S,
        block: i64,
        coefficients: &ColorCoefficients,
    ) -> f32 {
        let mut sum = f32x8::splat(simd, 0.0);
        for (half, weights) in coefficients.weights[FAST..].as_chunks::<8>().0.iter().enumerate() {
            if weights[0] == 0.0 {
                break;
            }
            // The block's place in each level's cell, shifted up to fill a word.
            let shifts = u32x8::load_array(simd, from_fn(|lane| 1 << (31 - 8 * half - lane)));
            let place = (shifts * block as u32) ^ (1 << 31);
            let share: f32x8<S> =
                (place >> 8).cast_signed().to_float::<f32x8<S>>() * (1.0 / (1 << 24) as f32);
            let load = |age: usize| f32x8::load_array(simd, self.knots[age][half].0);
            let [a, b, c] = [load(0), load(1), load(2)];
            let (older, newer) = (a + (b - a) * share, b + (c - b) * share);
            sum += f32x8::load_array(simd, *weights) * if RISING { newer - older } else { newer };
        }
        let x = sum.to_array();
        ((x[0] + x[4]) + (x[2] + x[6])) + ((x[1] + x[5]) + (x[3] + x[7]))
    }
}

/// How draw number `slot` of the narrow levels rises and falls over this block and the next, at
/// eight samples to a block. A level with n samples in a block has the slots from n up to 2n.
const fn tent(slot: usize) -> [[f32; 8]; 2] {
    let count = 1 << slot.ilog2();
    let (width, mut tent, mut sample) = (8 / count, [[0.0; 8]; 2], 0);
    while sample < 16 {
        let distance = ((slot - count + 1) * width).abs_diff(sample + 1);
        tent[sample / 8][sample % 8] = width.saturating_sub(distance) as f32 / width as f32;
        sample += 1;
    }
    tent
}

impl Tails {
    /// The levels with one, two and four samples in a block, and the `slow` ones below them.
    #[inline(always)]
    fn narrow_sum<S: Simd, const RISING: bool>(
        &mut self,
        draws: f32x8<S>,
        slow: f32,
        coefficients: &ColorCoefficients,
    ) -> f32x8<S> {
        const TENTS: [[[f32; 8]; 2]; 7] =
            [tent(1), tent(2), tent(3), tent(4), tent(5), tent(6), tent(7)];
        let simd = draws.simd;
        let weights = from_fn(|slot| coefficients.weights[FAST - 1 - slot.max(1).ilog2() as usize]);
        let draws = draws * f32x8::load_array(simd, weights);
        let (last, now) = (self.narrow_draws.replace(draws), draws.to_array());
        let before =
            from_fn(
                |i| if i.max(1).is_power_of_two() { last[2 * i.max(1) - 1] } else { now[i - 1] },
            );
        let draws = if RISING { draws - f32x8::load_array(simd, before) } else { draws };

        let mut knots = draws.to_array();
        knots[1] += slow;
        let part = |slot: usize, block: usize| {
            f32x8::load_array(simd, TENTS[slot - 1][block]) * knots[slot]
        };
        let carried = self.narrow_sum.replace(part(7, 1) + part(3, 1) + part(1, 1));
        let fours = (part(4, 0) + part(5, 0)) + (part(6, 0) + part(7, 0));
        (carried + fours) + (part(2, 0) + part(3, 0)) + part(1, 0)
    }

    /// Adds the level that has `N` columns. Weighing before differencing keeps a moving slope from
    /// leaking into the low end.
    #[inline(always)]
    fn add<S: Simd, const RISING: bool, const N: usize>(
        &mut self,
        mut sums: [f32x8<S>; N],
        draws: [f32x8<S>; N],
    ) -> [f32x8<S>; N] {
        let mut before = self.draws[N.ilog2() as usize].shift(draws[N - 1]);
        for column in 0..N {
            sums[column] += if RISING { draws[column] - before } else { draws[column] };
            before = draws[column];
        }
        sums
    }

    /// Puts a mean before each sample.
    #[inline(always)]
    fn doubled<S: Simd, const HALF: usize, const N: usize>(
        &mut self,
        below: [f32x8<S>; HALF],
    ) -> [f32x8<S>; N] {
        let mut doubled = [self.sums[HALF.ilog2() as usize].shift(below[HALF - 1]); N];
        let mut before = doubled[0];
        for column in 0..HALF {
            doubled[2 * column] = (before + below[column]) * 0.5;
            (doubled[2 * column + 1], before) = (below[column], below[column]);
        }
        doubled
    }

    /// A filter whose taps add up to 1, so that it passes the bass as it is.
    #[inline(always)]
    fn corrected<S: Simd>(&mut self, sums: [f32x8<S>; 8], taps: &Taps) -> [f32x8<S>; 8] {
        let mut window = [sums[0]; TAPS + 8];
        window[TAPS..].copy_from_slice(&sums);
        for age in 0..TAPS {
            window[TAPS - 1 - age] = self.unfiltered[age].shift(sums[7 - age]);
        }
        let mut filtered = sums;
        for column in 0..8 {
            filtered[column] *= taps[0];
            for age in 1..TAPS + 1 {
                filtered[column] += window[TAPS + column - age] * taps[age];
            }
        }
        filtered
    }
}

/// Puts the columns in the order of time: the transpose of eight by eight.
#[inline(always)]
fn store_columns<S: Simd>(columns: [f32x8<S>; 8], out: &mut Block) {
    let quarters = out.as_chunks_mut::<4>().0;
    for (half, &columns) in columns.as_chunks().0.iter().enumerate() {
        for (lane, rows) in transpose_halves(columns).into_iter().enumerate() {
            let (early, late) = rows.split();
            quarters[2 * lane + half] = early.to_array();
            quarters[2 * lane + half + 8] = late.to_array();
        }
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;
    use realfft::RealFftPlanner;

    use super::*;
    use crate::dsp::color_table::ColorTable;
    use crate::dsp::upsampling::Upsampling;

    const FRAMES: usize = 1 << 17;

    /// What comes out when `word` stands in one `slot` of block `hit`, and all else draws zero.
    fn response(coefficients: &ColorCoefficients, hit: i64, slot: usize, word: u32) -> Vec<f64> {
        let (mut pyramid, mut response, simd) = (Pyramid::new(0), Vec::new(), Fallback::new());
        for block in 0..(FRAMES / TICK) as i64 {
            let mut words = (0..).map(|index| if (block, index) == (hit, slot) { word } else { 0 });
            let draw = || u32x8::from_fn(simd, |_| words.next().unwrap());
            let mut out = [0.0; TICK];
            match coefficients.rising {
                false => pyramid.sum::<_, false>(block, draw, coefficients, &mut out),
                true => pyramid.sum::<_, true>(block, draw, coefficients, &mut out),
            }
            response.extend(out.map(f64::from));
        }
        response
    }

    /// The pyramid is linear in its draws, so its exact spectrum is the sum of its responses to one
    /// draw of each level, each counted as often as that level draws. The last draw of a block is
    /// the one that reaches into the next.
    #[test]
    fn the_formula_for_the_spectrum_is_that_of_the_running_code() {
        const WORD: u32 = 1 << 30;
        let colors = ColorTable::new(&Upsampling::new(48_000.0, false));
        let plan = RealFftPlanner::<f64>::new().plan_fft_forward(FRAMES);
        let words = u32x8::splat(Fallback::new(), WORD);
        let [bell, flat] = [gaussian(words, 1.0)[0], uniforms(words, 1.0)[0][0]];
        for slope in [-6.02, -4.4, -3.01, -0.7, 0.0, 0.05, 3.01, 6.02] {
            let coefficients = colors.coefficients(slope);
            let (last, uniform) =
                if coefficients.bass_heavy { (71, 0..WIDE) } else { (103, 1..WIDE) };
            for slots in [[40, 24, 16, 8, 4, 2, 1], [last, 39, 23, 15, 7, 3, 1]] {
                let mut density = vec![0.0; FRAMES / 2 + 1];
                for level in (0..MAX_LEVELS).filter(|&level| coefficients.weights[level] > 0.0) {
                    let mut response = match slots.get(level) {
                        Some(&slot) => response(&coefficients, 1, slot, WORD),
                        None => response(&coefficients, (1 << (level - FAST)) - 1, 0, WORD),
                    };
                    let size = f64::from(if uniform.contains(&level) { flat } else { bell });
                    let mut bins = plan.make_output_vec();
                    plan.process(&mut response, &mut bins).unwrap();
                    for (density, bin) in density.iter_mut().zip(bins) {
                        *density += 2.0 * (bin / size).norm_sqr() / f64::from(1 << level);
                    }
                }
                for bin in (48..FRAMES / 2).step_by(23) {
                    let formula = coefficients.density(bin as f64 / FRAMES as f64);
                    assert_abs_diff_eq!(
                        10.0 * (density[bin] / formula).log10(),
                        0.0,
                        epsilon = 0.001
                    );
                }
            }
        }
    }
}
