//! `sough field`: writes noise or a pixel pattern as a picture or as numbers.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::builder::PossibleValue;
use sough_audio::output::Output;
use sough_audio::paths;
use sough_noise::Pattern;
use sough_picture::{FieldOptions, Style, View, roundings};
use sough_support::{one_of, units};

use crate::say;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    /// The picture or table to write, or - for CSV on standard output
    #[arg(short, long, value_name = "FILE.png|.csv")]
    output: PathBuf,
    #[command(flatten)]
    field: FieldOptions,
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
    /// Frames per second of an animation
    #[arg(long, value_name = "N", default_value_t = 25)]
    #[arg(value_parser = units::whole::<u16>(1..=240))]
    fps: u16,
}

pub fn run(args: Args) -> Result<()> {
    let mut grid = args.field.grid()?;
    let is_png = match paths::extension(&args.output).as_str() {
        "png" => true,
        "csv" => false,
        _ if paths::is_dash(&args.output) => false,
        _ => bail!("cannot write {}: the name must end in .png or .csv", args.output.display()),
    };
    let mut output = Output::create(&args.output)?;
    if is_png {
        if !args.keep_fine
            && let Some([visible, all]) = grid.drop_fine_octaves()
        {
            say(format_args!(
                "drawing {} of {} octaves, as the rest are finer than a pixel; --keep-fine draws \
                 them all",
                units::rounded(visible.into(), 2),
                units::rounded(all.into(), 2)
            ));
        }
        let mut style = Style::new(args.view);
        (style.levels, style.dither, style.fps) = (args.levels, args.dither, args.fps);
        grid.write_png(&style, &mut output)?;
    } else {
        grid.write_csv(&mut output)?;
    }
    grid.tile().iter().flat_map(roundings).for_each(say);
    Ok(output.finish()?)
}
