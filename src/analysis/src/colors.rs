//! The slopes that have names.

use crate::DB_PER_OCTAVE;

/// The colors of noise, each with its slope in dB per octave.
pub const COLORS: [(&str, f64); 5] = [
    ("white", 0.0),
    ("pink", -DB_PER_OCTAVE),
    ("brown", -2.0 * DB_PER_OCTAVE),
    ("blue", DB_PER_OCTAVE),
    ("violet", 2.0 * DB_PER_OCTAVE),
];

/// The color whose slope is within `tolerance` of `slope`, both in dB per octave.
pub fn color_name(slope: f64, tolerance: f64) -> Option<&'static str> {
    COLORS.iter().find(|(_, exact)| (exact - slope).abs() <= tolerance).map(|&(name, _)| name)
}
