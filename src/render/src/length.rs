//! The length of a file to write, as `-d` takes it.

use sough_library::{Time, units};

use crate::DEFAULT_BPM;

/// A time, or a count that becomes one when the sample rate is known.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Length {
    /// A time.
    Seconds(f64),
    /// A number of frames.
    Frames(u32),
    /// No end, for a pipe.
    Endless,
    /// A number of quarter notes, at a render's tempo.
    Beats(f64),
    /// Until the sound has fallen silent. Only a render can find that.
    Auto,
}

impl Length {
    /// Reads a time, `48000smp` or `inf`.
    pub fn parse(text: &str) -> Result<Self, String> {
        match text.trim().to_lowercase().as_str() {
            "inf" => Ok(Self::Endless),
            text => match text.strip_suffix("smp") {
                Some(count) => units::whole(1..=u32::MAX)(count).map(Self::Frames),
                None => units::length(text).map(Self::Seconds),
            },
        }
    }

    /// Reads what [`parse`](Self::parse) does, and `auto` and `8bars`.
    pub fn parse_for_render(text: &str) -> Result<Self, String> {
        let typed = text.trim().to_lowercase();
        if typed == "auto" {
            return Ok(Self::Auto);
        }
        match Time::parse_length(text) {
            Ok(Time::Beats(beats)) => Ok(Self::Beats(beats)),
            Err(problem) if typed.contains('b') => Err(problem),
            _ => Self::parse(text),
        }
    }

    /// The time that it lasts at `rate` and the default tempo. That may be infinite, and is 0 where
    /// it has yet to be found.
    pub fn seconds(self, rate: u32) -> f64 {
        match self {
            Self::Seconds(seconds) => seconds,
            Self::Frames(frames) => f64::from(frames) / f64::from(rate),
            Self::Endless => f64::INFINITY,
            Self::Beats(beats) => Time::Beats(beats).seconds(DEFAULT_BPM),
            Self::Auto => 0.0,
        }
    }
}
