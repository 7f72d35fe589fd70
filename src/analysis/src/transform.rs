//! The power spectrum of one windowed frame.

use std::sync::Arc;

use realfft::RealToComplex;
use realfft::num_complex::Complex;
use sough_support::FftPlanner;

/// A windowed FFT with its buffers.
pub struct Transform {
    fft: Arc<dyn RealToComplex<f32>>,
    /// Divided by its length, so that no finite input overflows.
    window: Vec<f32>,
    input: Vec<f32>,
    bins: Vec<Complex<f32>>,
    scratch: Vec<Complex<f32>>,
}

impl Transform {
    pub fn new(size: usize, window: fn(f64) -> f64) -> Self {
        let fft = FftPlanner::default().forward(size);
        let length = size as f64;
        Self {
            window: (0..size)
                .map(|index| (window(index as f64 / length) / length) as f32)
                .collect(),
            input: fft.make_input_vec(),
            bins: fft.make_output_vec(),
            scratch: fft.make_scratch_vec(),
            fft,
        }
    }

    pub fn size(&self) -> usize {
        self.window.len()
    }

    /// Adds to `sum` the power of a frame that holds `samples` from `offset` on, and zeros around.
    pub fn add_power(&mut self, offset: usize, samples: &[f32], sum: &mut [f64]) {
        self.input[..offset].fill(0.0);
        self.input[offset + samples.len()..].fill(0.0);
        let windowed = samples.iter().zip(&self.window[offset..]);
        for (input, (sample, weight)) in self.input[offset..].iter_mut().zip(windowed) {
            *input = sample * weight;
        }
        self.fft
            .process_with_scratch(&mut self.input, &mut self.bins, &mut self.scratch)
            .expect("the buffers were made by this FFT");
        for (sum, bin) in sum.iter_mut().zip(&self.bins) {
            *sum += f64::from(bin.re).powi(2) + f64::from(bin.im).powi(2);
        }
    }
}
