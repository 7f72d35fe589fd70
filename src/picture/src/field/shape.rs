//! The options that shape a field, which `field` and `shader` share.

use sough_noise::{Curve, Fractal, Kind, Noise, Pattern, Tile};
use sough_support::one_of;
use sough_support::units::{self, number};

use super::Source;

/// The kind of a field, and its octaves.
#[derive(Clone, Debug, clap::Args)]
pub struct Shape {
    /// A noise, or one of the pixel patterns hash, checker and ign
    #[arg(long, value_name = "K", ignore_case = true, value_parser = one_of(kinds()))]
    kind: Source,
    /// Each seed is another field
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The blend between lattice points of value, gradient and perlin
    #[arg(long, value_name = "C", default_value = "quintic", ignore_case = true)]
    #[arg(value_parser = one_of(Curve::ALL.iter().map(|&curve| (curve.name(), curve))))]
    curve: Curve,
    /// How each octave is folded
    #[arg(long, value_name = "F", default_value = "fbm", ignore_case = true)]
    #[arg(value_parser = one_of(Fractal::ALL.iter().map(|&fractal| (fractal.name(), fractal))))]
    fractal: Fractal,
    /// Up to 16; a fraction fades the last one in
    #[arg(long, value_name = "N", default_value_t = 1.0, value_parser = number(1.0..=16.0, &[]))]
    octaves: f64,
    /// Each octave's frequency over that of the one before
    #[arg(long, value_name = "L", default_value_t = 2.0, value_parser = number(1.0..=4.0, &[]))]
    lacunarity: f64,
    /// Each octave's amplitude over that of the one before
    #[arg(long, value_name = "R", default_value_t = 0.5, value_parser = number(0.0..=2.0, &[]))]
    roughness: f64,
    /// The farthest that a second field moves each coordinate, in cells
    #[arg(long, value_name = "W", default_value_t = 0.0, value_parser = number(0.0..=1000.0, &[]))]
    warp: f64,
}

impl Shape {
    /// The field.
    pub fn source(&self) -> Source {
        let Source::Noise(noise) = self.kind else { return self.kind };
        Source::Noise(Noise {
            curve: self.curve,
            fractal: self.fractal,
            seed: self.seed,
            octaves: self.octaves as f32,
            lacunarity: self.lacunarity as f32,
            roughness: self.roughness as f32,
            warp: self.warp as f32,
            ..noise
        })
    }
}

fn kinds() -> impl Iterator<Item = (&'static str, Source)> {
    let noises = Kind::ALL.iter().map(|&kind| (kind.name(), Source::Noise(Noise::new(kind, 0))));
    noises.chain(Pattern::ALL.iter().map(|&pattern| (pattern.name(), Source::Pattern(pattern))))
}

/// A sentence for each octave whose frequency was rounded so that whole cells fit.
pub fn roundings(tile: &Tile) -> Vec<String> {
    let sentence = |(octave, factors): (u32, &[f64])| {
        let changes =
            factors.iter().zip(["X", "Y", "Z"]).filter(|(it, _)| (*it - 1.0).abs() >= 5e-4);
        let changes = changes.map(|(it, axis)| format!("{} along {axis}", units::rounded(*it, 3)));
        let changes = Vec::from_iter(changes).join(" and ");
        (!changes.is_empty()).then(|| {
            format!("to tile, octave {octave} is rounded to its frequency times {changes}")
        })
    };
    (1..)
        .zip(tile.stretches())
        .filter_map(|(octave, factors)| sentence((octave, factors)))
        .collect()
}
