use sough_synth::Factory;

use crate::support::*;

fn pink() -> Plugin {
    let mut plugin = Plugin::instrument();
    plugin.set("Mode", "drone");
    plugin.set("Seed", "7");
    plugin
}

#[test]
fn parameters_set_by_the_host_give_the_audio_of_render() {
    let mut plugin = pink();
    plugin.set("Layer 1 Slope", "-4.5");
    let reference = render(&["pink", "-d", "1", "--seed", "7", "--set", "layer1.slope=-4.5"]);
    assert!(rms_db(&reference[0]) > -30.0);
    assert!(difference_db(&plugin.start().play(RATE), &reference) < SAME_DBFS);
}

#[test]
fn every_factory_instrument_gives_the_audio_of_render() {
    for factory in Factory::all() {
        let mut sound = factory.sound();
        if sound.needs_input() {
            continue;
        }
        sound.set_seed(11);
        let mut plugin = Plugin::playing(&sound.to_toml());
        let mut track = plugin.start();
        if sound.needs_notes() {
            track.midi([0x90, 60, 127]);
        }
        let reference = render(&[factory.name(), "-d", "0.25", "--seed", "11"]);
        let error = difference_db(&track.play(RATE / 4), &reference);
        assert!(error < SAME_DBFS, "{} differs by {error} dBFS", factory.name());
    }
}

#[test]
fn a_host_turns_a_scenes_macro_by_its_name() {
    let mut plugin = Plugin::playing(Factory::find("weather").unwrap().toml());
    plugin.set("Seed", "7");
    plugin.set("Scene Macro 1", "0.9");
    assert!(plugin.parameters().contains(&("Storm".into(), plugin.id("Scene Macro 1"))));
    let reference = render(&["weather", "-d", "1", "--seed", "7", "--set", "storm=0.9"]);
    assert!(difference_db(&plugin.start().play(RATE), &reference) < SAME_DBFS);
}

#[test]
fn blocks_shorter_or_longer_than_announced_change_nothing() {
    let lengths = [0, 1, 558, 0, 2230];
    let mut plugin = pink();
    let mut track = plugin.start();
    let blocks = lengths.map(|frames| track.block([vec![0.0; frames], vec![0.0; frames]]));
    let joined: Stereo =
        [0, 1].map(|channel| blocks.iter().flat_map(|it| it[channel].clone()).collect());
    assert_eq!(joined, pink().start().play(lengths.iter().sum()));
}

#[test]
fn two_bounces_are_the_same_whatever_played_between() {
    let mut plugin = pink();
    let mut track = plugin.start();
    let first = track.play(RATE / 2);
    track.song.playing = false;
    track.play(1234);
    (track.song.playing, track.song.frame) = (true, 0);
    track.reset();
    assert_eq!(track.play(RATE / 2), first);
}

#[test]
fn every_bounce_of_every_factory_preset_is_the_same_without_a_reset() {
    let input = noise(RATE / 10).map(|side| side.iter().map(|it| it / 8.0).collect());
    for factory in Factory::all() {
        let mut plugin = Plugin::effect();
        plugin.load_preset(factory.toml());
        plugin.go_offline();
        let mut track = plugin.start();
        let [first, second] = [1000, 3333].map(|idle| {
            track.song.playing = false;
            track.midi([0x90, 50, 127]).process(&noise(idle));
            (track.song.playing, track.song.frame) = (true, 0);
            track.midi([0x90, 60, 127]).process(&input)
        });
        assert!(first == second, "{}", factory.name());
    }
}

#[test]
fn a_bounce_that_starts_early_for_latency_is_still_the_commands() {
    let mut plugin = Plugin::playing(Factory::find("glacier").unwrap().toml());
    plugin.set("Seed", "7");
    plugin.go_offline();
    let mut track = plugin.start();
    track.song.frame = -752;
    track.midi([0xb0, 123, 0]).play(752);
    let reference = render(&["glacier", "-d", "0.25", "--seed", "7"]);
    assert!(difference_db(&track.play(RATE / 4), &reference) < SAME_DBFS);
}

