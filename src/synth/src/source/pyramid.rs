//! Octaves of linear value noise, summed as a pyramid.
//!
//! Each level is white noise at half the rate of the one above, upsampled and added to it, so all
//! the octaves together take two random numbers per frame. The levels slower than a block are
//! read directly, which lets a new slope reach them at once.

use std::array::from_fn;

use super::palette::Recipe;
use super::white::gaussian;
use crate::dsp::{Block, TICK, lerp, sum_lanes, vectorized};

/// Levels with at least one sample in each block.
const FAST: usize = TICK.ilog2() as usize + 1;
const SLOW: usize = 16;
pub const MAX_LEVELS: usize = FAST + SLOW;
/// Pairs of taps in the filter that corrects the top octaves.
pub const TAPS: usize = 8;
/// Random numbers for each block. A level with n samples has those from n up to 2n, and the
/// first goes to whichever slow level is due.
const DRAWS: usize = 2 * TICK;

#[derive(Clone)]
pub struct Pyramid {
    seed: u64,
    /// The block that carries on from the state below.
    next: Option<i64>,
    /// The last three lattice values of each slow level, oldest first.
    knots: [[f32; SLOW]; 3],
    /// The last weighted draw of each fast level, and the last sum there.
    last_draws: [f32; FAST],
    last_sums: [f32; FAST],
    history: [f32; 2 * TAPS],
}

