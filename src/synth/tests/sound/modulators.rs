//! Modulators and routes.

use std::f64::consts::TAU;

use sough_synth::{Engine, Setup, Transport, preview};

use crate::support::*;

/// The first modulator at the present frame and every `step` frames after it.
fn trace(engine: &mut Engine, step: u64, points: usize) -> Vec<f32> {
    (0..points).map(|point| engine.trace(if point == 0 { 0 } else { step })[0]).collect()
}

fn traced(settings: &str, step: u64, points: usize) -> Vec<f32> {
    trace(&mut engine(settings, RATE), step, points)
}

/// What the routes make of a steady input of 0.1 through the level, as a share of its travel.
fn travels(settings: &str, frames: usize) -> Vec<f64> {
    process(settings, RATE, &vec![0.1; frames])
        .iter()
        .map(|&sample| 20.0 * f64::from(sample / 0.1).log10() / 120.0)
        .collect()
}

#[test]
fn sidebands_from_the_control_rate_stay_90_db_down() {
    for rate in [44_100.0, 96_000.0] {
        for (target, depth) in
            [("level", 0.15), ("pan", 1.0), ("tune", 0.01), ("cutoff", 0.3), ("volume", 0.15)]
        {
            let settings = format!(
                "source=orbit body=1 freq=5000 filter=low cutoff=4000 level=-12 mod1.rate=10 {}",
                route(1, "mod1", target, depth)
            );
            let lines = FineSpectrum::of(&render(&settings, rate, 4.0), rate);
            // The first images lie a control rate away, and the modulation itself well inside that.
            let sidebands = lines.share_db(|hz| (hz - 5000.0).abs() > 600.0);
            println!("{target} at {rate} Hz: {sidebands:.1} dB");
            below!(sidebands, -90.0, "{target} at {rate} Hz");
        }
    }
}

#[test]
fn the_shapes_follow_their_formulas() {
    let smooth = |x: f64| x * x * (3.0 - 2.0 * x);
    let cases: [(&str, &dyn Fn(f64) -> f64); 6] = [
        ("mod1.shape=sine", &|t| (TAU * t).sin()),
        ("mod1.shape=sine mod1.phase=0.25", &|t| (TAU * t).cos()),
        ("mod1.shape=ramp", &|t| 2.0 * t.fract() - 1.0),
        ("mod1.shape=ramp mod1.once=on", &|t| 2.0 * t.min(1.0) - 1.0),
        ("mod1.shape=ramp mod1.steps=4", &|t| (4.0 * t.fract()).floor() / 1.5 - 1.0),
        ("mod1.shape=swell mod1.skew=0.25", &|t| {
            2.0 * smooth((4.0 * t.fract()).min((1.0 - t.fract()) / 0.75)) - 1.0
        }),
    ];
    for (settings, formula) in cases {
        for (point, value) in traced(settings, 750, 200).into_iter().enumerate() {
            near!(value.into(), formula(point as f64 / 64.0), 1e-5, "{settings} at {point}");
        }
    }
}

#[test]
fn chance_is_the_share_of_cells_that_fire() {
    let values = traced(
        "mod1.shape=swell mod1.rate=100 mod1.phase=0.5 mod1.chance=0.3 mod1.jitter=0.5",
        480,
        4000,
    );
    let fired = values.iter().filter(|&&value| value > -1.0).count();
    near!(fired as f64, 1200.0, 4.0 * (4000.0f64 * 0.3 * 0.7).sqrt(), "cells that fired");
}

#[test]
fn a_loop_closes_in_value_and_slope_for_any_lacunarity() {
    for kind in ["value", "perlin", "simplex", "opensimplex", "worley"] {
        for lacunarity in [1.37, 2.0, 3.3] {
            let values = traced(
                &format!(
                    "mod1.kind={kind} mod1.loop=3 mod1.octaves=4 mod1.lacunarity={lacunarity}"
                ),
                48,
                6002,
            );
            below!(
                peak(&combine(&values[..3001], &values[3000..6001], -1.0)).into(),
                1e-4,
                "{kind} {lacunarity}"
            );
            let bends = differences(&differences(&values));
            assert!(peak(&bends[2995..3005]) <= peak(&bends[..2990]), "{kind} {lacunarity}");
        }
    }
}

fn at(frame: i64, beats: f64, bpm: f64, playing: bool) -> Transport {
    Transport { playing, frame: Some(frame), beats: Some(beats), bpm: Some(bpm) }
}

#[test]
fn the_timeline_clock_depends_on_the_song_position_alone() {
    for settings in
        ["mod1.rate=3.3 mod1.octaves=6 mod1.lacunarity=2.3", "mod1.sync=1/8t mod1.octaves=3"]
    {
        let whole = traced(settings, 4800, 2000);
        let mut located = engine(settings, RATE);
        located.trace(31_337);
        located.set_transport(at(1500 * 4800, 300.0, 120.0, true));
        below!(
            peak(&combine(&trace(&mut located, 4800, 500), &whole[1500..], -1.0)).into(),
            1e-6,
            "{settings}"
        );
    }
}

#[test]
fn a_ramp_of_four_bars_arrives_on_the_bar_line_through_tempo_changes() {
    let mut engine = engine("mod1.shape=ramp mod1.sync=4/1", RATE);
    for (bpm, beats) in [(90.0, 3.0), (200.0, 5.0), (64.0, 8.0)] {
        engine.set_transport(Transport::at_tempo(bpm));
        engine.trace((beats * 60.0 / bpm * 48_000.0) as u64 - u64::from(bpm == 64.0));
    }
    near!(engine.trace(0)[0].into(), 1.0, 1e-4, "the frame before");
    near!(engine.trace(1)[0].into(), -1.0, 1e-4, "the bar line");
}

