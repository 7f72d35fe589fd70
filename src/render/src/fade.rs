//! The raised-cosine fade at both ends of a stretch of audio.

use std::f64::consts::FRAC_PI_2;

/// Fades whatever part of `samples` lies within `fade` frames of an end. They begin at frame
/// `first` of a stretch of `total` frames.
pub fn fade_ends(samples: &mut [f32], first: u64, total: u64, fade: u64) {
    if first >= fade && total - first - samples.len() as u64 >= fade {
        return;
    }
    for (frame, sample) in (first..).zip(samples) {
        let from_end = frame.min(total - 1 - frame);
        if from_end < fade {
            *sample *= libm::sin(FRAC_PI_2 * (from_end as f64 / fade as f64)).powi(2) as f32;
        }
    }
}
