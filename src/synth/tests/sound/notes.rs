//! Voices, envelopes and MIDI.

use sough_synth::{Engine, Event, Expression, NoteRef};

use crate::support::*;

fn keys(settings: &str) -> Engine {
    engine(&format!("mode=keys source=orbit body=1 low_cut=0 env1.release=0.01 {settings}"), RATE)
}

fn midi(engine: &mut Engine, messages: &[&[u8]]) {
    messages.iter().for_each(|bytes| engine.play(Event::from_midi(bytes).unwrap()));
    left(engine, 9600);
}

fn numbered(key: u8, id: i32) -> NoteRef {
    NoteRef { id: Some(id), ..NoteRef::key(key) }
}

#[test]
fn a_note_starts_on_its_exact_frame() {
    for (source, rate) in [("color", RATE), ("color", 192_000.0), ("line", RATE), ("orbit", RATE)] {
        for frame in [0, 1, 63, 64, 1000] {
            let mut engine = engine(&format!("mode=keys source={source} env1.attack=0"), rate);
            assert_eq!(peak(&left(&mut engine, frame)), 0.0);
            engine.play(on(60));
            assert_ne!(left(&mut engine, 1)[0], 0.0, "{source} at {frame}");
        }
    }
}

#[test]
fn a_straight_envelope_follows_its_times() {
    let mut engine = engine(
        "mode=keys source=input low_cut=0 env1.attack=0.1 env1.decay=0.2 env1.sustain=0.5 env1.release=0.4 env1.bend=0",
        RATE,
    );
    let (mut audio, mut right) = (vec![1.0; 48_000], vec![1.0; 48_000]);
    engine.play(on(60));
    engine.process(&mut audio[..24_007], &mut right[..24_007]);
    engine.play(off(60));
    engine.process(&mut audio[24_007..], &mut right[24_007..]);
    for (frame, level) in
        [(2399, 0.5), (4799, 1.0), (9599, 0.75), (20_000, 0.5), (33_606, 0.25), (43_207, 0.0)]
    {
        near!(audio[frame].into(), level, 3e-4, "frame {frame}");
    }
    assert!(!engine.is_sounding());
}

#[test]
fn a_layer_decays_by_60_db_in_its_time_and_ends_the_voice() {
    let mut engine = keys("freq=1000 decay=0.5");
    engine.play(on(60));
    let audio = left(&mut engine, 60_000);
    near!(
        rms_db(&audio[4800..5280]) - rms_db(&audio[28_800..29_280]),
        60.0,
        0.05,
        "half a second on"
    );
    assert!(!engine.is_sounding());
}

#[test]
fn velocity_sets_the_level() {
    let mut engine = keys("velocity=1");
    engine.play(Event::NoteOn(NoteRef::key(69), 0.5));
    near!(rms_db(&left(&mut engine, 52_800)[4800..]), -32.04, 0.02, "half the velocity");
}

#[test]
fn all_32_voices_sound_and_are_stolen_without_a_click() {
    let mut engine = keys("voices=32 freq=50 follow=0.2 level=-12");
    (30..62).for_each(|key| engine.play(on(key)));
    let mut audio = left(&mut engine, 4800);
    assert_eq!(engine.readout().voices, 32);
    (62..94).for_each(|key| engine.play(on(key)));
    audio.extend(left(&mut engine, 4800));
    assert_eq!(engine.readout().voices, 32);
    // Cutting one voice would bend the wave by up to 0.035.
    below!(peak(&differences(&differences(&audio))).into(), 0.002, "the sharpest bend");
}

#[test]
fn a_voice_stolen_before_it_sounds_is_never_heard() {
    let mut engine = keys("voices=1");
    (60..64).for_each(|key| engine.play(on(key)));
    below!(peak_db(&left(&mut engine, 4800)), -16.9, "one sine");
}

