//! The meters against signals whose measures are known from theory or from a standard.

use std::f64::consts::TAU;

use approx::assert_abs_diff_eq;
use realfft::RealFftPlanner;
use realfft::num_complex::Complex;
use sough_analysis::{
    DB_PER_OCTAVE, Levels, Loudness, Spectrum, Welch, audible, decibels, power_law,
};

const RATE: f64 = 48_000.0;
const PINK: f64 = -DB_PER_OCTAVE;

fn sine(hz: f64, peak_db: f64, seconds: f64, rate: f64) -> Vec<f32> {
    let peak = 10f64.powf(peak_db / 20.0);
    (0..(seconds * rate) as usize)
        .map(|n| (peak * (TAU * hz * n as f64 / rate).sin()) as f32)
        .collect()
}

/// Gaussian noise with the one-sided `density` from 5 Hz up, made in the frequency domain.
fn noise(seed: u64, frames: usize, rate: f64, density: impl Fn(f64) -> f64) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(seed);
    let fft = RealFftPlanner::<f32>::new().plan_fft_inverse(frames);
    let (mut bins, mut samples) = (fft.make_input_vec(), fft.make_output_vec());
    let bin_hz = rate / frames as f64;
    for (index, bin) in bins[..frames / 2].iter_mut().enumerate().skip((5.0 / bin_hz) as usize + 1)
    {
        let power = -(1.0 - random.f64()).ln() * density(index as f64 * bin_hz) * bin_hz / 2.0;
        *bin = Complex::from_polar(power.sqrt() as f32, TAU as f32 * random.f32());
    }
    fft.process(&mut bins, &mut samples).unwrap();
    samples
}

#[test]
fn a_sine_puts_its_power_in_its_own_band_at_any_length() {
    for seconds in [0.1, 1.0, 10.0] {
        let spectrum = Spectrum::of(&sine(1000.0, 0.0, seconds, RATE), RATE).unwrap();
        for band in spectrum.bands(audible(RATE)) {
            if band.hz == 1000.0 {
                assert_abs_diff_eq!(band.db, decibels(0.5), epsilon = 0.001);
            } else {
                assert!(band.db < -100.0, "{band:?} of {seconds} s");
            }
        }
    }
}

#[test]
fn a_hit_at_the_very_start_is_not_hidden_by_the_window() {
    for seconds in [1.0, 10.0] {
        let mut hit = sine(1000.0, 0.0, 0.05, RATE);
        hit.resize((seconds * RATE) as usize, 0.0);
        let power = Spectrum::of(&hit, RATE).unwrap().power_between(0.0, RATE / 2.0);
        // Overlapping Hann windows weigh an instant between 2/3 and 4/3 of the mean.
        assert_abs_diff_eq!(decibels(power), decibels(0.5 * 0.05 / seconds), epsilon = 1.77);
    }
}

#[test]
fn the_audible_range_has_31_bands_and_the_last_is_cut_off() {
    let bands = Spectrum::exact(vec![1.0; 24_001], 1.0).bands(audible(RATE));
    assert_eq!(bands.len(), 31);
    assert_eq!(bands[30].high_hz, 20_000.0);
    for band in bands {
        assert_abs_diff_eq!(band.db, decibels(band.high_hz - band.low_hz), epsilon = 1e-9);
    }
}

#[test]
fn every_slope_is_found_within_its_scatter_and_passes_its_own_comparison() {
    for (seed, slope) in [-6.02, PINK, 0.0, 1.3, 6.02].into_iter().enumerate() {
        let samples = noise(seed as u64, 1 << 20, RATE, power_law(slope));
        let spectrum = Spectrum::of(&samples, RATE).unwrap();
        let fit = spectrum.slope(audible(RATE)).unwrap();
        assert_abs_diff_eq!(fit.db_per_octave, slope, epsilon = 4.0 * fit.scatter);
        let comparison = spectrum.compare(audible(RATE), power_law(slope)).unwrap();
        assert_eq!(comparison.error_db, 0.0);
        assert!(comparison.bands.iter().all(|band| band.interval_db.contains(&0.0)));
    }
}

#[test]
fn the_stated_scatter_is_the_scatter_seen_over_many_seeds() {
    const RUNS: u64 = 400;
    let rate = 1000.0;
    let mut squares = 0.0;
    for seed in 0..RUNS {
        let spectrum = Spectrum::of(&noise(seed, 1 << 14, rate, |_| 1.0), rate).unwrap();
        let fit = spectrum.slope(50.0..=400.0).unwrap();
        squares += (fit.db_per_octave / fit.scatter).powi(2);
    }
    // The mean of n squared unit normals has a standard deviation of √(2/n).
    assert_abs_diff_eq!(squares / RUNS as f64, 1.0, epsilon = 4.0 * (2.0 / RUNS as f64).sqrt());
}

