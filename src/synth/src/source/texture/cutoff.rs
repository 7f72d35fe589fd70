//! Keeps the band above a lossy file's cutoff empty, with a Chebyshev low-pass of order 16.

use std::f32::consts::PI;

use crate::dsp::Block;
use crate::dsp::svf::prewarp;

const SECTIONS: usize = 8;
/// The inverse hyperbolic sine of 1/ε over the order, for a ripple of 0.1 dB.
const SPREAD: f32 = 0.161_2;

#[derive(Default)]
pub struct Cutoff {
    /// The cycles in a frame that it is tuned to, and each section's coefficients and state.
    cycles: f32,
    sections: [([f32; 3], [f32; 2]); SECTIONS],
}

impl Cutoff {
    pub fn process(&mut self, cycles: f32, audio: &mut Block) {
        if cycles >= 0.48 {
            return *self = Self::default();
        } else if std::mem::replace(&mut self.cycles, cycles) != cycles {
            let corner = prewarp(cycles, 1.0);
            for (index, (coefficients, _)) in self.sections.iter_mut().enumerate() {
                let angle = PI * (2 * (SECTIONS - index) - 1) as f32 / (4 * SECTIONS) as f32;
                let (real, imaginary) = (
                    libm::sinhf(SPREAD) * libm::sinf(angle),
                    libm::coshf(SPREAD) * libm::cosf(angle),
                );
                let size = libm::hypotf(real, imaginary);
                let (g, damping) = (corner * size, 2.0 * real / size);
                let first = 1.0 / (1.0 + g * (g + damping));
                *coefficients = [first, g * first, g * g * first];
            }
        }
        for sample in audio {
            // The offset keeps subnormal numbers out.
            *sample += 1e-20;
            for ([a, b, c], [band, low]) in &mut self.sections {
                let input = *sample - *low;
                let middle = *a * *band + *b * input;
                *sample = *low + *b * *band + *c * input;
                (*band, *low) = (2.0 * middle - *band, 2.0 * *sample - *low);
            }
        }
    }
}
