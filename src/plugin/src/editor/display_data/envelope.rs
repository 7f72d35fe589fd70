//! The outline of an envelope.

use sough_synth::{Patch, preview};

use crate::sound::id_of;

const STEPS: usize = 16;

/// Points of (time, level), both from 0 to 1. Each stage is as wide as its knob is turned.
pub fn outline(patch: &Patch, section: &str) -> Vec<(f32, f32)> {
    let id = |name| id_of(&format!("{section}.{name}"));
    let width = |name| id(name).param().domain().to_travel(patch.get(id(name)));
    let (sustain, bend) = (patch.get(id("sustain")), patch.get(id("bend")));
    let stages = [
        (width("attack"), 1.0),
        (width("decay"), sustain),
        (0.4, sustain),
        (width("release"), 0.0),
    ];
    let total: f32 = stages.iter().map(|stage| stage.0).sum();

    let mut points = vec![(0.0, 0.0)];
    for (stage, (width, goal)) in stages.into_iter().enumerate() {
        let (start, from) = points[points.len() - 1];
        points.extend((1..=STEPS).map(|step| {
            let share = step as f32 / STEPS as f32;
            let come = preview::envelope_curve(share, bend, stage == 0);
            (start + share * width / total, from + (goal - from) * come)
        }));
    }
    points
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_peaks_then_rests_at_the_sustain_level_and_ends_silent_at_the_right_edge() {
        let mut patch = Patch::default();
        patch.set_text("env2.sustain", "0.25").unwrap();
        let points = outline(&patch, "env2");
        assert_eq!([1, 2, 3, 4].map(|stage| points[stage * STEPS].1), [1.0, 0.25, 0.25, 0.0]);
        assert!((points[4 * STEPS].0 - 1.0).abs() < 1e-6);
    }
}
