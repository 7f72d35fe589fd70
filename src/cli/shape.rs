//! The flags that shape a field, which `field` and `shader` share.

use sough_noise::{Curve, Fractal, Kind, Noise, Pattern, Tile};
use sough_picture::Source;
use sough_support::units::{self, number};

use crate::say;
use sough_render::one_of;

pub const NO_TILE: &str =
    "--tile wraps a lattice, and the patterns hash, checker and ign have none";

#[derive(clap::Args)]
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
    pub octaves: f64,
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

/// Says which frequencies were rounded so that whole cells fit.
pub fn report_rounding(tile: &Tile) {
    for (octave, factors) in (1..).zip(tile.stretches()) {
        let changes =
            factors.iter().zip(["X", "Y", "Z"]).filter(|(it, _)| (*it - 1.0).abs() >= 5e-4);
        let changes: Vec<_> =
            changes.map(|(it, axis)| format!("{} along {axis}", units::rounded(*it, 3))).collect();
        if !changes.is_empty() {
            let changes = changes.join(" and ");
            say(format_args!(
                "to tile, octave {octave} is rounded to its frequency times {changes}"
            ));
        }
    }
}
