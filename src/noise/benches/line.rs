//! One-dimensional fBm beside `simdnoise`. FastNoise2 has no 1D noise.

#![allow(missing_docs, reason = "criterion's macros make an undocumented function")]

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use sough_noise::{Kind, Noise};

const POINTS: usize = 4096;
/// Cells between neighboring points.
const STEP: f32 = 0.07;

/// The peer has only simplex noise in 1D, and goes no higher than AVX2. It returns a new vector,
/// so ours is allocated inside the timing too.
fn line(criterion: &mut Criterion) {
    let ours = black_box(Noise { octaves: 5.0, ..Noise::new(Kind::Simplex, 1) });
    let xs: Vec<f32> = (0..POINTS).map(|n| n as f32 * STEP).collect();
    let mut group = criterion.benchmark_group("line-fbm5");
    group.throughput(Throughput::Elements(POINTS as u64));
    group.bench_function("sough", |bench| {
        bench.iter(|| {
            let mut out = vec![0.0; POINTS];
            ours.fill_1d(0.0, &xs, &mut out);
            out
        });
    });
    #[cfg(target_arch = "x86_64")]
    group.bench_function("simdnoise", |bench| {
        let mut peer = simdnoise::NoiseBuilder::fbm_1d(POINTS);
        peer.with_freq(STEP).with_octaves(5).with_lacunarity(2.0).with_gain(0.5);
        bench.iter(|| peer.generate());
    });
    group.finish();
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .sample_size(40)
        .nresamples(2000);
    targets = line
}
criterion_main!(benches);
