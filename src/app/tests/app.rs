//! `sough-app` on an ALSA file device, a JACK server with the dummy driver, and Xvfb.

#![cfg(target_os = "linux")]
// The plugins' tests use the rest of these modules.
#![allow(dead_code)]

#[path = "../../synth/tests/sound/frozen/fingerprint.rs"]
mod fingerprint;
#[path = "../../plugin/tests/hosts/support/measure.rs"]
mod measure;
#[path = "../../plugin/tests/hosts/support/screen.rs"]
mod screen;
#[path = "../../plugin/tests/hosts/support/servers.rs"]
mod servers;

use measure::*;
use servers::{Process, Studio, wait_for};
use sough_analysis::{Spectrum, audible, power_law};
use sough_synth::{Global, ParamId, Sound};

const APP: &str = env!("CARGO_BIN_EXE_sough-app");
/// Takes any format at any rate, as fast as it is given.
const FILE_DEVICE: &str =
    "pcm.default { type file; file \"HOME/out.raw\"; slave.pcm { type null } }";
const INTEGER_DEVICE: &str = "pcm.whole { type linear; hint.description \"Whole numbers\"
    slave { format S16_LE; pcm { type file; file \"HOME/out.raw\"; slave.pcm { type null } } } }";

fn start(studio: &Studio, words: &str) -> Process {
    studio.start(APP, words, "app.log")
}

fn wait_for_log(studio: &Studio, words: &str, times: usize) {
    wait_for(words, || (studio.read("app.log").matches(words).count() >= times).then_some(()));
}

fn left_channel<const N: usize>(studio: &Studio, decode: fn([u8; N]) -> f32) -> Vec<f32> {
    let bytes = std::fs::read(studio.path("out.raw")).unwrap();
    bytes.as_chunks().0.iter().step_by(2).copied().map(decode).collect()
}

fn connect(studio: &Studio, from: &str, to: &str) {
    wait_for(to, || {
        studio.ask("jack_connect", &format!("{from} {to}"));
        studio.ask("jack_lsp", &format!("-c {from}")).filter(|links| links.contains(to))
    });
}

fn record_jack(studio: &Studio, seconds: usize) -> Vec<f32> {
    let words = format!("-f out.wav -d {seconds} -b 32 -B 1000000 Sough:left");
    wait_for("a recording", || studio.ask("jack_rec", &words));
    let samples = hound::WavReader::open(studio.path("out.wav")).unwrap().into_samples::<i32>();
    samples.map(|sample| sample.unwrap() as f32 / 2f32.powi(31)).collect()
}

/// Within the colors' own 0.1 dB, beyond the scatter that so short a recording has.
#[track_caller]
fn assert_color(samples: &[f32], slope: f64) {
    let spectrum = Spectrum::of(samples, RATE as f64).unwrap();
    let error = |slope| spectrum.compare(audible(RATE as f64), power_law(slope)).unwrap().error_db;
    assert!(error(slope) < 0.1 && error(slope + 1.0) > 1.0, "{} dB", error(slope));
}

#[test]
fn through_alsa_it_fades_in_plays_its_color_and_fades_out_on_the_timer() {
    let studio = Studio::new(FILE_DEVICE);
    assert!(start(&studio, "white --no-window -d 16s --set seed=1").wait().success());
    let left = left_channel(&studio, f32::from_le_bytes);
    let level = |from: f64, to: f64| rms_db(&left[(from * 48e3) as usize..(to * 48e3) as usize]);
    assert!(level(0.0, 0.1) < -60.0 && level(15.6, 16.0) < -60.0);
    assert!((level(1.0, 12.0) + 20.0).abs() < 0.1);
    assert!(left[16 * RATE + 1..].iter().all(|&sample| sample == 0.0));
    assert_color(&left[RATE..12 * RATE], 0.0);
}

#[test]
fn a_device_with_only_integers_and_any_rate_is_listed_and_plays_at_48_khz() {
    let studio = Studio::new(INTEGER_DEVICE);
    assert!(studio.ask(APP, "--list-devices").unwrap().contains("whole  Whole numbers"));
    assert!(start(&studio, "pink --no-window -d 8 --device whole --set seed=1").wait().success());
    assert!(studio.read("app.log").contains("at 48000 Hz"));
    let left = left_channel(&studio, |bytes| f32::from(i16::from_le_bytes(bytes)) / 32_768.0);
    assert_color(&left[RATE..6 * RATE], -3.01);
}

#[test]
fn what_cannot_be_played_gets_one_plain_line() {
    let studio = Studio::new("");
    for (words, code, message) in [
        ("pink --no-window", 1, "no sound device was found"),
        ("pink --no-window --device jack", 1, "no JACK server is running"),
        ("pink --no-window --device attic", 1, "no sound device is called `attic`"),
        ("pink", 1, "--no-window plays without one"),
        ("pink --midi-in attic", 2, "no MIDI input is called `attic`"),
        ("pnik", 2, "did you mean `pink`"),
        ("pink --set layer1.slope=9", 2, "-6.02 to 6.02"),
    ] {
        assert_eq!(start(&studio, words).wait().code(), Some(code), "{words}");
        let log = studio.read("app.log");
        assert!(log.contains(message) && log.lines().count() == 1, "{words}: {log}");
    }
}

#[test]
#[ignore = "needs a JACK server"]
fn through_jack_a_midi_note_has_its_pitch_and_controllers_come_out() {
    let studio = Studio::new("").with_jack();
    let _server = studio.start_jack();
    std::fs::write(studio.path("sine.toml"), format!("mod1.cc = 21\n{SINE}")).unwrap();
    let _app = start(&studio, "sine.toml --no-window");
    wait_for_log(&studio, "Playing through JACK", 1);
    let _dump = studio.start("stdbuf", "-oL jack_midi_dump dump", "dump.log");
    connect(&studio, "Sough:midi_out", "dump:input");
    let _keys = studio.start("jack_midiseq", "keys 48000 0 57 47999", "keys.log");
    connect(&studio, "keys:out", "Sough:midi_in");

    let recording = record_jack(&studio, 3);
    // The note starts anew each second. One of these two stretches lies within a single note.
    let errors = [4, 6]
        .map(|tenths| (pitch(&recording[RATE + tenths * RATE / 5..][..RATE / 3]) - 57.0).abs());
    assert!(errors[0].min(errors[1]) < 0.001, "{errors:?}");
    assert!(studio.read("dump.log").contains("b0 15"));
}

#[test]
#[ignore = "needs a JACK server"]
fn through_jack_it_plays_its_color_and_outlives_a_hangup_and_the_server_with_one_message() {
    let studio = Studio::new("").with_jack();
    let mut server = studio.start_jack();
    let mut app =
        studio.start("nohup", &format!("{APP} brown --no-window --set seed=1"), "app.log");
    wait_for_log(&studio, "Playing through JACK", 1);
    app.signal("HUP");
    let links = wait_for("the links", || studio.ask("jack_lsp", "-c Sough:right"));
    assert!(links.contains("system:playback_2"));
    assert_color(&record_jack(&studio, 3)[RATE..], -6.02);

    server.stop();
    wait_for_log(&studio, "No sound", 1);
    server = studio.start_jack();
    wait_for_log(&studio, "Playing through JACK", 2);
    server.stop();
    assert_eq!(app.wait().code(), Some(1));
    let log = studio.read("app.log");
    let openings: Vec<&str> = log.lines().map(|line| &line[..5]).collect();
    assert_eq!(openings, ["Playi", "No so", "Playi", "No so", "error"], "{log}");
}

#[test]
#[ignore = "needs Xvfb"]
fn the_window_opens_without_a_device_takes_the_mouse_and_reopens_as_it_was_when_killed() {
    let studio = Studio::new("").with_screen();
    let open = |words| {
        let app = start(&studio, words);
        let found =
            wait_for("the window", || studio.ask("xdotool", "search --onlyvisible --name Sough"));
        wait_for_log(&studio, "no sound device was found", 1);
        (app, found.trim().to_owned())
    };
    let saved = || Sound::from_toml(&studio.read(".config/sough/last-sound.toml")).unwrap();
    let screen = screen::Screen::connect(studio.display());

    let (mut app, window) = open("brown");
    studio.ask("xdotool", &format!("windowmove {window} 0 0")).unwrap();
    wait_for("the editor", || screen.shows_panel([1156, 598]).then_some(()));
    studio.ask("xdotool", &format!("windowsize {window} 1100 600")).unwrap();
    wait_for("the new size", || (!screen.shows_panel([1156, 598])).then_some(()));
    // The volume knob lies in the lower right corner. A fifth of its travel is 24 dB.
    screen.turn_knob_down([1056, 558], || ());
    let is_turned = |sound: &Sound| sound.get(ParamId::from(Global::Volume)).round() == -24.0;
    let first = wait_for("the sound to be saved", || Some(saved()).filter(is_turned));
    wait_for("the settings", || studio.read(".config/sough/app.toml").find("edited = true"));
    app.signal("KILL");
    app.wait();

    let (mut app, window) = open("");
    assert!(
        studio.ask("xdotool", &format!("getwindowgeometry {window}")).unwrap().contains("1100x600")
    );
    assert!(app.stop().success());
    assert_eq!(saved(), first);
    assert!(studio.read(".config/sough/app.toml").contains("edited = true"));

    assert!(open("pink").0.stop().success());
    let kept = studio.read(".config/sough/previous-last-sound.toml");
    assert_eq!(Sound::from_toml(&kept).unwrap(), first);
}

/// The first sound pulses with the stored tempo.
#[test]
fn stored_settings_and_the_last_mix_keep_their_sound() {
    let studio = Studio::new(FILE_DEVICE);
    let folder = studio.path(".config/sough");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("app.toml"), include_str!("frozen/app-1.toml")).unwrap();
    std::fs::write(folder.join("last-sound.toml"), include_str!("frozen/last-sound-1.toml"))
        .unwrap();
    assert!(start(&studio, "--no-window -d 4").wait().success());
    // These two seconds lie between the fades.
    let made = fingerprint::fingerprint(&left_channel(&studio, f32::from_le_bytes)[RATE..3 * RATE]);
    let stored = [-0.124_352_6, 0.026_174_6, -0.032_556_0];
    assert!(made.iter().zip(stored).all(|(made, stored)| (made - stored).abs() < 1e-5), "{made:?}");
}

#[test]
fn only_a_sound_with_unsaved_changes_replaces_the_kept_copy() {
    let studio = Studio::new("");
    let (folder, scene) = (studio.path(".config/sough"), include_str!("frozen/last-sound-1.toml"));
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("last-sound.toml"), scene).unwrap();
    std::fs::write(folder.join("previous-last-sound.toml"), "volume = -3").unwrap();
    for (is_edited, kept) in [(false, "volume = -3"), (true, scene)] {
        std::fs::write(folder.join("app.toml"), format!("edited = {is_edited}")).unwrap();
        start(&studio, "pink").wait();
        assert_eq!(studio.read(".config/sough/previous-last-sound.toml"), kept);
    }
}
