use egui::{PointerButton, Pos2, Rect};
use egui_kittest::kittest::Queryable;

use crate::fixture::Fixture;

fn drawing(ui: &Fixture) -> String {
    ui.shared.sound.sound().first().patch.drawing(0).to_string()
}

fn at(ui: &Fixture, place: f32, value: f32) -> Pos2 {
    let rect: Rect = ui.harness.get_by_label("Drawing").rect().shrink(7.0);
    rect.lerp_inside([place, 0.5 - value / 2.0])
}

fn drag(ui: &mut Fixture, from: [f32; 2], to: [f32; 2]) {
    let [from, to] = [from, to].map(|[place, value]| at(ui, place, value));
    ui.pull(from, to);
    ui.button(to, PointerButton::Primary, false);
    ui.harness.run_steps(2);
}

#[test]
fn a_drag_paints_every_step_that_it_crosses_as_one_step_of_undo() {
    let mut ui = Fixture::new("mod1.shape = 'drawn'");
    ui.click("Points or steps");
    ui.click("8 steps");
    drag(&mut ui, [0.3, 0.0], [0.8, 0.0]);
    assert_eq!(drawing(&ui), "[1, 1, 0, 0, 0, 0, 0, -1]");
    ui.click("Undo");
    assert_eq!(drawing(&ui), "[1, 1, 1, 1, -1, -1, -1, -1]");
}

#[test]
fn points_are_added_moved_bent_and_removed() {
    let mut ui = Fixture::new("mod1 = { shape = 'drawn', points = [[0, -1], [1, -1]] }");
    drag(&mut ui, [0.25, 0.0], [0.5, 1.0]);
    assert_eq!(drawing(&ui), "[[0, -1], [0.5, 1], [1, -1]]");
    // The square is a quarter of the way up in its middle.
    drag(&mut ui, [0.25, 0.0], [0.25, -0.5]);
    assert_eq!(drawing(&ui), "[[0, -1, -0.2], [0.5, 1], [1, -1]]");
    for pressed in [true, false] {
        ui.button(at(&ui, 0.5, 1.0), PointerButton::Secondary, pressed);
    }
    assert_eq!(drawing(&ui), "[[0, -1, -0.2], [1, -1]]");
}
