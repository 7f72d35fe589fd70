//! Times, frequencies and levels as people type them.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

/// Ten years. Frame counts stay exact in an `f64` up to here at every sample rate.
const MAX_SECONDS: f64 = 3650.0 * 86_400.0;
const TIME_FORMS: &str = "write a time as 90, 1.5s, 250ms, 10m, 8h, 30d or 1:30:00";

/// A point in time, in seconds.
pub fn time(text: &str) -> Result<f64, String> {
    let units =
        [("s", 1.0), ("ms", 1e-3), ("m", 60.0), ("min", 60.0), ("h", 3600.0), ("d", 86_400.0)];
    let seconds = if text.contains(':') { clock_time(text) } else { quantity(text, &units) };
    match seconds.ok_or(TIME_FORMS)? {
        ..0.0 => Err("a time cannot be negative".into()),
        seconds @ ..=MAX_SECONDS => Ok(seconds),
        _ => Err("the longest time is 3650d".into()),
    }
}

/// A time above zero.
pub fn length(text: &str) -> Result<f64, String> {
    Some(time(text)?).filter(|&seconds| seconds > 0.0).ok_or("it must be longer than 0".into())
}

/// A stretch of time, in seconds: `3s-5.5s`.
pub fn span(text: &str) -> Result<Range<f64>, String> {
    let form = "write two times, the earlier first, such as 3s-5.5s or 1:02-1:04.5";
    let (from, to) = text.split_once(['-', '–']).ok_or(form)?;
    Some(time(from)?..time(to)?).filter(|span| !span.is_empty()).ok_or(form.into())
}

fn clock_time(text: &str) -> Option<f64> {
    let parts: Vec<f64> = text.split(':').map(|part| quantity(part, &[])).collect::<Option<_>>()?;
    let is_clock = parts.len() <= 3
        && !text.contains(['-', '−'])
        && parts[1..].iter().all(|&part| part < 60.0);
    is_clock.then(|| parts.iter().fold(0.0, |sum, part| sum * 60.0 + part))
}

/// The frame nearest to a time.
pub fn frames(seconds: f64, rate: u32) -> u64 {
    (seconds * f64::from(rate)).round() as u64
}

/// A time to read: `2.5 s`, `1:30:00`.
pub fn show_time(seconds: f64) -> String {
    let whole = seconds.round() as u64;
    match (whole / 3600, whole / 60 % 60, whole % 60) {
        (0, 0 | 1, _) if seconds < 0.1 => format!("{} ms", rounded(seconds * 1e3, 3)),
        (0, 0 | 1, _) => format!("{} s", rounded(seconds, 3)),
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// A frequency to read: `31.6 Hz`, `12.6 kHz`.
pub fn show_hz(hz: f64) -> String {
    match hz {
        999.5.. => format!("{} kHz", rounded(hz / 1000.0, if hz < 1e4 { 2 } else { 1 })),
        _ => format!("{} Hz", rounded(hz, if hz < 100.0 { 1 } else { 0 })),
    }
}

/// A size to read: `2.91 GB`.
pub fn show_bytes(bytes: u64) -> String {
    let thousands = bytes.max(1).ilog10() / 3;
    let unit = ["B", "kB", "MB", "GB", "TB", "PB", "EB"][thousands as usize];
    format!("{} {unit}", rounded(bytes as f64 / 1000f64.powi(thousands as i32), 2))
}

/// `value` to so many decimals, and never −0.
pub fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = 10f64.powi(decimals);
    (value * scale).round() / scale + 0.0
}

/// A frequency: `50`, `1.5k` or `20 kHz`.
pub fn hertz(text: &str) -> Option<f64> {
    quantity(text, &[("hz", 1.0), ("k", 1e3), ("khz", 1e3)])
}

/// A sample rate: `48000` or `44.1k`.
pub fn sample_rate(text: &str) -> Result<u32, String> {
    let is_valid = |hz: &f64| (8000.0..=384_000.0).contains(hz) && (hz - hz.round()).abs() < 1e-6;
    let rate = hertz(text).filter(is_valid).map(|hz| hz.round() as u32);
    rate.ok_or("it takes a whole number of Hz from 8000 to 384000, such as 48000 or 44.1k".into())
}

/// A range of frequencies: `20-20k`.
pub fn band(text: &str) -> Result<RangeInclusive<f64>, String> {
    let edges = text.split_once(['-', '–']).and_then(|(low, high)| hertz(low).zip(hertz(high)));
    let band = edges.filter(|&(low, high)| 0.0 < low && low < high).map(|(low, high)| low..=high);
    band.ok_or("write two frequencies above 0, the lower first, such as 500-2000 or 20-20k".into())
}

/// A parser for numbers in `range`, which may end in any of `units`.
pub fn number(
    range: RangeInclusive<f64>,
    units: &'static [&'static str],
) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let units: Vec<_> = units.iter().map(|&unit| (unit, 1.0)).collect();
        let value = quantity(text, &units).filter(|value| range.contains(value));
        value.ok_or(format!("it takes a number from {} to {}", range.start(), range.end()))
    }
}