#[test]
fn varispeed_does_not_restart_a_drone() {
    let steady = pink().start().play(RATE / 2);
    for speed in [0.5, 0.97, 1.05, 2.4] {
        let mut plugin = pink();
        let mut track = plugin.start();
        track.song.speed = speed;
        let mut left = track.play(RATE / 4)[0].clone();
        track.song.speed = 1.0;
        left.extend(&track.play(RATE / 4)[0]);
        assert!(left == steady[0], "{speed}");
    }
}

#[test]
fn a_transport_event_within_a_block_does_not_restart_a_drone() {
    let mut plugin = pink();
    let (mut track, mut left) = (plugin.start(), Vec::<f32>::new());
    for offset in [0, 1, 200, 511] {
        let event = track.song.event(offset);
        left.extend(&track.send(event).play(512)[0]);
    }
    assert!(left == pink().start().play(2048)[0]);
}

#[test]
fn the_tail_is_endless_before_the_first_block() {
    assert!(Plugin::effect().start().tail().is_infinite());
}

#[test]
fn the_noise_follows_the_song_position() {
    let mut plugin = pink();
    let mut track = plugin.start();
    track.play(1000);
    track.song.frame = 3599 * RATE as i64;
    // The 10 Hz low cut forgets at 200 dB a second.
    track.play(RATE);
    let reference = render(&["pink", "--start", "1:00:00", "-d", "0.5", "--seed", "7"]);
    assert!(difference_db(&track.play(RATE / 2), &reference) < SAME_DBFS);
}

#[test]
fn two_new_instances_sum_to_3_db_more_and_not_6() {
    let [a, b] = [(); 2].map(|()| {
        let mut plugin = Plugin::playing("mode = 'drone'\nlayer1.slope = 0");
        let [left, _] = plugin.start().play(RATE);
        left
    });
    let sum: Vec<f32> = a.iter().zip(&b).map(|(a, b)| a + b).collect();
    // The power of a second of white noise scatters by 0.03 dB.
    assert!((rms_db(&sum) - rms_db(&a) - 3.01).abs() < 0.2);
}

#[test]
fn transport_mode_sounds_only_while_the_host_plays() {
    let mut plugin = Plugin::playing("mode = 'transport'\nenv1.release = 0.01");
    let mut track = plugin.start();
    for playing in [false, true, false] {
        track.song.playing = playing;
        let level = rms_db(&track.play(RATE)[0][RATE / 2..]);
        assert!(if playing { level > -26.0 } else { level < -90.0 }, "{playing}: {level}");
    }
}

#[test]
fn a_synced_controller_follows_the_tempo_while_the_transport_is_stopped() {
    let mut plugin = Plugin::playing("mod1 = { shape = 'ramp', sync = '1/4', cc = 20 }");
    let mut track = plugin.start();
    track.song.playing = false;
    for bpm in [120.0, 200.0] {
        track.song.bpm = bpm;
        track.sent.clear();
        track.play(2 * RATE);
        assert!(track.sent.iter().all(|(_, bytes)| bytes[..2] == [0xb0, 20]));
        let falls = track.sent.windows(2).filter(|it| it[0].1[2] >= 64 && it[1].1[2] < 64);
        let frames: Vec<usize> = falls.map(|pair| pair[1].0).collect();
        let beat = frames[frames.len() - 1] - frames[frames.len() - 2];
        // Controllers are paced to a MIDI cable: a message takes a millisecond, and four may wait.
        assert!((beat as f64 / RATE as f64 - 60.0 / bpm).abs() < 0.005, "{bpm}: {beat}");
    }
}

#[test]
fn a_scene_plays_as_the_command_renders_it_and_a_host_turns_its_parts() {
    let text = "[[part]]\nfactory = 'rain'\nseed = 3\n[[part]]\nfactory = 'brown'\nlevel = -6";
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let rendered =
        |more: &[&str]| render(&[&[file.path().to_str().unwrap(), "-d", "1"], more].concat());
    assert!(difference_db(&Plugin::playing(text).start().play(RATE), &rendered(&[])) < SAME_DBFS);
    let mut plugin = Plugin::playing(text);
    plugin.set("Part 2 Level", "3");
    let raised = rendered(&["--set", "2.level=3"]);
    assert!(difference_db(&plugin.start().play(RATE), &raised) < SAME_DBFS);
}
