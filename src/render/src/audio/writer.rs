//! Streams audio into a file or a pipe, and counts what clips.

use std::path::Path;

use sough_analysis::decibels;
use sough_library::output::Output;

use super::{Chunk, Format, Recipe, Spec, WavWriter};
use crate::{OnStatus, Result, Status};

/// An audio file being written. Dropping it before [`Writer::finish`] leaves an existing file as it
/// was.
#[derive(Debug)]
pub struct Writer {
    wav: WavWriter<Output>,
    format: Format,
    /// The samples past full scale.
    overs: u64,
    peak: f32,
}

impl Writer {
    /// Starts a file at `path`, where `-` is standard output. It holds `recipe` and any `extra`
    /// chunks.
    pub fn create(
        path: &Path,
        spec: Spec,
        recipe: &Recipe,
        extra: impl IntoIterator<Item = Chunk>,
    ) -> Result<Self> {
        let wav = WavWriter::new(Output::create(path)?, spec, recipe, extra);
        wav.file_bytes().map_or(Ok(()), |bytes| wav.sink().reserve(bytes))?;
        Ok(Self { wav, format: spec.format, overs: 0, peak: 0.0 })
    }

    /// Appends a block of one slice for each channel. `position` is its first frame on the
    /// timeline, which decides the dither.
    pub fn write(&mut self, block: &[impl AsRef<[f32]>], position: u64) -> Result<()> {
        let peak = self.wav.write(block, position)?;
        if peak > 1.0 {
            let samples = block.iter().flat_map(AsRef::as_ref);
            self.overs += samples.filter(|sample| sample.abs() > 1.0).count() as u64;
            self.note_peak(peak);
        }
        if self.wav.sink().is_stream() {
            self.wav.flush()?;
        }
        Ok(())
    }

    /// Tells of a peak that was limited before it was written, so that a warning can name it.
    pub fn note_peak(&mut self, peak: f32) {
        self.peak = self.peak.max(peak);
    }

    /// Completes the file, and warns of any clipping.
    pub fn finish(self, on_status: OnStatus) -> Result<()> {
        match self.wav.sink().is_stream() {
            true => self.wav.finish()?.finish()?,
            false => self.wav.finish_with_length()?.finish()?,
        }
        if self.overs > 0 {
            let (overs, peak_db) = (self.overs, decibels(f64::from(self.peak).powi(2)));
            let fate = match self.format {
                Format::F32 => "pass full scale and will clip when played",
                _ => "were clipped",
            };
            on_status(Status::Warning(format!(
                "{overs} samples {fate}; the peak was {peak_db:+.2} dBFS, so lower the level by at \
                 least that much"
            )));
        }
        Ok(())
    }
}
