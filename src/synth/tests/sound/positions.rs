//! The sound is a function of the seed and the song position.

use sough_synth::{Engine, Factory, Setup, Transport};

use crate::support::*;

fn sounds() -> Vec<String> {
    let gusts = "mod1.rate=0.7 mod1.octaves=4 mod1.stereo=0.5".to_owned();
    vec![
        "slope=-6.02 width=0.4".to_owned(),
        "slope=-6.02 low_cut=20000 high_cut=12000 level=6".to_owned(),
        "slope=-6.02 low_cut=600 level=6".to_owned(),
        format!(
            "slope=1 filter=band resonance=0.9 cutoff=200 {gusts} {}{}",
            route(1, "mod1", "cutoff", 0.2),
            route(2, "mod1", "slope", 0.3)
        ),
        format!(
            "source=line rate=333 octaves=9 drive=20 {gusts} {}",
            route(1, "mod1", "roughness", 0.3)
        ),
        format!(
            "source=orbit drift=1 unison=3 filter=comb resonance=0.7 {gusts} {}",
            route(1, "mod1", "radius", 0.1)
        ),
        format!(
            "source=dust ring=0.3 density=300 grit=0.3 clump=0.5 width=0.5 {gusts} {}",
            route(1, "mod1", "ring", 0.2)
        ),
        format!(
            "space.mix=0.5 space.decay=1 mod2.sync=1/4 macro1=0.5 {}{}{}",
            route(1, "macro1", "mod1.rate", 0.1),
            route(2, "mod1", "mod2.phase", 0.3),
            route(3, "mod2", "pan", 0.5)
        ),
        format!(
            "source=spectrum points=[[50,0],[300,9],[300,-9]] correlation=-0.3 channel_delay=0.3ms {gusts} {}{}{}",
            route(1, "mod1", "band5", 0.4),
            route(2, "mod1", "tune", 0.1),
            route(3, "mod1", "gain", 0.2)
        ),
        format!("high_cut=200 mod1.rate=4 {}", route(1, "mod1", "slope", 1.0)),
        format!("source=orbit {gusts} {}", route(1, "mod1", "tune", 0.02)),
        format!(
            "{gusts} {}{}",
            route(1, "mod1", "mod1.phase", 0.9),
            route(2, "mod1", "level", 0.1)
        ),
    ]
}

#[test]
fn the_block_size_changes_no_bit() {
    for (settings, mode) in
        sounds().iter().flat_map(|settings| [(settings, "drone"), (settings, "keys")])
    {
        let play = |block: usize| {
            let mut engine = engine(&format!("{settings} mode={mode} voices=2"), 88_200.0);
            let mut audio = Vec::new();
            for (step, frames) in [777, 3001, 12, 2999, 1, 4000, 9000].into_iter().enumerate() {
                engine.play(if step % 3 == 2 { off(49 + step as u8) } else { on(50 + step as u8) });
                engine.set(
                    id(["level", "volume", "cutoff"][step % 3]),
                    [-6.0, -3.0, 500.0][step % 3] - step as f32,
                );
                for start in (0..frames).step_by(block) {
                    let [left, right] = take(&mut engine, block.min(frames - start));
                    audio.extend(
                        left.into_iter()
                            .zip(right)
                            .map(|(left, right)| (left.to_bits(), right.to_bits())),
                    );
                }
            }
            audio
        };
        let whole = play(10_000);
        assert!(
            [1, 37, 64, 558].into_iter().all(|block| play(block) == whole),
            "{settings} in {mode}"
        );
    }
}

/// Only an input makes drive, filter and cuts run on parts of a tick.
#[test]
fn the_block_size_changes_no_bit_of_an_effect() {
    let settings = format!(
        "source=input drive=9 filter=low high_cut=9000 space.mix=0.3 {}",
        route(1, "input", "cutoff", 0.2)
    );
    let play = |block: usize| {
        let mut engine = engine(&settings, RATE);
        let [mut left, mut right] = [sine(440.0, RATE, 9000), sine(97.0, RATE, 9000)];
        for (left, right) in left.chunks_mut(block).zip(right.chunks_mut(block)) {
            engine.process(left, right);
        }
        [left, right]
    };
    let whole = play(9000);
    below!(-40.0, rms_db(&whole[0]), "it sounds");
    assert!([1, 37, 64, 558].into_iter().all(|block| play(block) == whole));
}

