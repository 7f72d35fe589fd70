//! A scene's macros, modulators and triggers, parts that rest, and seeking under automation.

use assert_no_alloc::assert_no_alloc;
use sough_synth::{Factory, Player, Setup, Sound, Transport};

use crate::support::*;

const SECOND: usize = RATE as usize;
const TONE: &str = "[[part]]\nname = 'tone'\nseed = 3\nmode = 'drone'\nlayer1 = { source = 'orbit', body = 1, freq = 1000 }\n";
const HISS: &str =
    "[[part]]\nname = 'hiss'\nseed = 4\nmode = 'drone'\nspace.mix = 0.3\nlayer1.filter = 'low'\n";

fn link(from: &str, to: &str, points: &str) -> String {
    format!("[[link]]\nfrom = '{from}'\nto = '{to}'\npoints = {points}\n")
}

fn scene(pieces: &[&str]) -> Sound {
    Sound::from_toml(&format!("macros = ['Storm']\n{}", pieces.concat())).unwrap()
}

fn player(sound: &Sound, settings: &[(&str, f32)]) -> Player {
    let mut player = Player::new(Setup::new(RATE), sound).unwrap();
    settings.iter().for_each(|(key, value)| player.set(sound.find(key).unwrap(), *value));
    player
}

fn play_in(player: &mut Player, frames: usize, block: usize) -> Vec<f32> {
    let [mut left, mut right] = [0; 2].map(|_| vec![0.0; frames]);
    let blocks = left.chunks_mut(block).zip(right.chunks_mut(block));
    assert_no_alloc(|| blocks.for_each(|(left, right)| player.render(left, right)));
    left
}

fn play(player: &mut Player, frames: usize) -> Vec<f32> {
    play_in(player, frames, 500)
}

#[test]
fn a_macro_adds_its_curve_to_a_level_and_to_a_pitch() {
    let curve = link("storm", "tone.level", "[[0.5, -96], [0.6, -20], [1, 4]]");
    let sound =
        scene(&[TONE, &curve, &link("scene.macro2", "tone.layer1.freq", "[[0, 0], [1, 2]]")]);
    let heard = |settings: &[_]| play(&mut player(&sound, settings), SECOND);
    assert_eq!(peak(&heard(&[("storm", 0.5)])), 0.0);
    near!(rms_db(&heard(&[("storm", 0.8)])), -20.0 - 8.0, 0.05, "half way");
    near!(
        rms_db(&heard(&[("storm", 1.0), ("tone.level", -7.0)])),
        -20.0 + 4.0 - 7.0,
        0.05,
        "on top of the level"
    );
    let raised = heard(&[("storm", 1.0), ("scene.macro2", 0.5)]);
    near!(
        raised.windows(2).filter(|it| it[0] < 0.0 && it[1] >= 0.0).count() as f64,
        2000.0,
        1.5,
        "an octave up"
    );
}

#[test]
fn one_modulator_raises_one_part_as_it_lowers_another_and_no_two_stretches_are_alike() {
    let links = [
        link("wind", "tone.level", "[[0, -12], [1, 0]]"),
        link("wind", "hiss.level", "[[0, 0], [1, -12]]"),
    ];
    let sound = scene(&[
        "modulators.wind = '1s'\n",
        TONE,
        HISS,
        "layer1.cutoff = 20000\nlayer1.slope = 0\n",
        &links[0],
        &links[1],
    ]);
    let [tone, hiss] = ["tone.solo", "hiss.solo"].map(|solo| {
        let audio = play(&mut player(&sound, &[(solo, 1.0)]), 20 * SECOND);
        Vec::from_iter(audio.chunks(4800).skip(10).map(rms_db))
    });
    let span = |levels: &[f64]| {
        levels.iter().fold(f64::MIN, |a, &b| a.max(b))
            - levels.iter().fold(f64::MAX, |a, &b| a.min(b))
    };
    assert!(span(&tone) > 7.0);
    below!(
        span(&Vec::from_iter(tone.iter().zip(hiss).map(|(tone, hiss)| tone + hiss))),
        1.0,
        "their sum in dB"
    );
    assert!(
        span(&Vec::from_iter(tone.iter().zip(&tone[90..]).map(|(early, late)| early - late))) > 6.0
    );
}

