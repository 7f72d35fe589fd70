use std::fs;

use egui::Key;
use sough_library::read_sound;
use sough_synth::{Factory, Section, Whole};

use crate::fixture::Fixture;

fn search(ui: &mut Fixture, words: &str) {
    ui.click("Browse presets");
    ui.type_text(words);
}

#[test]
fn a_found_preset_loads_exactly_keeps_the_seed_and_can_be_undone() {
    let mut ui = Fixture::new("seed = 77\nlayer2.source = 'dust'");
    let before = ui.shared.sound.sound();
    search(&mut ui, "VIOLET colors");
    assert!(!ui.shows("Brown"));
    let mut violet = Factory::find("violet").unwrap().sound();
    ui.click(&violet.title());
    violet.set_seed(77);
    assert_eq!(ui.shared.sound.sound(), violet);
    assert_eq!(ui.reports.take(), ["dirty"], "loading is no gesture");
    assert!(!ui.shows("edited"));

    ui.click("Undo");
    assert_eq!(ui.shared.sound.sound(), before);
    assert!(!ui.shows("edited"));
}

#[test]
fn next_and_previous_walk_the_chosen_category() {
    let mut ui = Fixture::new("");
    ui.click("Browse presets");
    ui.click("Category Colors");
    let mut slope_after = |button| {
        ui.click(button);
        ui.number("layer1.slope")
    };
    let slopes =
        ["Next preset", "Next preset", "Previous preset", "Previous preset"].map(&mut slope_after);
    assert_eq!(slopes, [3.01, -6.02, 3.01, 0.0], "blue, brown, blue, and around to white");
}

#[test]
fn saving_writes_the_commands_format_and_asks_before_it_replaces() {
    let mut ui = Fixture::new("");
    let path = ui.folder.path().join("my-wind.toml");
    ui.click("Layer 1 Filter band");
    ui.click("Save preset");
    ui.type_text("My \"wind\"");
    ui.press(Key::Enter);
    let saved = read_sound(&path).unwrap();
    assert_eq!(
        (saved.title().as_str(), saved.to_toml()),
        ("My \"wind\"", ui.shared.sound.sound().to_toml())
    );
    assert!(!ui.shows("edited"));

    ui.click("Layer 1 Filter comb");
    ui.click("Save preset");
    ui.press(Key::Enter);
    ui.press(Key::Enter);
    assert!(ui.shows("exists already"));
    assert_eq!(read_sound(&path).unwrap(), saved);
    ui.click("Replace");
    assert!(fs::read_to_string(&path).unwrap().contains("filter = \"comb\""));
}

#[test]
fn a_folder_that_cannot_be_written_is_reported_in_the_dialog() {
    let mut ui = Fixture::new("name = 'Mine'");
    fs::remove_dir(ui.folder.path()).unwrap();
    fs::write(ui.folder.path(), "a file in the folder's place").unwrap();
    ui.click("Save preset");
    ui.click("Save");
    assert!(ui.shows("cannot write"));
    fs::remove_file(ui.folder.path()).unwrap();
}

#[test]
fn a_broken_file_shows_its_error_and_leaves_the_sound() {
    let mut ui = Fixture::new("volume = -3");
    let before = ui.shared.sound.sound();
    fs::write(ui.folder.path().join("zonk.toml"), "volume = 6\nlayer1.cutof = 400").unwrap();
    search(&mut ui, "zonk");
    ui.click("zonk");
    assert!(ui.shows("line 2") && ui.shows("layer1.cutoff"));
    assert_eq!(ui.shared.sound.sound(), before);
}

#[test]
fn a_tuning_loads_from_the_browser_and_a_broken_one_leaves_it() {
    let mut ui = Fixture::new("");
    fs::write(ui.folder.path().join("fifths.SCL"), "Fifths\r\n1\r\n700.0\r\n").unwrap();
    fs::write(ui.folder.path().join("bad.scl"), "Bad\n2\n3/2\n").unwrap();
    let key_61 = |ui: &Fixture| ui.shared.sound.sound().first().patch.tuning().semitones(61);
    ui.click("Browse presets");
    ui.click("Recordings and files");
    ui.click("fifths.SCL");
    assert_eq!(key_61(&ui), Some(7.0));
    ui.click("bad.scl");
    assert!(ui.shows("degree 2 of 2"));
    assert_eq!(key_61(&ui), Some(7.0));
    ui.click("Reset tuning");
    assert_eq!(key_61(&ui), Some(1.0));
}

#[test]
fn a_macro_is_renamed_in_place() {
    let mut ui = Fixture::new("");
    ui.click("Macro 2 source");
    ui.type_text("Gustiness");
    ui.press(Key::Enter);
    assert_eq!(ui.shared.sound.sound().first().macros, ["", "Gustiness", "", ""]);
}

#[test]
fn a_search_that_finds_nothing_does_not_stop_the_next_button() {
    let mut ui = Fixture::new("");
    search(&mut ui, "zzz");
    ui.click("Done");
    ui.click("Next preset");
    assert_eq!(ui.shared.sound.sound().about().category, sough_synth::Factory::CATEGORIES[0]);
}

