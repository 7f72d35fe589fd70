use clack_extensions::params::ParamRescanFlags;
use clack_host::events::Event;
use clack_host::events::event_types::ParamValueEvent;
use serde_json::json;
use sough_synth::Sound;

use crate::support::*;

const FULL: &str = r#"
    name = "Quotes \" and ünïcode"
    macros = ["Gusts", "", "Distance"]
    layer1 = { source = "orbit", body = 1, filter = "low", cutoff = 4321.125 }
    route3 = { from = "mod2", via = "macro1", to = "layer1.pan", depth = 0.3 }
    tuning.scale = "Five equal steps\n5\n240.\n480.\n720.\n960.\n2/1\n"
"#;

fn stored_preset(plugin: &mut Plugin) -> Sound {
    Sound::from_toml(plugin.save_json()["fields"]["preset"].as_str().unwrap()).unwrap()
}

#[test]
fn state_restores_the_seed_routes_names_tuning_and_sound() {
    let (mut first, mut second) = (Plugin::playing(FULL), Plugin::instrument());
    first.set("Macro 1", "0.7");
    assert!(second.load(&first.save()));
    assert_eq!(second.save(), first.save());

    let mut expected = Sound::from_toml(FULL).unwrap();
    expected.parts_mut()[0].patch.set_text("macro1", "0.7").unwrap();
    expected.set_seed(first.shown("Seed").parse().unwrap());
    assert_eq!(stored_preset(&mut second), expected);

    let [a, b] = [first, second].map(|mut plugin| plugin.start().midi([0x90, 66, 99]).play(RATE));
    assert_eq!(a, b);
    assert!((pitch(&b[0]) - 74.4).abs() < 0.01, "six steps of 240 cents");
}

#[test]
fn after_loading_during_playback_the_host_and_the_sound_agree() {
    let mut plugin = Plugin::playing("layer2.source = 'dust'");
    let mut track = plugin.start();
    track.play(512);
    plugin.take_rescans();
    plugin.load_preset(FULL);
    assert_eq!(plugin.take_rescans(), ParamRescanFlags::VALUES | ParamRescanFlags::INFO);
    assert_eq!(plugin.shown("Layer 1 Cutoff"), "4.32 kHz");
    assert_eq!(plugin.shown("Layer 2 Source"), "off");
    assert!((pitch(&track.midi([0x90, 66, 99]).play(RATE)[0][RATE / 2..]) - 74.4).abs() < 0.01);
}

#[test]
fn a_preset_without_a_seed_keeps_that_of_the_instance() {
    let mut plugin = Plugin::instrument();
    let seed = stored_preset(&mut plugin).seed();
    assert_ne!(seed, 0);
    plugin.load_preset(FULL);
    assert_eq!(stored_preset(&mut plugin).seed(), seed);
    assert_eq!(plugin.shown("Seed"), seed.to_string());
}

#[test]
fn newer_or_unreadable_state_changes_nothing() {
    let mut plugin = Plugin::playing(FULL);
    let before = plugin.save();
    let other = Plugin::playing("volume = -12\nseed = 9").save_json();
    for preset in [
        json!("format = 3\nvolume = -12"),
        json!("volume = -12\nlayer1.source = 'theremin'"),
        json!("volume = -12\ntuning.scale = 'no scale'"),
        json!(""),
        json!(7),
    ] {
        let mut state = other.clone();
        state["fields"]["preset"] = preset;
        plugin.load_json(&state);
        assert_eq!(plugin.save(), before, "{state}");
    }
    plugin.load_json(&json!({ "params": other["params"], "fields": {} }));
    assert_eq!(plugin.save(), before);
}

#[test]
fn a_project_from_a_newer_sough_keeps_its_state_until_another_sound_is_chosen() {
    let newer = json!({ "version": "10.0.0", "params": { "volume": { "f64": 1 } } });
    let (mut reopened, mut in_use) = (Plugin::instrument(), Plugin::playing(FULL));
    let before = in_use.save();
    reopened.set("Macro 2", "0.2");
    [&mut reopened, &mut in_use].into_iter().for_each(|plugin| _ = plugin.load_json(&newer));
    assert_eq!(in_use.save(), before);
    // Hosts restore the parameters' values by themselves too.
    reopened.set("Macro 1", "0.7");
    assert_eq!(reopened.save_json(), newer);
    reopened.load(&before);
    assert_eq!(reopened.save(), before);
}

#[test]
fn damaged_state_loads_whole_or_not_at_all() {
    let good = Plugin::playing(&format!("seed = 9\n{FULL}")).save();
    let (mut plugin, mut random) = (Plugin::instrument(), fastrand::Rng::with_seed(2));
    let (blank, mut refused) = (plugin.save(), 0);
    for round in 0..120 {
        let mut damaged = good.clone();
        // Every other round aims at the end, where the preset lies.
        let place = random.usize(if round % 2 == 0 { 0 } else { good.len() - 400 }..good.len());
        match round % 3 {
            0 => damaged.truncate(place),
            _ => damaged[place] ^= 1 << random.u8(..8),
        }
        plugin.load(&blank);
        plugin.load(&damaged);
        if plugin.save() == blank {
            refused += 1;
            continue;
        }
        let state: serde_json::Value = serde_json::from_slice(&damaged[8..]).unwrap();
        let whole = Sound::from_toml(state["fields"]["preset"].as_str().unwrap()).unwrap();
        assert_eq!(stored_preset(&mut plugin), whole);
        assert_eq!(plugin.shown("Seed"), whole.seed().to_string());
    }
    assert!((40..120).contains(&refused), "both outcomes are tried: {refused}");
}

#[test]
fn learned_controllers_and_the_zoom_travel_with_the_project() {
    let fields = json!({ "preset": SINE, "midi_map": "volume=21", "zoom": "1.5" });
    let (mut first, mut second) = (Plugin::instrument(), Plugin::instrument());
    first.load_json(&json!({ "params": {}, "fields": fields }));
    second.load(&first.save());
    assert_eq!(second.save_json()["fields"]["zoom"], "1.5");

    let mut track = second.start();
    track.midi([0xb0, 21, 127]).play(512);
    assert_eq!(second.shown("Volume"), "24 dB");
    assert_eq!(track.reported, [ParamValueEvent::TYPE_ID], "the host hears of it");
}
