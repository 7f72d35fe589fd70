//! The `spectrum` source.

use sough_synth::preview::{ExpectedSpectrum, curve_db};
use sough_synth::{BAND_HZ, Engine, Factory, MAX_POINTS, Part, Patch, Setup};

use crate::support::*;

const STEEP: &str = "[[17,-60],[96.2,0],[2000,0],[11314,-60]]";
const NOTCH: &str = "[[800,0],[800,-120],[1200,-120],[1200,0]]";

fn curved(points: &str) -> String {
    format!("source=spectrum points={points}")
}

/// A curve's power between two frequencies, by the midpoint rule.
fn ideal_db(points: &[[f32; 2]], low_hz: f64, high_hz: f64) -> f64 {
    let hz = |step: u8| low_hz * (high_hz / low_hz).powf((f64::from(step) + 0.5) / 200.0);
    let power = |step| 10f64.powf(f64::from(curve_db(points, hz(step) as f32)) / 10.0);
    db((0..200).map(power).sum::<f64>() * (high_hz / low_hz).ln())
}

/// Half the width of the narrowest corridor that reaches every error, each give or take its slack.
fn corridor(errors: impl Iterator<Item = (f64, f64)>) -> f64 {
    let (high, low) = errors.fold((f64::MIN, f64::MAX), |(high, low), (error, slack)| {
        assert!(error.is_finite());
        (high.max(error - slack), low.min(error + slack))
    });
    (high - low) / 2.0
}

#[test]
fn the_curve_runs_straight_over_log_frequency_and_level_beyond_its_ends() {
    let patch = patch(&curved("[[1000,-6],[100,0],[1000,-40]]"));
    for (hz, level) in [(1.0, 0.0), (316.228, -3.0), (999.99, -6.0), (1000.01, -40.0), (1e6, -40.0)]
    {
        near!(curve_db(patch.points(0), hz).into(), level, 1e-3, "at {hz} Hz");
    }
}

#[test]
fn the_expected_spectrum_is_within_0_02_db_of_the_curve() {
    for rate in [44_100.0, RATE, 88_200.0, 192_000.0] {
        let expected = ExpectedSpectrum::new(rate);
        for (points, bound) in
            [("[]", 0.01), ("[[20,-12],[100,0],[1000,-6],[20000,-30]]", 0.02), (STEEP, 0.02)]
        {
            let patch = patch(&curved(points));
            let error = corridor(third_octaves().map(|[low, high]| {
                let hz: Vec<f32> = (0..100)
                    .map(|step| (low + (high - low) * (f64::from(step) + 0.5) / 100.0) as f32)
                    .collect();
                let sum: f32 = expected.density(&patch, &hz).unwrap().iter().sum();
                (
                    db(f64::from(sum) * (high - low) * 2.0) - ideal_db(patch.points(0), low, high),
                    0.0,
                )
            }));
            println!("{points} at {rate} Hz: ±{error:.4} dB");
            below!(error, bound, "{points} at {rate} Hz");
        }
    }
}

#[test]
fn rendered_noise_has_its_curve_and_level_at_every_rate() {
    for (points, rate) in
        [("[]", 44_100.0), (STEEP, RATE), ("[[100,0],[20000,24]]", 88_200.0), (STEEP, 192_000.0)]
    {
        let (audio, patch) = (render(&curved(points), rate, 60.0), patch(&curved(points)));
        let measured = spectrum(&audio, rate);
        let error = corridor(third_octaves().skip(4).map(|[low, high]| {
            // Four standard deviations. A steep slope leaves a band a little narrower.
            let slack = 4.0 * 4.47 / (0.8 * (high - low) * measured.seconds()).sqrt();
            (db(measured.power_between(low, high)) - ideal_db(patch.points(0), low, high), slack)
        }));
        below!(error, 0.02, "{points} at {rate} Hz");
        near!(rms_db(&audio), -20.0, 0.1, "{points} at {rate} Hz");
    }
}

#[test]
fn an_edge_is_60_db_down_within_20_hz() {
    for audio in [render(&curved(NOTCH), RATE, 20.0), note(&curved(NOTCH), RATE, 60, 4800, 960_000)]
    {
        let lines = FineSpectrum::of(&audio, RATE);
        let share = |low: f64| lines.share_db(|hz| (low..low + 5.0).contains(&hz));
        below!(share(820.0), share(790.0) - 60.0, "above the lower edge");
        below!(share(1175.0), share(1205.0) - 60.0, "below the upper edge");
    }
}

#[test]
fn it_is_gaussian_in_the_treble_and_its_power_does_not_ripple() {
    let audio = render(&format!("{} low_cut=8000", curved("[]")), RATE, 60.0);
    near!(moment(&audio, 4) / moment(&audio, 2).powi(2), 3.0, 0.02, "the kurtosis");
    // Folded at the FFT's hop, each sixteenth has 100,000 independent samples: 0.02 dB of scatter.
    for part in 0..16 {
        let alike: Vec<f32> =
            audio.chunks(2048).skip(part).step_by(16).flatten().copied().collect();
        near!(rms_db(&alike), rms_db(&audio), 0.08, "part {part}");
    }
}

