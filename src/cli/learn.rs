//! `sough match`: learns a preset from a recording.

use std::io::Write;
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sough_audio::Reader;
use sough_audio::output::{self, Output};
use sough_audio::{Inputs, paths};
use sough_learn::{Learner, Match, Method, Selection};
use sough_library::Draft;
use sough_picture::{Reference, SpectrumPlot};
use sough_render::{OnStatus, Progress, Stage, Status};
use sough_support::units;
use sough_synth::no_effect::Purpose;

use crate::{analyze, console, say, sound};
use sough_render::ThreadLimit;

#[derive(clap::Args)]
pub struct Args {
    /// An audio or video file, or - for standard input
    file: PathBuf,
    /// The preset to write, or - for standard output
    #[arg(short, long, value_name = "FILE.toml")]
    output: PathBuf,
    /// Learn the steady floor under speech, music and bumps, in place of a texture
    #[arg(long)]
    steady: bool,
    /// Learn that floor as a smooth curve of at most 32 points, to edit by hand
    #[arg(long)]
    density: bool,
    /// Keep the audio itself in the preset, and play it in pieces without end
    #[arg(long, conflicts_with_all = ["steady", "density"])]
    grains: bool,
    /// Keep each hit or step in the preset, and play a new variation on every key
    #[arg(long, conflicts_with_all = ["steady", "density", "grains", "plot"])]
    one_shot: bool,
    /// Add the texture to this preset's, so that its `morph` leads from its own at 0 to the new one at 1
    #[arg(long, value_name = "PRESET", conflicts_with_all = ["steady", "density", "grains", "one_shot"])]
    morph: Option<PathBuf>,
    /// Leave this part out, as in 3s-5.5s; may be repeated
    #[arg(long, value_name = "FROM-TO", value_parser = units::span, value_delimiter = ',')]
    skip: Vec<Range<f64>>,
    /// Begin this far into the file
    #[arg(long, value_name = "TIME", value_parser = units::time, allow_hyphen_values = true)]
    start: Option<f64>,
    /// Use only this much [default: all of it, 40 s for a texture, or 60 s for grains and one-shots]
    #[arg(short, long, value_name = "TIME", value_parser = units::length, allow_hyphen_values = true)]
    duration: Option<f64>,
    /// The one or two tracks to use, counted from 1 [default: the first two that carry sound]
    #[arg(long, value_name = "N[,N]", value_delimiter = ',', value_parser = units::whole::<usize>(1..=64))]
    tracks: Vec<usize>,
    /// Draw the recording's spectrum and the preset's
    #[arg(long, value_name = "FILE.png|.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    threads: ThreadLimit,
}

pub fn run(args: Args) -> Result<()> {
    let is_stream = output::is_special(&args.output);
    ensure!(
        is_stream || paths::extension(&args.output) == "toml",
        "cannot write {}: a preset's name ends in .toml",
        args.output.display()
    );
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
    let mut learned = console::run(None, |status| Ok(learn(&args, &mut reader, &name, status)))??;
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
    if let Some(notice) = &learned.notice {
        say(format_args!("warning: {}: {notice}", reader.name));
    }
    if is_stream {
        say(learned.summary());
    } else {
        writeln!(std::io::stdout(), "{}", learned.summary())?;
    }
    Ok(())
}

fn learn(args: &Args, reader: &mut Reader, name: &str, status: OnStatus) -> Result<Match> {
    let (file, rate) = (reader.name.clone(), reader.info.rate);
    let refusal = || format!("cannot learn from {file}");
    let flags = [
        (args.density, Method::Density),
        (args.steady, Method::Steady),
        (args.grains, Method::Grains),
        (args.one_shot, Method::Shots),
    ];
    let method = flags.into_iter().find(|(is_on, _)| *is_on).map_or(Method::Texture, |it| it.1);
    let mut learner =
        Learner::new(method, rate.into(), reader.info.layout.channels.into(), &args.tracks)
            .with_context(refusal)?;
    learner.set_threads(args.threads.limit);
    let start = args.start.unwrap_or(0.0);
    let span = start..start + args.duration.unwrap_or(f64::INFINITY);
    let end = units::frames(span.end, rate);
    learner.select(&Selection { span, skips: args.skip.clone() });
    let mut read =
        Progress::new(Stage::Analyzing, reader.info.frames.map(|all| all.min(end)), rate);
    while !learner.is_full()
        && let Some(block) = reader.next()?
    {
        learner.push(block);
        read.advance(block[0].len(), status);
    }
    let late = args
        .skip
        .iter()
        .filter(|it| !learner.is_full() && units::frames(it.start, rate) >= read.frames);
    let late = late.map(|it| format!("<skip> {} lies past its end", units::show_time(it.start)));
    late.chain(reader.flaws()).for_each(|flaw| status(Status::Warning(format!("{file}: {flaw}"))));
    let total = read.frames.min(end).saturating_sub(units::frames(start, rate));
    let mut learning = Progress::new(Stage::Learning, Some(total), rate);
    let report = |done: f32| {
        learning.frames = (f64::from(done) * total as f64) as u64;
        status(Status::Progress(learning));
        ControlFlow::Continue(())
    };
    learner.finish(name, report).with_context(refusal)
}
