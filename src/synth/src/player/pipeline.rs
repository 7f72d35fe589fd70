//! The caller's end of a track that other threads play. A few buffers go round from stage to stage, so
//! memory does not grow with length.

use std::sync::mpsc::{Receiver, Sender};

use crate::engine::stages::Handover;

#[derive(Default)]
pub struct Buffer {
    pub audio: [Vec<f32>; 2],
    pub handover: Handover,
}

pub type Stage = Box<dyn FnMut(&mut Buffer) + Send>;

pub struct Pipeline {
    pub empty: Sender<Buffer>,
    pub full: Receiver<Buffer>,
    /// The stage that the caller runs itself.
    pub last: Option<Stage>,
    pub buffer: Buffer,
    /// How many frames of that buffer have been read.
    pub used: usize,
    pub buffer_frames: usize,
    /// The frames that have yet to be requested.
    pub frames_left: u64,
}

impl Pipeline {
    /// Fills `audio` with the next frames, which must not pass those that were spread.
    pub fn read(&mut self, audio: &mut [&mut [f32]; 2]) {
        let (total, mut done) = (audio[0].len(), 0);
        while done < total {
            if self.used == self.buffer.audio[0].len() {
                self.advance();
            }
            let count = (total - done).min(self.buffer.audio[0].len() - self.used);
            for (to, from) in audio.iter_mut().zip(&self.buffer.audio) {
                to[done..][..count].copy_from_slice(&from[self.used..][..count]);
            }
            (done, self.used) = (done + count, self.used + count);
        }
    }

    fn advance(&mut self) {
        let spent = std::mem::take(&mut self.buffer);
        self.request(spent);
        (self.buffer, self.used) = (self.full.recv().expect("a rendering thread has panicked"), 0);
        assert!(!self.buffer.audio[0].is_empty(), "a read passed the frames that were spread");
        self.last.iter_mut().for_each(|stage| stage(&mut self.buffer));
    }

    pub fn request(&mut self, mut buffer: Buffer) {
        let frames = self.frames_left.min(self.buffer_frames as u64);
        self.frames_left -= frames;
        buffer.audio.iter_mut().for_each(|side| side.resize(frames as usize, 0.0));
        // If the thread is gone, the next `recv` tells.
        let _ = self.empty.send(buffer);
    }
}
