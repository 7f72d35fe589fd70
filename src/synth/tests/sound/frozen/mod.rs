//! What a release promises: the parameter table, and the sound of presets and mixes.
//!
//! A failure here means that someone's project would change. Add lines to these files; never
//! change one.

mod fingerprint;

use sough_synth::{Domain, Engine, Factory, Global, Param, ParamId, Part, Player, Setup, Sound};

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
    let present: Vec<String> = Param::all().iter().chain(Param::of_scene()).map(describe).collect();
    let keeps = |line: &str, old: &str| format!("{line} ").starts_with(&format!("{old} "));
    let changed: Vec<_> =
        frozen.iter().filter(|old| !present.iter().any(|line| keeps(line, old))).collect();
    assert!(changed.is_empty(), "these have changed: {changed:#?}");
    let new: Vec<_> =
        present.into_iter().filter(|line| !frozen.iter().any(|old| keeps(line, old))).collect();
    assert!(new.is_empty(), "add these lines:\n{}", new.join("\n"));
}

fn perform(preset: &Part, rate: f32) -> Vec<f32> {
    perform_sound(&preset.clone().into(), rate)
}

fn perform_sound(sound: &Sound, rate: f32) -> Vec<f32> {
    let mut player = Player::new(Setup::new(rate), sound).unwrap();
    let (mut audio, mut input) = (Vec::new(), sine(997.0, rate, 12_000));
    for event in [on(57), on(64), off(57), off(64)] {
        player.play(event);
        let [mut left, mut right] = [input.clone(), input.clone()];
        player.process(&mut left, &mut right);
        audio.extend(left.into_iter().chain(right));
        input.reverse();
    }
    audio
}

/// The fingerprint of `audio` as a file would store it, unless that agrees with the `stored` one.
fn other_fingerprint(audio: &[f32], stored: &str) -> Option<String> {
    let stored: Vec<f64> = stored.split(' ').map(|number| number.parse().unwrap()).collect();
    let made = fingerprint(audio);
    let agrees = (0..made.len()).all(|index| (made[index] - stored[index]).abs() < 1e-5);
    (!agrees).then(|| made.map(|number| format!("{number:.7}")).join(" "))
}

#[test]
fn presets_of_format_1_keep_their_sound() {
    let mut wrong = Vec::new();
    for case in include_str!("format-1.txt").split("\n\n") {
        let (first, toml) = case.split_once('\n').unwrap();
        let (rate, stored) = first.trim_start_matches("# ").split_once(' ').unwrap();
        let audio = perform(&preset(toml).unwrap(), rate.parse().unwrap());
        wrong.extend(other_fingerprint(&audio, stored).map(|it| format!("# {rate} {it}\n{toml}")));
    }
    assert!(wrong.is_empty(), "these now sound otherwise:\n{}", wrong.join("\n\n"));
}

/// These files stay as they were saved, whatever becomes of the factory's.
#[test]
fn sounds_of_format_2_keep_their_sound() {
    let stored = [
        (include_str!("format-2/calls.toml"), "0.0741035 0.0324083 -0.0312991"),
        (include_str!("format-2/drawn.toml"), "-0.0633896 -0.0403678 0.0508126"),
        (include_str!("format-2/grains.toml"), "0.0102793 -0.0381857 -0.0116118"),
        (include_str!("format-2/scene.toml"), "-0.0043221 0.1339068 -0.0284330"),
        (include_str!("format-2/shots.toml"), "-0.0101606 0.0816898 0.0090504"),
        (include_str!("format-2/texture.toml"), "0.0719811 -0.1053233 0.0532735"),
    ];
    let made = stored.map(|(toml, fingerprint)| {
        other_fingerprint(&perform_sound(&Sound::from_toml(toml).unwrap(), RATE), fingerprint)
    });
    assert_eq!(made, [const { None }; _], "those with a fingerprint now sound otherwise");
}

