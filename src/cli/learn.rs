//! `sough match`: learns a preset from a recording.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sough_audio::output::{self, Output};
use sough_audio::{Inputs, Reader};
use sough_library::{Draft, check_sound_name};
use sough_picture::{Reference, SpectrumPlot};
use sough_render::Learn;
use sough_synth::no_effect::Purpose;

use crate::{analyze, console, say, sound};

#[derive(clap::Args)]
pub struct Args {
    /// An audio or video file, or - for standard input
    file: PathBuf,
    /// The preset to write, or - for standard output
    #[arg(short, long, value_name = "FILE.toml")]
    output: PathBuf,
    #[command(flatten)]
    learn: Learn,
    /// Add the texture to this preset's, so that its `morph` leads from its own at 0 to the new one at 1
    #[arg(long, value_name = "PRESET", conflicts_with_all = ["steady", "density", "grains", "one_shot"])]
    morph: Option<PathBuf>,
    /// Draw the recording's spectrum and the preset's
    #[arg(long, value_name = "FILE.png|.svg", conflicts_with = "one_shot")]
    plot: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let is_stream = output::is_special(&args.output);
    if !is_stream {
        check_sound_name(&args.output)?;
    }
    let mut inputs = Inputs::default();
    inputs.add("recording", &args.file);
    let first = args
        .morph
        .as_deref()
        .map(|name| sound::load(name, Purpose::Audio))
        .transpose()
        .context("--morph")?;
    if let Some(Draft { sound, file, .. }) = &first {
        ensure!(
            sound.first().patch.texture_layer().is_some(),
            "--morph takes a preset with a learned texture, and this one has none"
        );
        file.iter().for_each(|path| inputs.add("preset", path));
    }
    args.plot.iter().chain([&args.output]).try_for_each(|path| inputs.protect_from(path))?;
    let mut reader = Reader::open(&args.file)?;
    let plot = args.plot.as_deref().map(analyze::create_plot).transpose()?;
    let mut output = Output::create(&args.output)?;
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let name = sough_support::printable(stem(if is_stream { &args.file } else { &args.output }));
    let mut learned = console::run(None, |status| args.learn.run(&mut reader, &name, status))?;
    if let Some(Draft { mut sound, .. }) = first {
        sound.set_about(learned.sound.about().clone());
        learned.morph_from(sound, 0)?;
    }
    if let Some((format, mut file)) = plot {
        let mut plot = SpectrumPlot::new(name, reader.info.rate.into(), Some(&learned.recording));
        let density = |hz: f64| {
            let reach = (0.015 * hz).max(1.0);
            learned.played.power_between(hz - reach, hz + reach) / (2.0 * reach)
        };
        plot.reference = Some(Reference::curve("the preset", density));
        file.write_all(&plot.draw(format)?)?;
        file.finish()?;
    }
    output.write_all(learned.sound.to_toml().as_bytes())?;
    output.finish()?;

    if is_stream {
        say(learned.summary());
    } else {
        writeln!(std::io::stdout(), "{}", learned.summary())?;
    }
    Ok(())
}
