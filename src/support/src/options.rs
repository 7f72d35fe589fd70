//! What the options of jobs in several crates share.

use std::num::NonZeroUsize;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::{Threads, units};

/// How many threads a job may use.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct ThreadLimit {
    /// Work on at most this many threads; the result is the same [default: one for each core]
    #[arg(long = "threads", value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = units::whole(NonZeroUsize::MIN..=NonZeroUsize::new(1024).expect("not 0")))]
    pub limit: Option<NonZeroUsize>,
}

impl ThreadLimit {
    /// At least 1.
    pub fn count(self) -> usize {
        Threads::new(self.limit).count()
    }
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
