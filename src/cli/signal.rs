//! `sough signal`: test signals with exact spectra, for measuring equipment and rooms.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::builder::PossibleValue;
use sough_library::units;
use sough_render::audio::{Format, Layout};
use sough_render::signal::{Kind, PERIODS, Signal, Speakers};
use sough_render::{Length, RecipeJob};

use crate::destination::FileArgs;
use crate::{console, destination, parse};

#[derive(clap::Args)]
pub struct Args {
    #[arg(ignore_case = true, value_parser = parse::one_of(kinds()))]
    #[arg(required_unless_present = "from", conflicts_with = "from")]
    name: Option<Kind>,
    /// Start from the recipe in a file that this command made
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// The .wav, .flac or .ogg file to write, or - for WAV on standard output
    #[arg(short, long, value_name = "FILE.wav|-")]
    output: PathBuf,
    /// The length, or inf for a pipe without end [default: whole periods, at least 10 s]
    #[arg(short, long, value_name = "TIME|inf", allow_hyphen_values = true)]
    #[arg(value_parser = Length::parse)]
    duration: Option<Length>,
    /// The sample rate, from 8000 to 384000 [default: 48000]
    #[arg(long, value_name = "HZ", value_parser = units::sample_rate)]
    rate: Option<u32>,
    /// The number of channels, up to 64 [default: 2]
    #[arg(long, value_name = "N", value_parser = parse::channels)]
    channels: Option<u16>,
    /// Sound only this channel, counted from 1, or each in turn [default: all at once]
    #[arg(long, value_name = "N|each", value_parser = speakers)]
    channel: Option<Speakers>,
    /// Dithered integers of 16, 24 or 32 bits, or floats [default: s24]
    #[arg(long, ignore_case = true, value_parser = parse::format())]
    format: Option<Format>,
    #[command(flatten)]
    file: FileArgs,
    /// The samples after which the signal repeats [default: 65536 for the periodic signals]
    #[arg(long, value_name = "N", value_parser = units::whole(PERIODS))]
    period: Option<u32>,
    /// The frequencies to fill [default: 10-22400, and 500-2000 for band-pink]
    #[arg(long, value_name = "LO-HI", value_parser = units::band)]
    band: Option<RangeInclusive<f64>>,
    /// Keep all of band-pink's power inside its band
    #[arg(long)]
    steep: bool,
    /// The highest crest factor of the samples [default: 6, and 12 for smpte and band-pink]
    #[arg(long, value_name = "DB", value_parser = units::number(3.0..=20.0, &["db"]))]
    crest: Option<f64>,
    /// The level in dBFS of each channel that sounds [default: -20, and -21.5 for smpte]
    #[arg(long, value_name = "DB", value_parser = units::level, allow_hyphen_values = true)]
    rms: Option<f64>,
    /// Picks other phases for the same spectrum [default: 1]
    #[arg(long, value_name = "N", value_parser = parse::seed)]
    seed: Option<u32>,
}

pub fn run(args: Args) -> Result<()> {
    let mut signal = match args.from.map(|path| RecipeJob::read(&path, &args.output)).transpose()? {
        Some(RecipeJob::Signal(signal)) => signal,
        Some(_) => bail!("that file holds a preset and no test signal; use `sough render --from`"),
        None => Signal::new(args.name.context("name a signal")?),
    };
    signal.length = args.duration.or(signal.length);
    signal.rate = args.rate.unwrap_or(signal.rate);
    signal.layout = args.channels.map_or(signal.layout, Layout::usual);
    signal.speakers = args.channel.unwrap_or(signal.speakers);
    signal.format = args.format.unwrap_or(signal.format);
    signal.period = args.period.or(signal.period);
    signal.band = args.band.or(signal.band);
    signal.steep |= args.steep;
    signal.crest_db = args.crest.or(signal.crest_db);
    signal.rms_db = args.rms.or(signal.rms_db);
    signal.seed = args.seed.unwrap_or(signal.seed);
    destination::check_audio(&args.output, signal.length)?;
    args.file.apply(&mut signal.file, &args.output, args.format)?;
    console::run(None, |status| signal.write(&args.output, status))
}

fn kinds() -> impl Iterator<Item = (PossibleValue, Kind)> {
    Kind::ALL.iter().map(|&kind| (PossibleValue::new(kind.name()).help(kind.description()), kind))
}

fn speakers(text: &str) -> Result<Speakers, &'static str> {
    let number = text.parse().ok().filter(|&number| number > 0).map(Speakers::Only);
    let each = text.eq_ignore_ascii_case("each").then_some(Speakers::Each);
    number.or(each).ok_or("it takes a channel's number, counted from 1, or `each`")
}
