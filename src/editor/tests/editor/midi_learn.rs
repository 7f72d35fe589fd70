use egui::Key;
use nice_assert_no_alloc::assert_no_alloc;
use sough_editor::Performer;

use crate::fixture::{Fixture, is_sounding, settled_output};

fn send(player: &mut Performer, channel: u8, number: u8, value: u8) {
    assert_no_alloc(|| player.play_midi(&[0xb0 | channel, number, value]));
}

#[test]
fn a_knob_learns_the_next_controller_follows_it_on_any_channel_and_forgets_it() {
    let mut ui = Fixture::new("");
    let mut player = ui.player();
    ui.right_click("Layer 1 Pan");
    ui.click("MIDI learn");
    // A bank select and a parameter number come from no knob.
    for number in [0, 101, 21, 22] {
        send(&mut player, 0, number, 127);
    }
    assert_eq!(ui.shared.midi_map.to_text(), "layer1.pan=21");
    assert_eq!(ui.number("layer1.pan"), 1.0);
    ui.harness.step();
    assert_eq!(ui.reports.take(), ["dirty"]);
    assert!(ui.shows("CC 21"));

    ui.click("Next preset");
    send(&mut player, 9, 21, 0);
    assert_eq!(ui.number("layer1.pan"), -1.0);
    ui.click("Undo");
    ui.right_click("Layer 1 Pan");
    ui.click("Forget CC 21");
    let before = ui.number("layer1.pan");
    send(&mut player, 0, 21, 40);
    assert_eq!(ui.number("layer1.pan"), before);
}

#[test]
fn escape_and_closing_the_window_cancel_learning() {
    let cancels: [fn(&mut Fixture); 2] =
        [|ui| ui.press(Key::Escape), |ui| ui.editor.borrow_mut().close()];
    for cancel in cancels {
        let mut ui = Fixture::new("");
        ui.right_click("Volume");
        ui.click("MIDI learn");
        cancel(&mut ui);
        send(&mut ui.player(), 0, 21, 127);
        assert_eq!(ui.shared.midi_map.to_text(), "");
    }
}

#[test]
fn a_learned_volume_controller_no_longer_silences_the_sound() {
    let ui = Fixture::new("mode = 'drone'");
    let mut player = ui.player();
    send(&mut player, 0, 7, 0);
    assert!(!is_sounding(&mut player));
    ui.shared.midi_map.set_text("macro1=7");
    send(&mut player, 0, 7, 0);
    assert!(is_sounding(&mut player));
}

#[test]
fn a_stored_map_replaces_the_last_and_keeps_what_can_be_used() {
    let map = &Fixture::new("").shared.midi_map;
    map.set_text("macro1=1");
    map.set_text("layer2.cutoff=74 future.knob=3 mode=4 macro2=300 macro3=121 junk volume=74");
    assert_eq!(map.to_text(), "volume=74 layer2.cutoff=74");
}

#[test]
fn system_exclusive_messages_pass_the_map_and_tune_the_sound() {
    let ui = Fixture::new("layer1 = { source = 'orbit', body = 1, freq = 500 }");
    let mut player = ui.player();
    // Master coarse tuning, an octave up.
    assert_no_alloc(|| player.play_midi(&[0xf0, 0x7f, 0x7f, 4, 4, 0, 64 + 12, 0xf7]));
    player.play_midi(&[0x90, 60, 100]);
    let output = settled_output(&mut player);
    let cycles = output.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count();
    assert!(cycles.abs_diff(200) <= 1, "{cycles} cycles in 0.2 s");
}
