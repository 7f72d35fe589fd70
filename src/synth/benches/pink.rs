//! Pink noise beside `fundsp`'s generator: the source alone, and through the whole engine.

#[path = "../../../benches/support/turns.rs"]
mod turns;

use std::hint::black_box;

use fundsp::prelude32::{BufferArray, BufferRef, U1, pink};
use sough_synth::{Engine, Factory, Setup, bare_color};

const SAMPLES: usize = 8192;
const BLOCK: usize = 64;

/// `sough` must make `SAMPLES` samples in each call.
fn compare(name: &str, mut sough: impl FnMut()) {
    let (mut peer, mut buffer) = (pink(), BufferArray::<U1>::new());
    let mut peer =
        |_| peer.process(BLOCK, &BufferRef::empty(), black_box(&mut buffer.buffer_mut()));
    if turns::is_wanted(name) {
        let run = |at| if at == 0 { sough() } else { (0..SAMPLES / BLOCK).for_each(&mut peer) };
        let least = turns::least(20_000, 2, run);
        println!("{name}: {:.1}× the speed of fundsp", least[1] / least[0]);
    }
}

fn main() {
    let (mut source, mut block) = (bare_color(-3.01, 48_000.0), [0.0; BLOCK]);
    compare("pink source", || {
        (0..SAMPLES / BLOCK).for_each(|_| source(black_box(&mut block)));
    });

    let patch = Factory::find("pink").unwrap().preset().patch;
    let mut engine = Engine::new(Setup::new(48_000.0), &patch).unwrap();
    let [mut left, mut right] = [[0.0; SAMPLES / 2]; 2];
    compare("pink preset", || {
        engine.render(black_box(&mut left), black_box(&mut right));
    });
}
