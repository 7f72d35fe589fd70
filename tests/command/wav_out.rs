//! The WAV files that Sough writes, as other programs read them.

use std::io::Read;
use std::process::Stdio;

use crate::support::{Folder, chunk, doubles, little, text};

#[test]
fn sox_and_ffmpeg_read_every_format_and_get_the_floats_within_the_dither() {
    let folder = Folder::new();
    for channels in [1, 2, 3] {
        let options = format!("render white -d 50ms --rate 44100 --channels {channels}");
        let exact = folder.audio(&options);
        for (format, bits) in [("s16", 16), ("s24", 24), ("s32", 32), ("f32", 32)] {
            folder.run(&format!("sough {options} --seed 7 --format {format} -o a.wav"));
            let sox = folder.run("sox a.wav -t f64 -");
            if format != "f32" || channels <= 2 {
                assert_eq!(text(&sox.stderr), "", "{format}, {channels} channels");
            }
            // Dither and rounding reach 1.5 steps. SoX rounds floats to 24 bits or better.
            let bound = if format == "f32" { 2f64.powi(-24) } else { 1.5 * 2f64.powi(1 - bits) };
            for decoded in [doubles(&sox.stdout), folder.decode("a.wav")] {
                assert_eq!(decoded.len(), 2205 * channels);
                for (index, sample) in decoded.into_iter().enumerate() {
                    let error = sample - f64::from(exact[index % channels][index / channels]);
                    assert!(error.abs() <= bound, "{format}, {channels} channels: {error}");
                }
            }
        }
    }
    assert_eq!(folder.printed("sox --info -r a.wav"), "44100\n");
}

#[test]
fn mono_and_stereo_have_the_plain_header_and_hound_reads_every_format() {
    let folder = Folder::new();
    for channels in [1, 2, 6] {
        let options = format!("render white -d 999smp --channels {channels}");
        let exact = folder.audio(&options);
        for (format, bits, tag) in [("s16", 16, 1), ("s24", 24, 1), ("s32", 32, 1), ("f32", 32, 3)]
        {
            let file =
                folder.run(&format!("sough {options} --seed 7 --format {format} -o -")).stdout;
            let found = little(&chunk(&file, b"fmt ").unwrap()[..2]);
            assert_eq!(found, if channels <= 2 { tag } else { 0xfffe }, "{format}");

            let mut reader = hound::WavReader::new(&file[..]).unwrap();
            let spec = reader.spec();
            assert_eq!(
                (spec.channels, spec.sample_rate, spec.bits_per_sample),
                (channels, 48_000, bits)
            );
            let step = 2f64.powi(1 - i32::from(bits));
            let samples: Vec<f64> = match format {
                "f32" => reader.samples::<f32>().map(|it| it.unwrap().into()).collect(),
                _ => reader.samples::<i32>().map(|it| f64::from(it.unwrap()) * step).collect(),
            };
            assert_eq!(samples.len(), 999 * exact.len());
            for (index, sample) in samples.into_iter().enumerate() {
                let error = sample - f64::from(exact[index % exact.len()][index / exact.len()]);
                assert!(error.abs() <= 1.5 * step, "{format}, {channels} channels: {error}");
            }
        }
    }
}

#[test]
fn one_frame_of_24_bit_mono_is_padded_and_plays_in_the_center() {
    let folder = Folder::new();
    folder.run("sough render white -d 0.02ms --channels 1 -o a.wav");
    let file = folder.read("a.wav");
    assert_eq!(chunk(&file, b"data").unwrap().len(), 3);
    assert_eq!(file.len() % 2, 0);
    assert_eq!(little(&file[4..8]), file.len() as u64 - 8);
    let layout = "ffprobe -v error -show_entries stream=channel_layout -of csv=p=0 a.wav";
    assert!(["mono", "unknown"].contains(&folder.printed(layout).trim()));
    assert_eq!(doubles(&folder.run("sox a.wav -t f64 -").stdout).len(), 1);
}

#[test]
fn a_file_past_4_gib_is_rf64_with_the_right_sizes() {
    let folder = Folder::new();
    let mut render = folder.command("sough render white -d 8h --seed 1 -o -");
    let mut child = render.stdout(Stdio::piped()).spawn().unwrap();
    let mut head = vec![0; 1 << 16];
    child.stdout.take().unwrap().read_exact(&mut head).unwrap();
    assert!(child.wait().unwrap().success());

    let (frames, sizes) = (8 * 3600 * 48_000, chunk(&head, b"ds64").unwrap());
    let header_bytes = (head.len() - chunk(&head, b"data").unwrap().len()) as u64;
    assert_eq!(&head[..16], b"RF64\xff\xff\xff\xffWAVEds64");
    assert_eq!(
        [0, 8, 16].map(|at| little(&sizes[at..at + 8])),
        [header_bytes + 6 * frames - 8, 6 * frames, frames]
    );

    // The rest of the file is a hole, which takes no room on the disk.
    if cfg!(target_os = "linux") {
        folder.write("a.wav", &head);
        let file = std::fs::File::options().write(true).open(folder.path("a.wav")).unwrap();
        file.set_len(header_bytes + 6 * frames).unwrap();
        let ffprobe = "ffprobe -v error -show_entries stream=duration_ts -of csv=p=0 a.wav";
        // Given the file, SoX would search the whole hole for further chunks.
        for line in [ffprobe, "cat a.wav | sox --info -s -"] {
            assert_eq!(folder.printed(line).trim(), frames.to_string(), "{line}");
        }
    }
}

#[test]
fn an_endless_pipe_begins_as_the_file_does() {
    let folder = Folder::new();
    folder.run("sough render pink -d 1 --seed 3 -o a.wav");
    for reader in ["ffmpeg -v error -i - -t 1 -f f64le -", "sox -V1 -t wav - -t f64 - trim 0 1"] {
        let piped = folder.run(&format!("sough render pink -d inf --seed 3 -o - | {reader}"));
        assert!(doubles(&piped.stdout) == folder.decode("a.wav"), "{reader}");
    }
}

#[test]
fn silence_gets_no_dither() {
    let file = Folder::new()
        .run("sough render white --set layer1.source=off -d 0.1 --format s16 -o -")
        .stdout;
    assert_eq!(chunk(&file, b"data").unwrap(), [0; 4 * 4800]);
}
