//! Each test signal against its definition.

use approx::assert_abs_diff_eq;

use crate::support::*;

/// One period of 24-bit mono as ffmpeg decodes it, after checking that a second one follows.
fn one_period(folder: &Folder, arguments: &str, period: usize, rate: usize) -> Vec<f32> {
    let seconds = 2.0 * period as f64 / rate as f64;
    folder
        .run(&format!("sough signal {arguments} --rate {rate} --channels 1 -d {seconds} -o a.wav"));
    let samples = folder.samples("a.wav");
    assert!(samples[..period] == samples[period..], "{arguments} repeats");
    samples[..period].to_vec()
}

#[test]
fn periodic_signals_are_within_a_hundredth_of_a_db_in_every_bin_at_a_crest_of_6_db() {
    let folder = Folder::new();
    let cases = [
        ("periodic-pink", 65_536, 48_000, 10.0..=22_400.0),
        ("periodic-white", 65_536, 44_100, 10.0..=22_049.9),
        ("periodic-pink --period 1001 --band 100-5k", 1001, 48_000, 100.0..=5000.0),
    ];
    for (arguments, period, rate, band) in cases {
        let samples = one_period(&folder, arguments, period, rate);
        assert_abs_diff_eq!(rms_db(&samples), -20.0, epsilon = 0.001);
        assert!(peak_db(&samples) - rms_db(&samples) <= 6.0);
        let bins = bin_powers(&samples)
            .into_iter()
            .enumerate()
            .map(|(k, p)| ((k * rate) as f64 / period as f64, p));
        let (inside, outside): (Vec<_>, Vec<_>) = bins.partition(|(hz, _)| band.contains(hz));
        let tilt = i32::from(arguments.contains("pink"));
        assert!(
            spread(inside.iter().map(|(hz, power)| db(power * hz.powi(tilt)))) < 0.01,
            "{arguments}"
        );
        assert!(db(outside.iter().map(|(_, power)| power).sum()) < -130.0, "{arguments}");
    }
}

#[test]
fn smpte_meets_the_standards_figures() {
    let folder = Folder::new();
    for (rate, period) in [(48_000, 1 << 19), (96_000, 1 << 20)] {
        let samples = one_period(&folder, "smpte", period, rate);
        assert_abs_diff_eq!(rms_db(&samples), -21.5, epsilon = 0.001);
        assert!(peak_db(&samples) <= -9.5);

        let (powers, bin_hz) = (bin_powers(&samples), rate as f64 / period as f64);
        let bin = |hz: f64| (hz / bin_hz).round() as usize;
        let third = |n: i32| {
            let [low, high] =
                [-0.5, 0.5].map(|side| bin(1000.0 * 10f64.powf((f64::from(n) + side) / 10.0)));
            db(powers[low..high].iter().sum())
        };
        assert!((-17..=12).all(|n| (third(n) - third(0)).abs() <= 0.25));
        let off_pink =
            |hz: f64| db(powers[bin(hz)] * bin(hz) as f64 / (powers[bin(1e3)] * bin(1e3) as f64));
        // The nearest bin lies up to 0.9% from the frequency, which at 24 dB/octave is 0.32 dB.
        for (hz, expected) in [(5.0, -24.1), (10.0, -3.01), (22_400.0, -3.01)] {
            assert_abs_diff_eq!(off_pink(hz), expected, epsilon = 0.32);
        }
    }
}

#[test]
fn band_pink_has_butterworth_edges_in_every_bin() {
    let samples = Folder::new().audio("signal band-pink --band 250-1k -d 1 --rms -30").remove(0);
    assert_abs_diff_eq!(rms_db(&samples), -30.0, epsilon = 0.001);
    let powers = bin_powers(&samples);
    let ideal = |hz: f64| 1.0 / (hz * (1.0 + (250.0 / hz).powi(8)) * (1.0 + (hz / 1000.0).powi(8)));
    assert!(spread((40..6000).map(|hz| db(powers[hz] / ideal(hz as f64)))) < 0.01);
}

#[test]
fn a_signal_goes_to_one_speaker_or_to_each_in_turn() {
    let folder = Folder::new();
    let sounds = |samples: &[f32]| samples.iter().any(|&sample| sample != 0.0);
    let one = folder.audio("signal band-pink --channels 6 --channel 3 -d 1");
    assert!(
        one.iter().map(|channel| sounds(channel)).eq([false, false, true, false, false, false])
    );

    for (number, channel) in
        folder.audio("signal band-pink --channels 3 --channel each -d 3").iter().enumerate()
    {
        assert!(channel.chunks(48_000).map(sounds).eq((0..3).map(|turn| turn == number)));
        let turn = &channel[48_000 * number..][..48_000];
        // The fades take up to 1% of a turn.
        assert_abs_diff_eq!(rms_db(turn), -20.0, epsilon = 0.1);
        assert_eq!([turn[0], turn[47_999]], [0.0; 2]);
    }
}

#[test]
fn with_no_length_a_signal_is_whole_periods_that_loop() {
    let file = Folder::new().run("sough signal periodic-pink -o -").stdout;
    assert_eq!(chunk(&file, b"data").unwrap().len(), 8 * 65_536 * 6);
    assert!(chunk(&file, b"smpl").is_some());
}

