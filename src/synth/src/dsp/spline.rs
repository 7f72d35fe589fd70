//! Turns one control point per tick into a value per frame.
//!
//! The curve is a quadratic B-spline. It never leaves the range of its points, so a filter stays
//! stable, and its images fall by 18 dB per octave: 110 dB down for a 10 Hz control.

use super::{Block, TICK, share_of_tick};

/// Where the three points that shape a tick lie, in frames from its start.
pub const LEADS: [i64; 3] = [-(TICK as i64) / 2, TICK as i64 / 2, 3 * TICK as i64 / 2];

#[derive(Clone, Copy, Default)]
pub struct Spline {
    points: Option<[f32; 3]>,
    /// Of the polynomial over this tick, lowest power first.
    terms: [f32; 3],
    moves: bool,
}

impl Spline {
    /// Moves on by a tick. The first point also stands for those before it.
    pub fn push(&mut self, point: f32) {
        let [_, a, b] = self.points.unwrap_or([point; 3]);
        self.points = Some([a, b, point]);
        self.terms = [(a + b) / 2.0, b - a, ((point - b) - (b - a)) / 2.0];
        self.moves = self.terms[1] != 0.0 || self.terms[2] != 0.0;
    }

    #[inline(always)]
    pub fn at(&self, frame: usize) -> f32 {
        let t = share_of_tick(frame);
        self.terms[0] + t * (self.terms[1] + t * self.terms[2])
    }

    /// Its value at each frame of the tick.
    #[inline(always)]
    pub fn block(&self) -> Block {
        let mut block = [0.0; TICK];
        block.iter_mut().enumerate().for_each(|(frame, value)| *value = self.at(frame));
        block
    }

    /// The value, if it holds for the whole tick.
    pub fn steady(&self) -> Option<f32> {
        (!self.moves).then_some(self.terms[0])
    }

    /// No value in this tick is higher.
    pub fn highest(&self) -> f32 {
        self.points.map_or(0.0, |[a, b, c]| a.max(b).max(c))
    }

    pub fn is_zero(&self) -> bool {
        self.steady() == Some(0.0)
    }
}

/// Lifts the fast changes in control points by what the spline will take from them, at the cost of
/// a tick of lag. A sine of 100 Hz then keeps its height within 0.4% at 44.1 kHz, where it would
/// lose 10%.
#[derive(Clone, Copy, Default)]
pub struct DroopCompensator(Option<[f32; 2]>);

impl DroopCompensator {
    /// A little more than the 1/8 that is exact for slow changes.
    const LIFT: f32 = 0.137;

    pub fn next(&mut self, point: f32) -> f32 {
        let [a, b] = self.0.unwrap_or([point; 2]);
        self.0 = Some([b, point]);
        b - Self::LIFT * ((point - b) - (b - a))
    }
}

/// Whether none of these moves during the tick.
pub fn all_steady(splines: &[[Spline; 2]]) -> bool {
    splines.as_flattened().iter().all(|spline| spline.steady().is_some())
}
