use egui::{Event, Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::Queryable;
use sough_plugin::Player;
use sough_synth::{ParamId, Transport};

use crate::desk::Desk;

const PAN: &str = "Layer 1 Pan";

#[test]
fn turning_a_knob_is_one_gesture_and_one_step_of_undo() {
    let mut desk = Desk::new("");
    // A quarter of the 240 points that turn it from -1 to 1.
    desk.drag(PAN, vec2(0.0, -60.0));
    assert_eq!(desk.number("layer1.pan"), 0.5);
    assert_eq!(desk.reports.take(), ["begin layer1.pan", "set layer1.pan", "end layer1.pan"]);
    assert!(desk.shows("edited"));

    desk.click("Undo");
    assert_eq!(desk.number("layer1.pan"), 0.0);
    assert_eq!(desk.reports.take(), ["begin layer1.pan", "set layer1.pan", "end layer1.pan"]);
    assert!(!desk.shows("edited"));
    desk.click("Redo");
    assert_eq!(desk.number("layer1.pan"), 0.5);
}

#[test]
fn undo_leaves_what_the_host_has_automated_since() {
    let mut desk = Desk::new("");
    desk.click("Layer 1 Filter band");
    desk.shared.sound.set(ParamId::find("volume").unwrap(), -9.0);
    desk.click("Undo");
    assert_eq!((desk.value("layer1.filter"), desk.number("volume")), ("off".into(), -9.0));
}

#[test]
fn shift_drags_ten_times_finer_and_a_double_click_resets() {
    let mut desk = Desk::new("");
    desk.harness.event(Event::ModifiersChanged(Modifiers::SHIFT));
    desk.drag(PAN, vec2(0.0, -60.0));
    assert!((desk.number("layer1.pan") - 0.05).abs() < 1e-6);
    desk.click(PAN);
    desk.click(PAN);
    assert_eq!(desk.number("layer1.pan"), 0.0);
}

#[test]
fn a_typed_value_is_taken_and_a_wrong_one_is_explained() {
    let mut desk = Desk::new("layer1.filter = 'low'");
    for typed in ["2.5k", "99k"] {
        let knob = desk.harness.get_by_label("Layer 1 Cutoff").rect();
        desk.click_at(knob.center_bottom() - vec2(0.0, 6.0));
        desk.type_text(typed);
        desk.press(Key::Enter);
        assert_eq!(desk.number("layer1.cutoff"), 2500.0);
    }
    assert!(desk.shows("20 to 20000 Hz"));
}

#[test]
fn the_keyboard_alone_reaches_and_works_the_controls() {
    let mut desk = Desk::new("");
    let tab_to = |desk: &mut Desk, label: &str| {
        let reached = (0..100).any(|_| {
            desk.harness.key_press(Key::Tab);
            desk.harness.step();
            desk.harness.get_by_label(label).is_focused()
        });
        assert!(reached, "{label}");
        desk.harness.step();
    };
    tab_to(&mut desk, "Layer 1 Filter low");
    desk.press(Key::Space);
    assert_eq!(desk.value("layer1.filter"), "low");

    tab_to(&mut desk, "Layer 1 Poles");
    desk.press(Key::Enter);
    desk.press(Key::ArrowDown);
    desk.press(Key::Enter);
    assert_eq!(desk.value("layer1.poles"), "4");

    tab_to(&mut desk, PAN);
    desk.press(Key::ArrowUp);
    assert_eq!(desk.number("layer1.pan"), 0.02);
    desk.press(Key::Enter);
    desk.type_text("-0.4");
    desk.press(Key::Enter);
    assert_eq!(desk.number("layer1.pan"), -0.4);
    desk.harness.key_press_modifiers(Modifiers::COMMAND, Key::Z);
    desk.harness.step();
    assert_eq!(desk.number("layer1.pan"), 0.02);
}

#[test]
fn a_layer_shows_what_its_source_uses_and_folds_the_rest_away() {
    let mut desk = Desk::new("");
    assert!(desk.shows("Layer 1 Slope") && !desk.shows("Layer 1 Rate"));
    desk.click("Layer 1 Source line");
    assert!(!desk.shows("Layer 1 Slope") && desk.shows("Layer 1 Rate"));
    assert!(!desk.shows("Layer 1 Limit") && !desk.shows("Layer 1 Wideband"));
    desk.click("More");
    desk.click("Layer 1 Wideband");
    desk.click("Layer 1 Limit");
    desk.click("drop");
    assert_eq!([desk.value("layer1.limit"), desk.value("layer1.wideband")], ["drop", "on"]);
}

#[test]
fn resting_on_a_knob_shows_the_tables_help() {
    let mut desk = Desk::new("");
    desk.harness.hover_at(desk.center(PAN));
    desk.harness.run_steps(40);
    assert!(desk.shows(ParamId::find("layer1.pan").unwrap().param().help()));
}

#[test]
fn the_dice_draw_a_new_seed() {
    let mut desk = Desk::new("seed = 5");
    desk.click("New seed");
    assert!(![0.0, 5.0].contains(&desk.number("seed")));
}

#[test]
fn a_clicked_key_sounds_the_meter_holds_its_clip_and_closing_lets_go() {
    let mut desk = Desk::new("volume = 24\nenv1.release = 0.01");
    let mut player = Player::new(desk.shared.clone(), 48_000.0, false).unwrap();
    let mut sounds = || {
        let (mut left, mut right) = (vec![0.0; 9600], vec![0.0; 9600]);
        player.begin(Transport::default());
        player.render(&mut left, &mut right);
        left[9000..].iter().any(|sample| sample.abs() > 1e-5)
    };
    assert!(!sounds());
    let key = desk.harness.get_by_label("Keyboard").rect().center_bottom() - vec2(3.0, 2.0);
    desk.button(key, PointerButton::Primary, true);
    assert!(sounds());
    desk.button(key, PointerButton::Primary, false);
    assert!(!sounds());
    desk.harness.run_steps(3);
    desk.click("Meter: clipped");
    assert!(!desk.shows("clipped"));

    desk.button(key, PointerButton::Primary, true);
    assert!(sounds());
    desk.editor.borrow_mut().close();
    assert!(!sounds());
}

#[test]
fn closing_during_a_drag_ends_the_gesture() {
    let mut desk = Desk::new("");
    desk.pull(desk.center(PAN), desk.center(PAN) - vec2(0.0, 40.0));
    desk.editor.borrow_mut().close();
    assert_eq!(desk.reports.take(), ["begin layer1.pan", "set layer1.pan", "end layer1.pan"]);
}

#[test]
fn a_computer_key_plays_until_it_is_let_go_whatever_shift_does() {
    let mut desk = Desk::new("env1.release = 0.01");
    let mut player = Player::new(desk.shared.clone(), 48_000.0, false).unwrap();
    desk.harness.get_by_label("Keyboard").focus();
    desk.harness.run_steps(2);
    let key = |pressed, modifiers| Event::Key {
        key: Key::A,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers,
    };
    for (event, sounds) in [
        (key(true, Modifiers::NONE), true),
        (Event::ModifiersChanged(Modifiers::SHIFT), true),
        (key(false, Modifiers::SHIFT), false),
        (Event::ModifiersChanged(Modifiers::NONE), false),
        (key(true, Modifiers::NONE), true),
        (Event::WindowFocused(false), false),
    ] {
        desk.harness.event(event.clone());
        desk.harness.run_steps(2);
        let (mut left, mut right) = (vec![0.0; 9600], vec![0.0; 9600]);
        player.begin(Transport::default());
        player.render(&mut left, &mut right);
        assert_eq!(left[9000..].iter().any(|sample| sample.abs() > 1e-5), sounds, "{event:?}");
    }
}
