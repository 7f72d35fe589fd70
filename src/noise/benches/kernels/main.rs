//! Each kernel beside FastNoise2, on scattered points and on a grid.
//!
//! `SOUGH_FASTNOISE2` is the path of the peer's shared library, and `SOUGH_SIMD` caps the instruction
//! set of both. They take turns, and each keeps its least time, which leaves out whatever else the
//! machine was doing.

mod peer;

use std::env;
use std::hint::black_box;
use std::time::{Duration, Instant};

use sough_noise::{Curve, Kind, Noise, hash};

use self::peer::{FastNoise2, Node};

const POINTS: usize = 4096;
/// Scattered points lie within so many cells of the origin.
const REACH: f32 = 100.0;
const TIME_FOR_EACH: Duration = Duration::from_millis(150);

/// Each with the peer's generator, and its octaves. The curves are those that the peer uses.
const KERNELS: [(&str, Kind, Curve, &str, u8); 6] = [
    ("Value", Kind::Value, Curve::Cubic, "Value", 1),
    ("Perlin", Kind::Perlin, Curve::Quintic, "Perlin", 1),
    ("Simplex", Kind::Simplex, Curve::Quintic, "Simplex", 1),
    ("Worley", Kind::Worley, Curve::Quintic, "CellularDistance", 1),
    ("Perlin fBm", Kind::Perlin, Curve::Quintic, "Perlin", 5),
    ("Simplex fBm", Kind::Simplex, Curve::Quintic, "Simplex", 5),
];

type Work<'a> = &'a dyn Fn(&mut [f32]);

/// Sough's time for a point, and its speed over the peer's.
fn race(ours: Work, theirs: Option<Work>) -> String {
    let (mut out, mut least, start) = (vec![0.0; POINTS], [f64::MAX; 2], Instant::now());
    while start.elapsed() < TIME_FOR_EACH {
        for (work, least) in [ours].into_iter().chain(theirs).zip(&mut least) {
            for _ in 0..4 {
                let start = Instant::now();
                work(black_box(&mut out));
                *least = least.min(start.elapsed().as_secs_f64());
            }
            assert!(out.iter().any(|&value| value != out[0]), "a kernel made no noise");
        }
    }
    let time = format!("{:.2} ns", least[0] * 1e9 / POINTS as f64);
    if theirs.is_some() { format!("{time}, {:.2}×", least[1] / least[0]) } else { time }
}

fn scattered(noise: &Noise, peer: Option<&Node>, dimensions: usize) -> String {
    let place = |axis, n| REACH * (2.0 * hash::unit(axis as u64, n as i64) - 1.0);
    let axes: Vec<Vec<f32>> =
        (0..dimensions).map(|axis| (0..POINTS).map(|n| place(axis, n)).collect()).collect();
    let ours = |out: &mut [f32]| match dimensions {
        2 => noise.fill_2d([0.0; 2], &axes[0], &axes[1], out),
        _ => noise.fill_3d([0.0; 3], &axes[0], &axes[1], &axes[2], out),
    };
    race(&ours, peer.map(|peer| peer.scattered(&axes)).as_ref().map(|work| work as Work))
}

/// `step` is in cells of the finest octave.
fn grid(noise: &Noise, peer: Option<&Node>, dimensions: usize, step: f32) -> String {
    let side = if dimensions == 2 { 64 } else { 16 };
    let step = step / noise.lacunarity.powf(noise.octaves - 1.0);
    let ours = |out: &mut [f32]| match dimensions {
        2 => noise.grid_2d([0.0; 2], [step; 2], side, out),
        _ => noise.grid_3d([0.0; 3], [step; 3], [side; 2], out),
    };
    let theirs = peer.map(|peer| peer.grid(dimensions, side, step));
    race(&ours, theirs.as_ref().map(|work| work as Work))
}

fn main() {
    let filter = env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let simd = env::var("SOUGH_SIMD").unwrap_or_default();
    let peer = env::var_os("SOUGH_FASTNOISE2").map(|path| FastNoise2::load(&path, &simd));
    let level = format!("{:?}", sough_noise::simd_level());
    println!(
        "\n| {} | Scattered 2D | 3D | Grid, 16 points along a cell, 2D | 3D | Grid, 16 points in a cell, 2D | 3D |",
        level.split('(').next().unwrap_or_default()
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for (name, kind, curve, peer_name, octaves) in KERNELS {
        if filter.as_ref().is_some_and(|filter| !format!("kernel {name}").contains(filter)) {
            continue;
        }
        let noise = black_box(Noise { curve, octaves: octaves.into(), ..Noise::new(kind, 1) });
        let node = peer.as_ref().map(|peer| peer.node(peer_name, octaves));
        let cells = [
            [2, 3].map(|dimensions| scattered(&noise, node.as_ref(), dimensions)),
            [2, 3].map(|dimensions| grid(&noise, node.as_ref(), dimensions, 1.0 / 16.0)),
            [2, 3].map(|dimensions| {
                grid(&noise, node.as_ref(), dimensions, 16f32.powf(-1.0 / dimensions as f32))
            }),
        ];
        println!("| {name} | {} |", cells.as_flattened().join(" | "));
    }
}
