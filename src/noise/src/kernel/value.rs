//! Value noise: a uniform height at each lattice point.

use fearless_simd::prelude::*;

use super::blend::{blend, share};
use super::{Kernel, Line};
use crate::Curve;
use crate::lattice::{Site, draw};
use crate::simd::{SIGNED_TO_UNIT, lerp, signed};

pub(crate) struct Value;

impl Kernel for Value {
    fn peak(_: usize, _: Curve) -> f32 {
        1.0 / SIGNED_TO_UNIT
    }

    #[inline(always)]
    fn line<S: Simd>(line: &Line<S>, curve: Curve) -> S::f32s {
        let [_, own, next, _] = line.bits;
        lerp::<S>(signed::<S>(own), signed::<S>(next), share::<S>(line.fraction, curve))
    }

    #[inline(always)]
    fn field<S: Simd, const D: usize>(site: &Site<S, D>, curve: Curve) -> S::f32s {
        let mut heights = [S::f32s::splat(site.simd, 0.0); 8];
        for corner in 0..1 << D {
            heights[corner] = signed::<S>(draw::<S>(site.corner(corner), 0));
        }
        blend::<S, D>(heights, site.fractions, curve)
    }
}
