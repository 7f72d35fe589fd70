use egui::vec2;

use crate::fixture::Fixture;

fn ends(ui: &Fixture, route: usize) -> [String; 2] {
    ["from", "to"].map(|end| ui.value(&format!("route{route}.{end}")))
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
fn a_thirteenth_route_is_refused_with_the_reason() {
    let routes =
        (1..=12).map(|number| format!("route{number} = {{ from = 'key', to = 'volume' }}\n"));
    let mut ui = Fixture::new(&routes.collect::<String>());
    ui.drag_onto("Mod 1 source", "Layer 1 Pan");
    assert!(ui.shows("All 12 routes are in use"));
    assert!(!ui.shows("edited"));
}

#[test]
fn aiming_a_route_elsewhere_tells_the_host_that_the_project_changed() {
    let mut ui = Fixture::new("route1 = { from = 'mod1', to = 'layer1.pan', depth = 0.5 }");
    ui.click("Routes");
    ui.click("Route 1 From");
    ui.click("Env 2");
    assert_eq!(ends(&ui, 1), ["env2", "layer1.pan"]);
    assert_eq!(
        ui.reports.take(),
        ["begin route12.offset", "set route12.offset", "end route12.offset"]
    );
}