#[test]
fn no_way_of_playing_leaves_a_note_stuck() {
    let control = |number, value| Event::Controller { channel: 0, number, value };
    let by_id = |id| Event::NoteOff(NoteRef { id: Some(id), ..NoteRef::default() });
    let scripts: [&[Event]; 9] = [
        &[on(60), on(62), off(60), off(62)],
        &[on(60), on(62), off(62), off(60)],
        &[on(60), on(60), off(60)],
        &[on(60), Event::NoteOn(NoteRef::key(60), 0.0)],
        &[
            Event::NoteOn(numbered(60, 1), 1.0),
            Event::NoteOn(numbered(60, 2), 1.0),
            by_id(2),
            by_id(1),
        ],
        &[Event::NoteOn(numbered(60, 1), 1.0), on(64), Event::NoteOff(numbered(64, 9)), off(60)],
        &[control(64, 1.0), on(60), off(60), on(64), off(64), control(64, 0.0)],
        &[control(64, 1.0), on(60), on(64), control(123, 0.0)],
        &[on(60), on(64), control(120, 0.0)],
    ];
    for trigger in ["retrigger", "legato", "oneshot"] {
        for script in scripts {
            let mut engine = keys(&format!("trigger={trigger} env1.decay=0.1"));
            for (step, &event) in script.iter().enumerate() {
                assert!(
                    step + 1 < script.len() || engine.is_sounding(),
                    "{trigger} ends early: {script:?}"
                );
                engine.play(event);
                left(&mut engine, 800);
            }
            left(&mut engine, 9600);
            assert!(!engine.is_sounding(), "{trigger}: {script:?}");
        }
    }
}

#[test]
fn legato_glides_and_returns_to_the_key_still_held() {
    let mut engine = keys("trigger=legato glide=1");
    midi(&mut engine, &[&[0x90, 57, 100]]);
    engine.play(on(69));
    let halfway = &left(&mut engine, 48_000)[24_000 - 1024..][..2048];
    near!(cents(FineSpectrum::of(halfway, RATE).pitch_hz(), key_hz(63)), 0.0, 2.0, "halfway");
    assert_eq!(engine.readout().voices, 1);
    engine.play(off(69));
    left(&mut engine, 48_000);
    near!(cents(pitch_hz(&mut engine), 220.0), 0.0, 0.1, "back down");
}

#[test]
fn a_oneshot_ignores_the_length_of_its_note() {
    let hit = |held: usize| {
        let mut engine = keys("trigger=oneshot env1.decay=0.2 env1.sustain=0.3");
        engine.play(on(60));
        let start = left(&mut engine, held);
        engine.play(off(60));
        [start, left(&mut engine, 24_000 - held)].concat()
    };
    assert!(hit(10) == hit(20_000) && peak(&hit(10)[8000..]) > 0.01);
}

#[test]
fn bends_follow_their_range_in_plain_midi_and_mpe() {
    let (note, top): (&[u8], &[u8]) = (&[0x91, 45, 100], &[0xe1, 127, 127]);
    let zone: [&[u8]; 3] = [&[0xb0, 101, 0], &[0xb0, 100, 6], &[0xb0, 6, 15]];
    let cases: [(&str, &[&[u8]], f64); 7] = [
        ("", &[note, top], 2.0),
        ("mpe=on", &[&[0xb2, 101, 0], &[0xb2, 100, 0], &[0xb2, 6, 7], note, top], 7.0),
        ("bend_range=12", &[note, &[0xe1, 0, 0]], -12.0),
        ("", &[note, &[0xe0, 127, 127]], 0.0),
        ("", &[&[0xb1, 101, 0], &[0xb1, 100, 0], &[0xb1, 6, 7], note, top], 7.0),
        ("mpe=on", &[note, top, &[0xe0, 0, 0], &[0xe2, 0, 0]], 46.0),
        ("", &[zone[0], zone[1], zone[2], top, note], 48.0),
    ];
    for (settings, messages, semitones) in cases {
        let mut engine = keys(settings);
        midi(&mut engine, messages);
        near!(
            cents(pitch_hz(&mut engine), 110.0),
            100.0 * semitones,
            0.1,
            "{settings} {messages:?}"
        );
    }
}

#[test]
fn every_controller_reaches_its_route() {
    let cases: [(&str, &[u8]); 5] = [
        ("wheel", &[0xb0, 1, 127]),
        ("pressure", &[0xd0, 127]),
        ("pressure", &[0xa0, 57, 127]),
        ("timbre", &[0xb0, 74, 127]),
        ("velocity", &[0xb0, 2, 0]),
    ];
    for (source, message) in cases {
        let mut engine = keys(&route(1, source, "tune", 0.125));
        midi(&mut engine, &[&[0x90, 57, 127], message]);
        near!(cents(pitch_hz(&mut engine), 440.0), 0.0, 0.1, "{source}");
    }
}

