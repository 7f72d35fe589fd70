//! `--from`: makes a job from the recipe in a file.
//!
//! A recipe is data. Its command is read here word by word, against a list of options that only
//! shape a sound. None of them opens a file.

use std::path::Path;

use sough_library::Automation;
use sough_library::units::{self, printable};
use sough_synth::{MAX_SEED, Mix};

use crate::audio::{Container, FileOptions, Format, Layout, MAX_CHANNELS, Reader, Recipe};
use crate::signal::{Kind, PERIODS, Signal, Speakers};
use crate::{Error, Length, Level, NamedLayout, Render, Result};

/// The job that made a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum RecipeJob {
    /// A render.
    Render {
        /// All of it but its files, which a recipe never names.
        job: Box<Render>,
        /// Whether it played a MIDI file.
        had_song: bool,
        /// Whether it had an input.
        had_input: bool,
    },
    /// A test signal.
    Signal(Signal),
}

type Parsed<T> = std::result::Result<T, String>;

impl RecipeJob {
    /// Reads the recipe in the file at `path`, for a file to be written to `destination`. What that
    /// kind of file cannot take, a quality or a sample format, is left at its default.
    pub fn read(path: &Path, destination: &Path) -> Result<Self> {
        let Reader { name, info, .. } = Reader::open(path)?;
        let recalled = (info.recipe.as_ref())
            .ok_or(
                "it holds none: Sough did not make it, or another program has rewritten it".into(),
            )
            .and_then(|recipe| Self::parse(recipe, Container::of(destination)));
        recalled.map_err(|problem| Error::Invalid {
            field: "recipe",
            message: format!("cannot use the recipe of {name}: {problem}"),
        })
    }

    fn parse(recipe: &Recipe, container: Container) -> Parsed<Self> {
        let mut words = recipe.command.split_whitespace();
        let (command, mut options) = (words.next().unwrap_or_default(), Vec::new());
        let kind = (command == "signal").then(|| words.next());
        while let Some(flag) = words.next() {
            let value = if ["--loop", "--steep"].contains(&flag) {
                ""
            } else {
                words.next().unwrap_or_default()
            };
            let fits = match flag {
                "--quality" => container == Container::Ogg,
                "--format" => container == Container::Wav || ["s16", "s24"].contains(&value),
                _ => true,
            };
            options.extend(fits.then_some((flag, value)));
        }
        match (command, kind) {
            ("render", _) => render(recipe, &options),
            (_, Some(kind)) => signal(recipe, kind.unwrap_or_default(), &options).map(Self::Signal),
            _ => Err(format!(
                "`sough {}` made it, and --from takes files of `render` and `signal`",
                printable(command)
            )),
        }
    }
}

fn render(recipe: &Recipe, options: &[(&str, &str)]) -> Parsed<RecipeJob> {
    let mix = Mix::from_toml(recipe.preset.as_deref().ok_or("it has no preset")?);
    let mut job = Box::new(Render::new(mix.map_err(|error| error.to_string())?));
    let (mut had_song, mut had_input) = (false, false);
    each(options, |flag, value| {
        match flag {
            "--rate" => job.rate = Some(units::whole(1..=u32::MAX)(value)?),
            "--channels" => job.layout = Some(channels(value)?),
            "--layout" => job.named_layout = Some(one_of(NamedLayout::ALL.iter().copied(), value)?),
            "--format" => job.format = Some(format(value)?),
            "--quality" => job.file.quality = Some(FileOptions::parse_quality(value)?),
            "-d" => job.length = Some(Length::parse_for_render(value)?),
            "--start" => job.start = units::time(value)?,
            "--fade" => job.fade = units::time(value)?,
            "--rms" => job.level = Some(Level::Rms(units::level(value)?)),
            "--lufs" => job.level = Some(Level::Lufs(units::level(value)?)),
            "--peak" => job.level = Some(Level::Peak(units::level(value)?)),
            "--true-peak" if job.level.is_some() => job.ceiling_db = Some(units::level(value)?),
            "--midi-channels" => {
                job.midi_channels =
                    value.split(',').map(units::whole(1..=16)).collect::<Result<_, _>>()?
            }
            "--true-peak" => job.level = Some(Level::TruePeak(units::level(value)?)),
            "--loop" => job.looped = true,
            "--note" => job.notes = value.split(',').map(units::key).collect::<Result<_, _>>()?,
            "--hold" => job.hold = Some(units::time(value)?),
            "--bpm" => job.bpm = Some(units::bpm(value)?),
            "--snr" => job.snr_db = Some(units::number(-120.0..=120.0, &[])(value)?),
            "--midi" => had_song = true,
            "--input" => had_input = true,
            _ => return Err(UNKNOWN.into()),
        }
        Ok(())
    })?;
    for text in &recipe.automation {
        let lane = Automation::parse(text, &job.mix, None);
        job.automation.push(lane.map_err(|error| error.to_string())?);
    }
    Ok(RecipeJob::Render { job, had_song, had_input })
}

fn signal(recipe: &Recipe, kind: &str, options: &[(&str, &str)]) -> Parsed<Signal> {
    let mut signal = Signal::new(one_of(Kind::ALL.iter().map(|&it| (it.name(), it)), kind)?);
    signal.seed = recipe.seed.min(MAX_SEED);
    each(options, |flag, value| {
        match flag {
            "--rate" => signal.rate = units::sample_rate(value)?,
            "--channels" => signal.layout = channels(value)?,
            "--channel" if value == "each" => signal.speakers = Speakers::Each,
            "--channel" => signal.speakers = Speakers::Only(channels(value)?.channels),
            "--format" => signal.format = format(value)?,
            "--quality" => signal.file.quality = Some(FileOptions::parse_quality(value)?),
            "-d" => signal.length = Some(Length::parse(value)?),
            "--rms" => signal.rms_db = Some(units::level(value)?),
            "--steep" => signal.steep = true,
            "--crest" => signal.crest_db = Some(units::number(0.0..=120.0, &[])(value)?),
            "--period" => signal.period = Some(units::whole(PERIODS)(value)?),
            "--band" => signal.band = Some(units::band(value)?),
            _ => return Err(UNKNOWN.into()),
        }
        Ok(())
    })?;
    Ok(signal)
}

const UNKNOWN: &str = "this Sough does not know it; a newer one may";

fn each(options: &[(&str, &str)], mut take: impl FnMut(&str, &str) -> Parsed<()>) -> Parsed<()> {
    options.iter().try_for_each(|&(flag, value)| {
        take(flag, value).map_err(|problem| printable(format!("`{flag} {value}`: {problem}")))
    })
}

fn one_of<T>(mut choices: impl Iterator<Item = (&'static str, T)>, name: &str) -> Parsed<T> {
    choices.find(|choice| choice.0 == name).map(|choice| choice.1).ok_or(UNKNOWN.into())
}

fn format(name: &str) -> Parsed<Format> {
    one_of(Format::ALL.iter().map(|&format| (format.name(), format)), name)
}

fn channels(text: &str) -> Parsed<Layout> {
    units::whole(1..=MAX_CHANNELS)(text).map(Layout::usual)
}
