//! Textures whose statistics are known.

use std::f64::consts::TAU;

use realfft::RealFftPlanner;
use sough_learn::{Error, Method};

use crate::support::*;

/// The power of each stretch of so many frames, relative to their mean.
fn envelope(samples: &[f32], length: usize) -> Vec<f32> {
    let all = mean_product(samples, samples);
    samples.chunks_exact(length).map(|part| (mean_product(part, part) / all) as f32).collect()
}

/// The largest correlation of `stretch` with any stretch of `samples`, at their overall level.
fn best_match(stretch: &[f32], samples: &[f32]) -> f64 {
    let (size, mut planner) =
        ((samples.len() + stretch.len()).next_power_of_two(), RealFftPlanner::new());
    let [ours, mut bins] = [stretch, samples].map(|samples| {
        let (plan, mut padded) = (planner.plan_fft_forward(size), samples.to_vec());
        let mut bins = plan.make_output_vec();
        padded.resize(size, 0.0);
        plan.process(&mut padded, &mut bins).unwrap();
        bins
    });
    bins.iter_mut().zip(ours).for_each(|(bin, ours)| *bin *= ours.conj() / size as f32);
    let mut sums = vec![0.0; size];
    planner.plan_fft_inverse(size).process(&mut bins, &mut sums).unwrap();
    let scale = (mean_product(stretch, stretch) * mean_product(samples, samples)).sqrt();
    f64::from(sums.iter().fold(0.0, |most, sum| sum.abs().max(most))) / scale / stretch.len() as f64
}

#[test]
fn a_pulsing_noise_keeps_its_pace_depth_spectrum_and_width_but_not_its_waveform() {
    let pulse = signal(10.0, |t| 1.0 + 0.8 * (TAU * 2.5 * t).sin());
    let (shared, own) = (white(1, 10.0, 0.05), white(2, 10.0, 0.05));
    let right = shared.iter().zip(own).map(|(shared, own)| 0.6 * shared + 0.8 * own).collect();
    let take = [shared, right].map(|noise: Vec<f32>| -> Vec<f32> {
        low_passed(&noise, 3000.0).iter().zip(&pulse).map(|(noise, gain)| noise * gain).collect()
    });
    let learned = attempt(Method::Texture, &take).unwrap();
    let [left, right] = play(&learned, 20.0);
    assert_eq!(learned.notice, None);
    assert_near(level_db(&left), level_db(&take[0]), LEVEL_DB);
    // Pulsing puts the power into 0.57 of the time: the squared mean below over the mean square.
    let seconds = [10.0, 20.0].map(|seconds| 0.57 * seconds);
    assert_same_bands(&left, &take[0], &seconds);
    assert_near(
        correlation(&left, &right),
        0.6,
        correlation_scatter(0.6, width_hz(&left), &seconds),
    );
    // The power (1 + 0.8·sin)² has a mean of 1.32, and a mean square of 1 + 3·0.8² + 3/8·0.8⁴.
    let swing: Vec<f32> = envelope(&left, 960).iter().map(|power| power - 1.0).collect();
    assert_near(
        mean_product(&swing, &swing).sqrt(),
        (3.0736f64 / (1.32 * 1.32) - 1.0).sqrt(),
        // The same swing, made 1.4 dB deeper or shallower, which is about the least that is heard.
        0.15,
    );
    assert!(correlation(&swing[20..], &swing[..swing.len() - 20]) > 0.7);
    // Chance gives about 0.15 over so many places.
    assert!(best_match(&take[0][frames(2.0)..frames(2.4)], &left) < 0.3);
}

#[test]
fn sparse_clicks_stay_sparse_and_as_many() {
    let (mut take, burst) = (white(1, 12.0, 0.002), white(2, 12.0, 0.2));
    let mut random = fastrand::Rng::with_seed(3);
    for start in (0..60).map(|_| random.usize(..frames(11.9))) {
        for age in 0..480 {
            take[start + age] += burst[start + age] * (-(age as f32) / 96.0).exp();
        }
    }
    let learned = attempt(Method::Texture, std::slice::from_ref(&take)).unwrap();
    assert!(learned.sound.to_toml().len() <= 100_000);
    let [played, _] = play(&learned, 24.0);
    let clicks = |samples: &[f32]| {
        let loud: Vec<bool> = envelope(samples, 240).iter().map(|&power| power > 3.0).collect();
        loud.windows(2).filter(|pair| !pair[0] && pair[1]).count() as f64 * RATE
            / samples.len() as f64
    };
    // A count of 120 random events scatters by its root. This allows 2.7 such deviations.
    let share = 2.7 / 120f64.sqrt();
    assert_near(clicks(&played), 5.0, 5.0 * share);
    assert_near(level_db(&played), level_db(&take), -10.0 * (1.0 - share).log10());
    // Between them lies the hiss alone.
    let mut powers: Vec<f64> = played.chunks(240).map(level_db).collect();
    powers.sort_by(f64::total_cmp);
    assert_near(powers[powers.len() / 2], -54.0, 2.0);
}

#[test]
fn a_voice_is_no_texture_but_still_gives_a_preset() {
    let take = sum(&voice(5.0), &white(1, 5.0, 1e-4));
    let learned = attempt(Method::Texture, std::slice::from_ref(&take)).unwrap();
    assert!(learned.notice.as_ref().is_some_and(|notice| notice.contains("no texture")));
    assert_near(level_db(&play(&learned, 10.0)[0]), level_db(&take), 1.5);
}

