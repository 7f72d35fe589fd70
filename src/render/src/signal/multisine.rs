//! Builds one period of noise with an exact spectrum and a bounded crest factor.
//!
//! Every bin gets its exact magnitude and a hashed phase. To lower the crest factor, the waveform
//! is clipped and the magnitudes restored, again and again, so that only the phases move (Van der
//! Ouderaa, Schoukens and Renneboog's method).

use std::f64::consts::TAU;
use std::sync::Arc;

use realfft::num_complex::Complex;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
use sough_noise::hash;

/// Broad spectra need well under a hundred passes.
const MAX_PASSES: usize = 1000;
/// Each pass clips this much further below the goal, so that an easy goal is only just met.
const CLIP_STEP: f64 = 0.02;
/// The lowest share of the goal at which to clip.
const CLIP_SHARE: f64 = 0.8;
/// Going past each step's result by this much again speeds up what is otherwise a slow creep.
const OVERSHOOT: f64 = 2.0;

/// One period with an RMS of 1, and its peak.
pub struct Multisine {
    pub samples: Vec<f64>,
    pub peak: f64,
}

/// `power` gives each bin's relative power by its index, and `max_peak` is the crest factor to
/// reach. Returns `None` if no bin has any power.
pub fn build(
    length: usize,
    seed: u32,
    max_peak: f64,
    power: impl Fn(usize) -> f64,
) -> Option<Multisine> {
    // DC and half the sample rate have no phase to move, and stay empty.
    let in_bin = |bin: usize| if bin == 0 || 2 * bin == length { 0.0 } else { power(bin) };
    let mut magnitudes: Vec<f64> = (0..=length / 2).map(in_bin).collect();
    let total = Some(magnitudes.iter().sum::<f64>()).filter(|&total| total > 0.0)?;
    magnitudes.iter_mut().for_each(|power| *power = (*power / (2.0 * total)).sqrt());

    let mut fft = Fft::new(length);
    let seed = hash::mix(seed.into(), u64::from_le_bytes(*b"phasings"));
    let phasor =
        |bin: usize| Complex::from_polar(1.0, TAU * f64::from(hash::unit(seed, bin as i64)));
    let mut bins: Vec<Complex<f64>> = (0..magnitudes.len()).map(phasor).collect();
    let mut samples = vec![0.0; length];
    let mut best = Multisine { samples: Vec::new(), peak: f64::INFINITY };
    for pass in 1..=MAX_PASSES {
        for (bin, &magnitude) in bins.iter_mut().zip(&magnitudes) {
            let norm = bin.norm_sqr().sqrt();
            *bin = if norm > 0.0 { *bin * (magnitude / norm) } else { magnitude.into() };
        }
        fft.inverse(&mut bins, &mut samples);
        let peak = samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
        if peak < best.peak {
            best.samples.clone_from(&samples);
            best.peak = peak;
        }
        if peak <= max_peak {
            break;
        }
        let limit = (1.0 - CLIP_STEP * pass as f64).max(CLIP_SHARE) * max_peak;
        samples
            .iter_mut()
            .for_each(|sample| *sample -= OVERSHOOT * (*sample - sample.clamp(-limit, limit)));
        fft.forward(&mut samples, &mut bins);
    }
    Some(best)
}

/// A real FFT both ways. Each transform overwrites its input.
struct Fft {
    forward: Arc<dyn RealToComplex<f64>>,
    /// The plan for an odd length can take 80 bytes a sample, so one plan then serves both ways.
    inverse: Option<Arc<dyn ComplexToReal<f64>>>,
    scratch: Vec<Complex<f64>>,
}

impl Fft {
    fn new(length: usize) -> Self {
        let mut planner = RealFftPlanner::new();
        let forward = planner.plan_fft_forward(length);
        let inverse = length.is_multiple_of(2).then(|| planner.plan_fft_inverse(length));
        let inverse_scratch = inverse.as_ref().map_or(0, |inverse| inverse.get_scratch_len());
        let scratch = vec![Complex::ZERO; forward.get_scratch_len().max(inverse_scratch)];
        Self { forward, inverse, scratch }
    }

    fn forward(&mut self, samples: &mut [f64], bins: &mut [Complex<f64>]) {
        let done = self.forward.process_with_scratch(samples, bins, &mut self.scratch);
        done.expect("the buffers fit this FFT");
    }

    fn inverse(&mut self, bins: &mut [Complex<f64>], samples: &mut [f64]) {
        if let Some(inverse) = &self.inverse {
            let done = inverse.process_with_scratch(bins, samples, &mut self.scratch);
            return done.expect("the outer bins are empty");
        }
        // The Hartley transform is its own inverse.
        to_hartley(bins, samples);
        self.forward(samples, bins);
        to_hartley(bins, samples);
    }
}

/// The Hartley transform of a real signal, from the lower half of its Fourier transform.
fn to_hartley(bins: &[Complex<f64>], hartley: &mut [f64]) {
    let length = hartley.len();
    for (index, bin) in bins.iter().enumerate() {
        hartley[(length - index) % length] = bin.re + bin.im;
        hartley[index] = bin.re - bin.im;
    }
}
