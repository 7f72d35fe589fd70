//! `sough analyze`: measures an audio file.

mod period;
mod plot;
mod report;
mod text;

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use sough_analysis::{DB_PER_OCTAVE, Levels, Loudness, Spectrum, Welch, audible};

use crate::audio::Reader;
use crate::progress::Progress;
use crate::{say, units};
use report::Report;

pub const COLORS: [(&str, f64); 5] = [
    ("white", 0.0),
    ("pink", -DB_PER_OCTAVE),
    ("brown", -2.0 * DB_PER_OCTAVE),
    ("blue", DB_PER_OCTAVE),
    ("violet", 2.0 * DB_PER_OCTAVE),
];

#[derive(clap::Args)]
pub struct Args {
    /// A WAV, FLAC or AIFF file, or - for standard input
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

/// Everything that one pass over a file yields.
struct Measurement {
    reader: Reader,
    levels: Levels,
    lufs: Option<f64>,
    spectrum: Option<Spectrum>,
    /// The range that was asked for.
    asked: RangeInclusive<f64>,
    /// The part of it that can be judged.
    band: RangeInclusive<f64>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let plot = args.plot.as_deref().map(plot::Plot::create).transpose()?;
    let measurement = measure(Reader::open(&args.file)?, args.band)?;
    let report = Report::new(&measurement, args.expect.map(|slope| (slope, args.tolerance)));
    if let Some(plot) = plot {
        plot.draw(&measurement, args.expect.or(report.slope_db_per_octave))?;
    }
    let text = if args.json { serde_json::to_string_pretty(&report)? } else { report.to_string() };
    let printed = writeln!(io::stdout(), "{}", text.trim_end());
    // The verdict must reach a script even if nobody reads the report.
    if report.expected.as_ref().is_some_and(|expected| !expected.met) {
        say(format_args!("{} does not have the expected slope", measurement.reader.name));
        return Ok(ExitCode::FAILURE);
    }
    printed?;
    Ok(ExitCode::SUCCESS)
}

fn measure(mut reader: Reader, band: Option<RangeInclusive<f64>>) -> Result<Measurement> {
    let (rate, layout) = (f64::from(reader.info.rate), reader.info.layout);
    if let Some(band) = &band {
        let (low, top) = (*band.start(), rate / 2.0);
        ensure!(low < top, "--band starts at {low} Hz, but {} only reaches {top} Hz", reader.name);
    }
    let mut levels = Levels::new(layout.channels.into());
    let mut loudness = Loudness::new(rate, &layout.loudness_weights());
    let mut welch = Welch::new(rate, layout.channels.into());
    let mut progress = Progress::new("Analyzing", reader.info.frames, reader.info.rate);
    while let Some(block) = reader.next()? {
        levels.push(block);
        loudness.push(block);
        welch.push(block);
        progress.advance(block[0].len());
    }
    let asked = band.map_or(audible(rate), |band| *band.start()..=band.end().min(rate / 2.0));
    let spectrum = welch.spectrum();
    let band = match (&spectrum, period::recorded(&reader.info)) {
        (Some(spectrum), Some(frames)) => {
            period::resolved(spectrum, asked.clone(), rate / f64::from(frames))
        }
        _ => asked.clone(),
    };
    Ok(Measurement { reader, levels, lufs: loudness.lufs(), spectrum, asked, band })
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

/// The color whose slope is within `slack` of `slope`.
fn color_name(slope: f64, slack: f64) -> Option<&'static str> {
    COLORS.iter().find(|(_, exact)| (exact - slope).abs() <= slack).map(|&(name, _)| name)
}
