//! Keeps a lossy loop from clicking where its end meets its beginning.
//!
//! Within a file, the encoder's errors change smoothly, since its blocks overlap. At the seam two
//! unrelated errors meet in a step, even if the encoder is shown what lies beyond each end. In a dark
//! sound nothing hides that step. But an inaudible change to the opening gives other errors, so this
//! tries changes until the decoded opening happens to continue the decoded end.

use std::f32::consts::FRAC_PI_2;
use std::io;

use sough_noise::hash;

use super::{Block, END_FRAMES, Settings};

/// The best of so many leaves about a hundredth of the step.
const TRIALS: u64 = 300;
/// A change is a copy of the sound itself, of up to this gain, that fades over so many frames.
const MOST_GAIN: f32 = 0.05;
const FADE_FRAMES: usize = 1024;
/// A step of −100 dBFS passes even in silence.
const HARMLESS: f32 = 1e-5;

/// What to encode in place of a loop's `opening`, if its decoded `ends` meet in a click.
pub fn smoother_opening(
    settings: Settings,
    opening: &Block,
    ends: &[Block; 2],
    frames: usize,
) -> io::Result<Option<Block>> {
    let (mut best, mut clicks) = (opening.clone(), clicks(&ends[1], &ends[0]));
    for trial in 0..TRIALS {
        if clicks.iter().all(|&click| click <= 1.0) {
            break;
        }
        let mut candidate = best.clone();
        for channel in (0..opening.len()).filter(|&channel| clicks[channel] > 1.0) {
            candidate[channel] = changed(&best[channel], hash::mix(trial, channel as u64));
        }
        // The end of a short loop changes with its opening.
        let try_out = |candidate: &Block| {
            let [head, tail] = settings.round_trip(candidate)?;
            io::Result::Ok(self::clicks(if frames > END_FRAMES { &ends[1] } else { &tail }, &head))
        };
        // Each channel keeps what is better for it. They may be coupled, so that is tried again.
        let found = try_out(&candidate)?;
        for channel in (0..opening.len()).filter(|&channel| found[channel] >= clicks[channel]) {
            candidate[channel].clone_from(&best[channel]);
        }
        if candidate != best {
            let found = try_out(&candidate)?;
            let excess = |clicks: &[f32]| clicks.iter().map(|it| it.max(1.0)).sum::<f32>();
            if excess(&found) < excess(&clicks) {
                (best, clicks) = (candidate, found);
            }
        }
    }
    Ok((best != *opening).then_some(best))
}

fn changed(samples: &[f32], seed: u64) -> Vec<f32> {
    let length = FADE_FRAMES.min(samples.len() / 2);
    // Small changes round only a few coefficients otherwise, and so refine what is nearly right.
    let gain = MOST_GAIN * (2.0 * hash::unit(seed, 0) - 1.0).powi(3);
    let copy = &samples[(hash::unit(seed, 1) * length as f32) as usize..];
    let mut changed = samples.to_vec();
    for (frame, (sample, copy)) in changed.iter_mut().zip(copy).take(length).enumerate() {
        *sample += gain * copy * libm::cosf(FRAC_PI_2 * frame as f32 / length as f32).powi(2);
    }
    changed
}

/// For each channel, the treble where `tail` meets `head`, over the most that is harmless: that of
/// the sound around it. The treble is the fourth difference of the samples.
fn clicks(tail: &Block, head: &Block) -> Vec<f32> {
    let treble = |samples: &[f32]| {
        let differences =
            samples.array_windows().map(|[a, b, c, d, e]| a + e - 4.0 * (b + d) + 6.0 * c);
        differences.fold(0.0, |most, difference: f32| difference.abs().max(most))
    };
    let click = |(tail, head): (&Vec<f32>, &Vec<f32>)| {
        let around = treble(tail).min(treble(head));
        treble(&[&tail[tail.len() - 4..], &head[..4]].concat()) / around.max(HARMLESS)
    };
    tail.iter().zip(head).map(click).collect()
}
