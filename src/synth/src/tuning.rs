//! Scala scales (`.scl`) and keyboard maps (`.kbm`), turned into a pitch for each key.

use libm::log2;

use sough_support::shorten;

use crate::error::Error;

/// The most degrees that a scale, or keys that a keyboard map, may list.
const MAX_SCALE_DEGREES: usize = 10_000;

/// The pitch of each of the 128 MIDI keys. The default is twelve-tone equal temperament.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tuning([Option<f32>; 128]);

impl Default for Tuning {
    fn default() -> Self {
        Self(std::array::from_fn(|key| Some(key as f32 - 60.0)))
    }
}

impl Tuning {
    /// Reads the text of a scale and of a keyboard map. Without a map, key 60 keeps its pitch
    /// and plays the scale's first degree. Without a scale, the map applies to semitones.
    pub fn from_scala(scale: Option<&str>, keymap: Option<&str>) -> Result<Self, Error> {
        let degrees = scale.map_or_else(|| Ok((1..=12).map(f64::from).collect()), read_scale)?;
        let map = keymap.map_or_else(|| Ok(Keymap::default()), Keymap::read)?;
        let reference = map.semitones(map.reference_key, &degrees).ok_or_else(|| {
            Error::Other(format!(
                "the reference key {} is marked x; map it to a degree",
                map.reference_key
            ))
        })?;
        Ok(Self(std::array::from_fn(|key| {
            let semitones =
                map.semitones(key as i64, &degrees)? - reference + map.reference_semitones;
            map.keys.contains(&(key as i64)).then_some(semitones.clamp(-240.0, 240.0) as f32)
        })))
    }

    /// How far `key` lies above an equal-tempered middle C, unless the map leaves it silent.
    pub fn semitones(&self, key: u8) -> Option<f32> {
        *self.0.get(usize::from(key))?
    }
}

/// The lines of a Scala file that are not comments, numbered from 1.
struct Lines<'a>(std::vec::IntoIter<(usize, &'a str)>);

impl<'a> Lines<'a> {
    fn new(text: &'a str) -> Self {
        let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
        let numbered = (1..).zip(lines.map(str::trim));
        Self(numbered.filter(|(_, line)| !line.starts_with('!')).collect::<Vec<_>>().into_iter())
    }

    /// Reads the value that opens the next line with anything on it.
    fn value<T>(&mut self, what: &str, read: impl Fn(&str) -> Option<T>) -> Result<T, Error> {
        let (line, text) = self
            .0
            .find(|(_, text)| !text.is_empty())
            .ok_or_else(|| Error::Other(format!("the file ends where {what} should follow")))?;
        let word = first_word(text);
        read(&word).or_else(|| read(without_comment(&word)?)).ok_or_else(|| Error::Line {
            line,
            problem: format!("expected {what}, but found `{}`", shorten(text)),
        })
    }

    fn whole(&mut self, what: &str, min: i64, max: i64) -> Result<i64, Error> {
        let read = |word: &str| word.parse().ok().filter(|number| (min..=max).contains(number));
        self.value(&format!("{what}, from {min} to {max}"), read)
    }

    fn remaining(&self) -> impl Iterator<Item = &(usize, &'a str)> {
        self.0.as_slice().iter().filter(|(_, text)| !text.is_empty())
    }
}

/// A line's value without what follows it. A ratio may have spaces around its slash.
fn first_word(line: &str) -> String {
    let value = line.split('!').next().unwrap_or_default();
    let joined = value.split('/').map(str::trim).collect::<Vec<_>>().join("/");
    joined.split_whitespace().next().unwrap_or_default().to_owned()
}

/// The value that opens `word`, as in `3/2;fifth` or `701.955cents`. There is none if what follows
/// could be meant as a part of it, as in `701,955`, `7\12` or `700cents`, which lacks its period.
fn without_comment(word: &str) -> Option<&str> {
    let is_digit = |character: char| character.is_ascii_digit();
    if let Some(rest) = word.strip_prefix(['x', 'X']) {
        return (!rest.starts_with(char::is_alphanumeric)).then_some("x");
    }
    let after_whole = word.strip_prefix(['-', '+']).unwrap_or(word).trim_start_matches(is_digit);
    let denominator = after_whole.strip_prefix('/').filter(|rest| rest.starts_with(is_digit));
    let rest = match after_whole.strip_prefix('.').or(denominator) {
        Some(digits) => digits.trim_start_matches(is_digit),
        None if after_whole.starts_with("//") => after_whole,
        None if after_whole.starts_with('/') || after_whole.starts_with("cent") => return None,
        None => after_whole,
    };
    let after_separator = rest.strip_prefix([',', '.', '/', '\\', ':']);
    let goes_on = after_separator.is_some_and(|rest| rest.starts_with(is_digit));
    (!goes_on).then_some(&word[..word.len() - rest.len()])
}

