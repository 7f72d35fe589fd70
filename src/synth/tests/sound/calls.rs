//! The `call` source.

use crate::support::*;

/// The first and the last millisecond of each call.
fn calls(audio: &[f32]) -> Vec<[usize; 2]> {
    let loud =
        Vec::from_iter((0..).zip(audio.chunks(48)).filter(|it| peak(it.1) > 1e-4).map(|it| it.0));
    loud.chunk_by(|a, b| b - a < 3).map(|run| [run[0], run[run.len() - 1]]).collect()
}

#[test]
fn a_caller_keeps_the_pace_in_phrases_with_rests_and_no_two_calls_are_alike() {
    let audio = render(
        "source=call low_cut=0 freq=2000 callers=1 length=0.1 phrase=5 per_minute=120",
        RATE,
        60.0,
    );
    let calls = calls(&audio);
    assert!((108..=132).contains(&calls.len()), "{}", calls.len());
    assert!(
        calls[..calls.len() - 1].iter().all(|[first, last]| (65..=141).contains(&(last - first))),
        "{calls:?}"
    );
    let rests = calls.windows(2).filter(|pair| pair[1][0] - pair[0][1] > 150).count();
    assert!((20..=24).contains(&rests), "{rests}");
    let openings = calls.iter().map(|call| audio[48 * call[0] + 1000].to_bits());
    assert_eq!(std::collections::BTreeSet::from_iter(openings).len(), calls.len());
}

#[test]
fn a_key_plays_one_call_at_its_pitch() {
    let audio = note("source=call low_cut=0 range=0 length=0.5 freq=440", RATE, 72, 0, 96_000);
    assert!(matches!(calls(&audio)[..], [[0..=10, 350..=700]]), "{:?}", calls(&audio));
    near!(cents(FineSpectrum::of(&audio[..16_384], RATE).pitch_hz(), 880.0), 0.0, 1.0, "the pitch");
}

#[test]
fn the_pitch_lives_within_its_range_and_follows_the_species() {
    let contour = |seed: u32| {
        let audio = note(
            &format!("source=call range=1 length=2 freq=2000 overtones=0 seed={seed}"),
            RATE,
            60,
            4800,
            57_600,
        );
        Vec::from_iter(
            audio.chunks(2400).map(|part| cents(FineSpectrum::of(part, RATE).pitch_hz(), 2000.0)),
        )
    };
    for seed in 1..=5 {
        let (own, other) = (contour(seed), contour(seed + 1));
        let [lowest, highest] =
            [f64::min, f64::max].map(|pick| own.iter().copied().reduce(pick).unwrap());
        assert!(highest - lowest > 100.0 && lowest > -1400.0 && highest < 1400.0, "{own:?}");
        assert!(own.iter().zip(other).any(|(own, other)| (own - other).abs() > 100.0));
    }
}

#[test]
fn overtones_past_half_the_rate_do_not_alias() {
    let audio = note("source=call range=0 length=2 freq=5100 overtones=1", RATE, 60, 9600, 32_768);
    below!(
        FineSpectrum::of(&audio, RATE)
            .share_db(|hz| (hz - (hz / 5100.0).round() * 5100.0).abs() > 100.0),
        -80.0,
        "what is no harmonic"
    );
}

#[test]
fn a_seek_lands_within_a_phrase_as_the_full_render_does() {
    for settings in [
        "source=call per_minute=500 phrase=12 trill=20 roughness=1",
        "source=call strike=1 length=2 per_minute=200",
    ] {
        let (full, mut engine) = (render(settings, RATE, 12.0), engine(settings, RATE));
        engine.seek(10 * 48_000);
        assert!(peak(&full[480_000..]) > 0.01);
        below!(
            peak_db(&combine(&left(&mut engine, 96_000), &full[480_000..], -1.0)),
            -100.0,
            "{settings}"
        );
    }
}
