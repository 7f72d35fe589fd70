//! The engine playing pink noise, beside `fundsp`'s generator. Each makes the same samples' worth.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use fundsp::prelude32::{BufferArray, BufferRef, U1, pink};
use sough_synth::{Engine, Factory, Setup};

const SAMPLES: usize = 8192;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("pink source");
    group.throughput(Throughput::Elements(SAMPLES as u64));

    // The peer has no low cut, so neither has this.
    let mut patch = Factory::find("pink").unwrap().preset().patch;
    patch.set_text("layer1.low_cut", "0").unwrap();
    let mut engine = Engine::new(Setup::new(48_000.0), &patch).unwrap();
    let [mut left, mut right] = [[0.0; SAMPLES / 2]; 2];
    group.bench_function("sough", |bencher| {
        bencher.iter(|| engine.render(black_box(&mut left), black_box(&mut right)))
    });

    let (mut peer, mut buffer) = (pink(), BufferArray::<U1>::new());
    group.bench_function("fundsp", |bencher| {
        bencher.iter(|| {
            (0..SAMPLES / 64).for_each(|_| {
                peer.process(64, &BufferRef::empty(), black_box(&mut buffer.buffer_mut()))
            })
        });
    });
    group.finish();
    criterion.final_summary();
}
