//! `sough analyze` against other meters and against signals of known shape.

use approx::assert_abs_diff_eq;

use crate::support::{Folder, figure, float_wav, number, text};

#[test]
fn levels_agree_with_sox_and_loudness_with_ffmpeg() {
    let folder = Folder::new();
    for (rate, channels) in [(44_100, 1), (48_000, 2), (96_000, 6)] {
        let swelling = "synth 4 pinknoise gain -12 tremolo 0.4 95";
        folder.run(&format!("sox -R -n -r {rate} -c {channels} -b 24 a.wav {swelling}"));
        let report = folder.analyze("a.wav");
        let sox = folder.said("sox a.wav -n stats");
        // SoX prints two decimals.
        for (field, label) in [("rms_dbfs", "RMS lev dB"), ("peak_dbfs", "Pk lev dB")] {
            assert_abs_diff_eq!(number(&report[field]), figure(&sox, label), epsilon = 0.0051);
        }
        // ffmpeg prints one, and sorts its blocks into classes of 0.01 LU.
        let ffmpeg = folder.said("ffmpeg -nostats -i a.wav -af ebur128 -f null -");
        assert_abs_diff_eq!(number(&report["lufs"]), figure(&ffmpeg, "I:"), epsilon = 0.061);
    }
}

#[test]
fn a_sine_reads_its_peak_on_the_aes17_scale_and_sits_in_its_band() {
    let folder = Folder::new();
    folder.run("sox -n -r 48000 -b 24 a.wav synth 3 sine 1000 gain -20 remix 1 1i");
    let report = folder.analyze("a.wav");
    assert_abs_diff_eq!(number(&report["rms_dbfs_aes17"]), -20.0, epsilon = 0.001);
    assert_abs_diff_eq!(number(&report["crest_db"]), 3.0103, epsilon = 0.001);
    assert_eq!(report["correlation"], -1.0);
    assert_eq!(report["bands"].as_array().unwrap().len(), 31);
    assert_eq!(report["bands"][17]["hz"], 1000.0);
    assert_abs_diff_eq!(number(&report["bands"][17]["db"]), -23.0103, epsilon = 0.001);
}

#[test]
fn expect_passes_another_programs_white_and_fails_it_three_tenths_of_a_db_off() {
    let folder = Folder::new();
    folder.run("sox -R -r 48000 -n -b 24 white.wav synth 240 whitenoise gain -12");
    folder.run("sox white.wav tilted.wav treble +0.3 4000");
    let code =
        |arguments: &str| folder.attempt(&format!("sough analyze {arguments}")).status.code();
    assert_eq!(code("white.wav --expect white --tolerance 0"), Some(0));
    assert_eq!(code("white.wav --expect -3.01"), Some(1));
    assert_eq!(code("tilted.wav --expect white --tolerance 0.05"), Some(1));
    assert_eq!(code("tilted.wav --expect white --tolerance 0.15"), Some(0));
    assert_eq!(code("tilted.wav --expect white --band 20-1k"), Some(0));
    folder.refuses("sough analyze white.wav --expect pnik", "did you mean `pink`");
    folder.refuses("sough analyze white.wav --band 30k-40k", "24000 Hz");
}

#[test]
fn awkward_files_get_a_plain_statement_and_a_plot() {
    let noisy = |n: usize| (n * n % 1009) as f32 / 1009.0 - 0.5;
    let mut spoiled: Vec<f32> = (0..48_000).map(noisy).collect();
    spoiled[5..8].copy_from_slice(&[f32::NAN, f32::INFINITY, f32::NEG_INFINITY]);
    let files = [
        (vec![], "no audio"),
        (vec![0.0; 48_000], "digital silence"),
        (vec![0.25], "too short"),
        (vec![0.25; 48_000], "constant"),
        ((0..100).map(noisy).collect(), "too short"),
        ((0..48_000).map(|n| noisy(n) * 1e-6).collect(), "too quiet"),
        ((0..48_000).map(|n| noisy(n) * f32::MAX).collect(), "dBFS"),
        (spoiled, "3 samples are not finite"),
    ];
    let folder = Folder::new();
    for (samples, statement) in files {
        folder.write("a.wav", float_wav(&samples));
        let report = folder.printed("sough analyze a.wav --plot a.svg");
        assert!(report.contains(statement), "{report}");
        let svg = text(&folder.read("a.svg"));
        assert!([report, svg].iter().all(|words| !words.contains("NaN") && !words.contains("inf")));
        assert_eq!(folder.attempt("sough analyze a.wav --expect brown").status.code(), Some(1));
    }
}

#[test]
#[cfg(unix)]
fn plots_open_in_other_programs_and_keep_a_files_name_as_text() {
    let folder = Folder::new();
    folder.run("sough signal periodic-pink -d 3 -o '<b>&.wav'");
    folder.run("sough analyze '<b>&.wav' --expect pink --plot a.svg");
    let svg = text(&folder.read("a.svg"));
    assert!(svg.contains("&lt;b&gt;&amp;.wav") && svg.contains("-3.01 dB/octave (pink)"));

    folder.run("sough analyze '<b>&.wav' --plot a.PNG");
    let pixels = folder.run("ffmpeg -v error -i a.PNG -f rawvideo -pix_fmt rgb24 -").stdout;
    let has = |color: [u8; 3]| {
        pixels.as_chunks().0.iter().filter(|pixel| **pixel == color).count() > 2000
    };
    assert!(
        has([0x1f, 0x6f, 0xb5]) && has([0xe0, 0x6c, 0x1b]),
        "the measured and the expected line"
    );
    folder.refuses("sough analyze '<b>&.wav' --plot a.jpg", ".png or .svg");
}