#[test]
fn silence_and_a_short_sound_are_refused() {
    assert!(matches!(attempt(Method::Texture, &[vec![0.0; frames(3.0)]]), Err(Error::Silent)));
    let short = [white(1, 1.0, 0.1), vec![0.0; frames(3.0)]].concat();
    assert!(matches!(attempt(Method::Texture, &[short]), Err(Error::TooShort { .. })));
}

#[test]
fn a_texture_gets_little_louder_than_its_recording_and_stays_under_full_scale() {
    let (mut take, burst) = (white(1, 8.0, 0.002), white(2, 8.0, 0.3));
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..40 {
        let (start, size) = (random.usize(..frames(7.8)), random.f32().powi(3));
        for age in 0..4800 {
            take[start + age] += size * burst[start + age] * (-(age as f32) / 700.0).exp();
        }
    }
    let played = play(&attempt(Method::Texture, std::slice::from_ref(&take)).unwrap(), 120.0);
    let loudest =
        |samples: &[f32]| samples.chunks_exact(4800).map(level_db).fold(f64::MIN, f64::max);
    assert!(loudest(&played[0]) < loudest(&take) + 3.0);
    assert!(played[0].iter().all(|sample| sample.abs() < 1.0));
}

#[test]
fn chirps_over_noise_are_said_to_be_lacking() {
    let chirps = signal(6.0, |t| {
        let age = t % 0.37;
        let pitch_hz = 2500.0 + 900.0 * (t / 0.37).floor().sin();
        0.05 * (TAU * (pitch_hz + 2500.0 * age) * age).sin() * (TAU * age / 0.3).sin().max(0.0)
    });
    let learned = attempt(Method::Texture, &[sum(&chirps, &white(1, 6.0, 0.01))]).unwrap();
    assert!(learned.notice.is_some_and(|notice| notice.contains("pitches")));
}

/// Noise with so many impulses a second, at levels up to `peak`.
fn crackle(seconds: f64, hz: f64, peak: f32) -> Vec<f32> {
    let (mut random, mut samples) = (fastrand::Rng::with_seed(7), white(5, seconds, 0.003));
    for _ in 0..(hz * seconds) as usize {
        samples[random.usize(..frames(seconds))] += peak * (0.4 + 0.6 * random.f32());
    }
    low_passed(&samples, 6000.0)
}

#[test]
fn clicks_stay_as_short_as_the_recordings() {
    let take = crackle(10.0, 25.0, 0.4);
    let learned = attempt(Method::Texture, std::slice::from_ref(&take)).unwrap();
    assert!(learned.sound.to_toml().len() < 100_000);
    // The share of the energy in the loudest twentieth of all half milliseconds.
    let gathered = |samples: &[f32]| {
        let mut powers = envelope(samples, 24);
        powers.sort_by(|a, b| b.total_cmp(a));
        f64::from(powers[..powers.len() / 20].iter().sum::<f32>()) / powers.len() as f64
    };
    assert_near(gathered(&play(&learned, 20.0)[0]), gathered(&take), 0.1);
}

#[test]
fn without_its_rhythm_a_patter_with_a_clock_in_it_is_the_patter_alone() {
    let patter = crackle(16.0, 40.0, 0.05);
    let tick =
        signal(16.0, |t| 0.012 * (-(t % 0.47) * 90.0).exp() * (TAU * 1900.0 * (t % 0.47)).sin());
    let mut learned = attempt(Method::Texture, &[sum(&patter, &tick)]).unwrap();
    let worst_db = |audio: &[f32]| {
        let [made, wanted] = [audio, &patter].map(|it| spectrum(it).bands(100.0..=16_000.0));
        made.iter()
            .zip(wanted)
            .map(|(made, wanted)| (made.db - wanted.db).abs())
            .fold(0.0, f64::max)
    };
    assert!(worst_db(&play(&learned, 20.0)[0]) > 6.0);
    learned.sound.set(learned.sound.find("layer1.rhythm").unwrap(), -96.0);
    assert_near(worst_db(&play(&learned, 20.0)[0]), 0.0, 2.0);
}

#[test]
fn the_macros_start_neutral_and_each_does_what_it_says() {
    let learned = attempt(Method::Texture, &[crackle(4.0, 25.0, 0.2)]).unwrap();
    let with = |changes: &[(&str, f32)]| {
        let mut learned = learned.clone();
        changes
            .iter()
            .for_each(|&(key, value)| learned.sound.set(learned.sound.find(key).unwrap(), value));
        play(&learned, 4.0)[0].clone()
    };
    let keys = Vec::from_iter((1..=24).map(|route| format!("route{route}.depth")));
    let plain = with(&Vec::from_iter(keys.iter().map(|key| (key.as_str(), 0.0))));
    assert!(with(&[]) == plain);
    let treble = |audio: &[f32]| {
        sough_analysis::decibels(spectrum(audio).power_between(6e3, 16e3)) - level_db(audio)
    };
    assert_near(level_db(&with(&[("intensity", 1.0)])), level_db(&plain) + 6.0, 0.5);
    assert!(level_db(&with(&[("density", 1.0)])) > level_db(&with(&[("density", 0.0)])) + 6.0);
    assert!(treble(&with(&[("distance", 1.0)])) < treble(&plain) - 4.0);
    assert!(treble(&with(&[("shelter", 1.0)])) < treble(&plain) - 30.0);
}