/// Each degree after the first in semitones. The last is the interval at which the scale repeats.
fn read_scale(text: &str) -> Result<Vec<f64>, Error> {
    let mut lines = Lines::new(text);
    // The description may be empty, and blank lines may come before one that is not.
    let opens_with_count = lines.0.as_slice().first().is_some_and(|(_, line)| line.is_empty())
        && lines.remaining().next().is_some_and(|(_, line)| {
            let count = without_comment(&first_word(line)).and_then(|word| word.parse().ok());
            count == Some(lines.remaining().count() - 1) || line.parse::<usize>().is_ok()
        });
    if !opens_with_count {
        lines.value("a description", |_| Some(()))?;
    }
    let count = lines.whole("the number of degrees", 1, MAX_SCALE_DEGREES as i64)?;
    let degree =
        |number| format!("degree {number} of {count}, in cents (701.955) or as a ratio (3/2)");
    let degrees = (1..=count)
        .map(|number| lines.value(&degree(number), read_pitch))
        .collect::<Result<_, _>>()?;
    match lines.remaining().find(|(_, text)| read_pitch(&first_word(text)).is_some()) {
        Some(&(line, _)) => Err(Error::Line {
            line,
            problem: format!(
                "the scale announces {count} degrees but lists more; correct the count"
            ),
        }),
        None => Ok(degrees),
    }
}

fn read_pitch(word: &str) -> Option<f64> {
    let semitones = if word.contains('.') {
        word.parse::<f64>().ok()? / 100.0
    } else {
        let (above, below) = word.split_once('/').unwrap_or((word, "1"));
        12.0 * (log2(above.parse().ok()?) - log2(below.parse().ok()?))
    };
    semitones.is_finite().then_some(semitones)
}

struct Keymap {
    keys: std::ops::RangeInclusive<i64>,
    /// The key that plays the first entry of `pattern`.
    middle_key: i64,
    reference_key: i64,
    reference_semitones: f64,
    /// The degree at which `pattern` repeats, or 0 for the scale's last.
    period: i64,
    /// A degree for each key. When it is empty, keys simply count degrees.
    pattern: Vec<Option<i64>>,
}

impl Default for Keymap {
    fn default() -> Self {
        Self {
            keys: 0..=127,
            middle_key: 60,
            reference_key: 60,
            reference_semitones: 0.0,
            period: 0,
            pattern: Vec::new(),
        }
    }
}

impl Keymap {
    fn read(text: &str) -> Result<Self, Error> {
        const MOST: i64 = MAX_SCALE_DEGREES as i64;
        let mut lines = Lines::new(text);
        let size = lines.whole("the size of the map", 0, MOST)?;
        let keys = lines.whole("the first key", 0, 127)?..=lines.whole("the last key", 0, 127)?;
        let middle_key = lines.whole("the middle key", -MOST, MOST)?;
        let reference_key = lines.whole("the reference key", -MOST, MOST)?;
        let reference_semitones =
            lines.value("the reference frequency in Hz, such as 440.0", |word| {
                Some(9.0 + 12.0 * log2(word.parse::<f64>().ok()? / 440.0))
                    .filter(|pitch| pitch.is_finite())
            })?;
        let period = lines.whole("the degree of the formal octave", 0, MOST)?;
        // Unmapped keys at the end of the pattern may be left out.
        let mut pattern = vec![None; size as usize];
        for entry in pattern.iter_mut().take(lines.remaining().count()) {
            *entry = lines.value("a degree, or x for a silent key", |word| match word {
                "x" | "X" => Some(None),
                _ => word.parse::<i32>().ok().map(|degree| Some(degree.into())),
            })?;
        }
        Ok(Self { keys, middle_key, reference_key, reference_semitones, period, pattern })
    }

    /// The pitch of `key` above the scale's first degree.
    fn semitones(&self, key: i64, degrees: &[f64]) -> Option<f64> {
        let count = degrees.len() as i64;
        let pitch = |degree: i64| {
            let within = (degree.rem_euclid(count) as usize)
                .checked_sub(1)
                .map_or(0.0, |index| degrees[index]);
            degree.div_euclid(count) as f64 * degrees[degrees.len() - 1] + within
        };
        let (steps, size) = (key - self.middle_key, self.pattern.len() as i64);
        if size == 0 {
            return Some(pitch(steps));
        }
        let period = pitch(if self.period == 0 { count } else { self.period });
        Some(
            pitch(self.pattern[steps.rem_euclid(size) as usize]?)
                + steps.div_euclid(size) as f64 * period,
        )
    }
}
