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

#[test]
fn a_sidechain_ducks_a_scene_and_gives_it_its_rate_and_length() {
    let folder = Folder::new();
    folder.run("sox -n -r 44100 -b 24 voice.wav synth 1 sine 689.0625 gain -17 pad 1 2");
    let scene = "render pink --with brown";
    let ducked = folder.audio(&format!("{scene} --sidechain voice.wav --set duck=15")).remove(0);
    let plain = folder.audio(&format!("{scene} -d 4 --rate 44100")).remove(0);
    assert_eq!(ducked.len(), plain.len());
    // At an RMS of -20 dBFS the follower stands at two thirds.
    for (span, wanted_db) in [(0..44_000, 0.0), (50_000..88_000, -10.0), (130_000..176_000, 0.0)] {
        let change_db = rms_db(&ducked[span.clone()]) - rms_db(&plain[span]);
        assert!((change_db - wanted_db).abs() < 0.02, "{change_db} dB");
    }
    folder.run("sough render pink --set duck=9 --sidechain voice.wav -o a.wav");
    folder.run("sough render --from a.wav --sidechain voice.wav -o b.wav");
    assert!(folder.read("a.wav") == folder.read("b.wav"));
    folder.refuses("sough render --from a.wav -o c.wav", "add --sidechain FILE");
    folder.refuses("sough render pink --sidechain voice.wav -o voice.wav", "sidechain");
    folder.refuses(
        "sough render pink --sidechain voice.wav --rate 48000 -o c.wav",
        "does not resample",
    );
    assert!(folder.said("sough render pink --sidechain voice.wav -o c.wav").contains("duck=12"));
    assert!(
        folder.said("sough render pink --input voice.wav --set duck=9 -o c.wav").contains("dry=0")
    );
    assert_eq!(folder.audio(&format!("{scene} --input voice.wav --set duck=15")).remove(0), ducked);
}

#[test]
fn a_drawn_modulator_plays_its_steps_and_its_curves() {
    let folder = Folder::new();
    folder.write("one.wav", float_wav(&[0.25; 48_000]));
    let gate = "render through --input one.wav --set mod1.shape=drawn --set route1.from=mod1 --set route1.to=layer1.gain --set route1.depth=0.5";
    let steps: fn(f32) -> f32 = |at| [1.0, -1.0, 0.5, 0.0][(4.0 * at) as usize];
    let shapes = [("[1,-1,0.5,0]", steps), ("[[0,-1,-0.2],[1,1]]", |at| 2.0 * at * at - 1.0)];
    for (points, shape) in shapes {
        let played = folder.audio(&format!("{gate} --set 'mod1.points={points}'")).remove(0);
        for frame in (3000..48_000).step_by(6000) {
            let wanted = 0.25 * (1.0 + shape(frame as f32 / 48_000.0));
            assert!(
                (played[frame] - wanted).abs() < 0.002,
                "{points} at {frame}: {}",
                played[frame]
            );
        }
    }
    folder.refuses(
        &format!("sough {gate} --set 'mod1.points=[2]' -o a.wav"),
        "`mod1.points`: give up to 32 steps",
    );
}

#[test]
fn an_input_that_is_silent_only_for_want_of_numbers_is_refused_with_that_cause() {
    let folder = Folder::new();
    folder.write("a.wav", float_wav(&[f32::NAN; 9000]));
    for options in ["pink --snr 0", "through --rms -20", "through -d auto"] {
        let line = format!("sough render {options} --input a.wav -o b.wav");
        folder.refuses(&line, "9000 samples are not finite");
    }
}
