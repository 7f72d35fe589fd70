//! The follower, the notes that transients play, and the dry input.

use sough_synth::{Engine, Factory, Player, Section, Setup, Sound, Whole};

use crate::support::*;

fn level_after(engine: &mut Engine, input: &[f32]) -> f64 {
    engine.process(&mut input.to_vec(), &mut input.to_vec());
    engine.readout().follower.into()
}

#[test]
fn its_level_runs_from_the_threshold_to_full_scale_within_the_band() {
    // The sine has an RMS of -9.03 dBFS, and a cut takes 3.01 dB at its edge.
    for (settings, db, threshold) in [
        ("", -9.03, -60.0),
        ("follower.threshold=-24", -9.03, -24.0),
        ("follower.low_cut=750", -12.04, -60.0),
        ("follower.high_cut=750", -12.04, -60.0),
        ("follower.high_cut=75", -49.03, -60.0),
    ] {
        near!(
            level_after(&mut engine(settings, RATE), &sine(750.0, RATE, 48_000)),
            1.0 - db / threshold,
            0.002,
            "{settings}"
        );
    }
}

#[test]
fn its_power_falls_with_the_release() {
    for release in [0.005, 0.3] {
        let mut engine = engine(
            &format!("follower.attack=0.0005 follower.release={release} follower.threshold=-90"),
            RATE,
        );
        level_after(&mut engine, &sine(750.0, RATE, 4800));
        let silence = vec![0.0; (4.0 * release * RATE) as usize];
        let [first, second] = [0; 2].map(|_| level_after(&mut engine, &silence));
        near!(90.0 * (second - first), db((-4f64).exp()), 0.2, "a release of {release} s");
    }
}

#[test]
fn each_hit_of_a_drum_loop_plays_one_note_within_3_ms() {
    for (name, rate) in [
        ("kick", 44_100.0),
        ("snare", 48_000.0),
        ("closed-hat", 48_000.0),
        ("conga", 96_000.0),
        ("tom", 48_000.0),
    ] {
        let mut patch = Factory::find(name).unwrap().preset().patch;
        patch.set_seed(1);
        let (mut drum, step) =
            (Engine::new(Setup::new(rate), &patch).unwrap(), (0.25 * rate) as usize + 7);
        let mut layer = engine(
            "mode=keys slope=0 low_cut=0 trigger=oneshot env1.attack=0 env1.decay=0.005 env1.sustain=0 env1.release=0 follower.trigger=on follower.threshold=-40",
            rate,
        );
        for hit in 0..8 {
            drum.play(on(60));
            let [mut left, mut right] = take(&mut drum, step);
            layer.process(&mut left, &mut right);
            let is_heard = |sample: &f32| sample.abs() > 1e-4;
            let [first, last] = [left.iter().position(is_heard), left.iter().rposition(is_heard)]
                .map(|at| at.map_or(f64::MAX, |at| at as f64 / f64::from(rate)));
            below!(first, 0.003, "hit {hit} of {name}");
            below!(last, 0.02, "the last note in hit {hit} of {name}");
        }
    }
}

#[test]
fn the_dry_input_passes_once_beside_all_parts_whatever_their_volume_and_effects() {
    let mut sound =
        Sound::from_toml("mode = 'drone'\nseed = 1\nvolume = -20\nspace.mix = 0.5\necho.mix = 0.5")
            .unwrap();
    sound.add(sound.clone(), 0.0).unwrap();
    let input = hiss(1, 10_000);
    let play = |sound: &Sound| {
        let [mut left, mut right] = [input.clone(), input.clone()];
        Player::new(Setup::new(RATE), sound).unwrap().process(&mut left, &mut right);
        left
    };
    let alone = play(&sound);
    sound.set(Whole::Dry.of(0), 20.0 * 0.5f32.log10());
    let added = combine(&play(&Sound::from_toml(&sound.to_toml()).unwrap()), &alone, -1.0);
    below!(peak_db(&combine(&added, &input, -0.5)), -120.0, "what dry adds");
}
