//! `sough fill`.

use crate::support::*;

#[test]
fn a_filled_take_keeps_its_format_its_notes_and_its_other_samples() {
    let folder = Folder::new();
    folder.run(
        "sough render pink -d 6 --rms -45 --rate 16000 --channels 3 --format s16 --seed 1 -o p.wav",
    );
    folder.run("sox -D p.wav g.wav pad 1.5@3");
    folder.run("sough render through --input g.wav --format s16 --timecode 1:00:00 -o take.wav");
    let said = folder.printed("sough fill take.wav -o out.wav");
    assert!(
        said.starts_with("Filled 3.000-4.500 (1.500 s)") && said.lines().count() == 1,
        "{said}"
    );
    let [take, out] = ["take.wav", "out.wav"].map(|name| folder.read(name));
    assert_eq!(chunk(&take, b"fmt "), chunk(&out, b"fmt "));
    assert_eq!(chunk(&take, b"bext").unwrap()[..412], chunk(&out, b"bext").unwrap()[..412]);
    let [take, out] = ["take.wav", "out.wav"].map(|name| folder.samples(name));
    assert!(take[..132_000] == out[..132_000] && take[228_000..] == out[228_000..]);
    assert!((rms_db(&out[144_000..216_000]) + 45.0).abs() < 1.5);

    folder.run("sough fill take.wav -o same.wav");
    folder.run("sough fill take.wav --seed 2 -o other.wav");
    assert!(folder.samples("same.wav") == out && folder.samples("other.wav") != out);
    folder.run("sough fill take.wav --tone -d 20 -o tone.flac");
    let tone = folder.samples("tone.flac");
    assert!(tone.len() == 3 * 20 * 16_000 && (rms_db(&tone) + 45.0).abs() < 1.0);
}

#[test]
fn what_cannot_be_filled_names_its_cause_and_writes_nothing() {
    let folder = Folder::new();
    folder.run("sough render pink -d 2 --rate 8000 -o p.wav");
    folder.write("silent.wav", float_wav(&[0.0; 9600]));
    folder.refuses("sough fill p.wav -o p.wav", "p.wav");
    folder.refuses("sough fill p.wav --at 3-4 -o a.wav", "--at 3 s lies past the end");
    folder.refuses("sough fill p.wav --at 1.5-1 -o a.wav", "the earlier first");
    folder.refuses("sough fill p.wav -o a.ogg", "would change every sample");
    folder.refuses("sough fill silent.wav -o a.wav", "cannot fill silent.wav: it is silent");
    assert_eq!(folder.list(), ["p.wav", "silent.wav"]);
    assert!(folder.said("sough fill p.wav -o a.wav").contains("nothing was filled"));
}

#[test]
fn a_header_that_counts_no_valid_bits_does_not_cost_a_take_its_depth() {
    let folder = Folder::new();
    folder.run("sox -R -n -r 16000 -b 24 -t wav full.wav synth 3 pinknoise gain -30");
    let mut take = folder.read("full.wav");
    // `wValidBitsPerSample` of the extensible header, which is the file's first chunk.
    assert_eq!(take[38..40], [24, 0]);
    take[38] = 0;
    folder.write("take.wav", take);
    folder.run("sough fill take.wav --at 2-2.2 -o out.wav");
    assert!(folder.samples("out.wav")[..16_000] == folder.samples("full.wav")[..16_000]);
}
