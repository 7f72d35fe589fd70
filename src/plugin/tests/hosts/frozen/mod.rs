//! What a release promises to projects: the IDs of parameters, and the sound of stored state
//! and of what the app remembers.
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

/// The first sound pulses with the stored tempo.
#[cfg(all(target_os = "linux", feature = "app"))]
#[test]
fn the_apps_settings_and_its_last_mix_keep_their_sound() {
    use crate::app::{FILE_DEVICE, left_channel, start};

    let studio = servers::Studio::new(FILE_DEVICE);
    let folder = studio.path(".config/sough");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("app.toml"), include_str!("app-1.toml")).unwrap();
    std::fs::write(folder.join("last-sound.toml"), include_str!("last-sound-1.toml")).unwrap();
    assert!(start(&studio, "--no-window -d 4").wait().success());
    let left = left_channel(&studio, f32::from_le_bytes);
    // These lie between the two fades.
    let seconds = [1, 2].map(|second| left[second * RATE..][..RATE].to_vec());
    assert_sounds_as(&seconds, [-0.124_352_6, 0.026_174_6, -0.032_556_0]);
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