#[test]
fn a_signal_that_would_miss_its_definition_is_refused() {
    let cases = [
        ("smpte --rate 44100", "48000 and 96000"),
        ("smpte --band 20-200", "band-pink"),
        ("periodic-pink --rms -1", "would clip"),
        ("periodic-pink --period 16 --band 20-200", "no FFT bin"),
        ("band-pink --band 1k-30k", "24000 Hz"),
        ("band-pink --channel 3", "--channels 3"),
        ("smpte --steep", "only for band-pink"),
        ("iec-60268-1 --band 20-200", "the standard fixes"),
        ("eia-426-b --rate 16000", "44100 or more"),
        ("periodic-pnik", "periodic-pink"),
    ];
    for (arguments, cause) in cases {
        Folder::new().refuses(&format!("sough signal {arguments} -o a.wav"), cause);
    }
}

#[test]
fn a_steep_third_octave_keeps_its_power_inside_the_band() {
    for (low, high) in [(22, 28), (891, 1122), (14_130, 17_780)] {
        let line = format!("signal band-pink --steep --band {low}-{high} -d 1");
        let powers = bin_powers(&Folder::new().audio(&line)[0]);
        assert!(powers[low..=high].iter().sum::<f64>() > 0.9999 * powers.iter().sum::<f64>());
        assert!(spread((low..=high).map(|hz| db(powers[hz] * hz as f64))) < 0.01);
    }
}

/// The level of each third octave from 20 Hz to 20 kHz, over that at 500 Hz, and the crest factor.
fn program_noise(name: &str) -> (Vec<f64>, f64) {
    let samples = Folder::new().audio(&format!("signal {name} --period 192000 -d 4")).remove(0);
    let powers = bin_powers(&samples);
    let third = |band: i32| {
        let [low, high] = [-0.5, 0.5].map(|side| 4.0 * 10f64.powf((f64::from(band) + side) / 10.0));
        let share = |bin: usize| (high.min(bin as f64 + 0.5) - low.max(bin as f64 - 0.5)).max(0.0);
        db(powers.iter().enumerate().map(|(bin, power)| power * share(bin)).sum())
    };
    ((13..=43).map(|band| third(band) - third(27)).collect(), peak_db(&samples) - rms_db(&samples))
}

#[test]
fn program_noises_have_their_standards_spectra_and_crest_factors() {
    // Every third row of IEC 60268-1's table, whose tightest tolerance is 0.5 dB. Loudspeakers and
    // headphones are tested at a ratio of peak to RMS from 1.8 to 2.2.
    let table = [-13.5, -5.2, -1.4, -0.2, 0.0, 0.0, -0.3, -1.6, -5.1, -11.9, -21.6];
    let (levels, crest_db) = program_noise("iec-60268-1");
    for (level, expected) in levels.iter().step_by(3).zip(table) {
        assert_abs_diff_eq!(*level, expected, epsilon = 0.15);
    }
    assert!((db(1.8 * 1.8)..=6.0).contains(&crest_db), "{crest_db}");
    // The standard notes that the whole is about 12.5 dB above a band at 0 dB.
    let total = db(levels.iter().map(|level| 10f64.powf(level / 10.0)).sum());
    assert_abs_diff_eq!(total, 12.5, epsilon = 0.1);
    assert!((11.0..=12.0).contains(&program_noise("iec-60268-1 --crest 12").1));

    // At 40, 100, 2000, 4000 and 10,000 Hz. The curve bends within the two bands on its edges.
    let (levels, crest_db) = program_noise("eia-426-b");
    for (band, expected) in [(3, -3.0), (7, 0.0), (20, -3.0), (23, -6.0), (27, -13.0)] {
        assert_abs_diff_eq!(levels[band], expected, epsilon = 0.2);
    }
    assert!((5.5..=6.0).contains(&crest_db), "{crest_db}");
}

#[test]
fn the_true_crest_factor_is_reported_and_clipping_between_samples_is_a_warning() {
    let run = |rms: f64| {
        let options = format!("--period 4096 --band 10-20k -d 4096smp --rms {rms} --format f32");
        Folder::new().run(&format!("sough signal periodic-white {options} -o -"))
    };
    let quiet = run(-20.0);
    let (said, exact) = (text(&quiet.stderr), true_peak_db(&floats(&quiet.stdout)[0]) + 20.0);
    // Eight points to a sample miss a peak at 20 kHz by at most 0.12 dB.
    assert_abs_diff_eq!(figure(&said, "the true one is "), exact, epsilon = 0.12);
    assert!(exact > 7.0 && !text(&run(-exact - 0.15).stderr).contains("warning"));
    assert!(text(&run(-exact + 0.15).stderr).contains("clips between the samples"));
}

#[test]
fn a_true_peak_is_reached_and_measured() {
    let folder = Folder::new();
    let line = "render violet -d 0.5 --fade 10ms --set layer1.filter=low --set layer1.cutoff=14k";
    let peaks =
        folder.audio(&format!("{line} --true-peak -1")).into_iter().map(|it| true_peak_db(&it));
    assert_abs_diff_eq!(peaks.fold(f64::MIN, f64::max), -1.0, epsilon = 0.12);
    let report = folder.json(&format!("sough {line} --true-peak -1 -o - | sough analyze - --json"));
    assert!((-1.001..=-1.0).contains(&report["true_peak_dbtp"].as_f64().unwrap()), "{report}");
    folder.refuses("sough render pink -d inf --true-peak -1 -o -", "no known peak");
}