#[test]
fn a_drone_that_comes_with_a_new_mode_has_nothing_of_the_last_preset() {
    let mut engine = engine("mode=keys slope=0 level=12", RATE);
    take(&mut engine, 1000);
    engine.set_patch(&patch("source=off"));
    assert_eq!(peak(&left(&mut engine, 5000)), 0.0);
}

#[test]
fn seeking_equals_the_full_render_within_100_db() {
    for (settings, rate) in sounds().iter().zip([RATE, 44_100.0, 96_000.0].into_iter().cycle()) {
        let full = take(&mut engine(settings, rate), (rate * 26.0) as usize);
        for start in [17, (rate * 3.0) as usize + 1, (rate * 25.0) as usize + 13] {
            let mut engine = engine(settings, rate);
            engine.seek(start as u64);
            for (part, full) in take(&mut engine, 20_000).iter().zip(&full) {
                below!(
                    peak_db(&combine(part, &full[start..][..20_000], -1.0)),
                    -100.0,
                    "{settings} from {start}"
                );
            }
        }
    }
}

#[test]
fn only_routes_to_a_rate_and_feedback_need_history() {
    let needs: Vec<bool> =
        sounds().iter().map(|settings| patch(settings).needs_history()).collect();
    assert_eq!(needs, [[false; 10].as_slice(), &[true; 2]].concat());
}

#[test]
fn thirty_days_in_the_sound_is_as_fine_as_at_the_start() {
    const MONTH: u64 = 30 * 24 * 3600 * 48_000;
    let top_note = "source=line rate=400 octaves=16 roughness=0.8 tune=48";
    for settings in ["", top_note, "source=dust density=3000"] {
        let [early, late] = [0, MONTH].map(|frame| {
            let mut engine = engine(settings, RATE);
            engine.seek(frame);
            spectrum(&left(&mut engine, 960_000), RATE).bands(500.0..=20_000.0)
        });
        for (early, late) in early.iter().zip(&late) {
            near!(
                late.db,
                early.db,
                4.5 * 4.47 * (2.0 / ((early.high_hz - early.low_hz) * 20.0)).sqrt(),
                "{settings}"
            );
        }
    }
    let [mut a, mut b] = [(); 2].map(|()| engine(&sounds()[3], RATE));
    a.seek(MONTH);
    b.seek(MONTH + 500_000);
    below!(
        peak_db(&combine(&left(&mut a, 510_000)[500_000..], &left(&mut b, 10_000), -1.0)),
        -100.0,
        "an orbit"
    );
}

/// Plays as a host does from `start`, at 120 beats a minute.
fn play_from(engine: &mut Engine, start: i64, blocks: i64) -> Vec<f32> {
    let block = |block| {
        let frame = start + 480 * block;
        let (frame, beats) = (Some(frame), Some(frame as f64 / 24_000.0));
        engine.set_transport(Transport { frame, beats, ..Transport::at_tempo(120.0) });
        left(engine, 480)
    };
    (0..blocks).flat_map(block).collect()
}

#[test]
fn a_host_gets_the_render_from_any_start() {
    for settings in &sounds()[..6] {
        let full = render(settings, RATE, 14.0);
        assert!(
            play_from(&mut engine(settings, RATE), 0, 100) == full[..48_000],
            "{settings} from 0"
        );
        let mut engine = engine(settings, RATE);
        engine.set_transport(Transport::default());
        left(&mut engine, 12_345);
        let late = play_from(&mut engine, 96_007, 1100);
        below!(
            peak_db(&combine(&late[480_000..], &full[576_007..][..48_000], -1.0)),
            -100.0,
            "{settings} after a locate"
        );
    }
}

#[test]
fn two_bounces_are_the_same() {
    for settings in sounds() {
        let mut engine = engine(&settings, RATE);
        let first = play_from(&mut engine, 777_777, 30);
        engine.reset();
        assert!(play_from(&mut engine, 777_777, 30) == first, "{settings}");
    }
}

