//! The field that a layer's tone is read from, as a lit relief, and the wave that results.

use sough_synth::{Layer, Patch, Section, preview};

/// The width and the height of the field's picture.
pub const PIXELS: usize = 192;
const WAVE_SAMPLES: usize = 512;

pub struct Orbit {
    /// Row by row, from 0 for a trough in shade to 1 for a lit peak.
    pub relief: Vec<f32>,
    /// The orbit's radius as a share of the picture's width.
    pub radius: f32,
    /// One cycle, scaled to a peak of 1.
    pub wave: Vec<f32>,
}

impl Orbit {
    pub fn new(patch: &Patch, layer: usize, drift: f64) -> Self {
        let radius = patch.get(Layer::Radius.of(layer));
        // Turning the radius up both widens the circle and shows more of the field.
        let reach = 1.2 * radius + 0.6;
        let mut wave = preview::cycle(patch, layer, drift, WAVE_SAMPLES);
        let peak = wave.iter().fold(f32::MIN_POSITIVE, |peak, sample| peak.max(sample.abs()));
        wave.iter_mut().for_each(|sample| *sample /= peak);
        let relief = relief(&preview::field(patch, layer, drift, reach, PIXELS), reach);
        Self { relief, radius: radius / (2.0 * reach), wave }
    }
}

/// Height, plus light from the upper left.
fn relief(field: &[f32], reach: f32) -> Vec<f32> {
    let pixels_per_cell = PIXELS as f32 / (2.0 * reach);
    let lit = |index: usize| {
        let (x, y) = ((index % PIXELS).max(1), (index / PIXELS).max(1));
        let rise = field[y * PIXELS + x] - field[(y - 1) * PIXELS + x - 1];
        0.5 + 0.45 * field[index] + (0.025 * rise * pixels_per_cell).clamp(-0.12, 0.12)
    };
    (0..field.len()).map(lit).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_orbit_fits_its_picture_at_any_radius_and_a_full_body_draws_a_sine() {
        let mut patch = Patch::default();
        patch.set_text("layer2.body", "1").unwrap();
        for radius in ["0.05", "20"] {
            patch.set_text("layer2.radius", radius).unwrap();
            let orbit = Orbit::new(&patch, 1, 0.0);
            assert!((0.03..0.45).contains(&orbit.radius));
            let power = orbit.wave.iter().map(|sample| sample * sample).sum::<f32>() / 512.0;
            assert!((power - 0.5).abs() < 1e-3, "{power}");
        }
    }
}
