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

impl Role {
    /// The sides that it renders. Of a source that `splits`, the receiver keeps the right one.
    pub fn sides(self, splits: bool) -> [bool; 2] {
        match self {
            Self::Whole => [true; 2],
            Self::Send => [true, !splits],
            Self::Receive => [false, splits],
            Self::Skip => [false; 2],
        }
    }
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
    /// Sends the layer's block, or completes it with the sides that were not `rendered` here.
    #[inline]
    pub fn exchange(&mut self, layer: usize, rendered: [bool; 2], audio: &mut Stereo) {
        match self.roles[layer] {
            Role::Whole | Role::Skip => {}
            Role::Send => self.blocks[layer].push(*audio),
            Role::Receive => {
                if let Some(block) = self.blocks[layer].get(self.taken[layer]) {
                    (0..2)
                        .filter(|&side| !rendered[side])
                        .for_each(|side| audio[side] = block[side]);
                }
                self.taken[layer] += 1;
            }
        }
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
