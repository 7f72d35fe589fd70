//! Compares the spectrum of a trial with the recording's, where the recording has sound.

use sough_analysis::{Spectrum, audible, decibels};

use crate::Error;
use crate::fit::audible_power;

/// Third octaves further below the strongest are not judged.
const JUDGED_RANGE_DB: f64 = 50.0;
/// A spectrum that falls so far within a sixth of an octave has met a lossy file's cutoff.
const CLIFF_DB: f64 = 20.0;
/// A preset is no match if its level is so far off, or a band within the third figure of the
/// strongest by the second.
const MOST_LEVEL_DB: f64 = 6.0;
const MOST_BAND_DB: f64 = 15.0;
const STRONG_RANGE_DB: f64 = 20.0;

/// The third octave in which a preset differs most from its recording.
#[derive(Clone, Copy, Debug, Default)]
pub struct WorstBand {
    /// Its center.
    pub hz: f64,
    /// The size of the difference.
    pub db: f64,
}

/// The frequency above which a recording is empty, if its spectrum ends in a cliff.
pub fn cutoff_hz(recording: &Spectrum) -> Option<f64> {
    let top_hz = recording.bin_hz() * (recording.power().len() - 1) as f64;
    let density = |low: f64, high: f64| {
        recording.power_between(low, high.min(top_hz)) / (high.min(top_hz) - low)
    };
    let sixth = (1.0f64 / 6.0).exp2();
    let fall_db = |hz: f64| {
        decibels(density(hz / sixth, hz))
            - decibels(density(1.02 * hz, hz * sixth).max(density(1.02 * hz, top_hz)))
    };
    let places = (0..).map(|step| 2000.0 * 1.01f64.powi(step)).take_while(|hz| 1.03 * hz < top_hz);
    // A whistle or a cricket falls as far, but stands above what lies below it, and may have overtones.
    let is_cliff = |&hz: &f64| {
        let slice = |step: i32| density(hz * sixth.powi(step), hz * sixth.powi(step + 1));
        let below = (-6..-1).map(slice).fold(f64::MAX, f64::min);
        let above = (1..).take_while(|&step| hz * sixth.powi(step) < 0.98 * top_hz).map(slice);
        fall_db(hz) > CLIFF_DB
            && decibels(below / above.fold(density(1.02 * hz, top_hz), f64::max)) > CLIFF_DB
    };
    places.into_iter().find(is_cliff)
}

/// Judges the third octaves from 100 Hz to 16 kHz. A preset that is far off is an error.
pub fn worst_band(recording: &Spectrum, played: &Spectrum, rate: f64) -> Result<WorstBand, Error> {
    let level_db = (decibels(audible_power(played)) - decibels(audible_power(recording))).abs();
    if level_db > MOST_LEVEL_DB {
        return Err(Error::FarOff { db: level_db, place: "in level".into() });
    }
    let top_hz = audible(rate).end().min(17_800.0).min(cutoff_hz(recording).unwrap_or(f64::MAX));
    let bands = recording.bands(100.0..=top_hz);
    let whole = recording.bands(audible(rate));
    let strongest_db = whole.iter().fold(f64::MIN, |most, band| band.db.max(most));
    let worst = |range_db: f64| {
        let judged = bands.iter().filter(|band| band.db > strongest_db - range_db);
        let errors = judged.map(|band| WorstBand {
            hz: band.hz,
            db: (decibels(played.power_between(band.low_hz, band.high_hz)) - band.db).abs(),
        });
        errors.max_by(|a, b| a.db.total_cmp(&b.db)).unwrap_or_default()
    };
    match worst(STRONG_RANGE_DB) {
        WorstBand { hz, db } if db > MOST_BAND_DB => {
            Err(Error::FarOff { db, place: format!("at {hz:.0} Hz") })
        }
        _ => Ok(worst(JUDGED_RANGE_DB)),
    }
}
