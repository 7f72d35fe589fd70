//! Scala scales, keyboard maps and MIDI's tuning messages.

use sough_synth::{Engine, Part, Setup, Tuning};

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
        "Fifths\n2;notes\n3/2;fifth\n2//octave\n",
        "\n2;notes\n701.955cents\n1200.c\n",
        "Fifths\n2\n3/2(1.5)\n2/1,octave\n",
        "Fifths\n2\n701.955 // 3/2\n2/1.\n",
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
    let mut preset = Part::default();
    preset.patch = patch("mode=keys source=orbit body=1");
    preset.set_scale(Some(&format!("Bohlen-Pierce \"\"\" \\\r\n13\n{steps}3/1\n"))).unwrap();
    let stored = reread(&preset);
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
        ("A\n2\n7\\12\n2/1", None, "line 3"),
        ("A\n2\n700cents\n2/1", None, "line 3"),
        ("A\n2\n3/2.5\n2/1", None, "line 3"),
        ("A\n2\n3/-2\n2/1", None, "line 3"),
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

/// Plays messages that are written in hexadecimal, with commas between them.
fn send(engine: &mut Engine, messages: &str) {
    for message in messages.split(',') {
        let bytes = message.split_whitespace().map(|byte| u8::from_str_radix(byte, 16).unwrap());
        engine.play_midi(&bytes.collect::<Vec<_>>());
    }
    left(engine, 9600);
}

/// The cents above 440 Hz that a sine ends up at.
fn cents_after(mode: &str, steps: &[&str]) -> f64 {
    let mut engine = engine(&format!("mode={mode} source=orbit body=1"), RATE);
    steps.iter().for_each(|messages| send(&mut engine, messages));
    cents(pitch_hz(&mut engine), 440.0)
}

const A4: &str = "90 45 7f";

/// Messages, the cents by which they move key 69 of the first channel, and whether they move it
/// while it sounds.
fn tuning_messages() -> Vec<(String, f64, bool)> {
    let rpn = |number: u8, data: &str| format!("b0 65 00, b0 64 {number:02x}, {data}");
    let octave = |rest: &str, a: &str| format!("{} {a} {rest} {rest}", [rest; 9].join(" "));
    let (bytes, words, name) = (octave("40", "32"), octave("40 00", "50 00"), "20 ".repeat(16));
    let keys = format!("{} 47 20 00 {}", "7f 7f 7f ".repeat(69), "00 00 00 ".repeat(58));
    let second = "f0 7f 7f 08 02 02 01 45 46 00 00 f7";
    vec![
        (rpn(0, "b0 06 02, b0 26 32, e0 7f 7f"), 250.0, true),
        (rpn(0, "b0 06 02, b0 26 32, b0 06 03, b0 61 00, e0 7f 7f"), 299.0, true),
        (rpn(1, "b0 06 60, b0 26 00"), 50.0, true),
        (rpn(1, "b0 06 3f, b0 26 40, b0 79 00"), -100.0 * 64.0 / 8192.0, true),
        (rpn(2, "b0 06 42, b0 26 7f"), 200.0, true),
        (rpn(2, "b0 60 00"), 100.0, true),
        (rpn(2, "b0 63 01, b0 62 08, b0 06 42"), 0.0, true),
        ("b1 65 00, b1 64 02, b1 06 42".into(), 0.0, true),
        ("f0 7f 7f 04 03 00 20 f7".into(), -50.0, true),
        ("f0 7f 10 04 04 00 3d f7, f0 7f 10 04 03 00 60".into(), -250.0, true),
        ("f0 7f 7f 08 02 00 02 3c 00 00 00 45 46 40 00 f7".into(), 150.0, true),
        ("f0 7f 7f 08 02 00 01 45 7f 7f 7f f7".into(), 0.0, true),
        ("f0 7f 7f 08 07 00 00 01 45 44 00 00 f7".into(), -100.0, true),
        ("f0 7e 7f 08 07 00 00 01 45 44 00 00 f7".into(), -100.0, false),
        (second.into(), 0.0, true),
        (format!("{second}, {}", rpn(3, "b0 06 02")), 100.0, false),
        (format!("f0 7e 7f 08 01 00 {name} {keys} 00 f7"), 225.0, false),
        (
            format!(
                "f0 7e 7f 08 04 01 05 {name} {keys} 00 f7, {}, {}",
                rpn(4, "b0 06 01"),
                rpn(3, "b0 06 05")
            ),
            225.0,
            false,
        ),
        (format!("f0 7e 7f 08 05 00 00 {name} {bytes} 00 f7"), -14.0, false),
        (format!("f0 7e 7f 08 06 00 00 {name} {words} 00 f7"), 25.0, false),
        (format!("f0 7f 7f 08 08 00 00 01 {bytes} f7"), -14.0, true),
        (format!("f0 7f 7f 08 08 03 7f 7e {bytes} f7"), 0.0, true),
        (format!("f0 7e 7f 08 09 03 7f 7f {words} f7"), 25.0, false),
        ("f0 41 10 42 12 40 00 00 00 04 04 0f 29 f7".into(), 7.9, true),
        ("f0 41 10 42 12 40 00 05 41 7a f7".into(), 100.0, true),
        (format!("f0 41 10 42 12 40 11 40 {bytes} 7d f7"), -14.0, false),
        ("f0 43 10 4c 00 00 00 00 03 09 0c f7".into(), -10.0, true),
        ("f0 43 10 4c 00 00 06 3e f7".into(), -200.0, true),
        ("f0 43 10 4c 08 00 4a 4a f7".into(), 10.0, false),
    ]
}

