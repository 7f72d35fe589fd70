//! The `color` source.

use sough_analysis::{Spectrum, audible, power_law};
use sough_synth::{Engine, Setup, preview};

use crate::support::*;

const RATES: [f32; 5] = [44_100.0, 48_000.0, 88_200.0, 96_000.0, 192_000.0];
const COLORS: [f64; 5] = [-6.02, -3.01, 0.0, 3.01, 6.02];

/// The exact power in each third octave from 20 Hz to 20 kHz, and that of the ideal slope, in dB.
fn exact_bands(slope: f64, rate: f32) -> Vec<(f64, f64)> {
    const POINTS: usize = 12;
    let slices: Vec<(f64, f64)> = third_octaves()
        .flat_map(|[low, high]| {
            let width = (high - low) / POINTS as f64;
            (0..POINTS).map(move |point| (low + width * (point as f64 + 0.5), width))
        })
        .collect();
    let hz: Vec<f32> = slices.iter().map(|&(hz, _)| hz as f32).collect();
    let density = preview::ExpectedSpectrum::new(rate)
        .density(&patch(&format!("slope={slope}")), &hz)
        .unwrap();
    let band = |(slices, density): (&[(f64, f64)], &[f32])| {
        let made =
            slices.iter().zip(density).map(|(&(_, width), &density)| width * f64::from(density));
        (db(made.sum()), db(slices.iter().map(|&(hz, width)| width * power_law(slope)(hz)).sum()))
    };
    slices.chunks(POINTS).zip(density.chunks(POINTS)).map(band).collect()
}

/// Half the width of the corridor that holds every band, the default low cut included.
fn exact_error_db(slope: f64, rate: f32) -> f64 {
    spread(exact_bands(slope, rate).iter().map(|(made, ideal)| made - ideal)) / 2.0
}

#[test]
fn the_exact_response_of_pink_is_within_0_03_db_and_of_any_slope_within_0_1_db() {
    for rate in RATES {
        let slopes = (0..=32)
            .map(|step| -6.02 + 12.04 * f64::from(step) / 32.0)
            .chain([-4.4, -0.01, 0.01, 0.06]);
        let (pink, worst) = (
            exact_error_db(-3.01, rate),
            slopes.map(|slope| exact_error_db(slope, rate)).fold(0.0, f64::max),
        );
        println!("{rate} Hz: pink ±{pink:.3} dB, any slope ±{worst:.3} dB");
        below!(pink, 0.03, "pink at {rate} Hz");
        below!(worst, 0.1, "the worst slope at {rate} Hz");
    }
}

#[test]
fn rendered_colors_have_their_slope_and_level_at_every_rate() {
    for rate in [8000.0, 22_050.0, 64_000.0, 384_000.0].into_iter().chain(RATES) {
        for slope in COLORS {
            let audio = render(&format!("slope={slope}"), rate, 12.0);
            let error = spectrum(&audio, rate)
                .compare(audible(rate.into()), power_law(slope))
                .unwrap()
                .error_db;
            below!(error, 0.1, "slope {slope} at {rate} Hz");
            // Brown's power lies in some 30 Hz, and the others' in at least 300. This is 4 sigma.
            let scatter = 4.0 * 4.34 / (12.0 * if slope < -4.0 { 30f64 } else { 300.0 }).sqrt();
            near!(rms_db(&audio), -20.0, scatter, "slope {slope} at {rate} Hz");
        }
    }
}

#[test]
fn a_spectrum_that_is_0_3_db_off_fails() {
    let measured: Spectrum = spectrum(&render("", RATE, 120.0), RATE);
    let bent = |hz: f64| power_law(-3.01)(hz) * 10f64.powf(if hz < 5000.0 { 0.03 } else { -0.03 });
    below!(
        measured.compare(audible(RATE.into()), power_law(-3.01)).unwrap().error_db,
        0.03,
        "pink"
    );
    below!(
        0.1,
        measured.compare(audible(RATE.into()), bent).unwrap().error_db,
        "a step of ±0.3 dB"
    );
}

#[test]
fn the_level_is_within_0_1_db_of_the_setting_whatever_the_slope_and_cuts() {
    for (settings, rate, seconds) in [
        ("slope=-6.02", 8000.0, 1500.0),
        ("slope=-4.5", 8000.0, 600.0),
        ("slope=-3.01", RATE, 100.0),
        ("slope=0", 96_000.0, 4.0),
        ("slope=0 wideband=on", 192_000.0, 2.0),
        ("slope=2.2", 64_000.0, 4.0),
        ("slope=6.02", 88_200.0, 4.0),
        ("slope=6.02 high_cut=15000", RATE, 8.0),
        ("slope=-6.02 low_cut=500", RATE, 30.0),
        ("low_cut=500 high_cut=2000", RATE, 30.0),
    ] {
        near!(
            rms_db(&render(&format!("level=-7 {settings}"), rate, seconds)),
            -27.0,
            0.1,
            "{settings}"
        );
    }
}

