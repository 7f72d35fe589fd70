//! The spectra of 1D noise, against their formulas.
//!
//! Lattice noise is a sum of one pulse per cell with independent weights, so its density is the
//! weights' variance times the square of the pulse's transform. Frequencies `f` are per cell.

use std::f64::consts::{PI, SQRT_2};

use approx::assert_abs_diff_eq;
use sough_noise::{Curve, Kind, Noise, Octave, Phase};

use crate::measure::{SEGMENT, Spectrum, db, deviation, run};

const SAMPLES: usize = 1 << 22;
/// Cells per sample. It is irrational, so that samples fall evenly within cells.
const STEP: f64 = SQRT_2 / 16.0;
/// The variance of a uniform value within ±1.
const UNIFORM: f64 = 1.0 / 3.0;

/// The transform of value noise's pulse: a box, smoothed by the curve's slope.
fn pulse(curve: Curve, f: f64) -> f64 {
    let a = PI * f.abs().max(1e-9);
    let (sin, cos) = a.sin_cos();
    let smoothing = match curve {
        Curve::Hold => 1.0,
        Curve::Linear => sin / a,
        // The closed forms cancel near zero, where these series are as good.
        Curve::Cubic if a < 0.05 => 1.0 - a * a / 10.0,
        Curve::Cubic => 3.0 * (sin - a * cos) / a.powi(3),
        _ if a < 0.05 => 1.0 - a * a / 14.0,
        _ => 15.0 * ((3.0 - a * a) * sin - 3.0 * a * cos) / a.powi(5),
    };
    smoothing * sin / a
}

fn value_density(curve: Curve, f: f64) -> f64 {
    UNIFORM * pulse(curve, f).powi(2)
}

/// Gradient noise's pulse is 2x times value noise's, and a factor of x differentiates a transform.
fn ramp_density(curve: Curve, slope_variance: f64, f: f64) -> f64 {
    let derivative = (pulse(curve, f + 1e-4) - pulse(curve, f - 1e-4)) / 2e-4;
    slope_variance * (derivative / PI).powi(2)
}

/// The density by cycles per sample of noise that is read every `step` cells, aliases and all.
fn sampled(step: f64, frequency: f64, density: impl Fn(f64) -> f64) -> f64 {
    (-200..=200).map(|alias| density((frequency + f64::from(alias)) / step) / step).sum()
}

fn spectrum(kind: Kind, curve: Curve, step: f64) -> Spectrum {
    let octave = Octave { kind, curve, seed: 3, ..Octave::default() };
    Spectrum::of(&run(octave, Phase(0), step, SAMPLES), step)
}

/// The density of the sum of `octaves` of value noise, before normalizing.
fn fbm_density(curve: Curve, roughness: f64, octaves: std::ops::Range<i32>, f: f64) -> f64 {
    let octave = |k| roughness.powi(2 * k) * value_density(curve, f / 2f64.powi(k)) / 2f64.powi(k);
    octaves.map(octave).sum()
}

#[test]
fn value_noise_follows_its_formula_and_not_one_0_3_db_away() {
    for &curve in Curve::ALL {
        let spectrum = spectrum(Kind::Value, curve, STEP);
        let truth = |frequency| sampled(STEP, frequency, |f| value_density(curve, f));
        assert!(spectrum.miss(0.5, truth) < 1.0, "{curve:?}");
        assert!(spectrum.miss(0.5, |frequency| truth(frequency) * 10f64.powf(0.03)) > 1.0);
    }
}

#[test]
fn gradient_and_perlin_noise_follow_their_formulas() {
    // Perlin's slopes are ±1 and ±½.
    for (kind, variance) in [(Kind::Gradient, UNIFORM), (Kind::Perlin, 0.625)] {
        for &curve in Curve::ALL {
            let truth = |frequency| sampled(STEP, frequency, |f| ramp_density(curve, variance, f));
            assert!(spectrum(kind, curve, STEP).miss(0.5, truth) < 1.0, "{kind:?} {curve:?}");
        }
    }
}

#[test]
fn each_smoother_curve_falls_6_db_per_octave_faster() {
    // Two octaves of whole lobes, from 4 to 8 and from 8 to 16 cycles per cell.
    let step = SQRT_2 / 256.0;
    let bin = |f: f64| (f * step * SEGMENT as f64) as usize;
    for (curve, fall) in Curve::ALL.iter().copied().zip([6.02, 12.04, 18.06, 24.08]) {
        let density = spectrum(Kind::Value, curve, step).density;
        let level = |f: f64| db(density[bin(f)..bin(2.0 * f)].iter().sum::<f64>() / f);
        // The envelope is an asymptote. This close to the rate, the formulas lie within 0.5 dB.
        assert_abs_diff_eq!(level(4.0) - level(8.0), fall, epsilon = 0.6);
    }
}

#[test]
fn perlin_noise_has_no_dc_and_peaks_near_half_its_rate() {
    for &curve in Curve::ALL {
        let density = spectrum(Kind::Perlin, curve, STEP).density;
        let bands: Vec<f64> = density.chunks_exact(16).map(|band| band.iter().sum()).collect();
        let peak = (0..bands.len()).max_by(|&a, &b| bands[a].total_cmp(&bands[b])).unwrap();
        let f = (peak as f64 + 0.5) * 16.0 / SEGMENT as f64 / STEP;
        assert!((0.35..0.75).contains(&f), "{curve:?} peaks at {f}");
        // The density rises as f², so the first of 25 or so bands is 20 dB or more below the peak.
        assert!(db(bands[0] / bands[peak]) < -20.0, "{curve:?}");
    }
}

