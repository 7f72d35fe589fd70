//! The player: its sum, its output stage, its fades, and changes of sound while it plays.

use assert_no_alloc::assert_no_alloc;
use sough_synth::{
    Engine, Factory, Knob, Lane, Mix, Part, Player, Scene, Section, Setup, SharedSound, Sound,
    Switching, Transport,
};

use crate::support::*;

const SECOND: usize = RATE as usize;

/// A part for each of these settings at its level, named and seeded by its number.
fn scene(parts: &[(&str, f32)]) -> Sound {
    let mut sounds = parts.iter().zip(1..).map(|((settings, level_db), number)| {
        let part = Part::from(patch(&format!("seed={number} {settings}")));
        let mut sound = Sound::from(part).named(&number.to_string());
        sound.set(Mix::Level.of(0), *level_db);
        sound
    });
    let mut scene = sounds.next().unwrap();
    sounds.for_each(|sound| scene.add(sound, 0.0).unwrap());
    scene
}

fn player(sound: &Sound) -> Player {
    Player::new(Setup::new(RATE), sound).unwrap()
}

fn play(player: &mut Player, frames: usize) -> Vec<f32> {
    let [mut left, mut right] = [0; 2].map(|_| vec![0.0; frames]);
    assert_no_alloc(|| player.render(&mut left, &mut right));
    left
}

/// The gain at each of the next frames, against an engine with the same noise.
fn gains(player: &mut Player, steady: &mut Engine, frames: usize) -> Vec<f32> {
    play(player, frames).iter().zip(left(steady, frames)).map(|(ours, full)| ours / full).collect()
}

#[test]
fn a_scene_is_the_sum_of_its_parts_at_their_levels_and_only_its_keys_hear_notes() {
    let parts = [("source=orbit", -6.0), ("mode=keys source=orbit", 3.0), ("slope=0", 0.0)];
    let mut sound = scene(&parts);
    sound.set(Scene::Volume, -2.0);
    for (switch, heard) in
        [(None, 0..3), (Some(Mix::Mute.of(2)), 0..2), (Some(Mix::Solo.of(1)), 1..2)]
    {
        let mut sound = sound.clone();
        switch.into_iter().for_each(|switch| sound.set(switch, 1.0));
        let mut player = player(&sound);
        player.play(on(69));
        let mut rest = play(&mut player, 9000);
        for part in heard {
            let mut engine = Engine::new(Setup::new(RATE), &sound.parts()[part].patch).unwrap();
            (part == 1).then(|| engine.play(on(69)));
            rest =
                combine(&rest, &left(&mut engine, 9000), -10f32.powf((parts[part].1 - 2.0) / 20.0));
        }
        below!(peak_db(&rest), -130.0, "with {switch:?}");
    }
}

#[test]
fn a_sum_is_untouched_up_to_full_scale_and_turned_down_beyond_it() {
    // Two sines, each with its peak at −17 dBFS. Together they reach −11.
    let tones = ["source=orbit body=1 freq=100", "source=orbit body=1 freq=1700"];
    let at = |db: f32| scene(&tones.map(|tone| (tone, db)));
    let free =
        |sound: &Sound| play(&mut Player::new(Setup::offline(RATE), sound).unwrap(), 4 * SECOND);
    let full = play(&mut player(&at(10.9)), 4 * SECOND);
    assert!(peak(&full) > 0.95 && full == free(&at(10.9)));

    let mut heavy = player(&at(23.0));
    let audio = play(&mut heavy, 4 * SECOND);
    assert!((0.5..=1.0).contains(&peak(&audio)));
    let distortion_db = FineSpectrum::of(&audio[3 * SECOND..], RATE)
        .share_db(|hz| [100.0, 1700.0].iter().all(|tone| (hz - tone).abs() > 20.0));
    below!(distortion_db, -60.0, "12 dB too much");

    // Once it fits again, it comes all the way back.
    heavy.set(Scene::Volume.into(), -23.0);
    let mut light = player(&at(0.0));
    play(&mut light, 4 * SECOND);
    let [heavy, light] =
        [heavy, light].map(|mut it| play(&mut it, 14 * SECOND).split_off(13 * SECOND));
    below!(peak_db(&combine(&heavy, &light, -1.0)), -120.0, "afterward");
}

