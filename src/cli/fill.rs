//! `sough fill`: closes the gaps in a take with its own ambience.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use sough_audio::{Audio, output};
use sough_render::Fill;

use crate::{console, destination, say};

#[derive(clap::Args)]
pub struct Args {
    /// The audio file with the gaps
    #[arg(value_hint = clap::ValueHint::FilePath)]
    take: Audio,
    /// The .wav or .flac file to write, or - for WAV on standard output
    #[arg(short, long, value_name = "FILE.wav|-")]
    output: PathBuf,
    #[command(flatten)]
    fill: Fill,
}

pub fn run(Args { take, output, fill }: Args) -> Result<()> {
    destination::check_audio(&output, None)?;
    let mut lines = Vec::new();
    console::run(None, |status| fill.write(&take, &output, &mut |it| lines.push(it), status))?;
    for line in lines {
        if output::is_special(&output) {
            say(line);
        } else {
            writeln!(std::io::stdout(), "{line}")?;
        }
    }
    Ok(())
}
