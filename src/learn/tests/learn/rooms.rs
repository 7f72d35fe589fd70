//! The steady floor of a room.

use std::f64::consts::TAU;
use std::ops::ControlFlow;

use sough_analysis::decibels;
use sough_learn::{Error, Learner, Method};

use crate::support::*;

const HUM: [(f64, f64); 3] = [(50.02, 1e-3), (150.06, 6e-4), (1234.5, 1e-4)];

const WHITE_HZ: f64 = RATE / 2.0;
/// A curve ends at 23 kHz, and white noise has this much of its level above that.
const TOP_DB: f64 = 0.19;

fn air(seed: u64, seconds: f64) -> Vec<f32> {
    sum(&low_passed(&white(seed, seconds, 0.01), 120.0), &white(seed + 100, seconds, 2e-4))
}

fn room(seconds: f64) -> Vec<f32> {
    let hum = signal(seconds, |t| HUM.iter().map(|(hz, peak)| peak * (TAU * hz * t).sin()).sum());
    sum(&air(1, seconds), &hum)
}

#[test]
fn the_floor_under_speech_keeps_its_level_its_bands_and_its_hum() {
    let (room, mut take) = (room(30.0), talk(30.0));
    take[frames(11.0)..frames(11.02)].fill(0.5);
    let learned = attempt(Method::Steady, &[sum(&room, &take)]).unwrap();
    let [left, right] = play(&learned, 30.0);
    assert!((8.0..15.5).contains(&learned.used_seconds), "{}", learned.summary());
    let seconds = [learned.used_seconds, 30.0];
    assert_near(level_db(&left), level_db(&room), scatter_db(width_hz(&air(1, 30.0)), &seconds));
    assert_same_bands(&left, &room, &seconds);
    assert_eq!(left, right);
    let air = spectrum(&air(1, 30.0));
    for (hz, peak) in HUM {
        let line = spectrum(&left).power_between(hz - 1.0, hz + 1.0);
        let (air, power) = (air.power_between(hz - 1.0, hz + 1.0), peak * peak / 2.0);
        // Noise of density N moves a tone of power P as much as it does a band P / 2N wide.
        let within_db = scatter_db(power / air, &seconds) + LEVEL_DB;
        assert_near(decibels(line), decibels(power + air), within_db);
    }
}

#[test]
fn the_channels_keep_their_correlation_and_balance() {
    let (shared, own) = (white(1, 6.0, 0.01), white(2, 6.0, 0.01));
    for wanted in [-0.5f32, 0.0, 0.7] {
        let blend = |(shared, own): (&f32, &f32)| {
            0.5 * (wanted * shared + (1.0 - wanted * wanted).sqrt() * own)
        };
        let channels = [shared.clone(), shared.iter().zip(&own).map(blend).collect()];
        let [left, right] = play(&attempt(Method::Steady, &channels).unwrap(), 4.0);
        let (wanted, seconds) = (f64::from(wanted), [6.0, 4.0]);
        assert_near(
            correlation(&left, &right),
            wanted,
            correlation_scatter(wanted, WHITE_HZ, &seconds),
        );
        assert_near(level_db(&left), -40.0, scatter_db(WHITE_HZ, &seconds) + TOP_DB);
        assert_near(level_db(&right), -46.02, scatter_db(WHITE_HZ, &seconds) + TOP_DB);
    }
}

#[test]
fn a_long_take_gives_its_lowest_floor_despite_silence_and_dc() {
    let (loud, quiet) = (white(1, 60.0, 0.01), air(2, 35.0));
    let take = [vec![0.0; frames(2.0)], loud, quiet.clone(), vec![0.0; frames(5.0)]].concat();
    let learned =
        attempt(Method::Density, &[take.iter().map(|sample| sample + 0.05).collect()]).unwrap();
    assert!(learned.sound.first().patch.points(0).len() <= 32);
    assert_same_bands(&play(&learned, 20.0)[0], &quiet, &[learned.used_seconds, 20.0]);
}

#[test]
fn what_has_no_floor_is_refused_with_its_cause() {
    let refusal = |samples: Vec<f32>| attempt(Method::Steady, &[samples]).unwrap_err();
    assert!(matches!(refusal(vec![0.0; frames(3.0)]), Error::Silent));
    assert!(matches!(refusal(vec![f32::NAN; frames(3.0)]), Error::Silent));
    assert!(matches!(refusal(room(0.8)), Error::TooShort { .. }));
    let gated = talk(12.0).iter().map(|&it| if it.abs() < 1e-6 { 0.0 } else { it }).collect();
    assert!(matches!(refusal(gated), Error::NoFloor));
    assert!(matches!(Learner::new(Method::Steady, f64::NAN, 1, &[]), Err(Error::Rate(_))));
}

#[test]
fn learning_stops_when_it_is_told_to() {
    for method in [Method::Steady, Method::Texture] {
        let mut learner = Learner::new(method, RATE, 1, &[]).unwrap();
        learner.push(&[room(3.0)]);
        let stop =
            |done| if done > 0.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        assert!(matches!(learner.finish("", stop), Err(Error::Canceled)));
    }
}

#[test]
fn a_fade_is_no_floor() {
    for seconds in [20.0, 60.0] {
        let fades = signal(seconds, |t| (t.min(seconds - t) / 5.0).min(1.0));
        let faded = white(1, seconds, 0.01).iter().zip(fades).map(|(x, gain)| x * gain).collect();
        let [left, _] = play(&attempt(Method::Steady, &[faded]).unwrap(), 4.0);
        // The floor may wander by 1.5 dB, so the last sixth of each fade's amplitude counts toward it.
        let (tips, whole) = (10.0 / 6.0, seconds - 10.0);
        let tips_db = -decibels((whole + 0.84 * tips) / (whole + tips));
        assert_near(level_db(&left), -40.0, scatter_db(WHITE_HZ, &[whole, 4.0]) + TOP_DB + tips_db);
    }
}

#[test]
fn a_bed_that_never_rests_is_taken_from_between_the_words() {
    let swell = signal(30.0, |t| {
        10f64.powf(
            0.4 * (TAU * 0.31 * t).sin() * (TAU * 0.23 * t).cos() + 0.3 * (t % 2.0 - 1.0).abs(),
        )
    });
    let bed =
        Vec::from_iter(white(1, 30.0, 0.001).iter().zip(swell).map(|(noise, gain)| noise * gain));
    let learned = attempt(Method::Steady, &[sum(&bed, &talk(30.0))]).unwrap();
    assert!(learned.notice.as_ref().is_some_and(|it| it.contains("its background")), "{learned:?}");
    // The speech lies 30 dB above the bed, which swings by 10 dB.
    assert_near(level_db(&play(&learned, 4.0)[0]), level_db(&bed) - 5.0, 7.0);
}
