//! Scala scales and keyboard maps.

use sough_synth::{Engine, Preset, Setup, Tuning};

use crate::support::*;

fn cents_of(scale: &str, keymap: Option<&str>, key: u8) -> Option<f64> {
    Tuning::from_scala(Some(scale), keymap)
        .unwrap()
        .semitones(key)
        .map(|semitones| 100.0 * f64::from(semitones))
}

#[test]
fn a_scale_loads_alike_however_it_is_saved() {
    for scale in [
        "Fifths\n2\n3/2\n2/1\n",
        "! a.scl\nFifths\n 2\n!\n 3/2 ! 1.5\n 2\n",
        "\n2\n3/2\n2/1",
        "! a.scl\n!\n\n 2\n!\n701.955 a fifth\n1200.\n\n\n",
        "\u{feff}! a.scl\r\nFifths\r\n2\r\n3 / 2\r\n2/1\r\n",
        "\n\n! \u{fffd}t\u{fffd}\nFifths\n\n2 notes\n\n3/2\t\n2/1 octave\n",
        "Fifths\r2\r3/2\r2/1\r",
        "12\n2\n30000000000/20000000000\n2/1\n",
    ] {
        near!(cents_of(scale, None, 61).unwrap(), 701.955, 1e-3, "{scale:?}");
        near!(cents_of(scale, None, 57).unwrap(), 701.955 - 2400.0, 1e-3, "{scale:?}");
    }
}

#[test]
fn thirteen_steps_to_a_twelfth_triple_the_frequency_and_travel_with_the_preset() {
    let steps: String =
        (1..13).map(|step| format!("{:.5}\n", 1901.955 * f64::from(step) / 13.0)).collect();
    let mut preset = Preset::default();
    preset.patch = patch("mode=keys source=orbit body=1");
    preset.set_scale(Some(&format!("Bohlen-Pierce \"\"\" \\\r\n13\n{steps}3/1\n"))).unwrap();
    let stored = Preset::from_toml(&preset.to_toml()).unwrap();
    assert_eq!(stored, preset);
    let mut engine = Engine::new(Setup::new(RATE), &stored.patch).unwrap();
    engine.play(on(73));
    near!(cents(pitch_hz(&mut engine), 3.0 * key_hz(60)), 0.0, 0.1, "key 73");
}

#[test]
fn a_keyboard_map_sets_the_reference_and_silences_keys() {
    let (scale, map) =
        ("Triad\n3\n5/4\n3/2\n2/1\n", Some("! size\n5\n0\n100\n60\n62\n432.0\n3\n0\nx\n1\n2\n"));
    let reference = cents(432.0, key_hz(60));
    near!(cents_of(scale, map, 62).unwrap(), reference, 1e-3, "the reference key");
    near!(cents_of(scale, map, 65).unwrap(), reference + cents(8.0, 5.0), 1e-3, "the next pattern");
    assert_eq!([61, 64, 102].map(|key| cents_of(scale, map, key)), [None; 3]);
}

#[test]
fn a_broken_tuning_names_its_line_and_what_would_be_right() {
    for (scale, map, message) in [
        ("A\n2\n3/0\n2/1", None, "line 3: expected degree 1 of 2"),
        ("A\n2\n-3/2\n2/1", None, "line 3"),
        ("A\n2\n701,955\n2/1", None, "701.955"),
        ("A\n3\n3/2\n2/1", None, "ends where degree 3 of 3"),
        ("A\n1\n3/2\n2/1", None, "line 4: the scale announces 1"),
        ("A\n99999999\n", None, "from 1 to 10000"),
        ("", None, "ends where a description"),
        (
            "A\n1\n2/1",
            Some("1\n0\n127\n60\n69\n0\n1\n0"),
            "line 6: expected the reference frequency",
        ),
        ("A\n1\n2/1", Some("1\n0\n127\n60\n69\n440\n1\nx"), "reference key 69"),
    ] {
        let error = Tuning::from_scala(Some(scale), map).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