#[test]
fn a_spectrum_three_tenths_of_a_db_off_is_told_from_pink() {
    let step = |hz: f64| power_law(PINK)(hz) * if hz > 8913.0 { 10f64.powf(0.03) } else { 1.0 };
    let bins = (0..=96_000).map(|bin| step(f64::from(bin.max(1)) / 4.0)).collect();
    let exact = Spectrum::exact(bins, 0.25).compare(audible(RATE), power_law(PINK)).unwrap();
    assert_abs_diff_eq!(exact.error_db, 0.15, epsilon = 1e-6);

    // At 175 s the bands on either side of the step are known to 0.03 dB.
    let measured = Spectrum::of(&noise(1, 1 << 23, RATE, step), RATE).unwrap();
    assert!(measured.compare(audible(RATE), power_law(PINK)).unwrap().error_db > 0.1);
}

#[test]
fn block_sizes_do_not_show() {
    let samples = noise(2, 1 << 19, RATE, power_law(PINK));
    let (mut welch, mut loudness) = (Welch::new(RATE, 1), Loudness::new(RATE, &[1.0]));
    let mut at_once = loudness.clone();
    at_once.push(&[&samples]);
    for block in samples.chunks(977) {
        welch.push(&[block]);
        loudness.push(&[block]);
    }
    assert_eq!(welch.spectrum().unwrap().power(), Spectrum::of(&samples, RATE).unwrap().power());
    assert_abs_diff_eq!(loudness.lufs().unwrap(), at_once.lufs().unwrap(), epsilon = 1e-9);
}

#[test]
fn a_live_spectrum_forgets_at_the_stated_pace() {
    let mut welch = Welch::live(RATE, 1, 1024, 0.5);
    welch.push(&[sine(3000.0, 0.0, 5.0, RATE)]);
    welch.push(&[vec![0.0; RATE as usize]]);
    let power = welch.spectrum().unwrap().power_between(0.0, RATE / 2.0);
    // The sine's end is known to one frame, which is 1024/24000 of a time constant.
    assert_abs_diff_eq!((power / 0.5).ln(), -2.0, epsilon = 1024.0 / 24_000.0);
}

#[test]
fn silence_and_scraps_have_no_slope() {
    assert!(Spectrum::of(&[0.5; 15], RATE).is_none());
    let silence = Spectrum::of(&vec![0.0; 200_000], RATE).unwrap();
    assert!(silence.slope(audible(RATE)).is_none());
    assert!(silence.compare(audible(RATE), power_law(0.0)).is_none());
}

#[test]
fn levels_of_two_sines_follow_from_their_phase() {
    let wave = |phase: f64, dc: f64| -> Vec<f32> {
        (0..4803).map(|n| (0.5 * (TAU * f64::from(n) / 1601.0 + phase).sin() + dc) as f32).collect()
    };
    let mut levels = Levels::new(2);
    levels.push(&[wave(0.0, 0.0), wave(1.0, -0.25)]);
    assert_abs_diff_eq!(levels.power(), 0.125 + 0.0625 / 2.0, epsilon = 1e-7);
    assert_abs_diff_eq!(levels.peak(), 0.75, epsilon = 1e-5);
    assert_abs_diff_eq!(levels.dc(), -0.25, epsilon = 1e-7);
    assert_abs_diff_eq!(levels.correlation().unwrap(), 1f64.cos(), epsilon = 1e-6);
}

/// Stereo sines at 1 kHz from EBU Tech 3341, which must read −23 LUFS within 0.1 LU.
#[test]
fn loudness_meets_the_ebu_cases_for_level_and_both_gates() {
    let cases: [&[(f64, f64)]; 3] = [
        &[(-23.0, 20.0)],
        &[(-72.0, 10.0), (-36.0, 10.0), (-23.0, 60.0), (-36.0, 10.0), (-72.0, 10.0)],
        &[(-26.0, 20.0), (-20.0, 20.1), (-26.0, 20.0)],
    ];
    for (case, rate) in cases.into_iter().zip([96_000.0, 44_100.0, RATE]) {
        let mut loudness = Loudness::new(rate, &[1.0, 1.0]);
        for &(peak_db, seconds) in case {
            let tone = sine(1000.0, peak_db, seconds, rate);
            loudness.push(&[&tone, &tone]);
        }
        assert_abs_diff_eq!(loudness.lufs().unwrap(), -23.0, epsilon = 0.1);
    }
}
