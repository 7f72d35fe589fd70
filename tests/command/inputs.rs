//! No command replaces a file that it reads, and what is saved or said is true.

use crate::support::*;

#[cfg(unix)]
#[test]
fn an_output_that_is_also_read_is_refused_by_any_name() {
    let folder = Folder::new();
    folder.run("sough render pink -d 3 --seed 1 -o take1.wav --save p1.toml");
    folder.write("t.csv", "100,0\n1000,-6");
    folder.write("a.scl", "!\n\n1\n2/1\n");
    folder.write("song", b"MThd\0\0\0\x06\0\0\0\x01\0\x60MTrk\0\0\0\x04\0\xff\x2f\0");
    std::fs::hard_link(folder.path("take1.wav"), folder.path("hard.wav")).unwrap();
    let links = [
        ("take1.wav", "plot.svg"),
        ("take1.wav", "take.toml"),
        ("p1.toml", "p.wav"),
        ("t.csv", "t.wav"),
        ("a.scl", "a.wav"),
    ];
    for (file, link) in links {
        std::os::unix::fs::symlink(file, folder.path(link)).unwrap();
    }
    let contents = || Vec::from_iter(folder.list().iter().map(|name| folder.read(name)));
    let before = contents();
    for line in [
        "render pink --input take1.wav --snr 5 -d 1 -o take1.wav",
        "render through --input take1.wav -o ./hard.wav",
        "render through --input take1.wav --count 3 -o take{n}.wav",
        "render through --input take1.wav --save take.toml",
        "render p1.toml -o p.wav",
        "render p1.toml --count 2 --save p{n}.toml",
        "render pink --with p1.toml --save p1.toml",
        "render pink --set layer1.points=t.csv -o t.wav",
        "render pink --automate volume=t.csv -o t.wav",
        "render organ --scale a.scl -o a.wav",
        "render pink --midi song -o song",
        "trace pink --set layer1.points=t.csv:bands -o t.csv",
        "wavetable p1.toml -o p.wav",
        "analyze take1.wav --plot plot.svg",
        "match take1.wav -o take.toml",
        "match take1.wav -o new.toml --plot plot.svg",
    ] {
        folder.refuses(&format!("sough {line}"), "would be lost");
    }
    let mut redirected = folder.command("sough render through --input - -o take1.wav");
    redirected.stdin(std::fs::File::open(folder.path("take1.wav")).unwrap());
    assert!(text(&redirected.output().unwrap().stderr).contains("would be lost"));
    assert!(contents() == before);

    folder.run("sough render --from take1.wav -d 1 -o take1.wav");
    folder.run("sough render p1.toml --set volume=-3 --save p1.toml");
    assert_eq!(folder.analyze("take1.wav")["frames"], 48_000);
    assert!(text(&folder.read("p1.toml")).contains("volume = -3"));
}

#[test]
fn a_saved_sound_has_the_level_that_was_asked_for() {
    let folder = Folder::new();
    for (sound, option, field, level) in [
        ("nc-35", "--rms -50", "rms_dbfs", -50.0),
        ("pink --with brown", "--lufs -30 --fade 1 -o faded.wav", "lufs", -30.0),
        ("white", "--rms -118", "rms_dbfs", -118.0),
        ("campfire", "--lufs -14", "lufs", -14.0),
    ] {
        folder.run(&format!("sough render {sound} -d 3 {option} --save q.toml"));
        folder.run("sough render q.toml -d 3 -o q.wav");
        let found = number(&folder.analyze("q.wav")[field]);
        assert!((found - level).abs() < 0.2, "{sound} {option}: {found}");
    }
}

#[test]
fn a_sound_is_saved_however_soon_its_pipe_closes() {
    let folder = Folder::new();
    folder.run("sough render downpour -d inf -o - --save s.toml | head -c 10");
    assert!(text(&folder.read("s.toml")).contains("seed = "));
}

#[test]
fn files_that_the_seed_does_not_change_are_told_of() {
    let folder = Folder::new();
    let says = |options: &str| {
        let line = format!("sough render pink -d 0.2 {options} --count 3 -o n{{n}}.wav");
        folder.said(&line).contains("the seed changes nothing")
    };
    assert!(says("--set layer1.seed=5") && !says("") && !says("--set layer1.seed=5 --vary 0.5"));
}

#[test]
fn a_name_steers_no_terminal_and_breaks_no_plot() {
    let folder = Folder::new();
    folder.write(
        "m.toml",
        "[[part]]\nfactory = 'pink'\nname = \"\\u001b[2J\"\n[[part]]\nfactory = 'fan'",
    );
    let said = folder.attempt("sough render m.toml -d auto -o a.wav").stderr;
    assert!(text(&said).contains("[2J") && !said.contains(&0x1b));
    folder.run("sough render pink -d 1 -o a\u{fffe}.wav");
    folder.run("sough analyze a\u{fffe}.wav --plot p.svg");
    assert!(!text(&folder.read("p.svg")).contains('\u{fffe}'));
}