#[test]
fn band_levels_hardly_move_with_the_sample_rate() {
    for slope in COLORS {
        let lowest = exact_bands(slope, 44_100.0);
        for rate in [48_000.0, 64_000.0, 88_200.0, 96_000.0, 128_000.0, 192_000.0, 384_000.0] {
            for ((made, _), (reference, _)) in exact_bands(slope, rate).into_iter().zip(&lowest) {
                near!(
                    made,
                    *reference,
                    if slope > 0.0 { 1.5 } else { 0.5 },
                    "slope {slope} at {rate} Hz"
                );
            }
        }
    }
}

/// Both renders hold the same noise, so there is no scatter between them.
#[test]
fn raising_the_rate_leaves_the_audible_band_alone_and_adds_nothing_above() {
    let [base, raised] =
        [44_100.0, 176_400.0].map(|rate| spectrum(&render("slope=0", rate, 20.0), rate));
    let top = |spectrum: &Spectrum| {
        db(spectrum.power_between(17_783.0, 20_000.0) / spectrum.power_between(1000.0, 4000.0))
    };
    near!(top(&raised), top(&base), 0.005, "the top band");
    below!(db(raised.power_between(25_000.0, 88_200.0)), -105.0, "above 25 kHz");
    let wide = spectrum(&render("slope=0 wideband=on", 192_000.0, 4.0), 192_000.0);
    near!(db(wide.power_between(48_000.0, 96_000.0)), -23.01, 0.05, "the upper half with wideband");
}

#[test]
fn colors_are_gaussian_and_never_clip() {
    for slope in COLORS {
        let audio = render(&format!("slope={slope}"), RATE, 200.0);
        // Kurtosis scatters by √(24/n), and brown has some 60 independent samples a second.
        near!(
            moment(&audio, 4) / moment(&audio, 2).powi(2),
            3.0,
            0.25,
            "kurtosis of slope {slope}"
        );
        below!(peak_db(&audio), -3.0, "peak of slope {slope}");
    }
}

#[test]
fn brown_stays_bounded_and_centered_for_hours() {
    let mut engine = engine("slope=-6.02", 8000.0);
    for hour in 0..2 {
        let audio = left(&mut engine, 3600 * 8000);
        below!(peak_db(&audio), -3.0, "hour {hour}");
        near!(moment(&audio, 1), 0.0, 1e-5, "mean of hour {hour}");
    }
}

#[test]
fn noise_does_not_repeat() {
    let first = render("slope=0", RATE, 1.0);
    for bits in 16..=40 {
        let mut later = engine("slope=0", RATE);
        later.seek(1 << bits);
        near!(
            correlation(&first, &left(&mut later, first.len())),
            0.0,
            4.5 / 48_000f64.sqrt(),
            "2^{bits} frames on"
        );
    }
}

#[test]
fn seeds_layers_channels_and_voices_sum_to_3_db() {
    let [a, b] = take(&mut engine("slope=0", RATE), 96_000);
    near!(rms_db(&combine(&a, &b, 1.0)), -16.99, 0.1, "channels");
    near!(rms_db(&combine(&a, &render("slope=0 seed=2", RATE, 2.0), 1.0)), -16.99, 0.1, "seeds");
    near!(
        rms_db(&render("slope=0 layer2.source=color layer2.slope=0", RATE, 2.0)),
        -16.99,
        0.1,
        "layers"
    );
    let mut keys = engine("slope=0 mode=keys", RATE);
    keys.play(on(60));
    keys.play(on(60));
    near!(rms_db(&left(&mut keys, 96_000)), -16.99, 0.1, "two voices on one key");
}

#[test]
fn width_runs_from_the_same_to_independent_in_every_pair_at_one_level() {
    for source in ["slope=0", "source=line rate=384000", "source=dust density=10000"] {
        for (width, wanted) in [(0, 1.0), (1, 0.0)] {
            let patch = patch(&format!("{source} width={width}"));
            let pair = |pair| {
                let setup = Setup { pair, voices: 0, ..Setup::new(RATE) };
                take(&mut Engine::new(setup, &patch).unwrap(), 96_000)
            };
            let channels = [0, 1, 31].map(pair).concat();
            for (index, channel) in channels.iter().enumerate() {
                for other in &channels[..index] {
                    near!(correlation(channel, other), wanted, 0.02, "{source} at width {width}");
                }
            }
        }
        let [_, right] = take(&mut engine(&format!("{source} width=0.5"), RATE), 96_000);
        near!(rms_db(&right), -20.0, 0.2, "{source} at half width");
    }
}

#[test]
fn pan_keeps_the_power() {
    let [left, right] = take(&mut engine("slope=0 pan=-1", RATE), 96_000);
    near!(rms_db(&left), -16.99, 0.1, "the near side");
    assert_eq!(peak(&right), 0.0);
}
