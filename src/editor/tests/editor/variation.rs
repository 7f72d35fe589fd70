use std::time::Duration;

use egui::accesskit::Toggled;
use egui_kittest::kittest::{NodeT, Queryable};
use sough_synth::{Engine, Setup, Sound};

use crate::fixture::Fixture;

/// Nothing makes up for this filter, so its cutoff and its resonance both move the level.
const FILTERED: &str = "mode = 'drone'
    layer1 = { slope = 0, filter = 'band', cutoff = 800, resonance = 0.5, level = -3 }";

/// The button is lit while the editor works.
fn finish(ui: &mut Fixture) {
    while ui.harness.get_by_label("Vary").accesskit_node().toggled() == Some(Toggled::True) {
        std::thread::sleep(Duration::from_millis(10));
        ui.harness.step();
    }
}

/// Of the first 10 s.
fn energy_db(preset: &Sound) -> f64 {
    let [mut left, mut right] = [(); 2].map(|()| vec![0.0; 480_000]);
    Engine::new(Setup::new(48_000.0), &preset.first().patch).unwrap().render(&mut left, &mut right);
    10.0 * left.iter().chain(&right).map(|&it| f64::from(it).powi(2)).sum::<f64>().log10()
}

#[test]
fn vary_gives_another_sound_each_time_at_the_same_level_and_can_be_undone() {
    let mut ui = Fixture::new(FILTERED);
    let before = ui.shared.sound.sound();
    let mut sounds = vec![before.clone()];
    for is_strong in [false, true, true] {
        if is_strong {
            ui.right_click("Vary");
        }
        ui.click(if is_strong { "Strongly" } else { "Vary" });
        finish(&mut ui);
        let varied = ui.shared.sound.sound();
        assert!(!sounds.contains(&varied));
        assert_eq!(ui.number("layer1.level"), -3.0);
        // The trim is rounded to a tenth of a dB.
        let change_db = energy_db(&varied) - energy_db(&before);
        assert!(change_db.abs() < 0.051, "{change_db} dB");
        sounds.push(varied);
        ui.click("Undo");
        assert_eq!(ui.shared.sound.sound(), before);
    }
}

#[test]
fn an_effect_or_a_silent_sound_keeps_its_volume() {
    for source in ["input", "off"] {
        let mut ui = Fixture::new(&format!(
            "mode = 'drone'\nspace.mix = 0.4\nlayer1 = {{ source = '{source}', cutoff = 800 }}"
        ));
        ui.click("Vary");
        finish(&mut ui);
        assert!(ui.number("space.mix") != 0.4 && ui.number("volume") == 0.0, "{source}");
    }
}

#[test]
fn a_variation_never_lands_on_a_sound_that_was_loaded_after_it_began() {
    let mut ui = Fixture::new(FILTERED);
    ui.click("Vary");
    let other = Sound::from_toml("seed = 4\nlayer1.cutoff = 99").unwrap();
    ui.shared.load(&other, false);
    finish(&mut ui);
    assert_eq!(ui.shared.sound.sound(), other);
}
