//! The `line` source, against the derived spectrum of value noise.

use std::f64::consts::TAU;

use sough_analysis::power_law;
use sough_noise::{Curve, Fractal, Kind};
use sough_synth::preview;

use crate::support::*;

const CURVES: [(&str, Formula); 4] = [
    ("hold", |_| 0.0),
    ("linear", |t| t),
    ("cubic", |t| t * t * (3.0 - 2.0 * t)),
    ("quintic", |t| t * t * t * (10.0 - t * (15.0 - 6.0 * t))),
];

/// The squared Fourier transform of the bump that one lattice value makes, at `x` cycles per cell.
/// By parts it is the transform of the curve's steps times sinc², which a short sum gives well.
fn bump(curve: Formula, x: f64) -> f64 {
    const STEPS: u32 = 256;
    let sinc = |x: f64| (TAU / 2.0 * x).sin() / (TAU / 2.0 * x);
    let at = |step: u32| f64::from(step) / f64::from(STEPS);
    let term = |step| {
        (curve(at(step + 1)) - curve(at(step))) * (TAU * x * (at(step) + at(1) / 2.0 - 0.5)).cos()
    };
    let blend =
        if curve(1.0) == 0.0 { 1.0 } else { (0..STEPS).map(term).sum::<f64>() * sinc(x * at(1)) };
    (sinc(x) * blend).powi(2)
}

#[test]
fn every_curve_and_roughness_follows_its_derived_spectrum() {
    for (name, curve) in CURVES {
        let table: Vec<f64> =
            (0..=4000).map(|step| bump(curve, (f64::from(step) + 0.5) / 100.0)).collect();
        for (roughness, octaves) in [(1.0, 8), (0.707f64, 8), (0.5, 8), (0.5, 1)] {
            let rate = if octaves == 1 { 293.0 } else { 53.0 };
            let settings = format!(
                "source=line curve={name} rate={rate} octaves={octaves} roughness={roughness}"
            );
            let density = |hz: f64| {
                let octave = |k: i32| {
                    roughness.powi(2 * k) / 2f64.powi(k)
                        * table[(100.0 * hz / rate / 2f64.powi(k)) as usize]
                };
                (0..octaves).map(octave).sum::<f64>()
            };
            let error = spectrum(&render(&settings, RATE, 30.0), RATE)
                .compare(25.0..=2000.0, density)
                .unwrap()
                .error_db;
            below!(error, 0.1, "{settings}");
        }
    }
}

#[test]
fn roughness_sets_the_slope_between_the_lowest_and_highest_octave() {
    for roughness in [1.0f64, 0.707, 0.5] {
        let audio =
            render(&format!("source=line rate=3 octaves=13 roughness={roughness}"), RATE, 40.0);
        let slope = spectrum(&audio, RATE).slope(30.0..=1000.0).unwrap();
        near!(
            slope.db_per_octave,
            20.0 * roughness.log10() - 3.01,
            0.05 + 4.0 * slope.scatter,
            "roughness {roughness}"
        );
    }
}

#[test]
fn every_field_is_at_the_level_and_centered() {
    for (index, kind) in Kind::NAMES.iter().enumerate() {
        for fractal in Fractal::NAMES {
            for (curve, octaves) in
                Curve::NAMES.iter().zip([1.0, 2.5, 6.0, 16.0].iter().cycle().skip(index))
            {
                let settings = format!(
                    "source=line low_cut=0 rate=7001 kind={kind} fractal={fractal} curve={curve} octaves={octaves}"
                );
                let audio = render(&settings, RATE, 2.0);
                near!(rms_db(&audio), -20.0, 0.5, "{settings}");
                near!(moment(&audio, 1), 0.0, 4.5 * 0.1 / 14_002f64.sqrt(), "mean of {settings}");
            }
        }
    }
}

#[test]
fn the_level_holds_at_rates_that_divide_the_sample_rate() {
    for kind in ["value", "perlin", "gradient", "simplex", "worley"] {
        for rate in [6000, 12_000, 16_000, 24_000, 32_000, 48_000, 96_000] {
            let audio =
                render(&format!("source=line kind={kind} octaves=1 rate={rate}"), RATE, 2.0);
            near!(rms_db(&audio), -20.0, 0.5, "{kind} at {rate} Hz");
        }
    }
}

#[test]
fn a_line_at_twice_the_sample_rate_is_white_or_dropped() {
    for rate in [44_100.0, 96_000.0] {
        let settings = format!("source=line kind=perlin rate={}", 2.0 * rate);
        let audio = render(&settings, rate, 30.0);
        below!(
            spectrum(&audio, rate).compare(20.0..=20_000.0, power_law(0.0)).unwrap().error_db,
            0.1,
            "{rate} Hz"
        );
        near!(rms_db(&audio), -20.0, 0.1, "{rate} Hz");
        assert_eq!(peak(&render(&format!("{settings} limit=drop"), rate, 0.1)), 0.0);
    }
}

#[test]
fn band_levels_are_the_same_at_every_sample_rate() {
    for settings in [
        "rate=9000 octaves=5 roughness=1",
        "rate=1010 octaves=1 curve=hold",
        "rate=30000 octaves=1",
    ] {
        assert_bands_ignore_the_rate(&format!("source=line {settings}"), 1000.0..=16_000.0, 0.5);
    }
}

#[test]
fn a_line_follows_the_keys() {
    let centroid = |key| {
        let audio = note("source=line octaves=1 rate=500", RATE, key, 0, 960_000);
        rms_db(&differences(&audio)) - rms_db(&audio)
    };
    near!(centroid(72) - centroid(60), 6.02, 0.3, "an octave up");
}

#[test]
fn the_preview_of_the_spectrum_is_what_is_rendered() {
    for settings in [
        "source=line kind=worley rate=900 high_cut=3000",
        "slope=-2 filter=band poles=4 resonance=0.3 level=-5",
    ] {
        let hz: Vec<f32> = (1..=6000).map(|hz| hz as f32).collect();
        let expected = preview::ExpectedSpectrum::new(RATE).density(&patch(settings), &hz).unwrap();
        for band in spectrum(&render(settings, RATE, 30.0), RATE).bands(200.0..=4000.0) {
            let power: f32 = expected[band.low_hz as usize..band.high_hz as usize].iter().sum();
            near!(db(power.into()), band.db, 1.0, "{settings} at {} Hz", band.hz);
        }
    }
}
