//! The caller's end of a track that other threads play. A few batches of buffers go round from stage to stage, so
//! memory does not grow with length.

use std::sync::mpsc::{Receiver, Sender};

use crate::engine::stages::Handover;

/// A buffer stays in the fastest cache while a stage works on it.
pub const BUFFER_FRAMES: usize = 1024;

#[derive(Default)]
pub struct Buffer {
    pub audio: [Vec<f32>; 2],
    pub handover: Handover,
}

/// What one thread hands to the next at once.
pub type Batch = Vec<Buffer>;

pub type Stage = Box<dyn FnMut(&mut Buffer) + Send>;

pub struct Pipeline {
    pub empty: Sender<Batch>,
    pub full: Receiver<Batch>,
    /// The stage that the caller runs itself.
    pub last: Option<Stage>,
    pub batch: Batch,
    /// How many frames of that batch have been read.
    pub used: usize,
    pub batch_frames: usize,
    /// The frames that have yet to be requested.
    pub frames_left: u64,
}

impl Pipeline {
    /// Fills `audio` with the next frames, which must not pass those that were spread.
    pub fn read(&mut self, audio: &mut [&mut [f32]; 2]) {
        let (total, mut done) = (audio[0].len(), 0);
        while done < total {
            if self.used == self.batch.len() * BUFFER_FRAMES {
                self.advance();
            }
            let (buffer, first) =
                (&mut self.batch[self.used / BUFFER_FRAMES], self.used % BUFFER_FRAMES);
            self.last.iter_mut().filter(|_| first == 0).for_each(|stage| stage(buffer));
            let count = (total - done).min(buffer.audio[0].len() - first);
            assert!(count > 0, "a read passed the frames that were spread");
            for (to, from) in audio.iter_mut().zip(&buffer.audio) {
                to[done..][..count].copy_from_slice(&from[first..][..count]);
            }
            (done, self.used) = (done + count, self.used + count);
        }
    }

    fn advance(&mut self) {
        let spent = std::mem::take(&mut self.batch);
        self.request(spent);
        (self.batch, self.used) = (self.full.recv().expect("a rendering thread has panicked"), 0);
    }

    pub fn request(&mut self, mut batch: Batch) {
        batch.resize_with(self.batch_frames.div_ceil(BUFFER_FRAMES), Buffer::default);
        for buffer in &mut batch {
            let frames = self.frames_left.min(BUFFER_FRAMES as u64);
            self.frames_left -= frames;
            buffer.audio.iter_mut().for_each(|side| side.resize(frames as usize, 0.0));
        }
        // If the thread is gone, the next `recv` tells.
        let _ = self.empty.send(batch);
    }
}
