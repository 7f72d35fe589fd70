use std::collections::BTreeSet;

use egui::{Rect, Shape, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use sough_plugin::Editor;
use sough_synth::{Factory, Param};

use crate::desk::Desk;

/// Checks that all words are whole, apart and inside the window, and returns the controls' names.
fn inspect(desk: &Desk) -> Vec<String> {
    let window = Rect::from_min_size(Default::default(), Editor::MIN_SIZE.into());
    let mut seen: Vec<(Rect, &str)> = Vec::new();
    for shape in &desk.harness.output().shapes {
        let Shape::Text(text) = &shape.shape else { continue };
        let (bounds, words) = (text.visual_bounding_rect(), text.galley.text());
        if words.is_empty() {
            continue;
        }
        assert!(!text.galley.elided, "`{words}` is cut short");
        assert!(window.contains_rect(bounds), "`{words}` leaves the window");
        let overlap =
            seen.iter().find(|(other, _)| other.shrink(0.5).intersects(bounds.shrink(0.5)));
        assert!(overlap.is_none(), "`{words}` overlaps {overlap:?}");
        seen.push((bounds, words));
    }
    let controls = desk.harness.query_all_by(|node| node.label().is_some());
    let inside = controls.inspect(|node| assert!(window.contains_rect(node.rect()), "{node:?}"));
    inside.filter_map(|node| node.accesskit_node().label()).collect()
}

#[test]
fn every_parameter_has_a_control_and_nothing_overlaps_at_the_smallest_size() {
    let routes = (1..=12).map(|it| {
        // A route to the volume shows on its knob and in the list at once.
        let target = if it == 2 { "volume" } else { "layer3.resonance" };
        format!("route{it} = {{ from = 'mod1', to = '{target}' }}\n")
    });
    let mut desk = Desk::new(&format!("layer1.filter = 'band'\n{}", routes.collect::<String>()));
    let mut names = BTreeSet::new();
    let sources =
        ["color", "line", "orbit", "dust", "input"].map(|it| format!("Layer 1 Source {it}"));
    let sources = sources.each_ref().map(String::as_str);
    let shapes =
        ["Mod 1 Shape swell", "Mod 1 Shape noise", "Env 1 source", "Voice and space", "Routes"];
    for label in [&sources[..], &["More"], &sources, &shapes].concat() {
        desk.click(label);
        names.extend(inspect(&desk));
    }
    let is_first = |param: &&Param| !param.section().ends_with(|c: char| ('2'..='9').contains(&c));
    for param in Param::all().iter().filter(is_first) {
        assert!(names.iter().any(|name| name.starts_with(param.label())), "{}", param.key());
    }
}

#[test]
fn every_factory_preset_fits_at_the_smallest_size() {
    let mut desk = Desk::new("");
    for factory in Factory::all() {
        desk.shared.sound.replace(&factory.preset());
        desk.harness.step();
        inspect(&desk);
    }
}

#[test]
fn the_size_is_remembered_and_an_absurd_one_is_not_used() {
    let mut desk = Desk::new("");
    desk.harness.set_size(vec2(1400.0, 900.0)).step();
    assert_eq!(Editor::opening_size(&desk.shared), [1400.0, 900.0]);
    *desk.shared.window_size.lock() = Some([f32::NAN, 1e9]);
    assert_eq!(Editor::opening_size(&desk.shared), [Editor::MIN_SIZE[0], 8192.0]);
}