impl Pyramid {
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            next: None,
            knots: [[0.0; SLOW]; 3],
            last_draws: [0.0; FAST],
            last_sums: [0.0; FAST],
            history: [0.0; 2 * TAPS],
        }
    }

    /// Any block at all; those that follow one another cost least.
    pub fn render(&mut self, block: i64, recipe: &Recipe, out: &mut Block) {
        if self.next != Some(block) {
            // The sums reach back by less than three blocks.
            self.find_knots(block - 3);
            (block - 3..block).for_each(|earlier| self.advance(earlier, recipe, out));
        }
        self.advance(block, recipe, out);
    }

    fn advance(&mut self, block: i64, recipe: &Recipe, out: &mut Block) {
        vectorized!(self.sum(block, &gaussian(self.seed, block * DRAWS as i64), recipe, out));
        self.next = Some(block + 1);
    }

    /// Slow level j takes a new value in the blocks that are odd multiples of 2ʲ.
    fn find_knots(&mut self, block: i64) {
        for level in 0..SLOW {
            let period = 2 << level;
            let newest = block - 1 - (block - 1 - period / 2).rem_euclid(period);
            for (age, knots) in (0..).zip(self.knots.iter_mut().rev()) {
                [knots[level]] = gaussian(self.seed, (newest - age * period) * DRAWS as i64);
            }
        }
    }

    #[inline(always)]
    fn sum(&mut self, block: i64, draws: &[f32; DRAWS], recipe: &Recipe, out: &mut Block) {
        let slow = self.slow_sum(block, draws[0], recipe);
        let mut sums: [f32; 1] = self.weighted(draws, recipe);
        sums[0] += slow;
        let sums: [f32; 2] = self.level(&sums, draws, recipe);
        let sums: [f32; 4] = self.level(&sums, draws, recipe);
        let sums: [f32; 8] = self.level(&sums, draws, recipe);
        let sums: [f32; 16] = self.level(&sums, draws, recipe);
        let sums: [f32; 32] = self.level(&sums, draws, recipe);
        let sums: Block = self.level(&sums, draws, recipe);
        self.correct(&sums, &recipe.taps, out);
    }

    #[inline(always)]
    fn slow_sum(&mut self, block: i64, draw: f32, recipe: &Recipe) -> f32 {
        let (due, [oldest, from, to]) = (block.trailing_zeros(), &mut self.knots);
        let mut terms = [0.0; SLOW];
        for level in 0..SLOW {
            let renew = level as u32 == due;
            oldest[level] = if renew { from[level] } else { oldest[level] };
            from[level] = if renew { to[level] } else { from[level] };
            to[level] = if renew { draw } else { to[level] };
            // The block's place in the level's cell, shifted up to fill a word.
            let place = ((block as u32) << (31 - level as u32)) ^ (1 << 31);
            let share = (place >> 8) as i32 as f32 / (1 << 24) as f32;
            let (older, newer) =
                (lerp(oldest[level], from[level], share), lerp(from[level], to[level], share));
            terms[level] = recipe.weights[FAST + level]
                * if recipe.rising { 0.5 * (newer - older) } else { newer };
        }
        sum_lanes(terms)
    }

    /// The level with `N` samples in a block, by itself. Weighing before differencing keeps a
    /// moving slope from leaking into the low end.
    #[inline(always)]
    fn weighted<const N: usize>(&mut self, draws: &[f32; DRAWS], recipe: &Recipe) -> [f32; N] {
        let level = (TICK / N).ilog2() as usize;
        let weighted: [f32; N] = from_fn(|i| draws[N + i] * recipe.weights[level]);
        let last = std::mem::replace(&mut self.last_draws[level], weighted[N - 1]);
        if recipe.rising {
            from_fn(|i| 0.5 * (weighted[i] - if i == 0 { last } else { weighted[i - 1] }))
        } else {
            weighted
        }
    }

    /// That level on top of the sum of all slower ones, which has half as many samples.
    #[inline(always)]
    fn level<const HALF: usize, const N: usize>(
        &mut self,
        below: &[f32; HALF],
        draws: &[f32; DRAWS],
        recipe: &Recipe,
    ) -> [f32; N] {
        let mut sums: [f32; N] = self.weighted(draws, recipe);
        let last = std::mem::replace(&mut self.last_sums[HALF.ilog2() as usize], below[HALF - 1]);
        for i in 0..HALF {
            sums[2 * i] += 0.5 * (below[i] + if i == 0 { last } else { below[i - 1] });
            sums[2 * i + 1] += below[i];
        }
        sums
    }

    /// A symmetric filter written as second differences, so that it passes the bass exactly
    /// whatever its taps.
    #[inline(always)]
    fn correct(&mut self, sums: &Block, taps: &[f32; TAPS], out: &mut Block) {
        let mut window = [0.0; 2 * TAPS + TICK];
        window[..2 * TAPS].copy_from_slice(&self.history);
        window[2 * TAPS..].copy_from_slice(sums);
        self.history.copy_from_slice(&sums[TICK - 2 * TAPS..]);
        for (frame, out) in out.iter_mut().enumerate() {
            let middle = window[frame + TAPS];
            let mut change = 0.0;
            for (tap, reach) in taps.iter().zip(1..) {
                change += tap
                    * ((window[frame + TAPS - reach] + window[frame + TAPS + reach])
                        - (middle + middle));
            }
            *out = middle + change;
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
        let palette = Band::new(48_000.0, false).palette;
        let plan = RealFftPlanner::<f64>::new().plan_fft_forward(FRAMES);
        for slope in [-6.02, -4.4, -3.01, -0.7, 0.0, 0.05, 3.01, 6.02] {
            let recipe = palette.recipe(slope);
            let mut density = vec![0.0; FRAMES / 2 + 1];
            for level in (0..MAX_LEVELS).filter(|&level| recipe.weights[level] > 0.0) {
                let (hit, slot) =
                    if level < FAST { (1, TICK >> level) } else { (1 << (level - FAST), 0) };
                let (mut pyramid, mut response) = (Pyramid::new(0), Vec::new());
                for block in 1..=(FRAMES / TICK) as i64 {
                    let (draws, mut out) =
                        (from_fn(|i| f32::from((block, i) == (hit, slot))), [0.0; TICK]);
                    pyramid.sum(block, &draws, &recipe, &mut out);
                    response.extend(out.map(f64::from));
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