#[test]
fn any_split_into_blocks_gives_the_same_bits_under_a_timeline_and_a_timer() {
    let mut sound = scene(&[("slope=0", 14.0), ("source=dust", 0.0)]);
    for lane in ["1.level=14@0,20@0.2,0@0.2", "2.layer1.density=50@0.05,900@0.3"] {
        sound.timeline.push(Lane::parse(lane, &sound, None).unwrap());
    }
    let in_blocks = |frames: usize| {
        let mut player = player(&sound);
        player.set_timer(Some(0.4), 0.0);
        Vec::from_iter((0..21_000 / frames).flat_map(|_| play(&mut player, frames)))
    };
    assert!([1, 70, 1500].into_iter().all(|frames| in_blocks(frames) == in_blocks(21_000)));
}

#[test]
fn the_timer_fades_over_its_last_quarter_and_a_pause_loses_no_frame() {
    let (mut player, mut steady) = (player(&scene(&[("slope=0", 0.0)])), engine("slope=0", RATE));
    player.set_timer(Some(8.0), 0.0);
    let fade = gains(&mut player, &mut steady, 8 * SECOND);
    for (frame, gain) in fade.iter().enumerate().step_by(997) {
        let left = ((8.0 - frame as f64 / SECOND as f64) / 2.0).min(1.0);
        near!((*gain).into(), left * left, 1e-4, "at frame {frame}");
    }
    assert!(player.is_paused() && peak(&play(&mut player, SECOND)) == 0.0);

    player.resume(1.0);
    let rise = gains(&mut player, &mut steady, 2 * SECOND);
    near!(rise[SECOND / 2].into(), 0.25, 1e-4, "halfway in");
    assert!(rise[SECOND..].iter().all(|&gain| gain == 1.0));

    // A timer that is taken away in its fade lets the sound back with no step.
    player.set_timer(Some(4.0), 3.5);
    let mut back = gains(&mut player, &mut steady, 100);
    player.set_timer(None, 0.0);
    back.extend(gains(&mut player, &mut steady, 2 * SECOND));
    assert!(back[0] < 0.26 && back[2 * SECOND] == 1.0 && peak(&differences(&back)) < 1e-4);
}

#[test]
fn a_shared_sound_gives_a_player_its_data_tuning_and_values_without_allocating() {
    let mut next = Factory::find("octave-notch").unwrap().sound();
    next.parts_mut()[0].set_scale(Some("fifths\n1\n3/2\n")).unwrap();
    let shared = SharedSound::new(&scene(&[("seed=7", 0.0)]), Switching::AtOnce);
    let (mut live, revision) = (shared.connect(Setup::new(RATE)).unwrap(), shared.revision());
    next.add(Factory::find("rain").unwrap().sound(), -3.0).unwrap();
    shared.replace(&next);
    assert_ne!(shared.revision(), revision);
    assert!(assert_no_alloc(|| shared.apply(&mut live, |_, value| value)));
    next.parts_mut()[0].patch.set_seed(7);
    assert_eq!(shared.sound(), next);
    assert_eq!(live.readout(0).unwrap().live.tuning(), next.first().patch.tuning());
    assert!(play(&mut live, 5000) == play(&mut player(&next), 5000));
}

#[test]
fn a_part_plays_on_undisturbed_while_others_fade_in_and_out() {
    // The others wait for a note, so only the one that stays is heard.
    let mut sound = scene(&[("mode=keys", 0.0), ("slope=0", 0.0), ("mode=keys", 0.0)]);
    let shared = SharedSound::new(&sound, Switching::Gently);
    let mut live = shared.connect(Setup { voices: 0, ..Setup::new(RATE) }).unwrap();
    let (mut steady, whole) = (engine("seed=2 slope=0", RATE), sound.clone());
    sound.remove(0);
    for next in [&whole, &sound, &whole, &sound, &sound] {
        shared.replace(next);
        assert_no_alloc(|| shared.apply(&mut live, |_, value| value));
        let rest = combine(&play(&mut live, 30_000), &left(&mut steady, 30_000), -1.0);
        below!(peak_db(&rest), -120.0, "with {} parts", next.parts().len());
    }
    assert!(assert_no_alloc(|| shared.apply(&mut live, |_, value| value)), "one never left");

    // A level glides for a tenth of a second.
    live.set(Knob::from(Mix::Level.of(0)), -20.0);
    let glide = gains(&mut live, &mut steady, SECOND / 5);
    near!(glide[SECOND / 8].into(), 0.1, 1e-4, "the new level");
    below!(peak(&differences(&glide)).into(), 1e-3, "its steepest step");
}

