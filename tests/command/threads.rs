//! `--threads` changes no byte.

use sough_synth::Factory;

use crate::support::*;

/// Runs `line`, which writes `file`, on one thread and on each of these `counts`.
fn assert_same(folder: &Folder, line: &str, file: &str, counts: &[usize]) {
    let result = |threads: usize| {
        let output = folder.run(&format!("sough {line} -o {file} --threads {threads}"));
        (text(&output.stderr), folder.read(file))
    };
    let (said, alone) = result(1);
    for &threads in counts {
        let (said_now, bytes) = result(threads);
        assert_eq!(said_now, said, "{line} on {threads} threads");
        assert!(bytes == alone, "{line} differs on {threads} threads");
    }
}

/// Five threads cut a track into every stage that it has.
#[test]
fn every_preset_renders_the_same_in_stages() {
    let folder = Folder::new();
    for factory in Factory::all() {
        let line = format!("render {} -d 1.5 --seed 3 --format f32", factory.name());
        assert_same(&folder, &line, "a.wav", &[5]);
    }
}

#[test]
fn every_kind_of_render_is_the_same_on_any_count() {
    let folder = Folder::new();
    for (options, file) in [
        ("pink -d 5 --set volume=24", "a.wav"),
        ("rain -d 4 --start 7.01 --fade 1 --lufs -20", "a.flac"),
        ("rain -d 3 --loop --layout 5.1", "a.wav"),
        ("gale --with campfire=-6 --with brown -d 3 --channels 3 --peak -3", "a.wav"),
        ("wind -d 3 --start 1 --automate space.mix=0@0,1@2,0@3 --automate macro1=0@0,1@4", "a.wav"),
        ("pink -d 3 --set space.mix=0.3 --automate space.mix=0@1.01,0.5@2", "a.wav"),
        ("rain -d 3 --automate volume=-24@0,0@2", "a.wav"),
        ("cloud-pad --note C3,G3,E4 --hold 1 -d 3 --rate 96000", "a.wav"),
        ("pink --set mode=keys --set layer2.source=dust --note C3,G3,E4 --hold 1.5 -d 2", "a.wav"),
        ("white -d 2 --channels 21", "a.wav"),
    ] {
        assert_same(&folder, &format!("render {options} --seed 3"), file, &[2, 3, 16]);
    }
}

#[test]
fn a_field_is_the_same_on_any_count() {
    let folder = Folder::new();
    for (options, file) in [
        ("--size 700x300 --octaves 4 --view height --dither ign", "a.png"),
        ("--size 700x300 --view flow --frames 2 --levels 1000", "a.png"),
        ("--size 2000x200 --dims 1 --view color", "a.png"),
        ("--size 300x100 --frames 5", "a.csv"),
    ] {
        assert_same(&folder, &format!("field --kind perlin --seed 3 {options}"), file, &[2, 7]);
    }
}

#[test]
fn a_match_is_the_same_on_any_count() {
    let folder = Folder::new();
    folder.run("sough render rain -d 3 --seed 3 -o rain.wav");
    assert_same(&folder, "match rain.wav", "a.toml", &[3]);
    folder.run("sough render brown -d 2m --rate 8000 --seed 3 -o room.wav");
    assert_same(&folder, "match room.wav --steady", "a.toml", &[2]);
}
