//! The values that a parameter takes, and how they map to a knob's travel.

use libm::{exp2f, log2f};

use super::counts::MOST_PARAMS;

/// What a number measures. Stored values are always in this unit, without a prefix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// A plain number.
    None,
    /// Cycles, cells or drops each second.
    Hertz,
    /// Seconds.
    Seconds,
    /// Decibels.
    Decibels,
    /// Decibels per octave.
    DecibelsPerOctave,
    /// Octaves.
    Octaves,
    /// Semitones.
    Semitones,
    /// Hundredths of a semitone.
    Cents,
}

impl Unit {
    /// The symbol that follows a value, such as `Hz`.
    pub const fn symbol(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Hertz => "Hz",
            Self::Seconds => "s",
            Self::Decibels => "dB",
            Self::DecibelsPerOctave => "dB/oct",
            Self::Octaves => "oct",
            Self::Semitones => "st",
            Self::Cents => "ct",
        }
    }
}

/// The values that a parameter takes. Every value is an `f32`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Domain {
    /// A number that moves evenly with the knob.
    Linear {
        /// The lowest value.
        min: f32,
        /// The highest value.
        max: f32,
        /// What the number measures.
        unit: Unit,
    },
    /// A number for which `log(value + knee)` moves evenly with the knob.
    Log {
        /// The lowest value.
        min: f32,
        /// The highest value.
        max: f32,
        /// Below this the travel turns linear, so that it can reach 0.
        knee: f32,
        /// What the number measures.
        unit: Unit,
    },
    /// A whole number.
    Whole {
        /// The lowest value.
        min: u32,
        /// The highest value.
        max: u32,
    },
    /// An index into `names`.
    Choice {
        /// The choices as presets store them.
        names: &'static [&'static str],
        /// The steps that a host sees. Spare ones keep automation in place when a choice is
        /// added, and act as the last choice until then.
        slots: u32,
    },
    /// Off (0) or on (1).
    Toggle,
    /// A route's target: 0 for none, or [`ParamId::as_target`](super::ParamId::as_target).
    Target,
}

impl Domain {
    /// Whether values glide, which also makes the parameter a target for routes.
    pub const fn is_continuous(self) -> bool {
        matches!(self, Self::Linear { .. } | Self::Log { .. })
    }

    /// What the value measures.
    pub const fn unit(self) -> Unit {
        match self {
            Self::Linear { unit, .. } | Self::Log { unit, .. } => unit,
            _ => Unit::None,
        }
    }

    /// The lowest and the highest value.
    pub const fn range(self) -> (f32, f32) {
        match self {
            Self::Linear { min, max, .. } | Self::Log { min, max, .. } => (min, max),
            Self::Whole { min, max } => (min as f32, max as f32),
            Self::Choice { names, .. } => (0.0, (names.len() - 1) as f32),
            Self::Toggle => (0.0, 1.0),
            Self::Target => (0.0, MOST_PARAMS as f32),
        }
    }

    /// The nearest value that the parameter takes. NaN becomes the lowest.
    pub fn clamp(self, value: f32) -> f32 {
        let (min, max) = self.range();
        // Adding zero turns -0 into 0.
        (if self.is_continuous() { value } else { value.round() }).max(min).min(max) + 0.0
    }

    /// Where `value` lies on the knob, from 0 to 1.
    pub fn to_travel(self, value: f32) -> f32 {
        let (min, max) = self.range();
        let travel = match self {
            Self::Log { knee, .. } => {
                log2f((value + knee) / (min + knee)) / log2f((max + knee) / (min + knee))
            }
            Self::Choice { slots, .. } => value / (slots - 1) as f32,
            _ => (value - min) / (max - min),
        };
        travel.clamp(0.0, 1.0)
    }

    /// The value at `travel` along the knob. The ends are exact.
    pub fn at_travel(self, travel: f32) -> f32 {
        let (min, max) = self.range();
        self.clamp(match self {
            _ if travel >= 1.0 => max,
            _ if travel <= 0.0 => min,
            Self::Log { knee, .. } => {
                (min + knee) * exp2f(travel * log2f((max + knee) / (min + knee))) - knee
            }
            Self::Choice { slots, .. } => travel * (slots - 1) as f32,
            _ => min + travel * (max - min),
        })
    }

    /// `value` moved by a share of the whole travel.
    pub fn shift(self, value: f32, travel: f32) -> f32 {
        let (min, max) = self.range();
        self.clamp(match self {
            _ if travel == 0.0 => value,
            Self::Log { knee, .. } => {
                (value + knee) * exp2f(travel * log2f((max + knee) / (min + knee))) - knee
            }
            _ => value + travel * (max - min),
        })
    }
}