#[test]
fn a_slider_moves_its_octave_and_keeps_the_level() {
    let levels = |sliders: &str| {
        let audio = render(&format!("source=spectrum {sliders}"), RATE, 20.0);
        near!(rms_db(&audio), -20.0, 0.6, "{sliders}");
        let measured = spectrum(&audio, RATE);
        BAND_HZ.map(|hz| db(measured.power_between(0.95 * f64::from(hz), 1.05 * f64::from(hz))))
    };
    // The noise is the same in each render, so only the filters differ.
    let flat = levels("");
    for (band, gain) in [(0, 12.0), (2, -12.0), (5, 12.0), (9, -12.0)] {
        let moved = levels(&format!("band{}={gain}", band + 1));
        let change = |index: usize| moved[index] - flat[index] - (moved[7] - flat[7]);
        for index in 0..BAND_HZ.len() {
            near!(
                change(index),
                if index == band { gain } else { 0.0 },
                0.4,
                "band {index} for slider {band}"
            );
        }
    }
}

#[test]
fn tune_transposes_the_curve_and_keeps_the_level() {
    let audio = render(&format!("{} tune=12", curved(NOTCH)), RATE, 10.0);
    let lines = FineSpectrum::of(&audio, RATE);
    below!(lines.share_db(|hz| (1630.0..2370.0).contains(&hz)), -80.0, "the gap");
    near!(
        lines.share_db(|hz| (800.0..1600.0).contains(&hz)),
        lines.share_db(|hz| (2400.0..4800.0).contains(&hz)),
        0.4,
        "pink on both sides"
    );
    near!(rms_db(&audio), -20.0, 0.3, "the level");
}

#[test]
fn new_points_and_sliders_arrive_with_no_click_and_no_gap() {
    let low = |db: u8| {
        patch(&format!("{} band4={}", curved(&format!("[[100,{db}],[400,0],[400,-150]]")), db))
    };
    let (mut engine, mut audio) = (Engine::new(Setup::new(RATE), &low(0)).unwrap(), Vec::new());
    for step in 0..100 {
        engine.set_patch(&low(step % 3));
        audio.extend(left(&mut engine, 1000));
    }
    let treble = process("low_cut=16000 filter=high poles=4 cutoff=16000", RATE, &audio);
    below!(peak_db(&treble[2000..]), -90.0, "a click");
    assert!(audio.windows(8).all(|part| peak(part) > 0.0));

    engine.set_patch(&patch(&curved(NOTCH)));
    let lines = FineSpectrum::of(&left(&mut engine, 24_000)[4000..], RATE);
    below!(lines.share_db(|hz| (850.0..1150.0).contains(&hz)), -80.0, "the new curve");
    below!(-10.0, lines.share_db(|hz| hz > 1200.0), "the new curve");
}

#[test]
fn bad_points_get_an_error_that_says_what_would_be_right() {
    for (points, message) in [
        ("[[100, nan]]", "line 2: in `layer1.points`, point 1 has a level of NaN dB"),
        ("[[100, 0], [inf, 0]]", "point 2 is at inf Hz"),
        ("[[0, 0]]", "above 0"),
        ("[100, 0]", "point 1 must be two numbers"),
        ("\"pink\"", "pairs of Hz and dB"),
    ] {
        let error = preset(&format!("[layer1]\npoints = {points}")).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    let error = preset("[layer2]\npionts = [[1, 2]]").unwrap_err().to_string();
    assert!(error.contains("did you mean `layer2.points`"), "{error}");
    assert!(Patch::default().set_points(0, &vec![[1.0; 2]; MAX_POINTS + 1]).is_err());
}

#[test]
fn the_longest_curves_fit_in_a_preset_and_any_finite_one_plays() {
    let points: Vec<[f32; 2]> = (0..MAX_POINTS)
        .map(|index| [10.0 + index as f32 * 2.000_123, -100.0 - (index as f32).sin()])
        .collect();
    let mut preset = Part::default();
    (0..3).for_each(|layer| preset.patch.set_points(layer, &points).unwrap());
    assert!(reread(&preset) == preset);
    for points in [
        "[[1,3e38]]",
        "[[1e-30,-3e38],[500,-3e38],[500,0],[1e30,0]]",
        "[[999,-200],[1000,100],[2000,100]]",
    ] {
        near!(rms_db(&render(&curved(points), RATE, 10.0)), -20.0, 0.3, "{points}");
    }
}

#[test]
fn factory_curves_meet_their_tables() {
    type Levels = &'static [(f64, f64)];
    let cases: [(&str, f64, Levels); 3] = [
        (
            "nc-35",
            1.0,
            &[(1000.0, 36.0), (62.5, 60.0), (125.0, 52.0), (500.0, 40.0), (8000.0, 32.0)],
        ),
        ("speech", 1.0 / 3.0, &[(1000.0, 53.7), (125.0, 57.7), (500.0, 62.1), (4000.0, 45.6)]),
        (
            "gray",
            1.0 / 3.0,
            &[(1000.0, 60.0), (100.0, 78.7), (400.0, 63.5), (4000.0, 57.6), (8000.0, 71.7)],
        ),
    ];
    for (name, octaves, table) in cases {
        let patch = Factory::find(name).unwrap().preset().patch;
        let level = |hz: f64| {
            ideal_db(patch.points(0), hz / (octaves / 2.0).exp2(), hz * (octaves / 2.0).exp2())
        };
        for &(hz, wanted) in table {
            near!(level(hz) - level(1000.0), wanted - table[0].1, 0.7, "{name} at {hz} Hz");
        }
    }
}
