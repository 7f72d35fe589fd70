use std::collections::BTreeSet;

use egui::{Rect, Shape, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use sough_editor::{Editor, Shared};
use sough_library::Library;
use sough_synth::{Factory, Param, ROUTES, Section, Sound, Source, Whole};

use crate::fixture::Fixture;

/// Checks that all words are whole, apart and inside the window, and returns the controls' names.
fn inspect(ui: &Fixture) -> Vec<String> {
    let window = Rect::from_min_size(Default::default(), Editor::MIN_SIZE.into());
    let mut seen: Vec<(Rect, &str)> = Vec::new();
    for shape in &ui.harness.output().shapes {
        let Shape::Text(text) = &shape.shape else { continue };
        let (bounds, words) = (text.visual_bounding_rect(), text.galley.text());
        if words.is_empty()
            || !shape.clip_rect.y_range().contains(bounds.bottom()) && shape.clip_rect != window
        {
            continue;
        }
        assert!(!text.galley.elided, "`{words}` is cut short");
        assert!(window.contains_rect(bounds), "`{words}` leaves the window");
        let overlap =
            seen.iter().find(|(other, _)| other.shrink(0.5).intersects(bounds.shrink(0.5)));
        assert!(overlap.is_none(), "`{words}` overlaps {overlap:?}");
        seen.push((bounds, words));
    }
    let controls = ui.harness.query_all_by(|node| node.label().is_some());
    let inside = controls.inspect(|node| {
        // The list of routes scrolls.
        let is_route = node.accesskit_node().label().is_some_and(|it| it.contains("oute "));
        assert!(window.contains_rect(node.rect()) || is_route, "{node:?}");
    });
    inside.filter_map(|node| node.accesskit_node().label()).collect()
}

#[test]
fn every_parameter_has_a_control_and_nothing_overlaps_at_the_smallest_size() {
    let routes = (1..=ROUTES).map(|it| {
        // A route to the volume shows on its knob and in the list at once.
        let target = if it == 2 { "volume" } else { "layer3.resonance" };
        format!("route{it} = {{ from = 'mod1', to = '{target}' }}\n")
    });
    let mut ui = Fixture::with_input(
        &format!("layer1.filter = 'band'\necho.sync = 'off'\n{}", routes.collect::<String>()),
        true,
    );
    let mut names = BTreeSet::new();
    let sources = Source::ALL[1..].iter().map(|it| format!("Layer 1 Source {}", it.name()));
    let sources: Vec<String> = sources.collect();
    let sources: Vec<&str> = sources.iter().map(String::as_str).collect();
    let shapes = [
        "Mod 1 Shape swell",
        "Mod 1 Shape drawn",
        "Mod 1 Shape noise",
        "Env 1 source",
        "Master",
        "Input",
        "Routes",
    ];
    for label in [&sources[..], &["More"], &sources, &shapes].concat() {
        ui.click(label);
        names.extend(inspect(&ui));
    }
    let is_first = |param: &&Param| !param.section().ends_with(|c: char| ('2'..='9').contains(&c));
    let whole = Whole::FIELDS.iter().map(|field| field.of(0).param());
    // The layer's menu has those two.
    for param in Param::all()
        .iter()
        .chain(whole)
        .filter(is_first)
        .filter(|it| !["mute", "solo"].contains(&it.name()))
    {
        assert!(names.iter().any(|name| name.starts_with(param.label())), "{}", param.key());
    }
}

#[test]
fn every_factory_preset_fits_at_the_smallest_size() {
    let mut ui = Fixture::with_input("", true);
    for factory in Factory::all() {
        ui.shared.sound.replace(&factory.sound());
        ui.harness.step();
        inspect(&ui);
    }
}

#[test]
fn the_size_is_remembered_and_an_absurd_one_is_not_used() {
    let mut ui = Fixture::new("");
    ui.harness.set_size(vec2(1400.0, 900.0)).step();
    assert_eq!(ui.shared.opening_size(), [1400.0, 900.0]);
    *ui.shared.window_size.lock() = Some([f32::NAN, 1e9]);
    assert_eq!(ui.shared.opening_size(), [Editor::MIN_SIZE[0], 8192.0]);
}

#[test]
fn the_zoom_is_remembered_for_instances_that_have_none_of_their_own() {
    let mut ui = Fixture::new("");
    assert_eq!((ui.shared.zoom(), ui.shared.chosen_zoom()), (1.0, None));
    ui.click("Zoom");
    ui.click("150%");
    assert_eq!(ui.shared.zoom(), 1.5);
    for (stored, zoom) in [(f32::NAN, 1.5), (1.25, 1.25), (0.0, 0.75), (1e9, 2.0)] {
        let shared = Shared::new(Sound::default());
        shared.set_zoom(stored);
        Editor::new(shared.clone(), Library::at(ui.folder.path()), false);
        assert_eq!(shared.zoom(), zoom);
    }
}

#[test]
fn a_script_that_inter_lacks_is_drawn_with_a_system_font() {
    let has_hebrew = std::process::Command::new("fc-list").arg(":lang=he").output();
    if !has_hebrew.is_ok_and(|list| !list.stdout.is_empty()) {
        return eprintln!("skipped: fontconfig lists no Hebrew font");
    }
    let ui = Fixture::new("name = 'גשם'");
    let font = egui::FontId::proportional(12.0);
    assert!(ui.harness.ctx.fonts_mut(|fonts| fonts.has_glyphs(&font, "גשם")));
}
