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
    ui.click("Edit part 2");
    ui.click("Layer 1 Source dust");
    let sound = ui.shared.sound.sound();
    assert_eq!([0, 1].map(|part| sound.parts()[part].patch.sources()[0].name()), ["color", "dust"]);

    ui.click("Mixer");
    ui.click("Remove part 1");
    assert_eq!(names(&ui), ["violet"]);
    ui.click("Undo");
    assert_eq!(ui.shared.sound.sound(), sound);
}