/// Its second part wakes, rests and wakes again, while knobs move by lanes, by a macro and by a modulator.
fn eventful() -> Sound {
    scene(&[
        "modulators.wind = 2\n",
        TONE,
        HISS,
        &link("storm", "hiss.level", "[[0.2, -96], [0.3, -10], [1, 0]]"),
        &link("wind", "hiss.layer1.cutoff", "[[0, -2], [1, 2]]"),
        &link("wind", "storm", "[[0, -0.05], [1, 0.05]]"),
        "[timeline]\nstorm = [[0, 0], [3, 1], [5, 0], [9, 1]]\n'hiss.layer1.resonance' = [[0, 0], [20, 0.8]]\n'tone.volume' = [[0, -30], [30, 0]]",
    ])
}

#[test]
fn a_scene_that_moves_is_the_same_in_any_blocks_and_from_any_start() {
    let sound = eventful();
    let whole = play(&mut player(&sound, &[]), 14 * SECOND);
    assert!(whole[..7 * SECOND] == play_in(&mut player(&sound, &[]), 7 * SECOND, 37));
    for start in [SECOND + 11, 6 * SECOND, 13 * SECOND] {
        let mut player = player(&sound, &[]);
        assert!(player.can_seek());
        player.seek(start as u64, 0);
        below!(
            peak_db(&combine(&play(&mut player, SECOND), &whole[start..][..SECOND], -1.0)),
            -110.0,
            "from {start}"
        );
    }
}

#[test]
fn a_host_that_jumps_into_a_ramp_hears_it_go_on_from_there() {
    let sound = scene(&[TONE, "[timeline]\n'tone.volume' = [[0, -40], [40, 0]]"]);
    let mut player = player(&sound, &[]);
    play(&mut player, SECOND);
    player.set_transport(Transport {
        playing: true,
        frame: Some(10 * SECOND as i64),
        ..Transport::default()
    });
    near!(rms_db(&play(&mut player, SECOND)[SECOND / 10..]), -20.0 - 29.45, 0.1, "ten seconds in");
}

#[test]
fn only_a_rate_or_a_pitch_that_moves_needs_the_time_before() {
    let routed = "route1 = { from = 'macro1', to = 'layer1.freq', depth = 0.1 }\n";
    for (more, can_seek) in [
        (link("storm", "tone.layer1.freq", "[[0, 1]]"), true),
        (link("wind", "tone.layer1.freq", "[[0, 0], [1, 1]]"), false),
        (
            link("storm", "tone.macro1", "[[0, 1]]") + &link("wind", "storm", "[[0, 0], [1, 1]]"),
            false,
        ),
        ("[timeline]\n'tone.macro1' = [[0, 0], [9, 1]]".into(), false),
        ("[timeline]\n'tone.macro2' = [[0, 0], [9, 1]]".into(), true),
    ] {
        assert_eq!(
            player(&scene(&["modulators.wind = 9\n", TONE, routed, &more]), &[]).can_seek(),
            can_seek,
            "{more}"
        );
    }
}

#[test]
fn a_silent_part_plays_no_voice_and_comes_back_without_a_click() {
    let sound = scene(&[TONE, &link("storm", "tone.level", "[[0, 0], [1, -96]]")]);
    for (key, silent) in [("tone.mute", 1.0), ("tone.level", -96.0), ("storm", 1.0)] {
        let (mut player, mut audio) = (player(&sound, &[]), Vec::new());
        for value in [0.0, silent, 0.0] {
            player.set(sound.find(key).unwrap(), value);
            audio.extend(play(&mut player, SECOND / 2 + 123));
            assert_eq!(player.readout(0).unwrap().voices == 0, value == silent, "{key}");
        }
        // The steepest slope of the sine itself is 0.0185.
        below!(
            audio.windows(2).map(|it| f64::from((it[1] - it[0]).abs())).fold(0.0, f64::max),
            0.019,
            "{key}"
        );
        near!(rms_db(&audio[audio.len() - 4800..]), -20.0, 0.05, "{key}");
    }
}

