//! Everything that decides one cycle of an orbit.

use std::f32::consts::TAU;

use sough_noise::{Curve, Fractal, Kind, Noise, hash};

use crate::params::Fields;
use crate::params::table::Layer;
use crate::source::basis::Basis;

/// The most and the fewest points that are read around the circle.
pub const POINTS: usize = 1024;
pub const FEWEST_POINTS: usize = 256;
/// Points for each cell of the finest octave.
const POINTS_PER_CELL: f32 = 3.5;
/// Octaves with more cells than this around the circle fall between the points, and are left out.
const MOST_CELLS: f32 = 400.0;
/// Cells by which `warp` at 1 can move a point.
const WARP_CELLS: f32 = 2.0;

#[derive(Clone, Copy, PartialEq)]
pub struct CycleShape {
    pub basis: Basis,
    pub seed: u64,
    pub octaves: f32,
    pub lacunarity: f32,
    pub roughness: f32,
    pub warp: f32,
    pub radius: f32,
    pub body: f32,
    /// The circle's middle, before the seed's own offset. The last coordinate is the drift.
    pub center: [f64; 3],
    /// The number, not always whole, of the first harmonic that must be silent.
    pub band: f32,
    /// Where a low sample rate has lowered `band`, what it would be otherwise. The power of the
    /// harmonics between the two is then lost, down to `white_trim` of the whole.
    pub full_band: f32,
    pub white_trim: f32,
}

impl CycleShape {
    /// The cycle that a layer's parameters ask for, before any drift.
    pub fn of(layer: Fields<Layer>, seed: u64) -> Self {
        Self {
            basis: Basis::of(layer),
            seed,
            octaves: layer[Layer::Octaves],
            lacunarity: layer[Layer::Lacunarity],
            roughness: layer[Layer::Roughness],
            warp: layer[Layer::Warp],
            radius: layer[Layer::Radius],
            body: layer[Layer::Body],
            center: [0.0; 3],
            band: f32::MAX,
            full_band: 0.0,
            white_trim: 1.0,
        }
    }

    /// It without what is done to the harmonics, which leaves what is read from the field.
    pub fn circle(&self) -> Self {
        Self { body: 0.0, band: f32::MAX, full_band: 0.0, white_trim: 1.0, ..*self }
    }

    /// The field, and where in it the circle's middle lies.
    pub fn field(&self) -> (Noise, [f64; 3]) {
        let mut noise = Noise::new(self.basis.kind, self.seed);
        let resolved =
            1.0 + libm::logf(MOST_CELLS / (TAU * self.radius)) / libm::logf(self.lacunarity);
        (noise.curve, noise.fractal) = (self.basis.curve, self.basis.fractal);
        (noise.octaves, noise.lacunarity) = (self.octaves.min(resolved), self.lacunarity);
        (noise.roughness, noise.warp) = (self.roughness, self.warp * WARP_CELLS);
        let offset = |axis: usize| f64::from(hash::unit(self.seed, axis as i64));
        (noise, std::array::from_fn(|axis| self.center[axis] + offset(axis)))
    }

    /// Points enough for the finest octave. Where the field has creases, whose harmonics go on and
    /// on, also enough for all that can be heard.
    pub fn points(&self) -> usize {
        let Basis { kind, curve, fractal } = self.basis;
        let cells = TAU
            * self.radius
            * (1.0 + self.warp)
            * libm::powf(self.lacunarity, self.octaves.ceil() - 1.0);
        let smooth = match kind {
            Kind::Value | Kind::Gradient | Kind::Perlin => {
                matches!(curve, Curve::Cubic | Curve::Quintic)
            }
            Kind::Simplex | Kind::OpenSimplex => true,
            _ => false,
        };
        let for_creases = if smooth && fractal == Fractal::Fbm { 0.0 } else { 2.0 * self.band };
        let wanted =
            if kind == Kind::White { f32::MAX } else { (POINTS_PER_CELL * cells).max(for_creases) };
        (wanted as usize).clamp(FEWEST_POINTS, POINTS).next_power_of_two()
    }

    /// The highest harmonic that sounds.
    pub fn harmonics(&self) -> usize {
        (self.band as usize).clamp(1, self.points() / 2 - 1)
    }
}
