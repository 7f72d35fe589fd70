//! Colors, and the scales that map a value to one.

/// Red, green and blue, each 0…1 as it is stored.
pub type Color = [f32; 3];

/// The color that is `share` of the way from one to another.
pub fn blend(from: Color, to: Color, share: f32) -> Color {
    std::array::from_fn(|channel| from[channel] + (to[channel] - from[channel]) * share)
}

/// Lightness rises all the way, so the order of values survives color blindness and gray print.
pub const SEA_TO_SUN: [Color; 5] = [
    [0.04, 0.04, 0.16],
    [0.11, 0.22, 0.48],
    [0.10, 0.55, 0.58],
    [0.66, 0.80, 0.48],
    [1.0, 0.97, 0.80],
];
pub const VALLEY_TO_SNOW: [Color; 5] = [
    [0.15, 0.33, 0.30],
    [0.33, 0.53, 0.35],
    [0.72, 0.70, 0.47],
    [0.70, 0.56, 0.44],
    [1.0, 1.0, 1.0],
];

/// The color of a value within −1…1, along evenly spaced `stops`.
pub fn along(stops: &[Color], value: f32) -> Color {
    let position = (value + 1.0) / 2.0 * (stops.len() - 1) as f32;
    let stop = (position as usize).min(stops.len() - 2);
    blend(stops[stop], stops[stop + 1], position - stop as f32)
}
