//! Streams audio into a file or a pipe.

use std::io::{Seek, SeekFrom, Write};
use std::path::Path;

use crate::output::{self, Output};
use sough_analysis::decibels;

use super::broadcast::{BroadcastMeter, LOUDNESS};
use super::flac::FlacWriter;
use super::{Block, Chunk, Container, Encoding, Recipe, Spec, TakeChunks, WavWriter, tags};
use crate::Result;
use crate::require;

/// What a file says beside its samples.
pub struct Labels {
    /// How it was made.
    pub recipe: Recipe,
    /// Whether it is marked as looping whole.
    pub is_loop: bool,
    /// Describes it where the options give no description.
    pub title: String,
    /// What is carried over from the file that it was made of.
    pub take: TakeChunks,
}

/// A file to write, of the [kind](Container::of) that its name asks for.
pub struct Destination<'a> {
    path: &'a Path,
    spec: Spec,
    labels: Labels,
    options: Encoding,
    /// For the first attempt.
    writer: Option<Writer>,
}

impl<'a> Destination<'a> {
    /// Starts the file at `path`, where `-` is standard output, so that what cannot be written is
    /// refused before any work. `warn` hears of each label that it cannot hold.
    pub fn new(
        path: &'a Path,
        spec: Spec,
        labels: Labels,
        options: Encoding,
        warn: &mut dyn FnMut(&str),
    ) -> Result<Self> {
        let container = Container::of(path);
        container.check(&spec, &options)?;
        let needs_seeking = container == Container::Flac || options.broadcast.is_some();
        require!(
            !needs_seeking || !output::is_special(path),
            "the header of a FLAC or Broadcast Wave file is completed last, so <output> must name a file"
        );
        if container != Container::Wav && labels.take != TakeChunks::default() {
            let note = "the input's timecode and notes (bext, iXML) are kept only in a .wav file";
            warn(note);
        }
        if container == Container::Ogg && !tags::holds(&labels.recipe.to_json()) {
            let warning = "the recipe is too long for Ogg, so <from> cannot make this file again";
            warn(warning);
        }
        let mut destination = Self { path, spec, labels, options, writer: None };
        destination.writer = Some(destination.writer(None)?);
        Ok(destination)
    }

    /// Has `play` write all the audio. A lossy loop that clicks is played once more.
    pub fn encode(&mut self, mut play: impl FnMut(&mut Writer) -> Result<()>) -> Result<Encoded> {
        let mut opening = None;
        loop {
            let mut writer = self.writer.take().map_or_else(|| self.writer(opening), Ok)?;
            play(&mut writer)?;
            let mut encoded = writer.complete()?;
            opening = encoded.smoother_opening.take();
            if opening.is_none() {
                return Ok(encoded);
            }
        }
    }

    #[cfg_attr(not(feature = "ogg"), expect(unused_variables))]
    fn writer(&self, opening: Option<Block>) -> Result<Writer> {
        let Self { path, spec, labels: Labels { recipe, is_loop, .. }, .. } = self;
        let tags = || tags::tags(spec, recipe, *is_loop);
        let encoder = match Container::of(path) {
            Container::Wav => return self.wav_writer(),
            Container::Flac => Encoder::Flac(Box::new(FlacWriter::new(
                Output::create(path)?,
                *spec,
                recipe,
                &tags(),
            )?)),
            #[cfg(feature = "ogg")]
            Container::Ogg => {
                let quality = self.options.quality.unwrap_or(Encoding::DEFAULT_QUALITY);
                let (output, head) = (Output::create(path)?, (recipe.seed, &tags()[..]));
                let ogg =
                    super::ogg::OggWriter::new(output, *spec, head, quality, *is_loop, opening);
                Encoder::Ogg(Box::new(ogg?))
            }
            #[cfg(not(feature = "ogg"))]
            Container::Ogg => {
                return Err(crate::invalid!(
                    "this Sough was built without its `ogg` feature; write a .wav or .flac file"
                ));
            }
        };
        Ok(Writer::with(encoder))
    }

