//! Range, continuity and precision of fields in every dimension.

use sough_noise::{Curve, Fractal, Kind, Noise, hash};

use crate::measure::{continuous_shapes, deviation, largest_difference, mean, read, shapes};

/// A bound on any one octave's slope, per cell. The steepest is 2D simplex noise, at about 7.5.
const STEEPEST: f32 = 10.0;

/// Points scattered over ±`reach` cells.
fn scattered(reach: f32) -> impl Fn(usize) -> [f32; 3] {
    move |n| [1, 2, 3].map(|axis| (hash::unit(axis, n as i64) * 2.0 - 1.0) * reach)
}

fn extremes(values: &[f32]) -> (f32, f32) {
    assert!(values.iter().all(|value| (-1.0..=1.0).contains(value)));
    values.iter().fold((1.0, -1.0), |(low, high), &value| (value.min(low), value.max(high)))
}

#[test]
fn every_kind_stays_in_range_and_uses_three_quarters_of_it() {
    for (kind, curve) in shapes() {
        for dimensions in 1..=3 {
            let noise = Noise { curve, ..Noise::new(kind, 1) };
            let (low, high) =
                extremes(&read(&noise, dimensions, [0.0; 3], 1 << 20, scattered(4e3)));
            assert!(low < -0.75 && high > 0.75, "{kind:?} {curve:?} {dimensions}D: {low}…{high}");
        }
    }
}

#[test]
fn every_fractal_stays_in_range() {
    for (kind, curve) in shapes() {
        for &fractal in Fractal::ALL {
            for (octaves, roughness) in [(1.0, 0.5), (1.5, 0.1), (16.0, 0.01), (16.0, 2.0)] {
                let noise =
                    Noise { curve, fractal, octaves, roughness, warp: 0.5, ..Noise::new(kind, 2) };
                for dimensions in 1..=3 {
                    let (low, high) =
                        extremes(&read(&noise, dimensions, [0.0; 3], 2000, scattered(9.0)));
                    assert!(low < high);
                }
            }
        }
    }
}

#[test]
fn all_kinds_but_worley_have_no_dc() {
    const COUNT: usize = 1 << 18;
    for (kind, curve) in shapes().filter(|(kind, _)| !kind.name().starts_with("worley")) {
        for dimensions in 1..=3 {
            let values = read(
                &Noise { curve, ..Noise::new(kind, 3) },
                dimensions,
                [0.0; 3],
                COUNT,
                scattered(1e6),
            );
            let error = deviation(&values) / (COUNT as f64).sqrt();
            assert!(mean(&values).abs() < 5.0 * error, "{kind:?} {curve:?} {dimensions}D");
        }
    }
}

#[test]
fn fields_are_continuous_around_zero_and_across_the_borders_of_the_hash() {
    const STEP: f32 = 1.0 / 8192.0;
    let on_lattice =
        [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [1.0; 3], [1.0, -1.0, 0.0]];
    for (kind, curve) in continuous_shapes() {
        let noise = Noise { curve, ..Noise::new(kind, 4) };
        for dimensions in 1..=3 {
            for center in [0.0, 0.37, 2f64.powi(31), -2f64.powi(31)] {
                for direction in on_lattice.into_iter().chain([[0.8, -0.53, 0.29]]) {
                    let offset = |n| direction.map(|share| share * (n as f32 * STEP - 2.0));
                    let values = read(&noise, dimensions, [center; 3], 4 * 8192, offset);
                    let jump = largest_difference(&values, &values[1..]);
                    let bound = STEEPEST * STEP * 3f32.sqrt();
                    assert!(jump < bound, "{kind:?} {curve:?} {dimensions}D at {center}: {jump}");
                }
            }
        }
    }
}

#[test]
fn a_point_reads_the_same_from_any_origin_however_far_out() {
    // Sixty-fourths are exact in every sum here, so only the kernels round.
    let offset = |n| scattered(4.0)(n).map(|x| (x * 64.0).round() / 64.0);
    for (kind, curve) in continuous_shapes() {
        let noise =
            Noise { curve, octaves: 3.0, lacunarity: 2.1, warp: 0.3, ..Noise::new(kind, 5) };
        for origin in [0.0, -7.25, 2f64.powi(31), 3.3e10, -1e14] {
            for dimensions in 1..=3 {
                let alone = |n| {
                    let [x, y, z] = offset(n).map(|offset| origin + f64::from(offset));
                    [noise.at_1d(x), noise.at_2d([x, y]), noise.at_3d([x, y, z])][dimensions - 1]
                };
                let batch = read(&noise, dimensions, [origin; 3], 300, offset);
                let miss = largest_difference(&batch, &(0..300).map(alone).collect::<Vec<_>>());
                // Offsets reach 32 cells of the top octave, where an f32 steps by 4e-6.
                assert!(miss < STEEPEST * 4e-6, "{kind:?} {dimensions}D at {origin}: {miss}");
                assert!(deviation(&batch) > 0.03);
            }
        }
    }
}

