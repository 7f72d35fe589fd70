use egui_kittest::kittest::Queryable;

use crate::fixture::Fixture;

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
    ui.click_at(ui.center("Edit part 2") - egui::vec2(200.0, 0.0));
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
    ui.press(egui::Key::Enter);
    let text = ui.shared.sound.sound().to_toml();
    assert!(
        text.ends_with("from = \"storm\"\nto = \"brown.level\"\npoints = [[0.6, -96], [1, 0]]\n"),
        "{text}"
    );
    ui.click("Remove link 1");
    assert!(ui.shared.sound.sound().links().is_empty());
}