#[test]
fn a_stopped_transport_still_sets_the_tempo() {
    let mut engine = engine("mod1.shape=ramp mod1.sync=1/1", RATE);
    for _ in 0..100 {
        engine.set_transport(at(0, 0.0, 60.0, false));
        engine.trace(480);
    }
    near!(engine.trace(0)[0].into(), -0.5, 1e-5, "one beat of four");
}

#[test]
fn turning_the_rate_an_hour_in_glides() {
    for (key, value) in [("mod1.rate", 1.5), ("mod1.lacunarity", 2.5)] {
        let mut engine = engine("mod1.octaves=3", RATE);
        engine.seek(3600 * 48_000);
        engine.set(id(key), value);
        // The slope of each octave is at most 3.75 per cell, which comes to 0.0065 in 48 frames.
        below!(peak(&differences(&trace(&mut engine, 48, 200))).into(), 0.015, "{key}");
    }
}

#[test]
fn the_note_clock_restarts_on_a_new_path_for_each_voice() {
    let path = |shape: &str, wait: usize| {
        let mut engine = engine(
            &format!(
                "mode=keys mod1.clock=note mod1.shape={shape} {}",
                route(1, "mod1", "pan", 1.0)
            ),
            RATE,
        );
        left(&mut engine, wait);
        engine.play(on(60));
        left(&mut engine, 6400);
        engine.readout().live.get(id("pan"))
    };
    assert_eq!(path("ramp", 100), path("ramp", 30_001));
    assert_ne!(path("noise", 100), path("noise", 30_001));
}

#[test]
fn a_route_adds_its_depth_with_its_polarity_bend_and_via() {
    let level = route(1, "macro1", "level", 0.1) + "macro1=0.25 macro2=0.5";
    for (settings, travel) in [
        ("", 0.025),
        ("route1.polarity=both", -0.05),
        ("route1.via=macro2", 0.0125),
        ("route1.bend=0.2", 0.1 * 0.25 * 0.25),
        ("route1.bend=-0.2", 0.1 * (1.0 - 0.75 * 0.75)),
        (&route(2, "macro2", "level", -0.2), -0.075),
        (&route(2, "macro2", "macro1", 1.0), 0.075),
        (&route(2, "macro2", "route1.depth", 0.1), 0.05),
    ] {
        near!(travels(&format!("{level} {settings}"), 1)[0], travel, 1e-6, "{settings}");
    }
}

#[test]
fn what_is_heard_is_what_is_traced_and_offset_reads_behind_it() {
    let settings = format!("mod1.rate=2 {}", route(1, "mod1", "level", 0.1));
    let values = traced(&settings, 1000, 96);
    let [now, behind] =
        ["", "route1.offset=0.5"].map(|offset| travels(&format!("{settings} {offset}"), 108_000));
    for (point, &value) in values.iter().enumerate().skip(1) {
        near!(now[point * 1000] * 10.0, value.into(), 1e-3, "point {point}");
        near!(behind[point * 1000 + 12_000] * 10.0, value.into(), 1e-3, "point {point}, behind");
    }
}

#[test]
fn stereo_parts_the_channels_and_the_preview_reads_ahead() {
    let mut engine = engine("mod1.rate=100 mod1.stereo=1", RATE);
    let [left, right] = [0, 1].map(|channel| {
        let mut values = vec![0.0; 4001];
        preview::modulator(&engine.readout(), 0, channel, 0.0..40.0, &mut values);
        values
    });
    near!(correlation(&left, &right), 0.0, 4.0 / 4000f64.sqrt(), "the two paths");
    below!(peak(&combine(&left, &trace(&mut engine, 480, 4001), -1.0)).into(), 0.01, "the future");
}

#[test]
fn controllers_go_out_only_on_change_and_no_faster_than_a_cable() {
    let mut slow = engine("mod1.cc=20 mod1.shape=ramp mod1.once=on", RATE);
    left(&mut slow, 96_000);
    assert!(
        slow.controllers()
            .iter()
            .map(|message| (message.number, message.value))
            .eq((0..128).map(|value| (20, value)))
    );

    let all: String = (1..=4).map(|n| format!("mod{n}.cc={n} mod{n}.rate=100 ")).collect();
    let mut busy = engine(&all, 192_000.0);
    left(&mut busy, 192_000);
    assert!(
        busy.controllers()
            .windows(2)
            .all(|pair| (pair[1].offset - pair[0].offset) as f64 >= 192_000.0 * 30.0 / 31_250.0)
    );
    assert!((1..=4).all(|number| {
        busy.controllers().iter().filter(|message| message.number == number).count() > 200
    }));
}

#[test]
fn a_stereo_sine_parts_the_channels_of_every_pair() {
    let settings = format!(
        "source=orbit body=1 mod1.shape=sine mod1.stereo=1 {}",
        route(1, "mod1", "level", 0.1)
    );
    let [first, second] = [0, 1].map(|pair| {
        let mut engine =
            Engine::new(Setup { pair, ..Setup::new(RATE) }, &patch(&settings)).unwrap();
        take(&mut engine, 24_000).map(|side| rms_db(&side))
    });
    below!(6.0, (first[0] - first[1]).abs(), "half a cycle apart");
    near!(second[0] - second[1], first[0] - first[1], 0.01, "the second pair");
}
