//! The filter and the cuts, measured on the input so that no noise is in the way.

use std::f64::consts::PI;

use crate::support::*;

/// The power that `settings` pass at each Hz.
fn response(settings: &str, rate: f32) -> Vec<f64> {
    fft(impulse_response(settings, rate, 1.0).into_iter().map(f64::from).collect())
}

#[test]
fn cuts_and_filters_match_their_analog_prototypes() {
    let cases: [(&str, Formula); 8] = [
        ("low_cut=1000", |x| 1.0 / (1.0 + x.powi(-8))),
        ("high_cut=1000", |x| 1.0 / (1.0 + x.powi(8))),
        ("filter=low", |x| 1.0 / (1.0 + x.powi(4))),
        ("filter=low poles=4", |x| 1.0 / (1.0 + x.powi(8))),
        ("filter=high", |x| 1.0 / (1.0 + x.powi(-4))),
        ("filter=high poles=4", |x| 1.0 / (1.0 + x.powi(-8))),
        ("filter=band", |x| 2.0 * x * x / (1.0 + x.powi(4))),
        ("filter=notch", |x| (1.0 - x * x).powi(2) / (1.0 + x.powi(4))),
    ];
    for (settings, power) in cases {
        let measured = response(settings, RATE);
        for hz in [250, 700, 990, 1400, 4000] {
            let warped = (PI * hz as f64 / 48_000.0).tan() / (PI / 48.0).tan();
            near!(db(measured[hz]), db(power(warped)), 0.01, "{settings} at {hz} Hz");
        }
    }
}

#[test]
fn the_band_and_the_comb_are_in_tune_within_2_cents() {
    for (filter, rate) in
        [("band", 44_100.0), ("comb", 44_100.0), ("comb poles=4", 48_000.0), ("comb", 96_000.0)]
    {
        for key in (24..=108).step_by(7) {
            let mut engine = engine(
                &format!(
                    "source=input low_cut=0 filter={filter} resonance=0.9 cutoff=261.62555 keytrack=1"
                ),
                rate,
            );
            engine.play(on(key));
            let (mut audio, mut right) = (vec![0.0; 1 << 18], vec![0.0; 1 << 18]);
            audio[0] = 1.0;
            engine.process(&mut audio, &mut right);
            let (power, bin) = (
                fft(audio.into_iter().map(f64::from).collect()),
                key_hz(key) * f64::from(1 << 18) / f64::from(rate),
            );
            let top = ((0.8 * bin) as usize..(1.2 * bin) as usize)
                .max_by(|&a, &b| power[a].total_cmp(&power[b]))
                .unwrap();
            // Near a resonance, the inverse of the power is a parabola.
            let [a, b, c] = [top - 1, top, top + 1].map(|bin| 1.0 / power[bin]);
            near!(
                cents(top as f64 + 0.5 * (a - c) / (a - 2.0 * b + c), bin),
                0.0,
                2.0,
                "{filter} on key {key} at {rate} Hz"
            );
        }
    }
}

#[test]
fn a_band_or_comb_keeps_its_loudness_as_it_narrows() {
    for filter in ["band", "band poles=4", "comb", "comb poles=4"] {
        for slope in [-6.02, -3.01, 0.0] {
            let level = |resonance| {
                rms_db(&render(
                    &format!("slope={slope} filter={filter} cutoff=523 resonance={resonance}"),
                    RATE,
                    30.0,
                ))
            };
            let wide = level(0.0);
            for resonance in [0.5, 1.0] {
                near!(
                    level(resonance),
                    wide,
                    3.0,
                    "{filter} on slope {slope} at resonance {resonance}"
                );
            }
        }
    }
}

#[test]
fn filters_stay_stable_under_the_fastest_modulation() {
    let routes = route(1, "mod1", "cutoff", 1.0)
        + &route(2, "mod2", "resonance", 1.0)
        + &route(3, "mod2", "high_cut", -0.5);
    for filter in ["low", "band", "high", "notch", "comb"] {
        for (poles, rate) in [(2, 8000.0), (4, RATE)] {
            let settings = format!(
                "level=-40 filter={filter} poles={poles} resonance=1 mod1.rate=100 mod1.curve=hold mod2.rate=77 {routes}"
            );
            // Far below the clipper, which would hide a filter that runs away.
            below!(peak_db(&render(&settings, rate, 10.0)), -20.0, "{filter} with {poles} poles");
        }
    }
}
