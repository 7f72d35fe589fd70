//! `sough fill`: closes the gaps in a take with its own ambience.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use sough_audio::output;
use sough_learn::Filled;
use sough_render::Fill;

use crate::{console, destination, say};

#[derive(clap::Args)]
pub struct Args {
    /// The audio file with the gaps
    take: PathBuf,
    /// The .wav or .flac file to write, or - for WAV on standard output
    #[arg(short, long, value_name = "FILE.wav|-")]
    output: PathBuf,
    #[command(flatten)]
    fill: Fill,
}

pub fn run(Args { take, output, fill }: Args) -> Result<()> {
    destination::check_audio(&output, None)?;
    let mut lines = Vec::new();
    let mut list = |Filled { frames, steady_share }, rate: u32| {
        let [from, to] = [frames.start, frames.end].map(|frame| frame as f64 / f64::from(rate));
        let source = match (100.0 * steady_share).round() {
            0.0 => "the take's pauses".into(),
            100.0 => "the steady floor, for lack of pauses".into(),
            share => format!("the take's pauses, and {share}% of steady floor for lack of more"),
        };
        lines.push(match fill.tone {
            true => format!("Made {to:.3} s from {source}."),
            false => format!("Filled {from:.3}-{to:.3} ({:.3} s) from {source}.", to - from),
        });
    };
    console::run(None, |status| fill.write(&take, &output, &mut list, status))?;
    if lines.is_empty() {
        say(format_args!(
            "warning: {} has no digital silence, so nothing was filled; name a stretch with --at",
            take.display()
        ));
    }
    for line in lines {
        if output::is_special(&output) {
            say(line);
        } else {
            writeln!(std::io::stdout(), "{line}")?;
        }
    }
    Ok(())
}
