//! `render --note` and `--hold`.

use crate::support::{Folder, bin_powers, peak_db};

const SINE: &str = "[layer1]\nsource = 'orbit'\nbody = 1\n[env1]\nrelease = 0.25\n";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("sine.toml", SINE);
    folder
}

#[test]
fn a_held_note_is_released_and_the_file_ends_with_its_tail() {
    let folder = folder();
    let released = folder.audio("render sine.toml --hold 0.5").remove(0);
    assert_eq!(released.len(), 36_000);
    assert!(released[..24_000] == folder.audio("render sine.toml -d 0.5")[0]);
    assert!(peak_db(&released[35_990..]) < peak_db(&released) - 60.0);
    assert_eq!(folder.audio("render sine.toml --hold 0.5 -d 1")[0].len(), 48_000);
    folder.refuses("sough render pink --hold 1 -o a.wav", "mode=keys");
}

#[test]
fn a_chord_sounds_every_note_however_it_is_written() {
    let folder = folder();
    let chord = folder.audio("render sine.toml -d 1 --note A3,A4,a5");
    assert!(chord == folder.audio("render sine.toml -d 1 --note 57 --note 69,81 --note A4"));
    let powers = bin_powers(&chord[0]);
    for hz in [220, 440, 880] {
        assert!(powers[hz] > 0.3 * powers.iter().sum::<f64>(), "{hz} Hz");
    }
    for change in ["mode=drone", "trigger=legato", "voices=1"] {
        let line = format!("sough render sine.toml -d 0.1 --note 60,64 --set {change} -o -");
        assert!(folder.said(&line).contains("not all of these notes"), "{change}");
    }
}

#[test]
fn names_stand_for_midi_keys_and_are_recorded_as_numbers() {
    let folder = folder();
    folder.run("sough render sine.toml --note C4,F#3,Bb2,b4,C-1,G9,E♭4 --hold 50ms -o a.wav");
    let command = folder.analyze("a.wav")["settings"]["command"].to_string();
    assert!(command.contains("--note 60,54,46,71,0,127,63 --hold 0.05"), "{command}");
    for note in ["128", "-1", "H4", "C", "G#9", "Cb-1", "é4", "60,"] {
        folder.refuses(&format!("sough render sine.toml --note {note} -o b.wav"), "60 is C4");
    }
}
