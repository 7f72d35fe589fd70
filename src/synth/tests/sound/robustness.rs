//! Seeded fuzzing with whatever a host, a player or a file could throw at the engine.

use assert_no_alloc::{AllocDisabler, assert_no_alloc};
use sough_noise::hash;
use sough_synth::{
    Engine, Event, Expression, NoteRef, Param, Part, Patch, Setup, Transport, Tuning,
};

use crate::support::*;

#[global_allocator]
static GUARD: AllocDisabler = AllocDisabler;

struct TestRng(u64, i64);

impl TestRng {
    fn share(&mut self) -> f32 {
        self.1 += 1;
        hash::unit(self.0, self.1)
    }

    fn below(&mut self, count: usize) -> usize {
        (self.share() * count as f32) as usize
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Mostly from 0 to 1, often an end, and now and then nonsense.
    fn extreme(&mut self) -> f32 {
        if self.below(3) == 0 {
            self.pick(&[0.0, 0.0, 1.0, 1.0, -1.0, 1e30, f32::NAN, f32::INFINITY])
        } else {
            self.share()
        }
    }

    fn value(&mut self, param: &Param) -> f32 {
        let (domain, travel) = (param.domain(), self.extreme());
        if domain.is_continuous() { domain.at_travel(travel) } else { domain.range().1 * travel }
    }

    fn event(&mut self) -> Event {
        let (channel, value) = (self.pick(&[0, 0, 1, 15, 200]), self.extreme());
        let note = NoteRef {
            channel: Some(channel),
            key: Some(self.pick(&[0, 21, 60, 61, 127, 255])),
            id: self.pick(&[None, Some(1), Some(-5)]),
        };
        match self.below(10) {
            0..4 => Event::NoteOn(note, value),
            4 => Event::NoteOff(note),
            5 => self.pick(&[Event::Choke(note), Event::NoteOff(NoteRef::default())]),
            6 => Event::Expression(
                note,
                self.pick(&[
                    Expression::Tuning(value * 200.0),
                    Expression::Volume(value),
                    Expression::Pan(value),
                ]),
            ),
            7 => Event::PitchBend { channel, value },
            8 => Event::Pressure { channel, value },
            _ => Event::Controller {
                channel,
                number: self.pick(&[1, 6, 7, 64, 74, 100, 101, 120, 121, 123]),
                value,
            },
        }
    }

    fn transport(&mut self) -> Transport {
        let frame = self.pick(&[
            None,
            Some(0),
            Some(-77_777),
            Some(1 << 45),
            Some(i64::MAX),
            Some(i64::MIN),
        ]);
        let [beats, bpm] = [1e4, 999.0]
            .map(|scale| (self.below(4) > 0).then(|| f64::from(self.extreme()) * scale));
        Transport { playing: self.below(4) > 0, frame, beats, bpm }
    }
}

#[test]
fn nothing_makes_the_engine_panic_allocate_or_pass_6_dbfs() {
    let runs = std::env::var("SOUGH_FUZZ_RUNS").map_or(150, |count| count.parse().unwrap());
    let mut heard = 0;
    for seed in 0..runs {
        let (mut rng, mut patch) = (TestRng(seed, 0), Patch::default());
        let share = rng.share();
        for param in Param::all() {
            if rng.share() < share {
                patch.set(param.id(), rng.value(param));
            }
        }
        let mut setup = Setup::new(rng.pick(&[
            1234.5, 8000.0, 44_100.0, 48_000.0, 64_000.0, 192_000.0, 384_000.0, 768_000.0,
        ]));
        setup.voices = rng.pick(&[0, 1, 4]);
        [setup.mono, setup.live] = [(); 2].map(|()| rng.pick(&[false, true]));
        setup.pair = rng.pick(&[0, 31, u32::MAX]);
        let run = if seed % 2 == 0 { Engine::process } else { Engine::render };
        let (mut engine, mut audio) = (Engine::new(setup, &patch).unwrap(), [[0.0; 2230]; 2]);
        let mut next = [Part::default(), Part::default()];
        next[1].set_scale(Some("fifths\n1\n3/2\n")).unwrap();
        next[1].patch.set_text("layer1.source", "spectrum").unwrap();
        next[1].patch.set_points(0, &[[100.0, 0.0], [1000.0, -12.0]]).unwrap();
        next[1].patch.prepare(setup.sample_rate);
        // The last reference to the curve is dropped under the guard.
        let mut next = next.map(|preset| Some(preset.patch));
        let loudest = assert_no_alloc(|| {
            let mut loudest = 0f32;
            for _ in 0..60 {
                match rng.below(12) {
                    0 => engine.set_transport(rng.transport()),
                    1 if rng.below(8) == 0 => engine.reset(),
                    2 if rng.below(4) == 0 => match next.iter_mut().rev().find_map(Option::take) {
                        Some(patch) => engine.set_patch(&patch),
                        None => engine.set_tuning(&Tuning::default()),
                    },
                    1..6 => engine.play(rng.event()),
                    _ => (0..10).for_each(|_| {
                        let param = &Param::all()[rng.below(Param::all().len())];
                        engine.set(param.id(), rng.value(param));
                    }),
                }
                let frames = rng.pick(&[0, 1, 63, 64, 558, 2230]);
                let [left, right] = audio.each_mut().map(|side| &mut side[..frames]);
                left.iter_mut()
                    .chain(right.iter_mut())
                    .step_by(50)
                    .for_each(|sample| *sample = rng.extreme());
                run(&mut engine, left, right);
                std::hint::black_box(engine.readout());
                loudest = left
                    .iter()
                    .chain(right.iter())
                    .map(|sample| sample.abs())
                    .chain([loudest])
                    .max_by(f32::total_cmp)
                    .unwrap();
            }
            loudest
        });
        below!(loudest.into(), 10f64.powf(0.3), "run {seed}");
        heard += u64::from(loudest > 0.0);

        // The clipper would hide a filter that holds a NaN, so see that the engine recovers.
        engine.set_patch(&crate::support::patch("slope=0"));
        (0..16)
            .for_each(|channel| engine.play(Event::Controller { channel, number: 7, value: 1.0 }));
        let frames = (setup.sample_rate * 0.2) as usize + 3000;
        // That is at least 4000 independent samples, whose level scatters by 0.1 dB.
        let measured = 4000.max((setup.sample_rate * 0.1) as usize);
        near!(
            rms_db(&left(&mut engine, frames + measured)[frames..]),
            -20.0,
            1.0,
            "after run {seed} at {} Hz",
            setup.sample_rate
        );
    }
    assert!(heard > runs / 2);
}

#[test]
fn the_clipper_leaves_full_scale_alone_and_rises_steadily_above_it() {
    let ramp: Vec<f32> = (0..=8000).map(|step| step as f32 / 1000.0).collect();
    let output = process("", RATE, &ramp);
    assert!(output[..=1000] == ramp[..=1000] && output.is_sorted() && output[8000] < 1.995);
}

#[test]
fn damaged_text_never_panics_a_parser() {
    let mut preset = Part::default();
    preset.patch = patch(&format!("source=orbit mod1.sync=1/8d {}", route(1, "mod1", "pan", 0.5)));
    let (scale, map) = ("! a\nb\n3\n100.0\n3/2\n2\n", "2\n0\n127\n60\n60\n440.0\n3\n0\nx\n");
    preset.set_scale(Some(scale)).unwrap();
    let pieces = [
        "",
        "\n",
        "\r",
        "-",
        "/",
        ".",
        "0",
        "9999999999999999999",
        "1e308",
        "nan",
        "é",
        "\u{feff}",
        "[",
        "\"",
        "=",
        "!",
        "x",
        " ",
    ];
    let (toml, mut rng, mut accepted) = (text_of(&preset), TestRng(0, 0), 0);
    for _ in 0..10_000 {
        let [toml, scale, map] = [toml.as_str(), scale, map].map(|text| {
            let mut parts: Vec<String> = text.chars().map(String::from).collect();
            for _ in 0..rng.below(3) {
                let at = rng.below(parts.len());
                parts[at] = rng.pick(&pieces).to_owned();
            }
            parts.concat()
        });
        if let Ok(read) = crate::support::preset(&toml) {
            assert_eq!(reread(&read), read);
            accepted += 1;
        }
        if let Ok(tuning) = Tuning::from_scala(Some(&scale), Some(&map)) {
            assert!(
                (0..128).filter_map(|key| tuning.semitones(key)).all(f32::is_finite),
                "{scale:?} {map:?}"
            );
        }
    }
    assert!((1000..9000).contains(&accepted));
}
