//! Streams audio into a WAV file or a pipe.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use sough_analysis::decibels;

use super::header::header;
use super::quantize::{dither_seed, overs, quantize};
use super::{Chunk, Format, Settings, Spec};
use crate::output::{self, Output};
use crate::say;

/// A file takes a third less system time in writes of this size than block by block.
const WRITE_BYTES: usize = 1 << 18;

/// A WAV file being written.
pub struct Writer {
    output: Output,
    spec: Spec,
    chunks: Vec<Chunk>,
    seed: u32,
    frames: u64,
    overs: u64,
    peak: f32,
    words: Vec<Vec<u32>>,
    bytes: Vec<u8>,
    /// How many of those have yet to be written.
    waiting: usize,
}

impl Writer {
    /// Refuses a destination that cannot take WAV, or cannot take it without end.
    pub fn check_destination(path: &Path, is_endless: bool) -> Result<()> {
        let name = path.to_string_lossy();
        if output::is_dash(path) {
            ensure!(
                !io::stdout().is_terminal(),
                "standard output is a terminal; name a file, or add a player: `| ffplay -nodisp -`"
            );
        } else if !path.metadata().is_ok_and(|found| !found.is_file()) {
            let extension = output::extension(path);
            if !["wav", "wave", "bwf", "rf64", ""].contains(&extension.as_str()) {
                let quoted = shlex::try_quote(&name).unwrap_or_default();
                bail!(
                    "cannot write {name}: Sough writes only .wav. For .{extension}, pipe it into an \
                     encoder by ending the command with\n    -o - | ffmpeg -i - {quoted}"
                );
            }
            ensure!(
                !is_endless,
                "`-d inf` would fill the disk; give a length, or pipe with `-o -`"
            );
        }
        Ok(())
    }

    /// Writes the header, with `settings` and any `extra` chunks.
    pub fn create(
        path: &Path,
        spec: Spec,
        settings: &Settings,
        extra: impl IntoIterator<Item = Chunk>,
    ) -> Result<Self> {
        let chunks: Vec<Chunk> = extra.into_iter().chain(Chunk::recording(settings)).collect();
        let mut output = Output::create(path)?;
        output.write_all(&header(&spec, &chunks, spec.frames.is_none()))?;
        let (words, bytes) = (vec![Vec::new(); spec.layout.channels.into()], Vec::new());
        let seed = settings.seed;
        Ok(Self {
            output,
            spec,
            chunks,
            seed,
            frames: 0,
            overs: 0,
            peak: 0.0,
            words,
            bytes,
            waiting: 0,
        })
    }

    /// Appends a block. `position` is its first frame on the timeline, which decides the dither.
    pub fn write(&mut self, block: &[impl AsRef<[f32]>], position: u64) -> Result<()> {
        let frames = block[0].as_ref().len();
        let width = self.spec.format.bytes();
        for (channel, (samples, words)) in block.iter().zip(&mut self.words).enumerate() {
            let samples = samples.as_ref();
            let (count, peak) = overs(samples);
            self.overs += u64::from(count);
            self.peak = self.peak.max(peak);
            if self.spec.format == Format::F32 {
                words.clear();
                words.extend(samples.iter().map(|sample| sample.to_bits()));
            } else {
                words.resize(frames, 0);
                quantize(samples, 8 * width, dither_seed(self.seed, channel), position, words);
            }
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
        if end >= WRITE_BYTES || self.output.is_stream() { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        Ok(self.output.write_all(&self.bytes[..std::mem::take(&mut self.waiting)])?)
    }

    /// Completes the file and reports any clipping.
    pub fn finish(mut self) -> Result<()> {
        self.flush()?;
        match self.spec.frames {
            Some(promised) => {
                ensure!(promised == self.frames, "the input changed while it was read")
            }
            // With no size in the header, a reader would take padding for audio.
            None if self.output.is_stream() => return self.close(),
            None => {}
        }
        if self.frames * u64::from(self.spec.frame_bytes()) % 2 == 1 {
            self.output.write_all(&[0])?;
        }
        if self.spec.frames.is_none() {
            self.spec.frames = Some(self.frames);
            self.output.rewind()?;
            self.output.write_all(&header(&self.spec, &self.chunks, true))?;
        }
        self.close()
    }

    fn close(self) -> Result<()> {
        self.output.finish()?;
        if self.overs > 0 {
            let (overs, peak_db) = (self.overs, decibels(f64::from(self.peak).powi(2)));
            let fate = match self.spec.format {
                Format::F32 => "pass full scale and will clip when played",
                _ => "were clipped",
            };
            say(format_args!(
                "warning: {overs} samples {fate}; the peak was {peak_db:+.2} dBFS, so lower the \
                 level by at least that much"
            ));
        }
        Ok(())
    }
}

/// Interleaves the low `WIDTH` bytes of each channel's words.
fn pack<const WIDTH: usize>(channels: &[Vec<u32>], bytes: &mut [u8]) {
    let mut done = 0;
    if let [left, right] = channels {
        // Stereo has a faster way. Each frame is one store of 8 bytes, whose excess the next frame
        // overwrites, so the last frame is left to the loop below.
        done = left.len().saturating_sub(1);
        let mask = u32::MAX >> (32 - 8 * WIDTH);
        for (index, (&left, &right)) in left[..done].iter().zip(right).enumerate() {
            let frame = u64::from(left & mask) | u64::from(right) << (8 * WIDTH);
            bytes[2 * WIDTH * index..][..8].copy_from_slice(&frame.to_le_bytes());
        }
    }
    let samples = bytes.as_chunks_mut::<WIDTH>().0;
    for (channel, words) in channels.iter().enumerate() {
        for (frame, word) in samples.chunks_exact_mut(channels.len()).zip(words).skip(done) {
            frame[channel].copy_from_slice(&word.to_le_bytes()[..WIDTH]);
        }
    }
}
