//! What a recorder wrote about a take stays with it, and timecode is counted as SMPTE 12M has it.

use crate::support::*;

const HOUR: u64 = 3600 * 48_000;

fn ixml(samples: u64) -> String {
    format!(
        "<BWFXML><SCENE>12é</SCENE><SPEED><TIMECODE_RATE>25/1</TIMECODE_RATE>\
         <TIMESTAMP_SAMPLES_SINCE_MIDNIGHT_HI>0</TIMESTAMP_SAMPLES_SINCE_MIDNIGHT_HI>\
         <TIMESTAMP_SAMPLES_SINCE_MIDNIGHT_LO>{samples}</TIMESTAMP_SAMPLES_SINCE_MIDNIGHT_LO></SPEED></BWFXML>"
    )
}

fn time_reference(folder: &Folder, name: &str) -> u64 {
    let line =
        format!("ffprobe -v error -show_entries format_tags=time_reference -of csv=p=0 {name}");
    folder.printed(&line).trim().parse().unwrap()
}

#[test]
fn bext_and_ixml_are_carried_over_and_follow_the_start() {
    let folder = Folder::new();
    let mut bext = [&b"Scene 12, take 3"[..], &[0; 586], b"A=PCM,F=48000\r\n"].concat();
    bext[338..346].copy_from_slice(&HOUR.to_le_bytes());
    let (format, notes) = (mono_format(1, 2, 16), ixml(HOUR));
    let chunks = [
        (b"bext", &bext[..]),
        (b"fmt ", &format),
        (b"data", &[1; 96_000]),
        (b"iXML", notes.as_bytes()),
    ];
    folder.write("take.wav", riff(&chunks));
    folder.run("sough render through --input take.wav -o same.wav");
    let same = folder.read("same.wav");
    assert!(
        chunk(&same, b"bext") == Some(&bext) && chunk(&same, b"iXML") == Some(notes.as_bytes())
    );

    folder.run("sough render through --input take.wav --start 0.48 -o later.wav");
    assert_eq!(time_reference(&folder, "later.wav"), HOUR + 23_040);
    assert_eq!(text(chunk(&folder.read("later.wav"), b"iXML").unwrap()), ixml(HOUR + 23_040));
    assert!(folder.printed("sough analyze later.wav").contains("01:00:00:12@25"));
    assert_eq!(folder.analyze("take.wav")["time_reference"], HOUR);
}

#[test]
fn a_timecode_may_be_samples_or_drop_frame() {
    let folder = Folder::new();
    // An hour of drop-frame has 107,892 frames, and its first minute 1800.
    let ntsc = |frames: f64| (frames * 1001.0 / 30_000.0 * 48_000.0).round() as u64;
    for (timecode, samples) in [
        ("172800123smp", 172_800_123),
        ("01:00:00;00@29.97", ntsc(107_892.0)),
        ("00:01:00:02@29.97df", ntsc(1800.0)),
        ("01:00:00:00@29.97", ntsc(108_000.0)),
    ] {
        folder.run(&format!("sough render pink -d 0.1 --timecode {timecode} -o a.wav"));
        assert_eq!(time_reference(&folder, "a.wav"), samples, "{timecode}");
    }
    folder.refuses("sough render pink --timecode 00:01:00;01 -o b.wav", "skips that number");
    folder.refuses("sough render pink --timecode 00:01:00;05@25 -o b.wav", "drop-frame is");
}

#[test]
fn a_description_is_spelled_in_ascii() {
    let folder = Folder::new();
    folder.run("sough render pink -d 0.1 '--bext=Café – Straße' -o a.wav");
    assert!(chunk(&folder.read("a.wav"), b"bext").unwrap().starts_with(b"Cafe - Strasse\0"));
}