    fn wav_writer(&self) -> Result<Writer> {
        let (Self { path, spec, labels, .. }, mut take) = (self, self.labels.take.clone());
        let is_measured = self.options.broadcast.is_some() || take.states_loudness();
        self.options.broadcast.iter().for_each(|it| take.apply(it, spec.rate, &labels.title));
        if is_measured {
            take.forget_loudness();
        }
        let region = spec.frames.filter(|_| labels.is_loop);
        let region = region.and_then(|frames| Chunk::whole_loop(spec.rate, frames));
        let writer = Writer::create(path, *spec, &labels.recipe, take.chunks().chain(region))?;
        Ok(Writer { meter: is_measured.then(|| BroadcastMeter::new(spec)), ..writer })
    }
}

/// Where a job puts its audio: a file, or memory.
pub trait Sink {
    /// Appends a block of one slice for each channel. `position` is its first frame on the
    /// timeline, which decides the dither. Returns its largest magnitude.
    fn write(&mut self, block: &[impl AsRef<[f32]>], position: u64) -> Result<f32>;
}

/// An audio file being written. Dropping it before [`Writer::finish`] leaves an existing file as it
/// was.
pub struct Writer {
    encoder: Encoder,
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
        Ok(Self::with(Encoder::Wav(Box::new(wav))))
    }

    fn with(encoder: Encoder) -> Self {
        Self { encoder, peak: 0.0, meter: None }
    }

    /// Completes the file, and puts it in place.
    pub fn finish(self) -> Result<()> {
        self.complete()?.keep()
    }

    fn complete(self) -> Result<Encoded> {
        let encoded = match self.encoder {
            Encoder::Wav(wav) if wav.sink().is_stream() => Encoded::new(wav.finish()?),
            Encoder::Wav(wav) => {
                let (chunk, mut output) = (wav.body_offset(b"bext"), wav.finish_with_length()?);
                if let Some((meter, chunk)) = self.meter.zip(chunk) {
                    output.seek(SeekFrom::Start(chunk + LOUDNESS.start as u64))?;
                    output.write_all(&meter.figures())?;
                }
                Encoded::new(output)
            }
            Encoder::Flac(flac) => Encoded::new(flac.finish()?),
            #[cfg(feature = "ogg")]
            Encoder::Ogg(ogg) => ogg.finish()?,
        };
        Ok(Encoded { written_peak_db: decibels(f64::from(self.peak).powi(2)), ..encoded })
    }
}

impl Sink for Writer {
    fn write(&mut self, block: &[impl AsRef<[f32]>], position: u64) -> Result<f32> {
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
        self.peak = self.peak.max(peak);
        Ok(peak)
    }
}

/// The levels of a lossy file as it is decoded, in dB.
#[derive(Clone, Copy, Debug)]
pub struct Decoded {
    /// The largest sample.
    pub peak_db: f64,
    /// The largest magnitude between the samples too.
    pub true_peak_db: f64,
    /// Of all channels.
    pub rms_db: f64,
    /// The integrated loudness, if it has one.
    pub lufs: Option<f64>,
}

/// A complete file that is not yet in its place. Dropping it leaves an existing file as it was.
pub struct Encoded {
    pub(super) output: Output,
    /// The largest sample that it was given, in dBFS.
    pub written_peak_db: f64,
    /// For a lossy file, what a player gets.
    pub decoded: Option<Decoded>,
    /// For a lossy loop that clicks, first frames with which it would not.
    pub(super) smoother_opening: Option<Block>,
}

impl Encoded {
    pub(super) fn new(output: Output) -> Self {
        Self { output, written_peak_db: 0.0, decoded: None, smoother_opening: None }
    }

    /// Puts it in place.
    pub fn keep(self) -> Result<()> {
        Ok(self.output.finish()?)
    }
}
