//! The gradients that lattice points draw.

use std::f32::consts::{FRAC_PI_2, PI};

use fearless_simd::prelude::*;

use crate::lattice::draw;
use crate::simd::{SIGNED_TO_UNIT, signed};

const SIGN: u32 = 1 << 31;
/// The one bit in which the floats ½ and 1 differ.
const HALF_OR_ONE: u32 = 1 << 23;

pub(crate) trait Directions {
    /// The most that a blend of these gradients reaches in 2D and 3D, with the hold, linear, cubic
    /// and quintic curves. Each is the maximum over the cell when every corner points the best way.
    const PEAKS: [[f32; 4]; 2];

    /// Whether the 3D peaks lie below that maximum instead.
    const CLIPS_IN_3D: bool = false;

    /// A slope within −1…1.
    fn slope<S: Simd>(bits: S::u32s) -> S::f32s;

    /// The dot product of a lattice point's gradient with `offset`.
    fn dot<S: Simd, const D: usize>(word: S::u32s, offset: [S::f32s; D]) -> S::f32s;
}

/// ±1 and ±½ in 1D; the eight of the form (±1, ±½) in 2D; a cube's twelve edges in 3D.
pub(crate) struct Fixed;

impl Directions for Fixed {
    const PEAKS: [[f32; 4]; 2] =
        [[0.75, 0.76042, 0.75698, 0.75559], [1.0, 1.06483, 1.04491, 1.03636]];

    #[inline(always)]
    fn slope<S: Simd>(bits: S::u32s) -> S::f32s {
        S::f32s::from_bits((bits & (SIGN | HALF_OR_ONE)) | 0.5f32.to_bits())
    }

    #[inline(always)]
    fn dot<S: Simd, const D: usize>(word: S::u32s, offset: [S::f32s; D]) -> S::f32s {
        let bits = draw::<S>(word, 0);
        if const { D == 2 } {
            // Adding to the top byte draws a new sign and keeps the size, which y then swaps.
            let resigned = bits + word * (0x9d << 24);
            let x = Self::slope::<S>(bits);
            let y = S::f32s::from_bits((resigned & (SIGN | HALF_OR_ONE)) ^ 1f32.to_bits());
            // Both products are exact, so it makes no difference whether one is fused.
            return x.mul_add(offset[0], y * offset[1]);
        }
        // The top two bits are signs. The rest fall in one of three ranges: the axis left out.
        let choice = (bits << 2).cast_signed();
        let first = choice.simd_lt(i32::MIN / 3).select(offset[1], offset[0]);
        let second = choice.simd_gt(i32::MAX / 3).select(offset[1], offset[D - 1]);
        S::f32s::from_bits(first.to_bits() ^ (bits & SIGN))
            + S::f32s::from_bits(second.to_bits() ^ ((bits << 1) & SIGN))
    }
}

/// Any slope in 1D; unit vectors spread evenly over the circle or the sphere.
pub(crate) struct Any;

impl Directions for Any {
    /// Half of the cell's diagonal, except for blends in 3D. Eight free gradients so seldom agree
    /// that a quarter of that range would go unused, so the rarest peaks are clipped.
    const PEAKS: [[f32; 4]; 2] = [[0.70712; 4], [0.86604, 0.66, 0.68, 0.7]];
    const CLIPS_IN_3D: bool = true;

    #[inline(always)]
    fn slope<S: Simd>(bits: S::u32s) -> S::f32s {
        signed::<S>(bits) * SIGNED_TO_UNIT
    }

    #[inline(always)]
    fn dot<S: Simd, const D: usize>(word: S::u32s, offset: [S::f32s; D]) -> S::f32s {
        // The sine of half the angle, by the quintic with the sine's slope at 0 and its peak at 1.
        let turn = Self::slope::<S>(draw::<S>(word, 0));
        let square = turn * turn;
        let sine = turn * ((square * (FRAC_PI_2 - 1.5) + (2.5 - PI)) * square + FRAC_PI_2);
        let (x, y) = (sine * sine * -2.0 + 1.0, sine * other_leg::<S>(sine) * 2.0);
        let flat = x * offset[0] + y * offset[1];
        if const { D == 2 } {
            return flat;
        }
        // A uniform height gives a uniform point on the sphere.
        let z = Self::slope::<S>(draw::<S>(word, 1));
        flat * other_leg::<S>(z) + z * offset[D - 1]
    }
}

/// √(1 − leg²)
#[inline(always)]
fn other_leg<S: Simd>(leg: S::f32s) -> S::f32s {
    (leg * leg - 1.0).abs().sqrt()
}
