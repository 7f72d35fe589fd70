//! `render --input`.

use crate::support::{Folder, chunk, float_wav, floats, little, text};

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
fn a_file_can_be_processed_in_place_and_dither_leaves_it_alone() {
    let folder = Folder::new();
    folder.run("sox -R -n -r 48000 -b 16 a.wav synth 1 pinknoise");
    let before = folder.read("a.wav");
    folder.run("sough render through --input a.wav --format s16 -o a.wav");
    assert!(chunk(&folder.read("a.wav"), b"data") == chunk(&before, b"data"));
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
