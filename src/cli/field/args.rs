//! The flags of `sough field`, and the grid that they describe.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use sough_library::units;
use sough_noise::{Curve, Fractal, Kind, Noise, Pattern};

use super::grid::{Grid, Source};
use super::views::View;
use crate::units::number;

/// 8192 × 8192
pub(super) const MAX_FRAME_POINTS: u64 = 1 << 26;
const MAX_POINTS: u64 = 1 << 30;
/// An `f64` still holds eighths of a cell here.
const FARTHEST: f64 = 1e15;
const DEFAULT_STEP: f64 = 1.0 / 64.0;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    /// The picture or table to write, or - for CSV on standard output
    #[arg(short, long, value_name = "FILE.png|.csv")]
    pub(super) output: PathBuf,
    /// A noise, or one of the pixel patterns hash, checker and ign
    #[arg(long, value_name = "K", ignore_case = true, value_parser = one_of(kinds()))]
    kind: Source,
    /// 1 is a line, 2 a plane, 3 a slice of space [default: 2, or 3 with a Z or --frames]
    #[arg(long, value_name = "1|2|3", value_parser = units::whole::<u8>(1..=3))]
    dims: Option<u8>,
    /// In pixels or values [default: 512x512, or 1024x256 in 1D]
    #[arg(long, value_name = "W[xH]", value_parser = size)]
    size: Option<(u32, Option<u32>)>,
    /// The position of the first pixel, in cells [default: 0]
    #[arg(long, value_name = "X[,Y[,Z]]", allow_hyphen_values = true, value_delimiter = ',')]
    #[arg(value_parser = number(-FARTHEST..=FARTHEST, &[]))]
    origin: Vec<f64>,
    /// Cells from one pixel to the next [default: 0.015625, or 1 for a pattern]
    #[arg(long, value_name = "D", value_parser = number(1e-12..=1e6, &[]))]
    step: Option<f64>,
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
    /// How a picture shows the values
    #[arg(long, value_name = "V", default_value = "gray", ignore_case = true)]
    pub(super) view: View,
    /// Draw even the octaves that are finer than a pixel
    #[arg(long)]
    pub(super) keep_fine: bool,
    /// Shades in each channel of a picture; above 256 it has 16 bits
    #[arg(long, value_name = "N", default_value_t = 256)]
    #[arg(value_parser = units::whole::<u32>(2..=65_536))]
    pub(super) levels: u32,
    /// The pattern that hides the steps between shades
    #[arg(long, value_name = "K", ignore_case = true)]
    #[arg(value_parser = one_of(Pattern::ALL.iter().map(|&pattern| (pattern.name(), pattern))))]
    pub(super) dither: Option<Pattern>,
    /// Slices along Z: an animated PNG, or one table after another
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = units::whole::<u32>(1..=100_000))]
    pub(super) frames: u32,
    /// Cells from one frame to the next [default: the same as --step]
    #[arg(long, value_name = "D", value_parser = number(-1e6..=1e6, &[]))]
    frame_step: Option<f64>,
    /// Frames per second of an animation
    #[arg(long, value_name = "N", default_value_t = 25)]
    #[arg(value_parser = units::whole::<u16>(1..=240))]
    pub(super) fps: u16,
}

impl Args {
    pub(super) fn grid(&self) -> Result<Grid> {
        let needs_depth = self.origin.len() > 2 || self.frames > 1;
        let dimensions = self.dims.map_or(if needs_depth { 3 } else { 2 }, usize::from);
        ensure!(
            dimensions == 3 || self.frames == 1,
            "--frames moves along Z, so it needs --dims 3"
        );
        let given = self.origin.len();
        ensure!(
            given <= dimensions,
            "--origin has {given} coordinates, but the field is {dimensions}D"
        );

        let (width, height) = self.size.unwrap_or((if dimensions == 1 { 1024 } else { 512 }, None));
        let height = height.unwrap_or(if dimensions == 1 { 256 } else { width });
        let points = u64::from(width) * if dimensions == 1 { 1 } else { u64::from(height) };
        ensure!(
            points <= MAX_FRAME_POINTS,
            "--size asks for {points} points; the most is {MAX_FRAME_POINTS}, such as 8192x8192"
        );
        let most_frames = MAX_POINTS / points;
        ensure!(
            u64::from(self.frames) <= most_frames,
            "--frames can be at most {most_frames} at this size"
        );

        let (source, usual_step) = match self.kind {
            Source::Noise(noise) => (Source::Noise(self.shaped(noise)), DEFAULT_STEP),
            pattern => (pattern, 1.0),
        };
        let step = self.step.unwrap_or(usual_step);
        Ok(Grid {
            source,
            dimensions,
            origin: std::array::from_fn(|axis| self.origin.get(axis).copied().unwrap_or(0.0)),
            steps: [step, step, self.frame_step.unwrap_or(step)],
            width: width as usize,
            height: height as usize,
        })
    }

    fn shaped(&self, noise: Noise) -> Noise {
        Noise {
            curve: self.curve,
            fractal: self.fractal,
            seed: self.seed,
            octaves: self.octaves as f32,
            lacunarity: self.lacunarity as f32,
            roughness: self.roughness as f32,
            warp: self.warp as f32,
            ..noise
        }
    }
}

fn kinds() -> impl Iterator<Item = (&'static str, Source)> {
    let noises = Kind::ALL.iter().map(|&kind| (kind.name(), Source::Noise(Noise::new(kind, 0))));
    noises.chain(Pattern::ALL.iter().map(|&pattern| (pattern.name(), Source::Pattern(pattern))))
}

/// A parser that lists the names in the help, and suggests the nearest to a wrong one.
fn one_of<T: Copy + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    let choices: Vec<_> = choices.into_iter().collect();
    PossibleValuesParser::new(choices.iter().map(|(name, _)| *name)).map(move |typed| {
        let choice = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&typed));
        choice.expect("clap has checked the name").1
    })
}

fn size(text: &str) -> Result<(u32, Option<u32>), &'static str> {
    let side = |side: &str| side.trim().parse().ok().filter(|&side: &u32| side > 0);
    let size = match text.split_once(['x', 'X', '×']) {
        Some((width, height)) => side(width).zip(side(height).map(Some)),
        None => side(text).map(|width| (width, None)),
    };
    size.ok_or(
        "write a width, or a width and a height, such as 512 or 640x480, up to 8192x8192 in area",
    )
}
