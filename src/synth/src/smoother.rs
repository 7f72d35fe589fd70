//! The patch as it is being changed: each continuous parameter glides to its new value.
//!
//! A glide is a function of time that begins on the frame of the change, so voices on any grid of
//! ticks see the same one.

use crate::dsp::{TICK, lerp};
use crate::params::{COUNT, ParamId};
use crate::patch::Patch;

const GLIDE_S: f32 = 0.03;
/// A change stays listed this long after its glide, so that every voice has seen it arrive.
const LINGER_FRAMES: i64 = 2 * TICK as i64;

#[derive(Clone, Copy)]
struct Glide {
    /// In travel.
    from: f32,
    to: f32,
    start: i64,
    frames: i64,
    /// Whether it keeps its time even when the knobs snap.
    is_timed: bool,
}

pub struct ParamSmoother {
    /// Where everything is heading.
    pub patch: Patch,
    glides: [Option<Glide>; COUNT],
    moving: Vec<ParamId>,
    /// How long a knob glides.
    pub glide_frames: i64,
    /// Glides that began on or before this frame are over at once.
    snapped: i64,
}

impl ParamSmoother {
    pub fn new(patch: Patch, sample_rate: f32) -> Self {
        Self {
            patch,
            glides: [None; COUNT],
            moving: Vec::with_capacity(COUNT),
            glide_frames: (GLIDE_S * sample_rate) as i64,
            snapped: i64::MIN,
        }
    }

    /// `value` must lie in the parameter's domain.
    pub fn glide(&mut self, id: ParamId, value: f32, frame: i64, frames: i64, is_timed: bool) {
        let domain = id.param().domain();
        let frames = if domain.is_continuous() { frames } else { 0 };
        let glide = Glide {
            from: domain.to_travel(self.at(id, frame)),
            to: domain.to_travel(value),
            start: frame,
            frames,
            is_timed,
        };
        if self.glides[id.index()].replace(glide).is_none() {
            self.moving.push(id);
        }
        self.patch.values[id] = value;
    }

    pub fn at(&self, id: ParamId, frame: i64) -> f32 {
        let domain = id.param().domain();
        match self.glides[id.index()] {
            Some(Glide { from, to, start, frames, is_timed })
                if frames > 0 && (is_timed || start > self.snapped) && frame < start + frames =>
            {
                domain.at_travel(lerp(from, to, (frame - start).max(0) as f32 / frames as f32))
            }
            _ => self.patch.values[id],
        }
    }

    /// Makes what is gliding, and what is set on this same frame, arrive at once.
    pub fn snap(&mut self, frame: i64) {
        self.snapped = frame;
    }

    pub fn reset(&mut self) {
        self.retire(i64::MAX);
        self.snapped = i64::MIN;
    }

    /// The parameters that have changed lately.
    pub fn moving(&self) -> &[ParamId] {
        &self.moving
    }

    pub fn is_moving(&self, id: ParamId) -> bool {
        self.glides[id.index()].is_some()
    }

    /// Forgets the glides that are over by `frame`.
    pub fn retire(&mut self, frame: i64) {
        self.moving.retain(|id| {
            let over = |glide: &mut Glide| frame >= glide.start + glide.frames + LINGER_FRAMES;
            self.glides[id.index()].take_if(over).is_none()
        });
    }
}
