//! `sough signal`: test signals with exact spectra, for measuring equipment and rooms.

use std::path::PathBuf;

use anyhow::{Context, Result};
use sough_render::signal::{Kind, Signal};

use crate::{console, destination};

#[derive(clap::Args)]
#[command(mut_arg("duration", |arg| arg.help("The length, or inf for a pipe without end [default: whole periods, at least 10 s]")))]
pub struct Args {
    #[arg(ignore_case = true, required_unless_present = "from", conflicts_with = "from")]
    name: Option<Kind>,
    /// Start from the recipe in a file that this command made
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// The .wav, .flac or .ogg file to write, or - for WAV on standard output
    #[arg(short, long, value_name = "FILE.wav|-")]
    output: PathBuf,
    #[command(flatten)]
    signal: Signal,
}

pub fn run(Args { name, from, output, mut signal }: Args) -> Result<()> {
    let recalled = from.map(|path| signal.recall(&path, &output)).transpose()?;
    let kind = recalled.or(name).context("name a signal")?;
    destination::check_audio(&output, signal.file.duration)?;
    console::run(None, |status| signal.write(kind, &output, status))
}
