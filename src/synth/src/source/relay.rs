//! Passes the sources' audio from one engine to another, so that two threads can share a sound.

use crate::dsp::Stereo;
use crate::params::LAYERS;

/// What an engine does about one layer's source.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role {
    /// It renders the source and the rest of the layer.
    #[default]
    Whole,
    /// It renders the source for another engine, and no more.
    Send,
    /// It takes the source from another engine.
    Receive,
    /// It does nothing.
    Skip,
}

/// Engines that are given the same calls, and take their voices in turn each tick, ask for the same
/// blocks in the same order. So the blocks need no labels.
#[derive(Default)]
pub struct Relay {
    pub roles: [Role; LAYERS],
    pub blocks: [Vec<Stereo>; LAYERS],
    /// How many of them have been received.
    pub taken: [usize; LAYERS],
}

impl Relay {
    pub fn receive(&mut self, layer: usize) -> Option<&Stereo> {
        self.taken[layer] += 1;
        self.blocks[layer].get(self.taken[layer] - 1)
    }

    pub fn is_used(&self) -> bool {
        self.roles[0] != Role::Whole
    }

    /// Whether exactly the blocks that were sent have been asked for.
    pub fn is_in_step(&self) -> bool {
        let is_even = |layer: usize| self.taken[layer] == self.blocks[layer].len();
        (0..LAYERS).all(|layer| self.roles[layer] != Role::Receive || is_even(layer))
    }

    /// Whether anything is made of this layer's source here.
    pub fn is_heard(&self, layer: usize) -> bool {
        matches!(self.roles[layer], Role::Whole | Role::Receive)
    }
}
