//! The options of an analysis, and the spectrum that they expect.

use std::ops::RangeInclusive;

use sough_analysis::COLORS;
use sough_audio::{Inputs, invalid, paths, require};
use sough_library::{Library, Scale, read_curve, table_and_scale};
use sough_support::units;

use super::{Measurement, Report, Target};
use crate::{OnStatus, Result, Status};

/// What to judge in a file.
#[derive(Clone, Debug, clap::Args)]
pub struct Analyze {
    /// The frequencies to judge [default: 20-20000]
    #[arg(long, value_name = "LO-HI", value_parser = units::band)]
    pub band: Option<RangeInclusive<f64>>,
    /// Exit with 1 unless the file has this color, this slope in dB per octave, or the spectrum of this preset or table
    #[arg(long, value_name = "COLOR|SLOPE", allow_hyphen_values = true)]
    pub expect: Option<String>,
    /// How far a band may stray from what is expected, beyond its scatter
    #[arg(long, value_name = "DB", default_value = "0.1")]
    #[arg(value_parser = units::number(0.0..=100.0, &["db"]), allow_hyphen_values = true)]
    pub tolerance: f64,
}

impl Analyze {
    /// The spectrum that is expected, if any. A file that is read for it is added to `inputs`.
    pub fn target(&self, inputs: &mut Inputs, on_status: OnStatus) -> Result<Option<Target>> {
        let target = self.expect.as_deref().map(|text| named(text, inputs, on_status));
        target.transpose().map_err(|error| invalid!("<expect>: {error}"))
    }

    /// The figures of `measurement`, with the verdict on `target`.
    pub fn report(&self, measurement: &Measurement, target: Option<&Target>) -> Report {
        Report::new(measurement, target.map(|target| (target, self.tolerance)))
    }
}

/// The spectrum of a color, a slope, a table or a sound.
fn named(text: &str, inputs: &mut Inputs, on_status: OnStatus) -> Result<Target> {
    let color = COLORS.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
    let number = units::number(f64::MIN..=f64::MAX, &["db", "db/oct", "db/octave"])(text).ok();
    if let Some(slope) = color.map(|&(_, slope)| slope).or(number) {
        require!(slope.abs() <= 48.0, "it takes a slope from -48 to 48 dB per octave");
        return Ok(Target::Slope(slope));
    }
    let (path, scale) = table_and_scale(text);
    require!(
        scale != Some(Scale::Absolute),
        "it judges only a spectrum's shape; write `:density`, and name the frequencies with <band>"
    );
    inputs.add("expected spectrum", &path);
    if !["toml", ""].contains(&paths::extension(&path).as_str()) && path.exists() {
        let curve = read_curve(&path, scale).map_err(|error| invalid!("{error}"))?;
        on_status(Status::Note(curve.reading));
        return Ok(Target::Table(curve.points));
    }
    let colors = COLORS.map(|(name, _)| name).join(", ");
    let sound = Library::user()
        .load(&path)
        .map_err(|error| invalid!("it takes {colors}, a slope, a preset or a table: {error}"))?;
    Target::of_sound(&sound, on_status)
}
