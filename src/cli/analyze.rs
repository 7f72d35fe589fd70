//! `sough analyze`: measures an audio file.

mod text;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail};
use sough_audio::output::Output;
use sough_audio::{Audio, Inputs, paths};
use sough_picture::{PlotFormat, Reference, SpectrumPlot};
use sough_render::analyze::{Analyze, Measurement, Target};

use crate::{console, say};

#[derive(clap::Args)]
#[command(mut_arg("tolerance", |arg| arg.requires("expect")))]
pub struct Args {
    /// An audio or video file, or - for standard input
    file: PathBuf,
    /// Print JSON in place of the report
    #[arg(long)]
    json: bool,
    /// Draw the spectrum against the expected one
    #[arg(long, value_name = "FILE.png|.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    analyze: Analyze,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut inputs = Inputs::default();
    inputs.add("audio", &args.file);
    let target = console::run(None, |status| args.analyze.target(&mut inputs, status))?;
    args.plot.iter().try_for_each(|path| inputs.protect_from(path))?;
    let plot = args.plot.as_deref().map(create_plot).transpose()?;
    let (audio, band) = (Audio::File(args.file), args.analyze.band.clone());
    let measured = console::run(None, |status| Measurement::of(&audio, band, status))?;
    let report = args.analyze.report(&measured, target.as_ref());
    if let Some((format, mut output)) = plot {
        let name = short_name(&report.file);
        let mut plot =
            SpectrumPlot::new(name, report.sample_rate.into(), measured.spectrum.as_ref());
        plot.band = measured.band.clone();
        plot.reference = match target.as_ref().zip(args.analyze.expect.as_ref()) {
            None => report.slope_db_per_octave.map(Reference::slope),
            Some((Target::Slope(slope), _)) => Some(Reference::slope(*slope)),
            Some((curve, name)) => {
                Some(Reference::curve(short_name(name), curve.density(&measured)))
            }
        };
        output.write_all(&plot.draw(format)?)?;
        output.finish()?;
    }
    let text = if args.json {
        for flaw in measured.reader.flaws() {
            say(format_args!("warning: {}: {flaw}", report.file));
        }
        serde_json::to_string_pretty(&report)?
    } else {
        text::Text(&report).to_string()
    };
    let printed = writeln!(io::stdout(), "{}", text.trim_end());
    // The verdict must reach a script even if nobody reads the report.
    if report.expected.as_ref().is_some_and(|expected| !expected.met) {
        let what = if let Some(Target::Slope(_)) = target { "slope" } else { "spectrum" };
        say(format_args!("{} does not have the expected {what}", report.file));
        return Ok(ExitCode::FAILURE);
    }
    printed?;
    Ok(ExitCode::SUCCESS)
}

/// Opens a plot's file. Call it before the audio is read, so that a bad name costs no time.
pub fn create_plot(path: &Path) -> Result<(PlotFormat, Output)> {
    let format = match paths::extension(path).as_str() {
        "png" => PlotFormat::Png,
        "svg" => PlotFormat::Svg,
        _ => bail!("cannot write {}: a plot's name ends in .png or .svg", path.display()),
    };
    Ok((format, Output::create(path)?))
}

fn short_name(path: &str) -> String {
    sough_support::printable(Path::new(path).file_name().unwrap_or_default().display())
}