/// A parser for whole numbers in `range`.
pub fn whole<T: FromStr + PartialOrd + Display + Clone>(
    range: RangeInclusive<T>,
) -> impl Fn(&str) -> Result<T, String> + Clone {
    move |text| {
        let value = text.trim().parse().ok().filter(|value| range.contains(value));
        value.ok_or(format!("it takes a whole number from {} to {}", range.start(), range.end()))
    }
}

/// A level in dBFS or LUFS.
pub fn level(text: &str) -> Result<f64, String> {
    number(-120.0..=0.0, &["db", "dbfs", "dbtp", "lufs"])(text)
}

/// A tempo.
pub fn bpm(text: &str) -> Result<f64, String> {
    number(1.0..=999.0, &["bpm"])(text)
}

/// A MIDI key: its number, or a name such as `C4`, `F#3` or `Bb-1`.
pub fn key(text: &str) -> Result<u8, &'static str> {
    let key = text.trim().parse().ok().or_else(|| key_from_name(text)).filter(|&key| key <= 127);
    key.ok_or("it takes a key from 0 to 127, or a name from C-1 to G9, such as F#3; 60 is C4")
}

/// The MIDI key with a name such as `C4`, `F#3` or `Bb-1`.
pub fn key_from_name(name: &str) -> Option<u8> {
    let name = name.trim().to_lowercase();
    let (letter, rest) = name.split_at_checked(1)?;
    let step = [0, 2, 4, 5, 7, 9, 11]["cdefgab".find(letter)?];
    let (shift, octave) = match (rest.strip_prefix(['#', '♯']), rest.strip_prefix(['b', '♭'])) {
        (Some(octave), _) => (1, octave),
        (_, Some(octave)) => (-1, octave),
        _ => (0, rest),
    };
    u8::try_from(12 * (i32::from(octave.parse::<i8>().ok()?) + 1) + step + shift).ok()
}

/// A finite number, alone or followed by one of `units`, times that unit's factor. Every number
/// with a unit is read here.
pub fn quantity(text: &str, units: &[(&str, f64)]) -> Option<f64> {
    let text = text.trim().to_lowercase().replace('−', "-");
    units.iter().chain(&[("", 1.0)]).find_map(|(unit, factor)| {
        let number: f64 = text.strip_suffix(unit)?.trim().parse().ok()?;
        Some(number * factor + 0.0).filter(|value| value.is_finite())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_read_in_every_documented_form() {
        let forms = [
            ("90", 90.0),
            ("1.5s", 1.5),
            ("250 MS", 0.25),
            ("10m", 600.0),
            ("8h", 28_800.0),
            ("30d", 2_592_000.0),
            ("1:30:00", 5400.0),
            ("90:01.5", 5401.5),
        ];
        for (text, seconds) in forms {
            assert_eq!(time(text), Ok(seconds), "{text}");
        }
        for text in ["", "s", "nan", "inf", "-1", "-0:30", "1:60", "1:2:3:4", "1,5", "1e30", "5x"] {
            assert!(time(text).is_err(), "{text}");
        }
    }

    #[test]
    fn frequencies_read_with_or_without_a_prefix() {
        assert_eq!(sample_rate("44.1k"), Ok(44_100));
        assert!(sample_rate("44.1").is_err());
        assert_eq!(band("20 Hz - 1.5kHz"), Ok(20.0..=1500.0));
        assert!(band("2000-500").is_err());
    }
}
