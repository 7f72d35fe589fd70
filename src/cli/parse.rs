//! Parsers for the values that several subcommands take.

use std::num::NonZeroUsize;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use sough_library::units;
use sough_render::audio::{Format, MAX_CHANNELS};
use sough_synth::MAX_SEED;

const MAX_THREADS: NonZeroUsize = NonZeroUsize::new(1024).unwrap();

#[derive(clap::Args)]
pub struct Threads {
    /// Work on at most this many threads; the result is the same [default: one for each core]
    #[arg(long = "threads", value_name = "N", value_parser = threads, allow_negative_numbers = true)]
    pub limit: Option<NonZeroUsize>,
}

fn threads(text: &str) -> Result<NonZeroUsize, String> {
    units::whole(NonZeroUsize::MIN..=MAX_THREADS)(text)
}

/// A parser that lists the names in the help, and suggests the nearest to a wrong one.
pub fn one_of<N: Into<PossibleValue>, T: Copy + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (N, T)>,
) -> impl TypedValueParser<Value = T> {
    let choices: Vec<(PossibleValue, T)> =
        choices.into_iter().map(|(name, value)| (name.into(), value)).collect();
    PossibleValuesParser::new(choices.iter().map(|(name, _)| name.clone())).map(move |typed| {
        let choice = choices.iter().find(|(name, _)| name.matches(&typed, true));
        choice.expect("clap has checked the name").1
    })
}

pub fn format() -> impl TypedValueParser<Value = Format> {
    one_of(Format::ALL.iter().map(|&format| (format.name(), format)))
}

pub fn channels(text: &str) -> Result<u16, String> {
    units::whole(1..=MAX_CHANNELS)(text)
}

pub fn seed(text: &str) -> Result<u32, String> {
    units::whole(0..=MAX_SEED)(text)
}
