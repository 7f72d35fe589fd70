//! The sources that play a recording. Theirs here is made so that each sample tells where it was read.

use sough_synth::recording::Take;
use sough_synth::{Engine, Error, Part, Patch, Setup, Sound};

use crate::support::*;

const OWN_RATE: f32 = 16_000.0;
const STEP: usize = 8000;
const PIECES: usize = 12;

fn holding(settings: &str, take: Take) -> Patch {
    let mut patch = patch(&format!("source=grains low_cut=0 {settings}"));
    patch.set_recording(0, take).unwrap();
    patch
}

fn play(patch: &Patch, rate: f32, frames: usize) -> Audio {
    take(&mut Engine::new(Setup::new(rate), patch).unwrap(), frames)
}

/// The piece in the middle of each of so many steps, from a recording that is a staircase.
fn order(settings: &str, count: usize) -> Vec<usize> {
    let stairs = (0..(PIECES + 2) * STEP).map(|frame| (frame / STEP) as f32 / 100.0).collect();
    let [left, _] =
        play(&holding(settings, cut_evenly(vec![stairs], STEP)), OWN_RATE, count * STEP);
    left.chunks(STEP).map(|piece| (100.0 * piece[STEP / 2]).round() as usize - 1).collect()
}

#[test]
fn each_round_plays_every_piece_once_and_never_in_the_recorded_order() {
    let order = order("", 50 * PIECES);
    for round in order.chunks(PIECES) {
        assert!((0..PIECES).all(|piece| round.contains(&piece)), "{round:?}");
    }
    assert!(order.windows(2).all(|pair| pair[1] != pair[0] + 1 && pair[1] != pair[0]));
    assert_eq!(std::collections::BTreeSet::from_iter(order.chunks(PIECES)).len(), 50);
}

#[test]
fn focus_keeps_to_the_position_and_a_route_moves_that() {
    assert!(order("focus=0.67 position=0", 40).iter().all(|&piece| piece < 4));
    assert!(order("focus=0.67 position=1", 40).iter().all(|&piece| piece >= 8));
    let ramp = "mod1.shape=ramp mod1.rate=0.05 mod1.once=on route1.polarity=up";
    let swept =
        order(&format!("focus=0.67 position=0 {ramp} {}", route(1, "mod1", "position", 1.0)), 50);
    assert!(
        swept[..4].iter().all(|&piece| piece < 5) && swept[42..].iter().all(|&piece| piece >= 8),
        "{swept:?}"
    );
}

#[test]
fn joins_keep_the_level_of_noise_and_the_image() {
    let (shared, own) = (hiss(1, 64_000), hiss(2, 64_000));
    let right =
        Vec::from_iter(shared.iter().zip(own).map(|(shared, own)| 0.3 * shared + 0.4 * own));
    let [left, right] =
        play(&holding("", cut_evenly(vec![shared, right], 2000)), OWN_RATE, 800_000);
    // The 160 frames at each of 400 joins scatter by 0.03 dB.
    let joins = Vec::from_iter(left[1920..].chunks(2000).flat_map(|it| &it[..80]).copied());
    near!(rms_db(&joins), -20.0, 0.2, "at the joins");
    near!(rms_db(&right), -26.02, 0.1, "on the right");
    near!(correlation(&left, &right), 0.6, 0.02, "the correlation");
}

#[test]
fn a_hum_runs_through_the_joins_and_the_seam_of_a_loop() {
    let hum = vec![[100.0, 0.1, 0.0, 0.05, 0.5]];
    let patch = holding("", Take { hum, ..cut_evenly(vec![vec![0.0; 40_000]], 3000) });
    let mut engine = Engine::new(Setup::new(RATE), &patch).unwrap();
    engine.close_loop(144_123, 0).unwrap();
    let [left, right] = take(&mut engine, 300_000);
    left.chunks_exact(4800).for_each(|part| near!(rms_db(part), -23.01, 0.1, "the hum"));
    near!(correlation(&left, &right), -1.0, 1e-3, "its image");
}

#[test]
fn a_loop_repeats_at_one_level_through_its_seam() {
    for frames in [2500, 30_000, 200_000] {
        let mut engine = engine("source=grains", OWN_RATE);
        engine.close_loop(frames as u64, 0).unwrap();
        let audio = left(&mut engine, 2 * frames);
        below!(peak_db(&combine(&audio[..frames], &audio[frames..], -1.0)), -100.0, "{frames}");
        let seam = &audio[frames - (frames / 4).min(8000)..frames];
        near!(rms_db(seam), rms_db(&audio), 0.7, "the seam of {frames}");
    }
}

#[test]
fn transposing_moves_a_tone_and_leaves_no_alias() {
    // Two cuts make one long piece, so no join blurs the line.
    let tone = |hz| cut_evenly(vec![sine(hz, OWN_RATE, 900_000)], 300_000);
    for (hz, tune) in [(1000.0, 0.0), (6000.0, -7.0), (5000.0, 17.3), (500.0, 40.0f64)] {
        let [left, _] = play(&holding(&format!("tune={tune}"), tone(hz)), RATE, 30_000);
        let (fine, wanted) = (FineSpectrum::of(&left[8000..], RATE), hz * (tune / 12.0).exp2());
        near!(cents(fine.pitch_hz(), wanted), 0.0, 0.1, "{hz} Hz");
        below!(fine.share_db(|it| (it - wanted).abs() > 50.0), -75.0, "{hz} Hz at {tune}");
    }
    for tune in [25, 31, 48] {
        let [left, _] = play(&holding(&format!("tune={tune}"), tone(6000.0)), RATE, 30_000);
        below!(rms_db(&left[8000..]), -9.0 - 75.0, "what passes half the rate at {tune}");
    }
}

#[test]
fn the_eighth_hour_is_the_same_from_any_start() {
    for settings in ["source=grains pitch_jitter=3 level_jitter=6", "source=shots per_minute=400"] {
        let from = |early: usize| {
            let mut engine = engine(settings, RATE);
            engine.seek(8 * 3600 * 48_000 - early as u64);
            left(&mut engine, early + 20_000).split_off(early)
        };
        assert!(peak(&from(0)) > 0.05);
        below!(peak_db(&combine(&from(0), &from(170_001), -1.0)), -100.0, "{settings}");
    }
}

#[test]
fn a_recipe_has_only_a_hash_and_needs_the_sound_that_holds_the_audio() {
    let sound = Sound::from(Part::from(patch("source=grains layer2.source=shots")));
    let recipe = sound.to_recipe();
    assert!(recipe.len() < 400 && sound.to_toml().len() > 100_000, "{recipe}");
    assert_eq!(Sound::from_recipe(&recipe, Some(&sound)).as_ref(), Ok(&sound));
    assert_eq!(Sound::from_toml(&recipe), Err(Error::Withheld));
    let other = Part::from(holding("layer2.source=shots", cut_evenly(vec![hiss(3, 9000)], 2000)));
    assert_eq!(Sound::from_recipe(&recipe, Some(&other.into())), Err(Error::Withheld));
}

#[test]
fn a_damaged_recording_is_refused_by_its_key() {
    let text = Sound::from(Part::from(patch("source=grains"))).to_toml();
    for (old, new, key) in [
        ("flac = \"Zkxh", "flac = \"", "`flac`"),
        ("[6000,", "[99999999,", "`cuts`"),
        ("65535", "0", "`cuts`"),
    ] {
        let error = Sound::from_toml(&text.replace(old, new)).unwrap_err().to_string();
        assert!(error.contains("layer1.recording") && error.contains(key), "{error}");
    }
}
