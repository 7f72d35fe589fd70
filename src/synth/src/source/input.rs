//! The `input` source: the effect's input, delayed and narrowed.

use super::generator::{Class, Controls, Generator, Render, SourceInfo, Start};
use crate::dsp::delay::Interpolator;
use crate::dsp::spline::Spline;
use crate::dsp::{Stereo, lerp, vectorized};
use crate::params::table::Layer;

#[derive(Default)]
pub struct Input {
    delay_frames: [Spline; 2],
    /// The share of the other side that is mixed in.
    crossfeed: [Spline; 2],
}

impl Generator for Input {
    const INFO: SourceInfo =
        SourceInfo { class: Class::Input, params: &[Layer::Delay], ..SourceInfo::PLAIN };
    type Data = ();
    type Scratch = ();

    fn new(_: &Start) -> Self {
        Self::default()
    }

    fn tune(&mut self, side: usize, &Controls { layer, band, .. }: &Controls, _: &()) {
        self.delay_frames[side].push(layer[Layer::Delay] * band.upsampling.sample_rate);
        self.crossfeed[side].push((1.0 - layer[Layer::Width]) / 2.0);
    }

    fn render(
        &mut self,
        Render { input, first_frame, frames, .. }: Render<Self>,
        out: &mut Stereo,
    ) {
        let interpolator = Interpolator::shared();
        vectorized!(simd => for frame in frames {
            let at = first_frame + frame as i64;
            let left = input.read(simd, 0, at, self.delay_frames[0].at(frame), interpolator);
            let right = input.read(simd, 1, at, self.delay_frames[1].at(frame), interpolator);
            out[0][frame] = lerp(left, right, self.crossfeed[0].at(frame));
            out[1][frame] = lerp(right, left, self.crossfeed[1].at(frame));
        });
    }

    fn sounding_rms(&self, _: usize, controls: &Controls) -> f32 {
        controls.input_rms
    }
}
