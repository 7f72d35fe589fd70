//! The inverse FFT of a real signal, by way of a complex one of half the length.
//!
//! It does the arithmetic of `realfft`, to the bit. There the step before the complex FFT takes as long as
//! that FFT does. Here it is vectorized, and leaves out the bins that are known to be empty.

use std::f64::consts::TAU;
use std::sync::Arc;

use num_complex::Complex32;
use rustfft::Fft;
use sough_support::FftPlanner;

use super::vectorized;

pub struct InverseFft {
    half: Arc<dyn Fft<f32>>,
    /// The cosines and the sines of a quarter turn, from bin 1 on.
    twiddles: [Vec<f32>; 2],
}

impl InverseFft {
    /// For a `length` that 4 divides.
    pub fn new(planner: &FftPlanner, length: usize) -> Self {
        let quarter = |wave: fn(f64) -> f64| {
            (1..length / 4).map(|bin| wave(TAU / length as f64 * bin as f64) as f32).collect()
        };
        Self {
            half: planner.complex_inverse(length / 2),
            twiddles: [quarter(libm::cos), quarter(libm::sin)],
        }
    }

    pub fn scratch_len(&self) -> usize {
        self.half.get_outofplace_scratch_len()
    }

    /// Fills `out` from half as many `bins`, which it spoils. Only the first so many are `used`, and the
    /// signal has nothing at 0 Hz or at half its rate.
    pub fn run(
        &self,
        bins: &mut [Complex32],
        used: usize,
        out: &mut [f32],
        scratch: &mut [Complex32],
    ) {
        bins[0] = Complex32::ZERO;
        bins[used..].fill(Complex32::ZERO);
        let (low, high) = bins.split_at_mut(bins.len() / 2);
        high[0] = (high[0] + high[0]).conj();
        let pairs = used.min(low.len()) - 1;
        vectorized!(widest _simd => self.fold(&mut low[1..=pairs], high));
        self.half.process_outofplace_with_scratch(bins, bytemuck::cast_slice_mut(out), scratch);
    }

    /// Turns each bin and its mirror image into those of the signal whose two parts are the even and the odd samples.
    #[inline(always)]
    fn fold(&self, low: &mut [Complex32], high: &mut [Complex32]) {
        let twiddles = self.twiddles[0].iter().zip(&self.twiddles[1]);
        for ((low, high), (cos, sin)) in low.iter_mut().zip(high.iter_mut().rev()).zip(twiddles) {
            let (sum, difference) = (*low + *high, *low - *high);
            let turned = [sum.im * cos + difference.re * sin, sum.im * sin - difference.re * cos];
            *low = Complex32::new(sum.re - turned[0], difference.im - turned[1]);
            *high = Complex32::new(sum.re + turned[0], -turned[1] - difference.im);
        }
    }
}

#[cfg(test)]
mod tests {
    use sough_noise::hash;

    use super::*;

    #[test]
    fn it_gives_the_samples_of_realfft() {
        let planner = FftPlanner::default();
        for (length, used) in
            [(256, 1), (256, 2), (256, 64), (256, 65), (8192, 512), (16_384, 8192)]
        {
            let part = |seed, bin: usize| hash::unit(seed, bin as i64) - 0.5;
            let mut bins = Vec::from_iter(
                (0..length / 2).map(|bin| Complex32::new(part(1, bin), part(2, bin))),
            );
            let mut whole = vec![Complex32::ZERO; length / 2 + 1];
            whole[1..used].copy_from_slice(&bins[1..used]);
            let [mut ours, mut theirs] = [(); 2].map(|()| vec![0.0; length]);
            planner.inverse(length).process(&mut whole, &mut theirs).unwrap();
            let plan = InverseFft::new(&planner, length);
            plan.run(&mut bins, used, &mut ours, &mut vec![Complex32::ZERO; plan.scratch_len()]);
            assert_eq!(ours, theirs, "{used} bins of {length} samples");
        }
    }
}
