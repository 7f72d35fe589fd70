//! Times that may be given in bars and beats.

use crate::units;

/// Bars are in 4/4.
const BEATS_IN_BAR: f64 = 4.0;
const MAX_BEATS: f64 = 1e6;

/// A time as it was typed, which may still need a tempo.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Time {
    /// A time by the clock.
    Seconds(f64),
    /// A number of quarter notes.
    Beats(f64),
}

impl Time {
    /// Reads what [`units::time`] does, and `8bars`, `1.5beats` or `2bars1beat`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let typed = text.to_lowercase().replace("bars", "bar").replace("beats", "beat");
        if !typed.contains("bar") && !typed.contains("beat") {
            return units::time(text).map(Self::Seconds);
        }
        let count = units::number(0.0..=MAX_BEATS, &[]);
        let (bars, rest) = typed.split_once("bar").unwrap_or(("0", &typed));
        let beats =
            if rest.trim().is_empty() { Some("0") } else { rest.trim().strip_suffix("beat") };
        let counts = count(bars).ok().zip(beats.and_then(|beats| count(beats).ok()));
        let time = counts.map(|(bars, beats)| Self::Beats(bars * BEATS_IN_BAR + beats));
        time.ok_or("write bars and beats as 8bars, 1.5beats or 2bars1beat".into())
    }

    /// Like [`parse`](Self::parse), for a time above zero.
    pub fn parse_length(text: &str) -> Result<Self, String> {
        let time = Self::parse(text)?;
        (time.seconds(60.0) > 0.0).then_some(time).ok_or("it must be longer than 0".into())
    }

    /// The time at a tempo.
    pub fn seconds(self, bpm: f64) -> f64 {
        match self {
            Self::Seconds(seconds) => seconds,
            Self::Beats(beats) => beats * 60.0 / bpm,
        }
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
        ] {
            assert_eq!(Time::parse(text).unwrap().seconds(80.0), seconds, "{text}");
        }
        for text in ["bars", "-1bar", "1beat2bars", "2bars1", "1e30beats", "0bars"] {
            assert!(Time::parse_length(text).is_err(), "{text}");
        }
    }
}
