//! Sends modulators as MIDI controllers.

use crate::context::VoiceContext;
use crate::modulation::Modulation;
use crate::params::table::Modulator as Key;
use crate::params::{MODULATORS, Section};

/// Three bytes of ten bits take this long on a cable at 31250 bits a second.
const MESSAGE_S: f32 = 30.0 / 31_250.0;
/// Enough for a block of several seconds. In a longer one, the rest waits for the next.
const MOST_MESSAGES: usize = 8192;

/// A MIDI controller change to send.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ControllerOut {
    /// Frames from the start of the block.
    pub offset: usize,
    /// The controller's number.
    pub number: u8,
    /// From 0 to 127.
    pub value: u8,
}

pub struct CcOutput {
    messages: Vec<ControllerOut>,
    /// The number and value that each modulator sent last.
    sent: [Option<(u8, u8)>; MODULATORS],
    /// The modulator to ask first, so that a busy one cannot starve the others.
    turn: usize,
    /// The frame from which the cable is free.
    free_from: i64,
}

impl CcOutput {
    pub fn new() -> Self {
        Self {
            messages: Vec::with_capacity(MOST_MESSAGES),
            sent: [None; MODULATORS],
            turn: 0,
            free_from: i64::MIN,
        }
    }

    pub fn reset(&mut self) {
        self.clear();
        (self.sent, self.turn, self.free_from) = ([None; MODULATORS], 0, i64::MIN);
    }

    /// Begins a block.
    pub fn clear(&mut self) {
        self.messages.clear();
    }

    pub fn messages(&self) -> &[ControllerOut] {
        &self.messages
    }

    /// Sends at most one change.
    pub fn send(
        &mut self,
        modulation: &mut Modulation,
        context: &VoiceContext,
        frame: i64,
        offset: usize,
    ) {
        if frame < self.free_from || self.messages.len() == MOST_MESSAGES {
            return;
        }
        for index in (self.turn..self.turn + MODULATORS).map(|index| index % MODULATORS) {
            let number = modulation.live()[0][Key::Cc.of(index)] as u8;
            if number == 0 {
                continue;
            }
            let value = ((modulation.value(index, context, frame) + 1.0) * 63.5).round() as u8;
            if self.sent[index].replace((number, value)) != Some((number, value)) {
                self.messages.push(ControllerOut { offset, number, value });
                (self.turn, self.free_from) =
                    (index + 1, frame + context.config.frames(MESSAGE_S) + 1);
                return;
            }
        }
    }
}
