//! Worley noise: distances to points that lie anywhere in their cells, one in each.
//!
//! A distance of 0 gives −1, and one of `SPAN` cells gives 1. In 1D no distance is greater. In 2D
//! and 3D the true maximum is so rare that most of the range would go unused, so the span is a
//! distance that about one point in 10,000 or fewer exceeds, and those read 1.

use fearless_simd::prelude::*;

use super::{Kernel, Line};
use crate::Curve;
use crate::lattice::{Site, draw};
use crate::simd::signed;

/// The unit of length here is 2⁻³² cells, so that random bits need no scaling.
const CELL: f32 = (1u64 << 32) as f32;

pub(crate) struct Nearest;
pub(crate) struct Second;
pub(crate) struct Edge;

trait Feature {
    /// By dimension from 1, in cells.
    const SPAN: [f32; 3];
    /// Whether points beyond the adjacent cells can matter. They are at least one cell away.
    const LOOKS_FAR: bool;

    fn distance<S: Simd>(found: &Closest<S>) -> S::f32s;
}

impl Feature for Nearest {
    const SPAN: [f32; 3] = [1.0; 3];
    const LOOKS_FAR: bool = false;

    #[inline(always)]
    fn distance<S: Simd>(found: &Closest<S>) -> S::f32s {
        found.first.sqrt()
    }
}

impl Feature for Second {
    const SPAN: [f32; 3] = [1.5, 1.25, 1.15];
    const LOOKS_FAR: bool = true;

    #[inline(always)]
    fn distance<S: Simd>(found: &Closest<S>) -> S::f32s {
        found.second.sqrt()
    }
}

impl Feature for Edge {
    const SPAN: [f32; 3] = [1.5, 1.1, 0.9];
    const LOOKS_FAR: bool = true;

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
        let mut found = search::<S, D>(site, 1);
        if F::LOOKS_FAR {
            let mut slack = S::f32s::splat(site.simd, 0.0);
            for a in 0..D {
                slack = slack.max((site.fractions[a] - 0.5).abs());
            }
            // The way out of the cells just searched, rounded down.
            let exit = (slack - 1.499) * CELL;
            if found.second.simd_gt(exit * exit).any_true() {
                found = search::<S, D>(site, 2);
            }
        }
        centered::<S, F>(&found, D)
    }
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

/// Searches `reach` cells to each side.
#[inline(always)]
fn search<S: Simd, const D: usize>(site: &Site<S, D>, reach: i32) -> Closest<S> {
    let mut found = Closest::none(site.simd);
    let depth = if D == 3 { reach } else { 0 };
    for k in -depth..depth + 1 {
        for j in -reach..reach + 1 {
            for i in -reach..reach + 1 {
                found.consider(squared_distance(site, [i, j, k]));
            }
        }
    }
    found
}

#[inline(always)]
fn squared_distance<S: Simd, const D: usize>(site: &Site<S, D>, steps: [i32; 3]) -> S::f32s {
    let mut word = site.word(D - 1, steps[D - 1]);
    for a in (0..D - 1).rev() {
        word ^= site.word(a, steps[a]);
    }
    let mut squared = S::f32s::splat(site.simd, -0.0);
    for a in 0..D {
        let gap = signed::<S>(draw::<S>(word, a)) + to_center::<S>(site.fractions[a], steps[a]);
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
