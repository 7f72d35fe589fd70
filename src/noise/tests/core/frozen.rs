//! Presets depend on the exact noise of each seed, so these fingerprints must never change.

use std::process::Command;

use sough_noise::{Fractal, Kind, Noise, Phase, hash};

use crate::measure::{octaves, read, run, shapes};

/// By kind: octaves, then fields of one, two and three dimensions.
const FINGERPRINTS: [[u32; 4]; 9] = [
    [0x510e_9b81, 0x0e44_db1e, 0xacee_1345, 0x744c_30ad],
    [0x11b1_75ed, 0x240f_3664, 0x3426_08d7, 0xf319_6ccb],
    [0xdb73_9d6c, 0x7794_dc94, 0x299a_0a7c, 0xa74d_9a02],
    [0x0913_337d, 0x7974_c30e, 0x0f70_5933, 0x3865_e566],
    [0x75bb_201d, 0x8978_d85e, 0x9bc5_8210, 0x7aed_8c2a],
    [0xf07d_c944, 0x4736_c280, 0x894a_74b8, 0xab13_8851],
    [0xd397_9f9a, 0x46eb_8d66, 0x1268_e4c5, 0x5b0b_b9f6],
    [0xa97e_db0f, 0x2a13_d7a5, 0x401f_f927, 0xc1b0_ef24],
    [0x6775_77e8, 0x87d9_ee34, 0x5dba_15da, 0x7e2a_16f1],
];

/// FNV-1a over whole words.
fn fingerprint(words: impl IntoIterator<Item = u32>) -> u32 {
    let step = |sum: u64, word| (sum ^ u64::from(word)).wrapping_mul(0x100_0000_01b3);
    let sum = words.into_iter().fold(0xcbf2_9ce4_8422_2325, step);
    (sum ^ sum >> 32) as u32
}

fn of_octaves(kind: Kind) -> u32 {
    let signals = octaves(11).filter(|octave| octave.kind == kind).flat_map(|octave| {
        let mut ramped = run(octave, Phase::from_f64(-1e12), 1e-4, 333);
        octave.add_run(Phase::from_f64(-9.5), Phase::from_f64(0.37), [0.2, 0.9], &mut ramped);
        ramped.extend((0..50).map(|n| octave.at_wrapped(Phase::from_f64(0.3) * n, 5)));
        ramped.push(octave.deviation());
        ramped
    });
    fingerprint(signals.map(f32::to_bits))
}

fn of_fields(kind: Kind, dimensions: usize) -> u32 {
    let path = |n: usize| [n as f32 * 0.031 - 4.0, (n % 40) as f32 * -0.125, n as f32 * 0.007];
    let mut values = Vec::new();
    for (kind, curve) in shapes().filter(|shape| shape.0 == kind) {
        for &fractal in Fractal::ALL {
            let plain = Noise { curve, fractal, ..Noise::new(kind, 12) };
            let rich = Noise { octaves: 15.5, lacunarity: 3.7, roughness: 0.8, warp: 0.7, ..plain };
            values.extend(read(&plain, dimensions, [0.0, 2f64.powi(31), 0.5], 999, path));
            values.extend(read(&rich, dimensions, [-3e10, 0.1, 77.7], 333, path));
        }
    }
    fingerprint(values.into_iter().map(f32::to_bits))
}

#[test]
fn the_noise_of_a_seed_never_changes() {
    let mut bits = [0; 999];
    hash::fill_bits(hash::mix(1, 2), -500, &mut bits);
    let of_kind =
        |&kind| [of_octaves(kind), of_fields(kind, 1), of_fields(kind, 2), of_fields(kind, 3)];
    let kinds: Vec<_> = Kind::ALL.iter().map(of_kind).collect();
    assert_eq!((fingerprint(bits), kinds), (0x96bc_af48, FINGERPRINTS.to_vec()));
}

/// The instruction set is chosen once per process, so each one gets a process of its own.
#[test]
fn every_instruction_set_gives_the_same_bits() {
    for cap in ["sse2", "sse", "avx2"] {
        let mut test = Command::new(std::env::current_exe().unwrap());
        test.args(["--exact", "frozen::the_noise_of_a_seed_never_changes"]).env("SOUGH_SIMD", cap);
        let report = String::from_utf8(test.output().unwrap().stdout).unwrap();
        assert!(report.contains("ok. 1 passed"), "at {cap}: {report}");
    }
}
