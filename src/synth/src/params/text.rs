//! Parameter values as people read and type them.

use sough_support::{nearest, units};

use super::domain::{Domain, Unit};
use super::layout::{ParamId, Section};
use super::param::Param;
use super::table::{Global, Layer, Whole};
use crate::error::Error;

impl Param {
    /// The value for a display, rounded and with its unit: `1.25 kHz`, `band`, `on`.
    pub fn format(&self, value: f32) -> String {
        if let Some((word, _)) = self.word_for_end().filter(|it| value == it.1) {
            return word.to_owned();
        }
        let (value, unit) = match self.domain.unit() {
            _ if !self.domain.is_continuous() => return self.format_exact(value),
            Unit::Hertz if value >= 1000.0 => (value / 1000.0, "kHz"),
            Unit::Seconds if value < 1.0 => (value * 1000.0, "ms"),
            unit => (value, unit.symbol()),
        };
        let decimals = match value.abs() {
            100.0.. => 1,
            1.0.. => 2,
            _ => 3,
        };
        // Rounding first, and adding zero, keeps a tiny negative value from showing as -0.
        let scale = 10f32.powi(decimals);
        format!("{} {unit}", (value * scale).round() / scale + 0.0).trim_end().to_owned()
    }

    /// The value as `--set` takes it, which [`parse`](Self::parse) reads back to the bit.
    pub fn format_exact(&self, value: f32) -> String {
        let value = self.domain.clamp(value);
        match self.domain {
            Domain::Choice { names, .. } => names[value as usize].to_owned(),
            Domain::Toggle => if value > 0.0 { "on" } else { "off" }.to_owned(),
            Domain::Target => {
                ParamId::from_target(value).map_or("off", |id| id.param().key()).to_owned()
            }
            _ => value.to_string(),
        }
    }

    /// What the parameter accepts, in words: `20 to 20000 Hz`.
    pub fn accepts(&self) -> String {
        let (min, max) = self.domain.range();
        match self.domain {
            Domain::Choice { names, .. } => format!("one of {}", names.join(", ")),
            Domain::Toggle => "on or off".to_owned(),
            Domain::Target => "the key of a continuous parameter, such as layer1.cutoff".to_owned(),
            Domain::Whole { .. } => format!("a whole number from {min} to {max}"),
            _ => format!("{min} to {max} {}", self.domain.unit().symbol()).trim_end().to_owned(),
        }
    }

    /// Reads a typed value in any letter case, with or without its unit: `1.2k`, `250 ms`, `Band`.
    /// A frequency may be a note, such as `A3`.
    pub fn parse(&self, text: &str) -> Result<f32, Error> {
        let typed = text.trim().to_lowercase().replace('−', "-");
        let value = match self.domain {
            Domain::Choice { names, .. } => {
                let typed =
                    typed.strip_suffix('.').map_or(typed.clone(), |note| format!("{note}d"));
                names.iter().position(|name| *name == typed).map(|index| index as f32)
            }
            Domain::Toggle => match typed.as_str() {
                "on" | "true" | "yes" | "1" => Some(1.0),
                "off" | "false" | "no" | "0" => Some(0.0),
                _ => None,
            },
            _ if self.word_for_end().is_some_and(|it| it.0 == typed) => {
                self.word_for_end().map(|it| it.1)
            }
            Domain::Target if typed == "off" => Some(0.0),
            Domain::Target => ParamId::find(&typed)
                .ok()
                .filter(|id| id.param().domain.is_continuous())
                .map(ParamId::as_target),
            _ => number(&typed, self.domain.unit()).map(|value| self.forgive_rounding(value)),
        };
        value.filter(|&value| self.domain.clamp(value) == value).ok_or_else(|| Error::Value {
            key: self.key.as_str().into(),
            given: text.trim().to_owned(),
            accepts: self.accepts(),
            nearest: self.nearest_name(&typed),
        })
    }

    /// What a display shows where an end means more than its number, and that end.
    fn word_for_end(&self) -> Option<(&'static str, f32)> {
        let (min, max) = self.domain.range();
        match Layer::locate(self.id()) {
            Some((_, Layer::Decay)) => Some(("hold", max)),
            Some((_, Layer::HighCut)) => Some(("off", max)),
            _ if self.id() == Global::FollowerHighCut.into() => Some(("off", max)),
            _ => (self.id() == Whole::Dry.of(0)).then_some(("off", min)),
        }
    }

    /// Takes a value that passes an end only in its last digits, like a slope of -6.0206.
    fn forgive_rounding(&self, value: f32) -> f32 {
        let end = self.domain.clamp(value);
        let close = self.domain.is_continuous() && (value - end).abs() <= end.abs() * 2e-4;
        if close { end } else { value }
    }

    fn nearest_name(&self, typed: &str) -> Option<String> {
        match self.domain {
            Domain::Choice { names, .. } => nearest(typed, names.iter().copied()),
            Domain::Target if ParamId::find(typed).is_err() => {
                let targets = Param::all().iter().filter(|param| param.domain.is_continuous());
                nearest(typed, targets.map(Param::key))
            }
            _ if typed.contains(',') => {
                // A decimal comma, or one between thousands.
                let is_thousands = typed
                    .split(',')
                    .skip(1)
                    .all(|group| group.trim_end_matches(char::is_alphabetic).trim().len() == 3);
                return Some(typed.replace(',', if is_thousands { "" } else { "." }))
                    .filter(|plain| self.parse(plain).is_ok());
            }
            _ => None,
        }
        .map(str::to_owned)
    }
}

fn number(typed: &str, unit: Unit) -> Option<f32> {
    let note =
        units::key_from_name(typed).map(|key| 440.0 * libm::exp2((f64::from(key) - 69.0) / 12.0));
    let value = match unit {
        Unit::Hertz => note.or_else(|| units::hertz(typed)),
        Unit::None => units::quantity(typed, &[("%", 1e-2)]),
        Unit::Seconds => units::quantity(typed, &[("s", 1.0), ("ms", 1e-3)]),
        Unit::DecibelsPerOctave => {
            units::quantity(typed, &[("db", 1.0), ("db/oct", 1.0), ("db/octave", 1.0)])
        }
        Unit::Cents => units::quantity(typed, &[("ct", 1.0), ("cents", 1.0)]),
        _ => units::quantity(typed, &[(&unit.symbol().to_lowercase(), 1.0)]),
    };
    value.map(|value| value as f32).filter(|value| value.is_finite())
}
