//! What a release promises to projects: the IDs of parameters, and the sound of stored state.
//!
//! A failure here means that someone's project would change. Add files and lines; never change one.

#[path = "../../../../synth/tests/sound/frozen/fingerprint.rs"]
mod fingerprint;

use crate::support::*;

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
    let saw = |period| (0..RATE).map(|frame| (frame % period) as f32 / 400.0 - 0.1).collect();
    assert_sounds_as(
        &plugin.start().process(&[80, 107].map(saw)),
        [0.004_466_5, -0.074_957_9, 0.059_667_8],
    );
}

/// Automation is stored by these numbers. VST3 uses the same ones.
#[test]
fn every_parameter_keeps_its_id() {
    let parameters = Plugin::effect().parameters();
    let present: Vec<_> = parameters.iter().map(|(name, id)| format!("{id} {name}")).collect();
    let frozen: Vec<_> = include_str!("ids.txt").lines().map(str::to_owned).collect();
    let lost: Vec<_> = frozen.iter().filter(|line| !present.contains(line)).collect();
    assert!(lost.is_empty(), "these have changed: {lost:#?}");
    let new: Vec<_> = present.into_iter().filter(|line| !frozen.contains(line)).collect();
    assert!(new.is_empty(), "add these lines:\n{}", new.join("\n"));
}
