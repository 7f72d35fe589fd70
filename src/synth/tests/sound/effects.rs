//! Drive, space and the input.

use std::f64::consts::TAU;

use sough_analysis::Loudness;
use sough_synth::Transport;

use crate::support::*;

#[test]
fn drive_at_12_db_distorts_and_keeps_aliases_70_db_down() {
    for audio in [
        render("source=orbit body=1 freq=1000 drive=12", 44_100.0, 2.0),
        process("drive=12", 44_100.0, &sine(1000.0, 44_100.0, 88_200)),
    ] {
        let lines = FineSpectrum::of(&audio[44_100..], 44_100.0);
        println!("aliases: {:.1} dB", lines.inharmonic_db(1000.0));
        below!(lines.inharmonic_db(1000.0), -70.0, "aliases");
        below!(-30.0, lines.share_db(|hz| hz > 1500.0), "harmonics");
    }
}

#[test]
fn drive_moves_the_loudness_by_less_than_3_db() {
    for source in [
        "",
        "slope=0",
        "slope=6.02",
        "slope=-6.02",
        "source=orbit",
        "source=orbit body=1 freq=1000",
        "source=line",
        "source=dust",
        "source=dust ring=0.01 freq=900",
    ] {
        let lufs = |drive: u8| {
            let mut meter = Loudness::new(RATE.into(), &[1.0]);
            meter.push(&[render(&format!("{source} drive={drive}"), RATE, 4.0)]);
            meter.lufs().unwrap()
        };
        let clean = lufs(0);
        [6, 12, 24, 36]
            .into_iter()
            .for_each(|drive| near!(lufs(drive), clean, 3.0, "{source} at {drive} dB"));
    }
}

/// ISO 3382's T30: twice the time from 5 to 35 dB down in the energy that is still to come.
fn decay_time(response: &[f32], rate: f32) -> f64 {
    let total = moment(response, 2) * response.len() as f64;
    let spent = response.iter().scan(0.0, |sum, &sample| {
        *sum += f64::from(sample).powi(2);
        Some(db(1.0 - *sum / total))
    });
    2.0 * spent.filter(|level| (-35.0..-5.0).contains(level)).count() as f64 / f64::from(rate)
}

#[test]
fn the_reverb_decays_in_its_time_within_10_percent() {
    for (decay, rate) in
        [(0.3, RATE), (0.5, 44_100.0), (1.0, 96_000.0), (3.0, RATE), (10.0, RATE), (30.0, 22_050.0)]
    {
        let measured = decay_time(
            &impulse_response(&format!("space.mix=1 space.decay={decay}"), rate, 1.5 * decay),
            rate,
        );
        println!("{decay} s: {measured:.3} s");
        near!(measured / f64::from(decay), 1.0, 0.1, "{decay} s");
    }
}

#[test]
fn damping_shortens_the_treble_and_leaves_the_middle() {
    let response = impulse_response("space.mix=1 space.decay=3 space.damp=1", RATE, 5.0);
    near!(
        decay_time(&process("low_cut=500 high_cut=1000", RATE, &response), RATE),
        3.0,
        0.3,
        "the middle"
    );
    below!(
        decay_time(&process("low_cut=8000 filter=high poles=4 cutoff=8000", RATE, &response), RATE),
        1.2,
        "the treble"
    );
}

/// A tail with no ring is like Gaussian noise, in time and in frequency.
#[test]
fn the_reverb_is_dense_and_does_not_ring() {
    let response = impulse_response("space.mix=1 space.decay=2", RATE, 3.0);
    let flat: Vec<f32> = (0..)
        .zip(&response)
        .map(|(frame, sample)| sample * 1000f32.powf(frame as f32 / 96_000.0))
        .collect();
    for (index, part) in flat[4800..48_000].chunks(4800).enumerate() {
        near!(moment(part, 4) / moment(part, 2).powi(2), 3.0, 1.0, "kurtosis of part {index}");
    }
    // The power in a bin of noise is exponential, so the largest of 20000 is near ln(20000): 10 dB.
    let bins = &fft(flat[9600..57_600].iter().map(|&sample| sample.into()).collect())[..20_000];
    below!(
        db(bins.iter().copied().fold(0.0, f64::max) / (bins.iter().sum::<f64>() / 20_000.0)),
        13.0,
        "the strongest mode"
    );
}

