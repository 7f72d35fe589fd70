//! `sough analyze`: measures an audio file.

mod text;

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail};
use sough_analysis::COLORS;
use sough_library::output::Output;
use sough_library::{paths, units};
use sough_picture::{PlotFormat, Reference, SpectrumPlot};
use sough_render::analyze::{Measurement, Report};

use crate::{console, say};

#[derive(clap::Args)]
pub struct Args {
    /// A WAV, FLAC, AIFF, CAF, MP3, Ogg Vorbis or M4A file, or - for standard input
    file: PathBuf,
    /// Print JSON in place of the report
    #[arg(long)]
    json: bool,
    /// Draw the spectrum against the expected falloff
    #[arg(long, value_name = "FILE.png|.svg")]
    plot: Option<PathBuf>,
    /// The frequencies to judge [default: 20-20000]
    #[arg(long, value_name = "LO-HI", value_parser = units::band)]
    band: Option<RangeInclusive<f64>>,
    /// Exit with 1 unless the file has this color, or this slope in dB per octave
    #[arg(long, value_name = "COLOR|SLOPE", value_parser = slope, allow_hyphen_values = true)]
    expect: Option<f64>,
    /// How far a band may stray from the expected slope, beyond its scatter
    #[arg(long, value_name = "DB", default_value = "0.1", requires = "expect")]
    #[arg(value_parser = units::number(0.0..=100.0, &["db"]), allow_hyphen_values = true)]
    tolerance: f64,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let plot = args.plot.as_deref().map(create_plot).transpose()?;
    let measured = console::run(None, |status| Measurement::of(&args.file, args.band, status))?;
    let report = Report::new(&measured, args.expect.map(|slope| (slope, args.tolerance)));
    if let Some((format, mut output)) = plot {
        let name =
            units::printable(Path::new(&report.file).file_name().unwrap_or_default().display());
        let mut plot =
            SpectrumPlot::new(name, report.sample_rate.into(), measured.spectrum.as_ref());
        plot.band = measured.band.clone();
        plot.reference = args.expect.or(report.slope_db_per_octave).map(Reference::slope);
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
        say(format_args!("{} does not have the expected slope", report.file));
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

fn slope(text: &str) -> Result<f64, String> {
    let color = COLORS.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
    let number = || units::number(-48.0..=48.0, &["db", "db/oct", "db/octave"])(text).ok();
    color.map(|&(_, slope)| slope).or_else(number).ok_or_else(|| {
        let names = COLORS.map(|(name, _)| name);
        let hint =
            sough_synth::nearest(text, names).map(|name| format!("; did you mean `{name}`?"));
        let (names, hint) = (names.join(", "), hint.unwrap_or_default());
        format!("it takes {names}, or a slope from -48 to 48 dB per octave{hint}")
    })
}
