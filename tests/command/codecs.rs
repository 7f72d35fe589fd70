//! What cameras, phones and editors write is read as ffmpeg reads it.

use crate::support::*;

fn folder_with_source() -> Folder {
    let folder = Folder::new();
    folder
        .run("ffmpeg -f lavfi -i anoisesrc=d=1:c=pink:a=0.25:seed=1 -ac 2 -c:a pcm_s24le src.wav");
    folder
}

/// The interleaved samples as Sough decodes them.
fn ours(folder: &Folder, name: &str) -> Vec<f32> {
    let said =
        folder.run(&format!("sough render through --input {name} --format f32 --seed 1 -o o.wav"));
    assert_eq!(text(&said.stderr), "", "{name}");
    folder.samples("o.wav")
}

#[test]
fn each_codec_gives_the_samples_that_ffmpeg_does() {
    let folder = folder_with_source();
    for (options, name) in [
        ("-c:a pcm_s24be", "a.mov"),
        ("-c:a pcm_s32be", "b.mov"),
        ("-c:a pcm_f32be", "c.mov"),
        ("-c:a pcm_f64be", "d.mov"),
        ("-c:a pcm_s24le", "e.mov"),
        ("-c:a pcm_alaw", "a.wav"),
        ("-c:a pcm_mulaw", "b.wav"),
        ("-c:a adpcm_ms", "c.wav"),
        ("-c:a adpcm_ima_wav", "d.wav"),
        ("-c:a pcm_s24le", "a.w64"),
        ("-c:a pcm_f32le", "b.w64"),
        ("", "a.m4a"),
        ("-ar 96000", "b.m4a"),
        ("-c:a libmp3lame -f mp4", "c.m4a"),
        ("-c:a libvorbis -af surround", "a.ogg"),
        ("-c:a libopus", "a.opus"),
        ("-c:a libopus -ac 6", "b.opus"),
    ] {
        folder.run(&format!("ffmpeg -i src.wav {options} {name}"));
        let (ours, theirs) = (ours(&folder, name), folder.samples(name));
        // Later versions of ffmpeg drop the padding of the last packet.
        assert!((theirs.len()..theirs.len() + 2 * 1152).contains(&ours.len()), "{name}");
        assert!(difference_db(&ours[..theirs.len()], &theirs) < -80.0, "{name}");
        let piped = folder.json(&format!("cat {name} | sough analyze --json -"));
        assert_eq!(piped["frames"], folder.analyze(name)["frames"], "{name}");
    }
}

#[test]
fn the_part_that_an_edit_list_cuts_is_not_read() {
    let folder = folder_with_source();
    folder
        .run("ffmpeg -f lavfi -i testsrc=d=1:s=64x64 -i src.wav -c:v mpeg4 -g 99 -aac_pns 0 v.mp4");
    folder.run("ffmpeg -ss 0.4 -i v.mp4 -c copy cut.mp4");
    let (ours, theirs) = (ours(&folder, "cut.mp4"), folder.samples("cut.mp4"));
    assert!((28_800..28_800 + 1024).contains(&(ours.len() / 2)), "{}", ours.len());
    assert!(difference_db(&ours[..57_600], &theirs[..57_600]) < -80.0);
}

#[test]
fn files_that_are_joined_end_to_end_are_read_whole() {
    let folder = folder_with_source();
    for kind in ["mp3", "ogg", "opus"] {
        let parts = ["a", "b"].map(|stem| {
            folder.run(&format!("ffmpeg -i src.wav {stem}.{kind}"));
            folder.read(&format!("{stem}.{kind}"))
        });
        folder.write("joined", parts.concat());
        let twice = ours(&folder, &format!("a.{kind}")).repeat(2);
        assert!(difference_db(&ours(&folder, "joined"), &twice) < -100.0, "{kind}");
    }
}

#[test]
fn he_aac_is_refused_by_name() {
    let folder = folder_with_source();
    folder.run("ffmpeg -i src.wav -ar 24000 plain.aac");
    folder.run("sough analyze plain.aac");
    // Each frame gets a fill element with two bytes of SBR before its end (ISO/IEC 14496-3, 4.4.2).
    let (plain, mut file) = (folder.read("plain.aac"), Vec::new());
    let all_bits = |bytes: &[u8]| String::from_iter(bytes.iter().map(|byte| format!("{byte:08b}")));
    let mut rest = &plain[..];
    while !rest.is_empty() {
        let length = usize::from_str_radix(&all_bits(&rest[..7])[30..43], 2).unwrap();
        let mut bits = all_bits(&rest[..length]).trim_end_matches('0').to_owned();
        bits.insert_str(bits.len() - 3, "11000101101000000000000");
        bits += &"0".repeat(bits.len().next_multiple_of(8) - bits.len());
        bits.replace_range(30..43, &format!("{:013b}", bits.len() / 8));
        file.extend(
            (0..bits.len()).step_by(8).map(|at| u8::from_str_radix(&bits[at..at + 8], 2).unwrap()),
        );
        rest = &rest[length..];
    }
    folder.write("he.aac", file);
    folder.refuses("sough analyze he.aac", "HE-AAC");
}
