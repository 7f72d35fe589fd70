//! Changing a parameter makes no click, zipper or jump in level.

use sough_synth::Param;

use crate::support::*;

/// Sets `key` before each block of 512 frames.
fn sweep(settings: &str, key: &str, values: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut engine = engine(settings, RATE);
    let block = |value| {
        engine.set(id(key), value);
        left(&mut engine, 512)
    };
    values.flat_map(block).collect()
}

/// The loudest thing above 12 kHz, where a click would show and these sounds have nothing.
fn treble_db(audio: &[f32]) -> f64 {
    peak_db(&process("low_cut=16000 filter=high poles=4 cutoff=16000", RATE, audio)[2000..])
}

#[test]
fn no_continuous_parameter_clicks_when_it_jumps() {
    let common = format!("filter=low cutoff=400 mod1.rate=0.5 {}", route(1, "mod1", "level", 0.05));
    let mut tried = 0;
    for source in [
        "source=orbit body=0.9 octaves=2 radius=0.3 freq=100 unison=2",
        "source=line rate=80 octaves=2",
    ] {
        let (settings, patch) =
            (format!("{source} {common}"), patch(&format!("{source} {common}")));
        let moves =
            |param: &&Param| ["", "layer1", "mod1", "route1", "space"].contains(&param.section());
        for param in Param::all()
            .iter()
            .filter(moves)
            .filter(|param| param.domain().is_continuous() && patch.uses(param.id()))
        {
            let (domain, from) = (param.domain(), patch.get(param.id()));
            let to = domain.shift(from, if domain.to_travel(from) < 0.5 { 0.15 } else { -0.15 });
            let audio = sweep(
                &settings,
                param.key(),
                (0..60).map(|block| if block / 15 % 2 == 0 { from } else { to }),
            );
            below!(treble_db(&audio), -75.0, "{} of {source}", param.key());
            tried += 1;
        }
    }
    assert!(tried > 50);
}

#[test]
fn a_step_of_a_tenth_of_a_db_would_be_caught() {
    let mut audio = render("source=orbit body=1 freq=100 restart=on", RATE, 0.5);
    audio[12_120..].iter_mut().for_each(|sample| *sample *= 1.012);
    below!(-75.0, treble_db(&audio), "the step");
}

#[test]
fn choices_change_without_a_click() {
    let tone = "source=orbit body=1 freq=100";
    for (key, other) in [
        ("source", 0.0),
        ("kind", 2.0),
        ("filter", 3.0),
        ("unison", 5.0),
        ("seed", 9.0),
        ("mode", 0.0),
    ] {
        let first = patch(tone).get(id(key));
        let audio =
            sweep(tone, key, (0..40).map(|block| if block / 10 % 2 == 0 { first } else { other }));
        below!(treble_db(&audio), -75.0, "{key}");
    }
}

#[test]
fn the_level_holds_while_the_slope_is_swept() {
    // Averaging over sweeps shows each point of the sweep with little scatter.
    const BLOCKS: usize = 48;
    let slopes = (0..400 * BLOCKS)
        .map(|block| 6.02 * (4.0 * ((block % BLOCKS) as f32 / BLOCKS as f32 - 0.5).abs() - 1.0));
    let audio = sweep("low_cut=40", "slope", slopes);
    for block in 0..BLOCKS {
        let alike: Vec<f32> =
            audio.chunks(512).skip(block).step_by(BLOCKS).flatten().copied().collect();
        near!(rms_db(&alike), -20.0, 1.2, "block {block}");
    }
}

#[test]
fn sweeping_the_slope_adds_nothing_to_the_weak_end_of_the_spectrum() {
    for (center, low_hz, high_hz) in [(-5.5, 10_000.0, 20_000.0), (5.5, 20.0, 100.0)] {
        let power = |audio: Vec<f32>| db(spectrum(&audio, RATE).power_between(low_hz, high_hz));
        let slope = |block: usize| center + if block % 8 < 4 { 0.1 } else { -0.1 };
        let swept = power(sweep("", "slope", (0..2000).map(slope)));
        near!(swept, power(sweep("", "slope", (0..2000).map(|_| center))), 0.3, "around {center}");
    }
}

#[test]
fn automation_is_timed_to_the_frame() {
    let dip = |key: &str, frame: usize| {
        let mut engine = engine("source=input low_cut=0", RATE);
        let (mut audio, mut right) = (vec![0.5; 4000], vec![0.5; 4000]);
        engine.process(&mut audio[..frame], &mut right[..frame]);
        engine.set(id(key), -12.0);
        engine.process(&mut audio[frame..], &mut right[frame..]);
        assert!(audio[..=frame].iter().all(|&sample| sample == 0.5));
        audio.iter().position(|&sample| sample < 0.25).unwrap() - frame
    };
    for key in ["volume", "level"] {
        assert!((1001..1100).step_by(7).all(|frame| dip(key, frame) == dip(key, 1000)), "{key}");
    }
}

#[test]
fn a_new_preset_never_plays_with_the_depths_of_the_last() {
    let quiet = |level: i8, depth: f32| {
        format!("source=orbit body=1 macro1=1 level={level} {}", route(1, "macro1", "level", depth))
    };
    let wide = format!("source=orbit body=1 macro1=1 {}", route(1, "macro1", "width", 1.0));
    for (from, to) in [(wide.clone(), quiet(-12, 0.1)), (quiet(24, -0.2), wide)] {
        let mut engine = engine(&from, RATE);
        left(&mut engine, 4800);
        engine.set_patch(&patch(&to));
        // Both have a sine that peaks at −17 dBFS.
        below!(peak_db(&left(&mut engine, 4800)), -16.0, "into {to}");
    }
}