#[test]
fn a_locate_does_not_click() {
    let mut engine = engine("source=orbit body=1 freq=100", RATE);
    let audio = [play_from(&mut engine, 0, 10), play_from(&mut engine, 100_200, 10)].concat();
    // The tone's own steps reach 0.00185, and a cut could make one of 0.28.
    below!(peak(&differences(&audio)).into(), 0.004, "the largest step");
}

#[test]
fn transport_mode_sounds_only_while_the_song_plays() {
    let mut engine = engine("mode=transport slope=0", RATE);
    engine.set_transport(Transport::default());
    assert_eq!(peak(&left(&mut engine, 4800)), 0.0);
    near!(rms_db(&play_from(&mut engine, 0, 100)), -20.0, 0.2, "playing");
    engine.set_transport(Transport::default());
    assert_eq!(peak(&left(&mut engine, 20_000)[10_000..]), 0.0);
    assert!(!engine.is_sounding());
}

#[test]
fn a_drone_is_at_full_level_from_its_first_frame() {
    for settings in
        ["", "filter=low cutoff=300 slope=0", "source=dust density=200 ring=0.5", "source=line"]
    {
        let mut engine = engine(settings, RATE);
        let opening = |seed: u16| {
            engine.reset();
            engine.set(id("seed"), seed.into());
            left(&mut engine, 1)[0]
        };
        let first: Vec<f32> = (1..=600).map(opening).collect();
        near!(rms_db(&first), rms_db(&render(settings, RATE, 20.0)), 1.0, "{settings}");
    }
}

fn looped(settings: &str, frames: usize) -> Vec<f32> {
    let mut engine = engine(settings, RATE);
    engine.close_loop(frames as u64, 0).unwrap();
    left(&mut engine, 2 * frames)
}

#[test]
fn a_closed_loop_repeats() {
    for settings in sounds() {
        for frames in [30_011, 500_003] {
            let audio = looped(&settings, frames);
            below!(
                peak_db(&combine(&audio[..frames], &audio[frames..], -1.0)),
                -100.0,
                "{settings} in {frames} frames"
            );
        }
    }
}

#[test]
fn a_loop_keeps_its_level_through_the_handover() {
    let vibrato = format!("mod1.rate=3 {}", route(1, "mod1", "tune", 0.005));
    for settings in [
        "slope=0",
        "source=dust density=20000",
        "source=orbit freq=301.3 drift=0.4",
        &format!("source=orbit freq=500 {vibrato}"),
    ] {
        for (index, part) in looped(settings, 150_001).chunks_exact(4000).enumerate() {
            near!(rms_db(part), -20.0, 0.6, "{settings} in part {index}");
        }
    }
}

#[test]
fn a_loop_reports_what_it_rounds_and_refuses_keys() {
    let rounded = engine("source=orbit freq=50.2", RATE).close_loop(48_000, 0).unwrap();
    assert_eq!((rounded.len(), rounded[0].id, rounded[0].to), (1, id("freq"), 50.0));
    assert!(
        engine("mode=keys", RATE).close_loop(48_000, 0).unwrap_err().to_string().contains("drone")
    );
}

#[test]
fn the_same_start_gives_the_same_sound_without_a_reset() {
    let settings = format!(
        "mod2.rate=3 {}{}",
        route(1, "mod2", "mod1.rate", 0.2),
        route(2, "mod1", "level", 0.1)
    );
    let mut engine = engine(&settings, RATE);
    let first = play_from(&mut engine, 777_777, 30);
    engine.play(on(72));
    engine.play(off(72));
    engine.set(id("mod1.rate"), 7.0);
    engine.set_transport(Transport::default());
    left(&mut engine, 33_333);
    engine.set(id("mod1.rate"), 1.0);
    // The first 5 ms cross over from what was sounding.
    assert!(play_from(&mut engine, 777_777, 30)[240..] == first[240..]);
}

#[test]
fn a_drone_keeps_a_held_key_through_a_locate() {
    let mut engine = engine("source=orbit body=1", RATE);
    play_from(&mut engine, 0, 2);
    engine.play(on(69));
    play_from(&mut engine, 0, 2);
    near!(cents(pitch_hz(&mut engine), 440.0), 0.0, 0.1, "the held key");
}