#[test]
fn value_noise_is_white_from_two_cells_a_sample() {
    for &curve in Curve::ALL {
        for step in [2.0, 2.0 + STEP, 1000.0 * PI] {
            let octave = Octave { curve, seed: 9, ..Octave::default() };
            let signal = run(octave, Phase::from_f64(0.3), step, SAMPLES);
            let power = deviation(&signal).powi(2);
            assert!(Spectrum::of(&signal, step).miss(0.5, |_| power) < 1.0, "{curve:?} at {step}");
        }
    }
}

/// `SAMPLES` of a field along its first axis, in batches as a player would read it.
fn along_x(noise: &Noise, dimensions: usize, start: f64, step: f64) -> Vec<f32> {
    let xs: Vec<f32> = (0..256).map(|n| (f64::from(n) * step) as f32).collect();
    let mut signal = vec![0.0; SAMPLES];
    for (n, batch) in signal.chunks_mut(256).enumerate() {
        let x = start + (n * 256) as f64 * step;
        match dimensions {
            1 => noise.fill_1d(x, &xs, batch),
            2 => noise.fill_2d([x, 0.3], &xs, &[0.0; 256], batch),
            _ => noise.fill_3d([x, 0.3, 0.7], &xs, &[0.0; 256], &[0.0; 256], batch),
        }
    }
    signal
}

#[test]
fn fbm_follows_its_formula_at_every_curve_and_roughness() {
    let step = STEP / 8.0;
    for &curve in Curve::ALL {
        for roughness in [0.5, 0.707, 1.0] {
            let noise =
                Noise { curve, octaves: 8.0, roughness: roughness as f32, ..Noise::default() };
            let total: f64 = (0..8).map(|k| f64::powi(roughness, k)).sum();
            let density = |f| fbm_density(curve, roughness, 0..8, f) / (total * total);
            let spectrum = Spectrum::of(&along_x(&noise, 1, 0.0, step), step);
            let miss = spectrum.miss(0.5, |frequency| sampled(step, frequency, density));
            assert!(miss < 1.0, "{curve:?} at roughness {roughness}: {miss}");
        }
    }
}

#[test]
fn the_formula_falls_by_3_db_less_the_roughness_but_never_faster_than_the_curve() {
    let fall = |curve, roughness| {
        let level = |f: f64| {
            let octave = (0..999).map(|n| f * (f64::from(n) / 999.0).exp2());
            db(octave.map(|f| fbm_density(curve, roughness, 0..30, f)).sum())
        };
        level(1024.0) - level(2048.0)
    };
    for (roughness, expected) in [(1.0, 3.01), (0.707, 6.02), (0.5, 9.03)] {
        assert_abs_diff_eq!(fall(Curve::Quintic, roughness), expected, epsilon = 0.01);
    }
    assert_abs_diff_eq!(fall(Curve::Hold, 0.5), 6.02, epsilon = 0.1);
}

#[test]
fn the_formula_at_roughness_1_ripples_around_pink_as_documented() {
    for (curve, ripple_db) in Curve::ALL.iter().copied().zip([0.38, 0.017, 0.032, 0.043]) {
        let octave = (0..2000).map(|n| (f64::from(n) / 2000.0).exp2());
        let mut levels: Vec<f64> =
            octave.map(|f| db(f * fbm_density(curve, 1.0, -20..30, f))).collect();
        levels.sort_by(f64::total_cmp);
        // The figures have two digits.
        approx::assert_relative_eq!(
            (levels[1999] - levels[0]) / 2.0,
            ripple_db,
            max_relative = 0.03
        );
    }
}

/// 30 days of the top MIDI note, in cells of one period each.
const FAR: f64 = 30.0 * 86_400.0 * 12_544.0;

#[test]
fn a_field_has_the_same_spectrum_30_days_out_with_all_octaves() {
    let step = STEP / 128.0;
    for (kind, dimensions) in [(Kind::Value, 1), (Kind::Simplex, 2), (Kind::Simplex, 3)] {
        let noise = Noise { octaves: 16.0, roughness: 1.0, ..Noise::new(kind, 4) };
        let near = Spectrum::of(&along_x(&noise, dimensions, 0.0, step), step);
        for start in [FAR, -FAR] {
            let far = Spectrum::of(&along_x(&noise, dimensions, start, step), step);
            let miss =
                far.miss(0.5, |frequency| near.density[(frequency * SEGMENT as f64) as usize]);
            // Both sides scatter.
            assert!(miss < SQRT_2, "{kind:?} in {dimensions}D at {start}: {miss}");
        }
    }
}

#[test]
fn an_octave_follows_its_formula_30_days_out_at_the_sixteenth_octave() {
    let octave = Octave { seed: 6, ..Octave::default() };
    for start in [FAR, -FAR] {
        let signal = run(octave, Phase::from_f64(start * 32_768.0), STEP, SAMPLES);
        let truth = |frequency| sampled(STEP, frequency, |f| value_density(octave.curve, f));
        assert!(Spectrum::of(&signal, STEP).miss(0.5, truth) < 1.0);
    }
}
