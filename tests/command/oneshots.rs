//! `-d auto`, `--count` and `--vary`.

use crate::support::{Folder, peak_db, text};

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
fn vary_gives_a_family_of_sounds_with_the_same_level_knobs() {
    let folder = Folder::new();
    folder.run("sough render fan --vary 0.5 --count 3 --seed 6 --save {n}.toml");
    let varied = folder.audio("render fan --vary 0.5 -d 2");
    assert!(varied == folder.audio("render 2.toml -d 2"));
    let plain = folder.audio("render fan -d 2");
    assert!(plain != varied && plain == folder.audio("render fan --vary 0 -d 2"));
    let levels = |preset: &str| -> Vec<String> {
        let toml = text(&folder.run(&format!("sough presets {preset}")).stdout);
        toml.lines()
            .filter(|line| line.starts_with("level") || line.starts_with("volume"))
            .map(Into::into)
            .collect()
    };
    folder.run("sough render fan --save 0.toml");
    for number in 1..=3 {
        assert!(
            !levels("0.toml").is_empty() && levels(&format!("{number}.toml")) == levels("0.toml")
        );
        assert!(folder.run(&format!("sough render {number}.toml -d 10ms -o -")).stderr.is_empty());
    }
}
