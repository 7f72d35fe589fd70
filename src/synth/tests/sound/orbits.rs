//! The `orbit` source.

use sough_noise::{Fractal, Kind};
use sough_synth::preview;

use crate::support::*;

const ROUGHEST: [&str; 3] = [
    "kind=white body=0",
    "curve=hold radius=20 octaves=16 roughness=1 warp=1 body=0",
    "kind=worley-edge fractal=ridged radius=9 octaves=8 lacunarity=4 roughness=1 body=0",
];

#[test]
fn all_that_is_no_harmonic_stays_100_db_down_on_every_note() {
    let mut worst = f64::MIN;
    for (turn, key) in (21..=120).enumerate() {
        let rates = [44_100.0, [48_000.0, 96_000.0, 192_000.0][turn % 3]];
        for (rate, settings) in rates.into_iter().zip(ROUGHEST.iter().cycle().skip(turn)) {
            let frames =
                ((64.0 * f64::from(rate) / key_hz(key)) as usize).next_power_of_two().max(1 << 14);
            let audio =
                note(&format!("source=orbit low_cut=0 {settings}"), rate, key, 4096, frames);
            let inharmonic = FineSpectrum::of(&audio, rate).inharmonic_db(key_hz(key));
            below!(inharmonic, -100.0, "{settings} on key {key} at {rate} Hz");
            worst = worst.max(inharmonic);
        }
    }
    println!("worst: {worst:.1} dB");
}

#[test]
fn pitch_is_within_a_tenth_of_a_cent() {
    for (key, rate) in
        [(21, 384_000.0), (33, 44_100.0), (60, 48_000.0), (69, 96_000.0), (120, 44_100.0)]
    {
        let audio = note("source=orbit body=0.8", rate, key, 4096, rate as usize);
        near!(cents(FineSpectrum::of(&audio, rate).pitch_hz(), key_hz(key)), 0.0, 0.1, "key {key}");
    }
    near!(
        cents(
            FineSpectrum::of(&render("source=orbit body=0.8 freq=50", RATE, 1.0), RATE).pitch_hz(),
            50.0
        ),
        0.0,
        0.1,
        "a hum"
    );
}

#[test]
fn every_seed_and_field_has_the_level_no_dc_and_a_clear_fundamental() {
    for (seed, kind) in (1..=54).zip(Kind::NAMES.iter().cycle()) {
        let (key, fractal) = (36 + (seed * 7 % 72) as u8, Fractal::NAMES[seed / 9 % 3]);
        let settings = format!(
            "source=orbit low_cut=0 seed={seed} kind={kind} fractal={fractal} radius={}",
            0.1 * seed as f32
        );
        let audio = note(&settings, RATE, key, 1024, 1 << 15);
        let lines = FineSpectrum::of(&audio, RATE);
        near!(rms_db(&audio), -20.0, 0.2, "{settings}");
        below!(lines.share_db(|hz| hz < 10.0), -100.0, "DC of {settings}");
        // The default body gives the fundamental at least 30% of the power.
        below!(
            db(0.299),
            lines.share_db(|hz| (hz - key_hz(key)).abs() < 20.0),
            "fundamental of {settings}"
        );
    }
}

#[test]
fn unison_keeps_the_level_and_spreads_by_the_detune() {
    for copies in 2..=7 {
        for detune in [0, 30] {
            let audio = render(
                &format!("source=orbit freq=1000 body=1 unison={copies} detune={detune}"),
                RATE,
                4.0,
            );
            near!(rms_db(&audio), -20.0, 0.2, "{copies} copies {detune} cents apart");
        }
        let lines = FineSpectrum::of(
            &render(
                &format!("source=orbit freq=1000 body=1 unison={copies} detune=100"),
                RATE,
                4.0,
            ),
            RATE,
        );
        near!(
            lines.share_db(|hz| (cents(hz, 1000.0) - 100.0).abs() < 5.0),
            -db(copies.into()),
            0.1,
            "the top of {copies} copies"
        );
    }
}

#[test]
fn drift_changes_the_timbre_without_steps() {
    for field in ["", "curve=hold", "kind=white", "kind=worley fractal=ridged"] {
        let audio = render(
            &format!("source=orbit freq=187.5 drift=0.5 octaves=2 body=0 {field}"),
            RATE,
            10.0,
        );
        let cycles: Vec<&[f32]> = audio.chunks_exact(256).collect();
        let change = |a: usize, b: usize| rms_db(&combine(cycles[a], cycles[b], -1.0)) + 20.0;
        below!(-10.0, change(100, 1800), "{field} after nine seconds");
        // A cell takes 375 cycles, so even the second octave should move by a few percent in each.
        below!(
            (1..cycles.len()).map(|cycle| change(cycle - 1, cycle)).fold(f64::MIN, f64::max),
            -24.0,
            "{field} in one cycle"
        );
    }
}

#[test]
fn restart_makes_every_note_begin_alike() {
    for (restart, alike) in [("on", true), ("off", false)] {
        let mut engine = engine(
            &format!("mode=keys source=orbit drift=2 restart={restart} env1.release=0"),
            RATE,
        );
        let mut hit = || {
            engine.play(on(48));
            let audio = left(&mut engine, 5003);
            engine.play(off(48));
            left(&mut engine, 1001);
            audio
        };
        assert_eq!(hit() == hit(), alike, "restart {restart}");
    }
}

#[test]
fn a_layers_own_seed_pins_its_timbre() {
    let tone = |seeds: &str| render(&format!("source=orbit {seeds}"), RATE, 0.1);
    assert_eq!(tone("seed=1 layer1.seed=5"), tone("seed=2 layer1.seed=5"));
    assert_ne!(tone("seed=1"), tone("seed=2"));
}

#[test]
fn the_previewed_cycle_is_the_one_that_plays() {
    let settings = "source=orbit freq=46.875 restart=on low_cut=0 octaves=3";
    let cycle: Vec<f32> =
        preview::cycle(&patch(settings), 0, 0.0, 1024).iter().map(|sample| sample * 0.1).collect();
    below!(
        peak_db(&combine(&cycle, &render(settings, RATE, 1.0)[..1024], -1.0)),
        -90.0,
        "difference"
    );
}
