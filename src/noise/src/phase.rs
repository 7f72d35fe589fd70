//! Fixed-point positions, which keep their precision however far they travel.

use std::ops::{Add, Mul, Sub};

/// A position or step in cells: 64 whole bits and 64 fractional bits. Arithmetic wraps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Phase(pub i128);

const ONE_CELL: f64 = (1u128 << 64) as f64;

impl Phase {
    /// Exact down to 2⁻⁶⁴ of a cell. It saturates at ±2⁶³ cells, and NaN gives 0.
    #[inline]
    pub fn from_f64(cells: f64) -> Self {
        // Two 64-bit conversions are single instructions, whereas one of 128 bits is a long call.
        let whole = cells.abs() as i64;
        let fraction = ((cells.abs() - whole as f64) * ONE_CELL) as u64;
        let size = i128::from(whole) << 64 | i128::from(fraction);
        Self(if cells < 0.0 { -size } else { size })
    }

    /// The nearest `f64`, in cells.
    #[inline]
    pub fn to_f64(self) -> f64 {
        self.0 as f64 / ONE_CELL
    }

    /// The cell that holds this position: its floor.
    #[inline]
    pub const fn cell(self) -> i64 {
        (self.0 >> 64) as i64
    }

    /// How far into its cell this position lies: at least 0 and below 1, in steps of 2⁻²⁴.
    #[inline]
    pub const fn fraction(self) -> f32 {
        (self.0 as u64 >> 40) as i32 as f32 / (1 << 24) as f32
    }

    /// The product of two fixed-point numbers, rounded down to 2⁻⁶⁴.
    pub(crate) fn times(self, factor: Self) -> Self {
        let fraction = u128::from(self.0 as u64);
        let small = (fraction * u128::from(factor.0 as u64)) >> 64;
        factor * self.cell() + Self(fraction as i128) * factor.cell() + Self(small as i128)
    }
}

impl Add for Phase {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Sub for Phase {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

impl Mul<i64> for Phase {
    type Output = Self;

    #[inline]
    fn mul(self, count: i64) -> Self {
        Self(self.0.wrapping_mul(i128::from(count)))
    }
}
