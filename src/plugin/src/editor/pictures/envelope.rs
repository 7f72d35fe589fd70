//! The outline of an envelope.

use sough_synth::Patch;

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
    for (width, goal) in stages {
        let (start, from) = points[points.len() - 1];
        points.extend((1..=STEPS).map(|step| {
            let share = step as f32 / STEPS as f32;
            (start + share * width / total, from + (goal - from) * bent(share, bend))
        }));
    }
    points
}

fn bent(share: f32, bend: f32) -> f32 {
    if bend.abs() < 1e-3 { share } else { (-8.0 * bend * share).exp_m1() / (-8.0 * bend).exp_m1() }
}