#[test]
fn the_reverb_is_stereo_keeps_the_level_and_falls_silent() {
    for decay in [0.3, 5.0] {
        let [left, right] = take(
            &mut engine(&format!("slope=0 width=0 space.mix=1 space.decay={decay}"), RATE),
            400_000,
        );
        near!(rms_db(&left[200_000..]), -20.0, 1.0, "{decay} s");
        near!(correlation(&left, &right), 0.0, 0.1, "{decay} s");
    }
    let mut engine = engine("mode=keys space.mix=0.5 space.decay=1 trigger=oneshot", RATE);
    engine.play(on(60));
    left(&mut engine, 48_000);
    assert!(engine.is_sounding());
    left(&mut engine, 144_000);
    assert!(!engine.is_sounding());
}

#[test]
fn through_passes_every_bit_with_no_latency_even_across_a_locate() {
    let input = take(&mut engine("slope=0 level=8", RATE), 20_000);
    let [mut left, mut right] = input.clone();
    let mut through = engine("source=input low_cut=0", RATE);
    for (block, (left, right)) in (0..).zip(left.chunks_mut(558).zip(right.chunks_mut(558))) {
        through.set_transport(Transport {
            playing: block % 7 > 0,
            frame: Some(block % 10 * 558),
            ..Transport::default()
        });
        through.process(left, right);
    }
    assert!([left, right] == input);
}

#[test]
fn a_sample_that_is_no_number_poisons_nothing() {
    let (settings, mut input) =
        ("filter=low drive=6 space.mix=0.3 delay=0.001", sine(500.0, RATE, 48_000));
    input[100..103].fill(0.0);
    let clean = process(settings, RATE, &input);
    input[100..103].copy_from_slice(&[f32::NAN, f32::INFINITY, f32::NEG_INFINITY]);
    assert!(process(settings, RATE, &input) == clean);
}

#[test]
fn the_delay_is_exact_to_80_db_at_10_khz_from_8_frames_up() {
    for rate in [44_100.0, RATE] {
        for frames in [8.0, 8.25, 8.5, 9.9, 100.37, 1000.5] {
            let seconds = frames / rate;
            let delayed = process(&format!("delay={seconds}"), rate, &sine(10_000.0, rate, 4000));
            let wanted = |frame: usize| {
                (0.5 * (TAU * 10_000.0 * (frame as f64 - f64::from(seconds * rate))
                    / f64::from(rate))
                .sin()) as f32
            };
            let error =
                combine(&delayed[2000..], &(2000..4000).map(wanted).collect::<Vec<_>>(), -1.0);
            below!(peak_db(&error) + 6.02, -80.0, "{frames} frames at {rate} Hz");
        }
    }
}

#[test]
fn the_inputs_level_is_a_route_source() {
    let settings = format!(
        "source=off layer2.source=color layer2.slope=0 layer2.level=-60 {}",
        route(1, "input", "layer2.level", 0.5)
    );
    for db in [-10.0, -40.0] {
        let hiss = process(&settings, RATE, &vec![10f32.powf(db / 20.0); 96_000]);
        near!(rms_db(&hiss[48_000..]), f64::from(db) - 20.0, 0.2, "{db} dB in");
    }
}

#[test]
fn drive_keeps_the_level_of_a_loud_or_quiet_input() {
    for gain in [0.01, 0.2, 1.0] {
        let input: Vec<f32> =
            sine(1000.0, RATE, 96_000).iter().map(|sample| sample * gain).collect();
        for drive in [12, 36] {
            near!(
                rms_db(&process(&format!("drive={drive}"), RATE, &input)[72_000..]),
                rms_db(&input),
                1.0,
                "{gain} at {drive} dB"
            );
        }
    }
}
