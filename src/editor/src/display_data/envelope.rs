//! The outline of an envelope.

use sough_synth::{Envelope, Patch, Section, preview};

const STEPS: usize = 16;

/// Points of (time, level), both from 0 to 1. Each stage is as wide as its knob is turned.
pub fn outline(patch: &Patch, index: usize) -> Vec<(f32, f32)> {
    let value = |key: Envelope| patch.get(key.of(index));
    let width = |key: Envelope| key.of(index).param().domain().to_travel(value(key));
    let (sustain, bend) = (value(Envelope::Sustain), value(Envelope::Bend));
    let stages = [
        (width(Envelope::Attack), 1.0),
        (width(Envelope::Decay), sustain),
        (0.4, sustain),
        (width(Envelope::Release), 0.0),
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
        let points = outline(&patch, 1);
        assert_eq!([1, 2, 3, 4].map(|stage| points[stage * STEPS].1), [1.0, 0.25, 0.25, 0.0]);
        assert!((points[4 * STEPS].0 - 1.0).abs() < 1e-6);
    }
}
