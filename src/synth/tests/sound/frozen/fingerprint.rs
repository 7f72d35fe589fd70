//! The fingerprint of a sound. The plugin's frozen tests use this file too.

use sough_noise::hash;

/// The audio's projections on three fixed random signals. A change of −80 dBFS RMS shows in them,
/// and the rounding of another processor's FFT does not.
pub fn fingerprint(audio: &[f32]) -> [f64; 3] {
    let power = audio.iter().map(|sample| sample * sample).sum::<f32>() / audio.len() as f32;
    assert!(power > 1e-5, "below −50 dBFS, it is too quiet to pin anything down");
    [0, 1, 2].map(|seed| {
        let sign = |frame| if hash::unit(seed, frame) < 0.5 { -1.0 } else { 1.0 };
        (0..).zip(audio).map(|(frame, &sample)| sign(frame) * f64::from(sample)).sum::<f64>()
            / (audio.len() as f64).sqrt()
    })
}
