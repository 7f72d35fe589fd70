//! Streams audio into a file or a pipe, and counts what clips.

use std::io::{Seek, SeekFrom, Write};
use std::path::Path;

use sough_analysis::decibels;
use sough_library::output::{self, Output};

use super::broadcast::{BroadcastMeter, LOUDNESS_OFFSET};
use super::flac::FlacWriter;
use super::tags::tags;
use super::{Chunk, Container, FileOptions, Format, Recipe, Spec, WavWriter};
use crate::error::require;
use crate::{OnStatus, Result, Status};

/// An audio file being written. Dropping it before [`Writer::finish`] leaves an existing file as it
/// was.
pub struct Writer {
    encoder: Encoder,
    /// Whether samples past full scale are stored as they are.
    keeps_overs: bool,
    /// The samples past full scale.
    overs: u64,
    peak: f32,
    /// For a Broadcast Wave chunk.
    meter: Option<BroadcastMeter>,
}

enum Encoder {
    Wav(Box<WavWriter<Output>>),
    Flac(Box<FlacWriter>),
    #[cfg(feature = "ogg")]
    Ogg(Box<super::ogg::OggWriter>),
}

impl Writer {
    /// Starts a WAV file at `path`, where `-` is standard output. It holds `recipe` and any `extra`
    /// chunks.
    pub fn create(
        path: &Path,
        spec: Spec,
        recipe: &Recipe,
        extra: impl IntoIterator<Item = Chunk>,
    ) -> Result<Self> {
        let wav = WavWriter::new(Output::create(path)?, spec, recipe, extra);
        wav.file_bytes().map_or(Ok(()), |bytes| wav.sink().reserve(bytes))?;
        Ok(Self::with(Encoder::Wav(Box::new(wav)), spec.format == Format::F32))
    }

    /// Starts the [kind of file](Container::of) that `path` asks for. One that `is_loop` is marked
    /// as looping whole. The `title` describes it where `options` give no description.
    pub fn create_by_name(
        path: &Path,
        spec: Spec,
        recipe: &Recipe,
        is_loop: bool,
        options: &FileOptions,
        title: &str,
    ) -> Result<Self> {
        let container = Container::of(path);
        container.check(&spec, options)?;
        let needs_seeking = container == Container::Flac || options.broadcast.is_some();
        require!(
            !needs_seeking || !output::is_special(path),
            "file",
            "the header of a FLAC or Broadcast Wave file is completed last, so -o must name a file"
        );
        match container {
            Container::Wav => {
                let region = spec
                    .frames
                    .filter(|_| is_loop)
                    .and_then(|all| Chunk::whole_loop(spec.rate, all));
                let broadcast = options.broadcast.as_ref().map(|it| it.chunk(spec.rate, title));
                let meter = broadcast.is_some().then(|| BroadcastMeter::new(&spec));
                Ok(Self {
                    meter,
                    ..Self::create(path, spec, recipe, broadcast.into_iter().chain(region))?
                })
            }
            Container::Flac => {
                let tags = tags(&spec, recipe, is_loop);
                let flac = FlacWriter::new(Output::create(path)?, spec, recipe.seed, &tags)?;
                Ok(Self::with(Encoder::Flac(Box::new(flac)), false))
            }
            #[cfg(feature = "ogg")]
            Container::Ogg => {
                let (tags, output) = (tags(&spec, recipe, is_loop), Output::create(path)?);
                let quality = options.quality.unwrap_or(FileOptions::DEFAULT_QUALITY);
                let ogg = super::ogg::OggWriter::new(output, spec, recipe.seed, &tags, quality)?;
                Ok(Self::with(Encoder::Ogg(Box::new(ogg)), true))
            }
            #[cfg(not(feature = "ogg"))]
            Container::Ogg => Err(crate::error::invalid!(
                "file",
                "this Sough was built without its `ogg` feature; write a .wav or .flac file"
            )),
        }
    }

    fn with(encoder: Encoder, keeps_overs: bool) -> Self {
        Self { encoder, keeps_overs, overs: 0, peak: 0.0, meter: None }
    }

    /// Appends a block of one slice for each channel. `position` is its first frame on the
    /// timeline, which decides the dither.
    pub fn write(&mut self, block: &[impl AsRef<[f32]>], position: u64) -> Result<()> {
        let peak = match &mut self.encoder {
            Encoder::Wav(wav) => {
                let peak = wav.write(block, position)?;
                if wav.sink().is_stream() {
                    wav.flush()?;
                }
                peak
            }
            Encoder::Flac(flac) => flac.write(block, position)?,
            #[cfg(feature = "ogg")]
            Encoder::Ogg(ogg) => ogg.write(block)?,
        };
        self.meter.iter_mut().for_each(|meter| meter.push(block));
        if peak > 1.0 {
            let samples = block.iter().flat_map(AsRef::as_ref);
            self.overs += samples.filter(|sample| sample.abs() > 1.0).count() as u64;
            self.note_peak(peak);
        }
        Ok(())
    }

    /// Tells of a peak that was limited before it was written, so that a warning can name it.
    pub fn note_peak(&mut self, peak: f32) {
        self.peak = self.peak.max(peak);
    }

    /// Completes the file, and warns of any clipping.
    pub fn finish(self, on_status: OnStatus) -> Result<()> {
        let output = match self.encoder {
            Encoder::Wav(wav) if wav.sink().is_stream() => wav.finish()?,
            Encoder::Wav(wav) => {
                let (chunk, mut output) = (wav.body_offset(b"bext"), wav.finish_with_length()?);
                if let Some((meter, chunk)) = self.meter.zip(chunk) {
                    output.seek(SeekFrom::Start(chunk + LOUDNESS_OFFSET as u64))?;
                    output.write_all(&meter.figures())?;
                }
                output
            }
            Encoder::Flac(flac) => flac.finish()?,
            #[cfg(feature = "ogg")]
            Encoder::Ogg(ogg) => ogg.finish()?,
        };
        output.finish()?;
        if self.overs > 0 {
            let (overs, peak_db) = (self.overs, decibels(f64::from(self.peak).powi(2)));
            let fate = match self.keeps_overs {
                true => "pass full scale and will clip when played",
                false => "were clipped",
            };
            on_status(Status::Warning(format!(
                "{overs} samples {fate}; the peak was {peak_db:+.2} dBFS, so lower the level by at \
                 least that much"
            )));
        }
        Ok(())
    }
}
