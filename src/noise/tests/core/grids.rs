//! A grid has the very bits of its points read one by one.

use sough_noise::{Fractal, Noise};

use crate::measure::{read, shapes};

/// Sizes with no whole vector, with a part of one, and with several blocks along each axis.
const SIZES: [[usize; 3]; 6] =
    [[1, 1, 1], [7, 3, 2], [16, 5, 3], [37, 70, 2], [131, 9, 1], [17, 2, 67]];
/// The second lies on a border between blocks of the hash.
const ORIGINS: [[f64; 3]; 3] = [[0.0; 3], [-3.5, 2_147_483_647.25, 0.1], [-3e10, 0.1, 77.7]];
const STEPS: [[f32; 3]; 3] = [[0.0625; 3], [-0.031, 0.3, -0.11], [1.7, -0.01, 0.0]];

#[test]
fn a_grid_equals_its_points() {
    let mut case = 0;
    for (kind, curve) in shapes() {
        let plain = Noise { curve, ..Noise::new(kind, 5) };
        let ridged = Noise { fractal: Fractal::Ridged, octaves: 3.5, lacunarity: 2.3, ..plain };
        for noise in [plain, ridged, Noise { octaves: 3.0, ..plain }, Noise { warp: 0.6, ..plain }]
        {
            for [width, height, depth] in SIZES {
                // Five and seven share no factor with the counts above, so every pair comes up.
                case += 1;
                let (origin, step) = (ORIGINS[case / 5 % 3], STEPS[case / 7 % 3]);
                let point = |n: usize| {
                    let index = [n % width, n / width % height, n / width / height];
                    std::array::from_fn(|axis| index[axis] as f32 * step[axis])
                };
                let (mut plane, mut space) =
                    (vec![9.0; width * height], vec![9.0; width * height * depth]);
                noise.grid_2d([origin[0], origin[1]], [step[0], step[1]], width, &mut plane);
                noise.grid_3d(origin, step, [width, height], &mut space);
                for (dimensions, grid) in [(2, plane), (3, space)] {
                    let points = read(&noise, dimensions, origin, grid.len(), point);
                    let is_same = grid.iter().zip(points).all(|(a, b)| a.to_bits() == b.to_bits());
                    assert!(is_same, "{noise:?} {dimensions}D, {width} wide, {origin:?} {step:?}");
                }
            }
        }
    }
}

#[test]
fn what_holds_no_whole_row_or_slice_stays_as_it_is() {
    let (noise, mut out) = (Noise::default(), [9.0; 50]);
    noise.grid_2d([0.5; 2], [0.1; 2], 0, &mut out);
    noise.grid_3d([0.5; 3], [0.1; 3], [usize::MAX; 2], &mut out);
    assert_eq!(out, [9.0; 50]);
    noise.grid_2d([0.5; 2], [0.1; 2], 20, &mut out);
    assert!(out[..40].iter().all(|value| value.abs() <= 1.0) && out[40..] == [9.0; 10]);
}
