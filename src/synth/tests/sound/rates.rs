//! A low sample rate may take treble away, but makes no sound louder.

use sough_synth::{Engine, Event, Factory, NoteRef, ROUTES, Setup, Source};

use crate::support::*;

#[test]
fn no_factory_preset_is_louder_at_a_low_rate() {
    let mut louder = Vec::new();
    for factory in Factory::presets() {
        let mut patch = factory.preset().patch;
        if patch.sources().contains(&Source::Input) {
            continue;
        }
        // A reverb's modes lie elsewhere at each rate, so it makes any one pitch louder or softer.
        patch.set(id("space.mix"), 0.0);
        for to in (1..=ROUTES).map(|number| id(&format!("route{number}.to"))) {
            if patch.get(to) == id("space.mix").as_target() {
                patch.set(to, 0.0);
            }
        }
        let mut level = |rate: f32| {
            let setup = Setup { voices: 1, live: false, ..Setup::new(rate) };
            patch.set_seed(1);
            let mut engine = Engine::new(setup, &patch).unwrap();
            // Each new note has other noise, so that a short sound is measured often enough.
            let second = |_| {
                engine.play(Event::Choke(NoteRef::key(60)));
                engine.play(on(60));
                left(&mut engine, rate as usize / 2)
            };
            rms_db(&(0..12).flat_map(second).collect::<Vec<_>>())
        };
        let usual = level(RATE);
        for rate in [8000.0, 16_000.0] {
            // Six seconds of a rumble 30 Hz wide scatter by 0.33 dB, and two of them by 0.47.
            let gain = level(rate) - usual;
            if gain >= 1.5 || gain.is_nan() {
                louder.push(format!("{} by {gain:.1} dB at {rate} Hz", factory.name()));
            }
        }
    }
    assert!(louder.is_empty(), "{louder:#?}");
}

#[test]
fn a_filter_passes_no_more_at_a_low_rate() {
    for source in [
        "slope=0",
        "slope=3.01",
        "source=dust",
        "source=dust density=3000 ring=0.01 grit=1",
        "source=line kind=white",
        "source=orbit kind=white body=0 freq=60",
        "source=spectrum points=[[20,0],[20000,30]]",
    ] {
        let level = |rate| rms_db(&render(&format!("{source} filter=band cutoff=1500"), rate, 4.0));
        for rate in [8000.0, 16_000.0, 32_000.0] {
            // The 0.4 dB between 44.1 and 48 kHz, and the scatter of both.
            below!(level(rate), level(RATE) + 0.7, "{source} at {rate} Hz");
        }
    }
}
