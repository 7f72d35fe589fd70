//! Value noise: a uniform height at each lattice point.

use fearless_simd::prelude::*;

use super::{Blended, Kernel, Line};
use crate::Curve;
use crate::blend::{blend, lerp, shares};
use crate::lattice::draw;
use crate::simd::{SIGNED_TO_UNIT, signed, unrolled};
use crate::site::Site;

pub(crate) struct Value;

impl Kernel for Value {
    const BLENDS: bool = true;

    fn peak(_: usize, _: Curve) -> f32 {
        1.0 / SIGNED_TO_UNIT
    }

    #[inline(always)]
    fn line<S: Simd>(line: &Line<S>, curve: Curve) -> S::f32s {
        let [_, own, next, _] = line.bits;
        lerp::<S>(signed::<S>(own), signed::<S>(next), shares::<S, 1>([line.fraction], curve)[0])
    }

    #[inline(always)]
    fn field<S: Simd, const D: usize>(site: &Site<S, D>, _: Curve) -> S::f32s {
        let mut heights = [S::f32s::splat(site.simd, 0.0); 8];
        unrolled!(for corner in 0..1 << D => {
            heights[corner] = signed::<S>(draw::<S>(site.corner(corner), 0));
        });
        blend::<S, D>(heights, site.shares)
    }
}

impl Blended for Value {
    #[inline(always)]
    fn corner<S: Simd, const D: usize>(
        word: S::u32s,
        _: [S::f32s; D],
    ) -> (S::f32s, Option<S::f32s>) {
        (signed::<S>(draw::<S>(word, 0)), None)
    }
}
