//! Sounds with known properties, and the way from samples to a preset and back.

use std::f64::consts::TAU;
use std::ops::ControlFlow;

use sough_analysis::{Spectrum, decibels};
use sough_learn::{Error, Learner, Match, Method, Selection};
use sough_synth::{Engine, Setup, Sound};

pub const RATE: f64 = 48_000.0;

pub fn frames(seconds: f64) -> usize {
    (seconds * RATE) as usize
}

/// Gaussian white noise.
pub fn white(seed: u64, seconds: f64, rms: f32) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut draw = || (-2.0 * (1.0 - random.f64()).ln()).sqrt() * (TAU * random.f64()).cos();
    (0..frames(seconds)).map(|_| rms * draw() as f32).collect()
}

/// Through one pole.
pub fn low_passed(samples: &[f32], hz: f64) -> Vec<f32> {
    let (share, mut level) = (1.0 - (-TAU * hz / RATE).exp() as f32, 0.0);
    let filter = |sample: &f32| {
        level += share * (sample - level);
        level
    };
    samples.iter().map(filter).collect()
}

pub fn signal(seconds: f64, at: impl Fn(f64) -> f64) -> Vec<f32> {
    (0..frames(seconds)).map(|frame| at(frame as f64 / RATE) as f32).collect()
}

pub fn sum(a: &[f32], b: &[f32]) -> Vec<f32> {
    a.iter().zip(b).map(|(a, b)| a + b).collect()
}

/// A buzz whose pitch wanders between 90 and 170 Hz, in syllables.
pub fn voice(seconds: f64) -> Vec<f32> {
    signal(seconds, |t| {
        let turns = 130.0 * t + 3.0 * (TAU * 1.3 * t).sin() + 5.0 * (TAU * 0.47 * t).sin();
        let buzz: f64 = (1..25).map(|n| (TAU * f64::from(n) * turns).sin() / f64::from(n)).sum();
        0.1 * buzz * (0.55 + 0.45 * (TAU * 3.7 * t).sin())
    })
}

pub fn attempt(method: Method, channels: &[Vec<f32>]) -> Result<Match, Error> {
    attempt_part(method, channels, &Selection::default())
}

pub fn attempt_part(
    method: Method,
    channels: &[Vec<f32>],
    part: &Selection,
) -> Result<Match, Error> {
    let mut learner = Learner::new(method, RATE, channels.len(), &[])?;
    learner.select(part);
    for start in (0..channels[0].len()).step_by(5000) {
        let end = channels[0].len().min(start + 5000);
        learner.push(&channels.iter().map(|channel| &channel[start..end]).collect::<Vec<_>>());
    }
    learner.finish("Test", |_| ControlFlow::Continue(()))
}

/// What a user hears who loads the preset from its text.
pub fn play(learned: &Match, seconds: f64) -> [Vec<f32>; 2] {
    let mut patch = Sound::from_toml(&learned.sound.to_toml()).unwrap().first().patch.clone();
    patch.set_seed(9);
    let [mut left, mut right] = [0, 1].map(|_| vec![0.0; frames(seconds)]);
    Engine::new(Setup::new(RATE as f32), &patch).unwrap().render(&mut left, &mut right);
    [left, right]
}

pub fn mean_product(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum::<f64>() / a.len() as f64
}

pub fn level_db(samples: &[f32]) -> f64 {
    decibels(mean_product(samples, samples))
}

pub fn correlation(a: &[f32], b: &[f32]) -> f64 {
    mean_product(a, b) / (mean_product(a, a) * mean_product(b, b)).sqrt()
}

pub fn spectrum(samples: &[f32]) -> Spectrum {
    Spectrum::of(samples, RATE).unwrap()
}

#[track_caller]
pub fn assert_near(made: f64, wanted: f64, within: f64) {
    assert!((made - wanted).abs() <= within, "{made} is not within {within} of {wanted}");
}

/// Four standard deviations of the level of noise so many Hz wide, where a comparison rests on
/// stretches of so many `seconds`. Each scatters by 4.34 / √(Hz · s) dB.
pub fn scatter_db(width_hz: f64, seconds: &[f64]) -> f64 {
    4.0 * 4.34 * seconds.iter().map(|seconds| 1.0 / (width_hz * seconds)).sum::<f64>().sqrt()
}

/// The width of the flat band whose level scatters as that of these samples does.
pub fn width_hz(samples: &[f32]) -> f64 {
    let spectrum = spectrum(samples);
    let sum = |order| spectrum.power().iter().map(|power| power.powi(order)).sum::<f64>();
    sum(1).powi(2) / sum(2) * spectrum.bin_hz()
}

/// Four standard deviations of a correlation `r` between two noises, each (1 − r²) / √(2 · Hz · s).
/// A file stores the width to 0.01, which moves it by up to 0.01 more.
pub fn correlation_scatter(r: f64, width_hz: f64, seconds: &[f64]) -> f64 {
    (1.0 - r * r) * scatter_db(2.0 * width_hz, seconds) / 4.34 + 0.01
}

/// Half of the least change of level that is heard.
pub const LEVEL_DB: f64 = 0.5;
/// A learned curve is averaged over cells that scatter by this much, and so may miss a band by it.
const CELL_DB: f64 = 0.6;

/// In each third of an octave.
#[track_caller]
pub fn assert_same_bands(made: &[f32], wanted: &[f32], seconds: &[f64]) {
    let [made, wanted] = [made, wanted].map(|samples| spectrum(samples).bands(100.0..=17_800.0));
    for (made, wanted) in made.iter().zip(wanted) {
        let within_db = scatter_db(made.high_hz - made.low_hz, seconds).hypot(CELL_DB);
        assert!((made.db - wanted.db).abs() < within_db, "{made:?} should be at {}", wanted.db);
    }
}

/// Speech over half of it, in phrases and pauses of about a second.
pub fn talk(seconds: f64) -> Vec<f32> {
    let speaks = |t: f64| (TAU * 0.45 * t + (0.9 * t).sin()).sin() > 0.0;
    let gate = signal(seconds, |t| f64::from(u8::from(speaks(t))));
    voice(seconds).iter().zip(low_passed(&gate, 20.0)).map(|(voice, gate)| voice * gate).collect()
}
