//! Learns a sound from audio that is read.

use std::ops::{ControlFlow, Range};
use std::path::Path;

use sough_audio::{EXTENSIONS, Reader, invalid, paths};
use sough_learn::{Learner, Match, Method, Selection};
use sough_support::{ThreadLimit, printable, units};
use sough_synth::Sound;

use crate::{OnStatus, Progress, Result, Stage, Status};

/// What to learn, and from which part of a recording.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Learn {
    /// Learn the steady floor under speech, music and bumps, in place of a texture
    #[arg(long)]
    pub steady: bool,
    /// Learn that floor as a smooth curve of at most 32 points, to edit by hand
    #[arg(long)]
    pub density: bool,
    /// Keep the audio itself in the preset, and play it in pieces without end
    #[arg(long, conflicts_with_all = ["steady", "density"])]
    pub grains: bool,
    /// Keep each hit or step in the preset, and play a new variation on every key
    #[arg(long, conflicts_with_all = ["steady", "density", "grains"])]
    pub one_shot: bool,
    /// Leave this part out, as in 3s-5.5s; may be repeated
    #[arg(long, value_name = "FROM-TO", value_parser = units::span, value_delimiter = ',')]
    pub skip: Vec<Range<f64>>,
    /// Begin this far into the file
    #[arg(long, value_name = "TIME", value_parser = units::time, allow_hyphen_values = true)]
    pub start: Option<f64>,
    /// Use only this much [default: all of it, 40 s for a texture, or 60 s for grains and one-shots]
    #[arg(short, long, value_name = "TIME", value_parser = units::length, allow_hyphen_values = true)]
    pub duration: Option<f64>,
    /// The one or two tracks to use, counted from 1 [default: the first two that carry sound]
    #[arg(long, value_name = "N[,N]", value_delimiter = ',', value_parser = units::whole::<usize>(1..=64))]
    pub tracks: Vec<usize>,
    /// It changes no byte.
    #[command(flatten)]
    pub threads: ThreadLimit,
}

impl Learn {
    /// Learns a preset of this `name`.
    pub fn run(&self, reader: &mut Reader, name: &str, on_status: OnStatus) -> Result<Match> {
        let (file, rate) = (reader.name.clone(), reader.info.rate);
        let refuse = |error| invalid!("cannot learn from {file}: {error}");
        let flags = [
            (self.density, Method::Density),
            (self.steady, Method::Steady),
            (self.grains, Method::Grains),
            (self.one_shot, Method::Shots),
        ];
        let method = flags.into_iter().find(|(is_on, _)| *is_on).map_or(Method::Texture, |it| it.1);
        let mut learner =
            Learner::new(method, rate.into(), reader.info.layout.channels.into(), &self.tracks)
                .map_err(refuse)?;
        learner.set_threads(self.threads.limit);
        let start = self.start.unwrap_or(0.0);
        let span = start..start + self.duration.unwrap_or(f64::INFINITY);
        let end = units::frames(span.end, rate);
        learner.select(&Selection { span, skips: self.skip.clone() });
        let mut read =
            Progress::new(Stage::Analyzing, reader.info.frames.map(|all| all.min(end)), rate);
        while !learner.is_full()
            && let Some(block) = reader.next()?
        {
            learner.push(block);
            read.advance(block[0].len(), on_status);
        }
        let late = self
            .skip
            .iter()
            .filter(|it| !learner.is_full() && units::frames(it.start, rate) >= read.frames);
        let late =
            late.map(|it| format!("<skip> {} lies past its end", units::show_time(it.start)));
        late.chain(reader.flaws())
            .for_each(|flaw| on_status(Status::Warning(format!("{file}: {flaw}"))));
        let total = read.frames.min(end).saturating_sub(units::frames(start, rate));
        let mut learning = Progress::new(Stage::Learning, Some(total), rate);
        let report = |done: f32| {
            learning.frames = (f64::from(done) * total as f64) as u64;
            on_status(Status::Progress(learning));
            ControlFlow::Continue(())
        };
        let learned = learner.finish(name, report).map_err(refuse)?;
        learned.notice.iter().for_each(|it| on_status(Status::Warning(format!("{file}: {it}"))));
        Ok(learned)
    }
}

/// If `path` is an audio file, the sound that plays it without end, in grains.
pub fn recording_as_sound(path: &Path, on_status: OnStatus) -> Result<Option<Sound>> {
    if !EXTENSIONS.contains(&paths::extension(path).as_str()) {
        return Ok(None);
    }
    let name = printable(path.file_stem().unwrap_or_default().display());
    let grains = Learn { grains: true, ..Learn::default() };
    Ok(Some(grains.run(&mut Reader::open(path)?, &name, on_status)?.sound.named(&name)))
}
