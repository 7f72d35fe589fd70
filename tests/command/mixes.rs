//! `--with`, mix files and `--save`.

use approx::assert_abs_diff_eq;

use crate::support::{Folder, difference_db, rms_db, sine_hz, text};

#[test]
fn parts_have_their_own_noise_and_add_in_power() {
    let folder = Folder::new();
    let level = |line: &str| rms_db(&folder.audio(&format!("render white -d 2 {line}"))[0]) + 20.0;
    for (line, power) in [
        ("--with white", 2.0),
        ("--with white --with white", 3.0),
        ("--with white=-6.0206dB", 1.25),
        ("--with white=-3.0103 --set 2.volume=-3.0103 --set 1.volume=-96", 0.25),
        ("--with violet --set Violet.layer1.level=-96", 1.0),
    ] {
        assert_abs_diff_eq!(level(line), 10.0 * f64::log10(power), epsilon = 0.1);
    }
    assert_abs_diff_eq!(level("--with pink=6 --rms -30"), -10.0, epsilon = 0.3);
    for (line, cause) in [
        ("--with white --set white.volume=0", "as in `2.volume`"),
        ("--with pink --set pnk.volume=0", "The parts are white, pink"),
        ("--with pink=loud", "from -96 to 24"),
        ("--with pnk", "did you mean `pink`"),
        ("--with snare --loop", "--set 2.mode=drone"),
        (&"--with pink ".repeat(16), "16 parts"),
    ] {
        folder.refuses(&format!("sough render white {line} -o a.wav"), cause);
    }
}

#[test]
fn a_mix_is_the_sum_of_its_parts_in_a_loop_and_from_a_start() {
    let folder = Folder::new();
    for options in ["-d 1 --loop", "-d 0.5 --start 2"] {
        let mix = folder.audio(&format!("render wind --with brown=-20 --set 2.seed=9 {options}"));
        let line = format!("sough render brown --seed 9 --format f32 {options} -o -");
        let brown = crate::support::floats(&folder.run(&line).stdout);
        let wind = folder.audio(&format!("render wind {options}"));
        let sum: Vec<f32> = wind[1].iter().zip(&brown[1]).map(|(a, b)| a + 0.1 * b).collect();
        assert!(difference_db(&mix[1], &sum) < -120.0, "{options}");
    }
}

#[test]
fn a_drone_keeps_its_pitch_beside_a_part_that_plays_the_notes() {
    let folder = Folder::new();
    folder
        .write("sine.toml", "mode = 'drone'\n[layer1]\nsource = 'orbit'\nbody = 1\nfreq = 'A3'\n");
    let hz =
        |options| sine_hz(&folder.audio(&format!("render sine.toml -d 1 --note C5 {options}"))[0]);
    assert_abs_diff_eq!(hz(""), 440.0, epsilon = 0.01);
    assert_abs_diff_eq!(hz("--with organ=-96"), 220.0, epsilon = 0.01);
}

#[test]
fn what_is_saved_plays_the_same_wherever_a_preset_is_taken() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("presets")).unwrap();
    let data = |name: &str| folder.decode(name);
    folder.run("sough render rain --set volume=-3 --vary 0.5 -d 0.3 --save one.toml -o a.wav");
    folder.run("sough render one.toml -d 0.3 -o b.wav");
    assert!(data("a.wav") == data("b.wav"));
    folder.run("sough render rain --with one.toml=-6 -d 0.3 --save presets/camp.toml -o a.wav");
    folder.run("sough render camp -d 0.3 -o b.wav");
    assert!(data("a.wav") == data("b.wav"));

    folder.run("sough render fire --with camp=-6 --save all.toml");
    let all = folder.printed("sough presets all.toml");
    assert!(all.contains("name = \"one\"\nlevel = -12\n") && all.matches("[[part]]").count() == 3);
    let listed = folder.run("sough presets");
    assert!(text(&listed.stdout).contains("\n  camp ") && listed.stderr.is_empty());
    assert!(folder.said("sough trace camp -d 0.1 -o -").contains("first part"));
    folder.refuses("sough render snare --loop --save new.toml -o -", "drone");
    folder.refuses("sough render rain --save none/new.toml -o c.wav", "no folder none");
    folder.run("sough render rain -d 10ms --save piped.toml -o -");
    assert!(folder.path("piped.toml").exists());
    folder.refuses("sough render rain --save a.wav", ".toml");
    folder.refuses("sough render snare --loop --save new.toml -o c.wav", "drone");
}
