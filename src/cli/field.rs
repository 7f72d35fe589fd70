//! `sough field`: writes noise or a pixel pattern as a picture or as numbers.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::builder::PossibleValue;
use sough_library::output::Output;
use sough_library::paths;
use sough_library::units::{self, number};
use sough_noise::{Curve, Fractal, Kind, Noise, Pattern};
use sough_picture::{Grid, Source, Style, View};

use crate::parse::one_of;
use crate::say;

/// An `f64` still holds eighths of a cell here.
const FARTHEST: f64 = 1e15;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    /// The picture or table to write, or - for CSV on standard output
    #[arg(short, long, value_name = "FILE.png|.csv")]
    output: PathBuf,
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
    #[arg(value_parser = one_of(views()))]
    view: View,
    /// Draw even the octaves that are finer than a pixel
    #[arg(long)]
    keep_fine: bool,
    /// Shades in each channel of a picture; above 256 it has 16 bits
    #[arg(long, value_name = "N", default_value_t = 256)]
    #[arg(value_parser = units::whole::<u32>(2..=65_536))]
    levels: u32,
    /// The pattern that hides the steps between shades
    #[arg(long, value_name = "K", ignore_case = true)]
    #[arg(value_parser = one_of(Pattern::ALL.iter().map(|&pattern| (pattern.name(), pattern))))]
    dither: Option<Pattern>,
    /// Slices along Z: an animated PNG, or one table after another
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = units::whole::<u32>(1..=100_000))]
    frames: u32,
    /// Cells from one frame to the next [default: the same as --step]
    #[arg(long, value_name = "D", value_parser = number(-1e6..=1e6, &[]))]
    frame_step: Option<f64>,
    /// Frames per second of an animation
    #[arg(long, value_name = "N", default_value_t = 25)]
    #[arg(value_parser = units::whole::<u16>(1..=240))]
    fps: u16,
}

pub fn run(args: Args) -> Result<()> {
    let mut grid = args.grid()?;
    let is_png = match paths::extension(&args.output).as_str() {
        "png" => true,
        "csv" => false,
        _ if paths::is_dash(&args.output) => false,
        _ => bail!("cannot write {}: the name must end in .png or .csv", args.output.display()),
    };
    let mut output = Output::create(&args.output)?;
    if is_png {
        if !args.keep_fine
            && let Some(visible) = grid.drop_fine_octaves()
        {
            say(format_args!(
                "drawing {} of {} octaves, as the rest are finer than a pixel; --keep-fine draws \
                 them all",
                units::rounded(visible.into(), 2),
                args.octaves
            ));
        }
        let mut style = Style::new(args.view);
        (style.levels, style.dither, style.fps) = (args.levels, args.dither, args.fps);
        grid.write_png(&style, &mut output)?;
    } else {
        grid.write_csv(&mut output)?;
    }
    Ok(output.finish()?)
}

impl Args {
    fn grid(&self) -> Result<Grid> {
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
        let source = match self.kind {
            Source::Noise(noise) => Source::Noise(self.shaped(noise)),
            pattern => pattern,
        };
        let mut grid = Grid::new(source, width as usize, height as usize);
        let step = self.step.unwrap_or(grid.steps[0]);
        (grid.dimensions, grid.frames) = (dimensions, self.frames);
        grid.origin[..given].copy_from_slice(&self.origin);
        grid.steps = [step, step, self.frame_step.unwrap_or(step)];
        Ok(grid)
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

fn views() -> impl Iterator<Item = (PossibleValue, View)> {
    View::ALL.iter().map(|&view| (PossibleValue::new(view.name()).help(view.description()), view))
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