#[test]
fn an_expression_moves_its_own_note_only() {
    let mut engine = keys("");
    engine.play(Event::NoteOn(numbered(57, 1), 1.0));
    engine.play(Event::NoteOn(numbered(57, 2), 1.0));
    engine.play(Event::Expression(numbered(57, 1), Expression::Pan(-1.0)));
    engine.play(Event::Expression(numbered(57, 2), Expression::Pan(1.0)));
    engine.play(Event::Expression(numbered(57, 2), Expression::Tuning(12.0)));
    engine.play(Event::Expression(numbered(57, 2), Expression::Volume(0.5)));
    let [left, right] = take(&mut engine, 48_000)
        .map(|audio| (FineSpectrum::of(&audio, RATE).pitch_hz(), rms_db(&audio[4800..])));
    near!(cents(left.0, 220.0), 0.0, 0.1, "the first note");
    near!(cents(right.0, 440.0), 0.0, 0.1, "the second note");
    near!(left.1 - right.1, 6.02, 0.05, "its volume");
}

#[test]
fn notes_that_share_one_id_end_one_by_one() {
    let mut engine = keys("");
    let other_channel = NoteRef { channel: Some(1), ..numbered(60, 0) };
    let chord = [numbered(60, 0), numbered(64, 0), other_channel];
    chord.iter().for_each(|&note| engine.play(Event::NoteOn(note, 1.0)));
    for (note, left_over) in chord.into_iter().zip([2, 1, 0]) {
        engine.play(Event::NoteOff(note));
        left(&mut engine, 4800);
        assert_eq!(engine.readout().voices, left_over);
    }
}

/// Gives the zone of `master` so many members.
fn configure(engine: &mut Engine, master: u8, members: u8) {
    let status = 0xb0 | master;
    midi(engine, &[&[status, 101, 0], &[status, 100, 6], &[status, 6, members]]);
}

#[test]
fn a_master_channel_moves_the_members_of_its_zone_alone() {
    // The semitones on channels 2, 4, 5, 13 and 15, with the lower master bent up and the upper down.
    let cases: [(&[_], [f64; 5]); 6] = [
        (&[(0, 3)], [2.0, 2.0, 0.0, 0.0, 0.0]),
        (&[(15, 3)], [0.0, 0.0, 0.0, -2.0, -2.0]),
        (&[(0, 3), (15, 2)], [2.0, 2.0, 0.0, 0.0, -2.0]),
        (&[(0, 15), (15, 11)], [2.0, 2.0, -2.0, -2.0, -2.0]),
        (&[(0, 3), (15, 15)], [-2.0; 5]),
        (&[(0, 3), (15, 3), (0, 0)], [0.0, 0.0, 0.0, -2.0, -2.0]),
    ];
    for (zones, bends) in cases {
        for (channel, semitones) in [1, 3, 4, 12, 14].into_iter().zip(bends) {
            let mut engine = keys("");
            zones.iter().for_each(|&(master, members)| configure(&mut engine, master, members));
            midi(&mut engine, &[&[0xe0, 127, 127], &[0xef, 0, 0], &[0x90 | channel, 69, 100]]);
            let heard = cents(pitch_hz(&mut engine), 440.0);
            near!(heard, 100.0 * semitones, 0.1, "{zones:?}, channel {channel}");
        }
    }
}

#[test]
fn a_channel_outside_the_zone_keeps_its_own_bend_range_pedal_and_notes() {
    let mut engine = keys("");
    configure(&mut engine, 0, 3);
    midi(&mut engine, &[&[0xb1, 101, 0], &[0xb1, 100, 0], &[0xb1, 6, 24], &[0xb0, 64, 127]]);
    midi(&mut engine, &[&[0x91, 50, 99], &[0x81, 50, 0], &[0x95, 52, 99], &[0x85, 52, 0]]);
    assert_eq!(engine.readout().voices, 1, "the master's pedal holds its member");
    midi(&mut engine, &[&[0x95, 69, 100], &[0xe5, 127, 127], &[0xb0, 123, 0]]);
    near!(cents(pitch_hz(&mut engine), 440.0), 200.0, 0.1, "the plain channel");
    assert_eq!(engine.readout().voices, 1);
}
