//! The meters against signals whose measures are known from theory or from a standard.

use std::f64::consts::{PI, TAU};

use approx::assert_abs_diff_eq;
use realfft::RealFftPlanner;
use realfft::num_complex::Complex;
use sough_analysis::{
    ActiveSpeech, DB_PER_OCTAVE, Levels, Loudness, Spectrum, TruePeak, WeightedLevels, Weighting,
    Welch, audible, decibels, power_law,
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
fn block_sizes_do_not_change_the_result() {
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
fn silence_and_very_short_files_have_no_slope() {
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

/// Cases 1 to 4 of EBU Tech 3342: steps of 20 s of a stereo sine, which must read within 1 LU.
#[test]
fn the_loudness_range_meets_the_ebu_cases() {
    let cases: [(&[f64], f64); 4] = [
        (&[-20.0, -30.0], 10.0),
        (&[-20.0, -15.0], 5.0),
        (&[-40.0, -20.0], 20.0),
        (&[-50.0, -35.0, -20.0, -35.0, -50.0], 15.0),
    ];
    for (levels, range) in cases {
        let mut loudness = Loudness::new(RATE, &[1.0, 1.0]);
        for &peak_db in levels {
            let tone = sine(1000.0, peak_db, 20.0, RATE);
            loudness.push(&[&tone, &tone]);
        }
        assert_abs_diff_eq!(loudness.range_lu().unwrap(), range, epsilon = 0.02);
    }
    let mut short = Loudness::new(RATE, &[1.0]);
    short.push(&[sine(1000.0, -20.0, 2.9, RATE)]);
    assert_eq!(short.range_lu(), None);
}

/// Cases 15 to 19 of EBU Tech 3341: sines with fades of 10 ms, which must read within +0.2 and
/// −0.4 dB. Their peaks lie on the meter's points, so only its ripple is left.
#[test]
fn the_true_peak_meets_the_ebu_cases() {
    for (samples_per_cycle, degrees, peak) in
        [(4.0, 0.0, 0.5), (4.0, 45.0, 0.5), (6.0, 60.0, 0.5), (8.0, 67.5, 0.5), (4.0, 45.0, 1.41)]
    {
        let sample = |n: u32| {
            let fade = (f64::from(n.min(4800 - n)) / 480.0).min(1.0);
            (fade * peak * (TAU * (f64::from(n) / samples_per_cycle + degrees / 360.0)).sin())
                as f32
        };
        let tone: Vec<f32> = (0..=4800).map(sample).collect();
        let mut meter = TruePeak::new(2);
        tone.chunks(77).for_each(|block| meter.push(&[&vec![0.0; block.len()][..], block]));
        assert_abs_diff_eq!(decibels((meter.peak() / peak).powi(2)), 0.0, epsilon = 0.02);
    }
}

/// As in cases 20 to 23 of EBU Tech 3341, a short event is sampled at several offsets. This one is
/// a pulse that reaches 20 kHz, where a short filter droops.
#[test]
fn the_true_peak_of_a_broadband_pulse_does_not_depend_on_where_the_samples_fall() {
    for eighths in 0..8 {
        let pulse = |n: i32| {
            let phase = TAU * 20_000.0 / RATE * (f64::from(n) + f64::from(eighths) / 8.0 + 1e-9);
            (phase.sin() / phase) as f32
        };
        let samples: Vec<f32> = (-500..500).map(pulse).collect();
        let mut meter = TruePeak::new(1);
        meter.push(&[&samples]);
        assert_abs_diff_eq!(decibels(meter.peak().powi(2)), 0.0, epsilon = 0.02);
        let wrapped = [&samples[500..], &samples[..500]].concat();
        assert_abs_diff_eq!(TruePeak::of_period(&wrapped), meter.peak(), epsilon = 1e-6);
    }
    let mut meter = TruePeak::new(1);
    meter.push(&[[1.0]]);
    assert_eq!(meter.peak(), 1.0);
}

/// Table 3 of IEC 61672-1, which is rounded to 0.1 dB, for the bands at 10^(n/10) Hz.
#[test]
fn weighted_levels_follow_the_standards_table() {
    let table = [
        (13, -50.5, -6.2),
        (15, -39.4, -3.0),
        (18, -26.2, -0.8),
        (21, -16.1, -0.2),
        (24, -8.6, 0.0),
        (27, -3.2, 0.0),
        (30, 0.0, 0.0),
        (33, 1.2, -0.2),
        (36, 1.0, -0.8),
        (39, -1.1, -3.0),
        (42, -6.6, -8.5),
        (43, -9.3, -11.2),
    ];
    for ((band, a_db, c_db), rate) in table.into_iter().zip([RATE, 96_000.0, 44_100.0].repeat(4)) {
        let mut tone = sine(10f64.powf(f64::from(band) / 10.0), 0.0, 4.0, rate);
        // The clicks of a sudden start and end would count for more than a 20 Hz tone does.
        let last = tone.len() as f64;
        for (n, sample) in tone.iter_mut().enumerate() {
            *sample *= (TAU / 2.0 * n as f64 / last).sin() as f32;
        }
        let mut meter = WeightedLevels::new(rate, 2);
        tone.chunks(9999).for_each(|block| meter.push(&[block, block]));
        for (weighting, db) in [(Weighting::A, a_db), (Weighting::C, c_db)] {
            assert_abs_diff_eq!(decibels(meter.power(weighting) / 0.25), db, epsilon = 0.1);
        }
    }
}

/// The 4 kHz tone bursts of table 4 of IEC 61672-1 have the energy of that much of a steady tone.
#[test]
fn a_tone_burst_counts_the_same_wherever_it_lies() {
    for (seconds, start) in [(0.2, 0), (0.01, 30_000), (0.01, 95_520), (0.002, 65_500)] {
        let burst = sine(4000.0, 0.0, seconds, RATE);
        let mut samples = vec![0.0; 96_000];
        samples[start..][..burst.len()].copy_from_slice(&burst);
        let mut meter = WeightedLevels::new(RATE, 1);
        meter.push(&[samples]);
        let steady_db = decibels(0.5 * seconds / 2.0) + 1.0;
        assert_abs_diff_eq!(decibels(meter.power(Weighting::A)), steady_db, epsilon = 0.1);
    }
}

#[test]
fn a_curve_with_edges_passes_its_own_noise_and_sets_only_a_limit_in_its_stopband() {
    let band = |floor: f64| move |hz: f64| if (880.0..2500.0).contains(&hz) { 1.0 } else { floor };
    let error_db = |floor: f64| {
        let spectrum = Spectrum::of(&noise(3, 1 << 19, RATE, band(floor)), RATE).unwrap();
        spectrum.compare_to_curve(audible(RATE), band(1e-12)).unwrap().error_db
    };
    assert_eq!([error_db(1e-14), error_db(1e-8)], [0.0; 2]);
    assert!(error_db(1e-5) > 5.0);
}

/// Six seconds of two tones in bursts that are `on` for a part of each `period`, with silence on both sides.
fn bursts(rate: f64, peak: f64, [period, on, padding]: [f64; 3]) -> Vec<f32> {
    let at = |time: f64| {
        let (phase, sounds) = (time % period, (0.0..6.0).contains(&time));
        let swell = if sounds && phase < on { (PI * phase / on).sin().powi(2) } else { 0.0 };
        swell * (0.7 * (TAU * 180.0 * time).sin() + 0.3 * (TAU * 1270.0 * time).sin())
    };
    let frames = ((6.0 + 2.0 * padding) * rate) as usize;
    (0..frames).map(|frame| (peak * at(frame as f64 / rate - padding)) as f32).collect()
}

/// The levels are those that `actlev`, of the ITU-T Software Tool Library, gives for these signals in 16 bits.
/// It stops its search for the threshold within half a decibel, which leaves it some hundredths of one off.
#[test]
fn the_active_speech_level_is_that_of_the_reference_program_of_p56() {
    for (rate, peak, times, reference_db) in [
        (8000.0, 0.5, [1.0, 0.4, 0.0], -17.085),
        (16_000.0, 0.1, [0.9, 0.25, 2.0], -32.270),
        (48_000.0, 0.02, [2.5, 1.5, 1.0], -43.050),
        (44_100.0, 0.3, [0.3, 0.15, 0.0], -23.071),
        (16_000.0, 0.25, [3.0, 0.2, 0.0], -24.957),
    ] {
        // Two equal channels count as one, and so do floats on the scale of 16-bit integers.
        for (channels, gain) in [(1, 1.0), (2, 1.0), (1, 32_768.0)] {
            let mut meter = ActiveSpeech::new(rate);
            bursts(rate, peak * gain, times)
                .chunks(999)
                .for_each(|it| meter.push(&vec![it; channels]));
            let level_db = decibels(meter.power().unwrap() / (gain * gain));
            assert_abs_diff_eq!(level_db, reference_db, epsilon = 0.05);
        }
    }
    let mut silent = ActiveSpeech::new(RATE);
    silent.push(&[[0.0; 20_000]]);
    assert_eq!(silent.power(), None);
}
