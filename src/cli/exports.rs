//! `sough trace` and `sough wavetable`: what a preset's modulators and its orbit do, for other programs.

use std::path::PathBuf;

use anyhow::Result;
use sough_render::{Trace, Wavetable};
use sough_synth::no_effect::Purpose;

use crate::sound::SoundArgs;
use crate::{console, destination};

#[derive(clap::Args)]
pub struct TraceArgs {
    /// The file to write, or - for CSV on standard output
    #[arg(short, long, value_name = "FILE.csv|.mid|.wav")]
    output: PathBuf,
    #[command(flatten)]
    trace: Trace,
    #[command(flatten)]
    sound: SoundArgs,
}

pub fn trace(args: TraceArgs) -> Result<()> {
    let (part, drawn_seed) = args.sound.first_part(Purpose::Trace, &args.output)?;
    console::run(drawn_seed, |status| args.trace.write(&part, &args.output, status))
}

#[derive(clap::Args)]
pub struct WavetableArgs {
    /// The WAV file to write, or - for standard output
    #[arg(short, long, value_name = "FILE.wav")]
    output: PathBuf,
    #[command(flatten)]
    table: Wavetable,
    #[command(flatten)]
    sound: SoundArgs,
}

pub fn wavetable(args: WavetableArgs) -> Result<()> {
    destination::check_wav(
        &args.output,
        "Serum, Vital and Surge XT import a wavetable in that form",
    )?;
    let (part, drawn_seed) = args.sound.first_part(Purpose::Audio, &args.output)?;
    console::run(drawn_seed, |status| args.table.write(&part, &args.output, status))
}