#[test]
fn a_route_through_an_envelope_to_a_pitch_needs_history() {
    let chain = route(1, "mod1", "env2.sustain", 0.5) + &route(2, "env2", "tune", 0.1);
    assert!(patch(&format!("source=orbit {chain}")).needs_history());
}

#[test]
fn a_modulator_slower_than_its_loop_still_moves() {
    let audio = looped(
        &format!("source=orbit body=1 mod1.rate=0.01 {}", route(1, "mod1", "level", 0.1)),
        96_000,
    );
    below!(
        0.5,
        (rms_db(&audio[..2400]) - rms_db(&audio[48_000..50_400])).abs(),
        "half a lap apart"
    );
}

#[test]
fn rates_in_a_whole_ratio_stay_in_it() {
    let rhythm = format!(
        "mod1.shape=swell mod1.rate=6.4 mod2.shape=sine mod2.rate=0.4 route1.via=mod2 {}",
        route(1, "mod1", "level", 0.1)
    );
    let rounded = engine(&rhythm, RATE).close_loop(8 * 48_000, 0).unwrap();
    assert_eq!(rounded.iter().map(|rate| rate.to).collect::<Vec<_>>(), [0.375, 6.0]);
}

#[test]
fn equal_rates_stay_equal() {
    let patch = Factory::find("thunder").unwrap().preset().patch;
    for seconds in [3.0, 10.0, 20.0, 60.0] {
        let rounded = patch.loop_rounding(seconds, 120.0);
        let rate = |key| rounded.iter().find(|rate| rate.id == id(key)).unwrap().to;
        assert_eq!(rate("mod1.rate"), rate("mod3.rate"));
        let mut engine = Engine::new(Setup::new(8000.0), &patch).unwrap();
        assert_eq!(engine.close_loop((seconds * 8000.0) as u64, 0), Ok(rounded));
    }
}

/// The third difference predicts a smooth signal from its past, so a step or a corner stands out.
#[test]
fn a_loops_seam_is_as_predictable_as_the_rest() {
    const FRAMES: usize = 322_371;
    for seed in 1..=6 {
        let settings = format!("seed={seed} slope=-6.02 low_cut=30 high_cut=500");
        let mut engine = engine(&settings, 44_100.0);
        engine.close_loop(FRAMES as u64, 0).unwrap();
        let file = left(&mut engine, FRAMES);
        let surprise = (0..3).fold(file.repeat(2), |signal, _| differences(&signal));
        let (seam, rest) =
            (&surprise[FRAMES - 100..FRAMES + 100], &surprise[1000..FRAMES - 30_000]);
        below!(peak_db(seam), peak_db(rest), "seed {seed}");
    }
}

#[test]
fn a_loop_much_shorter_than_its_reverb_repeats() {
    let audio = looped("layer2.source=orbit space.mix=0.5 space.decay=3", 4801);
    below!(peak_db(&combine(&audio[..4801], &audio[4801..], -1.0)), -100.0, "two passes");
}

#[test]
fn a_long_step_of_a_trace_equals_many_short_ones() {
    let settings = format!(
        "mod2.rate=3 {}{}",
        route(1, "mod2", "macro1", 0.5),
        route(2, "macro1", "mod1.phase", 0.9)
    );
    let [mut long, mut short] = [(); 2].map(|()| engine(&settings, RATE));
    let stepped = (0..100).map(|_| short.trace(1001)).last();
    assert_eq!(Some(long.trace(100_100)), stepped);
    assert!(long.trace(30 * 24 * 3600 * 48_000).iter().all(|value| value.abs() <= 1.0));
}

#[test]
fn a_ramp_takes_its_own_time_from_the_first_frame() {
    let mut engine = engine("source=input low_cut=0", RATE);
    engine.ramp(id("level"), -24.0, 48_000);
    let [mut audio, mut right] = [(); 2].map(|()| vec![0.5; 60_000]);
    engine.process(&mut audio, &mut right);
    for (frame, level) in [(0, 0.0), (24_000, -12.0), (59_999, -24.0)] {
        near!(2.0 * db(f64::from(audio[frame]) / 0.5), level, 0.1, "frame {frame}");
    }
}