#[test]
fn a_drone_that_warms_up_ahead_gives_the_bits_of_one_that_does_not() {
    let song = |playing, frame, bpm| Transport {
        playing,
        frame: Some(frame),
        bpm: Some(bpm),
        beats: None,
    };
    let changes: [&dyn Fn(&mut Player); 7] = [
        &|_| {},
        &|player| player.reset(),
        &|player| player.play(on(67)),
        &|player| player.set(Knob::Part(0, id("layer1.cutoff")), 300.0),
        &|player| player.set_transport(song(false, 0, 97.0)),
        &|player| player.set_transport(song(true, 12_345, 120.0)),
        &|player| player.seek(700, 0),
    ];
    let synced = format!(
        "source=orbit filter=low mod1.sync=1/16 {}",
        route(1, "mod1", "layer1.cutoff", 0.3)
    );
    let mut sounds =
        Vec::from_iter(["weather", "beehive", "rain"].map(|it| Factory::find(it).unwrap().sound()));
    sounds.push(scene(&[(&synced, 0.0), ("mode=transport", 0.0)]));
    for (mut sound, number) in sounds.into_iter().zip(1..) {
        sound.set_seed(number);
        for (at, change) in changes.iter().enumerate() {
            let [ahead, in_time] = [true, false].map(|live| {
                let mut player = Player::new(Setup { live, ..Setup::new(RATE) }, &sound).unwrap();
                change(&mut player);
                play(&mut player, 3000)
            });
            assert!(ahead == in_time && peak(&ahead) > 1e-3, "sound {number}, change {at}");
        }
    }
}

#[test]
fn after_a_jump_the_parts_join_in_whatever_the_blocks() {
    let sound = scene(&[
        ("slope=0 low_cut=0", 0.0),
        ("source=line low_cut=0", 0.0),
        ("slope=3 low_cut=0", 0.0),
    ]);
    let jump = Transport { playing: true, frame: Some(SECOND as i64), ..Transport::default() };
    let [small, large] = [10, 2000].map(|frames| {
        let mut player = player(&sound);
        play(&mut player, 1001);
        player.set_transport(jump);
        Vec::from_iter((0..2000 / frames).flat_map(|_| play(&mut player, frames)))
    });
    assert_eq!(small, large);
    // The third part waits for two ticks, and crosses over in 5 ms.
    let (whole, joined) = (play(&mut player(&sound), SECOND + 2000), 2 * 64 + 240);
    assert!(peak(&combine(&large[joined..], &whole[SECOND + joined..], -1.0)) < 1e-6);
}

#[test]
fn a_hot_track_passes_untouched_and_nothing_passes_6_dbfs() {
    let mut beside = scene(&[("mode=keys", 0.0), ("mode=keys", 0.0)]);
    beside.keep_input();
    for sound in [Factory::find("through").unwrap().sound(), beside] {
        let tone = sine(100.0, RATE, 4800);
        for (highest, is_untouched) in [(1.88, true), (50.0, false)] {
            let input = Vec::from_iter(tone.iter().map(|it| it / peak(&tone) * highest));
            let (mut left, mut right) = (input.clone(), input.clone());
            player(&sound).process(&mut left, &mut right);
            assert_eq!(left == input, is_untouched);
            assert!(peak_db(&left) < 6.0);
        }
    }
}

#[test]
fn a_loud_scene_is_held_at_full_scale_unless_a_hot_track_is_heard_with_it() {
    for (has_dry, from) in [(false, 0), (true, 2 * SECOND + 1)] {
        let mut sound = scene(&[("volume=24", 0.0), ("volume=24", 0.0)]);
        has_dry.then(|| sound.keep_input());
        let mut left = vec![0.0; 3 * SECOND];
        left[0] = 1.9;
        let mut right = left.clone();
        player(&sound).process(&mut left, &mut right);
        let over = left[from..].iter().position(|sample| sample.abs() > 1.0);
        assert_eq!(over.map(|at| (at, left[from + at])), None, "dry: {has_dry}");
    }
}
