use egui::Key;
use egui_kittest::kittest::Queryable;
use sough_synth::Mode;

use crate::fixture::Fixture;

/// The effect's mixer, open on three drones and a macro.
fn open_mixer() -> Fixture {
    let parts = ["pink", "brown", "blue"].map(|name| format!("[[part]]\nfactory = '{name}'\n"));
    let mut ui = Fixture::with_input(&format!("macros = ['Storm']\n{}", parts.concat()), true);
    ui.click("Mixer");
    ui
}

fn edit_part(ui: &mut Fixture, number: usize) {
    ui.click_at(ui.center(&format!("Edit part {number}")) - egui::vec2(200.0, 0.0));
}

#[test]
fn a_part_is_added_edited_muted_and_removed_and_each_step_can_be_undone() {
    let mut ui = Fixture::new("name = 'Base'\nmode = 'drone'");
    let names = |ui: &Fixture| {
        Vec::from_iter(ui.shared.sound.sound().parts().iter().map(|it| it.name.clone()))
    };
    ui.click("Mixer");
    ui.click("Add a part");
    ui.click("Violet");
    assert_eq!(names(&ui), ["base", "violet"]);

    ui.click("Part 2 Mute");
    assert_eq!(ui.shared.sound.sound().to_toml().matches("mute = true").count(), 1);
    edit_part(&mut ui, 2);
    ui.click("Layer 1 Source dust");
    let sound = ui.shared.sound.sound();
    assert_eq!([0, 1].map(|part| sound.parts()[part].patch.sources()[0].name()), ["color", "dust"]);

    ui.click("Mixer");
    ui.click("Remove part 1");
    assert_eq!(names(&ui), ["violet"]);
    ui.click("Undo");
    assert_eq!(ui.shared.sound.sound(), sound);
}

#[test]
fn a_level_is_linked_to_a_scenes_macro_along_a_typed_curve() {
    let mut ui =
        Fixture::new("macros = ['Storm']\n[[part]]\nfactory = 'pink'\n[[part]]\nfactory = 'brown'");
    ui.click("Mixer");
    ui.right_click("Part 2 Level");
    ui.click_at(ui.harness.get_by_label_contains("Link to the scene").rect().center());
    ui.click("Storm");
    ui.click("Edit link 1");
    ui.type_text("-96@0.6, 0 dB@1");
    ui.press(Key::Enter);
    let text = ui.shared.sound.sound().to_toml();
    assert!(
        text.ends_with("from = \"storm\"\nto = \"brown.level\"\npoints = [[0.6, -96], [1, 0]]\n"),
        "{text}"
    );
    ui.click("Remove link 1");
    assert!(ui.shared.sound.sound().links().is_empty());
}

#[test]
fn the_same_part_is_edited_after_an_earlier_one_is_removed() {
    let mut ui = open_mixer();
    edit_part(&mut ui, 2);
    for label in ["Mixer", "Remove part 1", "Done", "Layer 1 Source dust"] {
        ui.click(label);
    }
    let sound = ui.shared.sound.sound();
    assert_eq!((&*sound.first().name, sound.first().patch.sources()[0].name()), ("brown", "dust"));
}

#[test]
fn a_file_and_a_new_sound_are_added_as_parts_too() {
    let mut ui = open_mixer();
    std::fs::write(ui.folder.path().join("mine.toml"), "layer1.source = 'dust'").unwrap();
    for label in ["Add a part", "Recordings and files", "mine.toml"] {
        ui.click(label);
    }
    ui.click("Add a part");
    ui.click("Start a new sound");
    let sound = ui.shared.sound.sound();
    let sources = Vec::from_iter(sound.parts().iter().map(|it| it.patch.sources()[0].name()));
    assert_eq!(sources, ["color", "color", "color", "dust", "color"]);
}

#[test]
fn choosing_a_trigger_key_is_one_step_of_undo() {
    let mut ui = open_mixer();
    let before = ui.shared.sound.sound();
    ui.click("Part 2 Key");
    ui.click("5");
    let sound = ui.shared.sound.sound();
    assert_eq!((sound.trigger_key(1), sound.parts()[1].patch.mode()), (Some(5), Mode::Keys));
    ui.click("Undo");
    assert_eq!(ui.shared.sound.sound(), before);
}

#[test]
fn escape_closes_a_field_a_menu_or_the_browser_before_the_mixer() {
    let mut ui = open_mixer();
    for opener in ["Rename scene macro 1", "Part 2 Key", "Add a part"] {
        ui.click(opener);
        ui.press(Key::Escape);
        assert!(ui.shows("Edit part 1"), "{opener}");
    }
    ui.press(Key::Escape);
    assert!(!ui.shows("Edit part 1"));
}

#[test]
fn the_files_close_onto_the_page_that_opened_them() {
    let mut ui = open_mixer();
    for label in ["Done", "Master", "Load a tuning", "Done"] {
        ui.click(label);
    }
    assert!(ui.shows("Load a tuning"));
}

#[test]
fn a_knob_that_no_link_can_move_offers_none() {
    let mut ui = open_mixer();
    ui.click("Done");
    ui.click("Input");
    ui.right_click("Duck");
    assert!(ui.shows("Type a value") && !ui.shows("Link to the scene"));
}