#[test]
fn a_match_in_the_name_ranks_before_one_in_the_category_or_the_description() {
    let mut ui = Fixture::new("");
    let presets = [
        "name = 'Zonk'\ncategory = 'Z'",
        "name = 'Big zonk'\ncategory = 'Y'",
        "name = 'In tags'\ncategory = 'X'\ntags = ['zonking']",
        "name = 'In category'\ncategory = 'W zonks'",
        "name = 'In description'\ncategory = 'Colors'\ndescription = 'A zonk'",
    ];
    for (index, text) in presets.iter().enumerate() {
        fs::write(ui.folder.path().join(format!("{index}.toml")), text).unwrap();
    }
    search(&mut ui, "zonk");
    let names = ["Zonk", "Big zonk", "In tags", "In category", "In description"];
    assert!(names.map(|name| ui.center(name).y).is_sorted());
}

#[test]
fn favorites_are_listed_stepped_through_and_kept_on_disk() {
    let mut ui = Fixture::new("");
    ui.click("Browse presets");
    ui.click("Category Colors");
    for name in ["blue", "brown", "pink", "blue"] {
        ui.click(&format!("Favorite {name}"));
    }
    assert_eq!(ui.shared.sound.sound().title(), "", "a star loads nothing");

    let mut later = Fixture::new("");
    let file = |ui: &Fixture| ui.folder.path().join(".editor.toml");
    fs::copy(file(&ui), file(&later)).unwrap();
    later.click("Browse presets");
    later.click("Category Favorites");
    let slopes = [(); 3].map(|()| {
        later.click("Next preset");
        later.number("layer1.slope")
    });
    assert_eq!(slopes, [-6.02, -3.01, -6.02]);
}

#[test]
fn damaged_preferences_are_reported_and_not_overwritten() {
    let mut ui = Fixture::new("");
    let path = ui.folder.path().join(".editor.toml");
    fs::write(&path, "favorites = ['pink'").unwrap();
    search(&mut ui, "blue");
    ui.click("Favorite blue");
    assert!(ui.shows(".editor.toml"));
    assert_eq!(fs::read_to_string(path).unwrap(), "favorites = ['pink'");
}

#[test]
fn only_the_effect_lists_presets_that_need_an_input() {
    for has_input in [false, true] {
        let mut ui = Fixture::with_input("", has_input);
        search(&mut ui, "through");
        assert_eq!(ui.shows("Through"), has_input);
    }
}

#[test]
fn a_preset_saved_without_its_seed_has_none_and_the_sound_keeps_it() {
    let mut ui = Fixture::new("name = 'Mine'\nseed = 5");
    ui.click("Save preset");
    ui.click("Keep the seed, so that it sounds just the same");
    ui.click("Save");
    assert_eq!(read_sound(&ui.folder.path().join("mine.toml")).unwrap().seed(), 0);
    assert_eq!(ui.number("seed"), 5.0);
}

#[test]
fn a_new_search_shows_its_best_match_wherever_the_present_preset_is() {
    let mut ui = Fixture::new("name = 'Last'");
    fs::write(ui.folder.path().join("last.toml"), "name = 'Last'\ndescription = 'e'").unwrap();
    fs::write(ui.folder.path().join("e.toml"), "name = 'E'").unwrap();
    ui.click("Browse presets");
    ui.harness.run_steps(30);
    ui.type_text("e");
    ui.harness.run_steps(30);
    ui.click("E");
    assert_eq!(ui.shared.sound.sound().title(), "E");
}

#[test]
fn the_effect_opens_on_effects_and_lays_any_other_sound_over_the_track() {
    let mut ui = Fixture::with_input("", true);
    ui.click("Browse presets");
    assert!(!ui.shows("Violet"));
    ui.click("Cassette");
    assert!(!ui.shared.sound.sound().has_dry(), "its layer passes the input");
    ui.click("Search presets");
    ui.type_text("vinyl");
    ui.click("Vinyl");
    assert_eq!(ui.shared.sound.sound().get(Whole::Dry.of(0)), 0.0);
    assert!(!ui.shows("edited"));
}

#[test]
fn typing_in_a_reopened_browser_replaces_the_old_search() {
    let mut ui = Fixture::new("");
    search(&mut ui, "pad");
    ui.click("Done");
    ui.click("Browse presets");
    ui.harness.event(egui::Event::Text("violet".into()));
    ui.harness.run_steps(2);
    assert!(ui.shows("Violet"));
}

#[test]
fn the_browser_filters_by_mode() {
    let mut ui = Fixture::new("");
    ui.click("Browse presets");
    ui.click("Category Drones and pads");
    for (button, listed) in [("Only keys", [true, false]), ("Only drone", [false, true])] {
        ui.click(button);
        assert_eq!(["Choir", "Glacier"].map(|name| ui.shows(name)), listed);
    }
}

#[test]
fn a_dropped_file_of_an_unknown_kind_is_named_until_the_host_loads_a_sound() {
    let mut ui = Fixture::new("");
    let path = ui.folder.path().join("cover.png");
    fs::write(&path, "").unwrap();
    ui.editor.borrow_mut().drop_file(&path);
    ui.harness.run_steps(2);
    assert!(ui.shows("cover.png is not named as a recording"));
    ui.shared.load(&Factory::find("violet").unwrap().sound(), false);
    ui.harness.run_steps(2);
    assert!(!ui.shows("cover.png"));
}
