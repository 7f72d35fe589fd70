//! `sough analyze`: measures an audio file.

mod text;

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use sough_analysis::COLORS;
use sough_audio::output::Output;
use sough_audio::{Audio, Inputs, paths};
use sough_library::{Library, Scale, read_curve, table_and_scale};
use sough_picture::{PlotFormat, Reference, SpectrumPlot};
use sough_render::analyze::{Measurement, Report, Target};
use sough_support::units;

use crate::{console, say};

#[derive(clap::Args)]
pub struct Args {
    /// An audio or video file, or - for standard input
    file: PathBuf,
    /// Print JSON in place of the report
    #[arg(long)]
    json: bool,
    /// Draw the spectrum against the expected one
    #[arg(long, value_name = "FILE.png|.svg")]
    plot: Option<PathBuf>,
    /// The frequencies to judge [default: 20-20000]
    #[arg(long, value_name = "LO-HI", value_parser = units::band)]
    band: Option<RangeInclusive<f64>>,
    /// Exit with 1 unless the file has this color, this slope in dB per octave, or the spectrum of this preset or table
    #[arg(long, value_name = "COLOR|SLOPE", allow_hyphen_values = true)]
    expect: Option<String>,
    /// How far a band may stray from what is expected, beyond its scatter
    #[arg(long, value_name = "DB", default_value = "0.1", requires = "expect")]
    #[arg(value_parser = units::number(0.0..=100.0, &["db"]), allow_hyphen_values = true)]
    tolerance: f64,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut inputs = Inputs::default();
    inputs.add("audio", &args.file);
    let target = args.expect.as_deref().map(|text| target(text, &mut inputs));
    let target = target.transpose().context("--expect")?;
    args.plot.iter().try_for_each(|path| inputs.protect_from(path))?;
    let plot = args.plot.as_deref().map(create_plot).transpose()?;
    let measured =
        console::run(None, |status| Measurement::of(&Audio::File(args.file), args.band, status))?;
    let report = Report::new(&measured, target.as_ref().map(|target| (target, args.tolerance)));
    if let Some((format, mut output)) = plot {
        let name = short_name(&report.file);
        let mut plot =
            SpectrumPlot::new(name, report.sample_rate.into(), measured.spectrum.as_ref());
        plot.band = measured.band.clone();
        plot.reference = match target.as_ref().zip(args.expect.as_ref()) {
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

fn target(text: &str, inputs: &mut Inputs) -> Result<Target> {
    let color = COLORS.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
    let number = units::number(f64::MIN..=f64::MAX, &["db", "db/oct", "db/octave"])(text).ok();
    if let Some(slope) = color.map(|&(_, slope)| slope).or(number) {
        ensure!(slope.abs() <= 48.0, "it takes a slope from -48 to 48 dB per octave");
        return Ok(Target::Slope(slope));
    }
    let (path, scale) = table_and_scale(text);
    let path = path.as_path();
    ensure!(
        scale != Some(Scale::Absolute),
        "it judges only a spectrum's shape; write `:density`, and name the frequencies with --band"
    );
    inputs.add("expected spectrum", path);
    if !["toml", ""].contains(&paths::extension(path).as_str()) && path.exists() {
        let curve = read_curve(path, scale)?;
        say(format_args!("note: {}", curve.reading));
        return Ok(Target::Table(curve.points));
    }
    let colors = COLORS.map(|(name, _)| name).join(", ");
    let preset = Library::user().load(path);
    let preset =
        preset.with_context(|| format!("it takes {colors}, a slope, a preset or a table"))?;
    console::run(None, |status| Target::of_sound(&preset, status))
}
