//! `sough signal`: test signals with exact spectra, for measuring equipment and rooms.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::Result;
use clap::builder::PossibleValue;
use sough_library::units;
use sough_render::Length;
use sough_render::audio::{Format, Layout};
use sough_render::signal::{Kind, PERIODS, Signal, Speakers};

use crate::{console, destination, parse};

#[derive(clap::Args)]
pub struct Args {
    #[arg(ignore_case = true, value_parser = parse::one_of(kinds()))]
    name: Kind,
    /// The WAV file to write, or - for standard output
    #[arg(short, long, value_name = "FILE.wav|-")]
    output: PathBuf,
    /// The length, or inf for a pipe without end [default: whole periods, at least 10 s]
    #[arg(short, long, value_name = "TIME|inf", allow_hyphen_values = true)]
    #[arg(value_parser = Length::parse)]
    duration: Option<Length>,
    /// The sample rate, from 8000 to 384000
    #[arg(long, value_name = "HZ", default_value = "48000", value_parser = units::sample_rate)]
    rate: u32,
    /// The number of channels, up to 64
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = parse::channels)]
    channels: u16,
    /// Sound only this channel, counted from 1, or each in turn [default: all at once]
    #[arg(long, value_name = "N|each", value_parser = speakers)]
    channel: Option<Speakers>,
    /// Dithered integers of 16, 24 or 32 bits, or floats
    #[arg(long, default_value = "s24", ignore_case = true, value_parser = parse::format())]
    format: Format,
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
    /// Picks other phases for the same spectrum
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = parse::seed)]
    seed: u32,
}

pub fn run(args: Args) -> Result<()> {
    destination::check_audio(&args.output, args.duration)?;
    let mut signal = Signal::new(args.name);
    signal.length = args.duration;
    signal.rate = args.rate;
    signal.layout = Layout::usual(args.channels);
    signal.speakers = args.channel.unwrap_or(Speakers::All);
    signal.format = args.format;
    signal.period = args.period;
    signal.band = args.band;
    signal.steep = args.steep;
    signal.crest_db = args.crest;
    signal.rms_db = args.rms;
    signal.seed = args.seed;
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
