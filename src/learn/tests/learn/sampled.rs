//! Grains and one-shots, from recordings whose events are known.

use std::f64::consts::{PI, TAU};
use std::ops::Range;

use sough_analysis::decibels;
use sough_learn::{Match, Method, Selection};
use sough_synth::{Engine, Event, NoteRef, Setup};

use crate::support::*;

/// The milliseconds in which the level is over `least_db`.
fn events(samples: &[f32], least_db: f64) -> Vec<Range<usize>> {
    let loud = Vec::from_iter(
        (0..).zip(samples.chunks(48)).filter(|it| level_db(it.1) > least_db).map(|it| it.0),
    );
    loud.chunk_by(|a, b| b - a < 20).map(|run| run[0]..run[run.len() - 1] + 1).collect()
}

#[test]
fn no_call_is_cut() {
    let starts = [0.9, 2.2, 3.9, 5.1, 7.4, 8.5, 10.9, 12.0, 13.6, 15.9, 17.2, 18.6];
    let call = |t: f64| starts.iter().map(|start| t - start).find(|age| (0.0..0.7).contains(age));
    let calls = signal(20.0, |t| {
        call(t).map_or(0.0, |age| 0.1 * (TAU * (2000.0 + 900.0 * age) * age).sin())
    });
    let learned = attempt(Method::Grains, &[sum(&calls, &white(1, 20.0, 0.002))]).unwrap();
    let heard = events(&play(&learned, 100.0)[0], -24.0);
    assert!((55..=65).contains(&heard.len()), "{}", heard.len());
    assert!(heard[..heard.len() - 1].iter().all(|call| call.len().abs_diff(700) < 3), "{heard:?}");
}

/// Four calls of 0.7 s, by their starts and their Hz.
const CALLS: [(f64, f64); 4] = [(0.2, 1000.0), (1.9, 2000.0), (3.6, 4000.0), (5.1, 8000.0)];

/// Grains of those calls over a `background` of 6 s must play each at the power that it had.
fn assert_all_calls_play(background: &[f32], skips: &[Range<f64>]) {
    let calls = signal(6.0, |t| {
        let call = CALLS.iter().find(|(start, _)| (0.0..0.7).contains(&(t - start)));
        call.map_or(0.0, |(start, hz)| 0.1 * (TAU * hz * t).sin() * (PI * (t - start) / 0.7).sin())
    });
    let part = Selection { skips: skips.to_vec(), ..Selection::default() };
    let learned = attempt_part(Method::Grains, &[sum(&calls, background)], &part).unwrap();
    let played = spectrum(&play(&learned, 60.0)[0]);
    let wanted = 0.1 * 0.1 / 4.0 * 0.7 / learned.total_seconds;
    for (_, hz) in CALLS {
        // The last of ten rounds is not whole, and each lacks the rests at the ends: 0.5 dB for each.
        assert_near(decibels(played.power_between(0.9 * hz, 1.1 * hz)), decibels(wanted), 1.0);
    }
}

#[test]
fn a_call_near_an_end_is_not_lost_to_spare_a_cut_in_something_faint() {
    let drone =
        signal(6.0, |t| if (0.5..5.5).contains(&t) { 0.0 } else { (TAU * 500.0 * t).sin() });
    let drone = Vec::from_iter(drone.iter().map(|it| 0.002 * it));
    assert_all_calls_play(&sum(&drone, &white(1, 6.0, 0.002)), &[]);
}

#[test]
fn a_call_on_one_side_of_a_skip_is_not_taken_for_a_faint_hum_on_the_other() {
    let whine = signal(6.0, |t| 3e-4 * (TAU * 8000.0 * t).sin());
    assert_all_calls_play(&sum(&whine, &white(1, 6.0, 0.002)), std::slice::from_ref(&(2.9..3.4)));
}

#[test]
fn a_clock_keeps_its_beat_also_across_a_skip() {
    let tick =
        signal(20.0, |t| 0.3 * (-(t % 0.43) * 300.0).exp() * (TAU * 1800.0 * (t % 0.43)).sin());
    let take = [sum(&tick, &white(1, 20.0, 0.002))];
    for skips in [Vec::new(), Vec::from([7.0..8.1; 1])] {
        let learned =
            attempt_part(Method::Grains, &take, &Selection { skips, ..Selection::default() })
                .unwrap();
        let ticks = events(&play(&learned, 60.0)[0], -30.0);
        let steps = Vec::from_iter(ticks.windows(2).map(|pair| pair[1].start - pair[0].start));
        // A beat is placed to within 3 ms at each end of a join.
        assert!(steps.len() > 130 && steps.iter().all(|step| step.abs_diff(430) <= 6), "{steps:?}");
    }
}

