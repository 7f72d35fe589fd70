//! `sough trace`: writes a preset's modulators as CSV, as MIDI controllers or as control voltage.

use std::path::PathBuf;

use anyhow::Result;
use sough_library::no_effect::Purpose;
use sough_library::units;
use sough_render::{DEFAULT_BPM, Trace};

use crate::console;
use crate::sound::SoundArgs;

#[derive(clap::Args)]
pub struct Args {
    /// The file to write, or - for CSV on standard output
    #[arg(short, long, value_name = "FILE.csv|.mid|.wav")]
    output: PathBuf,
    /// The length
    #[arg(short, long, value_name = "TIME", default_value = "10", value_parser = units::length)]
    #[arg(allow_hyphen_values = true)]
    duration: f64,
    /// The time between rows of CSV or between controllers [default: 10ms]
    #[arg(long, value_name = "TIME", value_parser = units::length, allow_hyphen_values = true)]
    step: Option<f64>,
    /// Begin this far into the sound
    #[arg(long, value_name = "TIME", default_value = "0", value_parser = units::time)]
    #[arg(allow_hyphen_values = true)]
    start: f64,
    /// The tempo that synced modulators follow
    #[arg(long, value_name = "N", default_value_t = DEFAULT_BPM, value_parser = units::bpm)]
    bpm: f64,
    #[command(flatten)]
    sound: SoundArgs,
}

pub fn run(args: Args) -> Result<()> {
    let (preset, drawn_seed) = args.sound.load(Purpose::Trace, &args.output)?;
    let mut trace = Trace::new(preset);
    (trace.seconds, trace.step) = (args.duration, args.step);
    (trace.start, trace.bpm) = (args.start, args.bpm);
    console::run(drawn_seed, |status| trace.write(&args.output, status))
}
