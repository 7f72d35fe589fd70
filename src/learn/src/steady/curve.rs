//! Turns a measured spectrum into the points of a `spectrum` layer.

use sough_analysis::{Spectrum, decibels};

use crate::stats::round;

const LOWEST_HZ: f64 = 4.0;
const HIGHEST_HZ: f64 = 23_000.0;
/// A cell of this many hertz times seconds scatters by 0.6 dB.
const LEAST_AVERAGES: f64 = 50.0;
/// The curve goes no further below its top, in dB.
const RANGE_DB: f64 = 110.0;
/// The most points of a curve that is meant to be edited by hand.
const FEW_POINTS: usize = 32;

/// Hz, and dB relative to pink with the top at 0.
pub type Points = Vec<[f64; 2]>;

/// A point for each cell of so many to the octave, or wider where `seconds` cannot resolve that.
fn cells(spectrum: &Spectrum, seconds: f64, per_octave: f64) -> Points {
    let top_hz = HIGHEST_HZ.min(spectrum.bin_hz() * (spectrum.power().len() - 1) as f64);
    let (mut points, mut low_hz) = (Points::new(), LOWEST_HZ);
    while low_hz < top_hz {
        let least_hz = (LEAST_AVERAGES / seconds).max(4.0 * spectrum.bin_hz()).min(low_hz / 2.0);
        let high_hz = (low_hz * per_octave.recip().exp2()).max(low_hz + least_hz).min(top_hz);
        let per_octave = spectrum.power_between(low_hz, high_hz) / (high_hz / low_hz).log2();
        points.push([(low_hz * high_hz).sqrt(), decibels(per_octave)]);
        low_hz = high_hz;
    }
    // The curve is level beyond its ends, where the recording has nothing.
    points.insert(0, [LOWEST_HZ / 2.0, points[0][1] - 30.0]);
    if top_hz < HIGHEST_HZ {
        points.push([top_hz * 1.02, -300.0]);
    }
    let top = points.iter().fold(f64::MIN, |top, point| point[1].max(top));
    points.into_iter().map(|[hz, db]| [round(hz, 1), round((db - top).max(-RANGE_DB), 1)]).collect()
}

/// All the detail that the measurement supports.
pub fn fine(spectrum: &Spectrum, seconds: f64) -> Points {
    cells(spectrum, seconds, 24.0)
}

/// Few points: from third octaves, the one that matters least is dropped until few enough are left.
pub fn coarse(spectrum: &Spectrum, seconds: f64) -> Points {
    let mut points = cells(spectrum, seconds, 3.0);
    while points.len() > FEW_POINTS {
        let errors = points.windows(3).map(|near| {
            let share = (near[1][0] / near[0][0]).ln() / (near[2][0] / near[0][0]).ln();
            let error = near[0][1] + share * (near[2][1] - near[0][1]) - near[1][1];
            error.abs() * (near[2][0] / near[0][0]).ln()
        });
        let least =
            errors.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |least| least.0);
        points.remove(least + 1);
    }
    points
}
