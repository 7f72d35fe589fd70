use egui::{Modifiers, vec2};
use egui_kittest::kittest::Queryable;
use sough_synth::ROUTES;

use crate::fixture::Fixture;

fn ends(ui: &Fixture, route: usize) -> [String; 2] {
    ["from", "to"].map(|end| ui.value(&format!("route{route}.{end}")))
}

fn with_every_route() -> Fixture {
    let route = |number| format!("route{number} = {{ from = 'key', to = 'layer3.pan' }}\n");
    Fixture::new(&(1..=ROUTES).map(route).collect::<String>())
}

#[test]
fn dropping_a_source_on_a_knob_makes_a_route_whose_badge_sets_its_depth() {
    let mut ui = Fixture::new("");
    ui.drag_onto("Mod 2 source", "Layer 1 Pan");
    assert_eq!(ends(&ui, 1), ["mod2", "layer1.pan"]);
    assert_eq!((ui.number("route1.depth"), ui.number("layer1.pan")), (0.25, 0.0));
    ui.drag("Route 1 Depth", vec2(0.0, 60.0));
    assert_eq!(ui.number("route1.depth"), -0.25);

    ui.drag_onto("Mod 2 source", "Layer 1 Pan");
    ui.drag_onto("Macro 3 source", "Layer 1 Level");
    ui.drag_onto("Wheel source", "Mod 1 Rate");
    assert_eq!(ends(&ui, 2), ["macro3", "layer1.level"]);
    assert_eq!(ends(&ui, 3), ["wheel", "mod1.rate"]);
    ui.click("Undo");
    assert_eq!(ends(&ui, 3), ["off", "off"]);
}

#[test]
fn the_list_adds_aims_and_removes_routes() {
    let mut ui = Fixture::new("route1 = { from = 'mod1', to = 'layer1.pan', depth = 0.5 }");
    ui.click("Routes");
    ui.click("Route 2 From");
    ui.click("Env 2");
    ui.click("Route 2 To");
    ui.click("Space Mix");
    assert_eq!(ends(&ui, 2), ["env2", "space.mix"]);
    ui.click("Remove route 1");
    assert_eq!(ends(&ui, 1), ["off", "off"]);
    assert_eq!(ui.number("route1.depth"), 0.0);
}

#[test]
fn a_route_too_many_is_refused_with_the_reason() {
    let mut ui = with_every_route();
    ui.drag_onto("Mod 1 source", "Layer 1 Pan");
    assert!(ui.shows(&format!("All {ROUTES} routes are in use")));
    assert!(!ui.shows("edited"));
}

#[test]
fn aiming_a_route_elsewhere_tells_the_host_that_the_project_changed() {
    let mut ui = Fixture::new("route1 = { from = 'mod1', to = 'layer1.pan', depth = 0.5 }");
    ui.click("Routes");
    ui.click("Route 1 From");
    ui.click("Env 2");
    assert_eq!(ends(&ui, 1), ["env2", "layer1.pan"]);
    assert_eq!(ui.reports.take(), ["dirty"]);
}

#[test]
fn a_knobs_menu_makes_and_removes_a_route() {
    let mut ui = Fixture::new("");
    ui.right_click("Layer 1 Pan");
    ui.click_at(ui.harness.get_by_label_contains("Move with").rect().center());
    ui.click("Mod 3");
    assert_eq!(ends(&ui, 1), ["mod3", "layer1.pan"]);
    ui.right_click("Layer 1 Pan");
    ui.click("Remove Mod 3");
    assert_eq!(ends(&ui, 1), ["off", "off"]);
}

#[test]
fn the_wheel_scrolls_to_the_last_route_without_turning_what_passes_under_it() {
    let mut ui = with_every_route();
    ui.click("Routes");
    ui.harness.hover_at(ui.center("Route 2 From"));
    ui.harness.step();
    ui.wheel(-1.0, Modifiers::NONE);
    ui.harness.hover_at(ui.center("Route 6 Depth"));
    ui.harness.step();
    ui.wheel(-20.0, Modifiers::NONE);
    ui.harness.run_steps(20);
    assert!(!ui.shows("edited"));
    ui.click(&format!("Remove route {ROUTES}"));
    assert_eq!(ends(&ui, ROUTES), ["off", "off"]);
}
