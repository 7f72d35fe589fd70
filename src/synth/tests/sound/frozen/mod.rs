//! What a release promises: the parameter table, and the sound of stored presets.
//!
//! A failure here means that someone's project would change. Add lines to these files; never
//! change one.

mod fingerprint;

use sough_synth::{Domain, Engine, Param, Preset, Setup};

use self::fingerprint::fingerprint;
use crate::support::*;

/// Choices come last, so that a longer list still begins with the frozen line.
fn describe(param: &Param) -> String {
    let domain = match param.domain() {
        Domain::Choice { names, slots } => format!("{slots} slots: {}", names.join(" ")),
        domain => format!("{domain:?}"),
    };
    format!("{} = {}; {domain}", param.key(), param.format_exact(param.default()))
}

#[test]
fn keys_defaults_ranges_curves_and_choices_stay_as_released() {
    let frozen: Vec<&str> = include_str!("parameters.txt").lines().collect();
    let present: Vec<String> = Param::all().iter().map(describe).collect();
    let keeps = |line: &str, old: &str| format!("{line} ").starts_with(&format!("{old} "));
    let changed: Vec<_> =
        frozen.iter().filter(|old| !present.iter().any(|line| keeps(line, old))).collect();
    assert!(changed.is_empty(), "these have changed: {changed:#?}");
    let new: Vec<_> =
        present.into_iter().filter(|line| !frozen.iter().any(|old| keeps(line, old))).collect();
    assert!(new.is_empty(), "add these lines:\n{}", new.join("\n"));
}

fn perform(preset: &Preset, rate: f32) -> Vec<f32> {
    let mut engine = Engine::new(Setup::new(rate), &preset.patch).unwrap();
    let (mut audio, mut input) = (Vec::new(), sine(997.0, rate, 12_000));
    for event in [on(57), on(64), off(57), off(64)] {
        engine.play(event);
        let [mut left, mut right] = [input.clone(), input.clone()];
        engine.process(&mut left, &mut right);
        audio.extend(left.into_iter().chain(right));
        input.reverse();
    }
    audio
}

#[test]
fn presets_of_format_1_keep_their_sound() {
    let mut wrong = Vec::new();
    for case in include_str!("format-1.txt").split("\n\n") {
        let (first, toml) = case.split_once('\n').unwrap();
        let stored: Vec<f64> =
            first.split(' ').skip(1).map(|number| number.parse().unwrap()).collect();
        let made = fingerprint(&perform(&Preset::from_toml(toml).unwrap(), stored[0] as f32));
        if made
            .iter()
            .zip(&stored[1..])
            .filter(|(made, stored)| (*made - *stored).abs() < 1e-5)
            .count()
            < 3
        {
            wrong.push(format!(
                "# {} {:.7} {:.7} {:.7}\n{toml}",
                stored[0], made[0], made[1], made[2]
            ));
        }
    }
    assert!(wrong.is_empty(), "these now sound otherwise:\n{}", wrong.join("\n\n"));
}

#[test]
fn a_loop_in_a_later_pair_of_channels_keeps_its_sound() {
    let settings =
        "layer2.source=orbit layer2.drift=1 layer3.source=dust mod1.rate=3.3 mod1.stereo=1";
    let mut setup = Setup::new(RATE);
    setup.pair = 2;
    let mut engine =
        Engine::new(setup, &patch(&format!("{settings} {}", route(1, "mod1", "level", 0.1))))
            .unwrap();
    engine.close_loop(40_000).unwrap();
    let made = fingerprint(&take(&mut engine, 40_000).concat());
    for (made, stored) in made.into_iter().zip([0.124_356_4, -0.163_811_4, -0.202_822_6]) {
        near!(made, stored, 1e-5, "the fingerprint");
    }
}
