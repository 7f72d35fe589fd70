use clack_extensions::note_ports::{NoteDialects, NotePortInfoBuffer, PluginNotePorts};
use clack_host::events::Match;
use clack_host::events::event_types::*;
use clack_host::prelude::Pckn;

use crate::support::*;

/// A tenth of a cent, in semitones.
const IN_TUNE: f64 = 0.001;

fn note(key: u16, id: Option<u32>) -> Pckn {
    Pckn::new(0u16, 0u16, key, id.map_or(Match::All, Match::Specific))
}

/// The left channel once what was just sent has settled.
fn settled(track: &mut Track) -> Vec<f32> {
    track.play(RATE / 2)[0].split_off(RATE / 4)
}

fn sounds(track: &mut Track) -> bool {
    peak_db(&settled(track)) > -90.0
}

#[track_caller]
fn assert_pitch(track: &mut Track, key: f64) {
    let measured = pitch(&settled(track));
    assert!((measured - key).abs() < IN_TUNE, "{measured} is not {key}");
}

#[test]
fn a_note_starts_on_its_exact_sample() {
    let mut plugin = Plugin::playing("seed = 3\nenv1.attack = 0");
    let [left, _] = plugin.start().send(NoteOnEvent::new(301, note(60, None), 1.0)).play(512);
    assert_eq!(left.iter().position(|&sample| sample != 0.0), Some(301));
}

#[test]
fn the_pitch_wheel_bends_by_its_range_and_rests_in_tune() {
    let mut plugin = Plugin::playing(&format!("bend_range = 48\n{SINE}"));
    let mut track = plugin.start();
    assert_pitch(track.midi([0x90, 69, 100]), 69.0);
    assert_pitch(track.midi([0xe0, 127, 127]), 117.0);
    assert_pitch(track.midi([0xe0, 0, 64]), 69.0);
}

#[test]
fn the_note_port_announces_mpe() {
    let (mut plugin, mut buffer) = (Plugin::instrument(), NotePortInfoBuffer::new());
    let ports: PluginNotePorts = plugin.extension();
    let port = ports.get(&plugin.instance.plugin_handle(), 0, true, &mut buffer).unwrap();
    let dialects = NoteDialects::CLAP | NoteDialects::MIDI | NoteDialects::MIDI_MPE;
    assert_eq!(port.supported_dialects, dialects);
}

#[test]
fn a_tuning_message_arrives_as_sysex() {
    let mut plugin = Plugin::playing(SINE);
    // SAFETY: the bytes are static.
    #[allow(unsafe_code)]
    let message = unsafe { MidiSysExEvent::new(0, 0, TWO_SEMITONES_UP) };
    assert_pitch(plugin.start().send(message).midi([0x90, 69, 100]), 71.0);
}

#[test]
fn note_expressions_reach_the_note_with_their_id() {
    use NoteExpressionType::*;
    let route = "route1 = { from = 'timbre', to = 'layer1.tune', depth = 0.125 }";
    let mut plugin = Plugin::playing(&format!("{SINE}\n{route}"));
    let mut track = plugin.start();
    let express = |id, kind, value| NoteExpressionEvent::new(0, note(69, Some(id)), kind, value);
    track.send(NoteOnEvent::new(0, note(69, Some(1)), 1.0)).send(express(1, Brightness, 0.0));
    assert_pitch(track.send(express(1, Tuning, 3.5)).send(express(2, Tuning, -7.0)), 72.5);
    assert_pitch(track.send(express(1, Brightness, 1.0)), 84.5);

    let full = rms_db(&settled(&mut track));
    let half = rms_db(&settled(track.send(express(1, Volume, 0.5))));
    assert!((full - half - 6.02).abs() < 0.05);
    assert!(!sounds(track.send(express(1, Pan, 1.0))));
}

#[test]
fn the_wheel_and_both_pressures_move_their_routes() {
    for (source, message) in
        [("wheel", [0xb0, 1, 127]), ("pressure", [0xd0, 127, 0]), ("pressure", [0xa0, 69, 127])]
    {
        let route = format!("route1 = {{ from = '{source}', to = 'layer1.tune', depth = 0.125 }}");
        let mut plugin = Plugin::playing(&format!("{SINE}\n{route}"));
        assert_pitch(plugin.start().midi([0x90, 69, 100]).midi(message), 81.0);
    }
}

#[test]
fn overlapping_legato_leaves_no_note_stuck_with_or_without_ids() {
    for (first, second) in [(None, None), (Some(1), Some(2))] {
        let mut plugin = Plugin::playing(&format!("trigger = 'legato'\n{SINE}"));
        let mut track = plugin.start();
        assert_pitch(track.send(NoteOnEvent::new(0, note(69, first), 1.0)), 69.0);
        track.send(NoteOnEvent::new(0, note(72, second), 1.0));
        assert_pitch(track.send(NoteOffEvent::new(9, note(69, first), 0.0)), 72.0);
        assert!(!sounds(track.send(NoteOffEvent::new(0, note(72, second), 0.0))));
    }
}

#[test]
fn every_way_to_end_a_note_ends_it() {
    let endings: [fn(&mut Track) -> &mut Track; 6] = [
        |track| track.midi([0x90, 69, 0]),
        |track| track.midi([0xb0, 123, 0]),
        |track| track.midi([0xb0, 120, 0]),
        |track| track.send(NoteOnEvent::new(0, note(69, None), 0.0)),
        |track| track.send(NoteOffEvent::new(0, Pckn::match_all(), 0.0)),
        |track| track.send(NoteChokeEvent::new(0, note(69, None))),
    ];
    let mut plugin = Plugin::playing(SINE);
    let mut track = plugin.start();
    for (index, end) in endings.into_iter().enumerate() {
        assert!(sounds(track.midi([0x90, 69, 100])));
        assert!(!sounds(end(&mut track)), "ending {index}");
    }
}
