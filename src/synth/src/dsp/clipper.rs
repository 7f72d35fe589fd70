//! Keeps what enters the engine finite, and soft-clips what leaves it.

use super::vectorized;

/// How far above full scale the output can go: just under +6 dBFS in all.
const HEADROOM: f32 = 0.99;
/// The loudest input that is taken as it is: +60 dBFS.
const LOUDEST_INPUT: f32 = 1000.0;

/// Silences a sample that is not a number, so that it cannot stay in a filter.
pub fn sanitize(sample: f32) -> f32 {
    if sample.is_finite() { sample.clamp(-LOUDEST_INPUT, LOUDEST_INPUT) } else { 0.0 }
}

/// Scales the mix. All up to the `knee` is untouched, and the rest is bent to stay under +6 dBFS. With no
/// knee, it is only kept finite. It returns the largest magnitude before that.
pub fn scale_and_clip(samples: &mut [f32], gain: f32, knee: Option<f32>) -> f32 {
    let largest = vectorized!(scale(samples, gain));
    if largest <= knee.unwrap_or(f32::MAX).to_bits() {
        return f32::from_bits(largest);
    }
    let (knee, is_bent) =
        (knee.unwrap_or(1.0), |sample: f32| knee.is_some_and(|knee| sample.abs() > knee));
    let room = HEADROOM - (knee - 1.0);
    for sample in samples.iter_mut().filter(|sample| is_bent(**sample) || !sample.is_finite()) {
        let over = (sample.abs() - knee).min(1e6);
        *sample = if sample.is_nan() {
            0.0
        } else {
            (knee + room * over / (room + over)).copysign(*sample)
        };
    }
    f32::from_bits(largest)
}

/// Returns the bits of the largest size, which order as the sizes do and put NaN last.
#[inline(always)]
fn scale(samples: &mut [f32], gain: f32) -> u32 {
    let mut most = 0;
    for sample in samples {
        *sample *= gain;
        most = most.max(sample.abs().to_bits());
    }
    most
}
