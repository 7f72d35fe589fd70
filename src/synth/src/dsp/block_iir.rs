//! Runs a steady fourth-order filter on both channels, eight frames at a time.
//!
//! Frame by frame, each step waits for the last. But the filter is linear, so eight outputs and the
//! change in its state are sums of the eight inputs and the state before, which suits vectors. The
//! lower half of a vector is the left channel, and the upper half the right.

use std::array::from_fn;

use fearless_simd::{f32x4, f32x8, prelude::*};

use super::Stereo;

const FRAMES: usize = 8;
pub type State = [f64; 4];

/// What each of four causes adds to four effects, in both channels.
type Weights = [[f32; 8]; 4];

/// For the early inputs, the late inputs and the state: what they add to the early outputs, to the
/// late outputs and to the state.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct BlockIir([[Weights; 3]; 3]);

impl BlockIir {
    /// Derives the matrices from `step`, which moves a state on by one input and gives the output.
    pub fn new(step: impl Fn(&mut State, f64) -> f64) -> Self {
        // The filter does not change with time, so one impulse tells what each of the inputs does.
        let mut state = [0.0; 4];
        let impulse: [_; FRAMES] = from_fn(|age| (step(&mut state, f64::from(age == 0)), state));
        let of_input = |cause: usize| {
            from_fn(|effect| match effect.checked_sub(FRAMES) {
                None => effect.checked_sub(cause).map_or(0.0, |age| impulse[age].0),
                Some(index) => impulse[FRAMES - 1 - cause].1[index],
            })
        };
        let of_state = |cause: usize| {
            let before: State = from_fn(|index| f64::from(index == cause));
            let mut state = before;
            from_fn(|effect| match effect.checked_sub(FRAMES) {
                None => step(&mut state, 0.0),
                Some(index) => state[index] - before[index],
            })
        };
        let effects: [[f64; FRAMES + 4]; FRAMES + 4] =
            from_fn(|cause| cause.checked_sub(FRAMES).map_or_else(|| of_input(cause), of_state));
        let weights = |causes: usize, first: usize| {
            from_fn(|cause| from_fn(|lane| effects[causes + cause][first + lane % 4] as f32))
        };
        Self(from_fn(|causes| from_fn(|effects| weights(4 * causes, 4 * effects))))
    }

    /// A low edge changes its state by too little for a float to follow for long, so the changes
    /// are summed apart from it, and join the doubles after each tick.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, states: &mut [State; 2], [left, right]: &mut Stereo) {
        let mut state = f32x8::load_array(simd, from_fn(|lane| states[lane / 4][lane % 4] as f32));
        let mut changed = f32x8::splat(simd, 0.0);
        let [of_early, of_late, of_state] = &self.0;
        let (left, right) = (left.as_chunks_mut().0, right.as_chunks_mut().0);
        for first in (0..left.len()).step_by(2) {
            let early = spread(load(simd, left[first], right[first]));
            let late = spread(load(simd, left[first + 1], right[first + 1]));
            let before = spread(state);
            let change =
                weigh(&of_early[2], early) + weigh(&of_late[2], late) + weigh(&of_state[2], before);
            (state, changed) = (state + change, changed + change);
            let outputs = [
                weigh(&of_early[0], early) + weigh(&of_state[0], before),
                weigh(&of_early[1], early) + weigh(&of_late[1], late) + weigh(&of_state[1], before),
            ];
            for (at, outputs) in (first..).zip(outputs) {
                let (lower, upper) = outputs.split();
                (left[at], right[at]) = (lower.to_array(), upper.to_array());
            }
        }
        for (state, change) in states.as_flattened_mut().iter_mut().zip(changed.to_array()) {
            *state += f64::from(change);
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, left: [f32; 4], right: [f32; 4]) -> f32x8<S> {
    f32x4::load_array(simd, left).combine(f32x4::load_array(simd, right))
}

/// Each of the four values of a channel, spread over that channel's half of a vector.
#[inline(always)]
fn spread<S: Simd>(values: f32x8<S>) -> [f32x8<S>; 4] {
    let (simd, x) = (values.simd, values.to_array());
    let one = |i: usize| [x[i], x[i], x[i], x[i], x[i + 4], x[i + 4], x[i + 4], x[i + 4]];
    [
        f32x8::load_array(simd, one(0)),
        f32x8::load_array(simd, one(1)),
        f32x8::load_array(simd, one(2)),
        f32x8::load_array(simd, one(3)),
    ]
}

#[inline(always)]
fn weigh<S: Simd>(weights: &Weights, [a, b, c, d]: [f32x8<S>; 4]) -> f32x8<S> {
    let weight = |index: usize| f32x8::load_array(a.simd, weights[index]);
    (a * weight(0) + b * weight(1)) + (c * weight(2) + d * weight(3))
}
