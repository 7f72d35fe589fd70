use egui::{PointerButton, Pos2, Vec2, vec2};
use egui_kittest::kittest::Queryable;

use crate::fixture::Fixture;

fn with_points(points: &str) -> Fixture {
    Fixture::new(&format!("[layer1]\nsource = 'spectrum'\npoints = {points}"))
}

fn points(ui: &Fixture) -> Vec<[f32; 2]> {
    ui.shared.sound.sound().first().patch.points(0).to_vec()
}

/// The plot spans three decades from 20 Hz, and +24 to -48 dB.
fn at(ui: &Fixture, hz: f32, db: f32) -> Pos2 {
    let plot = ui.harness.get_by_label("Curve").rect().shrink(4.0);
    plot.lerp_inside(Vec2::new((hz / 20.0).log10() / 3.0, (24.0 - db) / 72.0))
}

fn drag(ui: &mut Fixture, from: Pos2, to: Pos2) {
    ui.pull(from, to);
    ui.button(to, PointerButton::Primary, false);
    ui.harness.run_steps(30);
}

#[test]
fn adding_and_dragging_a_point_is_one_step_of_undo() {
    let mut ui = with_points("[]");
    let (from, to) = (at(&ui, 200.0, 0.0), at(&ui, 1000.0, -12.0));
    drag(&mut ui, from, to);
    let drawn = [[20.0, 0.0], [1000.0, -12.0], [20_000.0, 0.0]];
    assert_eq!(points(&ui), drawn);
    assert!(ui.shows("edited") && !ui.reports.take().is_empty());
    ui.click("Undo");
    assert!(points(&ui).is_empty() && !ui.shows("edited"));
    ui.click("Redo");
    assert_eq!(points(&ui), drawn);
    ui.click("Clear the curve");
    assert!(points(&ui).is_empty());
}

#[test]
fn a_point_stops_at_its_neighbor_and_makes_an_edge() {
    let mut ui = with_points("[[100, 0], [500, 0], [800, -30]]");
    let (from, to) = (at(&ui, 500.0, 0.0), at(&ui, 5000.0, 6.0));
    drag(&mut ui, from, to);
    assert_eq!(points(&ui), [[100.0, 0.0], [800.0, 6.0], [800.0, -30.0]]);
}

#[test]
fn a_right_click_or_a_double_click_removes_a_point_and_a_click_leaves_it_exact() {
    let mut ui = with_points("[[100.125, 0.125], [500, -90], [800, -30]]");
    ui.click_at(at(&ui, 100.0, 0.0) + vec2(3.0, 3.0));
    assert!(!ui.shows("edited"));
    // It lies below the plot, so its handle is on the edge.
    for pressed in [true, false] {
        ui.button(at(&ui, 500.0, -48.0), PointerButton::Secondary, pressed);
    }
    for spot in [at(&ui, 800.0, -30.0), at(&ui, 4000.0, 10.0)] {
        ui.harness.run_steps(40);
        (0..2).for_each(|_| ui.click_at(spot));
    }
    assert_eq!(points(&ui), [[100.125, 0.125], [4000.0, 10.0]]);
}

#[test]
fn a_band_slider_is_dragged_routed_and_reset() {
    let mut ui = with_points("[]");
    ui.drag("Layer 1 Band 3", vec2(0.0, -200.0));
    assert_eq!(ui.number("layer1.band3"), 24.0);
    ui.drag_onto("Mod 1 source", "Layer 1 Band 10");
    assert_eq!(ui.value("route1.to"), "layer1.band10");
    ui.click("Reset the bands");
    assert_eq!(ui.number("layer1.band3"), 0.0);
}

#[test]
fn a_table_becomes_the_layers_curve_and_a_broken_one_changes_nothing() {
    let mut ui = Fixture::new("");
    std::fs::write(ui.folder.path().join("bad.csv"), "100,0\n200,nan\n").unwrap();
    std::fs::write(ui.folder.path().join("room.CSV"), "Hz,dB\r\n100,3\r\n2000,-9\r\n").unwrap();
    ui.click("Browse presets");
    ui.click("Recordings and files");
    ui.click("bad.csv");
    assert!(ui.shows("Dismiss") && !ui.shows("edited"));
    ui.click("room.CSV");
    assert_eq!(points(&ui), [[100.0, 3.0], [2000.0, -9.0]]);
    assert!(ui.shows("Layer 1 Band 1"));
}