#[test]
fn a_long_name_loses_its_middle_and_stays_inside_the_plot() {
    let folder = Folder::new();
    let name = format!("first-{}-last.wav", "W".repeat(200));
    folder.run(&format!("sough render pink -d 0.5 --seed 1 -o {name}"));
    folder.run(&format!("sough analyze {name} --plot a.svg"));
    let svg = text(&folder.read("a.svg"));
    assert!(svg.contains("first-W") && svg.contains("W…W") && svg.contains("W-last.wav"));
    folder.run(&format!("sough analyze {name} --plot a.png"));
    let margin = "ffmpeg -v error -i a.png -vf crop=100:70:0:0 -f rawvideo -pix_fmt gray -";
    assert!(folder.run(margin).stdout.iter().all(|&shade| shade == 255));
}

#[test]
fn the_report_gives_the_level_of_the_channels_that_sound() {
    let folder = Folder::new();
    folder.run("sox -n -r 48000 -b 24 a.wav synth 1 sine 1000 gain -20 remix 0 1 0 0");
    let report = folder.printed("sough analyze a.wav");
    assert_eq!([figure(&report, "RMS"), figure(&report, "crest factor")], [-23.01, 3.01]);
    // A quarter of the power.
    assert_abs_diff_eq!(number(&folder.analyze("a.wav")["rms_dbfs"]), -29.031, epsilon = 0.001);
}

#[test]
fn a_periodic_signal_is_judged_where_its_lines_fill_the_bands() {
    let folder = Folder::new();
    for (period, seconds) in [(1024, 10), (4096, 1), (4096, 10), (4096, 60), (16_384, 10)] {
        folder.run(&format!(
            "sough signal periodic-pink --period {period} -d {seconds} --channels 1 -o a.wav"
        ));
        let report = folder.analyze("a.wav --expect pink");
        assert!(report["notes"].to_string().contains("not judged"), "{period}");
        assert_eq!(folder.attempt("sough analyze a.wav --expect white").status.code(), Some(1));
    }
    folder.run("sough signal periodic-pink -o a.wav");
    assert_eq!(folder.analyze("a.wav --expect pink")["band_hz"][0], 20.0);
    folder.run("sough signal periodic-pink --period 16 -d 1 -o a.wav");
    assert_eq!(folder.attempt("sough analyze a.wav --expect pink").status.code(), Some(1));
}

#[test]
fn a_slope_that_misses_a_color_is_not_given_its_name() {
    let folder = Folder::new();
    folder.run("sough render pink --set layer1.slope=-3.35 --seed 1 -o a.wav");
    let report =
        |options: &str| text(&folder.attempt(&format!("sough analyze a.wav {options}")).stdout);
    let missed = report("--expect pink");
    assert!(missed.contains("MISSED") && !missed.contains("(pink)"), "{missed}");
    assert!(report("--expect white").contains("(pink)"));
}

#[test]
fn a_table_or_a_preset_is_expected_as_a_slope_is() {
    let folder = Folder::new();
    folder.write("a.csv", "Hz,dB\n20,-12\n100,0\n1000,-6\n20000,-30\n");
    folder.write("b.csv", "Hz,dB\n20,-12\n100,0\n1000,-4\n20000,-30\n");
    folder.write("band.csv", "800,-200\n800,0\n1200,0\n1200,-200\n");
    let route = "[route1]\nfrom = 'macro1'\nto = 'layer1.cutoff'\ndepth = 0.2";
    folder.write(
        "low.toml",
        format!("mode = 'drone'\nmacro1 = 1\n[layer1]\nfilter = 'low'\n{route}"),
    );
    let table =
        |name: &str| format!("pink --set layer1.source=spectrum --set layer1.points={name}");
    for (sound, right, wrong) in [
        (table("a.csv"), "a.csv", "b.csv"),
        (table("band.csv"), "band.csv", "a.csv"),
        ("low.toml".into(), "low.toml", "factory:pink"),
    ] {
        folder.run(&format!("sough render {sound} -d 10 --channels 1 --seed 1 -o a.wav"));
        let report = folder.analyze(&format!("a.wav --expect {right} --plot a.svg"));
        assert!(report["expected"]["met"] == true && text(&folder.read("a.svg")).contains(right));
        let missed = folder.attempt(&format!("sough analyze a.wav --expect {wrong}"));
        assert_eq!(missed.status.code(), Some(1), "{sound} against {wrong}");
    }
    let second =
        "--with white=-9 --set white.layer1.source=spectrum --set 2.layer1.points=band.csv";
    folder.run(&format!("sough render brown {second} --seed 1 --save mix.toml -o a.wav"));
    folder.run("sough analyze a.wav --expect mix.toml");
    assert_eq!(folder.attempt("sough analyze a.wav --expect brown").status.code(), Some(1));
    folder.refuses("sough render pink --set layer1.point=a.csv -o b.wav", "mean `layer1.points`");
    folder.refuses("sough analyze a.wav --expect rain", "`dust` layer is not known");
    folder.refuses("sough analyze a.wav --expect missing.csv", "cannot read missing.csv");
    let unused = folder.run("sough render pink --set layer1.points=a.csv -d 10ms -o -").stderr;
    assert!(text(&unused).contains("`layer1.points` has no effect"));
}
