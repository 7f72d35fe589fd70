use fearless_simd::Fallback;

use super::*;
use crate::hash::{bits, unit};
use crate::lattice::Lattice;
use crate::layer::{Layer, Sum};
use crate::{Fractal, Kind, Octave, Phase};

const SEED: u64 = 5;
const KINDS: [Kind; 3] = [Kind::Worley, Kind::Worley2, Kind::WorleyEdge];
/// The room that every kind leaves for rounding, and as much again for the rounding itself.
const TOLERANCE: f64 = 2e-5;

/// What the three kinds should read, given the distances to all points.
fn expected(distances: impl Iterator<Item = f64>, dimensions: usize) -> [f64; 3] {
    let mut distances: Vec<f64> = distances.collect();
    let (nearest, &mut second, _) = distances.select_nth_unstable_by(1, f64::total_cmp);
    [(nearest[0], Nearest::SPAN), (second, Second::SPAN), (second - nearest[0], Edge::SPAN)]
        .map(|(distance, span)| 2.0 * (distance / f64::from(span[dimensions - 1])).min(1.0) - 1.0)
}

fn place(cell: i64, bits: u32) -> f64 {
    cell as f64 + 0.5 + f64::from(bits as i32) / f64::from(CELL)
}

/// The points of all cells within ±`reach`, each hashed from an origin of its own.
fn points<const D: usize>(reach: i64) -> Vec<[f64; D]> {
    let (simd, side) = (Fallback::new(), 2 * reach);
    let point = |n: i64| {
        let cell: [i64; D] = std::array::from_fn(|a| n / side.pow(a as u32) % side - reach);
        let lattice = Lattice::new(SEED, cell.map(|cell| Phase(1 << 64) * cell));
        let word = lattice.site(lattice.cells::<Fallback>([0.0.simd_into(simd); D], 1.0)).corner(0);
        std::array::from_fn(|a| place(cell[a], draw::<Fallback>(word, a)[0]))
    };
    (0..side.pow(D as u32)).map(point).collect()
}

/// Follows short straight paths within ±`reach`, since rows are skipped only for lanes that agree.
fn check_field<const D: usize>(reach: i64) {
    const COUNT: usize = 60_000;
    let points = points::<D>(reach + 4);
    let coordinate = |a: usize, n: usize| {
        (unit(a as u64, n as i64 / 16) * 2.0 - 1.0) * reach as f32 + (n % 16) as f32 * 0.01
    };
    let axes: [Vec<f32>; D] =
        std::array::from_fn(|a| (0..COUNT).map(|n| coordinate(a, n)).collect());
    let found = KINDS.map(|kind| {
        let (curve, fractal, zero) = (Curve::Quintic, Fractal::Fbm, [Phase(0); D]);
        let layer =
            Layer { kind, curve, fractal, seed: SEED, frequency: 1.0, amplitude: 1.0, shift: zero };
        let mut out = vec![0.0; COUNT];
        layer.pass(zero, Sum::Add).read(axes.each_ref().map(Vec::as_slice), &mut out);
        out
    });
    for n in 0..COUNT {
        let distance = |point: &[f64; D]| {
            (0..D).map(|a| (point[a] - f64::from(axes[a][n])).powi(2)).sum::<f64>().sqrt()
        };
        for (found, truth) in found.iter().zip(expected(points.iter().map(distance), D)) {
            approx::assert_abs_diff_eq!(f64::from(found[n]), truth, epsilon = TOLERANCE);
        }
    }
}

#[test]
fn a_plane_equals_a_search_of_every_point() {
    check_field::<2>(20);
}

#[test]
fn a_volume_equals_a_search_of_every_point() {
    check_field::<3>(4);
}

#[test]
fn a_line_equals_a_search_of_every_point() {
    for n in -50_000..50_000 {
        let x = f64::from(n) / 16.0;
        let cells = x as i64 - 6..x as i64 + 6;
        let truths = expected(cells.map(|cell| (place(cell, bits(SEED, cell)) - x).abs()), 1);
        for (kind, truth) in KINDS.into_iter().zip(truths) {
            let found = Octave { kind, seed: SEED, ..Octave::default() }.at(Phase::from_f64(x));
            approx::assert_abs_diff_eq!(f64::from(found), truth, epsilon = TOLERANCE);
        }
    }
}
