use std::time::Duration;

use sough_synth::Source;

use crate::fixture::{Fixture, settled_output};

fn start(method: &str, seconds: u32, peak: f32) -> Fixture {
    let mut ui = pick(seconds, peak);
    ui.click(method);
    ui
}

/// Picks `seconds` of white noise that is uniform within plus and minus `peak`.
fn pick(seconds: u32, peak: f32) -> Fixture {
    pick_in(
        Fixture::new("name = 'Before'"),
        &["Browse presets", "Recordings and files"],
        seconds,
        peak,
    )
}

fn pick_in(mut ui: Fixture, way: &[&str], seconds: u32, peak: f32) -> Fixture {
    let sample_format = hound::SampleFormat::Float;
    let spec =
        hound::WavSpec { channels: 1, sample_rate: 48_000, bits_per_sample: 32, sample_format };
    let mut file = hound::WavWriter::create(ui.folder.path().join("Hiss.WAV"), spec).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    (0..48_000 * seconds)
        .for_each(|_| file.write_sample(peak * (2.0 * random.f32() - 1.0)).unwrap());
    file.finalize().unwrap();
    for label in [way, &["Hiss.WAV"]].concat() {
        ui.click(label);
    }
    while !ui.shows("Drag across") {
        ui.harness.step();
    }
    ui.harness.run_steps(2);
    ui
}

fn finish(ui: &mut Fixture) {
    while ui.shows("Cancel matching") {
        std::thread::sleep(Duration::from_millis(50));
        ui.harness.step();
    }
}

#[test]
fn a_recording_becomes_an_unsaved_sound_at_its_level_that_undo_takes_back() {
    for (method, source) in [
        ("Smooth curve", Source::Spectrum),
        ("Texture", Source::Texture),
        ("Grains", Source::Grains),
    ] {
        let mut ui = start(method, 4, 0.1);
        finish(&mut ui);
        let preset = ui.shared.sound.sound();
        assert_eq!((preset.title().as_str(), preset.first().patch.sources()[0]), ("Hiss", source));
        assert!(ui.shows("edited"));
        let output = settled_output(&mut ui.player());
        let power = output.iter().map(|sample| sample * sample).sum::<f32>() / output.len() as f32;
        // Uniform noise has a third of its peak's power. A sixth of it lies above 20 kHz.
        let error_db = 10.0 * (power / (0.01 / 3.0)).log10();
        assert!(error_db.abs() < 1.5, "{method}: {error_db} dB");
        ui.click("Undo");
        assert_eq!(ui.shared.sound.sound().title(), "Before");
    }
}

#[test]
fn canceling_leaves_the_sound() {
    let mut ui = start("Texture", 20, 0.1);
    assert!(ui.shows("Matching Hiss.WAV"));
    ui.click("Cancel matching");
    assert!(!ui.shows("Hiss") && !ui.shows("edited"));
}

#[test]
fn silence_is_refused_by_the_files_name() {
    let mut ui = start("Steady floor", 2, 0.0);
    finish(&mut ui);
    assert!(ui.shows("Cannot match Hiss.WAV") && !ui.shows("edited"));
}

#[test]
fn a_drag_across_the_waveform_chooses_the_part() {
    let mut ui = pick(8, 0.1);
    ui.drag("Waveform", egui::vec2(108.0, 0.0));
    assert!(ui.shows("From 4 s to 6 s"));
    ui.click("Grains");
    finish(&mut ui);
    assert!(ui.shows("Used 2.0 s of 2.0 s") && ui.shows("holds that audio"));
}

#[test]
fn a_layers_button_matches_into_that_layer_at_a_layers_level() {
    for method in ["Texture", "Grains", "Steady floor"] {
        let ui = Fixture::new(
            "name = 'Before'\nmode = 'drone'\nlayer1.level = -96\nlayer3.source = 'texture'",
        );
        let mut ui = pick_in(ui, &["Layer 3", "Match a recording"], 4, 0.01);
        ui.click(method);
        finish(&mut ui);
        assert_eq!(
            (ui.shared.sound.sound().title().as_str(), ui.value("layer1.source").as_str()),
            ("Before", "color")
        );
        assert_eq!(ui.reports.take(), ["dirty"]);
        let output = settled_output(&mut ui.player());
        let db =
            10.0 * (output.iter().map(|it| it * it).sum::<f32>() / output.len() as f32).log10();
        assert!((db + 20.0).abs() < 1.5, "{method}: {db} dBFS");
    }
}

#[test]
fn a_match_stays_with_its_part_when_a_part_is_removed() {
    for (removed, left) in [(1, Source::Texture), (2, Source::Color)] {
        let scene = "[[part]]\nfactory = 'pink'\n[[part]]\nlayer1.source = 'grains'";
        let mut ui = Fixture::new(scene);
        ui.click("Mixer");
        ui.click_at(ui.center("Edit part 2") - egui::vec2(200.0, 0.0));
        let mut ui = pick_in(ui, &["Match a recording"], 4, 0.1);
        for label in ["Texture", "Mixer", &format!("Remove part {removed}")] {
            ui.click(label);
        }
        finish(&mut ui);
        let sound = ui.shared.sound.sound();
        assert_eq!((sound.parts().len(), sound.first().patch.sources()[0]), (1, left));
        assert_ne!(sound.title(), "Hiss", "the match has replaced the whole sound");
    }
}
