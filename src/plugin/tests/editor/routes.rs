use egui::vec2;

use crate::desk::Desk;

fn ends(desk: &Desk, route: usize) -> [String; 2] {
    ["from", "to"].map(|end| desk.value(&format!("route{route}.{end}")))
}

#[test]
fn dropping_a_source_on_a_knob_makes_a_route_whose_badge_sets_its_depth() {
    let mut desk = Desk::new("");
    desk.drag_onto("Mod 2 source", "Layer 1 Pan");
    assert_eq!(ends(&desk, 1), ["mod2", "layer1.pan"]);
    assert_eq!((desk.number("route1.depth"), desk.number("layer1.pan")), (0.25, 0.0));
    desk.drag("Route 1 Depth", vec2(0.0, 60.0));
    assert_eq!(desk.number("route1.depth"), -0.25);

    desk.drag_onto("Mod 2 source", "Layer 1 Pan");
    desk.drag_onto("Macro 3 source", "Layer 1 Level");
    desk.drag_onto("Wheel source", "Mod 1 Rate");
    assert_eq!(ends(&desk, 2), ["macro3", "layer1.level"]);
    assert_eq!(ends(&desk, 3), ["wheel", "mod1.rate"]);
    desk.click("Undo");
    assert_eq!(ends(&desk, 3), ["off", "off"]);
}

#[test]
fn the_list_adds_aims_and_removes_routes() {
    let mut desk = Desk::new("route1 = { from = 'mod1', to = 'layer1.pan', depth = 0.5 }");
    desk.click("Routes");
    desk.click("Route 2 From");
    desk.click("Env 2");
    desk.click("Route 2 To");
    desk.click("Space Mix");
    assert_eq!(ends(&desk, 2), ["env2", "space.mix"]);
    desk.click("Remove route 1");
    assert_eq!(ends(&desk, 1), ["off", "off"]);
    assert_eq!(desk.number("route1.depth"), 0.0);
}

#[test]
fn a_thirteenth_route_is_refused_with_the_reason() {
    let routes =
        (1..=12).map(|number| format!("route{number} = {{ from = 'key', to = 'volume' }}\n"));
    let mut desk = Desk::new(&routes.collect::<String>());
    desk.drag_onto("Mod 1 source", "Layer 1 Pan");
    assert!(desk.shows("All 12 routes are in use"));
    assert!(!desk.shows("edited"));
}

#[test]
fn aiming_a_route_elsewhere_tells_the_host_that_the_project_changed() {
    let mut desk = Desk::new("route1 = { from = 'mod1', to = 'layer1.pan', depth = 0.5 }");
    desk.click("Routes");
    desk.click("Route 1 From");
    desk.click("Env 2");
    assert_eq!(ends(&desk, 1), ["env2", "layer1.pan"]);
    assert_eq!(
        desk.reports.take(),
        ["begin route12.offset", "set route12.offset", "end route12.offset"]
    );
}