#[test]
fn tuning_messages_give_the_pitch_of_their_standard() {
    for (messages, wanted, is_real_time) in tuning_messages() {
        for mode in ["keys", "drone"] {
            near!(cents_after(mode, &[&messages, A4]), wanted, 0.1, "{mode} after {messages}");
            let wanted = if is_real_time { wanted } else { 0.0 };
            near!(cents_after(mode, &[A4, &messages]), wanted, 0.1, "{mode} before {messages}");
        }
    }
}

#[test]
fn a_gm_gs_or_xg_reset_restores_the_pitch() {
    let all: Vec<_> = tuning_messages().into_iter().map(|(messages, ..)| messages).collect();
    let all = all.join(",");
    assert!(cents_after("keys", &[&all, A4]).abs() > 10.0);
    for reset in [
        "f0 7e 7f 09 01 f7",
        "f0 7e 7f 09 03 f7",
        "f0 41 10 42 12 40 00 7f 00 41 f7",
        "f0 43 10 4c 00 00 7e 00 f7",
    ] {
        near!(cents_after("keys", &[&all, reset, A4]), 0.0, 0.1, "after {reset}");
        near!(cents_after("keys", &[&all, A4, reset]), 0.0, 0.1, "before {reset}");
    }
}

#[test]
fn messages_that_are_cut_short_or_garbled_leave_an_engine_that_a_reset_puts_right() {
    let mut engine = engine("mode=keys source=orbit body=1", RATE);
    for (messages, ..) in tuning_messages() {
        let words = messages.split(',').next().unwrap().split_whitespace();
        let whole: Vec<_> = words.map(|byte| u8::from_str_radix(byte, 16).unwrap()).collect();
        (0..whole.len()).for_each(|length| engine.play_midi(&whole[..length]));
        for place in 1..whole.len().min(9) {
            let mut garbled = whole.clone();
            for byte in 0..=u8::MAX {
                garbled[place] = byte;
                engine.play_midi(&garbled);
            }
        }
    }
    send(&mut engine, &format!("f0 7e 7f 09 01 f7, {A4}"));
    near!(cents(pitch_hz(&mut engine), 440.0), 0.0, 0.1, "after the reset");
}
