//! `render --input`.

use crate::support::{Folder, chunk, difference_db, float_wav, floats, little, rms_db, text};

#[test]
fn through_passes_every_format_bit_for_bit_at_its_rate_and_length() {
    let folder = Folder::new();
    for (kind, name) in
        [("-b 16 -c 2", "a.wav"), ("-b 24 -c 1", "a.flac"), ("-e float -b 32 -c 5", "a.wav")]
    {
        folder.run(&format!("sox -R -r 22050 -n {kind} {name} synth 10001s whitenoise gain -1"));
        let original = folder.decode(name);
        for line in [
            format!("sough render through --input {name}"),
            format!("cat {name} | sough render through --input -"),
        ] {
            folder.run(&format!("{line} -o b.wav"));
            assert!(folder.decode("b.wav") == original, "{kind}: {line}");
            let file = folder.read("b.wav");
            assert_eq!(little(&file[4..8]), file.len() as u64 - 8);
            assert_eq!(little(&chunk(&file, b"fmt ").unwrap()[4..8]), 22_050);
        }
    }
}

#[test]
fn dither_leaves_a_file_that_passes_through_alone() {
    let folder = Folder::new();
    folder.run("sox -R -n -r 48000 -b 16 a.wav synth 1 pinknoise");
    let before = folder.read("a.wav");
    folder.run("sough render through --input a.wav --format s16 -o b.wav");
    assert!(chunk(&folder.read("b.wav"), b"data") == chunk(&before, b"data"));
}

#[test]
fn start_length_and_channels_apply_to_the_input() {
    let folder = Folder::new();
    let mut ramp: Vec<f32> = (0..9600).map(|n| n as f32 / 1e4).collect();
    ramp[9000] = f32::NAN;
    folder.write("a.wav", float_wav(&ramp));
    ramp[9000] = 0.0;
    assert_eq!(folder.audio("render through --input a.wav --start 0.1"), [&ramp[4800..]]);

    let excerpt = folder.run("sough render through --input a.wav -d 0.1 --seed 1 -o -");
    assert_eq!(text(&excerpt.stderr), "");

    let output = folder.run("sough render through --input a.wav -d 1 --channels 2 -o -");
    assert!(text(&output.stderr).contains("not finite"));
    ramp.resize(48_000, 0.0);
    assert!(floats(&output.stdout) == [ramp.clone(), ramp]);

    folder.refuses("sough render through --input a.wav --rate 44100 -o b.wav", "does not resample");
    folder.refuses("sough render through --input a.wav --start 1 -o b.wav", "ends at 0.2 s");
    folder
        .refuses("cat a.wav | sough render through --input - --rms -20 -o b.wav", "must be a file");
}

#[test]
fn snr_adds_the_preset_at_that_ratio_and_leaves_the_input_as_it_was() {
    let folder = Folder::new();
    let tone: Vec<f32> = (0..30_000).map(|n| 0.1 * (0.05 * n as f32).sin()).collect();
    folder.write("a.wav", float_wav(&tone));
    let alone = folder.audio("render wind --channels 1 -d 30000smp").remove(0);
    for (snr, length) in [(12.0, ""), (-6.0, "-d 1")] {
        let mix =
            folder.audio(&format!("render wind --input a.wav --snr {snr} {length}")).remove(0);
        let noise: Vec<f32> = mix.iter().zip(&tone).map(|(mix, tone)| mix - tone).collect();
        assert!((rms_db(&tone) - rms_db(&noise) - snr).abs() < 0.001);
        let gain = 10f32.powf((rms_db(&noise) - rms_db(&alone)) as f32 / 20.0);
        let scaled: Vec<f32> = alone.iter().map(|sample| sample * gain).collect();
        assert!(difference_db(&noise, &scaled) < -100.0);
    }
    let leveled = folder.audio("render pink --input a.wav --snr 0 --rms -30 --fade 0.1").remove(0);
    assert!((rms_db(&leveled) + 30.0).abs() < 0.001 && leveled[0] == 0.0);

    folder.write("silence.wav", float_wav(&[0.0; 100]));
    for (line, cause) in [
        ("sough render pink", "--input"),
        ("sough render pink --input silence.wav", "the input is silent"),
        ("sough render pink --set layer1.source=off --input a.wav", "the preset is silent"),
        ("sough render through --input a.wav", "would count as noise"),
        ("cat a.wav | sough render pink --input -", "must be a file"),
    ] {
        folder.refuses(&format!("{line} --snr 0 -o b.wav"), cause);
    }
}
