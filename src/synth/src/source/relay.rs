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
    Skip,
}

/// Engines that are given the same calls, and
/// take their voices in turn each tick, ask for the same blocks in the same order.
#[derive(Default)]
pub struct Relay {
    pub roles: [Role; LAYERS],
    pub blocks: [Vec<Stereo>; LAYERS],
    /// How many of them have been received.
    pub taken: [usize; LAYERS],
}

impl Relay {
    /// The sides of a layer's source to render here. Of one that `splits`, the receiver keeps the right.
    pub fn sides(&self, layer: usize, splits: bool) -> [bool; 2] {
        match self.roles[layer] {
            Role::Whole => [true; 2],
            Role::Send => [true, !splits],
            Role::Receive => [false, splits],
            Role::Skip => [false; 2],
        }
    }

    /// Whether the rest of the layer is played here.
    pub fn plays(&self, layer: usize) -> bool {
        matches!(self.roles[layer], Role::Whole | Role::Receive)
    }

    /// Sends a block, or completes it with the sides that were not `rendered` here.
    pub fn exchange(&mut self, layer: usize, rendered: [bool; 2], audio: &mut Stereo) {
        match self.roles[layer] {
            Role::Whole | Role::Skip => {}
            Role::Send => self.blocks[layer].push(*audio),
            Role::Receive => {
                let block = &self.blocks[layer][self.taken[layer]];
                (0..2).filter(|&side| !rendered[side]).for_each(|side| audio[side] = block[side]);
                self.taken[layer] += 1;
            }
        }
    }
}
