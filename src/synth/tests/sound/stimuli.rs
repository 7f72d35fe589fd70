//! Correlation, delay between the channels, and amplitude modulation.

use std::f64::consts::TAU;

use realfft::num_complex::Complex64;

use crate::support::*;

/// One bin of a Fourier transform under a Hann window, scaled to the amplitude of a sine.
fn component(audio: &[f32], hz: f64, rate: f32) -> Complex64 {
    let length = audio.len() as f64;
    let term = |(sample, frame): (&f32, u32)| {
        let window = 1.0 - (TAU * f64::from(frame) / length).cos();
        Complex64::from_polar(
            f64::from(*sample) * window,
            -TAU * hz * f64::from(frame) / f64::from(rate),
        )
    };
    audio.iter().zip(0..).map(term).sum::<Complex64>() * 2.0 / length
}

#[test]
fn the_channels_have_any_correlation_and_keep_their_level() {
    for source in [
        "slope=0",
        "source=line kind=white",
        "source=dust density=20000",
        "source=spectrum points=[[20,0],[20000,30]]",
    ] {
        for wanted in [-1.0, -0.6, 0.0, 0.35, 1.0] {
            let [left, right] =
                take(&mut engine(&format!("{source} correlation={wanted}"), RATE), 240_000);
            // Four standard deviations for 100,000 drops.
            near!(correlation(&left, &right), wanted, 0.013, "{source}");
            near!(rms_db(&right), -20.0, 0.1, "{source} at {wanted}");
        }
    }
}

#[test]
fn the_delay_between_channels_is_exact_and_flat_to_20_khz() {
    for (rate, delay_s) in
        [(44_100.0, 0.000_510_2), (RATE, -0.002), (RATE, 0.000_01), (192_000.0, 0.001_234)]
    {
        let settings = format!("slope=0 width=0 channel_delay={delay_s}");
        let [left, right] = take(&mut engine(&settings, rate), 2 * rate as usize);
        for hz in [100.0, 1000.0, 10_000.0, 20_000.0] {
            let (mut cross, mut power) = (Complex64::ZERO, 0.0);
            for bin in 0..8 {
                let hz = hz - f64::from(bin);
                let [left, right] = [&left, &right].map(|audio| component(audio, hz, rate));
                cross += right * left.conj() * Complex64::cis(TAU * hz * delay_s);
                power += left.norm_sqr();
            }
            // The window meets the two channels up to 2 ms apart, which leaves an error of 0.2%.
            near!(2.0 * db(cross.norm() / power), 0.0, 0.04, "the gain at {hz} Hz of {rate}");
            near!(cross.arg(), 0.0, 0.005, "the phase at {hz} Hz of {rate}");
        }
    }
}

#[test]
fn a_sine_on_the_gain_modulates_by_twice_its_depth_within_1_percent() {
    for rate in [44_100.0, RATE, 96_000.0] {
        for (hz, depth) in [(4.0, 0.5), (40.0, 0.05), (70.0, 0.25), (100.0, 0.5)] {
            let settings =
                format!("mod1.shape=sine mod1.rate={hz} {}", route(1, "mod1", "gain", depth));
            let envelope = process(&settings, rate, &vec![0.25; 2 * rate as usize]);
            let index = component(&envelope, hz, rate).norm() / moment(&envelope, 1);
            near!(index / f64::from(2.0 * depth), 1.0, 0.01, "{hz} Hz at {rate}");
        }
    }
}
