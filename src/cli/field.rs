//! `sough field`: writes noise or a pixel pattern as a picture or as numbers.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::builder::PossibleValue;
use sough_audio::output::Output;
use sough_audio::paths;
use sough_noise::Pattern;
use sough_picture::{Grid, Source, Style, View};
use sough_support::units::{self, number};

use crate::say;
use crate::shape::{self, Shape};
use sough_render::{ThreadLimit, one_of};

/// An `f64` still holds eighths of a cell here.
const FARTHEST: f64 = 1e15;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    /// The picture or table to write, or - for CSV on standard output
    #[arg(short, long, value_name = "FILE.png|.csv")]
    output: PathBuf,
    #[command(flatten)]
    shape: Shape,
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
    /// Make opposite edges meet with no seam, and the frames loop
    #[arg(long)]
    tile: bool,
    /// How a picture shows the values
    #[arg(long, value_name = "V", default_value = "gray", ignore_case = true)]
    #[arg(value_parser = one_of(View::ALL.map(|(view, name, help)| (PossibleValue::new(name).help(help), view))))]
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
    #[command(flatten)]
    threads: ThreadLimit,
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
                args.shape.octaves
            ));
        }
        let mut style = Style::new(args.view);
        (style.levels, style.dither, style.fps) = (args.levels, args.dither, args.fps);
        grid.write_png(&style, &mut output)?;
    } else {
        grid.write_csv(&mut output)?;
    }
    grid.tile().inspect(shape::report_rounding);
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
        ensure!(!self.tile || matches!(self.shape.source(), Source::Noise(_)), shape::NO_TILE);
        let given = self.origin.len();
        ensure!(
            given <= dimensions,
            "--origin has {given} coordinates, but the field is {dimensions}D"
        );

        let (width, height) = self.size.unwrap_or((if dimensions == 1 { 1024 } else { 512 }, None));
        let height = height.unwrap_or(if dimensions == 1 { 256 } else { width });
        let mut grid = Grid::new(self.shape.source(), width as usize, height as usize);
        let step = self.step.unwrap_or(grid.steps[0]);
        (grid.dimensions, grid.frames, grid.is_tile) = (dimensions, self.frames, self.tile);
        grid.origin[..given].copy_from_slice(&self.origin);
        grid.steps = [step, step, self.frame_step.unwrap_or(step)];
        grid.threads = self.threads.limit;
        Ok(grid)
    }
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
