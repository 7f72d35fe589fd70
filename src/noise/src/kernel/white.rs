//! White noise: a hash of the whole position, fraction and all.

use fearless_simd::prelude::*;

use super::{Kernel, Line};
use crate::Curve;
use crate::hash::scramble;
use crate::simd::{SIGNED_TO_UNIT, signed};
use crate::site::Site;

pub(crate) struct White;

impl Kernel for White {
    fn peak(_: usize, _: Curve) -> f32 {
        1.0 / SIGNED_TO_UNIT
    }

    #[inline(always)]
    fn line<S: Simd>(line: &Line<S>, _: Curve) -> S::f32s {
        signed::<S>(absorb::<S>(line.bits[1], line.fraction_bits))
    }

    #[inline(always)]
    fn field<S: Simd, const D: usize>(site: &Site<S, D>, _: Curve) -> S::f32s {
        let mut bits = site.corner(0);
        for a in 0..D {
            bits = absorb::<S>(bits, site.fractions[a].to_bits());
        }
        signed::<S>(bits)
    }
}

/// The fraction is scrambled first, or one cell would be another with its fractions shifted.
#[inline(always)]
fn absorb<S: Simd>(bits: S::u32s, fraction: S::u32s) -> S::u32s {
    scramble(bits + scramble(fraction, 0), 0)
}
