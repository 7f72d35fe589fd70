//! Measures an audio file, and compares it with an expected spectrum.

mod measurement;
mod options;
mod period;
mod report;
mod target;

pub use measurement::Measurement;
pub use options::Analyze;
pub use report::{BandLevel, Expected, Report};
pub use target::Target;
