//! Hands an input file to the engine in blocks of the engine's choosing.

use crate::Result;
use sough_audio::{Block, Reader};

pub struct InputBuffer {
    reader: Reader,
    /// What has been read but not yet taken.
    waiting: Block,
}

impl InputBuffer {
    pub fn new(reader: Reader) -> Self {
        Self { waiting: vec![Vec::new(); reader.info.layout.channels.into()], reader }
    }

    /// Fills `block`, with silence after the input's end, and returns how many frames were real.
    /// Channels that the input lacks repeat its last one.
    pub fn fill(&mut self, block: &mut Block) -> Result<usize> {
        let wanted = block[0].len();
        while self.waiting[0].len() < wanted {
            let Some(read) = self.reader.next()? else { break };
            self.waiting.iter_mut().zip(read).for_each(|(waiting, read)| waiting.extend(read));
        }
        let real = wanted.min(self.waiting[0].len());
        for (channel, samples) in block.iter_mut().enumerate() {
            let source = &self.waiting[channel.min(self.waiting.len() - 1)];
            samples[..real].copy_from_slice(&source[..real]);
            samples[real..].fill(0.0);
        }
        self.waiting.iter_mut().for_each(|waiting| drop(waiting.drain(..real)));
        Ok(real)
    }

    /// What is wrong with the part of the file that was taken. If that was all of it, one more read
    /// finds the end, and with it whether the file is cut short.
    pub fn flaws(&mut self) -> Result<Vec<String>> {
        if self.waiting[0].is_empty() {
            self.reader.next()?;
        }
        let Self { reader, .. } = self;
        Ok(reader.flaws().iter().map(|flaw| format!("{}: {flaw}", reader.name)).collect())
    }
}
