use egui::{Event, Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;
use sough_synth::{ParamId, Sound};

use crate::fixture::{Fixture, is_sounding};

fn key(letter: Key, place: Key, pressed: bool, modifiers: Modifiers) -> Event {
    Event::Key { key: letter, physical_key: Some(place), pressed, repeat: false, modifiers }
}

#[test]
fn a_note_goes_by_its_keys_place_and_ends_whatever_shift_does() {
    let mut ui = Fixture::new("env1.release = 0.01");
    let mut player = ui.player();
    ui.harness.get_by_label("Keyboard").focus();
    ui.harness.run_steps(2);
    let (none, shift) = (Modifiers::NONE, Modifiers::SHIFT);
    // On a French keyboard the first key of the home row is Q, and A lies above it.
    for (event, sounds) in [
        (key(Key::A, Key::Q, true, none), false),
        (key(Key::Q, Key::A, true, none), true),
        (Event::ModifiersChanged(shift), true),
        (key(Key::Q, Key::A, false, shift), false),
        // Shift can change a key's symbol between its press and its release.
        (key(Key::Semicolon, Key::S, true, shift), true),
        (Event::ModifiersChanged(none), true),
        (key(Key::Colon, Key::S, false, none), false),
        (key(Key::D, Key::D, true, none), true),
        (Event::WindowFocused(false), false),
    ] {
        ui.harness.event(event.clone());
        ui.harness.run_steps(2);
        assert_eq!(is_sounding(&mut player), sounds, "{event:?}");
    }
}

#[test]
fn ctrl_z_undoes_on_a_german_keyboard() {
    let mut ui = Fixture::new("");
    ui.click("Layer 1 Filter band");
    ui.harness.get_by_label("Layer 1 Pan").focus();
    ui.harness.run_steps(2);
    ui.harness.event(key(Key::Z, Key::Y, true, Modifiers::COMMAND));
    ui.harness.run_steps(2);
    assert_eq!(ui.value("layer1.filter"), "off");
}

#[test]
fn keys_go_to_the_host_unless_a_control_with_the_focus_uses_them() {
    let (none, command) = (Modifiers::NONE, Modifiers::COMMAND);
    let keys = [
        (Key::Space, none),
        (Key::S, command),
        (Key::Z, command),
        (Key::ArrowUp, none),
        (Key::A, none),
    ];
    let wanted = |ui: &mut Fixture| {
        ui.harness.run_steps(2);
        keys.map(|(key, modifiers)| ui.editor.borrow().wants_key(&ui.harness.ctx, key, modifiers))
    };
    let mut ui = Fixture::new("");
    assert_eq!(wanted(&mut ui), [false; 5]);
    ui.harness.get_by_label("Keyboard").focus();
    assert_eq!(wanted(&mut ui), [false, false, true, true, true]);
    ui.harness.get_by_label("Layer 1 Level").focus();
    assert_eq!(wanted(&mut ui), [false, false, true, true, false]);
    ui.drag("Layer 1 Pan", vec2(0.0, 30.0));
    assert_eq!(wanted(&mut ui), [false; 5]);
    ui.click("Browse presets");
    assert_eq!(wanted(&mut ui), [true; 5]);
    ui.click("Category Colors");
    assert_eq!(wanted(&mut ui), [false; 5]);
}

#[test]
fn ctrl_y_redoes_delete_resets_and_the_page_keys_change_the_preset() {
    let mut ui = Fixture::new("");
    ui.harness.get_by_label("Layer 1 Pan").focus();
    ui.harness.run_steps(2);
    let mut press = |key, modifiers, times| {
        (0..times).for_each(|_| ui.harness.key_press_modifiers(modifiers, key));
        ui.harness.step();
        ui.shared.sound.sound()
    };
    let pan = |preset: Sound| preset.first().patch.get(ParamId::find("layer1.pan").unwrap());
    assert!((pan(press(Key::ArrowUp, Modifiers::SHIFT, 3)) - 0.006).abs() < 1e-4);
    assert!((pan(press(Key::Z, Modifiers::COMMAND, 2)) - 0.002).abs() < 1e-6);
    assert!((pan(press(Key::Y, Modifiers::COMMAND, 1)) - 0.004).abs() < 1e-6);
    assert_eq!(pan(press(Key::Delete, Modifiers::NONE, 1)), 0.0);
    let first = press(Key::PageDown, Modifiers::NONE, 1).title();
    assert_ne!(press(Key::PageDown, Modifiers::NONE, 1).title(), first);
    assert_eq!(press(Key::PageUp, Modifiers::NONE, 1).title(), first);
}
