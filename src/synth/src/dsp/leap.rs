//! Runs a steady fourth-order filter eight frames at a time.
//!
//! Frame by frame, each step waits for the last. But the filter is linear, so eight outputs and
//! the state after them are sums of the eight inputs and the state before, which suits vectors.

use std::array::from_fn;

use fearless_simd::{f32x4, f32x8, f64x4, prelude::*};

use super::Stereo;

const FRAMES: usize = 8;
pub type State = [f64; 4];

/// What each input and each state adds to the outputs and to the next state.
#[derive(Clone, Copy)]
pub struct Leap {
    input_to_outputs: [[f32; FRAMES]; FRAMES],
    input_to_state: [[f32; 4]; FRAMES],
    state_to_outputs: [[f32; FRAMES]; 4],
    state_to_state: [State; 4],
}

impl Leap {
    /// Learns the filter from `step`, which moves a state on by one input and gives the output.
    pub fn new(step: impl Fn(&mut State, f64) -> f64) -> Self {
        let respond = |mut state: State, impulse_at: usize| {
            (from_fn(|frame| step(&mut state, f64::from(frame == impulse_at)) as f32), state)
        };
        let inputs: [_; FRAMES] = from_fn(|frame| respond([0.0; 4], frame));
        let states: [_; 4] =
            from_fn(|index| respond(from_fn(|other| f64::from(other == index)), FRAMES));
        Self {
            input_to_outputs: inputs.map(|(outputs, _)| outputs),
            input_to_state: inputs.map(|(_, state)| state.map(|x| x as f32)),
            state_to_outputs: states.map(|(outputs, _)| outputs),
            state_to_state: states.map(|(_, state)| state),
        }
    }

    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, states: &mut [State; 2], [left, right]: &mut Stereo) {
        for (left, right) in left.chunks_exact_mut(FRAMES).zip(right.chunks_exact_mut(FRAMES)) {
            self.leap(simd, &mut states[0], left);
            self.leap(simd, &mut states[1], right);
        }
    }

    #[inline(always)]
    fn leap<S: Simd>(&self, simd: S, state: &mut State, frames: &mut [f32]) {
        let mut outputs = f32x8::load_array(simd, self.input_to_outputs[0]) * frames[0];
        let mut pushed = f32x4::load_array(simd, self.input_to_state[0]) * frames[0];
        for (frame, &input) in frames.iter().enumerate().skip(1) {
            outputs += f32x8::load_array(simd, self.input_to_outputs[frame]) * input;
            pushed += f32x4::load_array(simd, self.input_to_state[frame]) * input;
        }
        let mut kept = [f64x4::splat(simd, 0.0); 4];
        for (index, &value) in state.iter().enumerate() {
            outputs += f32x8::load_array(simd, self.state_to_outputs[index]) * value as f32;
            kept[index] = f64x4::load_array(simd, self.state_to_state[index]) * value;
        }
        let pushed = f64x4::load_array(
            simd,
            [pushed[0].into(), pushed[1].into(), pushed[2].into(), pushed[3].into()],
        );
        *state = ((kept[0] + kept[1]) + (kept[2] + kept[3]) + pushed).to_array();
        outputs.store_slice(frames);
    }
}
