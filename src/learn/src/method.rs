//! The kinds of preset that can be learned.

use sough_synth::recording;

use crate::{sampled, steady, texture};

/// What to learn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// How the sound moves as well as its spectrum, from its first 40 seconds.
    Texture,
    /// The steady floor under speech, music and bumps, with its hum, from a stream of any length.
    Steady,
    /// That floor as a smooth curve of at most 32 points, to edit by hand.
    Density,
    /// Its first 60 seconds themselves, to be played in pieces without end. The preset holds that audio.
    Grains,
    /// Each hit, step or click in them, to be varied on every key. The preset holds that audio.
    Shots,
}

impl Method {
    /// The least sound that it needs, and the most that it uses unless it takes a stream, in seconds.
    pub(crate) fn seconds(self) -> (f64, Option<f64>) {
        let held = f64::from(recording::MAX_SECONDS);
        match self {
            Self::Texture => (texture::LEAST_SECONDS, Some(texture::MOST_SECONDS)),
            Self::Steady | Self::Density => (steady::LEAST_SECONDS, None),
            Self::Grains => (sampled::grains::LEAST_SECONDS, Some(held)),
            Self::Shots => (sampled::shots::LEAST_SECONDS, Some(held)),
        }
    }

    pub(crate) fn description(self) -> &'static str {
        match self {
            Self::Texture => "A texture, learned from a recording.",
            Self::Steady | Self::Density => "The steady floor of a recording.",
            Self::Grains => "A recording without end. It holds that audio.",
            Self::Shots => "Variations on a recorded sound. It holds that audio.",
        }
    }
}
