//! Encodes audio as WAV.

use std::io::{self, Seek, Write};

use super::header::{Chunk, header};
use super::pack::pack;
use super::quantize::{dither_seed, quantize};
use crate::{Format, Recipe, Spec};

/// A file takes least system time in large writes that begin and end on multiples of this.
const WRITE_BYTES: usize = 1 << 18;

/// Writes WAV into any sink, such as a `Vec<u8>`. It needs no file system.
#[derive(Debug)]
pub struct WavWriter<W> {
    sink: W,
    spec: Spec,
    chunks: Vec<Chunk>,
    seed: u32,
    frames: u64,
    words: Vec<Vec<u32>>,
    bytes: Vec<u8>,
    /// How many of those have yet to be written.
    waiting: usize,
}

impl<W: Write> WavWriter<W> {
    /// Begins with the header, which holds `recipe` and any `extra` chunks.
    pub fn new(
        sink: W,
        spec: Spec,
        recipe: &Recipe,
        extra: impl IntoIterator<Item = Chunk>,
    ) -> Self {
        let chunks: Vec<Chunk> = extra.into_iter().chain(Chunk::recipe(recipe)).collect();
        let bytes = header(&spec, &chunks, spec.frames.is_none());
        let (words, waiting) = (vec![Vec::new(); spec.layout.channels.into()], bytes.len());
        Self { sink, spec, chunks, seed: recipe.seed, frames: 0, words, bytes, waiting }
    }

    /// The sink.
    pub fn sink(&self) -> &W {
        &self.sink
    }

    /// The size that the file will have, if its length is known.
    pub(crate) fn file_bytes(&self) -> Option<u64> {
        let data = self.spec.frames?.saturating_mul(self.spec.frame_bytes().into());
        Some(data.saturating_add(header(&self.spec, &self.chunks, false).len() as u64))
    }

    /// Where the body of the chunk called `id` lies in the file.
    pub(crate) fn body_offset(&self, id: &[u8; 4]) -> Option<u64> {
        let header = header(&self.spec, &self.chunks, self.spec.frames.is_none());
        let mut at = 12;
        while header.get(at..at + 4)? != id {
            let size = u32::from_le_bytes(*header.get(at + 4..)?.first_chunk()?) as usize;
            at += 8 + size.next_multiple_of(2);
        }
        Some(at as u64 + 8)
    }

    /// Appends a block of one slice for each channel, and returns its largest magnitude.
    /// `position` is its first frame on the timeline, which decides the dither.
    pub fn write(&mut self, block: &[impl AsRef<[f32]>], position: u64) -> io::Result<f32> {
        assert_eq!(block.len(), self.words.len(), "one slice for each channel");
        let (frames, width, mut peak) = (block[0].as_ref().len(), self.spec.format.bytes(), 0f32);
        for (channel, (samples, words)) in block.iter().zip(&mut self.words).enumerate() {
            let samples = samples.as_ref();
            words.resize(frames, 0);
            peak = peak.max(match self.spec.format {
                Format::F32 => keep_floats(samples, words),
                _ => quantize(samples, 8 * width, dither_seed(self.seed, channel), position, words),
            });
        }
        let end = self.waiting + frames * usize::from(self.spec.frame_bytes());
        self.bytes.resize(end.max(self.bytes.len()), 0);
        let bytes = &mut self.bytes[self.waiting..end];
        match width {
            2 => pack::<2>(&self.words, bytes),
            3 => pack::<3>(&self.words, bytes),
            _ => pack::<4>(&self.words, bytes),
        }
        self.waiting = end;
        self.frames += frames as u64;
        self.pass_on(end - end % WRITE_BYTES).map(|()| peak)
    }

    /// Passes everything written so far to the sink.
    pub fn flush(&mut self) -> io::Result<()> {
        self.pass_on(self.waiting)
    }

    /// Completes the file and returns the sink. A length that was unknown stays so in the header.
    pub fn finish(mut self) -> io::Result<W> {
        self.flush()?;
        // With no size in the header, a reader would take padding for audio.
        if let Some(promised) = self.spec.frames {
            if promised != self.frames {
                let message = format!("got {} frames for a file of {promised}", self.frames);
                return Err(io::Error::other(message));
            }
            self.pad()?;
        }
        Ok(self.sink)
    }

    /// Like [`finish`](Self::finish), but goes back to put a length that was unknown in the header.
    pub(crate) fn finish_with_length(mut self) -> io::Result<W>
    where
        W: Seek,
    {
        if self.spec.frames.is_some() {
            return self.finish();
        }
        self.flush()?;
        self.pad()?;
        self.spec.frames = Some(self.frames);
        self.sink.rewind()?;
        self.sink.write_all(&header(&self.spec, &self.chunks, true))?;
        Ok(self.sink)
    }

    fn pad(&mut self) -> io::Result<()> {
        let odd = self.frames * u64::from(self.spec.frame_bytes()) % 2;
        self.sink.write_all(&[0][..odd as usize])
    }

    /// Writes the first `count` of the bytes that wait.
    fn pass_on(&mut self, count: usize) -> io::Result<()> {
        if count > 0 {
            self.sink.write_all(&self.bytes[..count])?;
            self.bytes.copy_within(count..self.waiting, 0);
            self.waiting -= count;
        }
        Ok(())
    }
}

/// Copies the bits of `samples`, and returns their largest magnitude.
fn keep_floats(samples: &[f32], words: &mut [u32]) -> f32 {
    words.iter_mut().zip(samples).for_each(|(word, sample)| *word = sample.to_bits());
    sough_analysis::largest(samples)
}