#[test]
fn a_part_with_a_key_waits_for_that_one_and_plays_at_its_own_pitch() {
    let sound = scene(&[&TONE.replace("mode = 'drone'", "key = 36")]);
    let heard = |start: &dyn Fn(&mut Player)| {
        let mut player = player(&sound, &[]);
        start(&mut player);
        play(&mut player, 9600)
    };
    assert_eq!(peak(&heard(&|player| player.play(on(60)))), 0.0);
    let triggered = heard(&|player| player.trigger(0, 1.0));
    assert!(heard(&|player| player.play_midi(&[0x90, 36, 127])) == triggered);
    near!(
        triggered.windows(2).filter(|it| it[0] < 0.0 && it[1] >= 0.0).count() as f64,
        200.0,
        1.5,
        "its pitch"
    );
}

#[test]
fn links_survive_saving_and_follow_their_parts_into_another_scene() {
    let sound = eventful();
    assert_eq!(Sound::from_toml(&sound.to_toml()).unwrap(), sound);
    let text = Factory::find("weather").unwrap().toml();
    let mut weather = Sound::from_toml(text).unwrap();
    weather.remove(1);
    weather.add(sound.clone(), 0.0).unwrap();
    let saved = weather.to_toml_over(text);
    assert!(saved.contains("# As the storm rises") && Sound::from_toml(&saved).unwrap() == weather);

    let mut moved = scene(&[&TONE.replace("seed = 3", "seed = 9")]);
    moved.add(sound.clone(), 0.0).unwrap();
    moved.remove(0);
    assert!(
        play(&mut player(&moved, &[]), 3 * SECOND) == play(&mut player(&sound, &[]), 3 * SECOND)
    );
}

#[test]
fn a_broken_link_says_what_would_be_right() {
    for (text, message) in [
        (link("strom", "tone.level", "[[0, 0]]"), "line 8: `strom` is none of the scene's"),
        (link("storm", "tone.layer1.source", "[[0, 0]]"), "moves in steps"),
        (link("storm", "scene.macro2", "[[0, 0]]"), "only a modulator"),
        (link("storm", "tone.level", "[[1, 0], [0, 0]]"), "in order"),
        (link("storm", "tone.layer1.freq", "[[0, 500]]"), "11.2"),
        (link("storm", "tone.level", "[0, 1]"), "like [[0, -20], [1, 0]]"),
        ("[modulators]\nwind = '2bars'".into(), "a time from 1 s"),
    ] {
        let error =
            Sound::from_toml(&format!("macros = ['Storm']\n{TONE}{text}")).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn every_factory_scene_seeks_at_once_and_each_of_its_macros_is_linked() {
    let scenes = Vec::from_iter(Factory::all().iter().map(|it| it.sound()).filter(Sound::is_scene));
    assert!(scenes.len() >= 10);
    for sound in scenes {
        assert!(
            player(&sound, &[]).can_seek() && !sound.modulators().is_empty(),
            "{}",
            sound.title()
        );
        for (_, name) in sound.named_macros() {
            assert!(sound.links().iter().any(|link| Ok(link.from) == sound.driver(name)), "{name}");
        }
    }
}

#[test]
fn a_modulator_goes_with_its_last_link() {
    let mut sound = Sound::default();
    let [first, second] = ["a", "b"].map(|name| sound.add_modulator(name, "1m").unwrap());
    for driver in [first, first, second] {
        sound.link(driver, sound.find("layer1.slope").unwrap()).unwrap();
    }
    sound.unlink(0);
    assert_eq!(sound.modulators().len(), 2);
    sound.unlink(0);
    assert_eq!((sound.modulators().len(), &*sound.driver_name(sound.links()[0].from)), (1, "b"));
}
