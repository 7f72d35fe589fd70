use std::fs;

use egui::Key;
use sough_library::read_preset;
use sough_synth::Factory;

use crate::desk::Desk;

fn search(desk: &mut Desk, words: &str) {
    desk.click("Browse presets");
    desk.click("Search presets");
    desk.type_text(words);
}

#[test]
fn a_found_preset_loads_exactly_keeps_the_seed_and_can_be_undone() {
    let mut desk = Desk::new("seed = 77\nlayer2.source = 'dust'");
    let before = desk.shared.sound.preset();
    search(&mut desk, "VIOLET colors");
    assert!(!desk.shows("Brown"));
    let mut violet = Factory::find("violet").unwrap().preset();
    desk.click(&violet.name);
    violet.patch.set_seed(77);
    assert_eq!(desk.shared.sound.preset(), violet);
    assert!(desk.reports.take().contains(&"set layer2.source".to_owned()));
    assert!(!desk.shows("edited"));

    desk.click("Undo");
    assert_eq!(desk.shared.sound.preset(), before);
    assert!(!desk.shows("edited"));
}

#[test]
fn next_and_previous_walk_the_chosen_category() {
    let mut desk = Desk::new("");
    desk.click("Browse presets");
    desk.click("Category Colors");
    let mut slope_after = |button| {
        desk.click(button);
        desk.number("layer1.slope")
    };
    let slopes =
        ["Next preset", "Next preset", "Previous preset", "Previous preset"].map(&mut slope_after);
    assert_eq!(slopes, [3.01, -6.02, 3.01, 0.0], "blue, brown, blue, and around to white");
}

#[test]
fn saving_writes_the_commands_format_and_asks_before_it_replaces() {
    let mut desk = Desk::new("");
    let path = desk.folder.path().join("my-wind.toml");
    desk.click("Layer 1 Filter band");
    desk.click("Save preset");
    desk.type_text("My \"wind\"");
    desk.press(Key::Enter);
    let saved = read_preset(&path).unwrap();
    assert_eq!((saved.name.as_str(), &saved), ("My \"wind\"", &desk.shared.sound.preset()));
    assert!(!desk.shows("edited"));

    desk.click("Layer 1 Filter comb");
    desk.click("Save preset");
    desk.press(Key::Enter);
    desk.press(Key::Enter);
    assert!(desk.shows("exists already"));
    assert_eq!(read_preset(&path).unwrap(), saved);
    desk.click("Replace");
    assert!(fs::read_to_string(&path).unwrap().contains("filter = \"comb\""));
}

#[test]
fn a_folder_that_cannot_be_written_is_reported_in_the_dialog() {
    let mut desk = Desk::new("name = 'Mine'");
    fs::remove_dir(desk.folder.path()).unwrap();
    fs::write(desk.folder.path(), "a file in the folder's place").unwrap();
    desk.click("Save preset");
    desk.click("Save");
    assert!(desk.shows("cannot write"));
    fs::remove_file(desk.folder.path()).unwrap();
}

#[test]
fn a_broken_file_shows_its_error_and_leaves_the_sound() {
    let mut desk = Desk::new("volume = -3");
    let before = desk.shared.sound.preset();
    fs::write(desk.folder.path().join("zonk.toml"), "volume = 6\nlayer1.cutof = 400").unwrap();
    search(&mut desk, "zonk");
    desk.click("zonk");
    assert!(desk.shows("line 2") && desk.shows("layer1.cutoff"));
    assert_eq!(desk.shared.sound.preset(), before);
}

#[test]
fn a_tuning_loads_from_the_browser_and_a_broken_one_leaves_it() {
    let mut desk = Desk::new("");
    fs::write(desk.folder.path().join("fifths.SCL"), "Fifths\r\n1\r\n700.0\r\n").unwrap();
    fs::write(desk.folder.path().join("bad.scl"), "Bad\n2\n3/2\n").unwrap();
    let key_61 = |desk: &Desk| desk.shared.sound.preset().patch.tuning().semitones(61);
    desk.click("Browse presets");
    desk.click("Tunings and files");
    desk.click("fifths.SCL");
    assert_eq!(key_61(&desk), Some(7.0));
    desk.click("bad.scl");
    assert!(desk.shows("degree 2 of 2"));
    assert_eq!(key_61(&desk), Some(7.0));
    desk.click("Reset tuning");
    assert_eq!(key_61(&desk), Some(1.0));
}

#[test]
fn a_macro_is_renamed_in_place() {
    let mut desk = Desk::new("");
    desk.click("Macro 2 source");
    desk.type_text("Gustiness");
    desk.press(Key::Enter);
    assert_eq!(desk.shared.sound.preset().macros, ["", "Gustiness", "", ""]);
}

#[test]
fn a_search_that_finds_nothing_does_not_stop_the_next_button() {
    let mut desk = Desk::new("");
    search(&mut desk, "zzz");
    desk.click("Done");
    desk.click("Next preset");
    assert_eq!(desk.shared.sound.preset().category, "Colors");
}
