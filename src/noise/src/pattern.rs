//! Patterns defined on whole pixels, for dithering and for jittering samples.

use std::f64::consts::TAU;

use crate::choice::choice;

choice! {
    /// A pattern within −1…1 on whole pixels. It has no seed, and is computed in double precision.
    Pattern {
        /// White-looking noise from two quadratic steps.
        #[default]
        Hash = "hash",
        /// A checkerboard, with +1 where x + y is even.
        Checker = "checker",
        /// Jimenez's interleaved gradient noise: any 3 × 3 pixels spread well over the range.
        Ign = "ign",
    }
}

impl Pattern {
    /// The value at a pixel.
    pub fn at_2d(self, [x, y]: [i64; 2]) -> f32 {
        let unit = match self {
            Self::Hash => {
                let (u, v) = (x as f64 / 4320.0 + 0.25, y as f64 / 4320.0);
                let r = frac(3571.0 * (u * u + v * v));
                frac(3571.0 * (2.0 * r * r))
            }
            Self::Checker => f64::from((x ^ y) & 1 == 0),
            Self::Ign => ign(x, y),
        };
        (2.0 * unit - 1.0) as f32
    }

    /// The value at a pixel of a frame. Only `Checker` changes with the frame: it rises on odd
    /// ones and falls on even ones, which makes four even levels.
    pub fn at_3d(self, [x, y, frame]: [i64; 3]) -> f32 {
        let still = self.at_2d([x, y]);
        match self {
            Self::Checker => (still + if frame & 1 == 1 { 0.5 } else { -0.5 }) / 1.5,
            Self::Hash | Self::Ign => still,
        }
    }

    /// The angle, 0…2π, by which `Ign` turns a pixel's set of sample offsets.
    pub fn ign_rotation([x, y]: [i64; 2]) -> f32 {
        (TAU * ign(x, y)) as f32
    }
}

fn ign(x: i64, y: i64) -> f64 {
    frac(52.982_918_9 * frac(0.067_110_56 * x as f64 + 0.005_837_15 * y as f64))
}

fn frac(value: f64) -> f64 {
    value - libm::floor(value)
}
