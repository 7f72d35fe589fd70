//! Worley noise: distances to points that lie anywhere in their cells, one in each.
//!
//! A distance of 0 gives −1, and one of `SPAN` cells gives 1. In 1D no distance is greater. In 2D
//! and 3D the true maximum is so rare that most of the range would go unused, so the span is a
//! distance that fewer than one point in 1000 exceeds, and those read 1.

use fearless_simd::prelude::*;

use super::{Kernel, Line};
use crate::Curve;
use crate::lattice::draw;
use crate::simd::{signed, unrolled};
use crate::site::{STEPS, Site};

/// The unit of length here is 2⁻³² cells, so that random bits need no scaling.
const CELL: f32 = (1u64 << 32) as f32;

/// More than rounding can move a distance or its square, in cells.
const ROUNDING: f32 = 1e-4;

pub(crate) struct Nearest;
pub(crate) struct Second;
pub(crate) struct Edge;

trait Feature {
    /// By dimension from 1, in cells.
    const SPAN: [f32; 3];
    /// Whether the second nearest point matters. If not, neither does any point beyond the adjacent
    /// cells, since those lie beyond the span.
    const NEEDS_SECOND: bool;

    fn distance<S: Simd>(found: &Closest<S>) -> S::f32s;
}

impl Feature for Nearest {
    const SPAN: [f32; 3] = [1.0; 3];
    const NEEDS_SECOND: bool = false;

    #[inline(always)]
    fn distance<S: Simd>(found: &Closest<S>) -> S::f32s {
        found.first.sqrt()
    }
}

impl Feature for Second {
    const SPAN: [f32; 3] = [1.5, 1.25, 1.15];
    const NEEDS_SECOND: bool = true;

    #[inline(always)]
    fn distance<S: Simd>(found: &Closest<S>) -> S::f32s {
        found.second.sqrt()
    }
}

impl Feature for Edge {
    const SPAN: [f32; 3] = [1.5, 1.1, 0.9];
    const NEEDS_SECOND: bool = true;

    #[inline(always)]
    fn distance<S: Simd>(found: &Closest<S>) -> S::f32s {
        found.second.sqrt() - found.first.sqrt()
    }
}

impl<F: Feature> Kernel for F {
    fn peak(dimensions: usize, _: Curve) -> f32 {
        F::SPAN[dimensions - 1] * CELL / 2.0
    }

    /// On a line, two of the three adjacent points are always nearer than any other.
    #[inline(always)]
    fn line<S: Simd>(line: &Line<S>, _: Curve) -> S::f32s {
        let mut found = Closest::none(line.simd);
        for n in 0..3 {
            let gap = signed::<S>(line.bits[n]) + to_center::<S>(line.fraction, n as i32 - 1);
            found.consider(gap * gap);
        }
        centered::<S, F>(&found, 1)
    }

    #[inline(always)]
    fn field<S: Simd, const D: usize>(site: &Site<S, D>, _: Curve) -> S::f32s {
        let found = if const { F::NEEDS_SECOND } {
            two_closest(site)
        } else {
            search_adjacent::<S, false, D>(site)
        };
        centered::<S, F>(&found, D)
    }
}

/// Two kinds share this, which is their whole cost, so it is compiled once.
#[inline(never)]
fn two_closest<S: Simd, const D: usize>(site: &Site<S, D>) -> Closest<S> {
    site.simd.vectorize(
        #[inline(always)]
        || {
            let found = search_adjacent::<S, true, D>(site);
            let mut slack = S::f32s::splat(site.simd, 0.0);
            for a in 0..D {
                slack = slack.max((site.fractions[a] - 0.5).abs());
            }
            // The way out of the cells just searched, rounded down.
            let exit = (slack - (1.5 - ROUNDING)) * CELL;
            let may_lie_beyond = found.second.simd_gt(exit * exit).any_true();
            if may_lie_beyond { search_wide(site) } else { found }
        },
    )
}

/// The two smallest squared distances so far.
struct Closest<S: Simd> {
    first: S::f32s,
    second: S::f32s,
}

impl<S: Simd> Closest<S> {
    #[inline(always)]
    fn none(simd: S) -> Self {
        let far = S::f32s::splat(simd, f32::MAX);
        Self { first: far, second: far }
    }

    #[inline(always)]
    fn consider(&mut self, squared: S::f32s) {
        self.second = self.second.min(self.first.max(squared));
        self.first = self.first.min(squared);
    }
}

