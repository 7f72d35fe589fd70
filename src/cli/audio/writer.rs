//! Streams audio into a WAV file or a pipe.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use sough_analysis::decibels;

use super::header::header;
use super::pack::pack;
use super::quantize::{dither_seed, quantize};
use super::{Chunk, Format, Settings, Spec};
use crate::output::Output;
use crate::paths;
use crate::say;

/// A file takes least system time in large writes that begin and end on multiples of this.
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
        if paths::is_dash(path) {
            ensure!(
                !io::stdout().is_terminal(),
                "standard output is a terminal; name a file, or add a player: `| ffplay -nodisp -`"
            );
        } else if !path.metadata().is_ok_and(|found| !found.is_file()) {
            let extension = paths::extension(path);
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

    /// Begins with the header, which holds `settings` and any `extra` chunks.
    pub fn create(
        path: &Path,
        spec: Spec,
        settings: &Settings,
        extra: impl IntoIterator<Item = Chunk>,
    ) -> Result<Self> {
        let chunks: Vec<Chunk> = extra.into_iter().chain(Chunk::recording(settings)).collect();
        let output = Output::create(path)?;
        let header = header(&spec, &chunks, spec.frames.is_none());
        output.reserve(
            header.len() as u64 + spec.frames.unwrap_or(0) * u64::from(spec.frame_bytes()),
        )?;

        Ok(Self {
            output,
            spec,
            chunks,
            seed: settings.seed,
            frames: 0,
            overs: 0,
            peak: 0.0,
            words: vec![Vec::new(); spec.layout.channels.into()],
            waiting: header.len(),
            bytes: header,
        })
    }

    /// Appends a block. `position` is its first frame on the timeline, which decides the dither.
    pub fn write(&mut self, block: &[impl AsRef<[f32]>], position: u64) -> Result<()> {
        let frames = block[0].as_ref().len();
        let width = self.spec.format.bytes();
        for (channel, (samples, words)) in block.iter().zip(&mut self.words).enumerate() {
            let samples = samples.as_ref();
            words.resize(frames, 0);
            let peak = match self.spec.format {
                Format::F32 => keep_floats(samples, words),
                _ => quantize(samples, 8 * width, dither_seed(self.seed, channel), position, words),
            };
            if peak > 1.0 {
                self.overs += samples.iter().filter(|sample| sample.abs() > 1.0).count() as u64;
                self.peak = self.peak.max(peak);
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
        self.flush(if self.output.is_stream() { end } else { end - end % WRITE_BYTES })
    }

    /// Writes the first `count` of the bytes that wait.
    fn flush(&mut self, count: usize) -> Result<()> {
        if count > 0 {
            self.output.write_all(&self.bytes[..count])?;
            self.bytes.copy_within(count..self.waiting, 0);
            self.waiting -= count;
        }
        Ok(())
    }

    /// Tells of a peak that was lowered before it was written, so that a warning can name it.
    pub fn note_peak(&mut self, peak: f32) {
        self.peak = self.peak.max(peak);
    }

    /// Completes the file and reports any clipping.
    pub fn finish(mut self) -> Result<()> {
        self.flush(self.waiting)?;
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

/// Copies the bits of `samples`, and returns their largest magnitude.
fn keep_floats(samples: &[f32], words: &mut [u32]) -> f32 {
    words.iter_mut().zip(samples).for_each(|(word, sample)| *word = sample.to_bits());
    // Magnitudes order as their bits do, and a maximum of integers is vectorized.
    f32::from_bits(samples.iter().fold(0, |most, sample| sample.abs().to_bits().max(most)))
}
