//! The spectrum of a whole signal, and the spectra of its frames.

use std::f32::consts::PI;

use realfft::num_complex::Complex32;
use sough_support::FftPlanner;

/// The spectrum of all of a real signal.
pub fn fft(plans: &FftPlanner, samples: &mut [f32]) -> Vec<Complex32> {
    let plan = plans.forward(samples.len());
    let mut bins = plan.make_output_vec();
    plan.process(samples, &mut bins).expect("the lengths are the plan's");
    bins
}

/// Shows `look` the number and the spectrum of each frame. A frame is two hops long, under a Hann
/// window whose sum is 1.
pub fn stft(
    samples: &[f32],
    hop: usize,
    plans: &FftPlanner,
    mut look: impl FnMut(usize, &[Complex32]),
) {
    let (size, plan) = (2 * hop, plans.forward(2 * hop));
    let window = Vec::from_iter(
        (0..size).map(|at| (PI * at as f32 / size as f32).sin().powi(2) / hop as f32),
    );
    let (mut input, mut bins, mut scratch) =
        (plan.make_input_vec(), plan.make_output_vec(), plan.make_scratch_vec());
    for (frame, samples) in samples.windows(size).step_by(hop).enumerate() {
        for (input, (sample, weight)) in input.iter_mut().zip(samples.iter().zip(&window)) {
            *input = sample * weight;
        }
        plan.process_with_scratch(&mut input, &mut bins, &mut scratch)
            .expect("the buffers are the plan's");
        look(frame, &bins);
    }
}