/// Half a minute in, with every macro moved and one of them moving, and with two notes held for long.
fn perform_later(preset: &Part, rate: f32) -> Vec<f32> {
    let macros = Global::MACROS.map(ParamId::from);
    let mut patch = preset.patch.clone();
    for (id, turn) in macros.into_iter().zip([0.6, 0.3, 0.45, 0.7]) {
        patch.set(id, (patch.get(id) + turn) % 1.0);
    }
    let mut engine = Engine::new(Setup::new(rate), &patch).unwrap();
    engine.seek(30 * rate as u64);
    let mut audio = Vec::new();
    for (event, turned) in [(on(48), 0.9), (on(67), 0.1), (off(48), 0.5)] {
        engine.play(event);
        let [mut left, mut right] = [0; 2].map(|_| sine(440.0, rate, rate as usize));
        engine.process(&mut left, &mut right);
        audio.extend(left.into_iter().chain(right));
        engine.set(macros[0], turned);
    }
    audio
}

/// Each line has a name, a gain that lifts a quiet sound to where it can be pinned down, and the
/// fingerprint.
fn check_factory(lines: &str, are_scenes: bool, perform: fn(&Sound) -> Vec<f32>) {
    let all =
        Vec::from_iter(Factory::all().iter().filter(|it| it.sound().is_scene() == are_scenes));
    let mut wrong = Vec::new();
    for factory in &all {
        let mut sound = factory.sound();
        sound.set_seed(1);
        let (name, audio) = (factory.name(), perform(&sound));
        let line = lines.lines().find_map(|line| line.strip_prefix(&format!("{name} ")));
        let lift = format!(
            "{} 0 0 0",
            (0.01 * audio.len() as f32 / audio.iter().map(|it| it * it).sum::<f32>()).sqrt().ceil()
        );
        let (gain, stored) = line.unwrap_or(&lift).split_once(' ').unwrap();
        let gain: f32 = gain.parse().unwrap();
        let audio: Vec<f32> = audio.iter().map(|sample| gain * sample).collect();
        wrong.extend(other_fingerprint(&audio, stored).map(|it| format!("{name} {gain} {it}")));
    }
    assert!(wrong.is_empty(), "these are new, or now sound otherwise:\n{}", wrong.join("\n"));
    assert_eq!(lines.lines().count(), all.len(), "a factory preset is gone");
}

/// Scripts, mixes and links name these.
#[test]
fn every_factory_preset_keeps_its_name_and_its_sound() {
    check_factory(include_str!("factory.txt"), false, |sound| perform_sound(sound, RATE));
}

#[test]
fn every_factory_preset_keeps_its_sound_later_on_and_with_its_macros_moved() {
    check_factory(include_str!("factory-later.txt"), false, |sound| {
        perform_later(sound.first(), RATE)
    });
}

#[test]
fn every_factory_scene_keeps_its_name_and_its_sound() {
    check_factory(include_str!("scenes.txt"), true, |sound| {
        let at = |(seconds, turn): (u64, f32)| {
            let mut player = Player::new(Setup::new(RATE), sound).unwrap();
            sound
                .named_macros()
                .iter()
                .for_each(|it| player.set(it.0, (sound.get(it.0) + turn) % 1.0));
            player.seek(seconds * RATE as u64, 0);
            let mut audio = [0; 2].map(|_| vec![0.0; RATE as usize]);
            let [left, right] = &mut audio;
            player.render(left, right);
            audio.concat()
        };
        [(0, 0.0), (1000, 0.45)].map(at).concat()
    });
}

#[test]
fn a_mix_of_format_1_keeps_its_seeds_and_its_sound() {
    let mut mix = Sound::from_toml(include_str!("mix-1.toml")).unwrap();
    let seeds = |mix: &Sound| Vec::from_iter(mix.parts().iter().map(|it| it.patch.seed()));
    let sum = perform_sound(&mix, RATE);
    mix.separate_seeds();
    assert_eq!(other_fingerprint(&sum, "0.2733389 0.3036241 0.0283922"), None);
    assert_eq!(seeds(&mix), [21, 939_731, 817_909, 22]);
    mix.set_seed(7);
    assert_eq!(seeds(&mix), [7, 444_362, 157_329, 954_978]);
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
    engine.close_loop(40_000, 0).unwrap();
    let made = fingerprint(&take(&mut engine, 40_000).concat());
    for (made, stored) in made.into_iter().zip([0.124_356_4, -0.163_811_4, -0.202_822_6]) {
        near!(made, stored, 1e-5, "the fingerprint");
    }
}