/// Searches the point's own cell and those that touch it.
///
/// Along each axis, one neighbor is nearer than the other. The cells are taken in groups, by the axes
/// along which they lie on the far side, and a group that is too far away to matter to any lane is
/// skipped, which never changes the result.
#[inline(always)]
fn search_adjacent<S: Simd, const NEEDS_SECOND: bool, const D: usize>(
    site: &Site<S, D>,
) -> Closest<S> {
    // Own, near and far.
    let (mut words, mut centers) = ([[site.word(0, 0); 3]; D], [[site.fractions[0]; 3]; D]);
    let mut far_walls = site.fractions;
    for a in 0..D {
        let fraction = site.fractions[a];
        let is_low = fraction.simd_lt(0.5);
        let (before, after) = (site.word(a, -1), site.word(a, 1));
        words[a] = [site.word(a, 0), is_low.select(before, after), is_low.select(after, before)];
        let (before, after) = (to_center::<S>(fraction, -1), to_center::<S>(fraction, 1));
        centers[a] = [
            to_center::<S>(fraction, 0),
            is_low.select(before, after),
            is_low.select(after, before),
        ];
        far_walls[a] = squared_wall::<S>(centers[a][2]);
    }
    let mut found = Closest::none(site.simd);
    unrolled!(for group in 0..1 << D => {
        let is_far = [group & 1 != 0, group & 2 != 0, group & 4 != 0];
        let mut wall = S::f32s::splat(site.simd, -0.0);
        for a in 0..D {
            if is_far[a] {
                wall += far_walls[a];
            }
        }
        if group == 0 || wall.simd_lt(if NEEDS_SECOND { found.second } else { found.first }).any_true() {
            let sides = |a: usize| if a >= D { 0..1 } else if is_far[a] { 2..3 } else { 0..2 };
            for k in sides(2) {
                for j in sides(1) {
                    let row = if D == 3 { words[1][j] ^ words[D - 1][k] } else { words[1][j] };
                    for i in sides(0) {
                        let center = [centers[0][i], centers[1][j], centers[D - 1][k]];
                        found.consider(squared_distance::<S, D>(row ^ words[0][i], center));
                    }
                }
            }
        }
    });
    found
}

/// Searches five cells along each axis, row by row from the middle out, and skips the rows that are
/// too far away.
#[inline(always)]
fn search_wide<S: Simd, const D: usize>(site: &Site<S, D>) -> Closest<S> {
    let zero = S::f32s::splat(site.simd, 0.0);
    let (mut centers, mut walls) = ([[zero; STEPS.len()]; D], [[zero; STEPS.len()]; D]);
    for a in 0..D {
        for n in 0..STEPS.len() {
            centers[a][n] = to_center::<S>(site.fractions[a], STEPS[n]);
            walls[a][n] = if n == 0 { zero } else { squared_wall::<S>(centers[a][n]) };
        }
    }
    let (mut found, words) = (Closest::none(site.simd), &site.words);
    for k in 0..if D == 3 { STEPS.len() } else { 1 } {
        for j in 0..STEPS.len() {
            let wall = if D == 3 { walls[1][j] + walls[D - 1][k] } else { walls[1][j] };
            if wall.simd_lt(found.second).any_true() {
                let row = if D == 3 { words[1][j] ^ words[D - 1][k] } else { words[1][j] };
                for i in 0..STEPS.len() {
                    let center = [centers[0][i], centers[1][j], centers[D - 1][k]];
                    found.consider(squared_distance::<S, D>(row ^ words[0][i], center));
                }
            }
        }
    }
    found
}

/// The square of the way to another cell's nearest wall, rounded down, from the way to its center.
#[inline(always)]
fn squared_wall<S: Simd>(center: S::f32s) -> S::f32s {
    let wall = center.abs() - 0.5 * CELL;
    wall * wall - ROUNDING * CELL * CELL
}

#[inline(always)]
fn squared_distance<S: Simd, const D: usize>(word: S::u32s, center: [S::f32s; 3]) -> S::f32s {
    // Adding to −0 changes nothing, so the compiler drops the first addition.
    let mut squared = S::f32s::splat(word.token(), -0.0);
    for a in 0..D {
        let gap = signed::<S>(draw::<S>(word, a)) + center[a];
        squared += gap * gap;
    }
    squared
}

/// The way from a point to the center of the cell `step` cells along.
#[inline(always)]
fn to_center<S: Simd>(fraction: S::f32s, step: i32) -> S::f32s {
    fraction * -CELL + (step as f32 + 0.5) * CELL
}

#[inline(always)]
fn centered<S: Simd, F: Feature>(found: &Closest<S>, dimensions: usize) -> S::f32s {
    let span = F::SPAN[dimensions - 1] * CELL;
    F::distance(found).min(span) - span / 2.0
}

#[cfg(test)]
mod tests;
