//! Plans for FFTs of `f32`.
//!
//! `rustfft` is generic, so each crate that makes a planner compiles all its algorithms again, which
//! takes longer than most of Sough's crates do. Nothing here is generic or inlined.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
use rustfft::Fft;

/// Makes plans for any thread, and keeps them, since one takes as long to make as to run.
pub struct FftPlanner(Mutex<(RealFftPlanner<f32>, rustfft::FftPlanner<f32>)>);

impl Default for FftPlanner {
    #[inline(never)]
    fn default() -> Self {
        Self(Mutex::new((RealFftPlanner::new(), rustfft::FftPlanner::new())))
    }
}

impl FftPlanner {
    /// From so many real samples to their spectrum.
    #[inline(never)]
    pub fn forward(&self, length: usize) -> Arc<dyn RealToComplex<f32>> {
        self.lock().0.plan_fft_forward(length)
    }

    /// From a spectrum to so many real samples.
    #[inline(never)]
    pub fn inverse(&self, length: usize) -> Arc<dyn ComplexToReal<f32>> {
        self.lock().0.plan_fft_inverse(length)
    }

    /// From a spectrum to so many complex samples.
    #[inline(never)]
    pub fn complex_inverse(&self, length: usize) -> Arc<dyn Fft<f32>> {
        self.lock().1.plan_fft_inverse(length)
    }

    fn lock(&self) -> MutexGuard<'_, (RealFftPlanner<f32>, rustfft::FftPlanner<f32>)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
