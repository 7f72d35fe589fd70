//! `sough match`.

use crate::support::*;

#[test]
fn a_part_of_a_file_gives_a_preset_that_plays_at_its_level() {
    let folder = Folder::new();
    folder.run("sox -R -r 16000 -n loud.wav synth 3 whitenoise gain -10");
    folder.run("sox -R -r 16000 -n soft.wav synth 3 whitenoise gain -40");
    folder.run("sox soft.wav loud.wav soft.wav take.wav");
    let said = text(
        &folder
            .run("sough match take.wav -o room.toml --steady --start 3.2 -d 2.5 --plot p.svg")
            .stdout,
    );
    assert!(said.contains("of 2.5 s"), "{said}");
    assert!(text(&folder.read("p.svg")).contains("the preset"));
    // Uniform noise has a third of the power of its peak.
    let played = rms_db(&folder.audio("render room.toml -d 2")[0]);
    assert!((played - (db(1.0 / 3.0) - 10.0)).abs() < 0.5, "{played}");
}

#[test]
fn what_cannot_be_learned_names_its_cause_and_writes_nothing() {
    let folder = Folder::new();
    folder.write("silent.wav", float_wav(&[0.0; 96_000]));
    folder
        .refuses("sough match silent.wav -o p.toml", "cannot learn from silent.wav: it is silent");
    folder.refuses("sough match silent.wav -o p.toml --steady --start 1m", "past the end");
    folder.refuses("sough match silent.wav -o silent.wav", ".toml");
    assert_eq!(folder.list(), ["silent.wav"]);
}
