//! Pink noise beside `fundsp`'s generator: the source alone, and through the whole engine.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use fundsp::prelude32::{BufferArray, BufferRef, U1, pink};
use sough_synth::{Engine, Factory, Setup, bare_color};

const SAMPLES: usize = 8192;
const BLOCK: usize = 64;

/// `sough` must make `SAMPLES` samples in each call.
fn compare(criterion: &mut Criterion, name: &str, mut sough: impl FnMut()) {
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(SAMPLES as u64));
    group.bench_function("sough", |bencher| bencher.iter(&mut sough));
    let (mut peer, mut buffer) = (pink(), BufferArray::<U1>::new());
    group.bench_function("fundsp", |bencher| {
        bencher.iter(|| {
            for _ in 0..SAMPLES / BLOCK {
                peer.process(BLOCK, &BufferRef::empty(), black_box(&mut buffer.buffer_mut()));
            }
        });
    });
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let (mut source, mut block) = (bare_color(-3.01, 48_000.0), [0.0; BLOCK]);
    compare(&mut criterion, "pink source", || {
        (0..SAMPLES / BLOCK).for_each(|_| source(black_box(&mut block)));
    });

    let patch = Factory::find("pink").unwrap().preset().patch;
    let mut engine = Engine::new(Setup::new(48_000.0), &patch).unwrap();
    let [mut left, mut right] = [[0.0; SAMPLES / 2]; 2];
    compare(&mut criterion, "pink preset", || {
        engine.render(black_box(&mut left), black_box(&mut right));
    });
    criterion.final_summary();
}
