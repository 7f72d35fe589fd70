//! The options of a test signal.

use std::ops::RangeInclusive;

use serde::{Serialize, Serializer};
use sough_support::units;
use sough_synth::MAX_SEED;

use crate::FileOptions;

/// The periods that can be asked for, in samples. The longest is 87 seconds at 48 kHz.
pub const PERIODS: RangeInclusive<u32> = 16..=1 << 22;

/// The options of a test signal. One that is `None` takes the default of its kind.
#[derive(Clone, Debug, Default, clap::Args, Serialize)]
pub struct Signal {
    /// The level in dBFS of each channel that sounds [default: -20, and -21.5 for smpte]
    #[arg(long, value_name = "DB", value_parser = units::level, allow_hyphen_values = true)]
    pub rms: Option<f64>,
    /// The samples after which the signal repeats [default: 65536 for the periodic signals]
    #[arg(long, value_name = "N", value_parser = units::whole(PERIODS))]
    pub period: Option<u32>,
    /// The frequencies to fill [default: 10-22400, and 500-2000 for band-pink]
    #[arg(long, value_name = "LO-HI", value_parser = units::band)]
    #[serde(serialize_with = "as_typed")]
    pub band: Option<RangeInclusive<f64>>,
    /// Keep all of band-pink's power inside its band
    #[arg(long)]
    pub steep: bool,
    /// The highest crest factor of the samples [default: 6, and 12 for smpte and band-pink]
    #[arg(long, value_name = "DB", value_parser = units::number(3.0..=20.0, &["db"]))]
    pub crest: Option<f64>,
    /// Sound only this channel, counted from 1, or each in turn [default: all at once]
    #[arg(long, value_name = "N|each", value_parser = Speakers::parse)]
    pub channel: Option<Speakers>,
    /// Its length is by default whole periods that last at least 10 s.
    #[command(flatten)]
    #[serde(flatten)]
    pub file: FileOptions,
    /// Picks other phases for the same spectrum [default: 1]
    #[arg(long, value_name = "N", value_parser = units::whole(0..=MAX_SEED))]
    #[serde(skip)]
    pub seed: Option<u32>,
}

fn as_typed<S: Serializer>(band: &Option<RangeInclusive<f64>>, to: S) -> Result<S::Ok, S::Error> {
    band.as_ref().map(|band| format!("{}-{}", band.start(), band.end())).serialize(to)
}

/// The channels in which a signal sounds, unless those are all at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Speakers {
    /// Each in turn.
    Each,
    /// One, counted from 1.
    #[serde(untagged)]
    Only(u16),
}

impl Speakers {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let number = text.parse().ok().filter(|&number| number > 0).map(Self::Only);
        let each = text.eq_ignore_ascii_case("each").then_some(Self::Each);
        number.or(each).ok_or("it takes a channel's number, counted from 1, or `each`")
    }
}
