//! How much of its deadline each block takes, at 48 kHz in blocks of 64 frames with 16 keys held.
//!
//! The engine does the same work in each pass, so the least time that a block took in any pass is
//! its own cost, without whatever else the machine was doing.

use std::hint::black_box;
use std::time::{Duration, Instant};

use sough_noise::Kind;
use sough_synth::{Engine, Event, Factory, Mode, NoteRef, Patch, Setup, Sound};

const FRAMES: usize = 64;
const DEADLINE_S: f64 = FRAMES as f64 / 48_000.0;
const BLOCKS: usize = 2000;
/// A sound is played again for so long, and at least three times.
const TIME_FOR_EACH: Duration = Duration::from_secs(1);

const REFERENCE: &str = r#"
layer1 = { source = "orbit", octaves = 5, drift = 0.5, filter = "low", cutoff = 3000, resonance = 0.3 }
mod1 = { octaves = 3 }
mod2 = { rate = 5 }
route1 = { from = "mod1", to = "layer1.cutoff", depth = 0.1 }
route2 = { from = "mod2", to = "layer1.tune", depth = 0.002 }
route3 = { from = "mod3", to = "layer1.radius", depth = 0.1 }
route4 = { from = "mod4", to = "layer1.level", depth = 0.02 }
"#;

/// Shares of the deadline: the mean, the 99.9th percentile, and the block in which all notes start.
fn measure(patch: &Patch, notes: u8) -> [f64; 3] {
    let mut shares = vec![f64::MAX; BLOCKS];
    let began = Instant::now();
    for _ in (0..).take_while(|&pass| pass < 3 || began.elapsed() < TIME_FOR_EACH) {
        let mut engine = Engine::new(Setup::new(48_000.0), patch).unwrap();
        let [mut left, mut right] = [[0.0; FRAMES]; 2];
        for (block, share) in shares.iter_mut().enumerate() {
            let start = Instant::now();
            if block == 0 && patch.mode() == Mode::Keys {
                (0..notes)
                    .for_each(|note| engine.play(Event::NoteOn(NoteRef::key(36 + 3 * note), 0.8)));
            }
            engine.render(black_box(&mut left), black_box(&mut right));
            *share = share.min(start.elapsed().as_secs_f64() / DEADLINE_S);
        }
    }
    let first = shares[0];
    shares.sort_by(f64::total_cmp);
    [shares.iter().sum::<f64>() / BLOCKS as f64, shares[BLOCKS * 999 / 1000 - 1], first]
}

fn main() {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let wanted = |name: &str| filter.as_ref().is_none_or(|filter| name.contains(filter));
    let mut rows = Vec::new();
    for kind in Kind::ALL.iter().map(|kind| kind.name()).filter(|_| wanted("orbit")) {
        let mut patch = Sound::from_toml(REFERENCE).unwrap().first().patch.clone();
        patch.set_text("layer1.kind", kind).unwrap();
        rows.push((
            format!("drifting 5-octave {kind} orbit, filter, four routes"),
            measure(&patch, 16),
        ));
    }
    if wanted("orbit") {
        let patch = Sound::from_toml(REFERENCE).unwrap().first().patch.clone();
        rows.push(("the same with no key held".to_owned(), measure(&patch, 0)));
    }
    for (source, preset) in [("spectrum", "gray"), ("texture", "downpour")] {
        let mut patch = Factory::find(preset).unwrap().preset().patch;
        if wanted(source) {
            rows.push((format!("a {source} drone, `{preset}`"), measure(&patch, 0)));
            patch.set_text("mode", "keys").unwrap();
            rows.push((format!("that {source} on 16 keys"), measure(&patch, 16)));
        }
    }

    let factories =
        Factory::presets().filter(|factory| wanted(&format!("preset {}", factory.name())));
    let mut presets: Vec<_> = factories
        .map(|factory| {
            (format!("preset `{}`", factory.name()), measure(&factory.preset().patch, 16))
        })
        .collect();
    presets.sort_by(|a, b| b.1[0].total_cmp(&a.1[0]));
    let tightest = presets.iter().max_by(|a, b| a.1[1].total_cmp(&b.1[1])).map(|row| row.0.clone());
    rows.extend(
        (0..)
            .zip(presets)
            .filter(|(rank, row)| {
                *rank < 5 || filter.is_some() || Some(&row.0) == tightest.as_ref()
            })
            .map(|(_, row)| row),
    );

    println!("| Sound | Mean block | 99.9th percentile | First block |\n|---|---|---|---|");
    for (name, shares) in rows {
        println!(
            "| {name} | {} |",
            shares.map(|share| format!("{:.1}%", 100.0 * share)).join(" | ")
        );
    }
}
