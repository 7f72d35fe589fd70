//! Lengths of time as people type them.

use std::fmt::{self, Display, Formatter};

use crate::units;

/// Bars are in 4/4.
const BEATS_IN_BAR: f64 = 4.0;
const MAX_BEATS: f64 = 1e6;

/// A length of time, which may still need a tempo or a sample rate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    /// By the clock.
    Seconds(f64),
    /// In quarter notes.
    Beats(f64),
    /// In frames.
    Frames(u64),
    /// No end, for a pipe.
    Endless,
    /// Until the sound has fallen silent.
    Auto,
}

impl Length {
    /// Reads what [`units::time`] does, `48000smp`, and `8bars`, `1.5beats` or `2bars1beat`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let typed = text.trim().to_lowercase().replace("bars", "bar").replace("beats", "beat");
        if let Some(count) = typed.strip_suffix("smp") {
            return units::whole(0..=1 << 40)(count).map(Self::Frames);
        } else if !typed.contains("bar") && !typed.contains("beat") {
            return units::time(text).map(Self::Seconds);
        }
        let count = units::number(0.0..=MAX_BEATS, &[]);
        let (bars, rest) = typed.split_once("bar").unwrap_or(("0", &typed));
        let beats = if rest.is_empty() { Some("0") } else { rest.strip_suffix("beat") };
        let counts = count(bars).ok().zip(beats.and_then(|beats| count(beats).ok()));
        let length = counts.map(|(bars, beats)| Self::Beats(bars * BEATS_IN_BAR + beats));
        length.ok_or("write bars and beats as 8bars, 1.5beats or 2bars1beat".into())
    }

    /// Like [`parse`](Self::parse), for a length above zero.
    pub fn parse_positive(text: &str) -> Result<Self, String> {
        let length = Self::parse(text)?;
        (length.seconds(1, 60.0) > 0.0).then_some(length).ok_or("it must be longer than 0".into())
    }

    /// Reads a length above zero, `inf` or `auto`.
    pub fn parse_open(text: &str) -> Result<Self, String> {
        match text.trim().to_lowercase().as_str() {
            "inf" => Ok(Self::Endless),
            "auto" => Ok(Self::Auto),
            _ => Self::parse_positive(text),
        }
    }

    /// How long it lasts at a sample rate and a tempo. It is infinite if it has no set end.
    pub fn seconds(self, rate: u32, bpm: f64) -> f64 {
        match self {
            Self::Seconds(seconds) => seconds,
            Self::Beats(beats) => beats * 60.0 / bpm,
            Self::Frames(frames) => frames as f64 / f64::from(rate),
            Self::Endless | Self::Auto => f64::INFINITY,
        }
    }
}

/// As it is typed.
impl Display for Length {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match *self {
            Self::Seconds(seconds) => write!(out, "{}", units::rounded(seconds, 9)),
            Self::Beats(beats) => write!(out, "{beats}beats"),
            Self::Frames(frames) => write!(out, "{frames}smp"),
            Self::Endless => out.write_str("inf"),
            Self::Auto => out.write_str("auto"),
        }
    }
}

impl serde::Serialize for Length {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bars_and_beats_follow_the_tempo() {
        for (text, seconds) in [
            ("8bars", 24.0),
            ("1 Bar", 3.0),
            ("1.5beats", 1.125),
            ("2bars 1beat", 6.75),
            ("2m", 120.0),
            ("4000smp", 0.5),
        ] {
            assert_eq!(Length::parse(text).unwrap().seconds(8000, 80.0), seconds, "{text}");
        }
        for text in ["bars", "-1bar", "1beat2bars", "2bars1", "1e30beats", "0bars"] {
            assert!(Length::parse_positive(text).is_err(), "{text}");
        }
    }
}