#[test]
fn a_hum_does_not_dip() {
    let hum =
        signal(12.0, |t| 0.02 * (TAU * 50.0 * t).sin() + 0.01 * (TAU * 150.0 * t + 1.0).sin());
    let learned = attempt(Method::Grains, &[sum(&hum, &white(1, 12.0, 0.001))]).unwrap();
    for cycle in play(&learned, 40.0)[0].chunks(frames(0.02)) {
        assert_near(level_db(cycle), level_db(&hum), 0.3);
    }
}

#[test]
fn a_skipped_part_is_in_no_kind_of_match() {
    let beep =
        signal(9.0, |t| if (3.0..5.5).contains(&t) { 0.2 * (TAU * 1000.0 * t).sin() } else { 0.0 });
    let part = Selection { skips: vec![2.9..4.0, 3.8..5.6], ..Selection::default() };
    for method in [Method::Texture, Method::Steady, Method::Grains] {
        let learned = attempt_part(method, &[sum(&beep, &white(1, 9.0, 0.01))], &part).unwrap();
        assert_near(learned.total_seconds, 6.3, 1e-3);
        assert_near(level_db(&play(&learned, 10.0)[0]), -40.0, 1.0);
    }
}

fn step(seed: u64, seconds: f64, gain: f32) -> Vec<f32> {
    let body = signal(seconds, |t| 0.2 * (TAU * 140.0 * t).sin());
    let noise = sum(&body, &low_passed(&white(seed, seconds, 0.3), 2500.0));
    noise
        .iter()
        .zip(signal(seconds, |t| (-t * 7.0 / seconds).exp()))
        .map(|(x, fall)| x * fall * gain)
        .collect()
}

fn note(learned: &Match, seed: u32) -> Vec<f32> {
    let mut patch = learned.sound.first().patch.clone();
    patch.set_seed(seed);
    let mut engine = Engine::new(Setup::new(RATE as f32), &patch).unwrap();
    engine.play(Event::NoteOn(NoteRef::key(50 + seed as u8), 1.0));
    let [mut left, mut right] = [0, 1].map(|_| vec![0.0; frames(0.5)]);
    engine.render(&mut left, &mut right);
    left
}

#[test]
fn each_key_plays_a_variation_with_the_shape_and_loudness_of_the_example() {
    for seconds in [0.05, 0.3] {
        let mut example = step(1, seconds, 1.0);
        let learned = attempt(Method::Shots, std::slice::from_ref(&example)).unwrap();
        example.resize(frames(0.5), 0.0);
        let notes = Vec::from_iter((1..=8).map(|seed| note(&learned, seed)));
        for (index, note) in notes.iter().enumerate() {
            assert_near(level_db(note), level_db(&example), 1.5);
            let first = |samples: &[f32]| level_db(&samples[..frames(seconds / 4.0)]);
            assert_near(first(note), first(&example), 1.5);
            for other in notes[..index].iter().chain([&example]) {
                let shifted = |lag: usize| correlation(&note[lag..][..4000], &other[50..][..4000]);
                assert!((0..100).map(shifted).all(|it| it < 0.95));
            }
        }
    }
}

#[test]
fn a_file_of_several_is_parted_and_leveled() {
    let steps = [1.0, 0.6, 0.9, 0.5, 0.8]
        .into_iter()
        .zip(1..)
        .flat_map(|(gain, seed)| [vec![0.0; frames(0.3)], step(seed, 0.25, gain)]);
    let take = Vec::from_iter(steps.flatten());
    let learned = attempt(Method::Shots, &[sum(&take, &white(9, 3.0, 1e-4))]).unwrap();
    assert_eq!(learned.examples, Some(5));
    let notes = Vec::from_iter((1..=12).map(|seed| note(&learned, seed)));
    for note in &notes {
        assert_near(level_db(note), level_db(&notes[0]), 1.5);
        assert!(
            matches!(&events(note, -35.0)[..], [only] if only.start < 8),
            "{:?}",
            events(note, -35.0)
        );
    }
}
