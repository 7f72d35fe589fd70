//! `sough field`: writes noise or a pixel pattern as a picture or as numbers.

mod args;
mod flow;
mod grid;
mod picture;
mod plot;
mod views;

use std::io::{BufWriter, Write};

use anyhow::{Result, bail, ensure};
use sough_noise::Noise;

pub use self::args::Args;
use self::args::MAX_FRAME_POINTS;
use self::grid::{Grid, Source};
use self::picture::Picture;
use self::views::View;
use crate::output::Output;
use crate::paths;
use crate::say;

/// The longest side that common viewers open.
const MAX_SIDE: usize = 65_535;

pub fn run(args: Args) -> Result<()> {
    let grid = args.grid()?;
    match paths::extension(&args.output).as_str() {
        "png" => write_png(&args, grid),
        "csv" => write_csv(&args, &grid),
        _ if paths::is_dash(&args.output) => write_csv(&args, &grid),
        _ => bail!("cannot write {}: the name must end in .png or .csv", args.output.display()),
    }
}

fn write_csv(args: &Args, grid: &Grid) -> Result<()> {
    let mut csv = BufWriter::with_capacity(1 << 16, Output::create(&args.output)?);
    let mut row = vec![0.0; grid.width];
    let rows = if grid.dimensions == 1 { 1 } else { grid.height };
    for frame in 0..args.frames {
        for y in 0..rows {
            grid.read([0, y as i64, frame.into()], &mut row);
            for (x, value) in row.iter().enumerate() {
                // Adding 0 turns −0 into 0.
                write!(csv, "{}{}", value + 0.0, if x + 1 < row.len() { ',' } else { '\n' })?;
            }
        }
    }
    csv.into_inner().map_err(|failure| failure.into_error())?.finish()
}

fn write_png(args: &Args, mut grid: Grid) -> Result<()> {
    ensure!(
        grid.width.max(grid.height) <= MAX_SIDE
            && (grid.width * grid.height) as u64 <= MAX_FRAME_POINTS,
        "a picture has at most {MAX_SIDE} pixels on a side and {MAX_FRAME_POINTS} in all; \
         lower --size, or write a .csv file"
    );
    ensure!(
        grid.dimensions > 1 || matches!(args.view, View::Gray | View::Color),
        "a 1D field is a line plot, in --view gray or color; this view needs --dims 2 or 3"
    );
    if let Source::Noise(noise) = &mut grid.source
        && !args.keep_fine
    {
        fade_fine_octaves(noise, grid.steps[0]);
    }
    let mut output = Output::create(&args.output)?;
    let mut picture = Picture::new(&grid, args);
    let mut png = picture.encoder(&mut output, args.fps)?;
    for frame in 0..args.frames {
        picture.frame = frame.into();
        args.view.paint(&grid, &mut picture);
        png.write_image_data(picture.bytes()).map_err(picture::plain)?;
    }
    png.finish().map_err(picture::plain)?;
    output.finish()
}

/// An octave fades as its cells shrink toward one pixel, where it would be white noise.
fn fade_fine_octaves(noise: &mut Noise, step: f64) {
    let visible = (libm::log(step.recip()) / libm::log(noise.lacunarity.into())).max(1.0) as f32;
    if noise.lacunarity > 1.0 && visible < noise.octaves {
        say(format_args!(
            "drawing {} of {} octaves, as the rest are finer than a pixel; --keep-fine draws them all",
            crate::units::rounded(visible.into(), 2),
            noise.octaves
        ));
        noise.octaves = visible;
    }
}
