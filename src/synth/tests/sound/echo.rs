//! The echo, against the arithmetic of a delay line.

use sough_synth::Transport;

use crate::support::*;

const PLAIN: &str = "echo.mix=0.5 echo.feedback=0.6 echo.damp=0";

#[test]
fn repeats_come_at_the_note_value_and_fall_by_the_feedback() {
    for (settings, bpm, seconds) in [
        ("echo.sync=1/8d", 100.0, 0.45),
        ("echo.sync=off echo.time=0.125", 77.0, 0.125),
        ("echo.sync=1/1", 60.0, 2.0),
    ] {
        let mut engine = engine(&format!("source=input low_cut=0 {PLAIN} {settings}"), RATE);
        engine.set_transport(Transport::at_tempo(bpm));
        let delay = (seconds * f64::from(RATE)).round() as usize;
        let mut wanted = vec![0.0; 3 * delay + 100];
        wanted[7] = 0.5;
        let [mut left, mut right] = [wanted.clone(), wanted.clone()];
        engine.process(&mut left, &mut right);
        (1..=3).for_each(|nth| wanted[7 + nth * delay] = 0.25 * 0.6f32.powi(nth as i32 - 1));
        below!(peak_db(&combine(&left, &wanted, -1.0)), -110.0, "{settings}");
    }
}

#[test]
fn crossed_repeats_take_turns_on_the_sides() {
    let [mut left, mut right] =
        [0; 2].map(|_| Vec::from_iter((0..3000).map(|at| if at == 0 { 0.5 } else { 0.0 })));
    engine(
        &format!("source=input low_cut=0 {PLAIN} echo.cross=1 echo.sync=off echo.time=0.02"),
        RATE,
    )
    .process(&mut left, &mut right);
    for (frame, wanted) in [(960, [0.25, 0.0]), (1920, [0.0, 0.15]), (2880, [0.09, 0.0])] {
        below!(
            peak_db(&combine(&[left[frame], right[frame]], &wanted, -1.0)),
            -110.0,
            "frame {frame}"
        );
    }
}

#[test]
fn drift_bends_the_pitch_of_repeats_by_cents() {
    let input = sine(2000.0, RATE, 8 * RATE as usize);
    let range_cents = |drift: f32| {
        let both = process(
            &format!("echo.mix=0.5 echo.feedback=0 echo.damp=0 echo.drift={drift}"),
            RATE,
            &input,
        );
        let repeats = combine(&both, &input, -1.0);
        spread(
            repeats
                .chunks_exact(4800)
                .skip(5)
                .map(|it| cents(FineSpectrum::of(it, RATE).pitch_hz(), 2000.0)),
        )
    };
    below!(range_cents(0.0), 0.01, "with no drift");
    assert!((10.0..80.0).contains(&range_cents(1.0)), "{} cents", range_cents(1.0));
}

#[test]
fn it_seeks_and_loops() {
    let settings = "echo.mix=0.7 echo.feedback=0.5 echo.drift=1 echo.cross=0.5 echo.sync=1/16";
    let (start, frames) = (10 * RATE as usize, 20_000);
    let mut sought = engine(settings, RATE);
    sought.seek(start as u64);
    let played = left(&mut engine(settings, RATE), start + frames);
    below!(
        peak_db(&combine(&left(&mut sought, frames), &played[start..], -1.0)),
        -110.0,
        "after a seek"
    );
    let mut looped = engine(settings, RATE);
    looped.close_loop(100_000, 0).unwrap();
    let laps = left(&mut looped, 200_000);
    below!(peak_db(&combine(&laps[..100_000], &laps[100_000..], -1.0)), -110.0, "the second lap");
}
