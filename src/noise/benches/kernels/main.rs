//! Each kernel beside FastNoise2, on scattered points and on a grid.
//!
//! `SOUGH_FASTNOISE2` is the path of the peer's shared library, and `SOUGH_SIMD` caps the instruction
//! set of both. FastNoise2 has no noise along a line, so there `simdnoise` is the peer.

mod peer;
#[path = "../../../../benches/support/turns.rs"]
mod turns;

use std::env;
use std::hint::black_box;

use sough_noise::{Curve, Kind, Noise, hash};

use self::peer::{FastNoise2, Node};

const POINTS: usize = 4096;
/// Scattered points lie within so many cells of the origin.
const REACH: f32 = 100.0;
const ROUNDS: usize = 2000;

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
    let (mut out, works) = (vec![0.0; POINTS], Vec::from_iter([ours].into_iter().chain(theirs)));
    let least = turns::least(ROUNDS, works.len(), |at| works[at](black_box(&mut out)));
    assert!(out.iter().any(|&value| value != out[0]), "a kernel made no noise");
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
    let simd = env::var("SOUGH_SIMD").unwrap_or_default();
    let peer = env::var_os("SOUGH_FASTNOISE2").map(|path| FastNoise2::load(&path, &simd));
    let level = format!("{:?}", sough_noise::simd_level());
    println!(
        "\n| {} | Scattered 2D | 3D | Grid, 16 points along a cell, 2D | 3D | Grid, 16 points in a cell, 2D | 3D |",
        level.split('(').next().unwrap_or_default()
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for (name, kind, curve, peer_name, octaves) in KERNELS {
        if !turns::is_wanted(&format!("kernel {name}")) {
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
    #[cfg(target_arch = "x86_64")]
    if turns::is_wanted("kernel line") {
        let noise = black_box(Noise { octaves: 5.0, ..Noise::new(Kind::Simplex, 1) });
        let xs = Vec::from_iter((0..POINTS).map(|n| n as f32 * 0.07));
        let mut peer = simdnoise::NoiseBuilder::fbm_1d(POINTS);
        peer.with_freq(0.07).with_octaves(5).with_lacunarity(2.0).with_gain(0.5);
        let theirs = |_: &mut [f32]| drop(black_box(peer.generate()));
        println!(
            "\nSimplex fBm along a line: {}",
            race(&|out| noise.fill_1d(0.0, &xs, out), Some(&theirs))
        );
    }
}