#[test]
fn the_size_of_a_batch_changes_no_bit() {
    for &kind in Kind::ALL {
        let noise = Noise { octaves: 2.5, warp: 0.4, ..Noise::new(kind, 6) };
        let origin = [0.3, -9.1, 1e9];
        for dimensions in 1..=3 {
            let whole = read(&noise, dimensions, origin, 600, scattered(3.0));
            for (first, count) in [(0, 0), (0, 1), (1, 7), (3, 17), (5, 259), (300, 300)] {
                let part = read(&noise, dimensions, origin, count, |n| scattered(3.0)(first + n));
                assert_eq!(part, whole[first..first + count]);
            }
        }
        let one = |dimensions| read(&noise, dimensions, origin, 1, |_| [0.0; 3])[0];
        assert_eq!(
            [one(1), one(2), one(3)],
            [noise.at_1d(0.3), noise.at_2d([0.3, -9.1]), noise.at_3d(origin)]
        );
    }
}

#[test]
fn no_setting_makes_the_field_jump() {
    const NUDGE: f32 = 1e-4;
    type Setter = fn(&mut Noise, f32);
    let settings: [(Setter, &[f32]); 4] = [
        (|noise, to| noise.octaves = to, &[1.0, 2.0, 2.5, 16.0]),
        (|noise, to| noise.lacunarity = to, &[1.0, 2.0, 4.0]),
        (|noise, to| noise.roughness = to, &[0.0, 0.5, 1.0]),
        (|noise, to| noise.warp = to, &[0.0, 1.0]),
    ];
    for (set, values) in settings {
        for &value in values {
            let [below, above] = [value - NUDGE, value + NUDGE].map(|to| {
                let mut noise = Noise { octaves: 3.0, ..Noise::new(Kind::Perlin, 7) };
                set(&mut noise, to);
                read(&noise, 3, [0.0; 3], 1000, scattered(1.0))
            });
            // At worst, lacunarity 4 moves a seventh of the sum by 8 cells per unit on each axis.
            assert!(
                largest_difference(&below, &above) < 2.0 * NUDGE * STEEPEST * 4.0,
                "at {value}"
            );
        }
    }
}

#[test]
fn ridged_and_billow_fold_the_plain_octave() {
    let [plain, ridged, billow] = [Fractal::Fbm, Fractal::Ridged, Fractal::Billow].map(|fractal| {
        read(&Noise { fractal, ..Noise::new(Kind::Perlin, 8) }, 2, [0.0; 3], 999, scattered(9.0))
    });
    for ((plain, ridged), billow) in plain.into_iter().zip(ridged).zip(billow) {
        approx::assert_abs_diff_eq!(ridged, 1.0 - 2.0 * plain.abs(), epsilon = 2e-5);
        assert_eq!(billow, -ridged);
    }
}

#[test]
fn warp_moves_a_point_by_up_to_its_amount() {
    // Held value noise names the cell that a point lands in.
    let plain = Noise { curve: Curve::Hold, ..Noise::new(Kind::Value, 9) };
    let warped = Noise { warp: 3.0, ..plain };
    let moved = |cell: i32| {
        let value = warped.at_1d(f64::from(cell) + 0.5);
        (-9..=9).find(|step| plain.at_1d(f64::from(cell + step)) == value).unwrap().abs()
    };
    assert_eq!((0..2000).map(moved).max(), Some(3));
}

#[test]
fn odd_input_neither_panics_nor_leaves_the_range() {
    for &kind in Kind::ALL {
        for odd in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -1.0, 0.0, 1e30] {
            let noise = Noise {
                octaves: odd,
                lacunarity: odd,
                roughness: odd,
                warp: odd,
                ..Noise::new(kind, 1)
            };
            extremes(&read(&noise, 3, [odd.into(); 3], 20, scattered(1e9)));
            let mut out = [9.0; 4];
            noise.fill_2d([0.0; 2], &[0.5, odd, 0.5], &[0.5; 9], &mut out);
            assert_eq!((out[0], out[3]), (out[2], 9.0));
        }
    }
}
