//! Seeds, cells and axes are unrelated to their neighbors.

use std::collections::HashSet;

use sough_noise::{Curve, Kind, Noise, hash};

use crate::measure::{correlations, read};

const COUNT: usize = 1 << 16;
/// A normal value passes this once in 10¹⁰, and these tests look at about 10⁷.
const SIGMAS: f64 = 6.5;

fn bits(seed: u64, first_cell: i64) -> Vec<u32> {
    let mut bits = vec![0; COUNT];
    hash::fill_bits(seed, first_cell, &mut bits);
    bits
}

/// The high and the low 16 bits, as two signals.
fn halves(seed: u64, first_cell: i64) -> [Vec<f32>; 2] {
    let bits = bits(seed, first_cell);
    [16, 0].map(|shift| bits.iter().map(|bits| f32::from((bits >> shift) as u16)).collect())
}

fn worst(correlations: &[f64]) -> f64 {
    correlations.iter().map(|sigmas| sigmas.abs()).max_by(f64::total_cmp).unwrap()
}

#[test]
fn both_halves_of_the_bits_are_white_and_unrelated() {
    for seed in 0..8 {
        let [high, low] = halves(seed, -1000);
        assert!(worst(&correlations(&high, &high)[1..]) < SIGMAS);
        assert!(worst(&correlations(&low, &low)[1..]) < SIGMAS);
        assert!(worst(&correlations(&high, &low)) < SIGMAS);
    }
}

#[test]
fn any_bit_of_the_seed_or_the_cell_flips_each_output_bit_half_the_time() {
    let base = bits(0, 0);
    let other_seeds = (0..64).map(|bit| bits(1 << bit, 0));
    for other in other_seeds.chain((0..64).map(|bit| bits(0, 1 << bit))) {
        for out in 0..32 {
            let flips = base.iter().zip(&other).filter(|&(a, b)| (a ^ b) >> out & 1 == 1).count();
            assert!((2.0 * flips as f64 - COUNT as f64).abs() < SIGMAS * (COUNT as f64).sqrt());
        }
    }
}

#[test]
fn no_stream_is_a_shifted_or_reordered_copy_of_another() {
    let [base, _] = halves(1, 0);
    let values: HashSet<u32> = bits(1, 0).into_iter().collect();
    for (seed, first_cell) in (2..20).map(|seed| (seed, 0)).chain([(1, 1 << 32), (1, -1 << 40)]) {
        assert!(worst(&correlations(&base, &halves(seed, first_cell)[0])) < SIGMAS);
        // Two sets of 2¹⁶ random words share one word on average.
        assert!(bits(seed, first_cell).iter().filter(|word| values.contains(word)).count() < 12);
    }
}

#[test]
fn a_run_has_the_bits_of_its_cells() {
    for first_cell in [0, -1003, (1 << 31) - COUNT as i64, 1 << 40] {
        let mut run = hash::Run::new(fearless_simd::Fallback::new(), 7, first_cell);
        for expected in bits(7, first_cell).chunks(8) {
            assert_eq!(<[u32; 8]>::from(run.draw()), expected);
        }
    }
}

#[test]
fn a_cell_has_the_same_bits_in_any_call() {
    for first_cell in [-5, (1 << 31) - 21, i64::MAX - 9] {
        for count in [0, 1, 7, 64, 101] {
            let mut out = vec![0; count];
            hash::fill_bits(7, first_cell, &mut out);
            for (n, bits) in (0..).zip(out) {
                assert_eq!(
                    hash::unit(7, first_cell.wrapping_add(n)),
                    (bits >> 8) as f32 / 16_777_216.0
                );
            }
        }
    }
}

#[test]
fn thousands_of_seeds_give_thousands_of_outputs() {
    let mixed: HashSet<u64> =
        (0..300).flat_map(|seed| (0..300).map(move |tag| hash::mix(seed, tag))).collect();
    assert_eq!(mixed.len(), 300 * 300);
    for &kind in Kind::ALL {
        for dimensions in 1..=3 {
            let outputs = (0..2000).map(|seed| {
                let values =
                    read(&Noise::new(kind, seed), dimensions, [0.3; 3], 32, |n| [n as f32; 3]);
                values.into_iter().map(f32::to_bits).collect::<Vec<_>>()
            });
            assert_eq!(outputs.collect::<HashSet<_>>().len(), 2000, "{kind:?} in {dimensions}D");
        }
    }
}

#[test]
fn fields_of_neighboring_seeds_or_distant_cells_are_unrelated_at_any_shift() {
    for dimensions in 1..=3 {
        // A line, square or cube of lattice values, row by row.
        let side = [COUNT, 256, 41][dimensions - 1];
        let lattice = |seed, origin| {
            let noise = Noise { curve: Curve::Hold, ..Noise::new(Kind::Value, seed) };
            read(&noise, dimensions, origin, COUNT, |n| {
                [n % side, n / side % side, n / side / side].map(|i| i as f32)
            })
        };
        let base = lattice(1, [0.0; 3]);
        assert!(worst(&correlations(&base, &base)[1..]) < SIGMAS, "{dimensions}D");
        for seed in 2..10 {
            assert!(worst(&correlations(&base, &lattice(seed, [0.0; 3]))) < SIGMAS);
        }
        for axis in 0..dimensions {
            let mut origin = [0.0; 3];
            origin[axis] = 2f64.powi(32);
            assert!(worst(&correlations(&base, &lattice(1, origin))) < SIGMAS);
        }
    }
}
