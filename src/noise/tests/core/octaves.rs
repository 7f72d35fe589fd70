//! The audio and control paths of one octave, and the fixed-point positions that they read.

use approx::assert_abs_diff_eq;
use sough_noise::{Fractal, Kind, Octave, Phase};

use crate::measure::{continuous_shapes, db, deviation, largest_difference, mean, octaves, run};

#[test]
fn a_phase_splits_into_floor_and_fraction() {
    for (cells, cell, fraction) in
        [(2.75, 2, 0.75), (-0.25, -1, 0.75), (-3.0, -3, 0.0), (1e15 + 0.5, 10i64.pow(15), 0.5)]
    {
        let phase = Phase::from_f64(cells);
        assert_eq!((phase.cell(), phase.fraction(), phase.to_f64()), (cell, fraction, cells));
    }
    assert!(Phase(-1).fraction() < 1.0);
    assert_eq!(Phase::from_f64(f64::NAN), Phase(0));
    assert_eq!(Phase::from_f64(1.5) * -3 - Phase::from_f64(0.5), Phase::from_f64(-5.0));
    assert_eq!(Phase(i128::MAX) + Phase(1), Phase(i128::MIN));
}

#[test]
fn a_run_has_the_bits_of_single_reads() {
    let block_border = Phase::from_f64(2f64.powi(31) - 3.0);
    for octave in octaves(1) {
        for start in [
            Phase(-1),
            Phase::from_f64(-4e15) + Phase(0x1234_5678_9abc_def1),
            block_border,
            Phase(i128::MAX),
        ] {
            for step in [0.0, 1e-8, 1.0 / 48.0, -0.37, 0.999_999_999, 4321.123, 3e9] {
                let found = run(octave, start, step, 531);
                let alone = |i| octave.at(start + Phase::from_f64(step) * i) - octave.mean();
                assert_eq!(found, (0..531).map(alone).collect::<Vec<_>>(), "{octave:?} by {step}");
            }
        }
    }
}

#[test]
fn a_run_adds_under_a_ramp_that_the_next_run_continues() {
    let (octave, start) = (Octave::default(), Phase::from_f64(0.3));
    for count in [0, 1, 5, 64, 700] {
        let mut out = vec![2.0; count];
        octave.add_run(start, Phase(0), [1.0, 3.0], &mut out);
        for (i, sum) in out.into_iter().enumerate() {
            let gain = 1.0 + 2.0 * i as f32 / count as f32;
            assert_abs_diff_eq!(sum, 2.0 + gain * octave.at(start), epsilon = 1e-6);
        }
    }
}

#[test]
fn the_stated_mean_and_deviation_are_the_measured_ones() {
    // Samples this far apart are independent, so the mean's standard error is at most 0.00021
    // and the deviation's about 0.003 dB.
    for octave in octaves(2) {
        let centered = run(octave, Phase(0), 4.618_033_988_7, 1 << 23);
        assert_abs_diff_eq!(mean(&centered), 0.0, epsilon = 0.001);
        let ratio = deviation(&centered) / f64::from(octave.deviation());
        assert_abs_diff_eq!(db(ratio * ratio), 0.0, epsilon = 0.05);
        assert!(centered.iter().all(|value| (value + octave.mean()).abs() <= 1.0), "{octave:?}");
    }
}

#[test]
fn tiny_steps_are_smooth_to_the_last_bits() {
    for (kind, curve) in continuous_shapes() {
        let octave = Octave { kind, curve, fractal: Fractal::Fbm, seed: 3 };
        for start in [-0.005, 0.6] {
            let signal = run(octave, Phase::from_f64(1e15) + Phase::from_f64(start), 1e-8, 1 << 20);
            // The quintic's terms reach 15, where an f32 steps by 1e-6, and it blends up to 2.
            assert!(largest_difference(&signal, &signal[1..]) < 4e-6, "{octave:?}");
        }
    }
}

#[test]
fn a_wrapped_lattice_repeats_and_closes_in_value_and_slope() {
    const NEAR: f64 = 1.0 / 1024.0;
    for (kind, curve) in continuous_shapes() {
        let octave = Octave { kind, curve, fractal: Fractal::Fbm, seed: 4 };
        for period in [1, 2, 3, 16, u32::MAX] {
            let at = |cells: f64| f64::from(octave.at_wrapped(Phase::from_f64(cells), period));
            let end = f64::from(period);
            for x in [0.0, 0.25, 0.875, 1.5] {
                assert_eq!([at(x + end), at(x - 5.0 * end)], [at(x); 2]);
            }
            // No slope exceeds 4 per cell, and no smooth kind's bend exceeds 30 per cell².
            assert_abs_diff_eq!(at(end - NEAR), at(0.0), epsilon = 4.0 * NEAR);
            if curve.name() != "linear" && !kind.name().starts_with("worley") {
                let (before, after) = (at(0.0) - at(end - NEAR), at(NEAR) - at(0.0));
                assert_abs_diff_eq!(before / NEAR, after / NEAR, epsilon = 30.0 * NEAR);
            }
        }
        let inside = Phase::from_f64(5.3);
        assert_eq!(
            [octave.at_wrapped(inside, 0), octave.at_wrapped(inside, 16)],
            [octave.at(inside); 2]
        );
    }
}

#[test]
fn white_noise_is_uniform_and_changes_with_any_bit_of_the_position() {
    const COUNT: usize = 1 << 16;
    let white = Octave { kind: Kind::White, ..Octave::default() };
    for bit in [0, 13, 16, 32, 40, 56, 64, 96] {
        let values: Vec<f32> = (0..COUNT as i64).map(|n| white.at(Phase(1 << bit) * n)).collect();
        let mut counts = [0.0; 16];
        values.iter().for_each(|value| counts[((value + 1.0) * 8.0) as usize] += 1.0);
        let share = COUNT as f64 / 16.0;
        assert!(
            counts.iter().all(|count: &f64| (count - share).abs() < 5.0 * share.sqrt()),
            "bit {bit}"
        );
        assert!(values.windows(2).all(|pair| pair[0] != pair[1]), "bit {bit}");
    }
}
