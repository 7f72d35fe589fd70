use clack_host::events::event_types::{ParamModEvent, ParamValueEvent};
use clack_host::prelude::Pckn;
use sough_synth::{LAYERS, MAX_PARTS, Param, ROUTES};

use crate::support::*;

const PINK: &str = "mode = 'drone'\nseed = 7";

#[test]
fn the_host_sees_every_key_in_words_but_not_the_ends_of_routes() {
    let names: Vec<String> = Plugin::instrument().parameters().into_iter().map(|it| it.0).collect();
    for name in ["Layer 1 Slope", "Layer 3 Low Cut", "Mod 4 Rate", "Route 12 Depth", "Space Mix"] {
        assert!(names.iter().any(|other| other == name), "{name}");
    }
    // The scene adds its volume, its macros, `dry` and `duck`, and a level for each part.
    assert_eq!(names.len(), Param::all().len() - 3 * ROUTES - 2 * LAYERS + 11 + MAX_PARTS);
}

#[test]
fn typed_values_come_back_with_their_units() {
    let mut plugin = Plugin::instrument();
    for (name, typed, shown) in [
        ("Layer 1 Cutoff", "1.2k", "1.2 kHz"),
        ("Layer 1 Slope", "-4.5", "-4.5 dB/oct"),
        ("Layer 2 Filter", "Band", "band"),
        ("Env 1 Attack", "250 ms", "250 ms"),
        ("Layer 1 Wideband", "on", "on"),
        ("Seed", "999998", "999998"),
    ] {
        plugin.set(name, typed);
        assert_eq!(plugin.shown(name), shown);
    }
    assert!(plugin.typed(0, "Volume", "loud").is_none());
}

#[test]
fn automation_starts_on_its_exact_sample() {
    let steady = Plugin::playing(PINK).start().play(2048);
    // Off the engine's control ticks, to which a block's start would be rounded.
    let automated = |frame: usize, split: usize| {
        let mut plugin = Plugin::playing(PINK);
        let change = plugin.typed((frame - split) as u32, "Volume", "-20").unwrap();
        let mut track = plugin.start();
        let [mut left, _] = track.play(split);
        left.extend(&track.send(change).play(2048 - split)[0]);
        left
    };
    let within_a_block = automated(301, 0);
    assert_eq!(within_a_block[..301], steady[0][..301]);
    assert_ne!(within_a_block[301..400], steady[0][301..400]);
    assert_eq!(within_a_block, automated(301, 301));
}

#[test]
fn a_hosts_own_modulation_is_heard_but_not_saved() {
    let mut plugin = Plugin::playing(PINK);
    let (before, volume) = (plugin.save_json(), plugin.id("Volume"));
    let steady = Plugin::playing(PINK).start().play(RATE);
    // A tenth of the travel from -96 to 24 dB.
    let moved =
        plugin.start().send(ParamModEvent::new(0, volume, Pckn::match_all(), -0.1)).play(RATE);
    let change = rms_db(&moved[0][RATE / 2..]) - rms_db(&steady[0][RATE / 2..]);
    assert!((change + 12.0).abs() < 0.01, "{change}");
    assert_eq!(plugin.save_json(), before);
}

#[test]
fn a_change_is_kept_while_a_hosts_modulator_pins_the_knob_at_its_end() {
    let mut plugin = Plugin::playing(PINK);
    let (volume, change) = (plugin.id("Volume"), plugin.typed(9, "Volume", "-12").unwrap());
    let modulation = |amount| ParamModEvent::new(0, volume, Pckn::match_all(), amount);
    let mut track = plugin.start();
    track.send(modulation(-1.0)).send(change).play(512);
    let released = track.send(modulation(0.0)).play(RATE - 512);
    assert_eq!(plugin.shown("Volume"), "-12 dB");
    let steady = Plugin::playing(PINK).start().play(RATE);
    let change = rms_db(&released[0][RATE / 2 - 512..]) - rms_db(&steady[0][RATE / 2..]);
    assert!((change + 12.0).abs() < 0.01, "{change}");
}

#[test]
fn macros_go_by_the_presets_names_unless_one_is_blank_or_taken() {
    let mut plugin = Plugin::playing("macros = ['Gusts', '', 'Volume', 'gusts']");
    let parameters = plugin.parameters();
    let titles = [1, 2, 3, 4].map(|number| {
        let id = plugin.id(&format!("Macro {number}"));
        &parameters.iter().find(|parameter| parameter.1 == id).unwrap().0
    });
    assert_eq!(titles, ["Gusts", "Macro 2", "Volume (Macro 3)", "gusts (Macro 4)"]);
}

#[test]
fn any_automation_of_any_parameter_stays_finite_and_allocates_nothing() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut plugin = Plugin::effect();
    plugin.set("Seed", "1");
    let (ranges, mut track) = (plugin.ranges(), plugin.start());
    for _ in 0..1500 {
        let (id, top) = ranges[random.usize(..ranges.len())];
        // Most choices lie low in their range, and a host may pass its end.
        let value = random.f64() * random.f64() * 1.2 * top;
        track.midi([random.u8(0x80..0xf0), random.u8(..128), random.u8(..128)]);
        track.send(ParamValueEvent::new(random.u32(..64), id, Pckn::match_all(), value));
        assert!(peak_db(&track.play(64).concat()) <= 6.03);
        plugin.instance.call_on_main_thread_callback();
    }
}
