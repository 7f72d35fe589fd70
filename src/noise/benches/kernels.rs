//! Each kernel beside a peer, on the same points. Set `SOUGH_SIMD` to compare instruction sets.

#![allow(missing_docs, reason = "criterion's macros make an undocumented function")]

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use fastnoise_lite::{FastNoiseLite, FractalType, NoiseType};
use sough_noise::{Curve, Kind, Noise};

const POINTS: usize = 4096;
/// Cells between neighboring points.
const STEP: f32 = 0.07;

/// The coordinates of a square (`side` 64) or a cube (`side` 16) of points, row by row.
fn grid(side: usize) -> [Vec<f32>; 3] {
    [1, side, side * side].map(|run| (0..POINTS).map(|n| (n / run % side) as f32 * STEP).collect())
}

fn peer(kind: NoiseType, octaves: u8) -> FastNoiseLite {
    let mut peer = FastNoiseLite::with_seed(1);
    peer.set_noise_type(Some(kind));
    peer.set_frequency(Some(1.0));
    if octaves > 1 {
        peer.set_fractal_type(Some(FractalType::FBm));
        peer.set_fractal_octaves(Some(octaves.into()));
    }
    peer
}

fn fields(criterion: &mut Criterion) {
    // The curves are those that the peer uses.
    let cases = [
        ("value", Kind::Value, Curve::Cubic, NoiseType::Value, 1),
        ("perlin", Kind::Perlin, Curve::Quintic, NoiseType::Perlin, 1),
        ("simplex", Kind::Simplex, Curve::Quintic, NoiseType::OpenSimplex2, 1),
        ("worley", Kind::Worley, Curve::Quintic, NoiseType::Cellular, 1),
        ("perlin-fbm5", Kind::Perlin, Curve::Quintic, NoiseType::Perlin, 5),
        ("simplex-fbm5", Kind::Simplex, Curve::Quintic, NoiseType::OpenSimplex2, 5),
    ];
    let mut out = vec![0.0; POINTS];
    for (name, kind, curve, peer_kind, octaves) in cases {
        let ours = black_box(Noise { curve, octaves: f32::from(octaves), ..Noise::new(kind, 1) });
        let peer = black_box(peer(peer_kind, octaves));

        let [xs, ys, _] = grid(64);
        let mut group = criterion.benchmark_group(format!("kernel-{name}-2d"));
        group.throughput(Throughput::Elements(POINTS as u64));
        group.bench_function("sough", |bench| {
            bench.iter(|| ours.fill_2d([0.0; 2], &xs, &ys, black_box(&mut out)));
        });
        group.bench_function("fastnoise-lite", |bench| {
            bench.iter(|| {
                for ((out, &x), &y) in black_box(&mut out).iter_mut().zip(&xs).zip(&ys) {
                    *out = peer.get_noise_2d(x, y);
                }
            });
        });
        group.finish();

        let [xs, ys, zs] = grid(16);
        let mut group = criterion.benchmark_group(format!("kernel-{name}-3d"));
        group.throughput(Throughput::Elements(POINTS as u64));
        group.bench_function("sough", |bench| {
            bench.iter(|| ours.fill_3d([0.0; 3], &xs, &ys, &zs, black_box(&mut out)));
        });
        group.bench_function("fastnoise-lite", |bench| {
            bench.iter(|| {
                for (((out, &x), &y), &z) in
                    black_box(&mut out).iter_mut().zip(&xs).zip(&ys).zip(&zs)
                {
                    *out = peer.get_noise_3d(x, y, z);
                }
            });
        });
        group.finish();
    }
}

/// The peer has only simplex noise in 1D, and goes no higher than AVX2. It returns a new vector,
/// so ours is allocated inside the timing too.
fn line(criterion: &mut Criterion) {
    let ours = black_box(Noise { octaves: 5.0, ..Noise::new(Kind::Simplex, 1) });
    let [xs, ..] = grid(POINTS);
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
    targets = fields, line
}
criterion_main!(benches);
