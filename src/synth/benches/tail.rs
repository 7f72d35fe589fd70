//! Whether a sound costs more as it dies away, as it would if it sank into subnormal numbers.
//!
//! Each sound is loud for two seconds and then left to decay for two minutes. A second's cost is the
//! least that it took in any pass.

use std::hint::black_box;
use std::time::Instant;

use sough_synth::{Engine, Event, NoteRef, Patch, Setup, Sound};

const RATE: usize = 48_000;
const FRAMES: usize = 64;
const LOUD_SECONDS: usize = 2;
const SECONDS: usize = 122;
const PASSES: usize = 3;

/// Every unit that has a memory. `SOURCE` feeds them.
const CHAIN: &str = r#"
env1 = { release = 30 }
space = { mix = 0.5, decay = 10 }
layer1 = { source = "SOURCE", drive = 6, filter = "band", resonance = 0.9, high_cut = 8000 }
layer2 = { source = "SOURCE", filter = "comb", resonance = 0.9, decay = 5 }
"#;

/// The share of a core that each second takes.
fn costs(patch: &Patch) -> [f64; SECONDS] {
    let mut costs = [f64::MAX; SECONDS];
    for _ in 0..PASSES {
        let mut engine = Engine::new(Setup::new(RATE as f32), patch).unwrap();
        engine.play(Event::NoteOn(NoteRef::key(60), 1.0));
        for (second, cost) in costs.iter_mut().enumerate() {
            if second == LOUD_SECONDS {
                engine.play(Event::NoteOff(NoteRef::key(60)));
            }
            let level = if second < LOUD_SECONDS { 0.5 } else { 0.0 };
            let input: [f32; FRAMES] = std::array::from_fn(|frame| level * (frame as f32).sin());
            let start = Instant::now();
            for _ in 0..RATE / FRAMES {
                let [mut left, mut right] = [input; 2];
                engine.process(black_box(&mut left), black_box(&mut right));
            }
            *cost = cost.min(start.elapsed().as_secs_f64());
        }
    }
    costs
}

fn main() {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    if filter.is_some_and(|filter| !"tail".contains(&filter)) {
        return;
    }
    println!("| Source | While loud | Dearest second of the tail |\n|---|--:|--:|");
    for (source, mode) in [("color", "keys"), ("orbit", "keys"), ("input", "drone")] {
        let mut patch =
            Sound::from_toml(&CHAIN.replace("SOURCE", source)).unwrap().first().patch.clone();
        patch.set_text("mode", mode).unwrap();
        let costs = costs(&patch).map(|cost| 100.0 * cost);
        let dearest = costs[LOUD_SECONDS..].iter().copied().fold(0.0, f64::max);
        println!("| `{source}` | {:.2}% | {dearest:.2}% |", costs[LOUD_SECONDS - 1]);
    }
}
