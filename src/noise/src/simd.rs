//! The choice of instruction set, and vector helpers that every kernel shares.
//!
//! Kernels keep to operations that IEEE 754 defines exactly, and fuse a multiply with an add
//! only where the product is exact, so that every instruction set gives the same bits.

use std::sync::OnceLock;

use fearless_simd::{Level, prelude::*};

/// The lanes in the widest vector. Every narrower width divides it.
pub(crate) const WIDEST: usize = 16;

/// Keeps a vector from straddling two cache lines.
#[repr(align(64))]
pub(crate) struct Aligned<T>(pub(crate) T);

/// The instruction set that all kernels use: the best that the processor has.
///
/// The environment variable `SOUGH_SIMD` caps it at `scalar`, `sse2`, `sse` (4.2) or `avx2`; any
/// other value sets no cap. The first call reads the variable, which may allocate, so make that
/// call before real-time work begins.
#[inline]
pub fn simd_level() -> Level {
    static LEVEL: OnceLock<Level> = OnceLock::new();
    *LEVEL.get_or_init(|| capped(&std::env::var("SOUGH_SIMD").unwrap_or_default()))
}

/// Runs a call to an `#[inline(always)]` function with the instruction set in use.
///
/// Every kernel is compiled once for each instruction set, which is most of this crate's time to
/// compile. Every x86-64 processor has SSE2, so there no scalar kernels are made.
macro_rules! vectorized {
    ($simd:ident => $call:expr) => {{
        #[cfg(target_arch = "x86_64")]
        let result = vectorized!(@levels $simd, $call, Avx512 Avx2 Sse4_2 Sse2);
        #[cfg(not(target_arch = "x86_64"))]
        let result = fearless_simd::dispatch!($crate::simd::simd_level(), $simd => $call);
        result
    }};
    (@levels $simd:ident, $call:expr, $($level:ident)+) => {
        match $crate::simd::simd_level() {
            $(fearless_simd::Level::$level($simd) => {
                fearless_simd::Simd::vectorize($simd, #[inline(always)] || $call)
            })+
            _ => unreachable!("this build caps no lower than SSE2"),
        }
    };
}
pub(crate) use vectorized;

/// The 32-bit lanes in a vector of the instruction set in use.
pub(crate) fn lanes() -> usize {
    fn of<S: Simd>(_: S) -> usize {
        S::f32s::LEN
    }
    vectorized!(simd => of(simd))
}

fn capped(cap: &str) -> Level {
    let best = Level::new();
    let lower = match cap.trim().to_ascii_lowercase().as_str() {
        #[cfg(target_arch = "x86_64")]
        "scalar" => best.as_sse2().map(Level::Sse2),
        #[cfg(not(target_arch = "x86_64"))]
        "scalar" => Some(Level::fallback()),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        "sse2" => best.as_sse2().map(Level::Sse2),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        "sse" => best.as_sse4_2().map(Level::Sse4_2),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        "avx2" => best.as_avx2().map(Level::Avx2),
        _ => None,
    };
    lower.unwrap_or(best)
}

/// A `for` loop of at most 8 rounds that is always unrolled. The compiler leaves long bodies
/// rolled, and then keeps their vectors in memory and cannot drop the unused ones.
macro_rules! unrolled {
    (for $index:ident in 0..$count:expr => $body:block) => {
        unrolled!(@each $index, $count, $body, 0 1 2 3 4 5 6 7)
    };
    (@each $index:ident, $count:expr, $body:block, $($round:literal)+) => {
        $(if const { $round < $count } {
            let $index: usize = std::convert::identity($round);
            $body
        })+
    };
}
pub(crate) use unrolled;

/// 0, 1, 2, … across the lanes.
#[inline(always)]
pub(crate) fn lane_numbers<S: Simd>(simd: S) -> S::u32s {
    const NUMBERS: [u32; WIDEST] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
    S::u32s::from_slice(simd, &NUMBERS[..S::u32s::LEN])
}

/// The factor that brings the result of [`signed`] within −1…1.
pub(crate) const SIGNED_TO_UNIT: f32 = 1.0 / (1u32 << 31) as f32;

/// The bits read as a signed whole number, within ±2³¹.
#[inline(always)]
pub(crate) fn signed<S: Simd>(bits: S::u32s) -> S::f32s {
    bits.cast_signed().to_float()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cap_lowers_the_level() {
        assert!(capped(" Scalar").is_fallback() || cfg!(target_arch = "x86_64"));
        assert!(!capped("").is_fallback() || Level::new().is_fallback());
        #[cfg(target_arch = "x86_64")]
        {
            assert!(capped("sse2").as_sse4_2().is_none() && capped("sse2").as_sse2().is_some());
            assert!(capped("sse").as_avx2().is_none());
            assert!(capped("avx2").as_avx512().is_none());
        }
    }
}
