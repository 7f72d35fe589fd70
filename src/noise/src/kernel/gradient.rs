//! Gradient and Perlin noise: a ramp through zero at each lattice point.

use std::marker::PhantomData;

use fearless_simd::prelude::*;

use super::directions::{Any, Directions, Fixed};
use super::{Blended, Kernel, Line};
use crate::Curve;
use crate::blend::{anchor, blend, lerp, shares};
use crate::simd::unrolled;
use crate::site::Site;

pub(crate) type Gradient = Ramps<Any>;
pub(crate) type Perlin = Ramps<Fixed>;

pub(crate) struct Ramps<G>(PhantomData<G>);

impl<G: Directions> Kernel for Ramps<G> {
    const BLENDS: bool = true;

    fn peak(dimensions: usize, curve: Curve) -> f32 {
        if dimensions == 1 { 0.5 } else { G::PEAKS[dimensions - 2][curve as usize] }
    }

    #[inline(always)]
    fn line<S: Simd>(line: &Line<S>, curve: Curve) -> S::f32s {
        let ([_, own, next, _], t) = (line.bits, line.fraction);
        let near = G::slope::<S>(own) * (t - anchor(curve));
        lerp::<S>(near, G::slope::<S>(next) * (t - 1.0), shares::<S, 1>([t], curve)[0])
    }

    #[inline(always)]
    fn field<S: Simd, const D: usize>(site: &Site<S, D>, curve: Curve) -> S::f32s {
        let mut ramps = [S::f32s::splat(site.simd, 0.0); 8];
        unrolled!(for corner in 0..1 << D => {
            let mut offset = site.fractions;
            for a in 0..D {
                offset[a] -= if corner >> a & 1 == 1 { 1.0 } else { 0.0 };
            }
            ramps[corner] = G::dot::<S, D>(site.corner(corner), offset);
        });
        let (blended, peak) = (blend::<S, D>(ramps, site.shares), Self::peak(D, curve));
        if const { D == 3 && G::CLIPS_IN_3D } { blended.max(-peak).min(peak) } else { blended }
    }
}

/// No gradient has more than two components, so the order in which they are summed changes no bit.
impl Blended for Perlin {
    #[inline(always)]
    fn corner<S: Simd, const D: usize>(
        word: S::u32s,
        mut offset: [S::f32s; D],
    ) -> (S::f32s, Option<S::f32s>) {
        let mut along_y = [S::f32s::splat(word.token(), -0.0); D];
        (offset[1], along_y[1]) = (along_y[1], S::f32s::splat(word.token(), 1.0));
        (Fixed::dot::<S, D>(word, offset), Some(Fixed::dot::<S, D>(word, along_y)))
    }
}
