use egui::{Event, Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::Queryable;
use sough_synth::ParamId;

use crate::fixture::{Fixture, is_sounding};

const PAN: &str = "Layer 1 Pan";

#[test]
fn turning_a_knob_is_one_gesture_and_one_step_of_undo() {
    let mut ui = Fixture::new("");
    // A quarter of the 240 points that turn it from -1 to 1.
    ui.drag(PAN, vec2(0.0, -60.0));
    assert_eq!(ui.number("layer1.pan"), 0.5);
    assert_eq!(ui.reports.take(), ["begin layer1.pan", "set layer1.pan", "end layer1.pan"]);
    assert!(ui.shows("edited"));

    ui.click("Undo");
    assert_eq!(ui.number("layer1.pan"), 0.0);
    assert_eq!(ui.reports.take(), ["dirty"], "undo is no gesture");
    assert!(!ui.shows("edited"));
    ui.click("Redo");
    assert_eq!(ui.number("layer1.pan"), 0.5);
}

#[test]
fn undo_leaves_what_the_host_has_automated_since() {
    let mut ui = Fixture::new("");
    ui.click("Layer 1 Filter band");
    ui.shared.sound.set(ParamId::find("volume").unwrap(), -9.0);
    ui.click("Undo");
    assert_eq!((ui.value("layer1.filter"), ui.number("volume")), ("off".into(), -9.0));
}

#[test]
fn shift_drags_ten_times_finer_and_a_double_click_resets() {
    let mut ui = Fixture::new("");
    ui.harness.event(Event::ModifiersChanged(Modifiers::SHIFT));
    ui.drag(PAN, vec2(0.0, -60.0));
    assert!((ui.number("layer1.pan") - 0.05).abs() < 1e-6);
    ui.click(PAN);
    ui.click(PAN);
    assert_eq!(ui.number("layer1.pan"), 0.0);
}

#[test]
fn a_typed_value_is_taken_and_a_wrong_one_is_explained() {
    let mut ui = Fixture::new("layer1.filter = 'low'");
    for typed in ["2.5k", "99k"] {
        let knob = ui.harness.get_by_label("Layer 1 Cutoff").rect();
        ui.click_at(knob.center_bottom() - vec2(0.0, 6.0));
        ui.type_text(typed);
        ui.press(Key::Enter);
        assert_eq!(ui.number("layer1.cutoff"), 2500.0);
    }
    assert!(ui.shows("20 to 20000 Hz"));
}

#[test]
fn the_keyboard_alone_reaches_and_works_the_controls() {
    let mut ui = Fixture::new("");
    let tab_to = |ui: &mut Fixture, label: &str| {
        let reached = (0..100).any(|_| {
            ui.harness.key_press(Key::Tab);
            ui.harness.step();
            ui.harness.get_by_label(label).is_focused()
        });
        assert!(reached, "{label}");
        ui.harness.step();
    };
    tab_to(&mut ui, "Layer 1 Filter low");
    ui.press(Key::Space);
    assert_eq!(ui.value("layer1.filter"), "low");

    tab_to(&mut ui, "Layer 1 Poles");
    ui.press(Key::Enter);
    ui.press(Key::ArrowDown);
    ui.press(Key::Enter);
    assert_eq!(ui.value("layer1.poles"), "4");

    tab_to(&mut ui, PAN);
    ui.press(Key::ArrowUp);
    assert_eq!(ui.number("layer1.pan"), 0.02);
    ui.press(Key::Enter);
    ui.type_text("-0.4");
    ui.press(Key::Enter);
    assert_eq!(ui.number("layer1.pan"), -0.4);
    ui.harness.key_press_modifiers(Modifiers::COMMAND, Key::Z);
    ui.harness.step();
    assert_eq!(ui.number("layer1.pan"), 0.02);
}

#[test]
fn a_layer_shows_what_its_source_uses_and_folds_the_rest_away() {
    let mut ui = Fixture::new("");
    assert!(ui.shows("Layer 1 Slope") && !ui.shows("Layer 1 Rate"));
    ui.click("Layer 1 Source line");
    assert!(!ui.shows("Layer 1 Slope") && ui.shows("Layer 1 Rate"));
    assert!(!ui.shows("Layer 1 Limit") && !ui.shows("Layer 1 Wideband"));
    ui.click("More");
    ui.click("Layer 1 Wideband");
    ui.click("Layer 1 Limit");
    ui.click("drop");
    assert_eq!([ui.value("layer1.limit"), ui.value("layer1.wideband")], ["drop", "on"]);
}

#[test]
fn resting_on_a_knob_shows_the_tables_help() {
    let mut ui = Fixture::new("");
    ui.harness.hover_at(ui.center(PAN));
    ui.harness.run_steps(40);
    assert!(ui.shows(ParamId::find("layer1.pan").unwrap().param().help()));
}

#[test]
fn the_dice_draw_a_new_seed() {
    let mut ui = Fixture::new("seed = 5");
    ui.click("New seed");
    assert!(![0.0, 5.0].contains(&ui.number("seed")));
}

#[test]
fn a_clicked_key_sounds_the_meter_holds_its_clip_and_closing_lets_go() {
    let mut ui = Fixture::new("volume = 24\nenv1.release = 0.01");
    let mut player = ui.player();
    let mut sounds = || is_sounding(&mut player);
    assert!(!sounds());
    let key = ui.harness.get_by_label("Keyboard").rect().center_bottom() - vec2(3.0, 2.0);
    ui.button(key, PointerButton::Primary, true);
    assert!(sounds());
    ui.button(key, PointerButton::Primary, false);
    assert!(!sounds());
    ui.harness.run_steps(3);
    ui.click("Meter: clipped");
    assert!(!ui.shows("clipped"));

    ui.button(key, PointerButton::Primary, true);
    assert!(sounds());
    ui.editor.borrow_mut().close();
    assert!(!sounds());
}

#[test]
fn closing_during_a_drag_ends_the_gesture() {
    let mut ui = Fixture::new("");
    ui.pull(ui.center(PAN), ui.center(PAN) - vec2(0.0, 40.0));
    ui.editor.borrow_mut().close();
    assert_eq!(ui.reports.take(), ["begin layer1.pan", "set layer1.pan", "end layer1.pan"]);
}

#[test]
fn the_wheel_turns_a_knob_in_one_gesture_and_finely_with_shift() {
    let mut ui = Fixture::new("layer1.source = 'orbit'");
    ui.harness.hover_at(ui.center(PAN));
    ui.harness.step();
    // A notch is a fiftieth of the way from -1 to 1.
    ui.wheel(3.0, Modifiers::NONE);
    ui.wheel(-1.0, Modifiers::SHIFT);
    assert!((ui.number("layer1.pan") - (0.12 - 0.004)).abs() < 1e-6);
    ui.harness.run_steps(30);
    assert_eq!(ui.reports.take(), ["begin layer1.pan", "set layer1.pan", "end layer1.pan"]);
    ui.click("Undo");
    assert_eq!(ui.number("layer1.pan"), 0.0);

    ui.harness.hover_at(ui.center("Layer 1 Unison"));
    ui.harness.step();
    ui.wheel(2.0, Modifiers::NONE);
    assert_eq!(ui.number("layer1.unison"), 3.0);
}

#[test]
fn a_typo_is_reported_by_the_controls_name_until_a_control_is_used() {
    let mut ui = Fixture::new("");
    for (text, is_wrong) in [("lots", true), ("0.5", false)] {
        ui.right_click("Layer 1 Pan");
        ui.click("Type a value");
        ui.type_text(text);
        ui.press(Key::Enter);
        assert_eq!(ui.shows("Layer 1 Pan cannot be"), is_wrong);
        assert!(!ui.shows("layer1.pan"));
    }
}
