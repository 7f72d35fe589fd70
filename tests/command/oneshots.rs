//! `-d auto`, `--count` and `--vary`.

use crate::support::{Folder, floats, peak_db, rms_db, text};

#[test]
fn auto_ends_where_the_tail_has_fallen_silent() {
    let folder = Folder::new();
    for sound in ["snare", "kick --with clap=-6", "marimba", "organ --hold 0.2"] {
        let auto = folder.audio(&format!("render {sound} -d auto"));
        let (frames, peak) = (auto[0].len(), peak_db(&auto.concat()));
        let longer = folder.audio(&format!("render {sound} -d {}smp", frames + 24_000));
        assert!(longer[0][..frames] == auto[0], "{sound}");
        let level =
            |from: usize| longer.iter().map(|it| peak_db(&it[from..])).fold(f64::MIN, f64::max);
        assert!(level(frames - 1) < peak - 89.0 && level(frames - 2) > peak - 91.0, "{sound}");
    }
    folder.run("sough render snare -d 0.1 -o dry.wav");
    let wet = "render through --input dry.wav --set space.mix=0.5 --set space.decay=0.4 -d auto";
    assert!((19_200..48_000).contains(&folder.audio(wet)[0].len()));
    for (sound, cause) in [
        ("pink", "`pink` is a drone that never ends"),
        ("snare --with rain", "`rain` is a drone"),
        ("organ", "add --hold"),
        ("snare --start 1m", "the sound ends at"),
    ] {
        folder.refuses(&format!("sough render {sound} -d auto -o a.wav"), cause);
    }
}

#[test]
fn count_writes_successive_seeds_under_names_that_sort() {
    let folder = Folder::new();
    folder.refuses("sough render snare --count 2 -o a.wav", "{n}");
    let line = "sough render white --with pink --set layer1.cutoff=A3 -d 10ms";
    let said = folder.run(&format!("{line} --count 10 --seed 999998 -o a{{n}}.wav")).stderr;
    assert_eq!(text(&said).lines().count(), 1, "one warning for all");
    assert_eq!(folder.list(), Vec::from_iter((1..=10).map(|n| format!("a{n:02}.wav"))));
    for (name, seed) in [("a01.wav", 999_998), ("a02.wav", 999_999), ("a10.wav", 8)] {
        assert!(folder.run(&format!("{line} --seed {seed} -o -")).stdout == folder.read(name));
    }
}

#[test]
fn vary_gives_a_family_of_sounds_at_one_level() {
    let folder = Folder::new();
    folder.run("sough render rain --vary 1 --count 3 --seed 5 --save {n}.toml");
    assert!(folder.audio("render rain --vary 1 -d 0.2") == folder.audio("render 3.toml -d 0.2"));
    assert!(folder.audio("render rain --vary 0 -d 0.2") == folder.audio("render rain -d 0.2"));
    let level = |sound: String| {
        let line = format!("sough render {sound} --format f32 -o -");
        rms_db(&floats(&folder.run(&line).stdout).concat())
    };
    for number in 1..=3 {
        // Each is held against the preset on its own seed, since gusts differ between seeds.
        let change = level(format!("{number}.toml")) - level(format!("rain --seed {}", 4 + number));
        assert!(change != 0.0 && change.abs() < 0.1, "{change} dB");
        assert!(folder.run(&format!("sough render {number}.toml -d 10ms -o -")).stderr.is_empty());
    }
}
