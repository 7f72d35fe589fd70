//! The kind of noise in a field, as lines, orbits and modulators read it.

use sough_noise::{Curve, Fractal, Kind, Octave};

use crate::params::Fields;
use crate::params::table::Layer;

/// The choices that make a field of noise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Basis {
    pub kind: Kind,
    pub curve: Curve,
    pub fractal: Fractal,
}

impl Basis {
    pub fn from_values(kind: f32, curve: f32, fractal: f32) -> Self {
        Self {
            kind: Kind::ALL[kind as usize],
            curve: Curve::ALL[curve as usize],
            fractal: Fractal::ALL[fractal as usize],
        }
    }

    pub fn of(layer: Fields<Layer>) -> Self {
        Self::from_values(layer[Layer::Kind], layer[Layer::Curve], layer[Layer::Fractal])
    }

    pub fn octave(self, seed: u64) -> Octave {
        Octave { kind: self.kind, curve: self.curve, fractal: self.fractal, seed }
    }
}
