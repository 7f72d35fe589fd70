//! A periodic signal has power only in lines, so a band with few of them strays from any slope.

use std::ops::RangeInclusive;

use sough_analysis::{Band, Spectrum};

use sough_audio::Info;

/// A share of a band's power that is just under the default tolerance of 0.1 dB.
const HARMLESS_SHARE: f64 = 0.02;
/// Of the four standard deviations that a band may scatter, those that a line may use up.
const SIGMAS: f64 = 3.0;

/// The period in frames that `sough signal` recorded in the file.
pub fn recorded(info: &Info) -> Option<u32> {
    let options = info.recipe.as_ref()?.command.strip_prefix("signal ")?;
    options.split_once("--period ")?.1.split(' ').next()?.parse().ok()
}

/// The part of `range` in which one line more or less in a band cannot decide the verdict.
pub fn resolved(
    spectrum: &Spectrum,
    range: RangeInclusive<f64>,
    line_hz: f64,
) -> RangeInclusive<f64> {
    let is_resolved = |band: &Band| {
        let width_hz = band.high_hz - band.low_hz;
        let scatter = SIGMAS / (width_hz * spectrum.seconds()).sqrt();
        line_hz / width_hz <= (HARMLESS_SHARE + scatter).min(0.5)
    };
    let (bands, end) = (spectrum.bands(range.clone()), *range.end());
    match bands.iter().position(is_resolved) {
        Some(0) => range,
        Some(first) => bands[first].low_hz..=end,
        None if bands.is_empty() => range,
        None => end..=end,
    }
}
