//! What a release promises to projects: the parameters' IDs and places, and the sound of stored state.
//!
//! A failure here means that someone's project would change. Add files and lines; never change one.

#[path = "../../../../synth/tests/sound/frozen/fingerprint.rs"]
mod fingerprint;

use crate::support::*;

const EFFECT_1: [f64; 3] = [0.004_466_5, -0.074_957_9, 0.059_667_8];

fn saws() -> Stereo {
    [80, 107].map(|period| (0..RATE).map(|frame| (frame % period) as f32 / 400.0 - 0.1).collect())
}

fn assert_sounds_as(audio: &Stereo, stored: [f64; 3]) {
    let made = fingerprint::fingerprint(&audio.concat());
    assert!(made.iter().zip(stored).all(|(made, stored)| (made - stored).abs() < 1e-5), "{made:?}");
}

#[test]
fn the_instruments_state_of_format_1_opens_whole_and_keeps_its_sound() {
    let mut plugin = Plugin::instrument();
    assert!(plugin.load(include_bytes!("instrument-1.clap-state")));
    assert_eq!(plugin.shown("Macro 1"), "0.7");
    let fields = &plugin.save_json()["fields"];
    assert_eq!(fields["window"], "1100x700");
    assert!(fields["preset"].as_str().unwrap().contains("Gusts"));
    let audio = plugin.start().midi([0x90, 57, 99]).midi([0x90, 66, 70]).play(RATE);
    assert_sounds_as(&audio, [-0.171_364_0, -0.012_916_2, -0.011_784_4]);
}

#[test]
fn the_effects_state_of_format_1_keeps_its_sound() {
    let mut plugin = Plugin::effect();
    assert!(plugin.load(include_bytes!("effect-1.clap-state")));
    assert_sounds_as(&plugin.start().process(&saws()), EFFECT_1);
}

#[test]
fn state_with_a_curve_a_texture_and_a_learned_controller_keeps_its_sound() {
    let mut plugin = Plugin::instrument();
    assert!(plugin.load(include_bytes!("sources-1.clap-state")));
    assert_eq!(plugin.shown("Layer 1 Source"), "texture");
    assert_eq!(plugin.save_json()["fields"]["zoom"], "1.25");
    // Controller 21 turns a macro, which a late route takes to one of the curve's sliders.
    let audio = plugin.start().midi([0xb0, 21, 100]).midi([0x90, 62, 99]).play(RATE);
    assert_sounds_as(&audio, [-0.127_842_8, 0.161_346_6, -0.293_779_7]);
}

#[test]
fn in_vst3_the_effects_state_of_format_1_keeps_its_sound() {
    let mut plugin = vst3::Vst3::effect();
    // CLAP's state is the same, after its length.
    plugin.load(&include_bytes!("effect-1.clap-state")[8..]);
    plugin = plugin.start();
    let mut audio = saws();
    let mut sides = audio.each_mut().map(|side| side.as_mut_ptr());
    plugin.process(RATE, &mut sides.clone(), &mut sides);
    assert_sounds_as(&audio, EFFECT_1);
}

/// Hosts store automation by these numbers, and Ardour by their places. VST3 has the same ones.
#[test]
fn every_parameter_keeps_its_id_and_its_place() {
    let lines = |mut plugin: Plugin| {
        Vec::from_iter(plugin.parameters().iter().map(|(name, id)| format!("{id} {name}")))
    };
    let mut frozen = Vec::from_iter(include_str!("ids.txt").lines());
    let effect = lines(Plugin::effect());
    assert_eq!(effect[..frozen.len()], frozen);
    assert!(
        effect.len() == frozen.len(),
        "add these lines:\n{}",
        effect[frozen.len()..].join("\n")
    );
    frozen.retain(|line| !line.ends_with(" Bypass"));
    assert_eq!(lines(Plugin::instrument()), frozen);
}
