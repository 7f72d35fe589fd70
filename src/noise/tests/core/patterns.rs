//! The pixel patterns, against their formulas.

use std::f64::consts::PI;

use approx::assert_abs_diff_eq;
use sough_noise::Pattern;

/// A pixel, its `hash` and its `ign`, computed from the formulas in Python.
const KNOWN: [([i64; 2], f64, f64); 5] = [
    ([0, 0], -0.828125, -1.000000),
    ([1, 0], 0.421396, 0.111427),
    ([17, 5], 0.260288, -0.978891),
    ([1919, 1079], 0.251447, -0.157205),
    ([-3, -8], -0.657282, 0.683250),
];

#[test]
fn hash_and_ign_follow_their_formulas() {
    for (pixel, hash, ign) in KNOWN {
        assert_abs_diff_eq!(f64::from(Pattern::Hash.at_2d(pixel)), hash, epsilon = 1e-6);
        assert_abs_diff_eq!(f64::from(Pattern::Ign.at_2d(pixel)), ign, epsilon = 1e-6);
        assert_abs_diff_eq!(
            f64::from(Pattern::ign_rotation(pixel)),
            PI * (ign + 1.0),
            epsilon = 4e-6
        );
    }
}

#[test]
fn the_checker_alternates_by_pixel_and_by_frame_on_both_sides_of_zero() {
    let checker = Pattern::Checker;
    assert_eq!(
        [[0, 0], [1, 0], [-1, 0], [-3, 5]].map(|pixel| checker.at_2d(pixel)),
        [1.0, -1.0, -1.0, 1.0]
    );
    let pixels = [[0, 0, 1], [0, 0, -1], [0, 0, 0], [1, 0, 3], [1, 0, -2]];
    assert_eq!(pixels.map(|pixel| checker.at_3d(pixel)), [1.0, 1.0, 1.0 / 3.0, -1.0 / 3.0, -1.0]);
}
