//! The length of a file to write, as `-d` takes it.

use sough_library::units;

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

    /// The time that it lasts at `rate`, which may be infinite.
    pub fn seconds(self, rate: u32) -> f64 {
        match self {
            Self::Seconds(seconds) => seconds,
            Self::Frames(frames) => f64::from(frames) / f64::from(rate),
            Self::Endless => f64::INFINITY,
        }
    }
}
